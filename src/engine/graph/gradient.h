/* Reverse-mode gradients, as graph building: a gradient is made of ordinary nodes, so it fuses,
 * nests and runs on any device.
 *
 * Between trace_begin() and trace_end(), nodes that depend on a watched one keep their inputs even
 * once computed. trace_pull_back() walks them from the results to the watched nodes. */
#pragma once

#include "engine/graph/primitive.h"

/* False past MAX_TRACES. Traces end in the reverse of the order in which they began. */
bool trace_begin(Graph *graph);
void trace_end(Graph *graph);

/* x, as a variable of the innermost trace. Integers turn floating. */
Node *trace_watch(Graph *graph, Node *x);

/* A node and its cotangent: for a real loss L, dL/d(re) + i dL/d(im). */
typedef struct Flow {
    Node *node, *cotangent;
} Flow;

/* Given the cotangents of `results`, fills in those of `watched`. */
void trace_pull_back(Graph *graph, const Flow *results, int result_count, Flow *watched,
                     int watched_count);

/* x, with no gradient passing through it. */
Node *node_detach(Graph *graph, Node *x);

/* For the engine: the cotangent of one input of a node that is not a routine. Null means zero. */
Node *gradient_of_scalar_op(Graph *graph, Node *node, Node *cotangent, int input);
Node *gradient_of_structure(Graph *graph, Node *node, Node *cotangent, int input);

/* Where in its first input a view or a take reads, if its gradient is a write there; or null. */
Node *gradient_positions(Graph *graph, Node *node);
