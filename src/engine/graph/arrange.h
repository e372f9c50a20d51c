/* Rearrangements, composed of views, joins and selections. Dims may be negative and are checked. */
#pragma once

#include "engine/graph/node.h"

typedef enum PadMode { PAD_CONSTANT, PAD_REFLECT, PAD_REPLICATE, PAD_CIRCULAR } PadMode;

/* Adds elements before and after those along `dim`; a negative amount removes some. PAD_CONSTANT
 * adds zeros. */
Node *node_pad(Graph *graph, Node *x, int64_t dim, int64_t before, int64_t after, PadMode mode);

/* Adds copies of `fill`, which has no dimensions and is cast to x's dtype. */
Node *node_pad_with(Graph *graph, Node *x, int64_t dim, int64_t before, int64_t after, Node *fill);

/* Moves each element `shift` places up along `dim`, around the end. */
Node *node_roll(Graph *graph, Node *x, int64_t dim, int64_t shift);

/* A view of the windows of `size` elements, `step` apart, along `dim`, which then counts them. Each
 * lies along a new last dimension. */
Node *node_unfold(Graph *graph, Node *x, int64_t dim, int64_t size, int64_t step);

/* `op` on each element but the first along a resolved `dim`, and the one before it. */
Node *node_with_previous(Graph *graph, ScalarOp op, Node *x, int dim);

/* `times.at[d]` copies of x along each dimension d; `times` has x's rank. */
Node *node_tile(Graph *graph, Node *x, const Dims *times);

/* Matrices, in two last dimensions, with x's last one on their diagonal number `offset`. */
Node *node_diag_embed(Graph *graph, Node *x, int64_t offset);

/* Zeros above, or below, diagonal number `offset` of the last two dimensions. */
Node *node_tril(Graph *graph, Node *x, int64_t offset);
Node *node_triu(Graph *graph, Node *x, int64_t offset);
