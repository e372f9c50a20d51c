/* Conversions between dtypes, and between a complex number and its parts. */
#include <math.h>

#include "engine/graph/graph.h"
#include "engine/graph/promotion.h"

static Node *retype(Graph *graph, NodeKind kind, Node *x, Dtype dtype)
{
    return node_new_like(graph, kind, dtype, x, &x, 1);
}

/* Kernels saturate only to whole lanes; the narrower integers are clamped from there. */
static Node *saturate(Graph *graph, Node *x, Dtype dtype)
{
    Node *whole = retype(graph, NODE_CAST, x, dtype_widened(dtype));
    Node *low = node_bare(graph, number_integer(dtype_minimum(dtype)));
    Node *high = node_bare(graph, number_integer(dtype_maximum(dtype)));
    Node *clamped =
        node_binary(graph, OP_MINIMUM, node_binary(graph, OP_MAXIMUM, whole, low), high);
    return retype(graph, NODE_CAST, clamped, dtype);
}

Node *node_cast(Graph *graph, Node *x, Dtype dtype)
{
    if (x->dtype == dtype && !x->bare)
        return x;
    if (node_is_complex(x) && !dtype_is_complex(dtype)) {
        if (dtype == DTYPE_BOOL)
            return node_settle(graph, node_truth(graph, x));
        if (!graph->warned_of_imaginary && !graph_failed(graph))
            context_warn("converting complex values to %s discards their imaginary parts",
                         dtype_name(dtype));
        graph->warned_of_imaginary = true;
        return node_cast(graph, node_real(graph, x), dtype);
    }
    if (x->kind == NODE_CONSTANT) {
        Number number = x->bare ? x->number : number_cast(dtype, x->number);
        return node_constant(graph, number, dtype, x);
    }
    if (dtype_is_inexact(x->dtype) && dtype_category(dtype) == CATEGORY_INTEGRAL &&
        dtype != dtype_widened(dtype))
        return saturate(graph, x, dtype);
    return retype(graph, NODE_CAST, x, dtype);
}

Node *node_inexact(Graph *graph, Node *x)
{
    return x->bare ? x
                   : promotion_cast(graph, x, context_inexact(graph->context, x->dtype), nullptr);
}

Node *node_widen(Graph *graph, Node *x)
{
    if (x->bare || !dtype_is_inexact(x->dtype))
        return x;
    return promotion_cast(graph, x, dtype_widened(x->dtype), nullptr);
}

Node *node_narrow(Graph *graph, Node *x, Dtype dtype)
{
    return x->bare ? x : node_cast(graph, x, dtype);
}

Node *node_double(Graph *graph, Node *x)
{
    return node_cast(graph, x, node_is_complex(x) ? DTYPE_COMPLEX128 : DTYPE_FLOAT64);
}

static Node *part_of(Graph *graph, NodeKind part, Node *z)
{
    if (z->bare)
        return node_float(graph, part == NODE_REAL ? z->number.real : z->number.imag);
    return retype(graph, part, z, dtype_to_real(z->dtype));
}

Node *node_real(Graph *graph, Node *z)
{
    return node_is_complex(z) ? part_of(graph, NODE_REAL, z) : z;
}

Node *node_imag(Graph *graph, Node *z)
{
    if (node_is_complex(z))
        return part_of(graph, NODE_IMAG, z);
    return z->bare ? node_bare(graph, number_cast(z->dtype, number_integer(0)))
                   : node_zeros_like(graph, z);
}

Node *node_conj(Graph *graph, Node *z)
{
    if (!node_is_complex(z))
        return z;
    if (z->bare)
        return node_bare(graph, number_complex(z->number.real, -z->number.imag));
    if (z->kind == NODE_CONJ && !z->value)
        return z->inputs[0];
    return retype(graph, NODE_CONJ, z, z->dtype);
}
