#include <stdarg.h>
#include <string.h>

#include "engine/core/memory.h"
#include "engine/core/number_text.h"
#include "engine/graph/graph.h"
#include "engine/graph/plan/term.h"

/* Any dimension of the poison node may be looked at. */
static const int64_t poison_shape[MAX_RANK];

static Node poison = {
    .object.references = 1 << 30,
    .kind = NODE_CONSTANT,
    .dtype = DTYPE_FLOAT64,
    .count = 1,
    .shape = poison_shape + 2,
    .number.category = CATEGORY_FLOATING,
};

Node *const node_poison = &poison;

Node *node_fail(Graph *graph, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    context_fail(graph->context, "%s", message);
    return node_poison;
}

void node_join_views(Node *node, Node *source)
{
    node->previous_view = source;
    node->next_view = source->next_view;
    node->next_view->previous_view = node;
    source->next_view = node;
}

void node_replace_value(Node *node, Tensor *value)
{
    node->previous_view->next_view = node->next_view;
    node->next_view->previous_view = node->previous_view;
    node->next_view = node->previous_view = node;
    tensor_free(node->value);
    node->value = value;
}

static inline void release_inputs(Node *node)
{
    for (int index = 0; index < node->input_count; index++)
        node_release(node->inputs[index]);
    node->input_count = 0;
}

static void destroy_node(Object *object)
{
    Node *node = (Node *)object;
    release_inputs(node);
    if (node->value)
        node_replace_value(node, nullptr);
    if (node->columns)
        object_release(&node->columns->object);
    if (node->kind == NODE_ROUTINE) {
        RoutineState *state = node->parameters;
        for (int index = 0; index < COUNT_OF(state->further); index++)
            tensor_free(state->further[index]);
    }
    pool_give(node, node->size);
}

void node_complete(Graph *graph, Node *node, Tensor *value)
{
    node->value = value;
    node->may_fail = false;
    if (!node_is_traced(graph, node))
        release_inputs(node);
}

static int weight_as_input(const Node *input)
{
    return node_is_fusable(input) ? input->weight : 1;
}

/* Keeps what would fuse into the node within one program, by storing its heaviest inputs. */
NEVER_INLINE void lighten(Node *node)
{
    for (;;) {
        int weight = 1;
        Node *heaviest = nullptr;
        for (int index = 0; index < node->input_count; index++) {
            Node *input = node->inputs[index];
            if (index > 0 && input == node->inputs[index - 1])
                continue;
            weight += weight_as_input(input);
            if (!heaviest || weight_as_input(input) > weight_as_input(heaviest))
                heaviest = input;
        }
        node->weight = (uint16_t)weight;
        if (!heaviest || weight <= MAX_TERMS)
            return;
        heaviest->boundary = true;
    }
}

/* Out of line, as few nodes have a trace, and the rest would pay for its registers. */
NEVER_INLINE void inherit_trace(const Graph *graph, Node *node)
{
    /* A routine has more dtypes than this one, and sees to that itself. */
    bool differentiable = dtype_is_inexact(node->dtype) || node->kind == NODE_ROUTINE;
    for (int index = 0; differentiable && index < node->input_count; index++) {
        const Node *input = node->inputs[index];
        if (node_is_traced(graph, input) && (!node->trace || input->trace < node->trace))
            node->trace = input->trace;
    }
}

ALWAYS_INLINE void adopt_inputs(Graph *graph, Node *node, Node *const *inputs, int count)
{
    Node **own = node->inputs;
    int weight = 1;
    bool may_fail = false;
    Device device = DEVICE_CPU;
    for (int index = 0; index < count; index++) {
        Node *input = own[index] = node_retain(inputs[index]);
        may_fail |= input->may_fail;
        device = input->device > device ? input->device : device;
        weight += weight_as_input(input);
    }
    node->may_fail = may_fail;
    node->device = device;
    node->weight = (uint16_t)weight;
    if (count && graph->trace_count)
        inherit_trace(graph, node);
    if (weight > MAX_TERMS && node->kind <= NODE_REDUCE)
        lighten(node);
}

