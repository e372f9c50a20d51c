#include "engine/core/memory.h"
#include "engine/graph/gather.h"
#include "engine/graph/graph.h"

/* The positions' strides, if they are a view of node_positions(); otherwise null. */
static const Tensor *even_spacing(const Node *positions)
{
    return positions->value && !positions->value->buffer ? positions->value : nullptr;
}

Node *node_take(Graph *graph, Node *x, Node *positions)
{
    x = node_settle(graph, x);
    const Tensor *spacing = even_spacing(positions);
    if (spacing) {
        ViewAxis axes[MAX_RANK];
        for (int dim = 0; dim < spacing->rank; dim++)
            axes[dim] = (ViewAxis){spacing->shape[dim], spacing->strides[dim], 0, NO_DIM};
        return node_view(graph, node_flatten(graph, x),
                         &(View){spacing->rank, axes, &spacing->offset});
    }
    Node *inputs[] = {x, node_cast(graph, positions, DTYPE_INT64)};
    Node *node = node_new_like(graph, NODE_TAKE, x->dtype, positions, inputs, 2);
    /* Put off, a few elements would pin the whole source, and its next update would copy it. */
    if (node != node_poison && node->count < x->count / 16)
        node->may_fail = true;
    return node;
}

enum { SHIFTS = 3 }; /* the input of a scatter */

static Node *scatter_gradient(Graph *graph, const Backward *backward, int input)
{
    const Node *node = backward->node;
    Node *cotangent = backward->cotangents[0], *positions = node->inputs[1];
    if (node->input_count > SHIFTS)
        positions = node_add(graph, positions, node->inputs[SHIFTS]);
    Node *zero = node_integer(graph, 0);
    if (((const ScatterOptions *)node_options(node))->accumulate)
        return input == 0 ? cotangent : node_take(graph, cotangent, positions);
    if (input == 0)
        return node_put(graph, cotangent, positions, zero, false);

    /* Of the values that were sent to one position, only the last arrived. */
    Dims shape = node_dims(node), value_shape = node_dims(positions);
    Node *senders = node_positions(graph, node->device, &value_shape);
    Node *nobody = node_full(graph, number_integer(-1), DTYPE_INT64, node->device, &shape);
    Node *last = node_take(graph, node_put(graph, nobody, positions, senders, false), positions);
    return node_where(graph, node_equal(graph, last, senders),
                      node_take(graph, cotangent, positions), zero);
}

static const Primitive scatter = {"scatter", ROUTINE_SCATTER, scatter_gradient,
                                  .reuse = REUSE_UPDATE};

static const Primitive strided_scatter = {"scatter", ROUTINE_SCATTER, scatter_gradient,
                                          .strided = true, .reuse = REUSE_UPDATE};

/* A subscript along one dim adds its offsets to the positions along the others. The CPU can do that
 * as it goes, and need not be given a position for each element. */
static bool is_sum_of_smaller(const Node *positions)
{
    return positions->device == DEVICE_CPU && positions->kind == NODE_APPLY && !positions->value &&
           positions->op == OP_ADD && positions->dtype == DTYPE_INT64 &&
           positions->inputs[0]->count < positions->count;
}

static bool is_zero(const Node *x)
{
    return x->kind == NODE_CONSTANT && !number_truth(x->number);
}

Node *node_update(Graph *graph, Node *base, Node *positions, Node *values)
{
    Node *inputs[] = {base, positions, values};
    return positions->count ? node_new_like(graph, NODE_UPDATE, base->dtype, base, inputs, 3)
                            : base;
}

