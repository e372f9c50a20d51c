/* Choosing and replacing by a boolean mask, whose shape is that of x's first dimensions.
 *
 * The shape of the result depends on the data, so building one of these computes the mask. */
#pragma once

#include "engine/graph/node.h"

/* x[mask]: the mask's dimensions become one. */
Node *node_mask_select(Graph *graph, Node *x, Node *mask);

/* x after x[mask] = values, which have its dtype and broadcast; in place if x is not needed. */
Node *node_mask_update(Graph *graph, Node *x, Node *mask, Node *values);

/* The row-major positions of the true elements. */
Node *node_mask_positions(Graph *graph, Node *mask);

/* Their indices, as one vector for each dimension, or for a mask that has none, one vector. Returns
 * how many vectors that is. */
int node_mask_indices(Graph *graph, Node *mask, Node *indices[MAX_RANK]);

/* Values that are to be assigned, broadcast to the shape of their target. As in NumPy, they may
 * have more dimensions than it, of size 1. */
Node *node_fitted(Graph *graph, Node *values, const Dims *target);
