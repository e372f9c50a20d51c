/* PyTorch's other spellings of what indexing, reshape, cat and where do. */
#include <inttypes.h>

#include "engine/builtins/families.h"
#include "engine/graph/gather.h"

static Value size(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    if (!argument_given(call, 1))
        return value_shape(call->context, x->rank, x->shape);
    if (x->rank == 0)
        return call_fail(call, "the tensor has no dimensions");
    return value_integer(x->shape[argument_dim(call, 1, x->rank)]);
}

static Value rank(const Call *call)
{
    return value_integer(argument_tensor(call, 0)->rank);
}

enum { RESHAPES, EXPANDS };

static Value shaped_as(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Dims shape = node_dims(argument_tensor(call, 1));
    return value_of_node(call->builtin->variant == EXPANDS ? node_broadcast(call->graph, x, &shape)
                                                           : node_reshape(call->graph, x, &shape));
}

static Value unflatten(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 1, x->rank);
    Dims sizes = argument_integers(call, 2), shape = node_dims(x);
    if (x->rank == 0 || sizes.count == 0)
        return call_fail(call, "needs a dimension, and at least one size for it");

    /* The dimension is reshaped alone first, as the others may hide a wrong size by being empty. */
    Node *parts = node_reshape(
        call->graph, node_flatten(call->graph, node_indices(call->graph, x, dim)), &sizes);
    dims_remove(&shape, dim);
    for (int part = 0; part < parts->rank; part++)
        dims_insert(call->context, &shape, dim + part, parts->shape[part]);
    return value_of_node(node_reshape(call->graph, x, &shape));
}

static Value narrow(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 1, x->rank);
    int64_t start = argument_integer(call, 2), length = argument_integer(call, 3);
    if (x->rank == 0)
        return call_fail(call, "the tensor has no dimensions");
    int64_t whole = x->shape[dim], first = start < 0 ? start + whole : start;
    if (first < 0 || length < 0 || length > whole - first)
        return call_fail(call,
                         "%" PRId64 " elements from %" PRId64 " do not fit dim %d of size %" PRId64,
                         length, start, dim, whole);
    return value_of_node(node_slice(call->graph, x, dim, length ? first : 0, length, 1));
}

static Value unbind(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 1, x->rank);
    if (x->rank == 0)
        return call_fail(call, "the tensor has no dimensions");
    Value slices = value_tuple(call->context, nullptr, x->shape[dim]);
    for (int64_t index = 0; index < x->shape[dim] && !call->context->failed; index++) {
        Node *slice = node_select(call->graph, x, dim, index);
        slices.tuple->items[index] = value_retain(value_of_node(slice));
        context_interrupted(call->context);
    }
    return slices;
}

enum { HORIZONTALLY, VERTICALLY, AS_COLUMNS };

static Value join(const Call *call)
{
    Nodes parts = argument_tensors(call, 0);
    if (parts.count == 0)
        return call_fail(call, "there is nothing to join");
    int way = call->builtin->variant, least_rank = way == HORIZONTALLY ? 1 : 2;
    for (int index = 0; index < parts.count; index++)
        for (int rank = parts.at[index]->rank; rank < least_rank; rank++)
            parts.at[index] =
                node_unsqueeze(call->graph, parts.at[index], way == AS_COLUMNS ? -1 : 0);
    int dim = way != VERTICALLY && parts.at[0]->rank > 1;
    return value_of_node(node_concat(call->graph, parts.at, parts.count, dim));
}

static Value masked_fill(const Call *call)
{
    Node *x = argument_tensor(call, 0), *mask = argument_tensor(call, 1);
    if (mask->dtype != DTYPE_BOOL)
        return call_fail(call, "the mask must be boolean, not %s", dtype_name(mask->dtype));
    Node *value = argument_operand(call, 2);
    if (node_category(value) > node_category(x))
        return call_fail(call, "cannot put a value of dtype %s in a tensor of dtype %s",
                         dtype_name(value->dtype), dtype_name(x->dtype));
    return value_of_node(node_where(call->graph, mask, argument_tensor_as(call, 2, x->dtype), x));
}

