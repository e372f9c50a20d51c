/* Everything needed to build nodes and to compute them. */
#pragma once

#include "engine/graph/node.h"

#include "engine/graph/elementwise.h"
#include "engine/graph/primitive.h"
#include "engine/graph/reduce.h"
#include "engine/graph/update.h"
#include "engine/graph/view.h"

enum { MAX_TRACES = 32 };

struct Graph {
    Context *context;
    struct Planner *planner;
    uint64_t visit;              /* numbers the walks, for Node.visit */
    uint32_t traces[MAX_TRACES]; /* the gradients being taken, outermost first */
    int trace_count;
    uint32_t last_trace;
    bool explaining; /* nothing should be computed merely to choose a quicker way */
    bool warned_of_imaginary;
};

bool graph_init(Graph *graph, Context *context);
void graph_destroy(Graph *graph);

static inline bool graph_failed(const Graph *graph)
{
    return graph->context->failed;
}

/* Whether a gradient that is being taken must pass through the node. */
static inline bool node_is_traced(const Graph *graph, const Node *node)
{
    for (int index = 0; node->trace && index < graph->trace_count; index++)
        if (graph->traces[index] == node->trace)
            return true;
    return false;
}

/* Whether it has yet to be computed into memory. */
static inline bool node_is_pending(const Node *node)
{
    return !node->value || !node->value->buffer;
}

/* Computes the nodes into memory, on their devices. Their values may be strided.
 *
 * The planner reads reference counts: what is referred to from elsewhere is kept, what is not is
 * fused away, freed at its last use or overwritten. It does best when the caller has retained the
 * nodes and dropped the statement's other temporaries. */
bool graph_compute(Graph *graph, Node *const *nodes, int count);

/* Computes a node that is about to replace `old` in a variable. If that variable's reference is the
 * only one from outside `node`'s own tree, the last step may write over old's memory, and is then
 * one that cannot fail. On success the caller must release `old` unread; on failure it is whole. */
bool graph_compute_replacing(Graph *graph, Node *node, Node *old);

/* The elements, row-major in host memory, for as long as the statement's temporaries and the node
 * live. Null on failure. Does not mind traces: the caller must not lose a gradient by it. */
const Tensor *graph_read(Graph *graph, Node *node);

/* The value of a node that has one element; 0 on failure. Does not mind traces either. */
Number graph_read_number(Graph *graph, Node *node);

/* Hands the elements to `consume` in row-major order, in blocks of a few megabytes in host memory,
 * each a whole number of rows unless one row is larger. An elementwise result or a strided view is
 * never in memory whole. */
typedef bool BlockConsumer(void *state, const void *elements, int64_t count);
bool graph_stream(Graph *graph, Node *node, BlockConsumer *consume, void *state);

/* Prints the op tree and the plan, and computes nothing. */
bool graph_explain(Graph *graph, Node *node, FILE *output);
