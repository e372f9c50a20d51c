#include "engine/builtins/recording.h"

Value leaves_map(const Call *call, Value value, LeafFunction *function, void *state)
{
    if (value.kind == VALUE_NUMBER || value.kind == VALUE_TENSOR ||
        (value.kind == VALUE_TUPLE && value.tuple->is_list))
        return value_of_node(function(call, value_to_node(call->graph, value), state));
    if (value.kind != VALUE_TUPLE)
        return call_fail(call, "gradients need tensors or tuples of them, not %s",
                         value_kind_name(value));
    Value mapped = value_tuple(call->context, nullptr, value.tuple->count);
    for (int64_t index = 0; !call->context->failed && index < value.tuple->count; index++)
        mapped.tuple->items[index] =
            value_retain(leaves_map(call, value.tuple->items[index], function, state));
    return mapped;
}

static Node *collect_leaf(const Call *call, Node *leaf, void *state)
{
    Leaves *leaves = state;
    if (leaves->count == MOST_TENSORS)
        return node_fail(call->graph, "a gradient takes at most %d tensors at once", MOST_TENSORS);
    leaf = node_settle(call->graph, leaf);
    leaves->at[leaves->count++] = (Flow){leaf, nullptr};
    return leaf;
}

Value leaves_collect(const Call *call, Value value, Leaves *leaves)
{
    return leaves_map(call, value, collect_leaf, leaves);
}

static Node *watch_leaf(const Call *call, Node *leaf, void *state)
{
    return collect_leaf(call, trace_watch(call->graph, leaf), state);
}

/* Hands out the cotangents in the order in which their nodes were collected. */
static Node *next_cotangent(const Call *, Node *, void *state)
{
    const Flow **next = state;
    return (*next)++->cotangent;
}

static Value watch_arguments(const Call *call, Tuple *arguments, Value argnums, Leaves *inputs)
{
    bool single = argnums.kind == VALUE_NUMBER;
    int64_t count = single                        ? 1
                    : argnums.kind == VALUE_TUPLE ? argnums.tuple->count
                                                  : arguments->count;
    Value watched = value_tuple(call->context, nullptr, count);
    for (int64_t index = 0; index < count && !call->context->failed; index++) {
        Value asked = argnums.kind == VALUE_TUPLE ? argnums.tuple->items[index] : argnums;
        int64_t number = asked.kind == VALUE_NONE ? index : (int64_t)asked.number.integer;
        if (number < -arguments->count || number >= arguments->count)
            return call_fail(call, "argnums asks for argument %lld, but there are %lld",
                             (long long)number, (long long)arguments->count);
        Value *argument = &arguments->items[number < 0 ? number + arguments->count : number];
        watched.tuple->items[index] = value_retain(leaves_map(call, *argument, watch_leaf, inputs));
        value_release(*argument);
        *argument = value_retain(watched.tuple->items[index]);
    }
    return single && !call->context->failed ? watched.tuple->items[0] : watched;
}

bool recording_make(const Call *call, Recording *recording, Value f, Value argnums,
                    const Tuple *given, const Tuple *keywords)
{
    Value arguments = value_tuple(call->context, given->items, given->count);
    if (call->context->failed || !trace_begin(call->graph))
        return false;
    recording->inputs.count = recording->outputs.count = 0;
    recording->watched = watch_arguments(call, arguments.tuple, argnums, &recording->inputs);
    if (!call->context->failed) {
        const Value *items = arguments.tuple->items;
        Value result =
            keywords ? call_value_with_keywords(call->engine, f, items, (int)given->count, keywords)
                     : call_value(call->engine, f, items, (int)given->count);
        recording->result = leaves_collect(call, result, &recording->outputs);
    }
    if (call->context->failed)
        trace_end(call->graph);
    return !call->context->failed;
}

Value recording_cotangents(const Call *call, const Recording *recording)
{
    const Flow *next = recording->inputs.at;
    return leaves_map(call, recording->watched, next_cotangent, &next);
}

void recording_pull_back(const Call *call, Recording *recording, const Flow *from, int count)
{
    trace_pull_back(call->graph, from, count, recording->inputs.at, recording->inputs.count);
}

Value argument_function(const Call *call)
{
    if (!value_is_callable(call->arguments[0]))
        return call_fail(call, "func must be a function, not %s",
                         value_kind_name(call->arguments[0]));
    return call->arguments[0];
}