ALWAYS_INLINE Node *create(Graph *graph, NodeKind kind, Dtype dtype, int rank, const int64_t *shape,
                           int64_t count, Node *const *inputs, int input_count,
                           size_t parameter_size)
{
    Context *context = graph->context;
    size_t shape_at = sizeof(Node) + (parameter_size + 7) / 8 * 8;
    size_t inputs_at = shape_at + (size_t)rank * sizeof *shape;
    size_t size = inputs_at + (size_t)input_count * sizeof *inputs;
    Node *node = context->failed ? nullptr : pool_take(context, size);
    if (!node)
        return node_poison;

    int64_t *own_shape = (int64_t *)((char *)node + shape_at);
    for (int dim = 0; dim < rank; dim++)
        own_shape[dim] = shape[dim];
    /* Field by field: an initialiser would clear the node with a slow string instruction. */
    object_init(context, &node->object, destroy_node);
    node->kind = kind;
    node->dtype = dtype;
    node->rank = rank;
    node->count = count;
    node->shape = own_shape;
    node->value = nullptr;
    node->input_count = input_count;
    node->inputs = (Node **)((char *)node + inputs_at);
    node->bare = node->boundary = node->shared = node->decodes = false;
    node->trace = 0;
    node->place = context->place;
    node->name = node->rule = nullptr;
    node->columns = nullptr;
    node->parameters = node + 1;
    node->next_view = node->previous_view = node;
    node->visit = 0;
    node->size = size;
    adopt_inputs(graph, node, inputs, input_count);
    return node;
}

Node *node_new(Graph *graph, NodeKind kind, Dtype dtype, int rank, const int64_t *shape,
               Node *const *inputs, int input_count, size_t parameter_size)
{
    return create(graph, kind, dtype, rank, shape, shape_count(graph->context, rank, shape), inputs,
                  input_count, parameter_size);
}

Node *node_new_like(Graph *graph, NodeKind kind, Dtype dtype, const Node *like, Node *const *inputs,
                    int input_count)
{
    return create(graph, kind, dtype, like->rank, like->shape, like->count, inputs, input_count, 0);
}

Node *node_new_number(Graph *graph, Dtype dtype)
{
    return create(graph, NODE_CONSTANT, dtype, 0, nullptr, 1, nullptr, 0, 0);
}

Node *node_copy(Graph *graph, const Node *model, const Dims *shape, Node *const *inputs)
{
    size_t parameter_size = (size_t)((const char *)model->shape - (const char *)(model + 1));
    Node *node = node_new(graph, model->kind, model->dtype, shape->count, shape->at, inputs,
                          model->input_count, parameter_size);
    if (node == node_poison)
        return node;
    memcpy(&node->number, &model->number, sizeof node->number); /* the whole union */
    node->device = model->device;
    node->may_fail = model->may_fail;
    node->boundary = model->boundary;
    node->decodes = model->decodes;
    node->place = model->place;
    if (model->kind == NODE_ALIAS)
        node->trace = model->trace;
    if (parameter_size)
        node->parameters = memcpy(node + 1, model + 1, parameter_size);
    if (model->kind == NODE_ROUTINE) {
        RoutineState *state = node->parameters;
        for (int index = 0; index < COUNT_OF(state->further); index++)
            if (state->further[index])
                state->further[index] = tensor_share(graph->context, state->further[index]);
    }
    return node;
}

Node *node_of_tensor(Graph *graph, Tensor *tensor)
{
    if (!tensor)
        return node_poison;
    Node *node = create(graph, NODE_TENSOR, tensor->dtype, tensor->rank, tensor->shape,
                        tensor->count, nullptr, 0, 0);
    if (node == node_poison) {
        tensor_free(tensor);
        return node;
    }
    node->value = tensor;
    node->device = tensor->buffer ? tensor->buffer->device : DEVICE_CPU;
    return node;
}

Node *node_new_bare(Graph *graph, Category category)
{
    static const Dtype widest[] = {DTYPE_BOOL, DTYPE_INT64, DTYPE_FLOAT64, DTYPE_COMPLEX128};
    Node *node = node_new_number(graph, widest[category]);
    node->bare = node != node_poison;
    return node;
}

