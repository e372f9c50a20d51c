/* The careful complex functions: in double precision, on the C library, for all inputs.
 *
 * Nothing overflows or underflows on the way to a representable result. Infinities, nans and signed
 * zeros follow C99's Annex G, with CPython's choice where that leaves a sign open. */
#pragma once

#include "engine/math/special.h"

static inline C128 complex_of(double re, double im)
{
    C128 z = {re, im};
    return z;
}

static inline C128 times_i(C128 z)
{
    return complex_of(-z.im, z.re);
}

static inline C128 over_i(C128 z)
{
    return complex_of(z.im, -z.re);
}

static inline bool complex_is_finite(C128 z)
{
    return isfinite(z.re) && isfinite(z.im);
}

static inline bool complex_is_infinite(C128 z)
{
    return isinf(z.re) || isinf(z.im);
}

static inline double larger_part(C128 z)
{
    return fmax(fabs(z.re), fabs(z.im));
}

/* The sign bit of a nan is an accident, so it counts as positive. */
static inline double signed_as(double magnitude, double sign)
{
    return isnan(sign) ? fabs(magnitude) : copysign(magnitude, sign);
}

static inline C128 complex_ldexp(C128 z, int exponent)
{
    return complex_of(ldexp(z.re, exponent), ldexp(z.im, exponent));
}

/* The power of two that is nearest below a finite z. */
static inline int complex_exponent(C128 z)
{
    return larger_part(z) == 0 ? 0 : ilogb(larger_part(z));
}

/* Where an infinity points: its parts become 1 or 0, with their signs. */
static inline C128 direction_of(C128 z)
{
    return complex_of(copysign(isinf(z.re) ? 1.0 : 0.0, z.re),
                      copysign(isinf(z.im) ? 1.0 : 0.0, z.im));
}

static inline C128 plain_mul(C128 z, C128 w)
{
    return complex_of(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re);
}

static inline C128 bounded_factor(C128 z)
{
    if (complex_is_infinite(z))
        return direction_of(z);
    return complex_of(isnan(z.re) ? 0 : z.re, isnan(z.im) ? 0 : z.im);
}

static inline C128 careful_mul(C128 z, C128 w)
{
    C128 plain = plain_mul(z, w);
    if (complex_is_finite(plain))
        return plain;
    if (complex_is_finite(z) && complex_is_finite(w)) {
        /* Half the range each, so that no product overflows and none that matters underflows. */
        C128 scaled = complex_ldexp(plain_mul(complex_ldexp(z, -513), complex_ldexp(w, -513)), 1026);
        return complex_of(isfinite(plain.re) ? plain.re : scaled.re,
                          isfinite(plain.im) ? plain.im : scaled.im);
    }
    if (!isnan(plain.re) || !isnan(plain.im) || !(complex_is_infinite(z) || complex_is_infinite(w)))
        return plain;
    C128 way = plain_mul(bounded_factor(z), bounded_factor(w));
    return complex_of(INFINITY * way.re, INFINITY * way.im);
}

static inline C128 times_conjugate(C128 z, C128 w)
{
    return plain_mul(z, complex_of(w.re, -w.im));
}

static inline C128 divide_finite(C128 z, C128 w)
{
    double size = larger_part(w);
    if (w.re == 0 || w.im == 0) {
        C128 turned = times_conjugate(z, complex_of(w.re / size, w.im / size));
        return complex_of(turned.re / size, turned.im / size);
    }
    /* Both are scaled to 2^500, which leaves the most room below for their smaller parts. */
    int above = complex_exponent(z), below = complex_exponent(w);
    w = complex_ldexp(w, 500 - below);
    C128 product = times_conjugate(complex_ldexp(z, 500 - above), w);
    double norm = ldexp(w.re * w.re + w.im * w.im, -1000);
    return complex_ldexp(complex_of(product.re / norm, product.im / norm), above - below - 1000);
}

static inline C128 careful_div(C128 z, C128 w)
{
    if (w.re == 0 && w.im == 0)
        return complex_of(z.re / w.re, z.im / w.re);
    if (complex_is_finite(z) && complex_is_finite(w))
        return divide_finite(z, w);
    if (complex_is_finite(z) && complex_is_infinite(w)) {
        C128 way = times_conjugate(z, direction_of(w));
        return complex_of(copysign(0.0, way.re), copysign(0.0, way.im));
    }
    if (!complex_is_infinite(z) || !complex_is_finite(w))
        return complex_of(NAN, NAN);
    C128 way = times_conjugate(direction_of(z), w);
    return complex_of(INFINITY * way.re, INFINITY * way.im);
}

