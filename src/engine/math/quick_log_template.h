/* Template: the quick logarithms, and what is made of them. See quick.h. */

/* A positive number as 2^exponent (1 + fraction), where sqrt(1/2) <= 1 + fraction < sqrt(2). */
typedef struct {
    T exponent, fraction;
    T scale; /* 2^-exponent */
} SPLIT;

/* Without a conversion from a 64-bit integer, which AVX2 lacks. */
QUICK T R(exponent_of_bits)(BITS bits)
{
    return OF_BITS(bits >> FRACTION_BITS | R(bits_of)(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
}

QUICK SPLIT R(split)(T x)
{
    BITS one = R(bits_of)(1), raised = R(bits_of)(x) + (one - R(bits_of)((T)MATH_SQRT_HALF));
    BITS power = raised & EXPONENT_FIELD;
    SPLIT
    split = {R(exponent_of_bits)(raised), OF_BITS(R(bits_of)(x) - power + one) - 1,
             R(invert_power)(OF_BITS(power))};
    return split;
}

QUICK bool R(can_split)(T x)
{
    return (x >= LEAST_NORMAL) & (x < NEARLY_HUGE);
}

/* log1p(f) - f. It is 2 atanh(s) - f for s = f / (2 + f), and 2 s = f - s f. */
QUICK T R(log1p_excess)(T f)
{
    T s = f / (2 + f), square = s * s;
    return s * R(multiply_add)(square + square, R(atanh_tail)(square), -f);
}

QUICK T R(join_log)(T exponent, T fraction, T excess)
{
    T small = fraction + R(multiply_add)(exponent, LOW_PART(MATH_LN2), excess);
    return R(multiply_add)(exponent, (T)MATH_LN2, small);
}

QUICK T R(log_of_normal)(T x)
{
    SPLIT split = R(split)(x);
    return R(join_log)(split.exponent, split.fraction, R(log1p_excess)(split.fraction));
}

QUICK T R(log_of_pair)(PAIR x)
{
    SPLIT split = R(split)(x.high);
    T low = x.low * split.scale, excess = R(log1p_excess)(split.fraction + low) + low;
    return R(only_if)(R(can_split)(x.high), R(join_log)(split.exponent, split.fraction, excess));
}

QUICK T R(log_or_limit)(T x, T logarithm)
{
    return x == 0 ? -INFINITY : R(only_if)(R(can_split)(x), logarithm);
}

QUICK T R(quick_log)(T x)
{
    return R(log_or_limit)(x, R(log_of_normal)(x));
}

/* factor * log1p(f) + addend. */
QUICK T R(scaled_log1p)(T f, PAIR factor, T addend)
{
    T small = LIBM(fma)(R(log1p_excess)(f), factor.high, LIBM(fma)(f, factor.low, addend));
    return LIBM(fma)(f, factor.high, small);
}

QUICK T R(quick_log2)(T x)
{
    SPLIT split = R(split)(x);
    PAIR factor = R(pair)((T)MATH_LOG2_E, LOW_PART(MATH_LOG2_E));
    return R(log_or_limit)(x, split.exponent + R(scaled_log1p)(split.fraction, factor, 0));
}

QUICK T R(quick_log10)(T x)
{
    SPLIT split = R(split)(x);
    PAIR factor = R(pair)((T)MATH_LOG10_E, LOW_PART(MATH_LOG10_E));
    T small = R(scaled_log1p)(split.fraction, factor, split.exponent * LOW_PART(MATH_LOG10_2));
    return R(log_or_limit)(x, LIBM(fma)(split.exponent, (T)MATH_LOG10_2, small));
}

QUICK T R(quick_log1p)(T x)
{
    return LIBM(copysign)(R(log_of_pair)(R(ordered_sum)(1, x)), x);
}

QUICK T R(quick_logaddexp)(T a, T b)
{
    return (a > b ? a : b) + R(log_of_pair)(R(ordered_sum)(1, R(decay)(a - b)));
}

/* x + sqrt(x^2 + unit), whose logarithm is asinh(x) if unit is 1 and acosh(x) if it is -1. */
QUICK PAIR R(plus_root)(T x, T unit)
{
    PAIR square = R(exact_product)(x, x), sum = R(ordered_sum)(unit, square.high);
    sum.low += square.low;
    PAIR root = R(pair_sqrt)(unit > 0 ? sum : R(pair_normalize)(sum));
    PAIR total = unit > 0 ? R(ordered_sum)(root.high, x) : R(ordered_sum)(x, root.high);
    return R(pair)(total.high, total.low + root.low);
}

/* Below this, asinh(x) and atanh(x) round to x, while 1 + x begins to lose it even as a pair. */
QUICK bool R(is_slight)(T x)
{
    return LIBM(fabs)(x) < BY_WIDTH(0x1p-13f, 0x1p-28);
}

QUICK T R(quick_asinh)(T x)
{
    T value = R(flip)(R(log_of_pair)(R(plus_root)(LIBM(fabs)(x), 1)), x);
    return R(is_slight)(x) ? x : value;
}

QUICK T R(quick_acosh)(T x)
{
    return R(only_if)(x > 0, R(log_of_pair)(R(plus_root)(x, -1)));
}

QUICK T R(quick_atanh)(T x)
{
    T value = R(log_of_pair)(R(pair_div)(R(ordered_sum)(1, x), R(ordered_sum)(1, -x))) / 2;
    return R(is_slight)(x) ? x : value;
}

/* t (1 + u/3 + u^2 rest) for u = sign t^2: the series of atanh, or of atan if sign is -1. Its slope
 * is 1 / (1 - u), and the u of atanh is small enough for three terms of that. */
QUICK PAIR R(odd_series)(PAIR t, T sign, T rest)
{
    PAIR u = R(exact_product)(sign * t.high, t.high);
    PAIR factor =
        R(ordered_sum)((T)MATH_THIRD, R(multiply_add)(u.high, rest, LOW_PART(MATH_THIRD)));
    PAIR excess = R(pair_mul)(R(pair_scale)(u, t.high), factor);
    PAIR sum = R(ordered_sum)(t.high, excess.high);
    T slope = sign > 0 ? R(multiply_add)(u.high, u.high, 1 + u.high) : 1 / (1 - u.high);
    return R(pair)(sum.high, sum.low + R(multiply_add)(t.low, slope, excess.low));
}

/* exponent * log(2) + log1p(f), with the ten or so extra bits that a power needs. */
QUICK PAIR R(fine_log)(T exponent, PAIR f)
{
    PAIR below = R(ordered_sum)(2, f.high);
    PAIR s = R(pair_div)(f, R(pair)(below.high, below.low + f.low));
    PAIR half = R(odd_series)(s, 1, R(atanh_fine)(s.high * s.high)), whole = R(times_ln2)(exponent);
    PAIR sum = R(ordered_sum)(whole.high, 2 * half.high);
    return R(pair)(sum.high, sum.low + R(multiply_add)(2, half.low, whole.low));
}

QUICK T R(quick_pow)(T x, T y)
{
    SPLIT split = R(split)(LIBM(fabs)(x));
    PAIR logarithm = R(fine_log)(split.exponent, R(pair_of)(split.fraction));
    T size = R(only_if)(R(can_split)(LIBM(fabs)(x)), R(exp_of_pair)(R(pair_scale)(logarithm, y)));
    size = x == 0 && y > 0 ? 0 : size;
    /* What a negative base brings: 1 to an even power, -1 to an odd one, and nan to any other. */
    T parity = LIBM(fabs)(y - 2 * LIBM(rint)(y / 2));
    T sign = parity == 0 ? 1 : R(only_if)(parity == 1, -1);
    return size * (R(flip)(1, x) < 0 ? sign : 1);
}

/* Eleven steps of the recurrence, then the asymptotic series; in doubles, as much of it cancels.
 * The last ten steps pair off from the two ends, with one numerator, and share a division. */
QUICK T R(quick_digamma)(T given)
{
    const double terms[] = {1.0 / 12,  -1.0 / 120,     1.0 / 252, -1.0 / 240,
                            1.0 / 132, -691.0 / 32760, 1.0 / 12};
    double x = given, outermost = (x + 1) * (x + 10), above = 1, below = outermost;
    MATH_UNROLLED
    for (int step = 1; step < 5; step++) {
        double product = outermost + step * (9 - step);
        above = fma(above, product, below);
        below *= product;
    }
    double far = x + 11, inverse = 1 / far, square = inverse * inverse;
    double series = fma(square, polynomial_f64(square, terms, 7), inverse / 2);
    double value = log_of_normal_f64(far) - fma(x + far, above / below, series) - 1 / x;
    return R(only_if)((given > 0) & (given < (T)1e30), (T)value);
}
