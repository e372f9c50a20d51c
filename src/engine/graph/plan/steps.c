/* The steps that are not one fused kernel. */
#include <string.h>

#include <stdlib.h>

#include "engine/graph/plan/planner.h"

enum { DEEPEST_JOIN = 8, SMALL_JOIN = 1024 };

static bool require_inputs(Graph *graph, Node *node)
{
    bool ready = true;
    for (int index = node->input_count - 1; index >= 0; index--)
        ready &= planner_require(graph, node->inputs[index]);
    return ready;
}

static void complete_or_discard(Graph *graph, Node *node, Tensor *value)
{
    if (graph_failed(graph))
        tensor_free(value);
    else
        node_complete(graph, node, value);
}

static void step_view(Graph *graph, Node *node)
{
    if (view_complete(graph, node) || graph_failed(graph))
        return;
    Context *context = graph->context;
    Tensor *copy = planner_copy(graph, node->inputs[0]->value, node->device);
    if (copy)
        complete_or_discard(
            graph, node, tensor_wrap(context, copy->buffer, node->dtype, node->rank, node->shape));
    tensor_free(copy);
}

/* Whether a part can be computed straight into its place. Work that someone else also waits for, or
 * that might fail half way, is done on its own first. */
static bool goes_straight(const Graph *graph, const Node *part)
{
    return !part->value && part->object.references - part->object.temporary == 1 &&
           !part->may_fail && graph->context->fuse;
}

/* Gathers the kernel that writes `part` into a window of the shape of `domain`. */
static bool collect_part(Graph *graph, Region *region, Node *part, const Node *domain,
                         Device device)
{
    bool fuses =
        node_is_fusable(part) && goes_straight(graph, part) && part->count == domain->count;
    if (!fuses && part->kind != NODE_CONSTANT && !planner_require(graph, part))
        return false;
    region_collect(graph, region, part, domain, device);
    return region->ready;
}

/* Padding or rolling several dims joins joins; those are all written in one pass. */
static bool is_nested_join(const Graph *graph, const Node *part, int depth)
{
    return part->kind == NODE_CONCAT && goes_straight(graph, part) && depth < DEEPEST_JOIN;
}

static bool require_parts(Graph *graph, Region *region, const Node *join, int depth)
{
    bool ready = true;
    for (int index = join->input_count - 1; index >= 0; index--) {
        Node *part = join->inputs[index];
        if (is_nested_join(graph, part, depth))
            ready &= require_parts(graph, region, part, depth + 1);
        else if (part->count)
            ready &= collect_part(graph, region, part, part, join->device);
    }
    return ready;
}

static Tensor *window_for(Context *context, const Tensor *whole, int along, const Node *part,
                          int64_t start)
{
    Tensor *window = tensor_wrap(context, whole->buffer, whole->dtype, part->rank, part->shape);
    if (!window)
        return nullptr;
    bool stacked = part->rank < whole->rank;
    window->offset = whole->offset + start * whole->strides[along];
    for (int dim = 0; dim < part->rank; dim++)
        window->strides[dim] = whole->strides[dim + (stacked && dim >= along)];
    return window;
}

static void write_parts(Graph *graph, Region *region, const Node *join, const Tensor *whole)
{
    int64_t start = 0;
    for (int index = 0; index < join->input_count && !graph_failed(graph); index++) {
        Node *part = join->inputs[index];
        Tensor *window =
            part->count ? window_for(graph->context, whole, join->dim, part, start) : nullptr;
        if (window && part->kind == NODE_CONCAT && !part->value) {
            write_parts(graph, region, part, window);
        } else if (window) {
            region_collect(graph, region, part, part, whole->buffer->device);
            region_compute_into(graph, region, window, false);
        }
        tensor_free(window);
        start += part->rank < join->rank ? 1 : part->shape[join->dim];
    }
}

/* A part whose dims are out of order in memory, if all the large ones are like that; or null. */
static const Tensor *transposed_part(const Node *join)
{
    const Tensor *model = nullptr;
    for (int index = 0; index < join->input_count; index++) {
        const Node *part = join->inputs[index];
        if (part->count < join->count / 8)
            continue;
        model = part->kind == NODE_CONCAT && !part->value ? transposed_part(part) : part->value;
        if (!model || !model->buffer || part->rank != join->rank ||
            model->shape[model->rank - 1] == 1 || llabs(model->strides[model->rank - 1]) <= 1)
            return nullptr;
    }
    return model;
}

