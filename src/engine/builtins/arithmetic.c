/* The operators as functions, rounding, and other plain elementwise arithmetic. */
#include <float.h>
#include <math.h>

#include "engine/builtins/families.h"

static Node *widened_to(Graph *graph, Node *x, Dtype dtype)
{
    return x->bare ? x : node_cast(graph, x, dtype_widened(dtype));
}

/* x + alpha * other, or minus. The product is formed in the dtype of the sum, where it cannot wrap
 * or round as it might in other's own. */
static Value combine(const Call *call, ScalarOp op, Node *x, Node *other)
{
    Graph *graph = call->graph;
    Node *alpha = argument_operand(call, 2);
    if (alpha->bare && number_is_exact(alpha->number) && alpha->number.integer == 1)
        return value_of_node(node_binary(graph, op, x, other));
    if (other->bare)
        return value_of_node(node_binary(graph, op, x, node_mul(graph, other, alpha)));
    Dtype dtype = node_result_type(graph, (Node *[]){x, other, alpha}, 3),
          wide = dtype_widened(dtype);
    other = node_cast(graph, other, node_is_complex(other) ? wide : dtype_to_real(wide));
    x = widened_to(graph, x, dtype);
    Node *sum = node_binary(graph, op, x, node_mul(graph, other, alpha));
    return value_of_node(node_cast(graph, sum, dtype));
}

static Value add_or_subtract(const Call *call)
{
    Node *x = argument_operand(call, 0);
    return combine(call, call->builtin->variant, x, argument_operand(call, 1));
}

static Value subtract_from(const Call *call)
{
    Node *x = argument_operand(call, 0);
    return combine(call, OP_SUB, argument_operand(call, 1), x);
}

static Value divide(const Call *call)
{
    static const char *const modes[] = {"floor", "trunc", nullptr};
    Graph *graph = call->graph;
    Node *x = argument_operand(call, 0), *y = argument_operand(call, 1);
    if (!argument_given(call, 2))
        return value_of_node(node_div(graph, x, y));
    if (argument_choice(call, 2, modes) == 0)
        return value_of_node(node_binary(graph, OP_FLOOR_DIVIDE, x, y));
    Dtype dtype = node_result_type(graph, (Node *[]){x, y}, 2);
    if (dtype_is_inexact(dtype)) {
        /* Rounded to 16 bits first, a quotient could reach the next whole number. */
        Node *quotient = node_div(graph, widened_to(graph, x, dtype), widened_to(graph, y, dtype));
        return value_of_node(node_narrow(graph, node_unary(graph, OP_TRUNC, quotient), dtype));
    }
    Node *multiple = node_sub(graph, x, node_binary(graph, OP_FMOD, x, y));
    return value_of_node(node_binary(graph, OP_FLOOR_DIVIDE, multiple, y));
}

static Node *square(Graph *graph, Node *x)
{
    return node_binary(graph, OP_POW, x, node_integer(graph, 2));
}

static Node *fraction(Graph *graph, Node *x)
{
    x = node_inexact(graph, x);
    return node_sub(graph, x, node_unary(graph, OP_TRUNC, x));
}

static Node *radians(Graph *graph, Node *x)
{
    return node_scale(graph, x, M_PI / 180);
}

static Node *degrees(Graph *graph, Node *x)
{
    return node_scale(graph, x, 180 / M_PI);
}

static Node *least_multiple(Graph *graph, Node *x, Node *y)
{
    Node *divisor = node_binary(graph, OP_GCD, x, y);
    divisor = node_where(graph, node_truth(graph, divisor), divisor, node_integer(graph, 1));
    return node_abs(graph, node_mul(graph, node_binary(graph, OP_FLOOR_DIVIDE, x, divisor), y));
}

/* Rounds integers to a multiple of 10^digits, with none of their 64 bits lost to a float. Where
 * that multiple would wrap around, `saturated` stands in for it. */
static Node *round_integers(Graph *graph, Node *x, int64_t digits, Node *saturated)
{
    Node *unit = node_binary(graph, OP_POW, node_integer(graph, 10), node_integer(graph, digits));
    Node *rest = node_binary(graph, OP_REMAINDER, x, unit), *below = node_sub(graph, x, rest);
    Node *parity = node_binary(graph, OP_REMAINDER, node_binary(graph, OP_FLOOR_DIVIDE, x, unit),
                               node_integer(graph, 2));
    Node *goes_up =
        node_binary(graph, OP_LT, node_sub(graph, unit, rest), node_add(graph, rest, parity));
    if (x->bare)
        return number_truth(goes_up->number) ? node_add(graph, below, unit) : below;
    Node *rounded = node_where(graph, goes_up, node_add(graph, below, unit), below);
    Node *fits = node_binary(graph, OP_EQ, goes_up, node_binary(graph, OP_LT, x, rounded));
    return node_where(graph, fits, rounded, saturated);
}

