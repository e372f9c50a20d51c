/* The elementwise compositions that other compositions lean on: magnitudes, phases and tests. */
#include <math.h>

#include "engine/graph/graph.h"

Node *node_abs2(Graph *graph, Node *z)
{
    if (!node_is_complex(z))
        return node_mul(graph, z, z);
    return node_binary(graph, OP_SQUARED_HYPOT, node_real(graph, z), node_imag(graph, z));
}

Node *node_angle(Graph *graph, Node *z)
{
    if (node_is_complex(z))
        return node_binary(graph, OP_ATAN2, node_imag(graph, z), node_real(graph, z));
    Node *x = node_inexact(graph, z), *zero = node_float(graph, 0);
    Node *unless_negative = node_where(graph, node_is_nan(graph, x), x, zero);
    return node_where(graph, node_less(graph, x, zero), node_float(graph, M_PI), unless_negative);
}

Node *node_truth(Graph *graph, Node *x)
{
    if (x->dtype == DTYPE_BOOL)
        return x;
    return x->bare || node_is_complex(x) ? node_binary(graph, OP_NE, x, node_integer(graph, 0))
                                         : node_cast(graph, x, DTYPE_BOOL);
}

Node *node_is_zero(Graph *graph, Node *x)
{
    return node_equal(graph, x, node_integer(graph, 0));
}

Node *node_replace(Graph *graph, Node *x, double unwanted, double substitute)
{
    return node_where(graph, node_equal(graph, x, node_float(graph, unwanted)),
                      node_float(graph, substitute), x);
}

Node *node_is_nan(Graph *graph, Node *x)
{
    return node_binary(graph, OP_NE, x, x);
}

Node *node_is_infinite(Graph *graph, Node *x)
{
    if (node_is_complex(x))
        return node_binary(graph, OP_OR, node_is_infinite(graph, node_real(graph, x)),
                           node_is_infinite(graph, node_imag(graph, x)));
    if (!dtype_is_inexact(x->dtype))
        return node_is_nan(graph, x);
    return node_equal(graph, node_abs(graph, x), node_float(graph, INFINITY));
}

/* An infinity less itself is nan. */
Node *node_is_finite(Graph *graph, Node *x)
{
    Node *zero = dtype_is_inexact(x->dtype) ? node_sub(graph, x, x) : x;
    return node_equal(graph, zero, zero);
}

Node *node_is_close(Graph *graph, Node *x, Node *y, double rtol, double atol, bool equal_nan)
{
    Node *close = node_equal(graph, x, y);
    if (equal_nan)
        close =
            node_binary(graph, OP_OR, close,
                        node_binary(graph, OP_AND, node_is_nan(graph, x), node_is_nan(graph, y)));
    x = node_widen(graph, node_inexact(graph, x));
    y = node_widen(graph, node_inexact(graph, y));
    Node *error = node_abs(graph, node_sub(graph, x, y));
    Node *allowed =
        node_add(graph, node_scale(graph, node_abs(graph, y), rtol), node_float(graph, atol));
    Node *within = node_binary(graph, OP_AND, node_binary(graph, OP_LE, error, allowed),
                               node_is_finite(graph, error));
    return node_binary(graph, OP_OR, close, within);
}
