/* The two primitives behind every view: an affine map of indices, and a reshape. */
#include <string.h>

#include "engine/graph/graph.h"
#include "engine/graph/plan/term.h"

/* A NODE_VIEW's parameters are its axes, then the start in each dimension of its input. */
View view_of(const Node *node)
{
    const ViewAxis *axes = node->parameters;
    return (View){node->rank, axes, (const int64_t *)(axes + node->rank)};
}

static inline void apply_view(Tensor *window, int rank, const int64_t *strides, const View *view)
{
    for (int dim = 0; view->start && window->count && dim < rank; dim++)
        window->offset += view->start[dim] * strides[dim];
    for (int index = 0; index < view->rank; index++) {
        const ViewAxis *axis = &view->axes[index];
        int64_t stride = (axis->dim == NO_DIM ? 0 : strides[axis->dim]) +
                         (axis->twin == NO_DIM ? 0 : strides[axis->twin]);
        window->strides[index] = axis->size > 1 ? stride * axis->step : 0;
    }
}

/* Each new axis must lie within a run of old ones that are evenly spaced. */
static bool apply_reshape(Tensor *window, const Tensor *source)
{
    int next = source->rank - 1;
    int64_t stride = 1, left = 1; /* of the current run */
    for (int dim = window->rank - 1; window->count && dim >= 0; dim--) {
        int64_t size = window->shape[dim];
        for (; left % size != 0; next--) {
            if (left == 1)
                stride = source->strides[next];
            else if (source->shape[next] != 1 && source->strides[next] != stride * left)
                return false;
            left *= source->shape[next];
        }
        window->strides[dim] = stride;
        stride *= size;
        left /= size;
    }
    return true;
}

bool view_complete(Graph *graph, Node *node)
{
    Node *input = node->inputs[0];
    const Tensor *source = input->value;
    Tensor *window =
        tensor_wrap(graph->context, source->buffer, node->dtype, node->rank, node->shape);
    if (!window)
        return false;
    window->offset = source->offset;
    if (node->kind == NODE_VIEW) {
        View view = view_of(node);
        apply_view(window, source->rank, source->strides, &view);
    } else if (!tensor_is_contiguous(source) && !apply_reshape(window, source)) {
        tensor_free(window);
        return false;
    }
    node_join_views(node, input);
    node_complete(graph, node, window);
    return true;
}

Reach tensor_reach(const Tensor *tensor)
{
    Reach reach = {tensor->offset, tensor->offset};
    for (int dim = 0; dim < tensor->rank; dim++) {
        int64_t length = (tensor->shape[dim] - 1) * tensor->strides[dim];
        *(length < 0 ? &reach.low : &reach.high) += length;
    }
    return reach;
}

bool views_lie_clear(const Node *x, Reach written)
{
    enum { MOST_VIEWS = 8 }; /* or each write would have a longer list to go through */
    int views = 0;
    for (const Node *view = x->next_view; view != x; view = view->next_view) {
        Reach reach = tensor_reach(view->value);
        if (++views > MOST_VIEWS || view->dtype != x->dtype ||
            (view->count && reach.low <= written.high && written.low <= reach.high))
            return false;
    }
    return views + 1 == x->value->buffer->references;
}

static void view_shape(const View *view, Dims *shape)
{
    shape->count = view->rank;
    for (int index = 0; index < view->rank; index++)
        shape->at[index] = view->axes[index].size;
}

Node *node_positions_in_view(Graph *graph, const Node *x, const View *view)
{
    Dims shape;
    view_shape(view, &shape);
    Node *positions = node_positions(graph, x->device, &shape);
    int64_t strides[MAX_RANK], stride = 1;
    for (int dim = x->rank - 1; dim >= 0; stride *= x->shape[dim--])
        strides[dim] = stride;
    if (positions != node_poison)
        apply_view(positions->value, x->rank, strides, view);
    return positions;
}

static Node *view_node(Graph *graph, Node *x, const View *view)
{
    Dims shape;
    view_shape(view, &shape);
    if (x->kind == NODE_CONSTANT)
        return node_copy(graph, x, &shape, nullptr);
    size_t axes_size = (size_t)view->rank * sizeof(ViewAxis);
    Node *node = node_new(graph, NODE_VIEW, x->dtype, shape.count, shape.at, &x, 1,
                          axes_size + (size_t)x->rank * sizeof(int64_t));
    if (node == node_poison)
        return node;
    ViewAxis *axes = node->parameters;
    for (int index = 0; index < view->rank; index++)
        axes[index] = view->axes[index];
    int64_t *start = (int64_t *)(axes + view->rank);
    for (int dim = 0; dim < x->rank; dim++)
        start[dim] = view->start ? view->start[dim] : 0;
    if (x->value)
        view_complete(graph, node);
    return node;
}

typedef struct Descent {
    Graph *graph;
    const Node *root;
    const View *view;
    uint64_t visit;
    int count;
    Node *results[MAX_TERMS];
} Descent;