static inline C128 careful_sign(C128 z)
{
    if (z.re == 0 && z.im == 0)
        return complex_of(0, 0);
    if (complex_is_finite(z))
        z = complex_ldexp(z, 500 - complex_exponent(z));
    double size = hypot(z.re, z.im);
    return complex_of(z.re / size, z.im / size);
}

static inline C128 careful_sqrt(C128 z)
{
    if (isinf(z.im))
        return complex_of(INFINITY, z.im);
    if (z.re == 0 && z.im == 0)
        return complex_of(0, z.im);
    double size = larger_part(z), scale = size > 1e300 ? 0.25 : size < 1e-290 ? 0x1p54 : 1;
    double x = fabs(z.re) * scale * scale, y = z.im * scale * scale;
    double larger = sqrt(0.5 * (x + hypot(x, y))) / scale, smaller = fabs(z.im) / (2 * larger);
    return z.re < 0 ? complex_of(smaller, signed_as(larger, z.im))
                    : complex_of(larger, copysign(smaller, z.im));
}

static inline C128 careful_rsqrt(C128 z)
{
    C128 root = careful_sqrt(z);
    if (complex_is_infinite(z))
        return complex_of(0, signed_as(0, -z.im));
    double size = hypot(root.re, root.im);
    return size == 0 ? complex_of(INFINITY, NAN)
                     : complex_of(root.re / size / size, -root.im / size / size);
}

static inline C128 careful_polar(double radius, double angle)
{
    if (!isfinite(angle) && (radius == 0 || isinf(radius)))
        return complex_of(fabs(radius), radius == 0 ? 0 : NAN);
    if (angle == 0)
        return complex_of(radius, isnan(radius) ? 0 : angle * copysign(1.0, radius));
    return complex_of(radius * cos(angle), radius * sin(angle));
}

/* factor * scale * e^x, where e^x alone may overflow and the factor may be subnormal. */
static inline double times_exp(double factor, double scale, double x)
{
    for (int turn = 0; turn < 2 && x > 709; turn++) {
        factor *= 1.0142320547350045e304 * scale; /* e^700 */
        scale = 1;
        x -= 700;
    }
    return factor * (scale * exp(x));
}

static inline C128 careful_exp(C128 z)
{
    if (z.im == 0)
        return complex_of(exp(z.re), z.im);
    if (!isfinite(z.im) && isinf(z.re))
        return z.re < 0 ? complex_of(0, 0) : complex_of(INFINITY, NAN);
    return complex_of(times_exp(cos(z.im), 1, z.re), times_exp(sin(z.im), 1, z.re));
}

static inline C128 careful_expm1(C128 z)
{
    if (z.im == 0)
        return complex_of(expm1(z.re), z.im);
    C128 power = careful_exp(z);
    double half_sine = sin(z.im / 2);
    return complex_of(fabs(z.re) < 1 ? expm1(z.re) * cos(z.im) - 2 * half_sine * half_sine
                                     : power.re - 1,
                      power.im);
}

static inline double log_of_abs(C128 z)
{
    double size = larger_part(z);
    if (size > 1e300)
        return log(hypot(z.re / 2, z.im / 2)) + MATH_LN2;
    if (size < 1e-290)
        return log(hypot(z.re * 0x1p54, z.im * 0x1p54)) - 54 * MATH_LN2;
    if (size > 0.5 && size < 2)
        return log1p((size - 1) * (size + 1) + fmin(z.re * z.re, z.im * z.im)) / 2;
    return log(hypot(z.re, z.im));
}

static inline C128 careful_log(C128 z)
{
    return complex_of(log_of_abs(z), atan2(z.im, z.re));
}

static inline C128 careful_log2(C128 z)
{
    C128 w = careful_log(z);
    return complex_of(z.im == 0 ? log2(fabs(z.re)) : w.re * MATH_LOG2_E, w.im * MATH_LOG2_E);
}

static inline C128 careful_log10(C128 z)
{
    C128 w = careful_log(z);
    return complex_of(z.im == 0 ? log10(fabs(z.re)) : w.re * MATH_LOG10_E, w.im * MATH_LOG10_E);
}

