/* Template: pairs, and the polynomials that stand on the same multiply-add. See pair.h. */

/* a * b + c, for where one rounding is welcome but two will do. */
QUICK T R(multiply_add)(T a, T b, T c)
{
    return MATH_HAS_FMA ? LIBM(fma)(a, b, c) : a * b + c;
}

/* Horner's rule as two chains in x^2, which halves its latency. There are at least three terms. */
QUICK T R(polynomial)(T x, const T *terms, int count)
{
    int last_odd = (count - 2) | 1, last_even = (count - 1) & ~1;
    T square = x * x, odd = terms[last_odd], even = terms[last_even];
    MATH_UNROLLED
    for (int i = last_odd - 2; i > 0; i -= 2)
        odd = R(multiply_add)(odd, square, terms[i]);
    MATH_UNROLLED
    for (int i = last_even - 2; i > 0; i -= 2)
        even = R(multiply_add)(even, square, terms[i]);
    return R(multiply_add)(R(multiply_add)(even, x, odd), x, terms[0]);
}

QUICK PAIR R(pair)(T high, T low)
{
    PAIR pair = {high, low};
    return pair;
}

/* The compiler may drop the addition of -0, but not of +0. */
QUICK PAIR R(pair_of)(T x)
{
    return R(pair)(x, (T)-0.0);
}

QUICK T R(pair_round)(PAIR x)
{
    return x.high + x.low;
}

QUICK PAIR R(pair_neg)(PAIR x)
{
    return R(pair)(-x.high, -x.low);
}

/* Exact if `coarse` is a multiple of the last place of `fine`, as it is whenever it is larger. */
QUICK PAIR R(ordered_sum)(T coarse, T fine)
{
    T sum = coarse + fine;
    return R(pair)(sum, fine - (sum - coarse));
}

QUICK PAIR R(exact_sum)(T a, T b)
{
    T sum = a + b, from_b = sum - a;
    return R(pair)(sum, (a - (sum - from_b)) + (b - from_b));
}

QUICK PAIR R(exact_product)(T a, T b)
{
    T product = a * b;
    return R(pair)(product, LIBM(fma)(a, b, -product));
}

/* Makes `high` the rounded value. Subtracting keeps the sign of a zero, which adding would lose. */
QUICK PAIR R(pair_normalize)(PAIR x)
{
    T high = x.high - (0 - x.low);
    return R(pair)(high, x.low - (high - x.high));
}

/* The error is relative to the operands, not to the sum. */
QUICK PAIR R(pair_add)(PAIR a, PAIR b)
{
    PAIR sum = R(exact_sum)(a.high, b.high);
    return R(pair)(sum.high, sum.low + (a.low + b.low));
}

QUICK PAIR R(pair_scale)(PAIR a, T b)
{
    PAIR product = R(exact_product)(a.high, b);
    return R(pair)(product.high, R(multiply_add)(a.low, b, product.low));
}

QUICK PAIR R(pair_mul)(PAIR a, PAIR b)
{
    PAIR product = R(pair_scale)(a, b.high);
    return R(pair)(product.high, R(multiply_add)(a.high, b.low, product.low));
}

QUICK T R(left_over)(PAIR a, PAIR b, T quotient)
{
    return R(multiply_add)(-quotient, b.low, LIBM(fma)(-quotient, b.high, a.high) + a.low);
}

QUICK PAIR R(pair_div)(PAIR a, PAIR b)
{
    T reciprocal = 1 / b.high, quotient = a.high * reciprocal;
    return R(pair)(quotient, R(left_over)(a, b, quotient) * reciprocal);
}

/* The same, rounded. */
QUICK T R(pair_ratio)(PAIR a, PAIR b)
{
    T reciprocal = 1 / b.high, quotient = a.high * reciprocal;
    return LIBM(fma)(R(left_over)(a, b, quotient), reciprocal, quotient);
}

QUICK PAIR R(pair_sqrt)(PAIR x)
{
    T root = LIBM(sqrt)(x.high);
    return R(pair)(root, (LIBM(fma)(-root, root, x.high) + x.low) / (2 * root + LEAST_NORMAL));
}

/* x^2 + y^2 + addend, to a few units of its own last place however much of it cancels. */
QUICK T R(squares_plus)(T x, T y, T addend)
{
    PAIR xx = R(exact_product)(x, x), yy = R(exact_product)(y, y);
    PAIR highs = R(exact_sum)(xx.high, yy.high), lows = R(exact_sum)(xx.low, yy.low);
    return highs.high + addend + highs.low + lows.high + lows.low;
}
