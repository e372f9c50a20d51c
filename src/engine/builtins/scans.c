/* Running totals, differences and integrals along one dimension. */
#include <inttypes.h>
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/arrange.h"
#include "engine/graph/scan.h"

/* The variant is the Scan. Without a dim there must be no doubt which is meant. */
static Value cumulative(const Call *call)
{
    Graph *graph = call->graph;
    Scan scan = call->builtin->variant;
    Node *x = argument_tensor(call, 0);
    if (!argument_given(call, 1) && x->rank > 1)
        return call_fail(call, "shape %s needs a dim, or flatten() first", SHAPE_TEXT(x));
    int dim = argument_given(call, 1) ? argument_dim(call, 1, x->rank) : 0;
    Dtype dtype = scan <= SCAN_PROD ? argument_dtype(call, 2, DTYPE_NONE) : DTYPE_NONE;
    if (dtype == DTYPE_NONE)
        return value_of_node(node_scan(graph, scan, x, dim));
    return value_of_node(
        node_cast(graph, node_scan(graph, scan, node_cast(graph, x, dtype), dim), dtype));
}

/* One number stands for a whole slice, as in NumPy. */
static Node *read_edge(const Call *call, int index, Node *x, int dim)
{
    Node *edge = argument_operand(call, index);
    if (edge->rank > 0)
        return edge;
    Dims shape = node_dims(x);
    shape.at[dim] = 1;
    Dtype dtype = node_result_type(call->graph, (Node *[]){x, edge}, 2);
    return node_broadcast(call->graph, argument_tensor_as(call, index, dtype), &shape);
}

static Value diff(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    int64_t order = argument_integer(call, 1);
    int dim = argument_dim(call, 2, x->rank);
    if (x->rank == 0)
        return call_fail(call, "needs at least one dimension");
    if (order < 0)
        return call_fail(call, "n cannot be negative, as %" PRId64 " is", order);

    Node *parts[3];
    int count = 0;
    if (argument_given(call, 3))
        parts[count++] = read_edge(call, 3, x, dim);
    parts[count++] = x;
    if (argument_given(call, 4))
        parts[count++] = read_edge(call, 4, x, dim);
    if (count > 1 && order > 0)
        x = node_concat(graph, parts, count, dim);
    for (; order > 0 && !graph_failed(graph) && x->shape[dim] > 0; order--) {
        x = node_with_previous(graph, x->dtype == DTYPE_BOOL ? OP_NE : OP_SUB, x, dim);
        context_interrupted(call->context);
    }
    return value_of_node(x);
}

/* The distances between the points, shaped to meet y along `dim`. */
static Node *read_spacing(const Call *call, const Node *y, int dim)
{
    Graph *graph = call->graph;
    Node *points = argument_tensor(call, 1);
    if (points->rank == 1)
        for (int later = dim + 1; later < y->rank; later++)
            points = node_unsqueeze(graph, points, -1);
    int own_dim = dim - (y->rank - points->rank);
    if (own_dim < 0 || points->shape[own_dim] != y->shape[dim]) {
        call_fail(call, "x must have a point for each of the %" PRId64 " values along dim %d",
                  y->shape[dim], dim);
        return node_poison;
    }
    return node_with_previous(graph, OP_SUB, node_widen(graph, node_inexact(graph, points)),
                              own_dim);
}

enum { WORTH_ONE_SUM = 1 << 14 };

/* The area for a spacing of 1, in which each inner element is read once. */
static Node *with_halved_ends(Graph *graph, Node *y, int dim)
{
    Node *inner = node_slice(graph, y, dim, 1, y->shape[dim] - 2, 1);
    Node *ends = node_add(graph, node_select(graph, y, dim, 0), node_select(graph, y, dim, -1));
    return node_add(graph, node_sum(graph, inner, dim_bit(dim), false),
                    node_scale(graph, ends, 0.5));
}

