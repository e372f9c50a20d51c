/* The careful inverse trigonometric and hyperbolic functions: see complex.h.
 *
 * The formulas are Kahan's, from "Branch Cuts for Complex Elementary Functions": products of two
 * square roots whose terms never cancel, and which carry the sign of a zero to the right side of
 * each cut. */
#pragma once

#include "engine/math/complex.h"

/* From here on, 1 is nothing beside z, and z squared could overflow. */
static inline bool dwarfs_one(C128 z)
{
    return fabs(z.re) > 1e20 || fabs(z.im) > 1e20;
}

RARE C128 careful_asinh(C128 z)
{
    if (isnan(z.re) && z.im == 0)
        return z;
    if (dwarfs_one(z))
        return make_c128(signed_as(log_of_abs(z) + MATH_LN2, isnan(z.re) ? 1 : z.re),
                         atan2(z.im, fabs(z.re)));
    C128 s = careful_sqrt(make_c128(1 + z.im, -z.re)), t = careful_sqrt(make_c128(1 - z.im, z.re));
    return make_c128(asinh(s.re * t.im - t.re * s.im), atan2(z.im, s.re * t.re - s.im * t.im));
}

RARE C128 careful_acos(C128 z)
{
    if (z.re == 0 && isnan(z.im))
        return make_c128(MATH_PI / 2, NAN);
    if (dwarfs_one(z))
        return make_c128(atan2(fabs(z.im), z.re), signed_as(log_of_abs(z) + MATH_LN2, -z.im));
    C128 s = careful_sqrt(make_c128(1 - z.re, -z.im)), t = careful_sqrt(make_c128(1 + z.re, z.im));
    return make_c128(2 * atan2(s.re, t.re), asinh(t.re * s.im - t.im * s.re));
}

RARE C128 careful_acosh(C128 z)
{
    C128 w = careful_acos(z);
    return make_c128(fabs(w.im), signed_as(w.re, z.im));
}

RARE C128 careful_atanh(C128 z)
{
    double x = fabs(z.re), y = fabs(z.im), re, im;
    if (complex_is_infinite(z) || (x == 0 && isnan(y))) {
        re = 0;
        im = isnan(y) ? y : MATH_PI / 2;
    } else if (dwarfs_one(z)) {
        double half = hypot(x / 2, y / 2);
        re = x / half / half / 4;
        im = isnan(half) ? half : MATH_PI / 2;
    } else if (x == 1 && y < 1e-20) {
        re = (MATH_LN2 - log(y)) / 2;
        im = y == 0 ? 0 : MATH_PI / 4;
    } else {
        re = log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
        im = atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
    }
    return make_c128(signed_as(re, z.re), copysign(im, z.im));
}

RARE C128 careful_asin(C128 z)
{
    return over_i_c128(careful_asinh(times_i_c128(z)));
}

RARE C128 careful_atan(C128 z)
{
    return over_i_c128(careful_atanh(times_i_c128(z)));
}
