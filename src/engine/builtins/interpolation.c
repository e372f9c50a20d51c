/* Curves through points: straight lines between them, and polynomials. */
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/arrange.h"
#include "engine/graph/generate.h"
#include "engine/graph/linalg.h"
#include "engine/graph/matmul.h"
#include "engine/graph/sort.h"

static Dtype inexact_type(Graph *graph, Node *const *operands, int count)
{
    return context_inexact(graph->context, node_result_type(graph, operands, count));
}

/* Sorts the knots within one period, and repeats the last before it and the first after it. */
static void wrap_knots(Graph *graph, Node **knots, Node **values, Node *period)
{
    Node *wrapped = node_binary(graph, OP_REMAINDER, *knots, period);
    Node *order = node_argsort(graph, wrapped, 0, false);
    *values = node_pad(graph, node_take(graph, *values, order), 0, 1, 1, PAD_CIRCULAR);
    wrapped = node_take(graph, wrapped, order);
    Node *parts[] = {
        node_sub(graph, node_slice(graph, wrapped, 0, wrapped->count - 1, 1, 1), period), wrapped,
        node_add(graph, node_slice(graph, wrapped, 0, 0, 1, 1), period)};
    *knots = node_concat(graph, parts, 3, 0);
}

/* Outside the knots it holds the first and the last value. */
static Node *interpolate(Graph *graph, Node *x, Node *knots, Node *values)
{
    /* Segment s ends at knot s. The two outer ones are level. */
    Node *segment = node_search(graph, knots, x, true);
    Node *widths = node_replace(graph, node_with_previous(graph, OP_SUB, knots, 0), 0, 1);
    Node *zero = node_integer(graph, 0);
    Node *slopes = node_div(graph, node_with_previous(graph, OP_SUB, values, 0), widths);
    Node *slope = node_take(graph, node_pad(graph, slopes, 0, 1, 1, PAD_CONSTANT), segment);
    Node *start = node_take(graph, node_pad(graph, knots, 0, 1, 0, PAD_REPLICATE), segment);
    Node *base = node_take(graph, node_pad(graph, values, 0, 1, 0, PAD_REPLICATE), segment);
    Node *offset = node_sub(graph, x, start), *rise = node_mul(graph, slope, offset);

    /* No rise on a knot, whatever the next value, nor beside an infinite value, nor far outside. */
    Node *is_level =
        node_binary(graph, OP_OR, node_equal(graph, offset, zero), node_is_infinite(graph, x));
    is_level =
        node_binary(graph, OP_OR, node_binary(graph, OP_AND, is_level, node_is_nan(graph, rise)),
                    node_is_infinite(graph, base));
    return node_add(graph, base, node_where(graph, is_level, zero, rise));
}

static Value interp(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_operand(call, 0), *knots = argument_tensor(call, 1);
    Node *values = argument_tensor(call, 2);
    if (node_is_complex(x) || node_is_complex(knots))
        return call_fail(call, "x and xp must be real");
    if (knots->rank != 1 || knots->count == 0 || !node_same_shape(knots, values))
        return call_fail(call, "xp and fp must be vectors of one length, not shapes %s and %s",
                         SHAPE_TEXT(knots), SHAPE_TEXT(values));
    Dtype dtype = inexact_type(graph, (Node *[]){x, knots, values}, 3);
    /* Integer abscissae, such as time stamps, may need every digit. */
    Dtype along =
        dtype_is_inexact(knots->dtype) ? dtype_to_real(dtype_widened(dtype)) : DTYPE_FLOAT64;
    x = node_cast(graph, x, along);
    knots = node_cast(graph, knots, along);
    values = node_cast(graph, values, dtype_widened(dtype));
    if (argument_given(call, 5)) {
        double period = fabs(argument_real(call, 5));
        if (!(period > 0))
            return call_fail(call, "the period must not be zero");
        x = node_binary(graph, OP_REMAINDER, x, node_float(graph, period));
        wrap_knots(graph, &knots, &values, node_float(graph, period));
    } else if (node_any_now(graph, node_less(graph, node_with_previous(graph, OP_SUB, knots, 0),
                                             node_integer(graph, 0)))) {
        return call_fail(call, "xp must be in increasing order");
    }
    Node *result = interpolate(graph, x, knots, values);
    if (argument_given(call, 3))
        result = node_where(graph, node_less(graph, x, node_select(graph, knots, 0, 0)),
                            argument_operand(call, 3), result);
    if (argument_given(call, 4))
        result = node_where(graph, node_less(graph, node_select(graph, knots, 0, -1), x),
                            argument_operand(call, 4), result);
    return value_of_node(node_cast(graph, result, dtype));
}

