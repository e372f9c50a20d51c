#include "engine/graph/bare.h"

#include "engine/core/number_text.h"
#include "engine/core/program.h"
#include "engine/math/scalar.h"

typedef __int128 Integer;

#define INTEGER_MIN ((Integer)((unsigned __int128)1 << 127))

/* clang-format off */
#define COMPLEX_FUNCTIONS(X)                                                                      \
    X(SIGN, sign) X(SQRT, sqrt) X(RSQRT, rsqrt) X(EXP, exp) X(EXP2, exp2) X(EXPM1, expm1)         \
    X(LOG, log) X(LOG2, log2) X(LOG10, log10) X(LOG1P, log1p) X(SIN, sin) X(COS, cos) X(TAN, tan) \
    X(ASIN, asin) X(ACOS, acos) X(ATAN, atan) X(SINH, sinh) X(COSH, cosh) X(TANH, tanh)           \
    X(ASINH, asinh) X(ACOSH, acosh) X(ATANH, atanh) X(SIGMOID, sigmoid) X(SINC, sinc)
#define REAL_FUNCTIONS(X)                                                                         \
    X(NEG, neg) X(ABS, abs) X(FLOOR, floor) X(CEIL, ceil) X(ROUND, round) X(TRUNC, trunc)         \
    X(ERF, erf) X(ERFC, erfc) X(LGAMMA, lgamma) X(DIGAMMA, digamma) X(TRIGAMMA, trigamma)         \
    X(FACTORIAL, factorial)
#define COMPLEX_OPERATORS(X) X(MUL, mul) X(DIV, div) X(POW, pow) X(LOGADDEXP, logaddexp)
#define REAL_OPERATORS(X)                                                                         \
    X(ADD, add) X(SUB, sub) X(FLOOR_DIVIDE, floor_divide) X(REMAINDER, remainder) X(FMOD, fmod)   \
    X(MAXIMUM, maximum) X(MINIMUM, minimum) X(COPYSIGN, copysign) X(HYPOT, hypot) X(ATAN2, atan2) \
    X(SQUARED_HYPOT, squared_hypot)
/* clang-format on */

#define AS_REAL(constant, name) [OP_##constant] = name##_f64,
#define AS_COMPLEX(constant, name) [OP_##constant] = name##_c128,

static double (*const real_functions[OP_COUNT])(double) = {COMPLEX_FUNCTIONS(AS_REAL)
                                                               REAL_FUNCTIONS(AS_REAL)};
static C128 (*const complex_functions[OP_COUNT])(C128) = {COMPLEX_FUNCTIONS(AS_COMPLEX)};
static double (*const real_operators[OP_COUNT])(double, double) = {COMPLEX_OPERATORS(AS_REAL)
                                                                       REAL_OPERATORS(AS_REAL)};
static C128 (*const complex_operators[OP_COUNT])(C128, C128) = {COMPLEX_OPERATORS(AS_COMPLEX)};

static Number fail(Context *context, const char *message)
{
    context_fail(context, "%s", message);
    return number_integer(0);
}

static Number refuse(Context *context, ScalarOp op, Category category)
{
    const char *kind = category == CATEGORY_COMPLEX ? "complex" : "floating";
    if (op == OP_LT || op == OP_LE || op == OP_MAXIMUM || op == OP_MINIMUM)
        return fail(context, "complex numbers have no order; compare abs() or real() of them");
    if (op >= OP_AND && op <= OP_SHIFT_RIGHT)
        context_fail(context, "bitwise operations are not defined for %s numbers", kind);
    else
        context_fail(context, "%s is not defined for %s numbers", scalar_ops[op].name, kind);
    return number_integer(0);
}

static Number of_complex(C128 z)
{
    return number_complex(z.re, z.im);
}

static C128 as_complex(Number number)
{
    return (C128){number_real(number), number_imag(number)};
}

static bool leaves_real_line(ScalarOp op, double x)
{
    switch (op) {
    case OP_SQRT:
    case OP_RSQRT:
    case OP_LOG:
    case OP_LOG2:
    case OP_LOG10: return x < 0;
    case OP_LOG1P: return x < -1;
    case OP_ACOSH: return x < 1;
    case OP_ASIN:
    case OP_ACOS:
    case OP_ATANH: return fabs(x) > 1;
    default: return false;
    }
}

