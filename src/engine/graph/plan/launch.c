/* From a region to a backend: the program, and this run's addresses, strides and numbers. */
#include "engine/graph/plan/planner.h"

static int kind_of_operand(const Region *region, int operand)
{
    return region->terms[region->terms_of_operands[operand]].kind;
}

/* A take finds its elements by itself: its source stays put while the others are walked. */
static bool is_indexed(const Region *region, int operand)
{
    return operand < region->source_count && kind_of_operand(region, operand) == NODE_TAKE;
}

/* A take needs its source row-major. The copy stays, as a loop would ask for it again. */
static void pack_source(Graph *graph, Node *source)
{
    if (source->value->buffer && tensor_is_contiguous(source->value))
        return;
    Tensor *copy = planner_copy(graph, source->value, source->device);
    if (copy)
        node_replace_value(source, copy);
}

/* Brings every source to the region's device, noting the copies that this takes. */
static bool fetch_sources(Graph *graph, Region *region, Tensor **copies, int *count)
{
    for (int index = 0; index < region->source_count; index++)
        if (is_indexed(region, index))
            pack_source(graph, region->nodes[region->terms_of_operands[index]]->inputs[0]);
    for (int index = 0; index < region->source_count && !graph_failed(graph); index++) {
        const Node *node = region->nodes[region->terms_of_operands[index]];
        const Tensor *source = is_indexed(region, index) ? node->inputs[0]->value : node->value;
        if (source->buffer && kind_of_operand(region, index) == TERM_POSITION)
            region->terms[region->terms_of_operands[index]].kind = NODE_TENSOR; /* just packed */
        if (source->buffer && source->buffer->device != region->device)
            source = copies[(*count)++] = planner_copy(graph, source, region->device);
        if (!source)
            return false;
        region->operands[index] = source;
    }
    return !graph_failed(graph);
}

static inline int64_t *bind_address(Operand *operand, const Tensor *tensor)
{
    operand->data = tensor->buffer ? tensor_data(tensor) : nullptr;
    operand->origin = tensor->offset;
    return operand->strides;
}

static void bind_tensor(const Layout *layout, int64_t *strides, const Tensor *tensor, bool indexed)
{
    for (int axis = 0; axis < layout->rank; axis++) {
        int dim = axis - (layout->rank - tensor->rank);
        strides[axis] = indexed || dim < 0 || tensor->shape[dim] == 1 ? 0 : tensor->strides[dim];
    }
}

static void bind_reduced(const Layout *layout, int64_t *strides)
{
    int64_t stride = 1;
    for (int axis = layout->rank; axis-- > 0;) {
        strides[axis] = layout->reduced & dim_bit(axis) ? 0 : stride;
        stride *= layout->reduced & dim_bit(axis) ? 1 : layout->shape[axis];
    }
}

static void bind_strided(const Region *region, Layout *layout, bool reduces)
{
    layout->reduced = reduces ? region->nodes[region->count - 1]->reduced : 0;
    layout->rank = region->rank;
    for (int axis = 0; axis < region->rank; axis++)
        layout->shape[axis] = region->shape[axis];
    for (int index = 0; index < region->operand_count; index++) {
        int64_t *strides = bind_address(&layout->operands[index], region->operands[index]);
        if (reduces && index == region->operand_count - 1)
            bind_reduced(layout, strides);
        else
            bind_tensor(layout, strides, region->operands[index], is_indexed(region, index));
    }
    layout_simplify(layout);
}

/* The usual case, row-major tensors of one size and scalars, needs no planning. */
static bool bind_flat(const Region *region, Layout *layout, bool reduces)
{
    if (reduces && region->operands[region->operand_count - 1]->count > 1)
        return false;
    layout->reduced = reduces;
    layout->rank = 1;
    layout->shape[0] = region->size;
    for (int index = 0; index < region->operand_count; index++) {
        const Tensor *tensor = region->operands[index];
        bool still = tensor->count == 1 || (region->must_fetch && is_indexed(region, index));
        if (!still && (tensor->count != region->size || !tensor_is_contiguous(tensor)))
            return false;
        *bind_address(&layout->operands[index], tensor) = !still;
    }
    return true;
}

