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

/* A file that is mapped is left to the general way, which notices if it has changed. */
static inline bool node_is_at_hand(const Node *x)
{
    return !node_is_pending(x) && x->device == DEVICE_CPU && x->value->buffer->writable;
}

/* The value of a node with no dimensions, which `spare` may have to hold; NULL if not at hand. */
const Number *node_known_number(const Node *x, Number *spare);

/* Reads x[i, j, ...], with an index for each dimension. */
bool element_read(const Graph *graph, const Node *x, const int64_t *indices, Number *number);

/* Makes x[i, j, ...] = number in x's own memory, for a caller that holds the only reference to x.
 * `dtype` is the number's, or DTYPE_NONE if it is bare. */
bool element_write(const Graph *graph, Node *x, const int64_t *indices, const Number *number,
                   Dtype dtype);

/* What a NODE_APPLY of `dtype` on single numbers would compute, as a constant; otherwise NULL. */
Node *node_fold(Graph *graph, ScalarOp op, Dtype dtype, Node *const *inputs, int count);
