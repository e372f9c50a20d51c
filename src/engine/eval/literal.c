/* Lists, tuples and ranges as tensors. */
#include "engine/core/memory.h"
#include "engine/core/number_text.h"
#include "engine/core/resources.h"
#include "engine/eval/operators.h"

enum { SURELY_FEW = 1 << 20 };

/* What a look through nested lists has found. */
typedef struct Survey {
    Dims shape; /* as their first items have it */
    Category category;
} Survey;

/* Whether the lists hold bare numbers alone, and have the shape throughout. */
static bool holds_numbers(Survey *survey, const Value *value, int dim)
{
    if (dim == survey->shape.count) {
        if (value->kind == VALUE_NUMBER && value->number.category > survey->category)
            survey->category = value->number.category;
        return value->kind == VALUE_NUMBER;
    }
    if (value->kind != VALUE_TUPLE || value->tuple->count != survey->shape.at[dim] ||
        interrupt_requested)
        return false;
    for (int64_t index = 0; index < value->tuple->count; index++)
        if (!holds_numbers(survey, &value->tuple->items[index], dim + 1))
            return false;
    return true;
}

static Dtype dtype_for(const Context *context, Category category)
{
    switch (category) {
    case CATEGORY_BOOLEAN: return DTYPE_BOOL;
    case CATEGORY_INTEGRAL: return DTYPE_INT64;
    case CATEGORY_FLOATING: return context->default_dtype;
    default: return dtype_to_complex(context->default_dtype);
    }
}

/* Returns where the next element goes. */
static char *write_numbers(Context *context, const Value *value, Dtype dtype, char *element)
{
    if (value->kind == VALUE_TUPLE) {
        for (int64_t index = 0; index < value->tuple->count; index++)
            element = write_numbers(context, &value->tuple->items[index], dtype, element);
        return element;
    }
    if (!number_fits(dtype, value->number))
        context_fail(context, "%s does not fit in %s", number_text(value->number).text,
                     dtype_name(dtype));
    number_write(dtype, element, value->number);
    return element + dtype_size(dtype);
}

static Node *tensor_of_numbers(Graph *graph, const Value *value, const Survey *survey, Dtype dtype)
{
    Context *context = graph->context;
    const Dims *shape = &survey->shape;
    bool is_empty = shape->count && shape->at[shape->count - 1] == 0;
    if (dtype == DTYPE_NONE)
        dtype = dtype_for(context, is_empty ? CATEGORY_FLOATING : survey->category);

    /* Imaginary parts are dropped by a cast, which says so. */
    bool drops = survey->category == CATEGORY_COMPLEX && !dtype_is_complex(dtype);
    Dtype written = drops ? DTYPE_COMPLEX128 : dtype;
    Node *node;
    if (value->kind == VALUE_NUMBER) {
        node = node_full(graph, value->number, written, context->default_device, shape);
    } else {
        Tensor *tensor = tensor_new(context, DEVICE_CPU, written, shape->count, shape->at);
        if (tensor)
            write_numbers(context, value, written, tensor_data(tensor));
        node = node_to_device(graph, node_of_tensor(graph, tensor), context->default_device);
    }
    return drops ? node_cast(graph, node, dtype) : node;
}

static Node *tensor_of(Graph *graph, const Value *value, Dtype dtype, int depth);

static Node *stack_items(Graph *graph, const Tuple *tuple, Dtype dtype, int depth)
{
    size_t size = tuple->count * sizeof(Node *);
    Node **parts = pool_take(graph->context, size), *stacked = node_poison;
    if (!parts)
        return stacked;
    for (int64_t index = 0; index < tuple->count && !graph_failed(graph); index++) {
        const Value *item = &tuple->items[index];
        parts[index] = item->kind == VALUE_NUMBER && dtype == DTYPE_NONE
                           ? node_bare(graph, item->number)
                           : tensor_of(graph, item, dtype, depth + 1);
        if (!graph_failed(graph) && !node_same_shape(parts[index], parts[0]))
            node_fail(graph, "ragged list: item 0 has shape %s, but item %lld has shape %s",
                      SHAPE_TEXT(parts[0]), (long long)index, SHAPE_TEXT(parts[index]));
    }
    if (tuple->count <= INT32_MAX && !graph_failed(graph))
        stacked = node_stack(graph, parts, (int)tuple->count, 0);
    pool_give(parts, size);
    return stacked;
}

static Node *tensor_of_range(Graph *graph, const Value *range)
{
    Dims shape = {1, {sequence_length(graph->context, range)}};
    Node *positions = node_positions(graph, graph->context->default_device, &shape);
    return node_add(graph, node_mul(graph, positions, node_integer(graph, range->range.step)),
                    node_integer(graph, range->range.start));
}

/* Null if it holds anything but numbers, or is ragged. */
NEVER_INLINE Node *try_numbers(Graph *graph, const Value *value, Dtype dtype)
{
    Survey survey;
    survey.category = CATEGORY_BOOLEAN;
    survey.shape.count = 0;
    double count = 1;
    for (const Value *first = value; first->kind == VALUE_TUPLE; first = first->tuple->items) {
        if (!dims_append(graph->context, &survey.shape, first->tuple->count))
            return node_poison;
        if (!first->tuple->count)
            break;
        count *= (double)first->tuple->count;
    }
    /* Tuples that share their items can stand for more than could ever be looked through. */
    if (count > SURELY_FEW && count > (double)resources_memory(graph->context))
        return node_fail(graph, "out of memory: these tuples would have shape %s",
                         shape_text(survey.shape.count, survey.shape.at).text);
    return holds_numbers(&survey, value, 0) ? tensor_of_numbers(graph, value, &survey, dtype)
                                            : nullptr;
}

static Node *tensor_of(Graph *graph, const Value *value, Dtype dtype, int depth)
{
    if (graph_failed(graph) || context_interrupted(graph->context))
        return node_poison;
    if (value->kind == VALUE_TENSOR || value->kind == VALUE_RANGE) {
        Node *node = value->kind == VALUE_TENSOR ? value->tensor : tensor_of_range(graph, value);
        return dtype == DTYPE_NONE ? node : node_cast(graph, node, dtype);
    }
    if (value->kind != VALUE_NUMBER && value->kind != VALUE_TUPLE)
        return node_fail(graph, "expected a tensor or a number, not %s%s", value_kind_name(*value),
                         depth ? "; [...] makes a tensor, and (a, b) holds any values" : "");
    if (depth > MAX_RANK)
        return node_fail(graph, "too many dimensions: the limit is %d", MAX_RANK);
    Node *node = try_numbers(graph, value, dtype);
    if (node)
        return node;
    return context_interrupted(graph->context) ? node_poison
                                               : stack_items(graph, value->tuple, dtype, depth);
}

Node *value_to_tensor(Graph *graph, Value value, Dtype dtype)
{
    return tensor_of(graph, &value, dtype, 0);
}

Node *value_to_node(Graph *graph, Value value)
{
    if (value.kind == VALUE_TENSOR)
        return value.tensor;
    return value.kind == VALUE_NUMBER ? node_bare(graph, value.number)
                                      : tensor_of(graph, &value, DTYPE_NONE, 0);
}

void tuple_unlist(Graph *graph, Tuple *tuple)
{
    for (int64_t index = 0; index < tuple->count && !graph_failed(graph); index++) {
        Value listed = tuple->items[index];
        tuple->items[index] = value_retain(value_unlisted(graph, listed));
        value_release(listed);
    }
}
