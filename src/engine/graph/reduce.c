#include "engine/graph/graph.h"

int64_t node_count_along(const Node *x, DimSet dims)
{
    int64_t count = 1;
    for (int dim = 0; dim < x->rank; dim++)
        if (dims & dim_bit(dim))
            count *= x->shape[dim];
    return count;
}

/* x's shape, with size 1 in `dims`, or without them. */
static void collapse(Dims *shape, const Node *x, DimSet dims, bool keep_dims)
{
    shape->count = 0;
    for (int dim = 0; dim < x->rank; dim++)
        if (keep_dims || !(dims & dim_bit(dim)))
            shape->at[shape->count++] = dims & dim_bit(dim) ? 1 : x->shape[dim];
}

Dtype reduction_dtype(Reduction reduction, Dtype dtype)
{
    if (reduction >= REDUCE_ARGMAX)
        return DTYPE_INT64;
    bool accumulates = reduction <= REDUCE_PROD && !dtype_is_inexact(dtype);
    return accumulates && dtype != DTYPE_UINT64 ? DTYPE_INT64 : dtype;
}

static Node *reduce_nothing(Graph *graph, Reduction reduction, const Node *x, const Dims *shape)
{
    bool logical = x->dtype == DTYPE_BOOL && reduction < REDUCE_ARGMAX;
    if (reduction > REDUCE_PROD && !logical)
        return node_fail(graph, "there is no %s of no elements: the shape is %s",
                         reduction == REDUCE_MAX || reduction == REDUCE_ARGMAX ? "maximum"
                                                                               : "minimum",
                         SHAPE_TEXT(x));
    Number identity = number_integer(reduction == REDUCE_PROD || reduction == REDUCE_MIN);
    return node_full(graph, identity, reduction_dtype(reduction, x->dtype), x->device, shape);
}

Node *node_fail_unordered(Graph *graph, const Node *x)
{
    return node_fail(graph, "%s values have no order; take abs() or real() of them",
                     dtype_name(x->dtype));
}

Node *node_reduce(Graph *graph, Reduction reduction, Node *x, DimSet dims, bool keep_dims)
{
    x = node_settle(graph, x);
    dims &= dims_all(x->rank);
    if (reduction > REDUCE_PROD && node_is_complex(x))
        return node_fail_unordered(graph, x);
    Dims shape;
    collapse(&shape, x, dims, keep_dims);
    if (node_count_along(x, dims) == 0)
        return reduce_nothing(graph, reduction, x, &shape);

    Dtype dtype = reduction_dtype(reduction, x->dtype);
    bool locates = reduction >= REDUCE_ARGMAX;
    Node *inputs[2] = {node_cast(graph, x, dtype_widened(locates ? x->dtype : dtype))};
    if (locates) {
        Dims along;
        collapse(&along, x, ~dims, true);
        inputs[1] = node_positions(graph, x->device, &along);
    }
    Node *node = node_new(graph, NODE_REDUCE, dtype_widened(dtype), shape.count, shape.at, inputs,
                          1 + locates, 0);
    if (node == node_poison)
        return node;
    node->reduction = reduction;
    node->reduced = dims;
    return node_cast(graph, node, dtype);
}

Node *node_mean(Graph *graph, Node *x, DimSet dims, bool keep_dims)
{
    x = node_inexact(graph, node_settle(graph, x));
    Node *sum = node_sum(graph, node_widen(graph, x), dims, keep_dims);
    Node *count = node_integer(graph, node_count_along(x, dims));
    return node_narrow(graph, node_div(graph, sum, count), x->dtype);
}

Node *node_sum_to(Graph *graph, Node *x, const Node *like)
{
    if (node_same_shape(x, like))
        return x;
    /* x may also be the smaller one in some dimensions. */
    Dims both = node_dims(x), shape = node_dims(like);
    shape_broadcast(&both, like->rank, like->shape);
    x = node_broadcast(graph, x, &both);
    DimSet dims = 0;
    for (int dim = 0; dim < x->rank; dim++) {
        int own = dim - (x->rank - like->rank);
        if (x->shape[dim] != (own < 0 ? 1 : like->shape[own]))
            dims |= dim_bit(dim);
    }
    return node_reshape(graph, dims ? node_sum(graph, x, dims, true) : x, &shape);
}

Number node_reduce_now(Graph *graph, Reduction reduction, Node *x)
{
    return graph_read_number(graph, node_reduce(graph, reduction, x, dims_all(x->rank), false));
}

bool node_any_now(Graph *graph, Node *x)
{
    return number_truth(node_reduce_now(graph, REDUCE_MAX, node_truth(graph, x)));
}
