/* Roots, exponentials, logarithms, trigonometry, special functions and activations. */
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/gradient.h"

static Node *relu(Graph *graph, Node *x)
{
    if (x->dtype == DTYPE_BOOL)
        return x;
    Node *zero = node_integer(graph, 0);
    /* At 0 the gradient is 0, where maximum() would give a half. */
    if (node_is_traced(graph, x))
        return node_where(graph, node_binary(graph, OP_LE, x, zero), zero, x);
    return node_binary(graph, OP_MAXIMUM, x, zero);
}

static Node *real_argument(const Call *call, Node *x)
{
    if (node_is_complex(x))
        call_fail(call, "is not defined for %s", dtype_name(x->dtype));
    return node_inexact(call->graph, x);
}

/* erfc and sigmoid keep the small values on the negative side, which 1 + erf and 1 + tanh lose. */
static Value gelu(const Call *call)
{
    static const char *const approximations[] = {"none", "tanh", nullptr};
    Graph *graph = call->graph;
    Node *given = real_argument(call, argument_operand(call, 0)), *x = node_widen(graph, given);
    Node *gate;
    if (argument_choice(call, 1, approximations) == 0) {
        gate = node_scale(graph, node_unary(graph, OP_ERFC, node_scale(graph, x, -M_SQRT1_2)), 0.5);
    } else {
        Node *cube = node_binary(graph, OP_POW, x, node_integer(graph, 3));
        Node *inner = node_add(graph, x, node_scale(graph, cube, 0.044715));
        gate = node_unary(graph, OP_SIGMOID, node_scale(graph, inner, M_2_SQRTPI * M_SQRT2));
    }
    return value_of_node(node_narrow(graph, node_mul(graph, x, gate), given->dtype));
}

enum { PROBABILITIES, LOGARITHMS };

static Value softmax(const Call *call)
{
    Graph *graph = call->graph;
    Node *given =
        real_argument(call, argument_tensor_as(call, 0, argument_dtype(call, 2, DTYPE_NONE)));
    DimSet dims = dim_bit(argument_dim(call, 1, given->rank));
    if (given->count == 0)
        return value_of_node(given);
    Node *x = node_widen(graph, given);
    Node *peak = node_reduce(graph, REDUCE_MAX, node_detach(graph, x), dims, true);
    Node *shifted = node_sub(graph, x, peak), *weights = node_unary(graph, OP_EXP, shifted);
    Node *total = node_sum(graph, weights, dims, true);
    Node *result = call->builtin->variant == LOGARITHMS
                       ? node_sub(graph, shifted, node_unary(graph, OP_LOG, total))
                       : node_div(graph, weights, total);
    return value_of_node(node_narrow(graph, result, given->dtype));
}