static Number complex_unary(Context *context, ScalarOp op, C128 z)
{
    if (op == OP_NEG)
        return number_complex(-z.re, -z.im);
    if (op == OP_ABS)
        return number_float(hypot_f64(z.re, z.im));
    return complex_functions[op] ? of_complex(complex_functions[op](z))
                                 : refuse(context, op, CATEGORY_COMPLEX);
}

static Number real_unary(Context *context, ScalarOp op, double x)
{
    if (op == OP_CIS)
        return of_complex(cis_f64(x));
    if (leaves_real_line(op, x))
        return complex_unary(context, op, (C128){x, 0});
    if (!real_functions[op])
        return refuse(context, op, CATEGORY_FLOATING);
    double result = real_functions[op](x);
    bool whole = op >= OP_FLOOR && op <= OP_TRUNC && fabs(result) < 0x1p127;
    return whole ? number_integer((Integer)result) : number_float(result);
}

static Number factorial_of(Context *context, Integer n)
{
    if (n < 0)
        return fail(context, "a negative integer has no factorial");
    Integer product = 1;
    for (Integer factor = 2; factor <= n; factor++)
        if (ckd_mul(&product, product, factor))
            return number_float(factorial_f64((double)n));
    return number_integer(product);
}

static Number negated(Integer x)
{
    return x == INTEGER_MIN ? number_float(0x1p127) : number_integer(-x);
}

Number bare_unary(Context *context, ScalarOp op, Number x)
{
    if (x.category == CATEGORY_COMPLEX)
        return complex_unary(context, op, as_complex(x));
    if (x.category == CATEGORY_FLOATING)
        return real_unary(context, op, x.real);
    switch (op) {
    case OP_NEG: return negated(x.integer);
    case OP_ABS: return x.integer < 0 ? negated(x.integer) : x;
    case OP_SIGN: return number_integer((x.integer > 0) - (x.integer < 0));
    case OP_NOT:
        return x.category == CATEGORY_BOOLEAN ? number_boolean(!x.integer)
                                              : number_integer(~x.integer);
    case OP_FLOOR:
    case OP_CEIL:
    case OP_ROUND:
    case OP_TRUNC: return number_integer(x.integer);
    case OP_FACTORIAL: return factorial_of(context, x.integer);
    default: return real_unary(context, op, number_real(x));
    }
}

static Number complex_binary(Context *context, ScalarOp op, Number left, Number right)
{
    C128 a = as_complex(left), b = as_complex(right);
    if (op == OP_MUL && left.category != CATEGORY_COMPLEX)
        return number_complex(a.re * b.re, a.re * b.im);
    if ((op == OP_MUL || op == OP_DIV) && right.category != CATEGORY_COMPLEX)
        return number_complex(real_operators[op](a.re, b.re), real_operators[op](a.im, b.re));
    if (op == OP_POW && b.re == 0.5 && b.im == 0)
        return of_complex(sqrt_c128(a));
    switch (op) {
    case OP_ADD: return number_complex(a.re + b.re, a.im + b.im);
    case OP_SUB: return number_complex(a.re - b.re, a.im - b.im);
    case OP_EQ:
    case OP_NE: return number_boolean((a.re == b.re && a.im == b.im) == (op == OP_EQ));
    default:
        return complex_operators[op] ? of_complex(complex_operators[op](a, b))
                                     : refuse(context, op, CATEGORY_COMPLEX);
    }
}

static Number real_binary(Context *context, ScalarOp op, double a, double b)
{
    if (op == OP_POLAR)
        return of_complex(polar_f64(a, b));
    if (op == OP_POW && a < 0 && isfinite(a) && isfinite(b) && b != trunc(b))
        return complex_binary(context, op, number_complex(a, 0), number_float(b));
    double larger = fmax(fabs(a), fabs(b));
    if (op >= OP_FLOOR_DIVIDE && op <= OP_FMOD && larger > 0x1p53 && isfinite(larger)) {
        context_fail(context, "%s is a float past 2^53, so the digits that %s needs are lost",
                     number_text(number_float(larger)).text, op == OP_FLOOR_DIVIDE ? "//" : "%");
        return number_integer(0);
    }
    return real_operators[op] ? number_float(real_operators[op](a, b))
                              : refuse(context, op, CATEGORY_FLOATING);
}

