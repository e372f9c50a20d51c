/* What built-ins read their arguments with. */
#include <stdarg.h>
#include <string.h>

#include "engine/core/memory.h"
#include "engine/eval/call.h"
#include "engine/eval/operators.h"
#include "engine/graph/bare.h"

Value call_fail(const Call *call, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    context_fail(call->context, "%.*s: %s", row_name_length(call->builtin),
                 call->builtin->signature, message);
    return value_none();
}

[[gnu::cold]] static void fail_argument(const Call *call, int index, const char *wanted,
                                        const Value *found)
{
    const BoundRow *bound = call->context->failed ? nullptr : row_bind(call->engine, call->builtin);
    if (bound)
        call_fail(call, "'%s' must be %s, not %s", bound->signature.names[index]->name, wanted,
                  value_text(found).text);
}

static bool is_tensor_like(const Call *call, int index, const Value *value)
{
    if (value->kind == VALUE_TENSOR || value->kind == VALUE_NUMBER || value->kind == VALUE_TUPLE ||
        value->kind == VALUE_RANGE)
        return true;
    fail_argument(call, index, "a tensor or a number", value);
    return false;
}

static Node *operand_of(const Call *call, int index, const Value *value)
{
    if (value->kind == VALUE_TENSOR)
        return value->tensor;
    return is_tensor_like(call, index, value) ? value_to_node(call->graph, *value) : node_poison;
}

Node *argument_operand(const Call *call, int index)
{
    return operand_of(call, index, &call->arguments[index]);
}

Node *argument_tensor(const Call *call, int index)
{
    Node *node = argument_operand(call, index);
    return node->bare ? node_settle(call->graph, node) : node;
}

Node *argument_tensor_as(const Call *call, int index, Dtype dtype)
{
    const Value *value = &call->arguments[index];
    return is_tensor_like(call, index, value) ? value_to_tensor(call->graph, *value, dtype)
                                              : node_poison;
}

/* Looks through a * parameter that was given one tuple or list. */
static const Value *unwrapped(const Call *call, int index)
{
    const Value *value = &call->arguments[index];
    if (value->kind != VALUE_TUPLE || value->tuple->count != 1 || value->tuple->is_list ||
        value->tuple->items[0].kind != VALUE_TUPLE)
        return value;
    const BoundRow *bound = row_bind(call->engine, call->builtin);
    return bound && bound->signature.star == index ? value->tuple->items : value;
}

typedef struct NodeArray {
    Object object;
    size_t size;
    Node *at[];
} NodeArray;

static void destroy_node_array(Object *object)
{
    pool_give(object, ((NodeArray *)object)->size);
}

Nodes argument_tensors(const Call *call, int index)
{
    const Value *value = unwrapped(call, index);
    if (value->kind != VALUE_TUPLE || value->tuple->count > INT32_MAX)
        fail_argument(call, index, "tensors in a tuple or list, as in [a, b]", value);
    if (call->context->failed)
        return (Nodes){};
    const Tuple *tuple = value->tuple;
    size_t size = sizeof(NodeArray) + tuple->count * sizeof(Node *);
    NodeArray *array = pool_take(call->context, size);
    if (!array)
        return (Nodes){};
    object_init(call->context, &array->object, destroy_node_array);
    array->size = size;
    for (int64_t item = 0; item < tuple->count; item++)
        array->at[item] = operand_of(call, index, &tuple->items[item]);
    return call->context->failed ? (Nodes){} : (Nodes){(int)tuple->count, array->at};
}

Number argument_number(const Call *call, int index)
{
    Number number;
    if (value_read_number(call->graph, &call->arguments[index], &number))
        return number;
    fail_argument(call, index, "a number", &call->arguments[index]);
    return number_integer(0);
}

double argument_real(const Call *call, int index)
{
    Number number = argument_number(call, index);
    if (number.category != CATEGORY_COMPLEX)
        return number_real(number);
    fail_argument(call, index, "a real number", &call->arguments[index]);
    return 0;
}

static int64_t integer_of(const Call *call, int index, const Value *value, const char *wanted)
{
    int64_t integer;
    if (value_read_integer(call->graph, value, &integer))
        return integer;
    bool is_huge = value->kind == VALUE_NUMBER && value->number.category == CATEGORY_INTEGRAL;
    fail_argument(call, index, is_huge ? "within 64 bits" : wanted, value);
    return 0;
}

int64_t argument_integer(const Call *call, int index)
{
    return integer_of(call, index, &call->arguments[index], "an integer");
}

