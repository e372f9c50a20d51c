#include "engine/graph/mask.h"

#include "engine/graph/graph.h"

static GradientRule select_gradient, update_gradient;

static const Primitive mask_count = {"mask_count", ROUTINE_MASK_COUNT};
static const Primitive mask_select = {"mask_select", ROUTINE_MASK_SELECT, select_gradient};
static const Primitive mask_update = {"mask_update", ROUTINE_MASK_UPDATE, update_gradient,
                                      .reuse = REUSE_UPDATE};

static int64_t count_true(Graph *graph, Node *mask)
{
    if (mask->count == 0)
        return 0;
    Node *count = node_routine(graph, &mask_count, &(Request){{mask}, {{DTYPE_INT64, 0, nullptr}}});
    return (int64_t)graph_read_number(graph, count).integer;
}

static Dims selected_shape(Graph *graph, const Node *x, const Node *mask, int64_t rows)
{
    Dims shape = dims_of(x->rank - mask->rank, x->shape + mask->rank);
    dims_insert(graph->context, &shape, 0, rows);
    return shape;
}

Node *node_mask_select(Graph *graph, Node *x, Node *mask)
{
    int64_t rows = count_true(graph, mask);
    if (graph_failed(graph))
        return node_poison;
    Dims shape = selected_shape(graph, x, mask, rows);
    if (rows == mask->count)
        return node_reshape(graph, x, &shape);
    return node_routine(graph, &mask_select,
                        &(Request){{mask, x}, {{x->dtype, shape.count, shape.at}}});
}

Node *node_mask_positions(Graph *graph, Node *mask)
{
    int64_t count = count_true(graph, mask);
    return node_routine(graph, &mask_select, &(Request){{mask}, {{DTYPE_INT64, 1, &count}}});
}

Node *node_fitted(Graph *graph, Node *values, const Dims *target)
{
    int extra = 0;
    while (values->rank - extra > target->count && values->shape[extra] == 1)
        extra++;
    if (!shape_fits(target, values->rank - extra, values->shape + extra))
        return node_fail(graph, "cannot assign shape %s to a target of shape %s",
                         SHAPE_TEXT(values), shape_text(target->count, target->at).text);
    if (extra)
        values = node_squeeze(graph, values, dims_all(extra));
    return shape_equal(values->rank, values->shape, target->count, target->at)
               ? values
               : node_broadcast(graph, values, target);
}

/* One row for every true element needs no counting, and fuses. */
static Node *mask_fill(Graph *graph, Node *x, Node *mask, Node *row)
{
    Dims shape = selected_shape(graph, x, mask, 1);
    row = node_select(graph, node_fitted(graph, row, &shape), 0, 0);
    for (int dim = mask->rank; dim < x->rank; dim++)
        mask = node_unsqueeze(graph, mask, dim);
    return node_where(graph, mask, row, x);
}

Node *node_mask_update(Graph *graph, Node *x, Node *mask, Node *values)
{
    if (graph_failed(graph))
        return node_poison;
    int row_dim = values->rank - (x->rank - mask->rank) - 1;
    if (row_dim < 0 || values->shape[row_dim] == 1)
        return mask_fill(graph, x, mask, values);

    int64_t rows = count_true(graph, mask);
    Dims shape = selected_shape(graph, x, mask, rows), whole = node_dims(x);
    values = node_fitted(graph, values, &shape);
    if (rows == mask->count)
        return node_reshape(graph, values, &whole);
    if (rows == 0)
        return graph_failed(graph) ? node_poison : x;
    return node_routine(graph, &mask_update,
                        &(Request){{x, mask, values}, {{x->dtype, x->rank, x->shape}}});
}

static Node *select_gradient(Graph *graph, const Backward *backward, int input)
{
    Node *const *inputs = backward->node->inputs;
    return node_mask_update(graph, node_zeros_like(graph, inputs[input]), inputs[0],
                            backward->cotangents[0]);
}

static Node *update_gradient(Graph *graph, const Backward *backward, int input)
{
    Node *mask = backward->node->inputs[1], *cotangent = backward->cotangents[0];
    if (input == 2)
        return node_mask_select(graph, cotangent, mask);
    return mask_fill(graph, cotangent, mask,
                     node_cast(graph, node_integer(graph, 0), cotangent->dtype));
}

int node_mask_indices(Graph *graph, Node *mask, Node *indices[MAX_RANK])
{
    indices[0] = node_mask_positions(graph, mask);
    for (int dim = mask->rank - 1; dim > 0; dim--) {
        Node *size = node_integer(graph, mask->shape[dim] ? mask->shape[dim] : 1);
        Node *rest = indices[0];
        indices[0] = node_binary(graph, OP_FLOOR_DIVIDE, rest, size);
        indices[dim] = node_sub(graph, rest, node_mul(graph, indices[0], size));
    }
    return mask->rank ? mask->rank : 1;
}
