/* Reading and adding by tensors of indices along one dimension.
 *
 * Indices here are trusted to be int64 and within bounds, as those of a sort or a search are.
 * A user's go through node_checked_indices() first. */
#pragma once

#include "engine/graph/node.h"

/* Checks now that each of `indices` is an integer that lies within dimension `dim` of x, and gives
 * them as int64, the negative ones counted from the end. */
Node *node_checked_indices(Graph *graph, Node *indices, const Node *x, int dim);

/* Computes the greatest of some integers taken as uint64, where negative ones are huge, so that one
 * pass checks both ends. 0 if there are none. */
uint64_t node_greatest_index(Graph *graph, Node *indices);

/* Fails with the message for an index that is out of range. */
Node *node_fail_index(Graph *graph, __int128 index, int dim, int64_t size);

/* What indices along `dim` add to a position in x. */
Node *node_offsets(Graph *graph, const Node *x, int dim, Node *indices);

/* Dimension `dim` of x is replaced by those of `indices`. */
Node *node_index_select(Graph *graph, Node *x, int dim, Node *indices);

/* The positions in x of the elements that `indices` names along `dim`. The indices have x's rank,
 * and are no longer than x in any other dimension. */
Node *node_positions_along(Graph *graph, const Node *x, int dim, Node *indices);

/* The elements at those positions. */
Node *node_gather(Graph *graph, Node *x, int dim, Node *indices);

/* A vector of `length` int64: how often each index occurs. */
Node *node_tally(Graph *graph, Node *indices, int64_t length);
