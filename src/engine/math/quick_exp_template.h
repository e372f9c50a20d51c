/* Template: the quick exponentials, and what is made of them. See quick.h. */

/* An argument as a whole number of steps, in the last bits of `steps`, and what is left of it. */
typedef struct {
    BITS steps;
    PAIR rest;
} REDUCED;

/* The steps of an exponential are doublings, counted with the bias of an exponent field. */
QUICK REDUCED R(reduce_by_ln2)(PAIR x)
{
    T shifted = LIBM(fma)(x.high, (T)MATH_LOG2_E, ROUNDER + EXPONENT_BIAS);
    T steps = shifted - (ROUNDER + EXPONENT_BIAS);
    REDUCED
    reduced = {
        R(bits_of)(shifted),
        {LIBM(fma)(steps, -(T)MATH_LN2, x.high), LIBM(fma)(steps, -LOW_PART(MATH_LN2), x.low)}};
    return reduced;
}

QUICK T R(power_of_two)(BITS biased)
{
    return OF_BITS(biased << FRACTION_BITS);
}

/* What must be added to rest.high to make expm1(rest). */
QUICK T R(expm1_excess)(PAIR rest)
{
    T r = R(pair_round)(rest);
    return LIBM(fma)(r * r, R(exp_tail)(r), rest.low);
}

QUICK T R(scaled_exp)(PAIR rest, BITS biased)
{
    T scale = R(power_of_two)(biased);
    return LIBM(fma)(rest.high + R(expm1_excess)(rest), scale, scale);
}

/* An exponential as two factors, each within range, whose product may be subnormal or infinite. */
typedef struct {
    T value, scale;
} FACTORS;

QUICK FACTORS R(exp_factors)(REDUCED x)
{
    BITS half = (x.steps + EXPONENT_BIAS) >> 1;
    FACTORS factors = {R(scaled_exp)(x.rest, half),
                       R(power_of_two)(x.steps + EXPONENT_BIAS - half)};
    return factors;
}

QUICK T R(exp_of_reduced)(REDUCED x)
{
    FACTORS factors = R(exp_factors)(x);
    return factors.value * factors.scale;
}

/* Keeps a nan. */
QUICK T R(clamp_size)(T x, T limit)
{
    return LIBM(fabs)(x) > limit ? LIBM(copysign)(limit, x) : x;
}

/* Beyond the limit, e^x is 0 or infinite. */
QUICK REDUCED R(reduce_exponent)(PAIR x)
{
    T limit = BY_WIDTH(105, 746), low = LIBM(fabs)(x.high) > limit ? (T)-0.0 : x.low;
    return R(reduce_by_ln2)(R(pair)(R(clamp_size)(x.high, limit), low));
}

QUICK T R(exp_of_pair)(PAIR x)
{
    return R(exp_of_reduced)(R(reduce_exponent)(x));
}

QUICK T R(quick_exp)(T x)
{
    return R(exp_of_pair)(R(pair_of)(x));
}

QUICK PAIR R(times_ln2)(T x)
{
    return R(pair_scale)(R(pair)((T)MATH_LN2, LOW_PART(MATH_LN2)), x);
}

QUICK REDUCED R(reduce_binary_exponent)(T x)
{
    x = R(clamp_size)(x, BY_WIDTH(152, 1077));
    T shifted = x + (ROUNDER + EXPONENT_BIAS);
    REDUCED reduced = {R(bits_of)(shifted),
                       R(times_ln2)(x - (shifted - (ROUNDER + EXPONENT_BIAS)))};
    return reduced;
}

QUICK T R(quick_exp2)(T x)
{
    return R(exp_of_reduced)(R(reduce_binary_exponent)(x));
}

/* Whether e^x and e^-x are both normal. */
QUICK bool R(is_moderate)(T x)
{
    return LIBM(fabs)(x) < BY_WIDTH(87, 708);
}

QUICK T R(quick_expm1)(T x)
{
    REDUCED reduced = R(reduce_by_ln2)(R(pair_of)(x));
    T scale = R(power_of_two)(reduced.steps), head = LIBM(fma)(scale, reduced.rest.high, scale - 1);
    T value = LIBM(copysign)(LIBM(fma)(scale, R(expm1_excess)(reduced.rest), head), x);
    return x < -40 ? -1 : R(only_if)(R(is_moderate)(x), value);
}

