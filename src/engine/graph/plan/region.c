/* Fusion: which nodes share a kernel, which of them it stores, and where. */
#include <stdlib.h>
#include <string.h>

#include "engine/graph/plan/planner.h"

enum {
    /* Up to here, a launch costs more than any work that fusing might repeat. */
    SMALL_REGION = 1024,
    /* A value that others also need is stored if computing it again would cost more than this. */
    WORTH_STORING = 4,
    /* Below this many elements, writing over an input saves nothing. */
    WORTH_REUSING = 2048,
};

static bool should_fuse(const Graph *graph, const Region *region, const Node *x)
{
    if (!node_is_fusable(x) || !graph->context->fuse)
        return false;
    /* Fusing what is broadcast repeats its work, unless it is one value, which is hoisted. */
    bool repeated = x->count > 1 && x->count < region->size;
    bool repeated_little = x->count > 1 << 20 && x->count >= region->size / 4;
    return !repeated || repeated_little || region->size <= SMALL_REGION;
}

/* The caller fills in the rest where it lies: a term put together byte by byte and then copied
 * whole would keep the processor waiting. */
static inline Term *add_term(Graph *graph, Region *region, Node *node, int kind, int cost)
{
    int index = node->slot = region->count++;
    node->visit = graph->visit;
    region->nodes[index] = node;
    region->uses[index] = 0;
    region->costs[index] = (uint8_t)least_of(cost, UINT8_MAX);
    region->terms[index] = (Term){kind, .dtype = node->dtype};
    return &region->terms[index];
}

static inline void add_operand(Region *region, const Tensor *tensor, int term)
{
    region->terms_of_operands[region->operand_count] = (uint8_t)term;
    region->operands[region->operand_count++] = tensor;
}

static inline void add_leaf(Graph *graph, Region *region, Node *node)
{
    if (node->kind == NODE_CONSTANT) {
        region->constants[region->constant_count++] = node;
        add_term(graph, region, node, NODE_CONSTANT, 0);
        return;
    }
    if (!node->value)
        region->ready = planner_require(graph, node);
    region->must_fetch |= node->device != region->device;
    add_operand(region, node->value, region->count);
    bool in_memory = !node->value || node->value->buffer, uniform = node->count == 1;
    add_term(graph, region, node, in_memory ? NODE_TENSOR : TERM_POSITION, !uniform)->uniform =
        uniform;
}

static void add_node(Graph *graph, Region *region, Node *node);

/* Gives the number of its term. */
static inline int add_input(Graph *graph, Region *region, Node *x)
{
    if (x->visit != graph->visit && x->input_count && should_fuse(graph, region, x)) {
        region->has_named |= x->object.references > 1;
        add_node(graph, region, x);
    } else if (x->visit != graph->visit) {
        add_leaf(graph, region, x);
    }
    region->uses[x->slot]++;
    return x->slot;
}

static void add_node(Graph *graph, Region *region, Node *node)
{
    int cost = 0, op = 0, first = 0, in[3] = {};
    if (node->kind == NODE_APPLY) {
        op = node->op;
        cost = scalar_ops[op].cost;
        if (node->may_fail && node_can_fault(node))
            region->keeps_sources = true;
    } else if (node->kind == NODE_REDUCE) {
        op = node->reduction;
    } else if (node->kind == NODE_TAKE) {
        region->ready &= planner_require(graph, node->inputs[first++]);
        region->must_fetch = true;
        cost = WORTH_STORING;
    }
    for (int input = first; input < node->input_count; input++) {
        in[input] = add_input(graph, region, node->inputs[input]);
        if (input == first || in[input] != in[input - 1])
            cost += region->costs[in[input]];
    }
    if (first)
        add_operand(region, node->inputs[0]->value, region->count);
    Term *term = add_term(graph, region, node, node->kind, cost);
    term->op = (uint8_t)op;
    for (int input = 0; input < 3; input++)
        term->in[input] = (uint8_t)in[input];
}

void region_collect(Graph *graph, Region *region, Node *root, const Node *domain, Device device)
{
    region->count = region->operand_count = region->constant_count = 0;
    region->rank = domain->rank;
    region->shape = domain->shape;
    region->size = domain->count;
    region->device = device;
    region->in_place = region->must_fetch = region->has_named = region->keeps_sources = false;
    region->ready = true;
    graph->visit++;
    if (root->value || root->kind > NODE_REDUCE || root->kind == NODE_CONSTANT)
        add_leaf(graph, region, root);
    else
        add_node(graph, region, root);
    region->source_count = region->operand_count;
}

static bool is_inner(const Region *region, int index)
{
    int kind = region->terms[index].kind;
    return kind != NODE_TENSOR && kind != TERM_POSITION && kind != NODE_CONSTANT;
}

