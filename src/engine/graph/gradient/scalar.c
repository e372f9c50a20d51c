/* The gradient rules of the scalar ops. For a holomorphic f the rule is cotangent * conj(f'), and
 * a real f is the same with nothing to conjugate. */
#include <math.h>

#include "engine/graph/gradient.h"
#include "engine/graph/graph.h"

static Node *plus(Graph *graph, Node *x, double addend)
{
    return node_add(graph, x, node_float(graph, addend));
}

static Node *one_minus(Graph *graph, Node *x)
{
    return node_sub(graph, node_integer(graph, 1), x);
}

static Node *square(Graph *graph, Node *x)
{
    return node_mul(graph, x, x);
}

/* 1 - x^2, without the cancellation near 1. */
static Node *one_minus_square(Graph *graph, Node *x)
{
    return node_mul(graph, one_minus(graph, x), plus(graph, x, 1));
}

static Node *zero_where(Graph *graph, Node *condition, Node *x)
{
    return node_where(graph, condition, node_integer(graph, 0), x);
}

/* x, with 1 for 0. A divisor must be made safe before a selection drops the quotient, or the
 * gradient of this gradient would meet 0 * inf. */
static Node *never_zero(Graph *graph, Node *x)
{
    return node_replace(graph, x, 0, 1);
}

/* (cos(pi x) - sinc(x)) / x cancels near 0, where its series takes over. */
static Node *sinc_slope(Graph *graph, Node *x, Node *sinc)
{
    static const double series[] = {1.0 / 518918400, -1.0 / 3991680, 1.0 / 45360,
                                    -1.0 / 840,      1.0 / 30,       -1.0 / 3};
    Node *near = node_less(graph, node_abs(graph, x), node_float(graph, 0.1));
    Node *angle = node_scale(graph, x, M_PI);
    Node *small = zero_where(graph, node_unary(graph, OP_NOT, near), angle);
    Node *sum = node_float(graph, series[0]), *squared = square(graph, small);
    for (int term = 1; term < COUNT_OF(series); term++)
        sum = plus(graph, node_mul(graph, sum, squared), series[term]);
    Node *far = node_div(graph, node_sub(graph, node_unary(graph, OP_COS, angle), sinc),
                         never_zero(graph, x));
    return node_where(graph, near, node_scale(graph, node_mul(graph, sum, small), M_PI), far);
}

static Node *gaussian(Graph *graph, Node *x, double height)
{
    return node_scale(graph, node_unary(graph, OP_EXP, node_neg(graph, square(graph, x))), height);
}

/* The derivative of a unary op at x, where it has the value y. Null if there is no rule. */
static Node *slope(Graph *graph, ScalarOp op, Node *x, Node *y)
{
    switch (op) {
    case OP_SQRT: return node_div(graph, node_float(graph, 0.5), y);
    case OP_RSQRT: return node_scale(graph, node_mul(graph, square(graph, y), y), -0.5);
    case OP_EXP: return y;
    case OP_EXP2: return node_scale(graph, y, M_LN2);
    case OP_EXPM1: return node_unary(graph, OP_EXP, x);
    case OP_LOG: return node_reciprocal(graph, x);
    case OP_LOG2: return node_div(graph, node_float(graph, M_LOG2E), x);
    case OP_LOG10: return node_div(graph, node_float(graph, M_LOG10E), x);
    case OP_LOG1P: return node_reciprocal(graph, plus(graph, x, 1));
    case OP_SIN: return node_unary(graph, OP_COS, x);
    case OP_COS: return node_neg(graph, node_unary(graph, OP_SIN, x));
    case OP_TAN: return plus(graph, square(graph, y), 1);
    case OP_ASIN: return node_unary(graph, OP_RSQRT, one_minus_square(graph, x));
    case OP_ACOS: return node_neg(graph, slope(graph, OP_ASIN, x, y));
    case OP_ATAN: return node_reciprocal(graph, plus(graph, square(graph, x), 1));
    case OP_SINH: return node_unary(graph, OP_COSH, x);
    case OP_COSH: return node_unary(graph, OP_SINH, x);
    case OP_TANH: return one_minus_square(graph, y);
    case OP_ASINH: return node_unary(graph, OP_RSQRT, plus(graph, square(graph, x), 1));
    case OP_ACOSH: /* two roots, whose cuts together are that of acosh */
        return node_mul(graph, node_unary(graph, OP_RSQRT, plus(graph, x, -1)),
                        node_unary(graph, OP_RSQRT, plus(graph, x, 1)));
    case OP_ATANH: return node_reciprocal(graph, one_minus_square(graph, x));
    case OP_SIGMOID: return node_mul(graph, y, one_minus(graph, y));
    case OP_SINC: return sinc_slope(graph, x, y);
    case OP_ERF: return gaussian(graph, x, M_2_SQRTPI);
    case OP_ERFC: return gaussian(graph, x, -M_2_SQRTPI);
    case OP_LGAMMA: return node_unary(graph, OP_DIGAMMA, x);
    case OP_DIGAMMA: return node_unary(graph, OP_TRIGAMMA, x);
    case OP_FACTORIAL: return node_mul(graph, y, node_unary(graph, OP_DIGAMMA, plus(graph, x, 1)));
    case OP_CIS: return node_mul(graph, y, node_bare(graph, number_complex(0, 1)));
    default: return nullptr;
    }
}