static Value polyval(const Call *call)
{
    Graph *graph = call->graph;
    Node *coefficients = argument_tensor(call, 0), *x = argument_operand(call, 1);
    if (coefficients->rank == 0)
        return call_fail(call, "p must be a sequence of coefficients");
    Dtype dtype = node_result_type(graph, (Node *[]){coefficients, x}, 2);
    coefficients = node_as_factor(graph, coefficients, dtype);
    x = node_as_factor(graph, x, dtype);
    if (graph_failed(graph))
        return value_none();
    Node *sum = node_zeros_like(graph, x);
    for (int64_t index = 0; index < coefficients->shape[0] && !graph_failed(graph); index++)
        sum = node_add(graph, index ? node_mul(graph, sum, x) : sum,
                       node_select(graph, coefficients, 0, index));
    return value_of_node(node_from_factors(graph, sum, dtype));
}

static Value polyfit(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0), *y = argument_tensor(call, 1);
    int64_t degree = argument_integer(call, 2);
    if (x->rank != 1 || x->count == 0 || y->rank < 1 || y->rank > 2 || y->shape[0] != x->count)
        return call_fail(call,
                         "needs a vector x and as many values, or rows, in y, not shapes %s and %s",
                         SHAPE_TEXT(x), SHAPE_TEXT(y));
    if (degree < 0 || degree == INT64_MAX)
        return call_fail(call, "deg cannot be %lld", (long long)degree);
    Dtype dtype = inexact_type(graph, (Node *[]){x, y}, 2);
    Node *exponents = node_flip(graph, node_range(graph, x->device, degree + 1), dim_bit(0));
    x = node_unsqueeze(graph, node_as_factor(graph, x, dtype), 1);
    y = node_as_factor(graph, y, dtype);
    Node *powers = node_binary(graph, OP_POW, x, exponents);
    if (argument_given(call, 4)) {
        Node *weights = node_as_factor(graph, argument_tensor(call, 4), dtype);
        if (weights->rank != 1 || weights->count != x->count)
            return call_fail(call, "w must have one weight for each x, not shape %s",
                             SHAPE_TEXT(weights));
        powers = node_mul(graph, powers, node_unsqueeze(graph, weights, 1));
        y = node_mul(graph, y, y->rank == 2 ? node_unsqueeze(graph, weights, 1) : weights);
    }
    double rcond = argument_given(call, 3) ? argument_real(call, 3) : -1;
    return value_of_node(
        node_cast(graph, node_least_squares(graph, "polyfit", powers, y, rcond), dtype));
}

const Builtin interpolation_builtins[] = {
    {"interp(x, xp, fp, left=None, right=None, period=None)", interp,
     "Linear interpolation at x between the points (xp, fp), whose xp increase.",
     "interp([0.5, 3], [0, 1, 2], [0, 10, 40])", TAKES_ALL,
     "interp(real(x), linspace(-3, 3, n), v)"},
    {"polyval(p, x)", polyval, "The polynomial with coefficients p, highest power first, at x.",
     "polyval([1, 0, -2], [0, 1, 2])", TAKES_ALL, "polyval(v[:3], x)"},
    {"polyfit(x, y, deg, rcond=None, *, w=None)", polyfit,
     "The coefficients, highest power first, of the polynomial that fits y at x by least squares; "
     "w multiplies the residuals.",
     "round(polyfit([0, 1, 2, 3], [1, 6, 17, 34], 2))", TAKES_ALL,
     "polyfit(linspace(-1, 1, n), v, 2)"},
    {},
};