static Value take_along_dim(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0), *indices = argument_tensor(call, 1);
    if (!argument_given(call, 2)) {
        x = node_flatten(graph, x);
        indices = node_flatten(graph, indices);
    }
    int dim = argument_given(call, 2) ? argument_dim(call, 2, x->rank) : 0;
    if (x->rank != indices->rank || x->rank == 0)
        return call_fail(call, "shapes %s and %s need the same number of dimensions, one at least",
                         SHAPE_TEXT(x), SHAPE_TEXT(indices));
    Dims shape = node_dims(x);
    for (int axis = 0; axis < x->rank; axis++)
        shape.at[axis] = axis != dim && x->shape[axis] == 1 ? indices->shape[axis] : x->shape[axis];
    x = node_broadcast(graph, x, &shape);
    shape.at[dim] = indices->shape[dim];
    indices = node_broadcast(graph, node_checked_indices(graph, indices, x, dim), &shape);
    return value_of_node(node_gather(graph, x, dim, indices));
}

const Builtin shorthand_builtins[] = {
    {"size(x, dim=None)", size, "x.shape, or x.shape[dim].", "zeros(2, 3).size(-1)"},
    {"dim(x)", rank, "x.ndim: the number of dimensions.", "zeros(2, 3).dim()"},
    {"reshape_as(x, other)", shaped_as, "reshape(x, other.shape).", "arange(4).reshape_as(eye(2))",
     TAKES_ALL, "reshape_as(x.T, x)", .alias = "view_as", .variant = RESHAPES},
    {"expand_as(x, other)", shaped_as, "expand(x, other.shape).", "[1, 2].expand_as(eye(2))",
     TAKES_ALL, "expand_as(v, x)", .variant = EXPANDS},
    {"unflatten(x, dim, sizes)", unflatten,
     "Splits one dimension into several, of which one size may be -1.",
     "zeros(2, 6).unflatten(1, (3, -1)).shape", TAKES_ALL, "unflatten(x, 1, (1, -1))"},
    {"narrow(x, dim, start, length)", narrow, "The slice start:start + length along dim.",
     "arange(5).narrow(0, 1, 2)", TAKES_ALL, "narrow(x, 1, 1, 2)"},
    {"unbind(x, dim=0)", unbind, "A tuple of the slices along dim, which they lack.",
     "left, right = unbind([[1, 2], [3, 4]], 1); right", TAKES_ALL, "unbind(x, 1)[1]"},
    {"hstack(tensors)", join, "Joins vectors end to end, and other tensors along dim 1.",
     "hstack([[1, 2], 3])", TAKES_ALL, "hstack([x, y])", .variant = HORIZONTALLY},
    {"vstack(tensors)", join, "Joins along dim 0, taking vectors as rows.",
     "vstack([eye(2), [3, 4]])", TAKES_ALL, "vstack([x, v])", .variant = VERTICALLY},
    {"column_stack(tensors)", join, "Joins along dim 1, taking vectors as columns.",
     "column_stack([[1, 2], [3, 4]])", TAKES_ALL, "column_stack([a, v])", .variant = AS_COLUMNS},
    {"masked_fill(x, mask, value)", masked_fill, "x, with value where the mask is true.",
     "masked_fill([1.0, 2.0], [True, False], -inf)", TAKES_ALL, "masked_fill(x, k > 1, v)"},
    {"take_along_dim(x, indices, dim=None)", take_along_dim,
     "gather, with broadcasting along the other dimensions: it applies what argsort or argmax "
     "gave.",
     "x = [[3, 1, 2]]; take_along_dim(x, argsort(x), 1)", TAKES_ALL,
     "take_along_dim(x, k[None], 1)"},
    {},
};
