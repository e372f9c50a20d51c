/* From a region to a backend: the program, and this run's addresses, strides and numbers. */
#include "engine/graph/planner.h"

static bool reads_memory(const Term *term)
{
    return term->kind == NODE_TENSOR || term->kind == NODE_TAKE;
}

static bool has_source(const Term *term)
{
    return reads_memory(term) || term->kind == TERM_POSITION;
}

/* A take needs its source row-major. The copy stays, as a loop would ask for it again. */
static const Tensor *source_of_take(Graph *graph, Node *source)
{
    if (!source->value->buffer || !tensor_is_contiguous(source->value)) {
        Tensor *copy = planner_copy(graph, source->value, source->device);
        if (copy)
            node_replace_value(source, copy);
    }
    return source->value;
}

/* Brings every source to the region's device, noting the copies that this takes. */
static int fetch_sources(Graph *graph, Region *region, Tensor **copies)
{
    int count = 0;
    for (int index = 0; index < region->count; index++)
        if (region->terms[index].kind == NODE_TAKE)
            source_of_take(graph, region->nodes[index]->inputs[0]);
    for (int index = 0; index < region->count && !graph_failed(graph); index++) {
        const Term *term = &region->terms[index];
        const Node *node = region->nodes[index];
        if (!has_source(term))
            continue;
        /* A source that was just copied for a take may be read directly as well. */
        if (node)
            region->sources[index] = term->kind == NODE_TAKE ? node->inputs[0]->value : node->value;
        if (reads_memory(term) && !tensor_is_on(region->sources[index], region->device))
            region->sources[index] = copies[count++] =
                planner_copy(graph, region->sources[index], region->device);
    }
    return count;
}

static Operand *next_operand(Layout *layout, const Tensor *tensor)
{
    Operand *operand = &layout->operands[layout->operand_count++];
    operand->data = tensor->buffer ? tensor_data(tensor) : NULL;
    operand->origin = tensor->offset;
    return operand;
}

static void bind_tensor(Layout *layout, const Tensor *tensor, bool indexed)
{
    int64_t *strides = next_operand(layout, tensor)->strides;
    for (int axis = 0; axis < layout->rank; axis++) {
        int dim = axis - (layout->rank - tensor->rank);
        strides[axis] = indexed || dim < 0 || tensor->shape[dim] == 1 ? 0 : tensor->strides[dim];
    }
}

static void bind_reduced(Layout *layout, const Tensor *tensor)
{
    int64_t *strides = next_operand(layout, tensor)->strides, stride = 1;
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        strides[axis] = layout->reduced & dim_bit(axis) ? 0 : stride;
        stride *= layout->reduced & dim_bit(axis) ? 1 : layout->shape[axis];
    }
}

static void bind_strided(const Region *region, Layout *layout)
{
    const Node *root = region->nodes[region->count - 1];
    bool reduces = region->terms[region->count - 1].kind == NODE_REDUCE;
    layout->operand_count = 0;
    layout->reduced = reduces ? root->reduced : 0;
    layout->rank = region->rank;
    for (int axis = 0; axis < region->rank; axis++)
        layout->shape[axis] = region->shape[axis];
    for (int index = 0; index < region->count; index++)
        if (has_source(&region->terms[index]))
            bind_tensor(layout, region->sources[index], region->terms[index].kind == NODE_TAKE);
    for (int index = 0; index < region->count; index++) {
        if (region->terms[index].kind == NODE_REDUCE)
            bind_reduced(layout, region->results[index]);
        else if (region->terms[index].stored)
            bind_tensor(layout, region->results[index], false);
    }
    layout_simplify(layout);
}

static bool bind_run(Layout *layout, const Tensor *tensor, bool indexed)
{
    bool still = indexed || tensor->count == 1;
    next_operand(layout, tensor)->strides[0] = !still;
    return still || (tensor->count == layout->shape[0] && tensor_is_contiguous(tensor));
}

