#include "engine/builtins/gradcheck.h"

#include <math.h>

#include "engine/builtins/recording.h"

/* A chirp, which no symmetry of f is likely to share; each `pace` gives another. */
static Node *irregular_like(Graph *graph, const Node *like, double pace)
{
    Node *index = node_add(graph, node_positions_like(graph, like), node_integer(graph, 1));
    Node *phase =
        node_scale(graph, node_cast(graph, node_mul(graph, index, index), DTYPE_FLOAT64), pace);
    return node_cast(graph, node_unary(graph, node_is_complex(like) ? OP_CIS : OP_COS, phase),
                     like->dtype);
}

static double real_inner_product(Graph *graph, Node *left, Node *right)
{
    Node *products = node_real(graph, node_mul(graph, node_conj(graph, left), right));
    return number_real(node_reduce_now(graph, REDUCE_SUM, products));
}

/* A step along v in the leaf number `which` alone. */
typedef struct Nudge {
    int which, seen;
    double step, pace;
} Nudge;

static Node *nudge_leaf(const Call *call, Node *leaf, void *state)
{
    Nudge *nudge = state;
    if (nudge->seen++ != nudge->which)
        return leaf;
    Node *direction = irregular_like(call->graph, leaf, nudge->pace);
    return node_add(call->graph, leaf, node_scale(call->graph, direction, nudge->step));
}

/* <u, f(x + step v)> */
static double nudged_projection(const Call *call, const Recording *recording, Nudge nudge)
{
    Value moved = leaves_map(call, recording->watched, nudge_leaf, &nudge);
    Leaves outputs = {.count = 0};
    if (call->context->failed)
        return 0;
    Value result =
        call_value(call->engine, call->arguments[0], moved.tuple->items, (int)moved.tuple->count);
    leaves_collect(call, result, &outputs);
    double total = 0;
    for (int index = 0; index < outputs.count && index < recording->outputs.count; index++)
        total += real_inner_product(call->graph, recording->outputs.at[index].cotangent,
                                    outputs.at[index].node);
    return total;
}

static Node *as_double(const Call *call, Node *leaf, void *)
{
    return node_double(call->graph, leaf);
}

static void check_along(const Call *call, Value arguments, double pace)
{
    double step = argument_real(call, 2);
    double atol = argument_real(call, 3), rtol = argument_real(call, 4);
    Recording recording;
    if (!recording_make(call, &recording, argument_function(call), value_none(), arguments.tuple,
                        nullptr))
        return;
    for (int index = 0; index < recording.outputs.count; index++) {
        Node *output = node_inexact(call->graph, recording.outputs.at[index].node);
        recording.outputs.at[index] =
            (Flow){output, irregular_like(call->graph, output, pace + 1 + index)};
    }
    recording_pull_back(call, &recording, recording.outputs.at, recording.outputs.count);
    trace_end(call->graph);
    for (int index = 0; index < recording.inputs.count && !call->context->failed; index++) {
        const Flow *input = &recording.inputs.at[index];
        double analytic = real_inner_product(call->graph, input->cotangent,
                                             irregular_like(call->graph, input->node, pace));
        double numeric = (nudged_projection(call, &recording, (Nudge){index, 0, step, pace}) -
                          nudged_projection(call, &recording, (Nudge){index, 0, -step, pace})) /
                         (2 * step);
        if (!(fabs(analytic - numeric) <= atol + rtol * fabs(numeric)))
            call_fail(call,
                      "along a direction of tensor %d the gradient gives %.8g, but finite "
                      "differences give %.8g",
                      index, analytic, numeric);
    }
}

Value gradcheck(const Call *call)
{
    Value given = call->arguments[1];
    if (given.kind != VALUE_TUPLE || given.tuple->is_list)
        given = value_tuple(call->context, &given, 1);
    Value arguments = leaves_map(call, given, as_double, nullptr);
    for (int round = 0; round < 3 && !call->context->failed; round++)
        check_along(call, arguments, 0.7 + 0.37 * round);
    return value_boolean(true);
}
