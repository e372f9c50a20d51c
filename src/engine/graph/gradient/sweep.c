/* The backward sweep. */
#include "engine/graph/gradient.h"

#include "engine/core/memory.h"
#include "engine/graph/graph.h"

bool trace_begin(Graph *graph)
{
    if (graph->trace_count == MAX_TRACES)
        return context_fail(graph->context, "gradients nest at most %d deep", MAX_TRACES);
    graph->traces[graph->trace_count++] = ++graph->last_trace;
    return true;
}

void trace_end(Graph *graph)
{
    graph->trace_count--;
}

static Node *alias(Graph *graph, Node *x)
{
    return node_new(graph, NODE_ALIAS, x->dtype, x->rank, x->shape, &x, 1, 0);
}

/* An alias of what is in memory needs no kernel. */
static Node *share_value(Graph *graph, Node *node, Node *x)
{
    Tensor *value = node_is_pending(x) ? nullptr : tensor_share(graph->context, x->value);
    if (value) {
        node_join_views(node, x);
        node_complete(graph, node, value);
    }
    return node;
}

Node *trace_watch(Graph *graph, Node *x)
{
    x = node_inexact(graph, node_settle(graph, x));
    Node *watched = alias(graph, x);
    if (watched == node_poison)
        return watched;
    if (!watched->trace)
        watched->trace = graph->traces[graph->trace_count - 1];
    return share_value(graph, watched, x);
}

Node *node_detach(Graph *graph, Node *x)
{
    Node *detached = node_is_traced(graph, x) ? alias(graph, x) : x;
    if (detached == x || detached == node_poison)
        return detached;
    detached->trace = 0;
    return share_value(graph, detached, x);
}

/* A traced node under the results. Gradient rules may walk and compute the graph themselves, so
 * the sweep keeps its own links instead of trusting Node.slot. */
typedef struct Entry {
    Node *node;
    size_t links;    /* where the entries of its inputs are listed; -1 for those of no concern */
    bool on_the_way; /* to a watched node */
    bool watched;
    Node *cotangents[MAX_ROUTINE_OUTPUTS];
} Entry;

typedef struct Visit {
    Node *node;
    int next_input;
} Visit;

typedef struct Sweep {
    Graph *graph;
    Entry *entries; /* inputs first */
    int *links;
    Visit *stack;
    size_t count, link_count, depth;
    size_t capacity, link_capacity, stack_capacity;
} Sweep;

static int entry_of(const Sweep *sweep, const Node *node)
{
    return node->visit == sweep->graph->visit ? node->slot : -1;
}

static void add_entry(Sweep *sweep, Node *node, bool watched)
{
    Context *context = sweep->graph->context;
    size_t inputs = watched ? 0 : (size_t)node->input_count;
    if (!memory_reserve(context, &sweep->entries, &sweep->capacity, sweep->count + 1,
                        sizeof(Entry)) ||
        !memory_reserve(context, &sweep->links, &sweep->link_capacity,
                        sweep->link_count + inputs + 1, sizeof(int)))
        return;
    Entry entry = {node, sweep->link_count, watched, watched, {nullptr}};
    for (size_t input = 0; input < inputs; input++) {
        int index = entry_of(sweep, node->inputs[input]);
        bool leads_on = index >= 0 && sweep->entries[index].on_the_way;
        sweep->links[sweep->link_count++] = leads_on ? index : -1;
        entry.on_the_way |= leads_on;
    }
    node->visit = sweep->graph->visit;
    node->slot = (int)sweep->count;
    sweep->entries[sweep->count++] = entry;
}

static void push_if_new(Sweep *sweep, Node *node)
{
    if (node_is_traced(sweep->graph, node) && entry_of(sweep, node) < 0 &&
        memory_reserve(sweep->graph->context, &sweep->stack, &sweep->stack_capacity,
                       sweep->depth + 1, sizeof(Visit)))
        sweep->stack[sweep->depth++] = (Visit){node, 0};
}

