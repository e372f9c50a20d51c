/* The familiar views, each as a case of node_view(). */
#include <inttypes.h>

#include "engine/graph/graph.h"

/* A view that is being edited; it begins as the one that changes nothing. */
typedef struct Draft {
    int rank;
    ViewAxis axes[MAX_RANK];
    int64_t start[MAX_RANK];
} Draft;

static ViewAxis axis_along(const Node *x, int dim)
{
    return (ViewAxis){x->shape[dim], 1, dim, NO_DIM};
}

static void draft_begin(Draft *draft, const Node *x)
{
    draft->rank = x->rank;
    for (int dim = 0; dim < x->rank; dim++) {
        draft->axes[dim] = axis_along(x, dim);
        draft->start[dim] = 0;
    }
}

static void draft_drop(Draft *draft, DimSet dims)
{
    int kept = 0;
    for (int index = 0; index < draft->rank; index++)
        if (!(dims & dim_bit(index)))
            draft->axes[kept++] = draft->axes[index];
    draft->rank = kept;
}

static void draft_insert(Draft *draft, int position, ViewAxis axis)
{
    for (int index = draft->rank++; index > position; index--)
        draft->axes[index] = draft->axes[index - 1];
    draft->axes[position] = axis;
}

static Node *draft_finish(Graph *graph, const Draft *draft, Node *x)
{
    if (graph_failed(graph))
        return node_poison;
    return node_view(graph, x, &(View){draft->rank, draft->axes, draft->start});
}

/* Like dim_resolve(), for views that have no meaning without dimensions. NO_DIM after an error. */
static int existing_dim(Graph *graph, const Node *x, int64_t dim)
{
    if (x->rank == 0)
        node_fail(graph, "a zero-dimensional tensor has no dim %" PRId64, dim);
    int resolved = dim_resolve(graph->context, dim, x->rank);
    return graph_failed(graph) ? NO_DIM : resolved;
}

Node *node_broadcast(Graph *graph, Node *x, const Dims *shape)
{
    if (shape_equal(x->rank, x->shape, shape->count, shape->at))
        return node_settle(graph, x);
    ViewAxis axes[MAX_RANK];
    bool fits = shape->count >= x->rank;
    for (int index = 0; fits && index < shape->count; index++) {
        int dim = index - (shape->count - x->rank);
        bool repeats = dim < 0 || x->shape[dim] == 1;
        fits = repeats || x->shape[dim] == shape->at[index];
        axes[index] = (ViewAxis){shape->at[index], 1, repeats ? NO_DIM : dim, NO_DIM};
    }
    if (!fits)
        return node_fail(graph, "cannot broadcast shape %s to %s", SHAPE_TEXT(x),
                         shape_text(shape->count, shape->at).text);
    return node_view(graph, x, &(View){shape->count, axes, nullptr});
}

Node *node_permute(Graph *graph, Node *x, const Dims *order)
{
    ViewAxis axes[MAX_RANK];
    DimSet seen = 0;
    bool moves = false;
    for (int index = 0; order->count == x->rank && index < x->rank; index++) {
        int dim = dim_resolve(graph->context, order->at[index], x->rank);
        axes[index] = axis_along(x, dim);
        seen |= dim_bit(dim);
        moves |= dim != index;
    }
    if (order->count != x->rank || seen != dims_all(x->rank))
        return node_fail(graph, "%s is not an order of the dims of shape %s",
                         shape_text(order->count, order->at).text, SHAPE_TEXT(x));
    return moves ? node_view(graph, x, &(View){x->rank, axes, nullptr}) : node_settle(graph, x);
}

Node *node_transpose(Graph *graph, Node *x, int64_t dim, int64_t other)
{
    int first = dim_resolve(graph->context, dim, x->rank);
    int second = dim_resolve(graph->context, other, x->rank);
    if (first == second)
        return node_settle(graph, x);
    Draft draft;
    draft_begin(&draft, x);
    draft.axes[first] = axis_along(x, second);
    draft.axes[second] = axis_along(x, first);
    return draft_finish(graph, &draft, x);
}

