/* Template: the quick complex elementary functions. See quick.h. */

/* Scaling down comes last, to round a subnormal part once. Where the modulus overflows, a part may
 * not. */
QUICK Z C(exp_toward)(REDUCED x, Z direction)
{
    FACTORS factors = R(exp_factors)(x);
    T modulus = factors.value * factors.scale;
    Z z = C(scale)(direction, modulus > 1 ? modulus : factors.value);
    return C(scale)(z, modulus > 1 ? R(only_if)(modulus < INFINITY, 1) : factors.scale);
}

QUICK Z C(quick_exp)(Z z)
{
    return C(exp_toward)(R(reduce_exponent)(R(pair_of)(z.re)), R(quick_cis)(z.im));
}

QUICK Z C(quick_exp2)(Z z)
{
    return C(exp_toward)(R(reduce_binary_exponent)(z.re), R(cis_of_pair)(R(times_ln2)(z.im)));
}

/* e^x direction - 1, with 1 - cos taken as sin^2 / (1 + cos) where it would cancel. */
QUICK Z C(expm1_toward)(T x, Z direction)
{
    T power = R(quick_exp)(x), versine = direction.im * direction.im / (1 + direction.re);
    T near = LIBM(fma)(R(quick_expm1)(x), direction.re, -versine);
    T far = LIBM(fma)(R(only_if)(power < INFINITY, power), direction.re, -1);
    return C(make)(x > -1 && direction.re > 0 ? near : far, power * direction.im);
}

QUICK Z C(quick_expm1)(Z z)
{
    return C(expm1_toward)(z.re, R(quick_cis)(z.im));
}

/* With s the smaller of e^z and e^-z, the denominator 1 + s is an expm1 half a turn on. */
QUICK Z C(quick_sigmoid)(Z z)
{
    T x = -LIBM(fabs)(z.re);
    Z direction = R(quick_cis)(z.re < 0 ? z.im : -z.im),
      small = C(scale)(direction, R(quick_exp)(x));
    Z below = C(scale)(C(expm1_toward)(x, C(scale)(direction, -1)), -1);
    Z ratio = C(quick_div)(C(make)(z.re < 0 ? small.re : 1, z.re < 0 ? small.im : 0), below);
    return C(make)(ratio.re, z.im == 0 ? z.im : ratio.im);
}

/* |z|^2 as 2^exponent (1 + fraction + the three errors), exactly: on the unit circle the fraction
 * cancels to nothing, and the errors are all there is of the logarithm. */
typedef struct {
    T exponent, fraction, errors[3];
} NORM;

QUICK NORM C(split_norm)(Z z)
{
    T scale = C(normalizer)(z);
    z = C(scale)(z, scale);
    PAIR xx = R(exact_product)(z.re, z.re), yy = R(exact_product)(z.im, z.im);
    PAIR highs = R(exact_sum)(xx.high, yy.high), lows = R(exact_sum)(xx.low, yy.low);
    SPLIT split = R(split)(highs.high);
    T exponent = split.exponent - 2 * R(exponent_of_bits)(R(bits_of)(scale));
    NORM norm = {R(only_if)(highs.high > 0, exponent),
                 split.fraction,
                 {highs.low * split.scale, lows.high * split.scale, lows.low * split.scale}};
    return norm;
}

QUICK T C(log_of_abs)(Z z)
{
    NORM norm = C(split_norm)(z);
    T f = norm.fraction + norm.errors[0] + norm.errors[1] + norm.errors[2];
    T logarithm = R(join_log)(norm.exponent, f, R(log1p_excess)(f)) / 2;
    return C(is_zero)(z) ? -INFINITY : logarithm;
}

QUICK Z C(quick_log)(Z z)
{
    return C(make)(C(log_of_abs)(z), R(quick_atan2)(z.im, z.re));
}

QUICK Z C(quick_log2)(Z z)
{
    return C(scale)(C(quick_log)(z), (T)MATH_LOG2_E);
}

QUICK Z C(quick_log10)(Z z)
{
    return C(scale)(C(quick_log)(z), (T)MATH_LOG10_E);
}

/* Left of -1/2, adding 1 is exact. Right of it, |1 + z|^2 - 1 is far from -1. */
QUICK Z C(quick_log1p)(Z z)
{
    Z left = C(quick_log)(C(make)(1 + z.re, z.im));
    T right = R(quick_log1p)(R(squares_plus)(z.re, z.im, 2 * z.re)) / 2;
    return C(make)(z.re < (T)-0.5 ? left.re : right, left.im);
}

QUICK Z C(quick_logaddexp)(Z z, Z w)
{
    bool swap = z.re < w.re;
    Z gap = C(scale)(C(make)(w.re - z.re, w.im - z.im), swap ? -1 : 1);
    Z rest = C(quick_log1p)(C(quick_exp)(gap));
    return C(make)((swap ? w.re : z.re) + rest.re, (swap ? w.im : z.im) + rest.im);
}

