/* Reductions, which fuse with the elementwise work before them. */
#pragma once

#include "engine/graph/node.h"

/* Sums and products of booleans and integers are 64-bit integers, and over nothing are 0 and 1.
 * An extreme of nothing or of complex numbers is an error. The maximum of booleans is `any` and
 * their minimum `all`. Argmax and argmin give the row-major position within `dims`. */
Node *node_reduce(Graph *graph, Reduction reduction, Node *x, DimSet dims, bool keep_dims);

/* The dtype that node_reduce() gives for elements of this one. */
Dtype reduction_dtype(Reduction reduction, Dtype dtype);

/* Turns integers floating, and rounds 16-bit floats once. */
Node *node_mean(Graph *graph, Node *x, DimSet dims, bool keep_dims);

/* Undoes a broadcast: sums x down to the shape of `like`. */
Node *node_sum_to(Graph *graph, Node *x, const Node *like);

/* How many elements each result of a reduction along `dims` takes in. */
int64_t node_count_along(const Node *x, DimSet dims);

/* Computes now the reduction of all the elements; 0 on failure. */
Number node_reduce_now(Graph *graph, Reduction reduction, Node *x);

/* Computes now whether any element is true; false on failure or for an empty tensor. */
bool node_any_now(Graph *graph, Node *x);

/* Fails with the message for a complex x where an order is needed. */
Node *node_fail_unordered(Graph *graph, const Node *x);

static inline Node *node_sum(Graph *graph, Node *x, DimSet dims, bool keep_dims)
{
    return node_reduce(graph, REDUCE_SUM, x, dims, keep_dims);
}
