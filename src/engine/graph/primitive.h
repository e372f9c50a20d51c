/* Nodes that call a backend's routine. The file that builds one also holds its descriptor and its
 * gradient rule. */
#pragma once

#include "engine/graph/node.h"

/* What a gradient rule is given. A cotangent has the shape and dtype of its output and follows
 * PyTorch's convention: for a real loss L it is dL/d(re) + i dL/d(im). */
typedef struct Backward {
    Node *node;
    Node *cotangents[MAX_ROUTINE_OUTPUTS]; /* Null for an output that the loss does not use */
} Backward;

/* Builds the cotangent of node->inputs[input] from ordinary nodes. The caller sums it down to that
 * input's shape and casts it, keeping the real part for a real input. Null means zero. */
typedef Node *GradientRule(Graph *graph, const Backward *backward, int input);

typedef enum Reuse {
    REUSE_NONE,
    REUSE_UPDATE,  /* outputs[0] starts as the elements of inputs[0], in their memory if it can */
    REUSE_ALLOWED, /* outputs[0] may be inputs[0]'s memory, when that has its dtype and shape */
} Reuse;

typedef struct Primitive {
    const char *name;
    Routine routine;
    GradientRule *gradient; /* Null: asking for one is an error */
    bool strided;           /* takes inputs with any strides, broadcast ones too */
    bool may_fail;          /* on some data, such as a singular matrix */
    Reuse reuse;
} Primitive;

/* A shape needs to live only until node_routine() returns. */
typedef struct Result {
    Dtype dtype;
    int rank;
    const int64_t *shape;
} Result;

typedef struct Request {
    Node *inputs[MAX_ROUTINE_INPUTS]; /* then null */
    Result results[MAX_ROUTINE_OUTPUTS];
    int result_count;    /* 0 counts as 1 */
    const void *options; /* copied */
    size_t options_size;
} Request;

/* With one result, the node is that result. With several, only node_output() may be given it. */
Node *node_routine(Graph *graph, const Primitive *primitive, const Request *request);
Node *node_output(Graph *graph, Node *routine, int index);

/* The parameters of a routine's node. Results after the first wait here, at first as shapes. */
typedef struct RoutineState {
    Tensor *further[MAX_ROUTINE_OUTPUTS - 1];
    alignas(16) char options[];
} RoutineState;

/* The copy of the request's options. */
const void *node_options(const Node *routine);

/* Whether the node is a call of `primitive` that is still to be made, so that a constructor may
 * look at its inputs and do something cheaper instead. */
static inline bool node_is_pending_call(const Node *node, const Primitive *primitive)
{
    return node->kind == NODE_ROUTINE && node->primitive == primitive && !node->value;
}
