/* The walk that computes nodes in order, without recursion, freeing each at its last use. */
#include "engine/core/memory.h"
#include "engine/graph/plan/planner.h"

bool graph_init(Graph *graph, Context *context)
{
    *graph = (Graph){.context = context, .planner = memory_allocate(context, 1, sizeof(Planner))};
    return graph->planner != nullptr;
}

void graph_destroy(Graph *graph)
{
    if (graph->planner) {
        program_cache_clear(&graph->planner->programs);
        free(graph->planner->agenda);
    }
    free(graph->planner);
    graph->planner = nullptr;
}

bool planner_require(Graph *graph, Node *node)
{
    Planner *planner = graph->planner;
    if (node->value)
        return true;
    if (planner->agenda_length < planner->agenda_capacity ||
        memory_reserve(graph->context, &planner->agenda, &planner->agenda_capacity,
                       planner->agenda_length + 1, sizeof *planner->agenda))
        planner->agenda[planner->agenda_length++] = node_retain(node);
    return false;
}

bool planner_may_consume(const Graph *graph, const Node *consumer, const Node *x, int uses)
{
    const Planner *planner = graph->planner;
    bool being_replaced = x == planner->replaced && consumer == planner->last;
    return x->object.references == uses + being_replaced && !node_is_traced(graph, consumer) &&
           tensor_is_on(x->value, consumer->device) && x->value->buffer->writable;
}

static void step(Graph *graph, Node *node)
{
    graph->context->place = node->place;
    if (node->count == 0 && node->kind != NODE_ROUTINE) {
        Tensor *empty =
            tensor_new(graph->context, node->device, node->dtype, node->rank, node->shape);
        if (empty)
            node_complete(graph, node, empty);
    } else if (node->kind > NODE_REDUCE) {
        step_structural(graph, node);
    } else {
        Region region;
        region_collect(graph, &region, node, node->kind == NODE_REDUCE ? node->inputs[0] : node,
                       node->device);
        if (region.ready)
            region_compute(graph, &region);
    }
}

static void work_through_agenda(Graph *graph)
{
    Planner *planner = graph->planner;
    Context *context = graph->context;
    Place place = context->place;
    while (planner->agenda_length) {
        Node *node = planner->agenda[planner->agenda_length - 1];
        if (node->value || context->failed || (!planner->committed && context_interrupted(context)))
            node_release(planner->agenda[--planner->agenda_length]);
        else
            step(graph, node);
    }
    context->place = place;
    planner->committed = false;
}

bool graph_compute(Graph *graph, Node *const *nodes, int count)
{
    if (graph_failed(graph))
        return false;
    /* The last goes first: the earlier ones are often on its way, and come out of its kernel. */
    for (int index = 0; index < count; index++) {
        nodes[index]->shared = true;
        planner_require(graph, nodes[index]);
    }
    work_through_agenda(graph);
    for (int index = 0; index < count && !graph_failed(graph); index++) {
        Node *node = nodes[index];
        Tensor *copy =
            node->value->buffer ? nullptr : planner_copy(graph, node->value, node->device);
        if (copy)
            node_replace_value(node, copy);
    }
    return graph_audit(graph);
}

bool graph_compute_replacing(Graph *graph, Node *node, Node *old)
{
    Planner *planner = graph->planner;
    planner->replaced = old;
    planner->last = node;
    while (!planner->last->value && planner->last->kind == NODE_RESHAPE)
        planner->last = planner->last->inputs[0];
    bool computed = graph_compute(graph, &node, 1);
    planner->last = planner->replaced = nullptr;
    return computed;
}
