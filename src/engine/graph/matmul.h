/* The matrix product.
 *
 * Work is saved here, while the operands are still nodes: a conjugate becomes a flag, a real factor
 * stays real, and a chain of products that has yet to be computed is put in its cheapest order. */
#pragma once

#include "engine/graph/node.h"

/* `left @ right`: vectors, matrices and broadcast batches of any dtypes, which it promotes. */
Node *node_matmul(Graph *graph, Node *left, Node *right);

/* For sums of products in general. A factor of a result in `dtype` is converted to what such sums
 * are computed in, though a real one stays real, and the sum is converted back. */
Node *node_as_factor(Graph *graph, Node *x, Dtype dtype);
Node *node_from_factors(Graph *graph, Node *sum, Dtype dtype);
