/* Sums of squares about the mean, from which variances are made. */
#pragma once

#include "engine/graph/node.h"

/* sum(abs2(x - mean(x))) along `dims`, in 64 bits, with no loss of the digits that the elements
 * share with their mean. For a large x, it is computed now. */
Node *node_squared_deviations(Graph *graph, Node *x, DimSet dims, bool keep_dims);
