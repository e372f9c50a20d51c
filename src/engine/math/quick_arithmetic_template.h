/* Template: the quick forms that need only arithmetic and square roots. See quick.h. */

QUICK Z C(make)(T re, T im)
{
    Z z = {re, im};
    return z;
}

QUICK Z C(narrow)(C128 z)
{
    return C(make)((T)z.re, (T)z.im);
}

QUICK C128 C(widen)(Z z)
{
    return make_c128(z.re, z.im);
}

QUICK Z C(times_i)(Z z)
{
    return C(make)(-z.im, z.re);
}

QUICK Z C(over_i)(Z z)
{
    return C(make)(z.im, -z.re);
}

QUICK Z C(scale)(Z z, T factor)
{
    return C(make)(z.re * factor, z.im * factor);
}

QUICK bool C(has_nan)(Z z)
{
    return (z.re != z.re) | (z.im != z.im);
}

QUICK bool C(is_finite)(Z z)
{
    return (LIBM(fabs)(z.re) < INFINITY) & (LIBM(fabs)(z.im) < INFINITY);
}

QUICK bool C(is_zero)(Z z)
{
    return (z.re == 0) & (z.im == 0);
}

QUICK T R(only_if)(bool ordinary, T value)
{
    return ordinary ? value : NAN;
}

/* x, negated if the sign bit of `bits` is set. */
QUICK T R(flip_by_bits)(T x, BITS bits)
{
    return OF_BITS(R(bits_of)(x) ^ (bits & SIGN_BIT));
}

QUICK T R(flip)(T x, T sign)
{
    return R(flip_by_bits)(x, R(bits_of)(sign));
}

/* Exact, for a normal power of two. */
QUICK T R(invert_power)(T power)
{
    return OF_BITS(2 * R(bits_of)(1) - R(bits_of)(power));
}

QUICK T C(larger_part)(Z z)
{
    T re = LIBM(fabs)(z.re), im = LIBM(fabs)(z.im);
    return re > im ? re : im;
}

/* The power of two that brings the larger part into [1, 2), or a subnormal one as near as it can.
 * In the top binade it is 0. */
QUICK T C(normalizer)(Z z)
{
    return R(invert_power)(OF_BITS(R(bits_of)(C(larger_part)(z)) & EXPONENT_FIELD));
}

/* Whether z is not 0, and yet too close to the subnormals to keep its digits in a product. */
QUICK bool C(is_faint)(Z z)
{
    return ((R(bits_of)(z.re) | R(bits_of)(z.im)) & ~SIGN_BIT) - 1 < (BITS)WIDTH << FRACTION_BITS;
}

/* Never fused, so that z * conj(z) is real. */
QUICK Z C(quick_mul)(Z z, Z w)
{
    return C(make)(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re);
}

QUICK Z C(times_conjugate)(Z z, Z w)
{
    return C(make)(z.re * w.re + z.im * w.im, z.im * w.re - z.re * w.im);
}

/* Two divisions, not a reciprocal, so that z / z is 1 and whole quotients are exact. */
QUICK Z C(quick_div)(Z z, Z w)
{
    T scale = C(normalizer)(w);
    w = C(scale)(w, scale);
    T norm = R(only_if)(!C(is_faint)(z), w.re * w.re + w.im * w.im);
    Z product = C(times_conjugate)(z, w);
    return C(scale)(C(make)(product.re / norm, product.im / norm), scale);
}

/* The exponents fall into four quarters. From the middle of its own, a number is safe to square. */
QUICK T R(quick_hypot)(T x, T y)
{
    BITS quarter = R(bits_of)(C(larger_part)(C(make)(x, y))) & (BITS)3 << (WIDTH - 3);
    T middle = OF_BITS(quarter | (BITS)1 << (WIDTH - 4));
    Z z = C(scale)(C(make)(x, y), R(invert_power)(middle));
    return LIBM(sqrt)(R(multiply_add)(z.re, z.re, z.im * z.im)) * middle;
}

/* |z|, where it has all its digits and room to be doubled. */
QUICK T C(ordinary_abs)(Z z)
{
    T size = R(quick_hypot)(z.re, z.im);
    return R(only_if)((size < NEARLY_HUGE) & !C(is_faint)(z), size);
}

QUICK Z C(quick_sign)(Z z)
{
    T size = C(ordinary_abs)(z), re = z.re / size, im = z.im / size;
    return C(make)(size == 0 ? 0 : re, size == 0 ? 0 : im);
}

QUICK Z C(quick_sqrt)(Z z)
{
    T larger = LIBM(sqrt)((LIBM(fabs)(z.re) + C(ordinary_abs)(z)) / 2);
    T smaller = LIBM(fabs)(z.im) / (2 * larger + LEAST_NORMAL); /* not 0 / 0 */
    return C(make)(z.re < 0 ? smaller : larger, LIBM(copysign)(z.re < 0 ? larger : smaller, z.im));
}

/* A subnormal part of the root has lost digits that the division could bring back into view. */
QUICK Z C(quick_rsqrt)(Z z)
{
    Z root = C(quick_sqrt)(z);
    T size = R(only_if)(!C(is_faint)(C(make)(z.im, 0)), C(ordinary_abs)(z));
    return C(make)(root.re / size, -root.im / size);
}