static void add_entries_under(Sweep *sweep, Node *result)
{
    push_if_new(sweep, result);
    while (sweep->depth && !graph_failed(sweep->graph)) {
        Visit *top = &sweep->stack[sweep->depth - 1];
        if (top->next_input < top->node->input_count)
            push_if_new(sweep, top->node->inputs[top->next_input++]);
        else
            add_entry(sweep, sweep->stack[--sweep->depth].node, false);
    }
}

/* Brings a rule's result to the shape, dtype and device of the node that it is the cotangent of. */
static Node *fitted(Graph *graph, Node *cotangent, const Node *like)
{
    if (!node_is_complex(like))
        cotangent = node_real(graph, cotangent);
    cotangent = node_cast(graph, node_sum_to(graph, cotangent, like), like->dtype);
    return cotangent->device > like->device ? node_to_device(graph, cotangent, like->device)
                                            : cotangent;
}

static void accumulate(Graph *graph, Node **total, Node *cotangent)
{
    *total = *total ? node_add(graph, *total, cotangent) : cotangent;
}

static Node *routine_gradient(Graph *graph, const Entry *entry, int input)
{
    const Primitive *primitive = entry->node->primitive;
    if (!primitive->gradient)
        return node_fail(graph, "there is no gradient for %s", primitive->name);
    Backward backward = {entry->node, {nullptr}};
    for (int output = 0; output < MAX_ROUTINE_OUTPUTS; output++)
        backward.cotangents[output] = entry->cotangents[output];
    return primitive->gradient(graph, &backward, input);
}

static void pass_to_input(Graph *graph, const Entry *entry, int input, Entry *target)
{
    Node *node = entry->node, *cotangent = entry->cotangents[0], **total = target->cotangents;
    if (node->kind == NODE_OUTPUT) {
        accumulate(graph, &total[node->output], cotangent);
        return;
    }
    /* Adding in place keeps the gradient of x[i] in a loop at the cost of x[i]. */
    Node *positions = gradient_positions(graph, node);
    if (positions) {
        Node *base = *total ? *total : node_zeros_like(graph, target->node);
        *total = node_put(graph, base, positions, cotangent, true);
        return;
    }
    Node *result = node->kind == NODE_ROUTINE ? routine_gradient(graph, entry, input)
                   : node->kind == NODE_APPLY
                       ? gradient_of_scalar_op(graph, node, cotangent, input)
                       : gradient_of_structure(graph, node, cotangent, input);
    if (result)
        accumulate(graph, total, fitted(graph, result, target->node));
}

static void sweep_back(Sweep *sweep)
{
    Graph *graph = sweep->graph;
    Place place = graph->context->place;
    for (size_t index = sweep->count; index-- > 0 && !graph_failed(graph);) {
        const Entry *entry = &sweep->entries[index];
        bool reached = false;
        for (int output = 0; output < MAX_ROUTINE_OUTPUTS; output++)
            reached |= entry->cotangents[output] != nullptr;
        if (!reached || entry->watched || context_interrupted(graph->context))
            continue;
        graph->context->place = entry->node->place;
        for (int input = 0; input < entry->node->input_count; input++) {
            int target = sweep->links[entry->links + (size_t)input];
            if (target >= 0)
                pass_to_input(graph, entry, input, &sweep->entries[target]);
        }
    }
    graph->context->place = place;
}

void trace_pull_back(Graph *graph, const Flow *results, int result_count, Flow *watched,
                     int watched_count)
{
    if (watched_count <= 0)
        return;
    Sweep sweep = {.graph = graph};
    graph->visit++;
    for (int index = 0; index < watched_count; index++)
        add_entry(&sweep, watched[index].node, true);
    for (int index = 0; index < result_count; index++)
        add_entries_under(&sweep, results[index].node);
    for (int index = 0; index < result_count && !graph_failed(graph); index++) {
        int entry = entry_of(&sweep, results[index].node);
        if (entry >= 0)
            accumulate(graph, sweep.entries[entry].cotangents, results[index].cotangent);
    }
    sweep_back(&sweep);
    for (int index = 0; index < watched_count; index++) {
        Node *total = graph_failed(graph) ? nullptr : sweep.entries[index].cotangents[0];
        watched[index].cotangent = total ? total : node_zeros_like(graph, watched[index].node);
    }
    free(sweep.entries);
    free(sweep.links);
    free(sweep.stack);
}
