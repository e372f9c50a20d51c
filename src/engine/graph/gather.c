#include "engine/graph/gather.h"

#include <inttypes.h>

#include "engine/graph/element.h"

/* Up to here, looking at indices one by one is quicker than planning a reduction. */
enum { FEW_INDICES = 256 };

static const Primitive tally = {"tally", ROUTINE_SCATTER, .reuse = REUSE_UPDATE};

/* x with a single element along each dim that it merely repeats itself along, but for `kept`. */
static Node *without_repeats(Graph *graph, Node *x, int kept)
{
    for (int dim = 0; x->count > FEW_INDICES && x->value && dim < x->rank; dim++)
        if (dim != kept && x->shape[dim] > 1 && x->value->strides[dim] == 0)
            x = node_slice(graph, x, dim, 0, 1, 1);
    return x;
}

uint64_t node_greatest_index(Graph *graph, Node *indices)
{
    indices = without_repeats(graph, indices, NO_DIM);
    if (indices->count > FEW_INDICES)
        return (uint64_t)node_reduce_now(graph, REDUCE_MAX, node_cast(graph, indices, DTYPE_UINT64))
            .integer;
    Node *wide = node_cast(graph, indices, DTYPE_INT64);
    bool is_readable = node_is_at_hand(wide) && tensor_is_contiguous(wide->value);
    const Tensor *tensor = is_readable ? wide->value : graph_read(graph, wide);
    uint64_t greatest = 0;
    for (int64_t at = 0; tensor && at < tensor->count; at++) {
        uint64_t index = ((const uint64_t *)tensor_data(tensor))[at];
        greatest = index > greatest ? index : greatest;
    }
    return greatest;
}

Node *node_fail_index(Graph *graph, __int128 index, int dim, int64_t size)
{
    return node_fail(graph, "index %s%" PRIu64 " is out of range for dim %d of size %" PRId64,
                     index < 0 ? "-" : "", (uint64_t)(index < 0 ? -index : index), dim, size);
}

Node *node_checked_indices(Graph *graph, Node *indices, const Node *x, int dim)
{
    if (node_category(indices) != CATEGORY_INTEGRAL && indices->count > 0)
        return node_fail(graph, "indices must be integers, not %s; long() converts them",
                         dtype_name(indices->dtype));
    int64_t size = x->rank ? x->shape[dim] : 1;
    Node *wide = node_cast(graph, indices, DTYPE_INT64);
    if (indices->count == 0 || node_greatest_index(graph, indices) < (uint64_t)size)
        return wide;

    __int128 least = node_reduce_now(graph, REDUCE_MIN, indices).integer;
    __int128 greatest = node_reduce_now(graph, REDUCE_MAX, indices).integer;
    if (least < -size || greatest >= size)
        return node_fail_index(graph, greatest >= size ? greatest : least, dim, size);
    Node *is_negative = node_less(graph, wide, node_integer(graph, 0));
    return node_where(graph, is_negative, node_add(graph, wide, node_integer(graph, size)), wide);
}

Node *node_offsets(Graph *graph, const Node *x, int dim, Node *indices)
{
    int64_t stride = 1;
    for (int later = dim + 1; later < x->rank; later++)
        stride *= x->shape[later];
    return stride == 1 ? indices : node_mul(graph, indices, node_integer(graph, stride));
}

/* `sizes` are those of the result, in the dimensions other than `dim`. */
static Node *positions_along(Graph *graph, const Node *x, int dim, const int64_t *sizes,
                             Node *indices)
{
    if (x->rank < 2 || graph_failed(graph))
        return indices;
    ViewAxis axes[MAX_RANK];
    for (int axis = 0; axis < x->rank; axis++)
        axes[axis] = axis == dim ? (ViewAxis){1, 0, NO_DIM, NO_DIM}
                                 : (ViewAxis){sizes[axis], 1, axis, NO_DIM};
    Node *firsts = node_positions_in_view(graph, x, &(View){x->rank, axes, nullptr});
    return node_add(graph, firsts, node_offsets(graph, x, dim, indices));
}

Node *node_positions_along(Graph *graph, const Node *x, int dim, Node *indices)
{
    return positions_along(graph, x, dim, indices->shape, without_repeats(graph, indices, dim));
}

Node *node_gather(Graph *graph, Node *x, int dim, Node *indices)
{
    return node_take(graph, x, node_positions_along(graph, x, dim, indices));
}

Node *node_index_select(Graph *graph, Node *x, int dim, Node *indices)
{
    if (x->rank < 2 || graph_failed(graph))
        return node_take(graph, x, indices);
    Node *column = node_flatten(graph, indices);
    for (int later = dim + 1; later < x->rank; later++)
        column = node_unsqueeze(graph, column, -1);
    Node *chosen = node_take(graph, x, positions_along(graph, x, dim, x->shape, column));
    if (indices->rank == 1)
        return chosen;
    Dims shape = node_dims(x);
    dims_remove(&shape, dim);
    for (int own = 0; own < indices->rank; own++)
        dims_insert(graph->context, &shape, dim + own, indices->shape[own]);
    return node_reshape(graph, chosen, &shape);
}

Node *node_tally(Graph *graph, Node *indices, int64_t length)
{
    Dims shape = dims_of(1, &length);
    Node *zeros = node_zeros(graph, DTYPE_INT64, indices->device, &shape);
    Node *one = node_scalar(graph, number_integer(1), DTYPE_INT64, indices->device);
    ScatterOptions options = {.accumulate = true};
    Request request = {
        {zeros, indices, one}, {{DTYPE_INT64, 1, &length}}, 1, &options, sizeof options};
    return node_routine(graph, &tally, &request);
}
