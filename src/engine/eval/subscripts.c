/* x[...] and x.name. */
#include <string.h>

#include "engine/eval/elements.h"
#include "engine/eval/interpreter.h"
#include "engine/eval/operators.h"
#include "engine/eval/text.h"
#include "engine/graph/index.h"

/* Enough for a new axis beside each dimension. */
enum { MAX_INDICES = 2 * MAX_RANK + 2 };

typedef struct Subscripts {
    int depth, index_count;
    Subscript at[MAX_INDICES];
    Index indices[MAX_INDICES + 1];
} Subscripts;

/* A bound past 64 bits is as good as the largest that fits. */
static bool read_bound(Graph *graph, const Value *value, int64_t *bound)
{
    if (value->kind == VALUE_NONE || value_read_integer(graph, value, bound))
        return value->kind != VALUE_NONE;
    if (value->kind == VALUE_NUMBER && value->number.category == CATEGORY_INTEGRAL) {
        *bound = value->number.integer < 0 ? -INT64_MAX : INT64_MAX;
        return true;
    }
    return context_fail(graph->context, "a slice takes integers, not %s", value_text(value).text);
}

NEVER_INLINE Index read_slice(Graph *graph, const Value *bounds)
{
    Index slice = {INDEX_SLICE, .step = 1};
    slice.has_start = read_bound(graph, &bounds[0], &slice.start);
    slice.has_stop = read_bound(graph, &bounds[1], &slice.stop);
    if (read_bound(graph, &bounds[2], &slice.step) && slice.step == 0)
        context_fail(graph->context, "the step of a slice cannot be 0");
    return slice;
}

static bool read_position(Graph *graph, const Value *value, int64_t *position)
{
    return value_read_integer(graph, value, position) ||
           context_fail(graph->context, "cannot index with %s", value_text(value).text);
}

/* An integer that is at hand selects a view, which costs less than a gather. */
static bool is_known_integer(const Node *node)
{
    return node->rank == 0 && node_category(node) == CATEGORY_INTEGRAL &&
           node->device == DEVICE_CPU && (node->kind == NODE_CONSTANT || !node_is_pending(node));
}

NEVER_INLINE Index read_index(Graph *graph, const Value *value)
{
    Index index = {INDEX_INTEGER};
    if (value->kind == VALUE_NONE)
        return (Index){INDEX_NEW_AXIS};
    if (value->kind == VALUE_STRING)
        return (Index){INDEX_NAME, .name = value->string->text};
    if (value->kind == VALUE_TUPLE || value->kind == VALUE_RANGE ||
        (value->kind == VALUE_TENSOR && !is_known_integer(value->tensor)) ||
        (value->kind == VALUE_NUMBER && value->number.category == CATEGORY_BOOLEAN))
        return (Index){INDEX_TENSOR, .tensor = value_to_tensor(graph, *value, DTYPE_NONE)};
    read_position(graph, value, &index.start);
    return index;
}

/* Past the last there is a spare, so that a caller may fill it in unchecked. */
static inline Index *next_index(Graph *graph, Subscripts *subscripts)
{
    if (subscripts->index_count < MAX_INDICES)
        return &subscripts->indices[subscripts->index_count++];
    context_fail(graph->context, "too many indices");
    return &subscripts->indices[MAX_INDICES];
}

/* A tuple that stands alone between the brackets is the indices themselves. */
static void add_value(Graph *graph, Subscripts *subscripts, const Value *value, bool is_alone)
{
    int64_t position;
    if (value_is_known_integer(value, &position))
        *next_index(graph, subscripts) = (Index){INDEX_INTEGER, .start = position};
    else if (value->kind != VALUE_TUPLE || !is_alone)
        *next_index(graph, subscripts) = read_index(graph, value);
    else
        for (int64_t item = 0; item < value->tuple->count && !graph_failed(graph); item++)
            *next_index(graph, subscripts) = read_index(graph, &value->tuple->items[item]);
}

