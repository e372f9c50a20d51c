/* Template: a floating lane, for all inputs. See each_width.h. */

#include "engine/math/ordered_template.h"

/* The C library's float functions can miss by over 2 ulp, and so can some of its double ones, where
 * those of the next wider type do not. The GPU keeps its own, since wider costs it much more. */
#if MATH_ON_GPU
#define IN_DOUBLE(name, x) LIBM(name)(x)
#define IN_WIDER(name, x) LIBM(name)(x)
#else
#define IN_DOUBLE(name, x) ((T)name((double)(x)))
#define IN_WIDER(name, x) BY_WIDTH(IN_DOUBLE(name, x), (T)WIDE_LIBM(name)(x))
#endif

static inline T R(add)(T a, T b)
{
    return a + b;
}

static inline T R(sub)(T a, T b)
{
    return a - b;
}

static inline T R(mul)(T a, T b)
{
    return a * b;
}

static inline T R(div)(T a, T b)
{
    return a / b;
}

static inline T R(neg)(T x)
{
    return -x;
}

static inline T R(abs)(T x)
{
    return LIBM(fabs)(x);
}

static inline T R(sign)(T x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? 0 : x;
}

static inline T R(maximum)(T a, T b)
{
    return a > b || a != a ? a : b;
}

static inline T R(minimum)(T a, T b)
{
    return a < b || a != a ? a : b;
}

static inline T R(round)(T x)
{
    return LIBM(rint)(x);
}

static inline T R(rsqrt)(T x)
{
    return 1 / LIBM(sqrt)(x);
}

static inline T R(floor)(T x)
{
    return LIBM(floor)(x);
}

static inline T R(ceil)(T x)
{
    return LIBM(ceil)(x);
}

static inline T R(trunc)(T x)
{
    return LIBM(trunc)(x);
}

static inline T R(sqrt)(T x)
{
    return LIBM(sqrt)(x);
}

static inline T R(exp)(T x)
{
    return LIBM(exp)(x);
}

static inline T R(exp2)(T x)
{
    return LIBM(exp2)(x);
}

static inline T R(expm1)(T x)
{
    return IN_DOUBLE(expm1, x);
}

static inline T R(log)(T x)
{
    return LIBM(log)(x);
}

static inline T R(log2)(T x)
{
    return LIBM(log2)(x);
}

static inline T R(log10)(T x)
{
    return IN_DOUBLE(log10, x);
}

static inline T R(log1p)(T x)
{
    return IN_DOUBLE(log1p, x);
}

static inline T R(sin)(T x)
{
    return LIBM(sin)(x);
}

static inline T R(cos)(T x)
{
    return LIBM(cos)(x);
}

static inline T R(tan)(T x)
{
    return IN_DOUBLE(tan, x);
}

static inline T R(asin)(T x)
{
    return IN_DOUBLE(asin, x);
}

static inline T R(acos)(T x)
{
    return IN_DOUBLE(acos, x);
}

static inline T R(atan)(T x)
{
    return IN_DOUBLE(atan, x);
}

static inline T R(sinh)(T x)
{
    return IN_DOUBLE(sinh, x);
}

static inline T R(cosh)(T x)
{
    return IN_DOUBLE(cosh, x);
}

static inline T R(tanh)(T x)
{
    return IN_WIDER(tanh, x);
}

static inline T R(asinh)(T x)
{
    return IN_DOUBLE(asinh, x);
}

static inline T R(acosh)(T x)
{
    return IN_WIDER(acosh, x);
}

static inline T R(atanh)(T x)
{
    return IN_DOUBLE(atanh, x);
}

static inline T R(erf)(T x)
{
    return IN_DOUBLE(erf, x);
}

static inline T R(erfc)(T x)
{
    return IN_WIDER(erfc, x);
}

static inline T R(lgamma)(T x)
{
    return IN_WIDER(lgamma, x);
}

static inline T R(fmod)(T a, T b)
{
    return LIBM(fmod)(a, b);
}

static inline T R(pow)(T a, T b)
{
    return LIBM(pow)(a, b);
}

static inline T R(copysign)(T a, T b)
{
    return LIBM(copysign)(a, b);
}

static inline T R(hypot)(T a, T b)
{
    return LIBM(hypot)(a, b);
}

static inline T R(atan2)(T a, T b)
{
    return LIBM(atan2)(a, b);
}

static inline T R(squared_hypot)(T a, T b)
{
    return R(abs)(a) == INFINITY || R(abs)(b) == INFINITY ? INFINITY : a * a + b * b;
}

static inline T R(remainder)(T a, T b)
{
    T rest = R(fmod)(a, b);
    if (rest == 0)
        return R(copysign)(0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* Not floor(a / b), whose quotient may round up to a whole number: 1 // 0.1 is 9. */
static inline T R(floor_divide)(T a, T b)
{
    if (b == 0)
        return a / b;
    double rest = fmod((double)a, (double)b);
    double whole = rint((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0));
    return whole == 0 ? R(copysign)(0, a / b) : (T)whole;
}

static inline T R(sigmoid)(T x)
{
    return MATH_HAS_FMA ? R(quick_sigmoid)(x) : (T)special_sigmoid(x);
}

static inline T R(sinc)(T x)
{
    T quick = MATH_HAS_FMA ? R(quick_sinc)(x) : NAN;
    return quick == quick ? quick : (T)special_sinc(x);
}

static inline T R(digamma)(T x)
{
    return (T)special_digamma(x);
}

static inline T R(trigamma)(T x)
{
    return (T)special_trigamma(x);
}

static inline T R(factorial)(T x)
{
    return (T)special_factorial(x);
}

static inline T R(logaddexp)(T a, T b)
{
    T quick = MATH_ON_GPU ? R(quick_logaddexp)(a, b) : NAN;
    return quick == quick ? quick : (T)special_logaddexp(a, b);
}

static inline int32_t R(to_i32)(T x)
{
    T limit = (T)2147483648.0;
    int32_t within = (int32_t)(R(abs)(x) < limit ? x : 0);
    return x >= limit ? 0x7fffffff : x <= -limit ? -0x7fffffff - 1 : within;
}

static inline int64_t R(to_i64)(T x)
{
    T limit = (T)9223372036854775808.0;
    int64_t within = (int64_t)(R(abs)(x) < limit ? x : 0), largest = 0x7fffffffffffffff;
    return x >= limit ? largest : x <= -limit ? -largest - 1 : within;
}

static inline uint64_t R(to_u64)(T x)
{
    T limit = (T)18446744073709551616.0;
    uint64_t within = (uint64_t)(x > 0 && x < limit ? x : 0);
    return x >= limit ? ~(uint64_t)0 : within;
}

#undef IN_DOUBLE
#undef IN_WIDER