static void step_concat(Graph *graph, Node *node)
{
    Region region;
    if (!require_parts(graph, &region, node, 0))
        return;
    Tensor *whole = tensor_new(graph->context, node->device, node->dtype, node->rank, node->shape);
    if (!whole)
        return;
    const Tensor *model = node->count > SMALL_JOIN ? transposed_part(node) : nullptr;
    if (model)
        tensor_order_like(whole, model);
    write_parts(graph, &region, node, whole);
    complete_or_discard(graph, node, whole);
}

/* Gives the other views of x's memory copies of their own, where that is cheaper than copying x:
 * `t = x[i]` must not make the next `x[i] = v` cost the size of x. */
static bool evict_views(Graph *graph, Node *x)
{
    int views = 0;
    int64_t elements = 0;
    for (const Node *view = x->next_view; view != x && elements < x->count;
         view = view->next_view) {
        views++;
        elements += view->count;
    }
    if (elements >= x->count || views + 1 != x->value->buffer->references)
        return false;
    while (x->next_view != x) {
        Tensor *copy = planner_copy(graph, x->next_view->value, x->device);
        if (!copy)
            return false;
        node_replace_value(x->next_view, copy);
    }
    return true;
}

/* An update writes only its window, so views that lie clear of that can stay where they are. */
static bool spares_views(const Node *node, const Node *first)
{
    if (node->kind != NODE_UPDATE || first->next_view == first)
        return false;
    Reach window = tensor_reach(node->inputs[1]->value);
    int64_t offset = first->value->offset;
    return views_lie_clear(first, (Reach){offset + window.low, offset + window.high});
}

static bool can_overwrite_first(Graph *graph, const Node *node, Device device)
{
    Node *first = node->inputs[0];
    return device == node->device && planner_may_consume(graph, node, first, 1) &&
           tensor_is_contiguous(first->value) &&
           (spares_views(node, first) || evict_views(graph, first));
}

/* The elements of the node's first input, row-major, in memory that its step may change. */
static Tensor *claim_first(Graph *graph, const Node *node, Device device)
{
    const Tensor *first = node->inputs[0]->value;
    if (!can_overwrite_first(graph, node, device))
        return planner_copy(graph, first, device);
    graph->planner->committed |= node == graph->planner->last;
    return tensor_share(graph->context, first);
}

static void step_update(Graph *graph, Node *node)
{
    Node *positions = node->inputs[1], *values = node->inputs[2];
    Region region;
    bool ready = planner_require(graph, node->inputs[0]);
    if (!collect_part(graph, &region, values, positions, node->device) || !ready)
        return;
    Tensor *result = claim_first(graph, node, node->device);
    region.must_fetch = true; /* a source that was a view of the base has just moved */
    Tensor *window = result ? tensor_share(graph->context, positions->value) : nullptr;
    if (window) {
        window->dtype = node->dtype;
        window->buffer = buffer_retain(result->buffer);
        window->offset += result->offset;
        region_compute_into(graph, &region, window,
                            result->buffer == node->inputs[0]->value->buffer);
    }
    tensor_free(window);
    if (result && !graph_failed(graph) && result->buffer == node->inputs[0]->value->buffer)
        node_join_views(node, node->inputs[0]);
    complete_or_discard(graph, node, result);
}

/* A routine's call, with the tensors that were made for it. */
typedef struct Invocation {
    RoutineCall call;
    Tensor *copies[MAX_ROUTINE_INPUTS];
} Invocation;

static void place_inputs(Graph *graph, const Node *node, Invocation *invocation)
{
    RoutineCall *call = &invocation->call;
    for (int index = node->primitive->reuse == REUSE_UPDATE; index < node->input_count; index++) {
        const Tensor *input = node->inputs[index]->value;
        bool usable = tensor_is_on(input, call->device) &&
                      (node->primitive->strided || tensor_is_contiguous(input));
        call->inputs[index] =
            usable ? input : (invocation->copies[index] = planner_copy(graph, input, call->device));
    }
}

/* The memory of a first input that dies here and has the first result's form; or null. */
static const Tensor *spare_input(Graph *graph, const Node *node, const Invocation *invocation)
{
    const Node *first = node->inputs[0];
    if (node->primitive->reuse != REUSE_ALLOWED || first->dtype != node->dtype ||
        !node_same_shape(first, node))
        return nullptr;
    if (invocation->copies[0])
        return invocation->copies[0];
    /* A routine can fail part of the way, so what a variable still holds is not offered. */
    bool spare = first->object.references == 1 && first->value->buffer->references == 1 &&
                 can_overwrite_first(graph, node, invocation->call.device);
    return spare ? first->value : nullptr;
}