static Value round_to_decimals(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_operand(call, 0);
    int64_t decimals = argument_integer(call, 1);
    if (decimals == 0 || (decimals > 0 && !dtype_is_inexact(x->dtype)))
        return value_of_node(node_unary(graph, OP_ROUND, x));
    Node *wide = x->bare || dtype_is_inexact(x->dtype) ? node_widen(graph, node_inexact(graph, x))
                                                       : node_cast(graph, x, DTYPE_FLOAT64);
    Node *unit = node_float(graph, fmin(pow(10, fabs((double)decimals)), DBL_MAX));
    Node *scaled = node_binary(graph, decimals > 0 ? OP_MUL : OP_DIV, wide, unit);
    Node *whole = node_unary(graph, OP_ROUND, scaled);
    Node *rounded = node_binary(graph, decimals > 0 ? OP_DIV : OP_MUL, whole, unit);
    /* What is too large to scale has no such decimals to lose. */
    rounded = node_where(graph, node_is_finite(graph, scaled), rounded, wide);
    rounded = x->bare && !dtype_is_inexact(x->dtype) ? node_unary(graph, OP_ROUND, rounded)
                                                     : node_narrow(graph, rounded, x->dtype);
    bool is_long = x->dtype == DTYPE_INT64 || x->dtype == DTYPE_UINT64;
    bool holds_unit = decimals >= (x->bare ? -38 : -18);
    return value_of_node(is_long && holds_unit ? round_integers(graph, x, -decimals, rounded)
                                               : rounded);
}

static Node *bound(Graph *graph, ScalarOp op, Node *x, Node *limit)
{
    Node *bounded = node_binary(graph, op, x, limit);
    if (!node_is_traced(graph, bounded))
        return bounded;
    /* On the limit itself x takes the whole gradient, where maximum() would share it. */
    return node_where(graph, node_equal(graph, x, limit), x, bounded);
}

static Value clamp(const Call *call)
{
    Node *x = argument_operand(call, 0);
    if (!argument_given(call, 1) && !argument_given(call, 2))
        return call_fail(call, "needs min, max or both");
    if (argument_given(call, 1))
        x = bound(call->graph, OP_MAXIMUM, x, argument_operand(call, 1));
    if (argument_given(call, 2))
        x = bound(call->graph, OP_MINIMUM, x, argument_operand(call, 2));
    return value_of_node(x);
}

/* Measures from the nearer end, so that both ends come out exactly. */
static Value interpolate(const Call *call)
{
    Graph *graph = call->graph;
    Node *given[3];
    for (int index = 0; index < 3; index++)
        given[index] = argument_operand(call, index);
    Dtype dtype = context_inexact(call->context, node_result_type(graph, given, 3));
    Node *start = widened_to(graph, given[0], dtype), *end = widened_to(graph, given[1], dtype);
    Node *weight =
        widened_to(graph, given[2], node_is_complex(given[2]) ? dtype : dtype_to_real(dtype));
    Node *near_start = node_less(graph, node_abs(graph, weight), node_float(graph, 0.5));
    Node *way =
        node_where(graph, near_start, weight, node_sub(graph, weight, node_integer(graph, 1)));
    Node *from = near_start->bare ? number_truth(near_start->number) ? start : end
                                  : node_where(graph, near_start, start, end);
    Node *result = node_add(graph, from, node_mul(graph, way, node_sub(graph, end, start)));
    return value_of_node(node_narrow(graph, result, dtype));
}

static Node *finite_part(const Call *call, Node *x)
{
    Graph *graph = call->graph;
    double largest = dtype_largest(x->dtype);
    const double defaults[] = {0, largest, -largest};
    Node *tests[] = {node_is_nan(graph, x), node_equal(graph, x, node_float(graph, INFINITY)),
                     node_equal(graph, x, node_float(graph, -INFINITY))};
    for (int index = 0; index < COUNT_OF(tests); index++) {
        double value =
            argument_given(call, 1 + index) ? argument_real(call, 1 + index) : defaults[index];
        x = node_where(graph, tests[index], node_float(graph, value), x);
    }
    return x;
}

static Value make_finite(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_operand(call, 0);
    if (node_is_complex(x))
        return value_of_node(node_complex(graph, finite_part(call, node_real(graph, x)),
                                          finite_part(call, node_imag(graph, x))));
    return value_of_node(dtype_is_inexact(x->dtype) ? finite_part(call, x) : x);
}

#define TAKES_REAL_NUMBERS (TAKES_INTEGRAL | TAKES_FLOATING)