Node *node_bare(Graph *graph, Number number)
{
    Node *node = node_new_bare(graph, number.category);
    if (node != node_poison)
        node->number = number;
    return node;
}

Node *node_integer(Graph *graph, int64_t integer)
{
    return node_bare(graph, number_integer(integer));
}

Node *node_float(Graph *graph, double real)
{
    return node_bare(graph, number_float(real));
}

Node *node_settle(Graph *graph, Node *x)
{
    return x->bare ? node_cast(graph, x, node_result_type(graph, &x, 1)) : x;
}

static inline Node *constant(Graph *graph, Number number, Dtype dtype, Device device, int rank,
                             const int64_t *shape)
{
    if (!dtype_is_inexact(dtype) && !number_fits(dtype, number))
        return node_fail(graph, "%s is out of range for %s", number_text(number).text,
                         dtype_name(dtype));
    Node *node = rank ? node_new(graph, NODE_CONSTANT, dtype, rank, shape, nullptr, 0, 0)
                      : node_new_number(graph, dtype);
    if (node != node_poison) {
        node->number = number_cast(dtype, number);
        node->device = device;
    }
    return node;
}

Node *node_full(Graph *graph, Number number, Dtype dtype, Device device, const Dims *shape)
{
    return constant(graph, number, dtype, device, shape->count, shape->at);
}

Node *node_zeros(Graph *graph, Dtype dtype, Device device, const Dims *shape)
{
    return node_full(graph, number_integer(0), dtype, device, shape);
}

Node *node_scalar(Graph *graph, Number number, Dtype dtype, Device device)
{
    return constant(graph, number, dtype, device, 0, nullptr);
}

Node *node_constant(Graph *graph, Number number, Dtype dtype, const Node *like)
{
    return constant(graph, number, dtype, like->device, like->rank, like->shape);
}

Node *node_full_like(Graph *graph, const Node *like, Number number)
{
    return node_constant(graph, number, like->dtype, like);
}

Node *node_zeros_like(Graph *graph, const Node *like)
{
    return node_full_like(graph, like, number_integer(0));
}

Node *node_positions(Graph *graph, Device device, const Dims *shape)
{
    Tensor *positions = tensor_wrap(graph->context, nullptr, DTYPE_INT64, shape->count, shape->at);
    Node *node = node_of_tensor(graph, positions);
    if (node != node_poison)
        node->device = device;
    return node;
}

Node *node_positions_like(Graph *graph, const Node *like)
{
    Dims shape = node_dims(like);
    return node_positions(graph, like->device, &shape);
}

Node *node_to_device(Graph *graph, Node *x, Device device)
{
    x = node_settle(graph, x);
    if (x->device == device)
        return x;
    Node *moved;
    if (x->kind == NODE_CONSTANT)
        moved = node_full_like(graph, x, x->number);
    else if (x->value && !x->value->buffer)
        moved = node_of_tensor(graph, tensor_share(graph->context, x->value));
    else
        moved = node_new_like(graph, NODE_TRANSFER, x->dtype, x, &x, 1);
    if (moved == node_poison)
        return moved;
    moved->device = device;
    return x->columns ? node_with_columns(graph, moved, x->columns) : moved;
}

Node *node_with_columns(Graph *graph, Node *x, Names *columns)
{
    if (x->columns == columns)
        return x;
    Node *table = node_new_like(graph, NODE_RESHAPE, x->dtype, x, &x, 1);
    if (table == node_poison)
        return table;
    table->columns = columns;
    if (columns)
        object_retain(&columns->object);
    if (x->value)
        view_complete(graph, table);
    return table;
}

static void destroy_names(Object *object)
{
    Names *names = (Names *)object;
    for (int64_t index = 0; index < names->count; index++)
        free(names->at[index]);
    free(names);
}

Names *names_new(Context *context, int64_t count)
{
    Names *names = memory_allocate(context, 1, sizeof *names + (size_t)count * sizeof(char *));
    if (names) {
        object_init(context, &names->object, destroy_names);
        names->count = count;
    }
    return names;
}