static inline C128 careful_log1p(C128 z)
{
    C128 w = careful_log(complex_of(1 + z.re, z.im));
    return complex_of(fabs(w.re) < 0.35 ? log1p(z.re * (2 + z.re) + z.im * z.im) / 2 : w.re, w.im);
}

static inline C128 careful_exp2(C128 z)
{
    return careful_exp(complex_of(z.re * MATH_LN2, z.im * MATH_LN2));
}

static inline C128 careful_pow(C128 z, C128 w)
{
    if (w.im == 0 && w.re == rint(w.re) && fabs(w.re) <= 100) {
        C128 power = complex_of(1, 0);
        for (int n = (int)fabs(w.re); n; n >>= 1, z = careful_mul(z, z))
            power = n & 1 ? careful_mul(power, z) : power;
        return w.re < 0 ? careful_div(complex_of(1, 0), power) : power;
    }
    if (z.re == 0 && z.im == 0 && w.re > 0)
        return complex_of(0, 0);
    return careful_exp(careful_mul(w, careful_log(z)));
}

static inline C128 careful_sinh(C128 z)
{
    if (z.im == 0)
        return complex_of(sinh(z.re), z.im);
    if (!isfinite(z.im))
        return complex_of(z.re == 0 || isinf(z.re) ? fabs(z.re) : NAN, NAN);
    if (fabs(z.re) > 709)
        return complex_of(times_exp(cos(z.im), copysign(0.5, z.re), fabs(z.re)),
                          times_exp(sin(z.im), 0.5, fabs(z.re)));
    return complex_of(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im));
}

static inline C128 careful_cosh(C128 z)
{
    if (z.im == 0)
        return complex_of(cosh(z.re), isnan(z.re) ? 0 : z.im * copysign(1.0, z.re));
    if (!isfinite(z.im))
        return complex_of(isinf(z.re) ? INFINITY : NAN, z.re == 0 ? 0 : NAN);
    if (fabs(z.re) > 709)
        return complex_of(times_exp(cos(z.im), 0.5, fabs(z.re)),
                          times_exp(sin(z.im), copysign(0.5, z.re), fabs(z.re)));
    return complex_of(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im));
}

static inline C128 careful_tanh(C128 z)
{
    if (z.im == 0)
        return complex_of(tanh(z.re), z.im);
    if (!isfinite(z.im))
        return isinf(z.re) ? complex_of(copysign(1.0, z.re), 0) : complex_of(NAN, NAN);
    if (z.re == 0)
        return complex_of(z.re, tan(z.im));
    double sine = sin(z.im), cosine = cos(z.im);
    if (fabs(z.re) > 22) {
        double small = exp(-fabs(z.re));
        return complex_of(copysign(1.0, z.re), 4 * sine * cosine * small * small);
    }
    double rising = sinh(z.re), below = rising * rising + cosine * cosine;
    return complex_of(sinh(2 * z.re) / (2 * below), sine / below * cosine);
}

static inline C128 careful_sin(C128 z)
{
    return over_i(careful_sinh(times_i(z)));
}

static inline C128 careful_cos(C128 z)
{
    return careful_cosh(times_i(z));
}

static inline C128 careful_tan(C128 z)
{
    return over_i(careful_tanh(times_i(z)));
}

static inline C128 careful_sigmoid(C128 z)
{
    C128 small = careful_exp(z.re < 0 ? z : complex_of(-z.re, -z.im));
    return careful_div(z.re < 0 ? small : complex_of(1, 0), complex_of(1 + small.re, small.im));
}

static inline C128 careful_sinc(C128 z)
{
    if (z.im == 0)
        return complex_of(special_sinc(z.re), 0);
    C128 angle = complex_of(MATH_PI * z.re, MATH_PI * z.im);
    return careful_div(careful_sin(angle), angle);
}

static inline C128 careful_logaddexp(C128 z, C128 w)
{
    C128 high = z.re < w.re ? w : z, low = z.re < w.re ? z : w;
    if (isinf(low.re) && low.re < 0)
        return high;
    C128 rest = careful_log1p(careful_exp(complex_of(low.re - high.re, low.im - high.im)));
    return complex_of(high.re + rest.re, high.im + rest.im);
}