int64_t argument_item_integer(const Call *call, int index, Value item)
{
    return integer_of(call, index, &item, "an integer");
}

bool argument_flag(const Call *call, int index)
{
    Number number;
    if (value_read_number(call->graph, &call->arguments[index], &number) && number_is_exact(number))
        return number.integer != 0;
    if (argument_given(call, index))
        fail_argument(call, index, "True or False", &call->arguments[index]);
    return false;
}

static void read_integers(const Call *call, int index, Dims *integers)
{
    const Value *value = unwrapped(call, index);
    bool is_several = value->kind == VALUE_TUPLE || value->kind == VALUE_RANGE;
    int64_t count = is_several ? sequence_length(call->context, value) : value->kind > VALUE_NONE;
    integers->count = 0;
    for (int item = 0; item < count && rank_fits(call->context, item + 1); item++) {
        Value one = is_several ? sequence_item(call->graph, value, item) : *value;
        integers->at[integers->count++] =
            integer_of(call, index, &one, "integers, such as (2, 3) or (2,) * n");
    }
    if (call->context->failed)
        integers->count = 0;
}

Dims argument_integers(const Call *call, int index)
{
    Dims integers;
    read_integers(call, index, &integers);
    return integers;
}

int argument_dim(const Call *call, int index, int rank)
{
    return dim_resolve(call->context, argument_integer(call, index), rank);
}

DimSet argument_dims(const Call *call, int index, int rank)
{
    if (!argument_given(call, index))
        return dims_all(rank);
    Dims dims;
    read_integers(call, index, &dims);
    DimSet set = 0;
    for (int item = 0; item < dims.count; item++) {
        int dim = dim_resolve(call->context, dims.at[item], rank);
        if (set & dim_bit(dim))
            call_fail(call, "dim %d is given twice", dim);
        set |= dim_bit(dim);
    }
    return call->context->failed ? 0 : set & dims_all(rank);
}

const char *argument_string(const Call *call, int index)
{
    if (call->arguments[index].kind == VALUE_STRING)
        return call->arguments[index].string->text;
    fail_argument(call, index, "a string", &call->arguments[index]);
    return "";
}

int argument_choice(const Call *call, int index, const char *const *choices)
{
    const char *given = argument_string(call, index);
    for (int choice = 0; choices[choice]; choice++)
        if (strcmp(given, choices[choice]) == 0)
            return choice;
    char list[MESSAGE_SIZE / 2] = "";
    for (size_t choice = 0, used = 0; choices[choice] && used < sizeof list; choice++)
        used += snprintf(list + used, sizeof list - used, "%s\"%s\"",
                         !choice               ? ""
                         : choices[choice + 1] ? ", "
                                               : " or ",
                         choices[choice]);
    const BoundRow *bound = call->context->failed ? nullptr : row_bind(call->engine, call->builtin);
    if (bound)
        call_fail(call, "'%s' must be %s, not \"%.100s\"", bound->signature.names[index]->name,
                  list, given);
    return 0;
}

Dtype argument_dtype(const Call *call, int index, Dtype if_none)
{
    const Value *value = &call->arguments[index];
    if (value->kind == VALUE_DTYPE)
        return value->dtype;
    if (!argument_given(call, index))
        return if_none;
    fail_argument(call, index, "a dtype such as float32", value);
    return DTYPE_FLOAT64;
}

Device argument_device(const Call *call, int index, Device if_none)
{
    if (!argument_given(call, index))
        return if_none;
    const char *name = argument_string(call, index);
    Device device;
    if (!device_parse(name, &device))
        call_fail(call, "unknown device \"%.100s\": use \"cpu\", \"cuda\" or \"cuda:N\"", name);
    return !call->context->failed && device_open(call->context, device) ? device : DEVICE_CPU;
}

Value call_unary(const Call *call)
{
    const Builtin *row = call->builtin;
    Node *x = argument_operand(call, 0);
    return value_of_node(row->unary ? row->unary(call->graph, x)
                                    : node_unary(call->graph, row->variant, x));
}

Value call_binary(const Call *call)
{
    const Builtin *row = call->builtin;
    const Value *both = call->arguments;
    if (!row->binary && both[0].kind == VALUE_NUMBER && both[1].kind == VALUE_NUMBER)
        return value_number(
            bare_binary(call->context, row->variant, both[0].number, both[1].number));
    Node *left = argument_operand(call, 0), *right = argument_operand(call, 1);
    return value_of_node(row->binary ? row->binary(call->graph, left, right)
                                     : node_binary(call->graph, row->variant, left, right));
}