const Builtin elementary_builtins[] = {
    {"sqrt(x)", call_unary, "The principal square root.", "sqrt(-4); sqrt([4, 9])", TAKES_ALL,
     .variant = OP_SQRT},
    {"rsqrt(x)", call_unary, "1 / sqrt(x).", "rsqrt(4)", TAKES_ALL, .variant = OP_RSQRT},
    {"exp(x)", call_unary, "e ** x.", "exp(1j * pi)", TAKES_ALL, .variant = OP_EXP},
    {"exp2(x)", call_unary, "2 ** x.", "exp2(10)", TAKES_ALL, .variant = OP_EXP2},
    {"expm1(x)", call_unary, "exp(x) - 1, accurate near 0.", "expm1(1e-20)", TAKES_ALL,
     .variant = OP_EXPM1},
    {"log(x)", call_unary, "The natural logarithm.", "log(-1)", TAKES_ALL, .alias = "ln",
     .variant = OP_LOG},
    {"log2(x)", call_unary, "The logarithm to base 2.", "log2(1024)", TAKES_ALL,
     .variant = OP_LOG2},
    {"log10(x)", call_unary, "The logarithm to base 10.", "log10(1000)", TAKES_ALL,
     .variant = OP_LOG10},
    {"log1p(x)", call_unary, "log(1 + x), accurate near 0.", "log1p(1e-20)", TAKES_ALL,
     .variant = OP_LOG1P},
    {"sin(x)", call_unary, "The sine of an angle in radians.", "sin(pi / 2)", TAKES_ALL,
     .variant = OP_SIN},
    {"cos(x)", call_unary, "The cosine of an angle in radians.", "cos(pi)", TAKES_ALL,
     .variant = OP_COS},
    {"tan(x)", call_unary, "The tangent of an angle in radians.", "tan(1)", TAKES_ALL,
     .variant = OP_TAN},
    {"asin(x)", call_unary, "The inverse sine.", "asin(1)", TAKES_ALL, .alias = "arcsin",
     .variant = OP_ASIN},
    {"acos(x)", call_unary, "The inverse cosine.", "acos(-1)", TAKES_ALL, .alias = "arccos",
     .variant = OP_ACOS},
    {"atan(x)", call_unary, "The inverse tangent.", "4 * atan(1)", TAKES_ALL, .alias = "arctan",
     .variant = OP_ATAN},
    {"atan2(y, other)", call_binary, "The angle of the point (other, y), from -pi to pi.",
     "atan2(1, -1)", TAKES_REAL, .alias = "arctan2", .variant = OP_ATAN2},
    {"sinh(x)", call_unary, "The hyperbolic sine.", "sinh(1)", TAKES_ALL, .variant = OP_SINH},
    {"cosh(x)", call_unary, "The hyperbolic cosine.", "cosh(1)", TAKES_ALL, .variant = OP_COSH},
    {"tanh(x)", call_unary, "The hyperbolic tangent.", "tanh(1)", TAKES_ALL, .variant = OP_TANH},
    {"asinh(x)", call_unary, "The inverse hyperbolic sine.", "asinh(1)", TAKES_ALL,
     .alias = "arcsinh", .variant = OP_ASINH},
    {"acosh(x)", call_unary, "The inverse hyperbolic cosine.", "acosh(2)", TAKES_ALL,
     .alias = "arccosh", .variant = OP_ACOSH},
    {"atanh(x)", call_unary, "The inverse hyperbolic tangent.", "atanh(0.5)", TAKES_ALL,
     .alias = "arctanh", .variant = OP_ATANH},
    {"sigmoid(x)", call_unary, "1 / (1 + exp(-x)).", "sigmoid(0)", TAKES_ALL,
     .variant = OP_SIGMOID},
    {"sinc(x)", call_unary, "sin(pi * x) / (pi * x), and 1 at 0.", "sinc([0, 0.5])", TAKES_ALL,
     .variant = OP_SINC},
    {"erf(x)", call_unary, "The error function.", "erf(1)", TAKES_REAL, .variant = OP_ERF},
    {"erfc(x)", call_unary, "1 - erf(x), accurate for large x.", "erfc(10)", TAKES_REAL,
     .variant = OP_ERFC},
    {"lgamma(x)", call_unary, "The logarithm of the gamma function's magnitude.", "lgamma(0.5)",
     TAKES_REAL, .variant = OP_LGAMMA},
    {"digamma(x)", call_unary, "The derivative of lgamma.", "digamma(1)", TAKES_REAL,
     .variant = OP_DIGAMMA},
    {"factorial(x)", call_unary, "gamma(x + 1); exact for a bare integer up to 33.",
     "factorial(25)", TAKES_REAL, "factorial(abs(x))", .variant = OP_FACTORIAL},
    {"logaddexp(x, other)", call_binary, "log(exp(x) + exp(other)), with no overflow on the way.",
     "logaddexp(1000, 1000)", TAKES_ALL, .variant = OP_LOGADDEXP},
    {"relu(x)", call_unary, "maximum(x, 0).", "relu([-1, 2])", TAKES_REAL, .unary = relu},
    {"gelu(x, approximate=\"none\")", gelu,
     "x times the normal distribution function at x; approximate=\"tanh\" gives the form used in "
     "GPT-2.",
     "gelu([-1, 1])", TAKES_REAL},
    {"softmax(x, dim=-1, dtype=None)", softmax, "exp(x), scaled to sum to 1 along a dim.",
     "softmax([1, 2, 3])", TAKES_REAL, .variant = PROBABILITIES},
    {"log_softmax(x, dim=-1, dtype=None)", softmax,
     "log(softmax(x)), accurate for small probabilities.", "log_softmax([0, 1000])", TAKES_REAL,
     .variant = LOGARITHMS},
    {},
};