NEVER_INLINE bool read_steps(Graph *graph, const Path *path, const Value *values,
                             Subscripts *subscripts)
{
    int first = 0;
    for (int step = 0; step < path->count && !graph_failed(graph); step++)
        switch (path->steps[step]) {
        case STEP_VALUE:
            add_value(graph, subscripts, values++,
                      subscripts->index_count == first && path->steps[step + 1] == STEP_NEXT);
            break;
        case STEP_SLICE:
            *next_index(graph, subscripts) = read_slice(graph, values);
            values += 3;
            break;
        case STEP_ELLIPSIS: *next_index(graph, subscripts) = (Index){INDEX_ELLIPSIS}; break;
        case STEP_REAL: *next_index(graph, subscripts) = (Index){INDEX_REAL}; break;
        case STEP_IMAG: *next_index(graph, subscripts) = (Index){INDEX_IMAG}; break;
        default:
            if (subscripts->depth == MAX_INDICES)
                return context_fail(graph->context, "too many indices");
            subscripts->at[subscripts->depth++] =
                (Subscript){subscripts->index_count - first, subscripts->indices + first};
            first = subscripts->index_count;
        }
    return !graph_failed(graph);
}

static inline bool read_path(Graph *graph, const Path *path, const Value *values,
                             Subscripts *subscripts)
{
    subscripts->depth = subscripts->index_count = 0;
    /* The commonest path, a row of a tensor, has no steps to tell apart. */
    int64_t position;
    if (path->count == 2 && path->steps[0] == STEP_VALUE &&
        value_is_known_integer(values, &position)) {
        *next_index(graph, subscripts) = (Index){INDEX_INTEGER, .start = position};
        subscripts->at[subscripts->depth++] = (Subscript){1, subscripts->indices};
        return !graph_failed(graph);
    }
    return read_steps(graph, path, values, subscripts);
}

static Node *tensor_part(Graph *graph, Node *x, const Path *path, const Value *values)
{
    Subscripts subscripts;
    if (!read_path(graph, path, values, &subscripts))
        return node_poison;
    for (int level = 0; level < subscripts.depth; level++)
        x = node_index(graph, x, &subscripts.at[level]);
    return x;
}

Node *tensor_with_part(Graph *graph, Node *x, const Path *path, const Value *values,
                       const Value *value)
{
    Node *operand = value->kind == VALUE_TENSOR ? value->tensor : value_to_node(graph, *value);
    Subscripts subscripts;
    return read_path(graph, path, values, &subscripts)
               ? node_assign(graph, x, subscripts.at, subscripts.depth, operand)
               : node_poison;
}

/* Turns a range of indices into one of the items that they choose, if that fits in 64 bits. */
static bool scale_range(Value *indices, const Value *of)
{
    __int128 unit = of->range.step, step = indices->range.step * unit;
    __int128 start = of->range.start + indices->range.start * unit;
    __int128 stop = of->range.start + indices->range.stop * unit;
    if (start != (int64_t)start || stop != (int64_t)stop || step != (int64_t)step)
        return false;
    *indices = (Value){VALUE_RANGE, .range = {(int64_t)start, (int64_t)stop, (int64_t)step}};
    return true;
}

static Value slice_sequence(Graph *graph, const Value *sequence, int64_t length, Index slice)
{
    Span span = slice_span(&slice, length);
    Value chosen = {VALUE_RANGE, .range = {span.start, span.stop, slice.step}};
    if (sequence->kind == VALUE_RANGE && scale_range(&chosen, sequence))
        return chosen;
    Value items = value_tuple(graph->context, nullptr, span.count);
    for (int64_t index = 0; !graph_failed(graph) && index < items.tuple->count; index++)
        items.tuple->items[index] =
            value_retain(sequence_item(graph, sequence, span.start + index * slice.step));
    if (graph_failed(graph))
        return value_none();
    items.tuple->is_shape = sequence->kind == VALUE_TUPLE && sequence->tuple->is_shape;
    return sequence->kind == VALUE_STRING
               ? strings_join(graph->context, items.tuple->items, items.tuple->count)
               : items;
}

static Value record_member(Graph *graph, Record *record, const char *key)
{
    Suggestion suggestion = {key};
    for (int64_t index = 0; index < record->keys->count; index++)
        if (strcmp(record->keys->items[index].string->text, key) == 0)
            return record->member(graph, record, index);
    for (int64_t index = 0; index < record->keys->count; index++) {
        const String *other = record->keys->items[index].string;
        suggestion_consider(&suggestion, other->text, other->length);
    }
    context_fail(graph->context, "this record has no member '%.200s'%s", key,
                 suggestion.best ? suggestion_text(&suggestion).text : "; keys() lists them");
    return value_none();
}

