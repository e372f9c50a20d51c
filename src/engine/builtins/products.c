/* Matrix products, and the sums of products that are made of them. */
#include <string.h>

#include "engine/builtins/families.h"
#include "engine/graph/einsum.h"
#include "engine/graph/matmul.h"

static Value wrong_shapes(const Call *call, const char *needed, const Node *left, const Node *right)
{
    return call_fail(call, "needs %s, not shapes %s and %s", needed, SHAPE_TEXT(left),
                     SHAPE_TEXT(right));
}

typedef enum Ranks { RANKS_ANY, RANKS_DOT, RANKS_MV, RANKS_MM, RANKS_BMM } Ranks;

static Value matmul(const Call *call)
{
    static const struct {
        int left, right;
        const char *needed;
    } ranks[] = {
        [RANKS_DOT] = {1, 1, "two vectors"},
        [RANKS_MV] = {2, 1, "a matrix and a vector"},
        [RANKS_MM] = {2, 2, "two matrices"},
        [RANKS_BMM] = {3, 3, "two batches of as many matrices"},
    };
    Node *left = argument_tensor(call, 0), *right = argument_tensor(call, 1);
    Ranks kind = call->builtin->variant;
    if (kind != RANKS_ANY && (left->rank != ranks[kind].left || right->rank != ranks[kind].right ||
                              (kind == RANKS_BMM && left->shape[0] != right->shape[0])))
        return wrong_shapes(call, ranks[kind].needed, left, right);
    return value_of_node(node_matmul(call->graph, left, right));
}

static Value vdot(const Call *call)
{
    Graph *graph = call->graph;
    Node *left = argument_tensor(call, 0), *right = argument_tensor(call, 1);
    if (left->count != right->count)
        return wrong_shapes(call, "as many elements on each side", left, right);
    left = node_conj(graph, node_flatten(graph, left));
    return value_of_node(node_matmul(graph, left, node_flatten(graph, right)));
}

static Value outer(const Call *call)
{
    Node *left = argument_tensor(call, 0), *right = argument_tensor(call, 1);
    if (left->rank != 1 || right->rank != 1)
        return wrong_shapes(call, "two vectors", left, right);
    return value_of_node(node_mul(call->graph, node_unsqueeze(call->graph, left, 1), right));
}

/* Sums over the paired dims; the left's other dims come before the right's. */
static Value contract(const Call *call, Node *left, Node *right, const Dims *paired)
{
    if (left->rank + right->rank - paired[0].count > MAX_RANK)
        return call_fail(call, "the operands have more than %d dimensions between them", MAX_RANK);
    Labelled terms[] = {{left}, {right}};
    DimSet summed[] = {0, 0};
    for (int index = 0; index < paired[0].count; index++) {
        int64_t sizes[2];
        for (int side = 0; side < 2; side++) {
            int dim = dim_resolve(call->context, paired[side].at[index], terms[side].node->rank);
            if (terms[side].node->rank == 0 || summed[side] & dim_bit(dim))
                return call_fail(call, "dim %d cannot be summed over", dim);
            summed[side] |= dim_bit(dim);
            terms[side].labels[dim] = (uint8_t)index;
            sizes[side] = terms[side].node->shape[dim];
        }
        if (sizes[0] != sizes[1] && sizes[0] != 1 && sizes[1] != 1)
            return call_fail(call, "cannot multiply shapes %s and %s: %lld != %lld",
                             SHAPE_TEXT(left), SHAPE_TEXT(right), (long long)sizes[0],
                             (long long)sizes[1]);
    }
    uint8_t labels[MAX_RANK];
    int rank = 0;
    for (int side = 0; side < 2; side++) {
        for (int dim = 0; dim < terms[side].node->rank; dim++) {
            if (summed[side] & dim_bit(dim))
                continue;
            labels[rank] = terms[side].labels[dim] = (uint8_t)(paired[0].count + rank);
            rank++;
        }
    }
    return value_of_node(node_einsum(call->graph, terms, 2, labels, rank));
}

static Value inner(const Call *call)
{
    Node *left = argument_operand(call, 0), *right = argument_operand(call, 1);
    if (left->rank == 0 || right->rank == 0)
        return value_of_node(node_mul(call->graph, left, right));
    if (left->shape[left->rank - 1] != right->shape[right->rank - 1])
        return wrong_shapes(call, "last dimensions of one size", left, right);
    return contract(call, left, right, (Dims[]){{1, {-1}}, {1, {-1}}});
}