static Number divide_integers(Context *context, ScalarOp op, Integer a, Integer b)
{
    if (b == 0)
        return fail(context, fault_message(FAULT_DIVISION_BY_ZERO));
    if (b == -1)
        return op == OP_FLOOR_DIVIDE ? negated(a) : number_integer(0);
    Integer quotient = a / b, rest = a - quotient * b;
    bool floors = op != OP_FMOD && rest != 0 && (rest < 0) != (b < 0);
    return number_integer(op == OP_FLOOR_DIVIDE ? quotient - floors : floors ? rest + b : rest);
}

static Number integer_power(Integer base, Integer exponent)
{
    Integer power = 1, square = base;
    bool exact = exponent >= 0;
    for (Integer rest = exponent; exact && rest; rest >>= 1)
        exact = !((rest & 1) && ckd_mul(&power, power, square)) &&
                !(rest > 1 && ckd_mul(&square, square, square));
    if (exact)
        return number_integer(power);
    double magnitude = (double)powl(fabsl((long double)base), (long double)exponent);
    return number_float(base < 0 && (exponent & 1) ? -magnitude : magnitude);
}

static Number shift(Context *context, ScalarOp op, Integer x, Integer count)
{
    if (count < 0)
        return fail(context, "cannot shift by a negative count");
    if (op == OP_SHIFT_RIGHT || x == 0)
        return number_integer(x >> (count > 127 ? 127 : count));
    Integer shifted;
    if (count < 127 && !ckd_mul(&shifted, x, (Integer)1 << count))
        return number_integer(shifted);
    return number_float(ldexp((double)x, count > 2000 ? 2000 : (int)count));
}

static Number common_divisor(Integer a, Integer b)
{
    while (b != 0 && b != -1) {
        Integer rest = a % b;
        a = b;
        b = rest;
    }
    return b ? number_integer(1) : a < 0 ? negated(a) : number_integer(a);
}

static Number integer_binary(Context *context, ScalarOp op, Number left, Number right)
{
    Integer a = left.integer, b = right.integer, result;
    Category category = left.category > right.category ? left.category : right.category;
    bool overflowed = true;
    switch (op) {
    case OP_ADD: overflowed = ckd_add(&result, a, b); break;
    case OP_SUB: overflowed = ckd_sub(&result, a, b); break;
    case OP_MUL: overflowed = ckd_mul(&result, a, b); break;
    case OP_FLOOR_DIVIDE:
    case OP_REMAINDER:
    case OP_FMOD: return divide_integers(context, op, a, b);
    case OP_POW: return integer_power(a, b);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return shift(context, op, a, b);
    case OP_GCD: return common_divisor(a, b);
    case OP_MAXIMUM: return (Number){category, .integer = a > b ? a : b};
    case OP_MINIMUM: return (Number){category, .integer = a < b ? a : b};
    case OP_AND: return (Number){category, .integer = a & b};
    case OP_OR: return (Number){category, .integer = a | b};
    case OP_XOR: return (Number){category, .integer = a ^ b};
    default: break;
    }
    return overflowed ? real_binary(context, op, number_real(left), number_real(right))
                      : number_integer(result);
}

/* Exact, even between an integer and the float that it would round to. */
static Number compare(ScalarOp op, Number left, Number right)
{
    double a = number_real(left), b = number_real(right);
    bool less = a < b, equal = a == b;
    if (equal && (number_is_exact(left) || number_is_exact(right))) {
        bool beyond = a == 0x1p127 && number_is_exact(left) != number_is_exact(right);
        Integer x = number_is_exact(left) || beyond ? left.integer : (Integer)a;
        Integer y = number_is_exact(right) || beyond ? right.integer : (Integer)b;
        less = beyond ? number_is_exact(left) : x < y;
        equal = !beyond && x == y;
    }
    return number_boolean(op == OP_EQ   ? equal
                          : op == OP_NE ? !equal
                                        : less || (op == OP_LE && equal));
}

Number bare_binary(Context *context, ScalarOp op, Number left, Number right)
{
    if (left.category == CATEGORY_COMPLEX || right.category == CATEGORY_COMPLEX)
        return complex_binary(context, op, left, right);
    if (scalar_ops[op].form == FORM_COMPARE)
        return compare(op, left, right);
    if (number_is_exact(left) && number_is_exact(right))
        return integer_binary(context, op, left, right);
    return real_binary(context, op, number_real(left), number_real(right));
}
