/* Comparisons, tests, selection, and logical and bitwise operations. */
#include "engine/builtins/families.h"
#include "engine/graph/mask.h"

static Node *greater(Graph *graph, Node *x, Node *other)
{
    return node_less(graph, other, x);
}

static Node *greater_or_equal(Graph *graph, Node *x, Node *other)
{
    return node_binary(graph, OP_LE, other, x);
}

static Value logical(const Call *call)
{
    Node *x = node_truth(call->graph, argument_operand(call, 0));
    Node *other = node_truth(call->graph, argument_operand(call, 1));
    return value_of_node(node_binary(call->graph, call->builtin->variant, x, other));
}

static Node *logical_not(Graph *graph, Node *x)
{
    return node_unary(graph, OP_NOT, node_truth(graph, x));
}

static Value where(const Call *call)
{
    if (argument_given(call, 1) != argument_given(call, 2))
        return call_fail(call, "needs both x and other, or neither");
    if (!argument_given(call, 1)) {
        Node *indices[MAX_RANK], *mask = node_truth(call->graph, argument_tensor(call, 0));
        int count = node_mask_indices(call->graph, mask, indices);
        return value_tuple_of_nodes(call->context, indices, count);
    }
    /* As in PyTorch, x.where(c, y) is where(c, x, y). */
    Node *condition = argument_operand(call, call->is_method);
    Node *if_true = argument_operand(call, !call->is_method);
    return value_of_node(node_where(call->graph, condition, if_true, argument_operand(call, 2)));
}

static Node *closeness(const Call *call)
{
    Node *x = argument_operand(call, 0), *other = argument_operand(call, 1);
    double rtol = argument_real(call, 2), atol = argument_real(call, 3);
    if (!(rtol >= 0 && atol >= 0))
        call_fail(call, "rtol and atol must not be negative");
    return node_is_close(call->graph, x, other, rtol, atol, argument_flag(call, 4));
}

static Value is_close(const Call *call)
{
    return value_of_node(closeness(call));
}

static Value all_true(const Call *call, Node *x)
{
    return value_boolean(!node_any_now(call->graph, logical_not(call->graph, x)));
}

static Value all_close(const Call *call)
{
    return all_true(call, closeness(call));
}

static Value equal(const Call *call)
{
    Node *x = argument_operand(call, 0), *other = argument_operand(call, 1);
    if (!node_same_shape(x, other))
        return value_boolean(false);
    return all_true(call, node_equal(call->graph, x, other));
}

const Builtin logic_builtins[] = {
    {"eq(x, other)", call_binary, "x == other.", "eq([1, 2], 2)", TAKES_ALL, .variant = OP_EQ},
    {"ne(x, other)", call_binary, "x != other.", "ne([1, 2], 2)", TAKES_ALL, .variant = OP_NE},
    {"lt(x, other)", call_binary, "x < other.", "lt([1, 2], 2)", TAKES_REAL, .variant = OP_LT},
    {"le(x, other)", call_binary, "x <= other.", "le([1, 2], 2)", TAKES_REAL, .variant = OP_LE},
    {"gt(x, other)", call_binary, "x > other.", "gt([2, 3], 2)", TAKES_REAL, .binary = greater},
    {"ge(x, other)", call_binary, "x >= other.", "ge([1, 2], 2)", TAKES_REAL,
     .binary = greater_or_equal},
    {"logical_and(x, other)", logical, "Whether both are not zero.", "logical_and([0, 2], 3)",
     TAKES_ALL, .variant = OP_AND},
    {"logical_or(x, other)", logical, "Whether either is not zero.", "logical_or([0, 2], 0)",
     TAKES_ALL, .variant = OP_OR},
    {"logical_xor(x, other)", logical, "Whether just one is not zero.", "logical_xor([0, 2], 3)",
     TAKES_ALL, .variant = OP_XOR},
    {"logical_not(x)", call_unary, "Whether each element is zero.", "logical_not([0, 2])",
     TAKES_ALL, .unary = logical_not},
    {"bitwise_and(x, other)", call_binary, "x & other.", "bitwise_and(12, 10)", TAKES_EXACT,
     .variant = OP_AND},
    {"bitwise_or(x, other)", call_binary, "x | other.", "bitwise_or(12, 10)", TAKES_EXACT,
     .variant = OP_OR},
    {"bitwise_xor(x, other)", call_binary, "Exclusive or, bit by bit; the operator ^ is the power.",
     "bitwise_xor(12, 10)", TAKES_EXACT, .variant = OP_XOR},
    {"bitwise_not(x)", call_unary, "~x.", "bitwise_not(uint8([1]))", TAKES_EXACT,
     .variant = OP_NOT},
    {"bitwise_left_shift(x, other)", call_binary, "x << other.", "bitwise_left_shift(1, [2, 3])",
     TAKES_INTEGRAL, .variant = OP_SHIFT_LEFT},
    {"bitwise_right_shift(x, other)", call_binary, "x >> other.", "bitwise_right_shift(16, [2, 3])",
     TAKES_INTEGRAL, .variant = OP_SHIFT_RIGHT},
    {"where(condition, x=None, other=None)", where,
     "x where the condition holds, and other elsewhere. With the condition alone, the indices at "
     "which it holds, as a vector for each dimension.",
     "where([True, False], 1, -1)", TAKES_ALL, "where(abs(x) > abs(y), x, y)"},
    {"isnan(x)", call_unary, "Whether either part is nan.", "isnan([1, nan])", TAKES_ALL,
     .unary = node_is_nan},
    {"isinf(x)", call_unary, "Whether either part is infinite.", "isinf([1, -inf])", TAKES_ALL,
     .unary = node_is_infinite},
    {"isfinite(x)", call_unary, "Whether both parts are finite.", "isfinite([1, nan, inf])",
     TAKES_ALL, .unary = node_is_finite},
    {"isclose(x, other, rtol=1e-05, atol=1e-08, equal_nan=False)", is_close,
     "Whether abs(x - other) <= atol + rtol * abs(other).", "isclose([1, 1.1], 1 + 1e-9)",
     TAKES_ALL},
    {"allclose(x, other, rtol=1e-05, atol=1e-08, equal_nan=False)", all_close,
     "Whether isclose() holds for every element.", "allclose([1, 2], [1, 2 + 1e-9])", TAKES_ALL,
     "tensor(allclose(x, y))"},
    {"equal(x, other)", equal, "Whether two tensors have the same shape and the same elements.",
     "equal([1, 2], [1.0, 2.0])", TAKES_ALL, "tensor(equal(x, y))"},
    {},
};