/* The usual case, row-major tensors of one size and scalars, needs no planning. */
static bool bind_flat(const Region *region, Layout *layout)
{
    int root = region->count - 1;
    bool reduces = region->terms[root].kind == NODE_REDUCE;
    bool flat = !reduces || region->results[root]->count == 1;
    layout->operand_count = 0;
    layout->reduced = reduces;
    layout->rank = 1;
    layout->shape[0] = region->size;
    for (int index = 0; flat && index <= root; index++)
        if (has_source(&region->terms[index]))
            flat = bind_run(layout, region->sources[index], region->terms[index].kind == NODE_TAKE);
    for (int index = 0; flat && index <= root; index++)
        if (region->terms[index].stored)
            flat = bind_run(layout, region->results[index], false);
    return flat;
}

static void bind_constants(const Region *region, Constant *constants)
{
    for (int index = 0; index < region->count; index++) {
        const Node *node = region->nodes[index];
        if (region->terms[index].kind != NODE_CONSTANT)
            continue;
        Dtype plane = dtype_widened(dtype_to_real(node->dtype));
        if (plane == DTYPE_FLOAT64)
            constants++->f64 = number_real(node->number);
        else
            number_write(plane, constants++, node->number);
        if (node_is_complex(node))
            number_write(plane, constants++, number_float(number_imag(node->number)));
    }
}

static bool report_fault(Graph *graph, const Region *region, Fault fault)
{
    for (int index = region->count - 1; index >= 0; index--) {
        const Node *node = region->nodes[index];
        if (region->terms[index].kind == NODE_APPLY && node_can_fault(node) &&
            (node->op == OP_POW) == (fault == FAULT_NEGATIVE_POWER))
            graph->context->place = node->place;
    }
    return context_fail(graph->context, "%s", fault_message(fault));
}

static bool launch_bound(Graph *graph, const Region *region)
{
    Planner *planner = graph->planner;
    Launch launch;
    launch.program =
        program_cache_find(graph->context, &planner->programs, region->terms, region->count);
    if (!launch.program)
        return false;
    launch.device = region->device;
    launch.constants = planner->constants;
    launch.in_place = region->in_place;
    launch.fault = FAULT_NONE;
    launch.layout.operands = planner->operands;
    if (launch.program->constant_count)
        bind_constants(region, planner->constants);
    if (!bind_flat(region, &launch.layout))
        bind_strided(region, &launch.layout);
    if (!backend_of(graph->context, launch.device)->launch(graph->context, &launch))
        return false;
    return launch.fault == FAULT_NONE || report_fault(graph, region, launch.fault);
}

bool region_launch(Graph *graph, Region *region)
{
    Tensor *copies[MAX_TERMS];
    int count = fetch_sources(graph, region, copies);
    bool done = !graph_failed(graph) && launch_bound(graph, region);
    while (count)
        tensor_free(copies[--count]);
    return done;
}

static bool copy_elements(Graph *graph, Tensor *target, const Tensor *source)
{
    Region region;
    region.count = 1;
    region.terms[0] = (Term){source->buffer ? NODE_TENSOR : TERM_POSITION, .dtype = source->dtype,
                             .stored = true};
    region.nodes[0] = NULL;
    region.sources[0] = source;
    region.results[0] = target;
    region.rank = source->rank;
    region.shape = source->shape;
    region.size = source->count;
    region.device = target->buffer->device;
    region.in_place = false;
    return launch_bound(graph, &region);
}

static bool transfer(Graph *graph, Tensor *target, const Tensor *source)
{
    Device from = source->buffer->device;
    bool between_cards = from != DEVICE_CPU && target->buffer->device != DEVICE_CPU;
    if (!between_cards && tensor_is_contiguous(source))
        return graph->context->gpu->transfer(graph->context, target, source);
    Tensor *staged = planner_copy(graph, source, between_cards ? DEVICE_CPU : from);
    bool done = staged && transfer(graph, target, staged);
    tensor_free(staged);
    return done;
}

Tensor *planner_copy(Graph *graph, const Tensor *source, Device device)
{
    Tensor *copy = tensor_new(graph->context, device, source->dtype, source->rank, source->shape);
    if (!copy || copy->count == 0)
        return copy;
    bool local = !source->buffer || source->buffer->device == device;
    if (local ? copy_elements(graph, copy, source) : transfer(graph, copy, source))
        return copy;
    tensor_free(copy);
    return NULL;
}
