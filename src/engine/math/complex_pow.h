/* Complex powers.
 *
 * exp(w log z) turns an absolute error in w log z into a relative one in the result, so the
 * logarithm and the product are kept as pairs. Whole exponents go by multiplication instead, which
 * is exact wherever the result can be: 1j ** 2 is -1. */
#pragma once

#include "engine/math/complex.h"

typedef struct {
    Pair64 re, im;
} ComplexPair;

QUICK ComplexPair complex_pair(Pair64 re, Pair64 im)
{
    ComplexPair z = {re, im};
    return z;
}

QUICK ComplexPair complex_pair_of(C128 z)
{
    return complex_pair(pair_of_f64(z.re), pair_of_f64(z.im));
}

QUICK ComplexPair complex_pair_add(ComplexPair z, ComplexPair w)
{
    return complex_pair(pair_normalize_f64(pair_add_f64(z.re, w.re)),
                        pair_normalize_f64(pair_add_f64(z.im, w.im)));
}

QUICK ComplexPair complex_pair_mul(ComplexPair z, ComplexPair w)
{
    return complex_pair_add(
        complex_pair(pair_mul_f64(z.re, w.re), pair_mul_f64(z.re, w.im)),
        complex_pair(pair_neg_f64(pair_mul_f64(z.im, w.im)), pair_mul_f64(z.im, w.re)));
}

QUICK bool is_whole_exponent(C128 w)
{
    return (w.im == 0) & (w.re == rint(w.re)) & (fabs(w.re) < 0x1p31);
}

/* z^n from z^|n|. It declines to invert a power that has lost digits to underflow. The sign of
 * a part that is zero would depend on the order of the products, so it is dropped. */
QUICK C128 finish_whole_power(ComplexPair power, double n)
{
    C128 value = make_c128(power.re.high + 0, power.im.high + 0);
    value.re = only_if_f64((n >= 0) | (larger_part_c128(value) > 0x1p-1000), value.re);
    C128 inverse = quick_div_c128(make_c128(1, 0), value);
    return make_c128(n < 0 ? inverse.re : value.re, n < 0 ? inverse.im : value.im);
}

static inline C128 whole_power(C128 z, double n)
{
    ComplexPair power = complex_pair_of(make_c128(1, 0));
    for (int bit = n == 0 ? -1 : ilogb(n); bit >= 0; bit--) {
        if ((uint32_t)fabs(n) >> bit & 1)
            power = complex_pair_mul(power, complex_pair_of(z));
        if (bit > 0)
            power = complex_pair_mul(power, power);
    }
    return finish_whole_power(power, n);
}

/* log z, to about 2^-60 in the angle and 2^-65 in the real part. */
QUICK ComplexPair fine_log_c128(C128 z)
{
    Norm_c128 norm = split_norm_c128(z);
    Pair64 twice =
        fine_log_f64(norm.exponent, exact_sum_f64(norm.fraction, norm.errors[0] + norm.errors[1]));
    Octant_f64 octant = octant_of_f64(z.im, z.re);
    Pair64 t = pair_div_f64(pair_of_f64(octant.above), octant.below);
    Pair64 angle = pair_add_f64(times_pi_f64(octant.eighths / 4),
                                odd_series_f64(t, -1, atan_fine_f64(-t.high * t.high)));
    return complex_pair(pair_f64(twice.high / 2, twice.low / 2),
                        pair_f64(flip_f64(angle.high, z.im), flip_f64(angle.low, z.im)));
}

/* Whether the error of fine_log_c128(z), times w, is still a unit or two in the last place. On an
 * axis the angle has none. */
QUICK bool is_modest_exponent(C128 z, C128 w)
{
    return fabs(w.re) + fabs(w.im) < (z.re == 0 || z.im == 0 ? 0x1p14 : 0x1p7);
}

QUICK C128 power_or_zero(C128 z, C128 w, C128 power)
{
    bool vanishes = is_zero_c128(z) & (w.re > 0);
    return make_c128(vanishes ? 0 : power.re, vanishes ? 0 : power.im);
}

/* The quick forms are for exponents that are not whole. */
QUICK C128 quick_pow_c128(C128 z, C128 w)
{
    ComplexPair exponent = complex_pair_mul(fine_log_c128(z), complex_pair_of(w));
    double modulus = only_if_f64(is_modest_exponent(z, w), exp_of_pair_f64(exponent.re));
    return power_or_zero(z, w, scale_c128(cis_of_pair_f64(exponent.im), modulus));
}

