/* Elementwise nodes. All of them broadcast and promote, and give a bare number when given only
 * bare numbers. */
#pragma once

#include "engine/graph/node.h"

/* PyTorch's result_type. If there is none, fails and gives float64. */
Dtype node_result_type(Graph *graph, Node *const *operands, int count);

/* Any unary or binary op of scalar_op.h up to OP_POLAR. One that exists only for floats turns
 * integers floating first; floor and its kin leave them alone. OP_ABS of a complex is real. */
Node *node_unary(Graph *graph, ScalarOp op, Node *x);
Node *node_binary(Graph *graph, ScalarOp op, Node *left, Node *right);

/* Whether it is an integer division or power, which a right operand below 1 may make an error. */
static inline bool op_can_fault(ScalarOp op, Dtype dtype)
{
    return op >= OP_FLOOR_DIVIDE && op <= OP_POW && !dtype_is_inexact(dtype);
}

/* The same for a NODE_APPLY, unless its right operand is known to be harmless. */
bool node_can_fault(const Node *node);

/* `condition` must be boolean. */
Node *node_where(Graph *graph, Node *condition, Node *if_true, Node *if_false);

/* Never bare. Complex to real keeps the real part, and says so once on stderr. */
Node *node_cast(Graph *graph, Node *x, Dtype dtype);

/* Integral and boolean tensors to the default dtype; others, and bare numbers, as they are. */
Node *node_inexact(Graph *graph, Node *x);

/* A composite on a 16-bit float widens to 32 bits, computes, and narrows to the dtype it began
 * with, so that it rounds once. Both leave bare numbers alone. */
Node *node_widen(Graph *graph, Node *x);
Node *node_narrow(Graph *graph, Node *x, Dtype dtype);

/* float64, or complex128 for a complex x. */
Node *node_double(Graph *graph, Node *x);

/* These take real input too. */
Node *node_real(Graph *graph, Node *z);
Node *node_imag(Graph *graph, Node *z);
Node *node_conj(Graph *graph, Node *z);
Node *node_abs2(Graph *graph, Node *z);
Node *node_angle(Graph *graph, Node *z);

Node *node_complex(Graph *graph, Node *real, Node *imag);

/* Boolean results, for every dtype. */
Node *node_truth(Graph *graph, Node *x);
Node *node_is_zero(Graph *graph, Node *x);
Node *node_is_nan(Graph *graph, Node *x);
Node *node_is_infinite(Graph *graph, Node *x);
Node *node_is_finite(Graph *graph, Node *x);
Node *node_is_close(Graph *graph, Node *x, Node *y, double rtol, double atol, bool equal_nan);

/* An inexact x, with `substitute` wherever it equals `unwanted`. */
Node *node_replace(Graph *graph, Node *x, double unwanted, double substitute);

/* The next numbers of the context's random stream: OP_RANDOM_BITS (uint64), OP_UNIFORM (in [0, 1))
 * or OP_NORMAL, in a dtype that is its own dtype_widened() and that the op has. */
Node *node_random(Graph *graph, ScalarOp op, Dtype dtype, Device device, const Dims *shape);

static inline Node *node_add(Graph *graph, Node *left, Node *right)
{
    return node_binary(graph, OP_ADD, left, right);
}

static inline Node *node_sub(Graph *graph, Node *left, Node *right)
{
    return node_binary(graph, OP_SUB, left, right);
}

static inline Node *node_mul(Graph *graph, Node *left, Node *right)
{
    return node_binary(graph, OP_MUL, left, right);
}

static inline Node *node_div(Graph *graph, Node *left, Node *right)
{
    return node_binary(graph, OP_DIV, left, right);
}

static inline Node *node_less(Graph *graph, Node *left, Node *right)
{
    return node_binary(graph, OP_LT, left, right);
}

static inline Node *node_equal(Graph *graph, Node *left, Node *right)
{
    return node_binary(graph, OP_EQ, left, right);
}

static inline Node *node_reciprocal(Graph *graph, Node *x)
{
    return node_div(graph, node_integer(graph, 1), x);
}

static inline Node *node_neg(Graph *graph, Node *x)
{
    return node_unary(graph, OP_NEG, x);
}

static inline Node *node_abs(Graph *graph, Node *x)
{
    return node_unary(graph, OP_ABS, x);
}

static inline Node *node_scale(Graph *graph, Node *x, double factor)
{
    return node_mul(graph, x, node_float(graph, factor));
}