static Node *put(Graph *graph, Node *base, Node *positions, Node *values, ScatterOptions options)
{
    base = node_settle(graph, base);
    Dims shape = node_dims(positions);
    if (!shape_fits(&shape, values->rank, values->shape))
        return node_fail(graph, "cannot write values of shape %s into shape %s", SHAPE_TEXT(values),
                         SHAPE_TEXT(positions));
    values = node_cast(graph, values, base->dtype);
    if (positions->count == 0)
        return base;

    const Tensor *spacing = even_spacing(positions);
    if (spacing && tensor_is_distinct(spacing)) {
        if (options.accumulate && !is_zero(base))
            values = node_add(graph, node_take(graph, base, positions), values);
        return node_update(graph, base,
                           node_of_tensor(graph, tensor_share(graph->context, spacing)), values);
    }
    Request request = {
        .inputs = {base, node_cast(graph, positions, DTYPE_INT64),
                   node_broadcast(graph, values, &shape)},
        .results = {{base->dtype, base->rank, base->shape}},
        .options = &options,
        .options_size = sizeof options,
    };
    if (base->device != DEVICE_CPU || !is_sum_of_smaller(positions))
        return node_routine(graph, &scatter, &request);
    request.inputs[1] = node_broadcast(graph, positions->inputs[1], &shape);
    /* Adding nothing puts them in memory while they are still few. */
    Node *shifts = node_add(graph, positions->inputs[0], node_integer(graph, 0));
    request.inputs[SHIFTS] = node_broadcast(graph, shifts, &shape);
    return node_routine(graph, &strided_scatter, &request);
}

Node *node_put(Graph *graph, Node *base, Node *positions, Node *values, bool accumulate)
{
    return put(graph, base, positions, values, (ScatterOptions){accumulate});
}

Node *node_add_along(Graph *graph, Node *base, int dim, Node *indices, Node *values)
{
    ScatterOptions options = {.accumulate = true, .rows_are_apart = dim == base->rank - 1};
    return put(graph, base, node_positions_along(graph, base, dim, indices), values, options);
}

/* `shape` begins as that of the first part. */
static bool joined_shape(Graph *graph, Node *const *parts, int count, int along, Dims *shape)
{
    int64_t total = 0;
    for (int index = 0; index < count; index++) {
        const Node *part = parts[index];
        if (part->rank == shape->count)
            shape->at[along] = part->shape[along];
        if (!shape_equal(part->rank, part->shape, shape->count, shape->at))
            return context_fail(graph->context, "cannot join shapes %s and %s along dim %d",
                                SHAPE_TEXT(parts[0]), SHAPE_TEXT(part), along);
        if (ckd_add(&total, total, part->shape[along]))
            total = INT64_MAX;
    }
    shape->at[along] = total;
    return true;
}

/* Both kinds of joining; when `stacking`, each part first gains the dimension. */
static Node *join(Graph *graph, Node *const *parts, int count, int64_t dim, bool stacking)
{
    if (count == 0)
        return node_fail(graph, "there is nothing to join");
    if (!stacking && parts[0]->rank == 0)
        return node_fail(graph, "zero-dimensional tensors cannot be joined; use stack");
    int along = dim_resolve(graph->context, dim, parts[0]->rank + stacking);
    size_t size = (size_t)count * sizeof(Node *);
    Node **inputs = pool_take(graph->context, size);
    if (!inputs)
        return node_poison;

    Dtype dtype = node_result_type(graph, parts, count);
    for (int index = 0; index < count; index++) {
        if (stacking && !node_same_shape(parts[index], parts[0]))
            node_fail(graph, "cannot stack shapes %s and %s", SHAPE_TEXT(parts[0]),
                      SHAPE_TEXT(parts[index]));
        inputs[index] = node_cast(graph, parts[index], dtype);
    }
    Dims shape;
    dims_set(&shape, parts[0]->rank, parts[0]->shape);
    if (stacking)
        dims_insert(graph->context, &shape, along, count);
    else
        joined_shape(graph, parts, count, along, &shape);
    Node *node = node_new(graph, NODE_CONCAT, dtype, shape.count, shape.at, inputs, count, 0);
    pool_give(inputs, size);
    if (node != node_poison)
        node->dim = along;
    return node;
}

Node *node_concat(Graph *graph, Node *const *parts, int count, int64_t dim)
{
    return join(graph, parts, count, dim, false);
}

Node *node_stack(Graph *graph, Node *const *parts, int count, int64_t dim)
{
    return join(graph, parts, count, dim, true);
}
