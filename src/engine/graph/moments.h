/* Sums of squares, from which variances and norms are made, and the checks that let a plain formula
 * serve wherever it has not overflowed or underflowed. */
#pragma once

#include "engine/graph/node.h"

/* sum(abs2(x - mean(x))) along `dims`, in 64 bits, with no loss of the digits that the elements
 * share with their mean. For a large x, it is computed now. */
Node *node_squared_deviations(Graph *graph, Node *x, DimSet dims, bool keep_dims);

/* Computes x now, and whether no element is zero, subnormal or infinite. */
bool node_all_normal_now(Graph *graph, Node *x);

/* Computes sums of so many powers now. One that is finite, and far above what all its terms could
 * have lost to underflow, is right as it stands. */
bool node_sums_are_in_range(Graph *graph, Node *sum, int64_t terms);

/* Given the squared deviations of x along `dims`, gives null if their roots can be trusted, as they
 * nearly always can. Otherwise they must be made again from x over these powers of two, which have
 * size 1 in `dims`. */
Node *node_unit_for_squares(Graph *graph, Node *x, DimSet dims, Node *squares);
