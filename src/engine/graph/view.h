/* Nodes that show the same elements in another arrangement. A view of a computed node is computed
 * at once and shares its memory.
 *
 * Dims here may be negative and are checked. */
#pragma once

#include "engine/graph/node.h"

enum { NO_DIM = -1 };

/* One step along an axis of a view moves `step` along dimension `dim` of its input and, for a
 * diagonal, along `twin` too. With NO_DIM it moves nowhere, which broadcasts. */
typedef struct ViewAxis {
    int64_t size, step;
    int dim, twin;
} ViewAxis;

typedef struct View {
    int rank;
    const ViewAxis *axes;
    const int64_t *start; /* the input's index of the view's first element; null for zeros */
} View;

/* The general form, which slices, permutes, broadcasts, and makes diagonals and sliding windows.
 * The caller sees to it that the view stays within the input. */
Node *node_view(Graph *graph, Node *x, const View *view);

/* That view of node_positions_like(x), in one step. */
Node *node_positions_in_view(Graph *graph, const Node *x, const View *view);

/* Offsets in a buffer, in elements, from the lowest to the highest. */
typedef struct Reach {
    int64_t low, high;
} Reach;

Reach tensor_reach(const Tensor *tensor);

/* Whether all that shares the memory of x, which is computed, is a few views that lie clear of
 * `written`. After `s = x[:i]`, then, `x[i] = v` has nothing to copy. */
bool views_lie_clear(const Node *x, Reach written);

/* One size may be -1. Copies only if strides cannot express the new shape. */
Node *node_reshape(Graph *graph, Node *x, const Dims *shape);
Node *node_flatten(Graph *graph, Node *x);

Node *node_broadcast(Graph *graph, Node *x, const Dims *shape);
Node *node_permute(Graph *graph, Node *x, const Dims *order);
Node *node_transpose(Graph *graph, Node *x, int64_t dim, int64_t other);
Node *node_move_dim(Graph *graph, Node *x, int64_t from, int64_t to);
Node *node_unsqueeze(Graph *graph, Node *x, int64_t dim);

/* Drops `dims`, which all have size 1. */
Node *node_squeeze(Graph *graph, Node *x, DimSet dims);

/* `count` elements along `dim`, from `start` in steps of `step`; these must lie within it. */
Node *node_slice(Graph *graph, Node *x, int64_t dim, int64_t start, int64_t count, int64_t step);

/* One index along `dim`, which is dropped. The index may be negative and is checked. */
Node *node_select(Graph *graph, Node *x, int64_t dim, int64_t index);

Node *node_flip(Graph *graph, Node *x, DimSet dims);

/* As in PyTorch: the diagonal becomes the last dimension. */
Node *node_diagonal(Graph *graph, Node *x, int64_t offset, int64_t dim, int64_t other);

/* .mT and .mH: the last two dimensions swapped, and also conjugated. */
Node *node_matrix_transpose(Graph *graph, Node *x);
Node *node_adjoint(Graph *graph, Node *x);

/* Each element's index along `dim` of a tensor of x's rank, with size 1 in the other dimensions. */
Node *node_indices(Graph *graph, const Node *x, int64_t dim);

/* For the planner and the gradient rules. */

/* The View that a NODE_VIEW was made from. */
View view_of(const Node *node);

/* The same as node_view(), but moved down through x's elementwise work, so that only the elements
 * in view are computed. */
Node *node_view_early(Graph *graph, Node *x, const View *view);

/* Gives a NODE_VIEW or NODE_RESHAPE its value, given its input's. False, with no error, for a
 * reshape that needs a copy. */
bool view_complete(Graph *graph, Node *node);