static Value trapezoid(const Call *call)
{
    Graph *graph = call->graph;
    Node *y = argument_tensor(call, 0);
    int dim = argument_dim(call, 3, y->rank);
    bool has_points = argument_given(call, 1), has_step = argument_given(call, 2);
    if (y->rank == 0)
        return call_fail(call, "needs at least one dimension");
    if (has_points && has_step)
        return call_fail(call, "takes x or dx, not both");

    Node *given =
        has_points || has_step ? argument_operand(call, 2 - has_points) : node_integer(graph, 1);
    if (has_step && given->rank > 0)
        return call_fail(call, "dx must be one number, not shape %s", SHAPE_TEXT(given));
    Dtype dtype = context_inexact(call->context, node_result_type(graph, (Node *[]){y, given}, 2));
    Node *widths = has_points ? read_spacing(call, y, dim) : given;
    y = node_cast(graph, y, dtype_widened(dtype));
    if (!has_points && y->count >= WORTH_ONE_SUM && y->shape[dim] > 2)
        return value_of_node(
            node_cast(graph, node_mul(graph, with_halved_ends(graph, y, dim), given), dtype));
    Node *heights = node_with_previous(graph, OP_ADD, y, dim);
    Node *areas = node_mul(graph, heights, widths);
    if (call->context->failed)
        return value_none();
    Node *total = node_sum(graph, areas, dim_bit(dim + areas->rank - y->rank), false);
    return value_of_node(node_cast(graph, node_scale(graph, total, 0.5), dtype));
}

/* Whole periods are counted, rather than corrections added up, so no error gathers on the way. */
static Value unwrap(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = node_inexact(graph, argument_tensor(call, 0));
    int dim = argument_dim(call, 2, x->rank);
    double period = argument_given(call, 3) ? argument_real(call, 3) : 2 * M_PI;
    double threshold = argument_given(call, 1) ? argument_real(call, 1) : period / 2;
    if (node_is_complex(x) || x->rank == 0)
        return call_fail(call, "needs a sequence of real phases");
    if (!(period > 0))
        return call_fail(call, "the period must be positive");
    if (x->count == 0)
        return value_of_node(x);
    Node *phase = node_widen(graph, x), *steps = node_with_previous(graph, OP_SUB, phase, dim);

    /* A jump of exactly half a period is left as it is. */
    Node *size = node_abs(graph, steps);
    Node *excess =
        node_sub(graph, node_div(graph, size, node_float(graph, period)), node_float(graph, 0.5));
    Node *turns = node_binary(graph, OP_COPYSIGN, node_unary(graph, OP_CEIL, excess), steps);
    turns = node_where(graph, node_less(graph, size, node_float(graph, threshold)),
                       node_integer(graph, 0), turns);
    turns = node_pad(graph, node_cumsum(graph, turns, dim), dim, 1, 0, PAD_CONSTANT);
    return value_of_node(
        node_narrow(graph, node_sub(graph, phase, node_scale(graph, turns, period)), x->dtype));
}

const Builtin scan_builtins[] = {
    {"cumsum(x, dim=None, *, dtype=None)", cumulative,
     "The running sum along dim, which a vector need not name.", "cumsum([1, 2, 3])", TAKES_ALL,
     "cumsum(x, 1)", .variant = SCAN_SUM},
    {"cumprod(x, dim=None, *, dtype=None)", cumulative, "The running product.",
     "cumprod([1, 2, 3, 4])", TAKES_ALL, "cumprod(x[:3], 0)", .variant = SCAN_PROD},
    {"cummax(x, dim=None)", cumulative, "The greatest element so far: the values alone.",
     "cummax([1, 3, 2, 4])", TAKES_REAL, "cummax(x, 1)", .variant = SCAN_MAX,
     .indices_from = "argmax"},
    {"cummin(x, dim=None)", cumulative, "The least element so far: the values alone.",
     "cummin([3, 4, 1, 2])", TAKES_REAL, "cummin(x, 0)", .variant = SCAN_MIN,
     .indices_from = "argmin"},
    {"diff(x, n=1, dim=-1, prepend=None, append=None)", diff,
     "Each element less the one before it, n times over, after joining on prepend and append.",
     "diff([1, 4, 9, 16])", TAKES_ALL},
    {"trapezoid(y, x=None, *, dx=None, dim=-1)", trapezoid,
     "The integral by the trapezoidal rule, of values at the points x, or dx apart, or 1.",
     "t = linspace(0, 1, 5); trapezoid(t^2, t)", TAKES_ALL},
    {"unwrap(p, discont=None, dim=-1, *, period=None)", unwrap,
     "Removes the jumps from a phase by adding whole periods, of 2 pi unless given.",
     "unwrap([350, 355, 0, 5], period=360)", TAKES_REAL},
    {},
};