/* 0 ** 0 and x ** 0 are flat, though the formulas say nan. */
static Node *power_slope(Graph *graph, Node *node, int input)
{
    Node *base = node->inputs[0], *exponent = node->inputs[1];
    if (input == 0) {
        Node *lower = plus(graph, never_zero(graph, exponent), -1);
        if (exponent->kind == NODE_CONSTANT && exponent->rank == 0 &&
            number_truth(exponent->number))
            lower = plus(graph, node_bare(graph, exponent->number), -1);
        return node_mul(graph, exponent, node_binary(graph, OP_POW, base, lower));
    }
    Node *flat =
        node_binary(graph, OP_AND, node_is_zero(graph, base),
                    node_binary(graph, OP_LE, node_integer(graph, 0), node_real(graph, exponent)));
    Node *safe = node_where(graph, flat, node_integer(graph, 1), base);
    return node_mul(graph, node, node_unary(graph, OP_LOG, safe));
}

/* The derivative of a binary op by one of its inputs. Null if there is no rule. */
static Node *partial_slope(Graph *graph, Node *node, int input)
{
    Node *own = node->inputs[input], *other = node->inputs[1 - input];
    switch (node->op) {
    case OP_MUL: return other;
    case OP_POW: return power_slope(graph, node, input);
    case OP_REMAINDER: return node_neg(graph, node_binary(graph, OP_FLOOR_DIVIDE, other, own));
    case OP_FMOD: return node_neg(graph, node_unary(graph, OP_TRUNC, node_div(graph, other, own)));
    case OP_COPYSIGN:
        return node_mul(graph, node_unary(graph, OP_SIGN, own), node_unary(graph, OP_SIGN, node));
    case OP_HYPOT: return node_div(graph, own, never_zero(graph, node));
    case OP_SQUARED_HYPOT: return node_add(graph, own, own);
    case OP_ATAN2: {
        Node *radius = never_zero(graph, node_binary(graph, OP_HYPOT, own, other));
        Node *turn = node_div(graph, node_div(graph, other, radius), radius);
        return input == 0 ? turn : node_neg(graph, turn);
    }
    case OP_LOGADDEXP: return node_unary(graph, OP_SIGMOID, node_sub(graph, own, other));
    case OP_POLAR:
        return input == 0 ? node_unary(graph, OP_CIS, other) : slope(graph, OP_CIS, own, node);
    default: return nullptr;
    }
}

/* The loser gets nothing, and a tie shares. */
static Node *share_of_extreme(Graph *graph, const Node *node, Node *cotangent, int input)
{
    Node *own = node->inputs[input], *other = node->inputs[1 - input];
    Node *loses =
        node->op == OP_MAXIMUM ? node_less(graph, own, other) : node_less(graph, other, own);
    Node *ties = node_equal(graph, own, other);
    return zero_where(graph, loses,
                      node_where(graph, ties, node_scale(graph, cotangent, 0.5), cotangent));
}

/* Only the part of the cotangent that turns z around the circle counts. */
static Node *gradient_of_direction(Graph *graph, Node *node, Node *cotangent)
{
    Node *turn = node_imag(graph, node_mul(graph, node_conj(graph, node), cotangent));
    Node *radius = never_zero(graph, node_abs(graph, node->inputs[0]));
    return node_mul(graph, slope(graph, OP_CIS, nullptr, node), node_div(graph, turn, radius));
}

static Node *gradient_of_quotient(Graph *graph, Node *node, Node *cotangent, int input)
{
    Node *scaled = node_div(graph, cotangent, node_conj(graph, node->inputs[1]));
    return input == 0 ? scaled : node_neg(graph, node_mul(graph, scaled, node_conj(graph, node)));
}

Node *gradient_of_scalar_op(Graph *graph, Node *node, Node *cotangent, int input)
{
    Node *x = node->inputs[0], *zero = node_integer(graph, 0);
    switch (node->op) {
    case OP_ADD: return cotangent;
    case OP_SUB: return input == 0 ? cotangent : node_neg(graph, cotangent);
    case OP_NEG: return node_neg(graph, cotangent);
    case OP_DIV: return gradient_of_quotient(graph, node, cotangent, input);
    case OP_ABS: return node_mul(graph, cotangent, node_unary(graph, OP_SIGN, x));
    case OP_SIGN:
        return node_is_complex(x) ? gradient_of_direction(graph, node, cotangent) : nullptr;
    case OP_MAXIMUM:
    case OP_MINIMUM: return share_of_extreme(graph, node, cotangent, input);
    case OP_WHERE:
        return input == 1 ? node_where(graph, x, cotangent, zero)
                          : node_where(graph, x, zero, cotangent);
    case OP_FLOOR_DIVIDE:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_ROUND:
    case OP_TRUNC: return nullptr;
    default: break;
    }
    if (input == 0 && (node->op == OP_REMAINDER || node->op == OP_FMOD))
        return cotangent;
    if (input == 1 && node->op == OP_COPYSIGN)
        return nullptr;
    Node *derivative = node->input_count == 1 ? slope(graph, node->op, x, node)
                                              : partial_slope(graph, node, input);
    if (!derivative)
        return node_fail(graph, "there is no gradient for %s", scalar_ops[node->op].name);
    return node_mul(graph, cotangent, node_conj(graph, derivative));
}
