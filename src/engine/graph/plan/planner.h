/* How nodes get their values. For the files of this folder.
 *
 * schedule.c walks the graph. It takes a node's step once all that the step reads is in memory:
 * region.c finds how much elementwise work a kernel can take in, launch.c runs that, and steps.c
 * does the rest: views, joins, updates, transfers and routines. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/graph/plan/term.h"

/* The nodes of one kernel, inputs first and the root last. */
typedef struct Region {
    int count;
    Term terms[MAX_TERMS];
    Node *nodes[MAX_TERMS];
    uint8_t uses[MAX_TERMS];  /* references from within the region */
    uint8_t costs[MAX_TERMS]; /* of computing the term from memory, up to 255 */

    /* The program's operands: the sources, then the results. */
    int source_count, operand_count;
    const Tensor *operands[MAX_OPERANDS];
    uint8_t terms_of_operands[MAX_OPERANDS];
    int constant_count;
    const Node *constants[MAX_TERMS];

    /* The elements that it runs over. */
    int rank;
    const int64_t *shape;
    int64_t size;

    Device device;
    bool in_place;
    bool must_fetch;    /* some source may be on another device, or not laid out for a take */
    bool has_named;     /* some inner node is referred to from elsewhere */
    bool keeps_sources; /* it may fail part of the way, or be computed again */
    bool ready;         /* false if nodes that it reads have been put on the agenda first */
} Region;

typedef struct Planner {
    Node **agenda; /* a stack of retained nodes that wait to be computed */
    size_t agenda_length, agenda_capacity;

    /* For graph_compute_replacing(): the step of `last` may consume `replaced`. */
    const Node *last, *replaced;
    bool committed; /* it has, so there is no stopping now */

    ProgramCache programs;
    Operand operands[MAX_OPERANDS];
    Constant constants[MAX_CONSTANTS];
} Planner;

/* Whether the graph has not failed, and what was just read from mapped files can be trusted. */
static inline bool graph_audit(Graph *graph)
{
    return !graph_failed(graph) &&
           (!graph->context->audit || graph->context->audit(graph->context));
}

/* Puts the node on the agenda unless it has its value; returns whether it has. */
bool planner_require(Graph *graph, Node *node);

/* Whether the step of `consumer` may write over x, to which it holds `uses` references. */
bool planner_may_consume(const Graph *graph, const Node *consumer, const Node *x, int uses);

/* Gathers the kernel that computes `root`, broadcast over `domain`. */
void region_collect(Graph *graph, Region *region, Node *root, const Node *domain, Device device);

/* Runs a region that is ready, and completes its root. */
bool region_compute(Graph *graph, Region *region);

/* Runs it, leaving the root's elements in `target` instead. */
bool region_compute_into(Graph *graph, Region *region, Tensor *target, bool in_place);

/* Runs the terms on the operands as they stand. */
bool region_launch(Graph *graph, Region *region);

/* A row-major copy on `device`. Positions become elements in memory. Null on failure. */
Tensor *planner_copy(Graph *graph, const Tensor *source, Device device);

static inline bool tensor_is_on(const Tensor *tensor, Device device)
{
    return tensor->buffer && tensor->buffer->device == device;
}

/* Computes a node that does not fuse, or puts what it needs on the agenda. */
void step_structural(Graph *graph, Node *node);
