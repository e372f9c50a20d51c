/* Reading and writing by position, and joining.
 *
 * A position is an element's number in row-major order. Applying any view or index to
 * node_positions() tells where its elements come from, so one read and one write primitive serve
 * every kind of indexing, for assignments and for gradients alike. Positions are trusted: whoever
 * makes them from a user's indices checks those first. */
#pragma once

#include "engine/graph/node.h"

/* x's elements at `positions` (int64), in the shape of those. It fuses with the arithmetic that
 * makes the positions and with the work that follows; evenly spaced positions make it a copy. */
Node *node_take(Graph *graph, Node *x, Node *positions);

/* `base` with `values` (broadcast to the positions, cast to base's dtype) written at `positions`,
 * or with `accumulate` added there. Where positions repeat, the last value stands or all are added.
 * Costs the size of the values, not of the base, if nothing else needs the base. */
Node *node_put(Graph *graph, Node *base, Node *positions, Node *values, bool accumulate);

/* Adds `values` where node_gather() with these indices would read. */
Node *node_add_along(Graph *graph, Node *base, int dim, Node *indices, Node *values);

/* The plainest put: values of base's dtype that fit positions that are evenly spaced and distinct.
 * Nothing else may use the positions, and so come to ask for them in memory. */
Node *node_update(Graph *graph, Node *base, Node *positions, Node *values);

/* Promotes its parts, and computes each straight into its place. */
Node *node_concat(Graph *graph, Node *const *parts, int count, int64_t dim);
Node *node_stack(Graph *graph, Node *const *parts, int count, int64_t dim);