/* One side of tensordot's dims. A list inside a tuple has already become a vector. */
static Dims listed_dims(const Call *call, Value list)
{
    if (list.kind != VALUE_TENSOR || list.tensor->rank != 1) {
        Call with_list = *call;
        with_list.arguments = (Value[]){call->arguments[0], call->arguments[1], list};
        return argument_integers(&with_list, 2);
    }
    Dims dims = {};
    for (int64_t index = 0; index < list.tensor->count && !call->context->failed; index++) {
        Value dim = value_of_node(node_select(call->graph, list.tensor, 0, index));
        dims_append(call->context, &dims, argument_item_integer(call, 2, dim));
    }
    return dims;
}

static Value tensordot(const Call *call)
{
    Node *left = argument_tensor(call, 0), *right = argument_tensor(call, 1);
    Value dims = call->arguments[2];
    Dims paired[2] = {{0}, {0}};
    if (dims.kind != VALUE_TUPLE) {
        int64_t count = argument_integer(call, 2);
        if (count < 0 || count > left->rank || count > right->rank)
            return call_fail(call, "cannot sum over %lld dimensions of shapes %s and %s",
                             (long long)count, SHAPE_TEXT(left), SHAPE_TEXT(right));
        for (int index = 0; index < count; index++) {
            paired[0].at[paired[0].count++] = left->rank - count + index;
            paired[1].at[paired[1].count++] = index;
        }
        return contract(call, left, right, paired);
    }
    for (int side = 0; side < 2 && dims.tuple->count == 2; side++)
        paired[side] = listed_dims(call, dims.tuple->items[side]);
    if (dims.tuple->count != 2 || paired[0].count != paired[1].count)
        return call_fail(call, "dims must be a count, or two lists of as many dims");
    return contract(call, left, right, paired);
}

/* x with each of `rank` dimensions in turn at place `side` of a pair, beside one of size 1. */
static Node *interleave(Graph *graph, Node *x, int rank, int side, Dims *shape)
{
    Dims pairs = {};
    for (int dim = 0; dim < rank; dim++) {
        int own = dim - rank + x->rank;
        int64_t size = own < 0 ? 1 : x->shape[own];
        dims_append(graph->context, &pairs, side == 0 ? size : 1);
        dims_append(graph->context, &pairs, side == 1 ? size : 1);
        if (ckd_mul(&shape->at[dim], side == 0 ? 1 : shape->at[dim], size))
            return node_fail(graph, "kron: the result would be too large");
    }
    return node_reshape(graph, x, &pairs);
}

static Value kron(const Call *call)
{
    Graph *graph = call->graph;
    Node *left = argument_operand(call, 0), *right = argument_operand(call, 1);
    if (left->rank == 0 || right->rank == 0)
        return value_of_node(node_mul(graph, left, right));
    Dims shape = {left->rank > right->rank ? left->rank : right->rank};
    left = interleave(graph, left, shape.count, 0, &shape);
    right = interleave(graph, right, shape.count, 1, &shape);
    return value_of_node(node_reshape(graph, node_mul(graph, left, right), &shape));
}

static Value cross(const Call *call)
{
    Graph *graph = call->graph;
    Node *operands[] = {argument_tensor(call, 0), argument_tensor(call, 1)};
    int rank = operands[0]->rank > operands[1]->rank ? operands[0]->rank : operands[1]->rank;
    int dim = argument_dim(call, 2, rank) - rank; /* from the end, as broadcasting counts */
    for (int side = 0; side < 2; side++)
        if (rank == 0 || operands[side]->rank < -dim ||
            operands[side]->shape[operands[side]->rank + dim] != 3)
            return wrong_shapes(call, "3 elements along dim", operands[0], operands[1]);
    Dtype dtype = node_result_type(graph, operands, 2);
    if (dtype == DTYPE_BOOL)
        return call_fail(call, "booleans cannot be subtracted");

    Node *left[3], *right[3], *parts[3];
    for (int axis = 0; axis < 3; axis++) {
        left[axis] = node_as_factor(graph, node_slice(graph, operands[0], dim, axis, 1, 1), dtype);
        right[axis] = node_as_factor(graph, node_slice(graph, operands[1], dim, axis, 1, 1), dtype);
    }
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        Node *ahead = node_mul(graph, left[next], right[last]);
        Node *part = node_sub(graph, ahead, node_mul(graph, left[last], right[next]));
        parts[axis] = node_from_factors(graph, part, dtype);
    }
    return value_of_node(node_concat(graph, parts, 3, dim));
}

