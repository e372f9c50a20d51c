/* Short cuts for loops that work on one element at a time, where planning and launching a program
 * would cost many times the work. Each declines whatever is not plainly its case, errors included,
 * and the caller then goes the general way, with the same result. */
#pragma once

#include "engine/graph/graph.h"

static inline bool graph_allows_short_cuts(const Graph *graph)
{
    return graph->context->fuse && !graph->explaining && !graph->trace_count &&
           !graph_failed(graph);
}

/* x[i, j, ...], with an index for each dimension, as a constant if x is at hand; otherwise NULL. */
Node *node_element(Graph *graph, const Node *x, const int64_t *indices);

/* Makes x[i, j, ...] = value in x's own memory, for a caller that holds the only reference to x. */
bool node_write_element(Graph *graph, Node *x, const int64_t *indices, const Node *value);

/* Arithmetic or a comparison between two single real numbers that are at hand, of one dtype or one
 * of them bare, as a constant; otherwise NULL. */
Node *node_fold(Graph *graph, ScalarOp op, const Node *left, const Node *right);