/* The dimension of `operand` that broadcasts to `dim` of the root, unless that is all one value. */
static int dim_within(const Descent *descent, const Node *operand, int dim)
{
    int own = dim - (descent->root->rank - operand->rank);
    return dim == NO_DIM || own < 0 || operand->shape[own] == 1 ? NO_DIM : own;
}

static View view_within(const Descent *descent, const Node *operand, ViewAxis *axes, int64_t *start)
{
    const View *view = descent->view;
    memset(start, 0, (size_t)operand->rank * sizeof *start);
    for (int dim = 0; view->start && dim < descent->root->rank; dim++)
        if (dim_within(descent, operand, dim) != NO_DIM)
            start[dim_within(descent, operand, dim)] = view->start[dim];
    for (int index = 0; index < view->rank; index++) {
        ViewAxis *axis = &axes[index];
        *axis = view->axes[index];
        axis->dim = dim_within(descent, operand, axis->dim);
        axis->twin = dim_within(descent, operand, axis->twin);
        if (axis->dim == NO_DIM && axis->twin == NO_DIM && operand != descent->root)
            axis->size = 1;
    }
    return (View){view->rank, axes, start};
}

static Node *descend(Descent *descent, Node *x)
{
    if (x->rank == 0 && x != descent->root)
        return x;
    if (x->visit == descent->visit)
        return descent->results[x->slot];
    ViewAxis axes[MAX_RANK];
    int64_t start[MAX_RANK];
    View view = view_within(descent, x, axes, start);
    Node *result;
    /* What is broadcast is small, and is better computed once than for each view. */
    if (node_is_fusable(x) && x->count == descent->root->count) {
        Node *inputs[3];
        for (int index = 0; index < x->input_count; index++)
            inputs[index] = x->kind == NODE_TAKE && index == 0 ? x->inputs[0]
                                                               : descend(descent, x->inputs[index]);
        Dims shape;
        view_shape(&view, &shape);
        result = node_copy(descent->graph, x, &shape, inputs);
    } else {
        result = view_node(descent->graph, x, &view);
    }
    x->visit = descent->visit;
    x->slot = descent->count++;
    return descent->results[x->slot] = result;
}

Node *node_view_early(Graph *graph, Node *x, const View *view)
{
    /* A gradient is taken with respect to a node, so no node on its way may be stepped around. */
    if (node_is_traced(graph, x) || x->count == 0)
        return view_node(graph, x, view);
    Descent descent = {graph, x, view, ++graph->visit};
    return descend(&descent, x);
}

Node *node_view(Graph *graph, Node *x, const View *view)
{
    x = node_settle(graph, x);
    if (!node_is_fusable(x) || x->may_fail)
        return view_node(graph, x, view);
    /* Products take a conjugate as a flag, and a part of a few elements should cost a few. */
    if (x->kind == NODE_CONJ)
        return node_conj(graph, node_view(graph, x->inputs[0], view));
    Dims shape;
    view_shape(view, &shape);
    bool unnamed = x->object.temporary && x->object.references == 1;
    if (x->decodes ||
        (unnamed && shape_count(graph->context, shape.count, shape.at) <= x->count / 2))
        return node_view_early(graph, x, view);
    return view_node(graph, x, view);
}

/* Replaces a size of -1, and checks the total. */
static bool fit_shape(Graph *graph, const Node *x, Dims *shape)
{
    int unknown = NO_DIM;
    for (int dim = 0; dim < shape->count; dim++)
        if (shape->at[dim] == -1 && unknown == NO_DIM)
            shape->at[unknown = dim] = 1;
    int64_t count = shape_count(graph->context, shape->count, shape->at);
    if (unknown == NO_DIM || count <= 0)
        return unknown == NO_DIM && count == x->count;
    shape->at[unknown] = x->count / count;
    return x->count % count == 0;
}

Node *node_reshape(Graph *graph, Node *x, const Dims *shape)
{
    x = node_settle(graph, x);
    Dims fitted;
    dims_set(&fitted, shape->count, shape->at);
    if (!fit_shape(graph, x, &fitted))
        return node_fail(graph, "cannot reshape %s, which has %lld elements, to %s", SHAPE_TEXT(x),
                         (long long)x->count, shape_text(shape->count, shape->at).text);
    if (shape_equal(x->rank, x->shape, fitted.count, fitted.at))
        return x;
    if (x->kind == NODE_CONSTANT)
        return node_copy(graph, x, &fitted, nullptr);
    if (x->kind == NODE_CONJ && !x->value)
        return node_conj(graph, node_reshape(graph, x->inputs[0], &fitted));
    Node *node = node_new(graph, NODE_RESHAPE, x->dtype, fitted.count, fitted.at, &x, 1, 0);
    if (x->value && node != node_poison)
        view_complete(graph, node);
    return node;
}

Node *node_flatten(Graph *graph, Node *x)
{
    Dims shape;
    dims_set(&shape, 1, &x->count);
    return x->rank == 1 ? x : node_reshape(graph, x, &shape);
}
