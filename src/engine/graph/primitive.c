#include <string.h>

#include "engine/graph/graph.h"

Node *node_routine(Graph *graph, const Primitive *primitive, const Request *request)
{
    Node *inputs[MAX_ROUTINE_INPUTS];
    int count = 0;
    for (; count < MAX_ROUTINE_INPUTS && request->inputs[count]; count++)
        inputs[count] = node_settle(graph, request->inputs[count]);

    const Result *first = &request->results[0];
    Node *node = node_new(graph, NODE_ROUTINE, first->dtype, first->rank, first->shape, inputs,
                          count, sizeof(RoutineState) + request->options_size);
    if (node == node_poison)
        return node;
    node->primitive = primitive;
    node->may_fail |= primitive->may_fail;

    RoutineState *state = node->parameters;
    memset(state, 0, sizeof *state);
    if (request->options_size)
        memcpy(state->options, request->options, request->options_size);
    bool differentiable = dtype_is_inexact(first->dtype);
    for (int index = 1; index < request->result_count; index++) {
        const Result *result = &request->results[index];
        differentiable |= dtype_is_inexact(result->dtype);
        state->further[index - 1] =
            tensor_wrap(graph->context, nullptr, result->dtype, result->rank, result->shape);
    }
    if (!differentiable)
        node->trace = 0;
    return graph_failed(graph) ? node_poison : node;
}

Node *node_output(Graph *graph, Node *routine, int index)
{
    if (graph_failed(graph))
        return node_poison;
    const RoutineState *state = routine->parameters;
    const Tensor *result = index ? state->further[index - 1] : nullptr;
    Node *node = result ? node_new(graph, NODE_OUTPUT, result->dtype, result->rank, result->shape,
                                   &routine, 1, 0)
                        : node_new(graph, NODE_OUTPUT, routine->dtype, routine->rank,
                                   routine->shape, &routine, 1, 0);
    if (node != node_poison)
        node->output = index;
    return node;
}

const void *node_options(const Node *routine)
{
    return ((const RoutineState *)routine->parameters)->options;
}
