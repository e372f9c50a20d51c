/* The careful complex functions: in double precision, on the C library, for all inputs.
 *
 * Nothing overflows or underflows on the way to a representable result. Infinities, nans and signed
 * zeros follow C99's Annex G, with CPython's choice where that leaves a sign open. */
#pragma once

#include "engine/math/quick.h"
#include "engine/math/special.h"

static inline bool complex_is_infinite(C128 z)
{
    return isinf(z.re) || isinf(z.im);
}

/* The sign bit of a nan is an accident, so it counts as positive. */
static inline double signed_as(double magnitude, double sign)
{
    return isnan(sign) ? fabs(magnitude) : copysign(magnitude, sign);
}

static inline C128 complex_ldexp(C128 z, int exponent)
{
    return make_c128(ldexp(z.re, exponent), ldexp(z.im, exponent));
}

/* The power of two that is nearest below a finite z. */
static inline int complex_exponent(C128 z)
{
    return larger_part_c128(z) == 0 ? 0 : ilogb(larger_part_c128(z));
}

/* Where an infinity points: its parts become 1 or 0, with their signs. */
static inline C128 direction_of(C128 z)
{
    return make_c128(copysign(isinf(z.re) ? 1.0 : 0.0, z.re),
                     copysign(isinf(z.im) ? 1.0 : 0.0, z.im));
}

static inline C128 bounded_factor(C128 z)
{
    if (complex_is_infinite(z))
        return direction_of(z);
    return make_c128(isnan(z.re) ? 0 : z.re, isnan(z.im) ? 0 : z.im);
}

RARE C128 careful_mul(C128 z, C128 w)
{
    C128 plain = quick_mul_c128(z, w);
    if (is_finite_c128(plain))
        return plain;
    if (is_finite_c128(z) && is_finite_c128(w)) {
        /* Half the range each, so that no product overflows and none that matters underflows. */
        C128 scaled =
            complex_ldexp(quick_mul_c128(complex_ldexp(z, -513), complex_ldexp(w, -513)), 1026);
        return make_c128(isfinite(plain.re) ? plain.re : scaled.re,
                         isfinite(plain.im) ? plain.im : scaled.im);
    }
    if (!isnan(plain.re) || !isnan(plain.im) || !(complex_is_infinite(z) || complex_is_infinite(w)))
        return plain;
    C128 way = quick_mul_c128(bounded_factor(z), bounded_factor(w));
    return make_c128(INFINITY * way.re, INFINITY * way.im);
}

static inline C128 divide_finite(C128 z, C128 w)
{
    double size = larger_part_c128(w);
    if (w.re == 0 || w.im == 0) {
        C128 turned = times_conjugate_c128(z, make_c128(w.re / size, w.im / size));
        return make_c128(turned.re / size, turned.im / size);
    }
    /* Both are scaled to 2^500, which leaves the most room below for their smaller parts. */
    int above = complex_exponent(z), below = complex_exponent(w);
    w = complex_ldexp(w, 500 - below);
    C128 product = times_conjugate_c128(complex_ldexp(z, 500 - above), w);
    double norm = ldexp(w.re * w.re + w.im * w.im, -1000);
    return complex_ldexp(make_c128(product.re / norm, product.im / norm), above - below - 1000);
}

RARE C128 careful_div(C128 z, C128 w)
{
    if (is_zero_c128(w))
        return make_c128(z.re / w.re, z.im / w.re);
    if (is_finite_c128(z) && is_finite_c128(w))
        return divide_finite(z, w);
    if (is_finite_c128(z) && complex_is_infinite(w)) {
        C128 way = times_conjugate_c128(z, direction_of(w));
        return make_c128(copysign(0.0, way.re), copysign(0.0, way.im));
    }
    if (!complex_is_infinite(z) || !is_finite_c128(w))
        return make_c128(NAN, NAN);
    C128 way = times_conjugate_c128(direction_of(z), w);
    return make_c128(INFINITY * way.re, INFINITY * way.im);
}

RARE C128 careful_sign(C128 z)
{
    if (is_zero_c128(z))
        return make_c128(0, 0);
    if (is_finite_c128(z))
        z = complex_ldexp(z, 500 - complex_exponent(z));
    double size = hypot(z.re, z.im);
    return make_c128(z.re / size, z.im / size);
}

RARE C128 careful_sqrt(C128 z)
{
    if (isinf(z.im))
        return make_c128(INFINITY, z.im);
    if (is_zero_c128(z))
        return make_c128(0, z.im);
    double size = larger_part_c128(z), scale = size > 1e300 ? 0.25 : size < 1e-290 ? 0x1p54 : 1;
    double x = fabs(z.re) * scale * scale, y = z.im * scale * scale;
    double larger = sqrt(0.5 * (x + hypot(x, y))) / scale, smaller = fabs(z.im) / (2 * larger);
    return z.re < 0 ? make_c128(smaller, signed_as(larger, z.im))
                    : make_c128(larger, copysign(smaller, z.im));
}