static Value subscript_other(Graph *graph, const Value *value, const Path *path,
                             const Value *values)
{
    Context *context = graph->context;
    bool is_single = path->count == 2 && path->steps[0] != STEP_ELLIPSIS;
    int64_t position;
    if (value->kind == VALUE_RECORD) {
        if (is_single && path->steps[0] == STEP_VALUE && values->kind == VALUE_STRING)
            return record_member(graph, value->record, values->string->text);
        context_fail(context, "a record takes the name of a member, as in d[\"bias\"]");
    }
    int64_t length = sequence_length(context, value);
    if (!is_single)
        context_fail(context, "%s takes one index or one slice", value_kind_name(*value));
    if (context->failed)
        return value_none();
    if (path->steps[0] == STEP_SLICE) {
        Index slice = read_slice(graph, values);
        return context->failed ? value_none() : slice_sequence(graph, value, length, slice);
    }
    if (!read_position(graph, values, &position))
        return value_none();
    if (position < length && position >= -length)
        return sequence_item(graph, value, position < 0 ? position + length : position);
    context_fail(context, "index %lld is out of range for %s of length %lld", (long long)position,
                 value_kind_name(*value), (long long)length);
    return value_none();
}

Value value_subscript(Graph *graph, const Value *value, const Path *path, const Value *values)
{
    if (value->kind != VALUE_TENSOR)
        return subscript_other(graph, value, path, values);
    return value_of_node(tensor_part(graph, value->tensor, path, values));
}

static Value shape_of(Graph *graph, Node *x)
{
    return value_shape(graph->context, x->rank, x->shape);
}

static Value dtype_of(Graph *graph, Node *x)
{
    return value_dtype(x->bare ? node_result_type(graph, &x, 1) : x->dtype);
}

static Value rank_of(Graph *, Node *x)
{
    return value_integer(x->rank);
}

static Value device_of(Graph *graph, Node *x)
{
    DeviceText name = device_text(x->device);
    return value_string(graph->context, name.text, strlen(name.text));
}

/* .T reverses all the dimensions. */
static Node *reversed(Graph *graph, Node *x)
{
    Dims order;
    order.count = x->rank;
    for (int dim = 0; dim < x->rank; dim++)
        order.at[dim] = x->rank - 1 - dim;
    return x->rank < 2 ? x : node_permute(graph, x, &order);
}

static Node *hermitian(Graph *graph, Node *x)
{
    if (x->rank > 2)
        return node_fail(graph, ".H is for matrices, not shape %s; for a batch of them use .mH",
                         SHAPE_TEXT(x));
    return x->rank == 2 ? node_adjoint(graph, x) : node_conj(graph, x);
}

/* So that max(x, dim=0).values reads as in PyTorch. */
static Node *itself(Graph *, Node *x)
{
    return x;
}

static const struct {
    char name[8];
    Node *(*view)(Graph *graph, Node *x);
    Value (*describe)(Graph *graph, Node *x);
} properties[] = {
    {"real", node_real},
    {"imag", node_imag},
    {"T", reversed},
    {"H", hermitian},
    {"mT", node_matrix_transpose},
    {"mH", node_adjoint},
    {"values", itself},
    {"shape", nullptr, shape_of},
    {"dtype", nullptr, dtype_of},
    {"ndim", nullptr, rank_of},
    {"device", nullptr, device_of},
};

[[gnu::cold]] static void fail_property(Context *context, const Value *value, const Symbol *name)
{
    Suggestion suggestion = {name->name};
    for (int index = 0; value->kind == VALUE_TENSOR && index < COUNT_OF(properties); index++)
        suggestion_consider(&suggestion, properties[index].name, strlen(properties[index].name));
    context_fail(context, "%s has no property '%s'%s", value_kind_name(*value), name->name,
                 suggestion.best ? suggestion_text(&suggestion).text
                                 : "; a function needs its parentheses, as in x.sum()");
}

Value value_property(Graph *graph, const Value *value, const Symbol *name)
{
    if (value->kind == VALUE_RECORD)
        return record_member(graph, value->record, name->name);
    const char *const *fields = value->kind == VALUE_TUPLE ? value->tuple->fields : nullptr;
    for (int index = 0; fields && fields[index] && index < value->tuple->count; index++)
        if (strcmp(fields[index], name->name) == 0)
            return value->tuple->items[index];
    bool is_numeric = value->kind == VALUE_TENSOR || value->kind == VALUE_NUMBER;
    for (int index = 0; is_numeric && index < COUNT_OF(properties); index++) {
        if (*properties[index].name != *name->name ||
            strcmp(properties[index].name, name->name) != 0)
            continue;
        Node *x = value_to_node(graph, *value);
        return properties[index].view ? value_of_node(properties[index].view(graph, x))
                                      : properties[index].describe(graph, x);
    }
    fail_property(graph->context, value, name);
    return value_none();
}
