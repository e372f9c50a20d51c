/* The gradient rules of parts, casts, reductions, views, joins and updates. */
#include "engine/graph/arrange.h"
#include "engine/graph/gradient.h"
#include "engine/graph/graph.h"
#include "engine/graph/moments.h"
#include "engine/graph/scan.h"

/* Whether the view only reorders and repeats whole dimensions, so that no element goes unseen. */
static bool only_rearranges(const Node *node)
{
    const Node *x = node->inputs[0];
    View view = view_of(node);
    DimSet seen = 0;
    for (int index = 0; index < view.rank; index++) {
        const ViewAxis *axis = &view.axes[index];
        if (axis->dim == NO_DIM && axis->twin == NO_DIM)
            continue;
        if (axis->dim == NO_DIM || axis->twin != NO_DIM || axis->step != 1 ||
            axis->size != x->shape[axis->dim] || (seen & dim_bit(axis->dim)))
            return false;
        seen |= dim_bit(axis->dim);
    }
    return node_count_along(x, ~seen) == 1;
}

Node *gradient_positions(Graph *graph, Node *node)
{
    if (node->kind == NODE_TAKE)
        return node->inputs[1];
    if (node->kind != NODE_VIEW || only_rearranges(node))
        return nullptr;
    View view = view_of(node);
    return node_view(graph, node_positions_like(graph, node->inputs[0]), &view);
}

static Node *undo_rearrangement(Graph *graph, const Node *node, Node *cotangent)
{
    const Node *x = node->inputs[0];
    View view = view_of(node);
    ViewAxis back[MAX_RANK];
    DimSet repeats = 0;
    for (int dim = 0; dim < x->rank; dim++)
        back[dim] = (ViewAxis){1, 1, NO_DIM, NO_DIM};
    for (int index = 0; index < view.rank; index++) {
        const ViewAxis *axis = &view.axes[index];
        if (axis->dim != NO_DIM)
            back[axis->dim] = (ViewAxis){axis->size, 1, index, NO_DIM};
        else if (axis->size != 1)
            repeats |= dim_bit(index);
    }
    Node *summed = repeats ? node_sum(graph, cotangent, repeats, true) : cotangent;
    return node_view(graph, summed, &(View){x->rank, back, nullptr});
}

/* Gives a reduction's result, or its cotangent, the rank of its input. */
static Node *with_reduced_dims(Graph *graph, const Node *reduction, Node *x)
{
    Dims shape = node_dims(reduction->inputs[0]);
    for (int dim = 0; dim < shape.count; dim++)
        if (reduction->reduced & dim_bit(dim))
            shape.at[dim] = 1;
    return node_reshape(graph, x, &shape);
}

static Node *product_of_earlier(Graph *graph, Node *x, int dim)
{
    Node *running = node_scan(graph, SCAN_PROD, x, dim);
    return node_pad_with(graph, running, dim, 1, -1, node_integer(graph, 1));
}

/* Dividing the whole product by each factor is quickest, but fails at zeros, and where that product
 * is out of range and those of the others are not. */
static Node *product_of_others(Graph *graph, Node *product)
{
    Node *x = product->inputs[0];
    if (graph->explaining || node_all_normal_now(graph, product))
        return node_div(graph, with_reduced_dims(graph, product, product), x);
    Node *others = node_integer(graph, 1);
    for (int dim = 0; dim < x->rank; dim++) {
        DimSet along = product->reduced & dim_bit(dim);
        if (!along || x->shape[dim] == 1)
            continue;
        Node *later = product_of_earlier(graph, node_flip(graph, x, along), dim);
        others = node_mul(graph, others, product_of_earlier(graph, x, dim));
        others = node_mul(graph, others, node_flip(graph, later, along));
        x = node_reduce(graph, REDUCE_PROD, x, along, true);
    }
    return others;
}

static Node *undo_reduction(Graph *graph, Node *node, Node *cotangent)
{
    Node *x = node->inputs[0];
    cotangent = with_reduced_dims(graph, node, cotangent);
    if (node->reduction == REDUCE_SUM)
        return cotangent;
    if (node->reduction == REDUCE_PROD)
        return node_mul(graph, cotangent, node_conj(graph, product_of_others(graph, node)));
    /* Ties share it evenly. */
    Node *chosen = node_equal(graph, x, with_reduced_dims(graph, node, node));
    chosen = node_binary(graph, OP_OR, chosen, node_is_nan(graph, x));
    Node *share = node_div(graph, cotangent, node_sum(graph, chosen, node->reduced, true));
    return node_where(graph, chosen, share, node_integer(graph, 0));
}

static Node *undo_concat(Graph *graph, const Node *node, Node *cotangent, int input)
{
    if (node->inputs[input]->rank < node->rank)
        return node_select(graph, cotangent, node->dim, input);
    int64_t start = 0;
    for (int index = 0; index < input; index++)
        start += node->inputs[index]->shape[node->dim];
    return node_slice(graph, cotangent, node->dim, start, node->inputs[input]->shape[node->dim], 1);
}

Node *gradient_of_structure(Graph *graph, Node *node, Node *cotangent, int input)
{
    Dims shape = node_dims(node->inputs[input]);
    Node *zero = node_integer(graph, 0);
    switch (node->kind) {
    case NODE_IMAG: return node_complex(graph, zero, cotangent);
    case NODE_CONJ: return node_conj(graph, cotangent);
    case NODE_COMPLEX:
        return input == 0 ? node_real(graph, cotangent) : node_imag(graph, cotangent);
    case NODE_REDUCE: return undo_reduction(graph, node, cotangent);
    case NODE_VIEW: return undo_rearrangement(graph, node, cotangent);
    case NODE_RESHAPE: return node_reshape(graph, cotangent, &shape);
    case NODE_CONCAT: return undo_concat(graph, node, cotangent, input);
    case NODE_UPDATE:
        return input == 0 ? node_put(graph, cotangent, node->inputs[1], zero, false)
                          : node_take(graph, cotangent, node->inputs[1]);
    default: return cotangent; /* casts, real parts, aliases and transfers need only be fitted */
    }
}
