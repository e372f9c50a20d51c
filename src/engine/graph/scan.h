/* Running sums, products and extremes. */
#pragma once

#include "engine/graph/node.h"

/* Dtypes are those of node_reduce(). `dim` may be negative and is checked. */
Node *node_scan(Graph *graph, Scan scan, Node *x, int64_t dim);

static inline Node *node_cumsum(Graph *graph, Node *x, int64_t dim)
{
    return node_scan(graph, SCAN_SUM, x, dim);
}