/* cosh(x) + i sinh(x), by the addition formulas from the steps, whose own are sums of two powers
 * of two. Nothing cancels near zero and nothing is divided. */
QUICK Z R(hyperbolic)(T x)
{
    REDUCED reduced = R(reduce_by_ln2)(R(pair_of)(LIBM(fabs)(x)));
    T up = R(only_if)(R(is_moderate)(x), R(power_of_two)(reduced.steps - 1));
    T down = R(power_of_two)(2 * EXPONENT_BIAS - 1 - reduced.steps), even = up + down,
      odd = up - down;
    T head = reduced.rest.high, r = R(pair_round)(reduced.rest), square = r * r;
    T cosh_excess = square * R(cosh_tail)(square);
    T sinh_excess = LIBM(fma)(r * square, R(sinh_tail)(square), reduced.rest.low);
    T cosine = even + LIBM(fma)(odd, head, LIBM(fma)(even, cosh_excess, odd * sinh_excess));
    T sine = LIBM(fma)(even, head, odd) + LIBM(fma)(odd, cosh_excess, even * sinh_excess);
    return C(make)(cosine, R(flip)(sine, x));
}

QUICK T R(quick_cosh)(T x)
{
    return R(hyperbolic)(x).re;
}

QUICK T R(quick_sinh)(T x)
{
    return R(hyperbolic)(x).im;
}

QUICK T R(exp_of_moderate)(T x)
{
    REDUCED reduced = R(reduce_by_ln2)(R(pair_of)(x));
    return R(scaled_exp)(reduced.rest, reduced.steps);
}

QUICK T R(quick_tanh)(T x)
{
    T size = LIBM(fabs)(x), square = x * x;
    T near = LIBM(fma)(size * square, R(tanh_tail)(square), size);
    T far = 1 - 2 / (R(exp_of_moderate)(size + size) + 1);
    return R(flip)(size > 20 ? 1 : size < (T)0.6 ? near : far, x);
}

/* e^-|x|, which needs room only below. */
QUICK T R(decay)(T x)
{
    REDUCED reduced = R(reduce_by_ln2)(R(pair_of)(-LIBM(fabs)(x)));
    T value = R(scaled_exp)(reduced.rest, reduced.steps + 64) * (T)0x1p-64;
    return LIBM(fabs)(x) > BY_WIDTH(105, 746) ? 0 : value;
}

QUICK T R(quick_sigmoid)(T x)
{
    T small = R(decay)(x);
    return R(pair_ratio)(R(pair_of)(x < 0 ? small : 1), R(ordered_sum)(1, small));
}

QUICK T R(quick_erf)(T x)
{
    T size = LIBM(fabs)(x), near = LIBM(fma)(size, R(erf_near)(x * x), size);
    T far = 1 - R(exp_of_moderate)(R(erf_far)(size - 1));
    return R(flip)(size > BY_WIDTH(4, 6) ? 1 : size < 1 ? near : far, x);
}

/* At the limit the result is 0. The square and the divisor, which hold all that varies quickly, are
 * exact. */
QUICK T R(quick_erfc)(T x)
{
    T size = R(clamp_size)(LIBM(fabs)(x), BY_WIDTH(10.25f, 27.3)), share = size / (size + 3);
    T excess = share * R(erfc_excess)(LIBM(fma)(2, share, -1));
    REDUCED reduced = R(reduce_by_ln2)(R(exact_product)(-size, size));
    PAIR growth = R(ordered_sum)(1, reduced.rest.high + R(expm1_excess)(reduced.rest));
    PAIR product = R(ordered_sum)(growth.high, LIBM(fma)(growth.high, excess, growth.low));
    T ratio = R(pair_ratio)(product, R(exact_sum)(1, size + size));
    T value = ratio * R(power_of_two)(reduced.steps + 64) * (T)0x1p-64;
    return x < 0 ? 2 - value : value;
}