/* Marks the inner nodes to store. `outlives` tells the terms that will be read again, from outside
 * or by a node that is left to be computed again. */
static void choose_results(const Graph *graph, Region *region, bool *outlives)
{
    int operands = region->source_count + 1;
    memset(outlives, 0, MAX_TERMS);
    for (int index = region->count - 2; region->has_named && index >= 0; index--) {
        Node *node = region->nodes[index];
        Term *term = &region->terms[index];
        if (!is_inner(region, index))
            continue;
        outlives[index] |= node->object.references - node->object.temporary > region->uses[index];
        if (node->decodes)
            continue;
        if (outlives[index]) {
            bool worthwhile =
                region->costs[index] > WORTH_STORING || (node->shared && region->costs[index] > 1);
            term->stored = worthwhile && node->count == region->size &&
                           node->device == region->device && operands < MAX_OPERANDS;
            operands += term->stored;
            node->shared = true;
        }
        bool keeps_inputs = term->stored ? node_is_traced(graph, node) : outlives[index];
        for (int input = node->kind == NODE_TAKE; input < node->input_count; input++)
            outlives[term->in[input]] |= keeps_inputs;
        /* A temporary is most likely dead: no reason to store more, but one to overwrite nothing.
         */
        region->keeps_sources |= node->object.temporary;
    }
}

/* Whether it has each element of its buffer once, and runs forwards. */
static bool is_dense(const Tensor *tensor)
{
    return tensor->offset == 0 && tensor_bytes(tensor) == tensor->buffer->size &&
           tensor_is_distinct(tensor);
}

/* An input that dies with this kernel and is laid out as the result could be; or null. */
static const Tensor *find_reusable(const Graph *graph, const Region *region, const bool *outlives)
{
    const Node *root = region->nodes[region->count - 1];
    if (region->size < WORTH_REUSING || region->keeps_sources || root->kind == NODE_REDUCE)
        return nullptr;
    for (int index = 0; index < region->count - 1; index++) {
        const Node *x = region->nodes[index];
        if (!node_is_pending(x) && !outlives[index] && x->dtype == root->dtype &&
            node_same_shape(x, root) && planner_may_consume(graph, root, x, region->uses[index]) &&
            x->value->buffer->references == 1 && is_dense(x->value))
            return x->value;
    }
    return nullptr;
}

/* Where all full-sized inputs are transposed, the result is too, so that nothing is reordered. */
static void follow_inputs(const Region *region, Tensor *result)
{
    const Tensor *model = nullptr;
    for (int index = 0; index < region->source_count; index++) {
        const Tensor *source = region->operands[index];
        if (region->terms[region->terms_of_operands[index]].kind != NODE_TENSOR ||
            source->count != result->count)
            continue;
        if (source->rank != result->rank || tensor_is_contiguous(source))
            return;
        model = source;
    }
    if (model)
        tensor_order_like(result, model);
}

static Tensor *new_result(Graph *graph, const Region *region, const Node *node)
{
    Tensor *result =
        tensor_new(graph->context, region->device, node->dtype, node->rank, node->shape);
    if (result && node->kind != NODE_REDUCE && node->rank > 1 && region->size > SMALL_REGION)
        follow_inputs(region, result);
    return result;
}

/* Allocates the results other than the root's, launches, and completes their nodes. */
static bool run(Graph *graph, Region *region, const Tensor *target)
{
    Tensor *results[MAX_OPERANDS];
    int root = region->count - 1, count = 0;
    for (int index = 0; region->has_named && index < root; index++)
        if (region->terms[index].stored)
            add_operand(region, results[count++] = new_result(graph, region, region->nodes[index]),
                        index);
    region->terms[root].stored = true;
    add_operand(region, target, root);
    bool done = !graph_failed(graph) && region_launch(graph, region);
    for (int index = 0; index < count; index++) {
        if (done)
            node_complete(graph,
                          region->nodes[region->terms_of_operands[region->source_count + index]],
                          results[index]);
        else
            tensor_free(results[index]);
    }
    return done;
}

bool region_compute(Graph *graph, Region *region)
{
    bool outlives[MAX_TERMS];
    choose_results(graph, region, outlives);
    Node *root = region->nodes[region->count - 1];
    const Tensor *reusable = find_reusable(graph, region, outlives);
    Tensor *result =
        reusable ? tensor_share(graph->context, reusable) : new_result(graph, region, root);
    region->in_place = reusable != nullptr;
    if (!run(graph, region, result)) {
        tensor_free(result);
        return false;
    }
    graph->planner->committed |= reusable && root == graph->planner->last;
    node_complete(graph, root, result);
    return true;
}

bool region_compute_into(Graph *graph, Region *region, Tensor *target, bool in_place)
{
    bool outlives[MAX_TERMS];
    choose_results(graph, region, outlives);
    region->in_place = in_place;
    return run(graph, region, target);
}