QUICK Z C(quick_sinh)(Z z)
{
    Z hyperbolic = R(hyperbolic)(z.re), circular = R(quick_cis)(z.im);
    return C(make)(hyperbolic.im * circular.re, hyperbolic.re * circular.im);
}

QUICK Z C(quick_cosh)(Z z)
{
    Z hyperbolic = R(hyperbolic)(z.re), circular = R(quick_cis)(z.im);
    return C(make)(hyperbolic.re * circular.re, hyperbolic.im * circular.im);
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels. Only between
 * where the square overflows and where the imaginary part is sure to vanish does it decline. */
QUICK Z C(quick_tanh)(Z z)
{
    Z hyperbolic = R(hyperbolic)(z.re), circular = R(quick_cis)(z.im);
    T size = LIBM(fabs)(z.re), turning = circular.im * circular.re;
    T below = LIBM(fma)(hyperbolic.im, hyperbolic.im, circular.re * circular.re);
    T re = hyperbolic.im * hyperbolic.re / below;
    T im = R(only_if)(below < INFINITY, turning / below);
    return C(make)(size > BY_WIDTH(10, 20) ? R(flip)(1, z.re) : re,
                   size > BY_WIDTH(53, 374) ? turning * 0 : im);
}

QUICK Z C(quick_sin)(Z z)
{
    return C(over_i)(C(quick_sinh)(C(times_i)(z)));
}

QUICK Z C(quick_cos)(Z z)
{
    return C(quick_cosh)(C(times_i)(z));
}

QUICK Z C(quick_tan)(Z z)
{
    return C(over_i)(C(quick_tanh)(C(times_i)(z)));
}

/* The real part is reduced before it meets pi, and the imaginary one keeps the product's error. */
QUICK Z C(quick_sinc)(Z z)
{
    T shifted = 2 * z.re + ROUNDER;
    REDUCED angle = {R(bits_of)(shifted), R(times_pi)(z.re - (shifted - ROUNDER) / 2)};
    PAIR growth = R(times_pi)(z.im);
    Z circular = R(cis_of_reduced)(angle), hyperbolic = R(hyperbolic)(growth.high);
    Z sine = C(make)(circular.im * LIBM(fma)(hyperbolic.im, growth.low, hyperbolic.re),
                     circular.re * LIBM(fma)(hyperbolic.re, growth.low, hyperbolic.im));
    Z ratio = C(quick_div)(sine, C(scale)(z, (T)MATH_PI));
    T re = R(only_if)((LIBM(fabs)(z.re) < ROUNDER / 8) & C(is_finite)(ratio), ratio.re + 0);
    return C(make)(C(is_zero)(z) ? 1 : re, z.im == 0 ? 0 : ratio.im);
}

/* The inverses follow complex_inverse.h: asin and acos stand on sqrt(1 - z) and sqrt(1 + z). */
typedef struct {
    Z minus, plus;
    T height; /* the imaginary part of asin(z) */
} ROOTS;

QUICK ROOTS C(roots_about_one)(Z z)
{
    Z minus = C(quick_sqrt)(C(make)(1 - z.re, -z.im)),
      plus = C(quick_sqrt)(C(make)(1 + z.re, z.im));
    ROOTS
    roots = {minus, plus, R(quick_asinh)(LIBM(fma)(minus.re, plus.im, -minus.im * plus.re))};
    return roots;
}

QUICK Z C(quick_asin)(Z z)
{
    ROOTS roots = C(roots_about_one)(z);
    T across = LIBM(fma)(roots.minus.re, roots.plus.re, -roots.minus.im * roots.plus.im);
    return C(make)(R(quick_atan2)(z.re, across), roots.height);
}

QUICK Z C(quick_acos)(Z z)
{
    ROOTS roots = C(roots_about_one)(z);
    return C(make)(2 * R(quick_atan2)(roots.minus.re, roots.plus.re), -roots.height);
}

QUICK Z C(quick_asinh)(Z z)
{
    return C(over_i)(C(quick_asin)(C(times_i)(z)));
}

QUICK Z C(quick_acosh)(Z z)
{
    Z w = C(quick_acos)(z);
    return C(make)(LIBM(fabs)(w.im), LIBM(copysign)(w.re, z.im));
}

QUICK Z C(quick_atanh)(Z z)
{
    T x = LIBM(fabs)(z.re), distance = LIBM(fma)(1 - x, 1 - x, z.im * z.im);
    T re = R(quick_log1p)(R(only_if)(R(can_split)(distance), 4 * x / distance)) / 4;
    T im = R(quick_atan2)(2 * z.im, LIBM(fma)(-z.im, z.im, LIBM(fma)(-x, x, 1))) / 2;
    return C(make)(LIBM(copysign)(re, z.re), im);
}

QUICK Z C(quick_atan)(Z z)
{
    return C(over_i)(C(quick_atanh)(C(times_i)(z)));
}
