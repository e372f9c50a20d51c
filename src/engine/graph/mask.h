/* Choosing and replacing by a boolean mask, whose shape is that of x's first dimensions.
 *
 * The shape of the result depends on the data, so building one of these computes the mask. */
#pragma once

#include "engine/graph/node.h"

/* x[mask]: the mask's dimensions become one. */
Node *node_mask_select(Graph *graph, Node *x, Node *mask);

/* x after x[mask] = values, which have x's dtype and broadcast. In place if nothing else needs x.
 */
Node *node_mask_update(Graph *graph, Node *x, Node *mask, Node *values);

/* The row-major positions of the true elements. */
Node *node_mask_positions(Graph *graph, Node *mask);

/* The indices along `dim` of the elements of x that lie at `positions`. */
Node *node_unravel(Graph *graph, Node *positions, const Node *x, int dim);
