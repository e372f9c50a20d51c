#include "engine/graph/arrange.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/graph/graph.h"

enum { WORTH_QUARTERING = 1 << 15 };

/* Beyond any size, yet safe to add to one. */
static constexpr int64_t far = INT64_MAX / 8;

static int64_t within(int64_t value, int64_t reach)
{
    return kept_between(value, -reach, reach);
}

/* Removes the elements that negative amounts of padding ask to. */
static Node *cropped(Graph *graph, Node *x, int dim, int64_t before, int64_t after)
{
    int64_t start = greatest_of(-before, 0), count = x->shape[dim] - start - greatest_of(-after, 0);
    if (count < 0)
        return node_fail(graph,
                         "padding of (%" PRId64 ", %" PRId64 ") removes more than the %" PRId64
                         " elements of dim %d",
                         before, after, x->shape[dim], dim);
    return count == x->shape[dim] ? x : node_slice(graph, x, dim, start, count, 1);
}

/* x in the shape of `like`, but for `size` along `dim`. */
static Node *stretched(Graph *graph, Node *x, const Node *like, int dim, int64_t size)
{
    Dims shape = node_dims(like);
    shape.at[dim] = size;
    return node_broadcast(graph, x, &shape);
}

static Node *border(Graph *graph, Node *x, int dim, int64_t width, bool is_after, PadMode mode,
                    Node *fill)
{
    int64_t size = x->shape[dim];
    int64_t widest = mode == PAD_REFLECT ? size - 1 : mode == PAD_CIRCULAR || !size ? size : far;
    if (mode != PAD_CONSTANT && width > widest)
        return node_fail(graph,
                         "padding of %" PRId64 " is too wide to copy from dim %d"
                         " of size %" PRId64,
                         width, dim, size);
    switch (mode) {
    case PAD_REFLECT: return node_slice(graph, x, dim, is_after ? size - 2 : width, width, -1);
    case PAD_CIRCULAR: return node_slice(graph, x, dim, is_after ? 0 : size - width, width, 1);
    case PAD_REPLICATE: fill = node_slice(graph, x, dim, is_after ? size - 1 : 0, 1, 1); break;
    case PAD_CONSTANT: break;
    }
    return stretched(graph, fill, x, dim, width);
}

static Node *pad(Graph *graph, Node *x, int64_t given_dim, int64_t before, int64_t after,
                 PadMode mode, Node *fill)
{
    int dim = dim_resolve(graph->context, given_dim, x->rank);
    if (graph_failed(graph) || x->rank == 0)
        return node_fail(graph, "a tensor with no dimensions cannot be padded");
    before = within(before, far);
    after = within(after, far);

    /* As in PyTorch, a mirror sees what is cropped from the other end, and a circle does not. */
    bool crop_first = mode == PAD_CONSTANT || mode == PAD_CIRCULAR;
    if (crop_first)
        x = cropped(graph, x, dim, before, after);
    if (graph_failed(graph))
        return node_poison;

    Node *parts[3];
    int count = 0;
    if (before > 0)
        parts[count++] = border(graph, x, dim, before, false, mode, fill);
    parts[count++] = x;
    if (after > 0)
        parts[count++] = border(graph, x, dim, after, true, mode, fill);
    Node *padded = count == 1 ? x : node_concat(graph, parts, count, dim);
    return crop_first || graph_failed(graph) ? padded : cropped(graph, padded, dim, before, after);
}

Node *node_pad_with(Graph *graph, Node *x, int64_t dim, int64_t before, int64_t after, Node *fill)
{
    return pad(graph, x, dim, before, after, PAD_CONSTANT, node_cast(graph, fill, x->dtype));
}

Node *node_pad(Graph *graph, Node *x, int64_t dim, int64_t before, int64_t after, PadMode mode)
{
    Node *zero = node_scalar(graph, number_integer(0), x->dtype, x->device);
    return pad(graph, x, dim, before, after, mode, zero);
}

/* Whether x joins two parts, as a roll does, and nobody else will ask for it. Rolling those instead
 * keeps a roll along several dimensions to one copy. */
static bool is_open_pair(const Graph *graph, const Node *x)
{
    return x->kind == NODE_CONCAT && !x->value && x->input_count == 2 &&
           x->inputs[0]->rank == x->rank && x->object.references == 1 && !node_is_traced(graph, x);
}

Node *node_roll(Graph *graph, Node *x, int64_t given_dim, int64_t shift)
{
    int dim = dim_resolve(graph->context, given_dim, x->rank);
    if (x->count < 2 || shift % x->shape[dim] == 0)
        return x;
    if (x->count >= WORTH_QUARTERING && is_open_pair(graph, x) && x->dim != dim) {
        Node *halves[] = {node_roll(graph, x->inputs[0], dim, shift),
                          node_roll(graph, x->inputs[1], dim, shift)};
        return node_concat(graph, halves, 2, x->dim);
    }
    int64_t size = x->shape[dim], wrapped = (shift % size + size) % size;
    Node *parts[] = {node_slice(graph, x, dim, size - wrapped, wrapped, 1),
                     node_slice(graph, x, dim, 0, size - wrapped, 1)};
    return node_concat(graph, parts, 2, dim);
}

