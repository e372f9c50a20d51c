/* Real functions that the C library lacks, in double precision and for all inputs. Those that take
 * several roundings work in the widest type. */
#pragma once

#include "engine/math/portable.h"

static inline Wide wide_pi(void)
{
    return (Wide)MATH_PI + MATH_PI_LOW;
}

/* sin(pi x) and cos(pi x), exact at their zeros. */
static inline Wide sin_pi(double x)
{
    double whole = rint(x);
    Wide sine = WIDE_LIBM(sin)(wide_pi() * (x - whole));
    return whole / 2 == rint(whole / 2) ? sine : 0 - sine;
}

static inline Wide cos_pi(double x)
{
    return sin_pi(0.5 - fmod(fabs(x), 2.0));
}

static inline double special_sinc(double x)
{
    return fabs(x) < 1e-9 ? 1 : sin_pi(fabs(x)) / wide_pi() / fabs(x);
}

static inline double special_sigmoid(double x)
{
    Wide small = WIDE_LIBM(exp)(-fabs(x));
    return (x < 0 ? small : 1) / (1 + small);
}

static inline double special_logaddexp(double a, double b)
{
    if (a == b)
        return a + MATH_LN2;
    return (a > b ? a : b) + log1p(exp(-fabs(a - b)));
}

/* 22! is the last that a double holds exactly. Adding 1 to x could round, so x gamma(x) it is. */
static inline double special_factorial(double x)
{
    if (x >= 0 && x <= 22 && x == rint(x)) {
        double product = 1;
        for (int factor = 2; factor <= x; factor++)
            product *= factor;
        return product;
    }
    return x == rint(x) || fabs(x) < 1e-20 ? WIDE_LIBM(tgamma)(x + 1) : x * WIDE_LIBM(tgamma)(x);
}

/* Both recur up to 16, from where their asymptotic series in the Bernoulli numbers suffice. */
static inline double digamma_of_positive(double x)
{
    double sum = 0;
    while (x < 16)
        sum += 1 / x++;
    double y = 1 / (x * x);
    double tail = 1.0 / 240 - y * (1.0 / 132 - y * (691.0 / 32760));
    return log(x) - 0.5 / x - y * (1.0 / 12 - y * (1.0 / 120 - y * (1.0 / 252 - y * tail))) - sum;
}

static inline double trigamma_of_positive(double x)
{
    double sum = 0;
    while (x < 16) {
        sum += 1 / (x * x);
        x++;
    }
    double y = 1 / (x * x);
    double tail = 1.0 / 30 - y * (5.0 / 66 - y * (691.0 / 2730));
    return (1 + 0.5 / x + y * (1.0 / 6 - y * (1.0 / 30 - y * (1.0 / 42 - y * tail)))) / x + sum;
}

static inline double special_digamma(double x)
{
    if (!(x < 0))
        return digamma_of_positive(x) * (x == 0 ? copysign(1.0, x) : 1);
    return x == rint(x) ? NAN : digamma_of_positive(1 - x) - MATH_PI * cos_pi(x) / sin_pi(x);
}

static inline double special_trigamma(double x)
{
    if (!(x < 0))
        return trigamma_of_positive(x);
    double ratio = MATH_PI / sin_pi(x);
    return ratio * ratio - trigamma_of_positive(1 - x);
}