/* A small z is scaled up, or a part of its root could be subnormal where the result's is not. */
RARE C128 careful_rsqrt(C128 z)
{
    if (complex_is_infinite(z))
        return make_c128(0, signed_as(0, -z.im));
    if (is_zero_c128(z))
        return make_c128(INFINITY, NAN);
    double scale = larger_part_c128(z) < 1 ? 0x1p500 : 1;
    C128 root = careful_sqrt(scale_c128(z, scale * scale));
    double size = hypot(root.re, root.im), shrunk = size / scale;
    return make_c128(root.re / shrunk / size, -root.im / shrunk / size);
}

RARE C128 careful_polar(double radius, double angle)
{
    if (!isfinite(angle) && (radius == 0 || isinf(radius)))
        return make_c128(fabs(radius), radius == 0 ? 0 : NAN);
    if (angle == 0)
        return make_c128(radius, isnan(radius) ? 0 : angle * copysign(1.0, radius));
    return make_c128(radius * cos(angle), radius * sin(angle));
}

/* factor * scale * e^x, where e^x alone may leave the range and the factor may be subnormal. */
static inline double times_exp(double factor, double scale, double x)
{
    for (int turn = 0; turn < 2 && x > 709; turn++) {
        factor *= 1.0142320547350045e304 * scale; /* e^700 */
        scale = 1;
        x -= 700;
    }
    if (x < -700)
        return factor * scale * exp(x + 700) * 9.85967654375977e-305; /* e^-700 */
    return factor * (scale * exp(x));
}

RARE C128 careful_exp(C128 z)
{
    if (z.im == 0)
        return make_c128(exp(z.re), z.im);
    if (!isfinite(z.im) && isinf(z.re))
        return z.re < 0 ? make_c128(0, 0) : make_c128(INFINITY, NAN);
    return make_c128(times_exp(cos(z.im), 1, z.re), times_exp(sin(z.im), 1, z.re));
}

RARE C128 careful_expm1(C128 z)
{
    if (z.im == 0)
        return make_c128(expm1(z.re), z.im);
    C128 power = careful_exp(z);
    double half_sine = sin(z.im / 2);
    return make_c128(fabs(z.re) < 1 ? expm1(z.re) * cos(z.im) - 2 * half_sine * half_sine
                                    : power.re - 1,
                     power.im);
}

static inline double log_of_abs(C128 z)
{
    double size = larger_part_c128(z);
    if (size > 1e300)
        return log(hypot(z.re / 2, z.im / 2)) + MATH_LN2;
    if (size < 1e-290)
        return log(hypot(z.re * 0x1p54, z.im * 0x1p54)) - 54 * MATH_LN2;
    if (size > 0.5 && size < 2 && z.re != 0 && z.im != 0)
        return log1p(squares_plus_f64(z.re, z.im, -1)) / 2;
    return log(hypot(z.re, z.im));
}

RARE C128 careful_log(C128 z)
{
    return make_c128(log_of_abs(z), atan2(z.im, z.re));
}

RARE C128 careful_log2(C128 z)
{
    C128 w = careful_log(z);
    return make_c128(z.im == 0 ? log2(fabs(z.re)) : w.re * MATH_LOG2_E, w.im * MATH_LOG2_E);
}

RARE C128 careful_log10(C128 z)
{
    C128 w = careful_log(z);
    return make_c128(z.im == 0 ? log10(fabs(z.re)) : w.re * MATH_LOG10_E, w.im * MATH_LOG10_E);
}

RARE C128 careful_log1p(C128 z)
{
    C128 w = careful_log(make_c128(1 + z.re, z.im));
    if (z.re > -0.5 && z.im == 0)
        w.re = log1p(z.re);
    else if (z.re > -0.5 && larger_part_c128(z) < 1e20)
        w.re = log1p(squares_plus_f64(z.re, z.im, 2 * z.re)) / 2;
    return w;
}

/* e^(x + iy), for pairs. The low part of y may be many radians. */
static inline C128 exp_of_pairs(Pair64 x, Pair64 y)
{
    if (y.high == 0 || !isfinite(y.high))
        y.low = y.high == 0 ? y.high : 0;
    C128 direction = quick_mul_c128(careful_polar(1, y.high), careful_polar(1, y.low));
    if (!is_finite_c128(direction))
        return careful_exp(make_c128(x.high, y.high));
    double scale = fabs(x.high) < 2000 ? 1 + x.low : 1;
    return make_c128(times_exp(direction.re, scale, x.high),
                     y.high == 0 ? y.high : times_exp(direction.im, scale, x.high));
}