const Builtin arithmetic_builtins[] = {
    {"add(x, other, *, alpha=1)", add_or_subtract, "x + alpha * other.", "add([1, 2], 10)",
     TAKES_ALL, .variant = OP_ADD},
    {"sub(x, other, *, alpha=1)", add_or_subtract, "x - alpha * other.", "sub([1, 2], 10)",
     TAKES_NUMBERS, .alias = "subtract", .variant = OP_SUB},
    {"rsub(x, other, *, alpha=1)", subtract_from, "other - alpha * x.", "rsub([1, 2], 10)",
     TAKES_NUMBERS},
    {"mul(x, other)", call_binary, "x * other. A real factor scales each part of a complex one.",
     "mul([1, 2], 1j)", TAKES_ALL, .alias = "multiply", .variant = OP_MUL},
    {"div(x, other, *, rounding_mode=None)", divide,
     "x / other; rounding_mode \"floor\" or \"trunc\" gives whole quotients.", "div([1, 2], 4)",
     TAKES_ALL, .alias = "divide"},
    {"floor_divide(x, other)", call_binary, "x // other: the quotient, rounded down.",
     "floor_divide([7, -7], 2)", TAKES_REAL_NUMBERS, "floor_divide(x, abs(y) + 1)",
     .variant = OP_FLOOR_DIVIDE},
    {"remainder(x, other)", call_binary, "x % other, which has the sign of other.",
     "remainder([7, -7], 3)", TAKES_REAL_NUMBERS, "remainder(x, abs(y) + 1)",
     .variant = OP_REMAINDER},
    {"fmod(x, other)", call_binary, "The remainder that has the sign of x.", "fmod([7, -7], 3)",
     TAKES_REAL_NUMBERS, "fmod(x, abs(y) + 1)", .variant = OP_FMOD},
    {"pow(x, exponent)", call_binary, "x ** exponent, also written x ^ exponent.",
     "pow([2, 3], 10)", TAKES_ALL, "pow(x, y) if is_complex(x) else pow(abs(x), abs(y))",
     .variant = OP_POW},
    {"neg(x)", call_unary, "-x.", "neg([1, -2])", TAKES_NUMBERS, .alias = "negative",
     .variant = OP_NEG},
    {"square(x)", call_unary, "x ** 2.", "square(1+2j)", TAKES_ALL, .unary = square},
    {"reciprocal(x)", call_unary, "1 / x.", "reciprocal([2, 4j])", TAKES_ALL,
     .unary = node_reciprocal},
    {"sign(x)", call_unary, "-1, 0 or 1, and nan for nan; sgn() of a complex number.",
     "sign([-3, 0, 2])", TAKES_ALL, .variant = OP_SIGN},
    {"maximum(x, other)", call_binary, "The greater of each pair; nan if either is.",
     "maximum([1, 5], [3, 2])", TAKES_REAL, .variant = OP_MAXIMUM},
    {"minimum(x, other)", call_binary, "The lesser of each pair; nan if either is.",
     "minimum([1, 5], [3, 2])", TAKES_REAL, .variant = OP_MINIMUM},
    {"clamp(x, min=None, max=None)", clamp, "Limits each element to a range.",
     "clamp([-5, 1, 5], 0, 2)", TAKES_REAL, "clamp(x, 0, 1)", .alias = "clip"},
    {"lerp(x, end, weight)", interpolate, "x + weight * (end - x), exact at both ends.",
     "lerp(0, 10, [0.25, 1])", TAKES_ALL, "lerp(x, y, 0.25)"},
    {"floor(x)", call_unary, "Rounds down.", "floor([-1.5, 1.5])", TAKES_REAL, .variant = OP_FLOOR},
    {"ceil(x)", call_unary, "Rounds up.", "ceil([-1.5, 1.5])", TAKES_REAL, .variant = OP_CEIL},
    {"round(x, decimals=0)", round_to_decimals, "Rounds to the nearest, and halves to even.",
     "round([0.5, 1.5]); round(pi, 2)", TAKES_REAL},
    {"trunc(x)", call_unary, "Rounds toward zero.", "trunc([-1.5, 1.5])", TAKES_REAL,
     .variant = OP_TRUNC},
    {"frac(x)", call_unary, "x - trunc(x).", "frac([-1.25, 2.5])", TAKES_REAL, .unary = fraction},
    {"copysign(x, other)", call_binary, "The magnitude of x with the sign of other.",
     "copysign([1, 2], -0.0)", TAKES_REAL, .variant = OP_COPYSIGN},
    {"hypot(x, other)", call_binary, "sqrt(x**2 + other**2), with no overflow on the way.",
     "hypot(3, 4)", TAKES_REAL, .variant = OP_HYPOT},
    {"gcd(x, other)", call_binary, "The greatest common divisor.", "gcd(12, 18)", TAKES_INTEGRAL,
     .variant = OP_GCD},
    {"lcm(x, other)", call_binary, "The least common multiple.", "lcm(4, 6)", TAKES_INTEGRAL,
     .binary = least_multiple},
    {"nan_to_num(x, nan=0.0, posinf=None, neginf=None)", make_finite,
     "Replaces nan and the infinities, by default with 0 and the extreme finite values.",
     "nan_to_num([nan, 1, inf], posinf=9)", TAKES_ALL},
    {"deg2rad(x)", call_unary, "Degrees to radians.", "deg2rad(180)", TAKES_ALL, .unary = radians},
    {"rad2deg(x)", call_unary, "Radians to degrees.", "rad2deg(pi)", TAKES_ALL, .unary = degrees},
    {},
};