/* Whether an operand is a result, or a source that is not just one number. */
static bool is_walked(const Region *region, int operand)
{
    return operand >= region->source_count || region->operands[operand]->count > 1;
}

/* Whether the innermost axis is packed in every such operand, and long if it is summed. */
static bool has_complex_runs(const Region *region, const Layout *layout)
{
    enum { LEAST_SUMMED = 1024 };
    int inner = layout->rank - 1;
    bool is_summed = layout->reduced & dim_bit(inner);
    for (int index = 0; index < layout->operand_count - is_summed; index++)
        if (is_walked(region, index) && layout->operands[index].strides[inner] != 1)
            return false;
    return !is_summed || layout->shape[inner] >= LEAST_SUMMED;
}

/* Where it can, turns a layout of complex elements into one of their parts. */
static bool interleave(const Region *region, Layout *layout, Term *terms)
{
    enum { WORTH_LOOKING = 64 };
    if (region->size < WORTH_LOOKING || region->device != DEVICE_CPU ||
        !dtype_is_complex(region->terms[region->count - 1].dtype) ||
        !terms_as_interleaved(region->terms, region->count, terms) ||
        !has_complex_runs(region, layout))
        return false;
    /* Along a sum, the two parts lie side by side as the columns of a table. */
    if (layout->reduced & dim_bit(layout->rank - 1))
        layout->shape[layout->rank++] = 1;
    int inner = layout->rank - 1;
    layout->shape[inner] *= 2;
    for (int index = 0; index < layout->operand_count; index++) {
        int64_t *strides = layout->operands[index].strides;
        strides[inner] = is_walked(region, index);
        for (int axis = 0; axis < inner; axis++)
            strides[axis] *= 2;
    }
    return true;
}

static void bind_constants(const Region *region, Constant *constants)
{
    for (int index = 0; index < region->constant_count; index++) {
        const Node *node = region->constants[index];
        if (node->dtype == DTYPE_FLOAT64) {
            constants++->f64 = node->number.real;
            continue;
        }
        Dtype plane = dtype_widened(dtype_to_real(node->dtype));
        number_write(plane, constants++, node->number);
        if (node_is_complex(node))
            number_write(plane, constants++, number_float(node->number.imag));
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
    launch.device = region->device;
    launch.constants = planner->constants;
    launch.in_place = region->in_place;
    launch.fault = FAULT_NONE;
    launch.layout.operands = planner->operands;
    launch.layout.operand_count = region->operand_count;
    bind_constants(region, planner->constants);
    bool reduces = region->terms[region->count - 1].kind == NODE_REDUCE;
    Term interleaved[MAX_TERMS];
    const Term *terms = region->terms;
    if (!bind_flat(region, &launch.layout, reduces))
        bind_strided(region, &launch.layout, reduces);
    if (interleave(region, &launch.layout, interleaved))
        terms = interleaved;
    launch.program = program_cache_find(graph->context, &planner->programs, terms, region->count);
    if (!launch.program)
        return false;
    if (!backend_of(graph->context, launch.device)->launch(graph->context, &launch))
        return false;
    return launch.fault == FAULT_NONE || report_fault(graph, region, launch.fault);
}

bool region_launch(Graph *graph, Region *region)
{
    if (!region->must_fetch)
        return launch_bound(graph, region);
    Tensor *copies[MAX_OPERANDS];
    int count = 0;
    bool done = fetch_sources(graph, region, copies, &count) && launch_bound(graph, region);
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
    region.source_count = 1;
    region.operand_count = 2;
    region.constant_count = region.terms_of_operands[0] = region.terms_of_operands[1] = 0;
    region.operands[0] = source;
    region.operands[1] = target;
    region.rank = source->rank;
    region.shape = source->shape;
    region.size = source->count;
    region.device = target->buffer->device;
    region.in_place = region.must_fetch = false;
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
    return nullptr;
}