RARE C128 careful_exp2(C128 z)
{
    if (z.im == 0)
        return make_c128(exp2(z.re), z.im);
    return exp_of_pairs(times_ln2_f64(z.re), times_ln2_f64(z.im));
}

RARE C128 careful_sinh(C128 z)
{
    if (z.im == 0)
        return make_c128(sinh(z.re), z.im);
    if (!isfinite(z.im))
        return make_c128(z.re == 0 || isinf(z.re) ? fabs(z.re) : NAN, NAN);
    if (fabs(z.re) > 709)
        return make_c128(times_exp(cos(z.im), copysign(0.5, z.re), fabs(z.re)),
                         times_exp(sin(z.im), 0.5, fabs(z.re)));
    return make_c128(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im));
}

RARE C128 careful_cosh(C128 z)
{
    if (z.im == 0)
        return make_c128(cosh(z.re), isnan(z.re) ? 0 : z.im * copysign(1.0, z.re));
    if (!isfinite(z.im))
        return make_c128(isinf(z.re) ? INFINITY : NAN, z.re == 0 ? 0 : NAN);
    if (fabs(z.re) > 709)
        return make_c128(times_exp(cos(z.im), 0.5, fabs(z.re)),
                         times_exp(sin(z.im), copysign(0.5, z.re), fabs(z.re)));
    return make_c128(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im));
}

RARE C128 careful_tanh(C128 z)
{
    if (z.im == 0)
        return make_c128(tanh(z.re), z.im);
    if (z.re == 0)
        return make_c128(z.re, tan(z.im));
    if (!isfinite(z.im))
        return isinf(z.re) ? make_c128(copysign(1.0, z.re), 0) : make_c128(NAN, NAN);
    double sine = sin(z.im), cosine = cos(z.im);
    if (fabs(z.re) > 22) {
        double small = exp(-fabs(z.re));
        return make_c128(copysign(1.0, z.re), 4 * sine * cosine * small * small);
    }
    double rising = sinh(z.re), below = rising * rising + cosine * cosine;
    return make_c128(sinh(2 * z.re) / (2 * below), sine / below * cosine);
}

RARE C128 careful_sin(C128 z)
{
    return over_i_c128(careful_sinh(times_i_c128(z)));
}

RARE C128 careful_cos(C128 z)
{
    return careful_cosh(times_i_c128(z));
}

RARE C128 careful_tan(C128 z)
{
    return over_i_c128(careful_tanh(times_i_c128(z)));
}

/* Near the poles, 1 + e^x cos y is taken as 2 cos^2(y/2) + expm1(x) cos y. */
RARE C128 careful_sigmoid(C128 z)
{
    if (z.im == 0)
        return make_c128(special_sigmoid(z.re), z.im);
    double x = -fabs(z.re), half_cosine = cos(z.im / 2);
    C128 small = careful_exp(make_c128(x, z.re < 0 ? z.im : -z.im));
    double below = x < -1 ? 1 + small.re : 2 * half_cosine * half_cosine + expm1(x) * cos(z.im);
    return careful_div(z.re < 0 ? small : make_c128(1, 0), make_c128(below, small.im));
}

/* The growth of the sine, e^(pi |y|), is applied last: the quotient may be finite without it. */
RARE C128 careful_sinc(C128 z)
{
    if (z.im == 0 || (fabs(z.re) < 1e-100 && fabs(z.im) < 1e-100))
        return make_c128(special_sinc(z.re), 0);
    if (isinf(z.im) && isfinite(z.re))
        return make_c128(INFINITY, z.re == 0 ? 0 : NAN);
    Pair64 growth = times_pi_f64(fabs(z.im));
    double fading = expm1(-2 * growth.high);
    C128 sine = make_c128(sin_pi(z.re) * (2 + fading), cos_pi(z.re) * copysign(fading, z.im));
    C128 ratio = careful_div(sine, z);
    double scale = (growth.high < 2000 ? 1 + growth.low : 1) / (2 * MATH_PI);
    return make_c128(ratio.re == 0 ? 0 : times_exp(ratio.re, scale, growth.high),
                     ratio.im == 0 ? 0 : times_exp(ratio.im, scale, growth.high));
}

RARE C128 careful_logaddexp(C128 z, C128 w)
{
    C128 high = z.re < w.re ? w : z, low = z.re < w.re ? z : w;
    if (isinf(low.re) && low.re < 0)
        return high;
    if (z.re == w.re && z.im == w.im)
        return make_c128(z.re + MATH_LN2, z.im);
    C128 rest = careful_log1p(careful_exp(make_c128(low.re - high.re, low.im - high.im)));
    return make_c128(high.re + rest.re, high.im + rest.im);
}
