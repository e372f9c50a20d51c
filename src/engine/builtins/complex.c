/* Making complex numbers and taking them apart. */
#include "engine/builtins/families.h"

/* Whether x's memory can be shown under another dtype: a gradient could not follow it there. */
static bool can_reinterpret(const Call *call, Node *x)
{
    return !node_is_pending(x) && !node_is_traced(call->graph, x) && tensor_is_contiguous(x->value);
}

static Value reinterpret(const Call *call, const Node *x, Dtype dtype, const Dims *shape)
{
    Tensor *tensor = tensor_wrap(call->context, x->value->buffer, dtype, shape->count, shape->at);
    if (tensor)
        tensor->offset = x->value->offset * dtype_size(x->dtype) / dtype_size(dtype);
    return value_of_node(node_of_tensor(call->graph, tensor));
}

static Value view_as_real(const Call *call)
{
    Graph *graph = call->graph;
    Node *z = argument_tensor(call, 0);
    Dims shape = node_dims(z);
    if (!node_is_complex(z))
        return call_fail(call, "needs a complex tensor, not %s", dtype_name(z->dtype));
    if (can_reinterpret(call, z) && dims_append(call->context, &shape, 2))
        return reinterpret(call, z, dtype_to_real(z->dtype), &shape);
    Node *parts[] = {node_real(graph, z), node_imag(graph, z)};
    return value_of_node(node_stack(graph, parts, 2, -1));
}

static Value view_as_complex(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = node_inexact(graph, argument_tensor(call, 0));
    if (x->rank == 0 || x->shape[x->rank - 1] != 2)
        return call_fail(call, "needs a last dimension of size 2, not shape %s", SHAPE_TEXT(x));
    Dtype dtype = dtype_to_complex(x->dtype);
    if (can_reinterpret(call, x) && x->value->offset % 2 == 0 && dtype_to_real(dtype) == x->dtype) {
        Dims shape = dims_of(x->rank - 1, x->shape);
        return reinterpret(call, x, dtype, &shape);
    }
    return value_of_node(
        node_complex(graph, node_select(graph, x, -1, 0), node_select(graph, x, -1, 1)));
}

const Builtin complex_builtins[] = {
    {"complex(real, imag=0)", call_binary, "Complex numbers from their two parts.",
     "complex([1, 2], [3, 4])", TAKES_REAL, "complex(x, y)", .binary = node_complex},
    {"polar(abs, angle)", call_binary, "Complex numbers from magnitudes and angles in radians.",
     "polar([1, 2], [0, pi/2])", TAKES_REAL, .variant = OP_POLAR},
    {"real(z)", call_unary, "The real part.", "real(3+4j)", TAKES_ALL, .unary = node_real},
    {"imag(z)", call_unary, "The imaginary part; zeros for a real tensor.", "imag(3+4j)", TAKES_ALL,
     .unary = node_imag},
    {"conj(z)", call_unary, "The complex conjugate.", "conj(3+4j)", TAKES_ALL, .unary = node_conj},
    {"abs(z)", call_unary, "The magnitude.", "abs(3+4j)", TAKES_ALL, .alias = "absolute",
     .variant = OP_ABS},
    {"abs2(z)", call_unary, "The squared magnitude.", "abs2(3+4j)", TAKES_ALL, .unary = node_abs2},
    {"angle(z)", call_unary, "The phase in radians, from -pi to pi.", "angle(1j)", TAKES_ALL,
     .unary = node_angle},
    {"cis(angle)", call_unary, "exp(1j * angle): the point on the unit circle.", "cis([0, pi/2])",
     TAKES_ALL, .variant = OP_CIS},
    {"sgn(z)", call_unary, "z / abs(z), and 0 at 0.", "sgn(3+4j)", TAKES_ALL, .variant = OP_SIGN},
    {"view_as_real(z)", view_as_real, "The real and imaginary parts, along a new last dimension.",
     "view_as_real([1+2j, 3+4j])", TAKES_COMPLEX},
    {"view_as_complex(x)", view_as_complex,
     "Complex numbers from the pairs along a last dimension of size 2.",
     "view_as_complex([[1, 2], [3, 4]])", TAKES_REAL, "view_as_complex(stack((x, y), -1))"},
    {},
};