Node *node_move_dim(Graph *graph, Node *x, int64_t from, int64_t to)
{
    int source = dim_resolve(graph->context, from, x->rank);
    int target = dim_resolve(graph->context, to, x->rank);
    if (source == target)
        return node_settle(graph, x);
    Draft draft;
    draft_begin(&draft, x);
    draft_drop(&draft, dim_bit(source));
    draft_insert(&draft, target, axis_along(x, source));
    return draft_finish(graph, &draft, x);
}

Node *node_unsqueeze(Graph *graph, Node *x, int64_t dim)
{
    Dims shape = node_dims(x);
    dims_insert(graph->context, &shape, dim_resolve(graph->context, dim, x->rank + 1), 1);
    return node_reshape(graph, x, &shape);
}

Node *node_squeeze(Graph *graph, Node *x, DimSet dims)
{
    Dims shape = node_dims(x);
    for (int dim = x->rank - 1; dim >= 0; dim--)
        if (dims & dim_bit(dim))
            dims_remove(&shape, dim);
    return node_reshape(graph, x, &shape);
}

Node *node_slice(Graph *graph, Node *x, int64_t dim, int64_t start, int64_t count, int64_t step)
{
    int along = existing_dim(graph, x, dim);
    if (along == NO_DIM)
        return node_poison;
    if (count == x->shape[along] && step == 1)
        return x;
    Draft draft;
    draft_begin(&draft, x);
    draft.start[along] = start;
    draft.axes[along] = (ViewAxis){count, step, along, NO_DIM};
    return draft_finish(graph, &draft, x);
}

Node *node_select(Graph *graph, Node *x, int64_t dim, int64_t index)
{
    int along = existing_dim(graph, x, dim);
    if (along == NO_DIM)
        return node_poison;
    int64_t size = x->shape[along];
    if (index < -size || index >= size)
        return node_fail(graph, "index %" PRId64 " is out of range for dim %d of size %" PRId64,
                         index, along, size);
    Draft draft;
    draft_begin(&draft, x);
    draft.start[along] = index < 0 ? index + size : index;
    draft_drop(&draft, dim_bit(along));
    return draft_finish(graph, &draft, x);
}

Node *node_flip(Graph *graph, Node *x, DimSet dims)
{
    Draft draft;
    draft_begin(&draft, x);
    for (int dim = 0; dim < x->rank; dim++) {
        if (dims & dim_bit(dim)) {
            draft.start[dim] = x->shape[dim] - 1;
            draft.axes[dim].step = -1;
        }
    }
    return draft_finish(graph, &draft, x);
}

Node *node_diagonal(Graph *graph, Node *x, int64_t offset, int64_t dim, int64_t other)
{
    int row = existing_dim(graph, x, dim), column = existing_dim(graph, x, other);
    if (row == column || column == NO_DIM || row == NO_DIM)
        return node_fail(graph, "a diagonal needs two different dims");
    int64_t rows = x->shape[row], columns = x->shape[column];
    offset = kept_between(offset, -rows, columns);
    Draft draft;
    draft_begin(&draft, x);
    rows -= draft.start[row] = offset < 0 ? -offset : 0;
    columns -= draft.start[column] = offset > 0 ? offset : 0;
    draft_drop(&draft, dim_bit(row) | dim_bit(column));
    draft_insert(&draft, draft.rank, (ViewAxis){rows < columns ? rows : columns, 1, row, column});
    return draft_finish(graph, &draft, x);
}

Node *node_matrix_transpose(Graph *graph, Node *x)
{
    if (x->rank < 2)
        return node_fail(graph, "a matrix transpose needs two dimensions or more, not shape %s",
                         SHAPE_TEXT(x));
    return node_transpose(graph, x, -2, -1);
}

Node *node_adjoint(Graph *graph, Node *x)
{
    return node_conj(graph, x->rank < 2 ? x : node_matrix_transpose(graph, x));
}

Node *node_indices(Graph *graph, const Node *x, int64_t dim)
{
    int along = dim_resolve(graph->context, dim, x->rank);
    Dims shape = node_dims(x);
    for (int other = 0; other < x->rank; other++)
        if (other != along)
            shape.at[other] = 1;
    return node_positions(graph, x->device, &shape);
}
