/* Sorting and searching, for every dtype that has an order. Nan is the greatest value, and equal
 * elements keep their order. Dims may be negative and are checked. */
#pragma once

#include "engine/graph/node.h"

Node *node_sort(Graph *graph, Node *x, int64_t dim, bool descending);
Node *node_argsort(Graph *graph, Node *x, int64_t dim, bool descending);

/* `count` elements, or their indices, from the sorted order along `dim`, at less cost than all of
 * it. They must lie within it. */
Node *node_sort_part(Graph *graph, Node *x, int64_t dim, SortOptions options, int64_t count);

/* For each value, how many elements of `sorted` are less or, with `right`, not greater. `sorted` is
 * a vector, or has the values' shape but for the last dimension. The two are promoted. */
Node *node_search(Graph *graph, Node *sorted, Node *values, bool right);