static void place_outputs(Graph *graph, const Node *node, Invocation *invocation)
{
    RoutineCall *call = &invocation->call;
    const Tensor *spare = spare_input(graph, node, invocation);
    if (spare) {
        call->outputs[0]->buffer = buffer_retain(spare->buffer);
        call->outputs[0]->offset = spare->offset;
    }
    const Backend *backend = backend_of(graph->context, call->device);
    for (int index = 0; index < MAX_ROUTINE_OUTPUTS && call->outputs[index]; index++) {
        Tensor *output = call->outputs[index];
        if (!output->buffer)
            output->buffer = backend->allocate(graph->context, call->device, tensor_bytes(output));
    }
}

static void invoke(Graph *graph, const Node *node, Invocation *invocation)
{
    Context *context = graph->context;
    RoutineCall *call = &invocation->call;
    RoutineFunction *function = backend_of(context, call->device)->find_routine(call);
    if (!function) { /* the one place where work falls back to the CPU */
        call->device = DEVICE_CPU;
        function = context->cpu->find_routine(call);
    }
    if (node->primitive->reuse == REUSE_UPDATE) {
        tensor_free(call->outputs[0]);
        call->inputs[0] = call->outputs[0] = claim_first(graph, node, call->device);
    }
    place_inputs(graph, node, invocation);
    if (!graph_failed(graph))
        place_outputs(graph, node, invocation);
    bool has_elements = false;
    for (int index = 0; index < MAX_ROUTINE_OUTPUTS && call->outputs[index]; index++)
        has_elements |= call->outputs[index]->count > 0;
    if (has_elements && !graph_failed(graph))
        function(context, call);
}

static void step_routine(Graph *graph, Node *node)
{
    RoutineState *state = node->parameters;
    Invocation invocation; /* cleared in parts, which is quicker than the string instruction */
    invocation.call =
        (RoutineCall){node->primitive->routine, node->device, .options = state->options};
    memset(invocation.copies, 0, sizeof invocation.copies);
    Tensor **outputs = invocation.call.outputs;
    for (int index = 0; index < node->input_count; index++)
        invocation.call.inputs[index] = node->inputs[index]->value;
    outputs[0] = tensor_wrap(graph->context, nullptr, node->dtype, node->rank, node->shape);
    int count = 1;
    for (; count < MAX_ROUTINE_OUTPUTS && state->further[count - 1]; count++)
        outputs[count] = tensor_share(graph->context, state->further[count - 1]);

    if (!graph_failed(graph))
        invoke(graph, node, &invocation);
    for (int index = 0; index < node->input_count; index++)
        tensor_free(invocation.copies[index]);
    for (int index = 0; index < count && invocation.call.device != node->device; index++) {
        Tensor *on_host = outputs[index];
        outputs[index] = graph_failed(graph) ? nullptr : planner_copy(graph, on_host, node->device);
        tensor_free(on_host);
    }
    for (int index = 1; index < count; index++) {
        tensor_free(graph_failed(graph) ? outputs[index] : state->further[index - 1]);
        if (!graph_failed(graph))
            state->further[index - 1] = outputs[index];
    }
    complete_or_discard(graph, node, outputs[0]);
}

static void step_output(Graph *graph, Node *node)
{
    const Node *routine = node->inputs[0];
    const RoutineState *state = routine->parameters;
    const Tensor *result = node->output ? state->further[node->output - 1] : routine->value;
    complete_or_discard(graph, node, tensor_share(graph->context, result));
}

void step_structural(Graph *graph, Node *node)
{
    if (node->kind == NODE_CONCAT)
        step_concat(graph, node);
    else if (node->kind == NODE_UPDATE)
        step_update(graph, node);
    else if (!require_inputs(graph, node))
        return;
    else if (node->kind == NODE_ROUTINE)
        step_routine(graph, node);
    else if (node->kind == NODE_OUTPUT)
        step_output(graph, node);
    else if (node->kind == NODE_TRANSFER)
        complete_or_discard(graph, node, planner_copy(graph, node->inputs[0]->value, node->device));
    else
        step_view(graph, node);
}