static Value trace(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    if (x->rank < 2)
        return call_fail(call, "needs a matrix or a batch of them, not shape %s", SHAPE_TEXT(x));
    Node *diagonal = node_diagonal(call->graph, x, 0, -2, -1);
    return value_of_node(node_sum(call->graph, diagonal, dim_bit(x->rank - 2), false));
}

static Value einsum(const Call *call)
{
    const char *equation = argument_string(call, 0);
    Nodes operands = argument_tensors(call, 1);
    if (call->context->failed)
        return value_none();
    /* With one term, a list is the operand itself, unless it holds just one tensor. */
    const Tuple *given = call->arguments[1].tuple;
    if (!strchr(equation, ',') && given->count == 1 && given->items[0].kind == VALUE_TUPLE &&
        (operands.count != 1 || given->items[0].tuple->items[0].kind != VALUE_TENSOR)) {
        Node *operand = value_to_node(call->graph, given->items[0]);
        return value_of_node(node_einsum_equation(call->graph, equation, &operand, 1));
    }
    return value_of_node(node_einsum_equation(call->graph, equation, operands.at, operands.count));
}

const Builtin product_builtins[] = {
    {"matmul(x, other)", matmul,
     "The matrix product, x @ other, of vectors, matrices or broadcast batches of matrices.",
     "matmul([[1, 2], [3, 4]], [1, 1j])", TAKES_ALL, "matmul(x, a)"},
    {"mm(x, mat2)", matmul, "The product of two matrices.", "mm([[1, 2], [3, 4]], eye(2))",
     TAKES_ALL, "mm(x, y.mH)", .variant = RANKS_MM},
    {"bmm(x, mat2)", matmul, "The products of two batches of as many matrices.",
     "bmm(ones(2, 1, 3), ones(2, 3, 2))", TAKES_ALL, "bmm(x[:, None, :], y[:, :, None])",
     .variant = RANKS_BMM},
    {"mv(x, vec)", matmul, "The product of a matrix and a vector.", "mv([[1, 2], [3, 4]], [1, -1])",
     TAKES_ALL, "mv(x, v)", .variant = RANKS_MV},
    {"dot(x, tensor)", matmul, "The sum of the products of two vectors, neither conjugated.",
     "dot([1, 2j], [3, 4j])", TAKES_ALL, "dot(v, w)", .variant = RANKS_DOT},
    {"vdot(x, other)", vdot, "The sum of conj(x) * other over all elements, whatever the shapes.",
     "vdot([1, 2j], [3, 4j])", TAKES_ALL},
    {"inner(x, other)", inner, "Sums of products along the last dimension of each operand.",
     "inner([[1, 2], [3, 4]], [1, 10])", TAKES_ALL},
    {"outer(x, vec2)", outer, "The matrix of every product of the elements of two vectors.",
     "outer([1, 2], [1, 10, 100])", TAKES_ALL, "outer(v, w)"},
    {"kron(x, other)", kron,
     "The Kronecker product: a copy of other, scaled, for each element of x.",
     "kron(eye(2), [[0, 1], [1, 0]])", TAKES_ALL, "kron(x, y[:2, :2])"},
    {"cross(x, other, dim=-1)", cross, "The cross products of the 3-vectors along dim.",
     "cross([1, 0, 0], [0, 1, 0])", TAKES_NUMBERS, "cross([v, w, v], [w, w * w, v * w], dim=0)"},
    {"tensordot(a, b, dims=2)", tensordot,
     "Sums of products over the last dims dimensions of a and the first of b, or over two lists of "
     "dimensions.",
     "tensordot(ones(2, 3), ones(4, 3), dims=([1], [1]))", TAKES_ALL, "tensordot(x, a, dims=1)"},
    {"einsum(equation, *operands)", einsum,
     "Sums of products in Einstein's notation, computed as matrix products in a cheap order.",
     "einsum(\"ij,j->i\", [[1, 2], [3, 4]], [1, 10])", TAKES_ALL,
     "einsum(\"ij,jk,k->i\", x, a, v)"},
    {"trace(x)", trace, "The sum of the diagonal of a matrix, or of each in a batch.",
     "trace([[1, 2], [3, 4]])", TAKES_ALL, "trace(a)"},
    {},
};