Node *node_unfold(Graph *graph, Node *x, int64_t given_dim, int64_t size, int64_t step)
{
    int dim = dim_resolve(graph->context, given_dim, x->rank);
    int64_t length = x->rank ? x->shape[dim] : 1;
    if (size < 0 || size > length)
        return node_fail(graph, "a window of %" PRId64 " does not fit dim %d of size %" PRId64,
                         size, dim, length);
    if (step < 1)
        return node_fail(graph, "the step between windows must be positive, not %" PRId64, step);
    if (x->rank == MAX_RANK)
        return node_fail(graph, "a tensor has at most %d dimensions", MAX_RANK);

    ViewAxis axes[MAX_RANK];
    for (int axis = 0; axis < x->rank; axis++)
        axes[axis] = (ViewAxis){x->shape[axis], 1, axis, NO_DIM};
    axes[dim] = (ViewAxis){(length - size) / step + 1, within(step, length), dim, NO_DIM};
    axes[x->rank] = (ViewAxis){size, 1, x->rank ? dim : NO_DIM, NO_DIM};
    return node_view(graph, x, &(View){x->rank + 1, axes, nullptr});
}

Node *node_with_previous(Graph *graph, ScalarOp op, Node *x, int dim)
{
    if (graph_failed(graph) || x->shape[dim] == 0)
        return x;
    int64_t count = x->shape[dim] - 1;
    return node_binary(graph, op, node_slice(graph, x, dim, count > 0, count, 1),
                       node_slice(graph, x, dim, 0, count, 1));
}

Node *node_tile(Graph *graph, Node *x, const Dims *times)
{
    Dims shape = node_dims(x);
    for (int dim = 0; dim < x->rank; dim++) {
        if (times->at[dim] < 0)
            return node_fail(graph, "cannot make %" PRId64 " copies", times->at[dim]);
        if (ckd_mul(&shape.at[dim], x->shape[dim], times->at[dim]))
            return node_fail(graph, "%" PRId64 " copies are too many for any memory",
                             times->at[dim]);
    }
    if (shape_count(graph->context, shape.count, shape.at) <= 0)
        return node_zeros(graph, x->dtype, x->device, &shape);

    /* Without the axes of size 1, there are fewer than the count has bits. */
    ViewAxis axes[MAX_RANK];
    int rank = 0;
    for (int dim = 0; dim < x->rank; dim++) {
        if (times->at[dim] > 1)
            axes[rank++] = (ViewAxis){times->at[dim], 0, NO_DIM, NO_DIM};
        if (x->shape[dim] > 1)
            axes[rank++] = (ViewAxis){x->shape[dim], 1, dim, NO_DIM};
    }
    return node_reshape(graph, node_view(graph, x, &(View){rank, axes, nullptr}), &shape);
}

Node *node_diag_embed(Graph *graph, Node *x, int64_t offset)
{
    if (graph_failed(graph) || x->rank == 0)
        return node_fail(graph, "a diagonal needs at least one dimension");
    Dims shape = node_dims(x);
    int64_t size = shape.at[x->rank - 1] += llabs(within(offset, far));
    dims_append(graph->context, &shape, size);
    Node *diagonal = node_diagonal(graph, node_positions(graph, x->device, &shape), offset, -2, -1);
    Node *zeros = node_zeros(graph, x->dtype, x->device, &shape);
    return node_put(graph, zeros, diagonal, x, false);
}

static Node *triangle(Graph *graph, Node *x, int64_t offset, bool is_upper)
{
    if (x->rank < 2)
        return node_fail(graph, "a triangle needs a matrix, not shape %s", SHAPE_TEXT(x));
    if (x->count == 0)
        return x;
    /* One truth for each diagonal, in a view that moves back a place with every row. */
    int64_t rows = x->shape[x->rank - 2], columns = x->shape[x->rank - 1], corner = rows - 1;
    Node *diagonals = node_positions(graph, x->device, &(Dims){1, {corner + columns}});
    Node *edge = node_integer(graph, corner + within(offset, far));
    Node *truths = is_upper ? node_binary(graph, OP_LE, edge, diagonals)
                            : node_binary(graph, OP_LE, diagonals, edge);
    ViewAxis axes[] = {{rows, -1, 0, NO_DIM}, {columns, 1, 0, NO_DIM}};
    Node *is_kept = node_view(graph, truths, &(View){2, axes, &corner});
    return node_where(graph, is_kept, x, node_zeros_like(graph, x));
}

Node *node_tril(Graph *graph, Node *x, int64_t offset)
{
    return triangle(graph, x, offset, false);
}

Node *node_triu(Graph *graph, Node *x, int64_t offset)
{
    return triangle(graph, x, offset, true);
}