/* Plain doubles have the bits to spare, and no square of a float leaves their range. */
QUICK C64 quick_pow_c64(C64 base, C64 exponent)
{
    C128 z = widen_c64(base), w = widen_c64(exponent);
    double norm = z.re * z.re + z.im * z.im;
    bool ordinary = can_split_f64(norm) & (fabs(w.re) + fabs(w.im) < 0x1p21);
    C128 logarithm =
        make_c128(only_if_f64(ordinary, log_of_normal_f64(norm) / 2), quick_atan2_f64(z.im, z.re));
    return narrow_c64(power_or_zero(z, w, quick_exp_c128(quick_mul_c128(w, logarithm))));
}

/* e^z - 1 for |z| < 4: a Taylor series for z / 256, and then e^2x - 1 = u (u + 2), eight times. */
static inline ComplexPair complex_pair_expm1(C128 z)
{
    ComplexPair one = complex_pair_of(make_c128(1, 0)), u = complex_pair_of(make_c128(0, 0));
    for (int term = 12; term > 0; term--) {
        Pair64 divisor = pair_of_f64(256.0 * term);
        ComplexPair factor = complex_pair(pair_div_f64(pair_of_f64(z.re), divisor),
                                          pair_div_f64(pair_of_f64(z.im), divisor));
        u = complex_pair_mul(complex_pair_add(u, one), factor);
    }
    for (int turn = 0; turn < 8; turn++)
        u = complex_pair_mul(u, complex_pair_add(u, complex_pair_of(make_c128(2, 0))));
    return u;
}

/* log z, to about 2^-102: one step of Newton's method adds z e^-guess - 1 to the guess. */
static inline ComplexPair finest_log(C128 z)
{
    int exponent = complex_exponent(z);
    exponent += larger_part_c128(complex_ldexp(z, -exponent)) > 1.4;
    z = complex_ldexp(z, -exponent);
    C128 guess = careful_log(z);
    ComplexPair step =
        complex_pair_mul(complex_pair_expm1(scale_c128(guess, -1)), complex_pair_of(z));
    step = complex_pair_add(step, complex_pair(exact_sum_f64(z.re, -1), pair_of_f64(z.im)));
    return complex_pair_add(complex_pair_add(step, complex_pair_of(guess)),
                            complex_pair(times_ln2_f64(exponent), pair_of_f64(0)));
}

/* A zero or an infinity to a real power keeps to the limit, where the logarithm would give nan. */
static inline C128 power_of_extreme(C128 z, C128 w)
{
    if (is_zero_c128(z) && w.re > 0)
        return make_c128(0, 0);
    if (w.im == 0 && z.im == 0 && z.re >= 0)
        return make_c128(pow(fabs(z.re), w.re), 0);
    return careful_exp(careful_mul(w, careful_log(z)));
}

RARE C128 careful_pow(C128 z, C128 w)
{
    if (w.im == 0 && (w.re == 0 || w.re == 1))
        return w.re == 0 ? make_c128(1, 0) : z;
    if (is_zero_c128(z) || !is_finite_c128(z) || !is_finite_c128(w))
        return power_of_extreme(z, w);
    if (is_whole_exponent(w)) {
        /* Up to the 512th, the power of a normalised number stays in range. */
        int exponent = fabs(w.re) <= 512 ? complex_exponent(z) : 0;
        C128 power = whole_power(z, w.re);
        if (!is_finite_c128(power))
            power =
                complex_ldexp(whole_power(complex_ldexp(z, -exponent), w.re), exponent * (int)w.re);
        if (is_finite_c128(power) || fabs(w.re) <= 512)
            return power;
    }
    if (w.im == 0 && (z.re == 0 || z.im == 0)) {
        /* On an axis, the angle is known exactly. */
        double size = pow(larger_part_c128(z), w.re);
        double half_turns = flip_f64(w.re, z.im) * (z.re > 0 ? 0 : z.re < 0 ? 1 : 0.5);
        C128 way = make_c128(cos_pi(half_turns), sin_pi(half_turns));
        if (isfinite(size) || way.re == 0 || way.im == 0)
            return make_c128(way.re == 0 ? 0 : size * way.re, way.im == 0 ? 0 : size * way.im);
    }
    bool is_ordinary = is_modest_exponent(z, w) && larger_part_c128(z) < 1e300 && !is_faint_c128(z);
    ComplexPair exponent =
        complex_pair_mul(is_ordinary ? fine_log_c128(z) : finest_log(z), complex_pair_of(w));
    if (isnan(exponent.re.high) || isnan(exponent.im.high))
        return power_of_extreme(z, w);
    return exp_of_pairs(exponent.re, exponent.im);
}
