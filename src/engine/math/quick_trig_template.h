/* Template: the quick circular functions, their inverses, and remainders. See quick.h. */

QUICK PAIR R(times_pi)(T x)
{
    return R(pair_scale)(R(pair)((T)MATH_PI, LOW_PART(MATH_PI)), x);
}

/* Takes quarter turns from an x that is not negative. With pi in three parts, even the closest that
 * an argument below the limit comes to a multiple of it leaves a full set of digits. */
QUICK REDUCED R(reduce_by_quarter_turns)(T x)
{
    T shifted = LIBM(fma)(x, (T)(2 / MATH_PI), ROUNDER), steps = shifted - ROUNDER;
    T first = R(only_if)(x < BY_WIDTH(0x1p20f, 0x1p44), LIBM(fma)(steps, -(T)MATH_PI / 2, x));
    PAIR second = R(exact_product)(steps, -LOW_PART(MATH_PI) / 2);
    PAIR rest = R(ordered_sum)(first, second.high);
    rest.low += LIBM(fma)(steps, BY_WIDTH(1.71512451e-15f, 1.4973849048591698e-33), second.low);
    REDUCED reduced = {R(bits_of)(shifted), rest};
    return reduced;
}

/* What must be added to 1 to make the cosine, and to rest.high to make the sine. */
QUICK Z R(cis_excess)(PAIR rest)
{
    T r = rest.high, square = r * r;
    return C(make)(R(multiply_add)(square, R(cos_tail)(square), -r * rest.low),
                   R(multiply_add)(r * square, R(sin_tail)(square), rest.low));
}

/* GCC makes a test of the lowest bit a truncation to bool, which it cannot vectorise. */
QUICK bool R(is_odd)(BITS steps)
{
    return steps << (WIDTH - 1) != 0;
}

QUICK Z R(cis_of_reduced)(REDUCED angle)
{
    Z excess = R(cis_excess)(angle.rest);
    T cosine = 1 + excess.re, sine = angle.rest.high + excess.im;
    bool odd = R(is_odd)(angle.steps);
    return C(make)(R(flip_by_bits)(odd ? sine : cosine, (angle.steps + 1) << (WIDTH - 2)),
                   R(flip_by_bits)(odd ? cosine : sine, angle.steps << (WIDTH - 2)));
}

QUICK Z R(quick_cis)(T angle)
{
    Z z = R(cis_of_reduced)(R(reduce_by_quarter_turns)(LIBM(fabs)(angle)));
    return C(make)(z.re, R(flip)(z.im, angle));
}

QUICK Z R(cis_of_pair)(PAIR angle)
{
    REDUCED reduced = R(reduce_by_quarter_turns)(LIBM(fabs)(angle.high));
    reduced.rest =
        R(exact_sum)(reduced.rest.high, reduced.rest.low + R(flip)(angle.low, angle.high));
    Z z = R(cis_of_reduced)(reduced);
    return C(make)(z.re, R(flip)(z.im, angle.high));
}

QUICK Z R(quick_polar)(T radius, T angle)
{
    return C(scale)(R(quick_cis)(angle), radius);
}

QUICK T R(quick_cos)(T x)
{
    return R(quick_cis)(x).re;
}

QUICK T R(quick_sin)(T x)
{
    return R(quick_cis)(x).im;
}

QUICK T R(quick_tan)(T x)
{
    REDUCED angle = R(reduce_by_quarter_turns)(LIBM(fabs)(x));
    Z excess = R(cis_excess)(angle.rest);
    PAIR cosine = R(ordered_sum)(1, excess.re), sine = R(ordered_sum)(angle.rest.high, excess.im);
    bool odd = R(is_odd)(angle.steps);
    PAIR above = R(pair)(odd ? cosine.high : sine.high, odd ? cosine.low : sine.low);
    PAIR below = R(pair)(odd ? sine.high : cosine.high, odd ? sine.low : cosine.low);
    T ratio = R(pair_ratio)(above, below);
    return R(flip_by_bits)(ratio, R(bits_of)(x) ^ angle.steps << (WIDTH - 1));
}

/* For the nearest whole number n and r = x - n, sinc(x) is (-1)^n sinc(r) r / x. */
QUICK T R(quick_sinc)(T x)
{
    T size = LIBM(fabs)(x), shifted = size + ROUNDER, r = size - (shifted - ROUNDER);
    PAIR square = R(exact_product)(r, r);
    T tail = R(sinc_tail)(square.high), excess = LIBM(fma)(square.high, tail, square.low * tail);
    PAIR ratio = R(pair_div)(R(pair_of)(r), R(pair_of)(size));
    T far = ratio.high + LIBM(fma)(ratio.high, excess, LIBM(fma)(ratio.low, excess, ratio.low));
    far = R(flip_by_bits)(far, R(bits_of)(shifted) << (WIDTH - 1)) + 0; /* not -0 */
    return size < (T)0.5 ? 1 + excess : R(only_if)(size < ROUNDER / 3, far);
}

/* The size of an angle as eighths * pi/4 + atan(above / below), where the ratio is at most 1/2. */
typedef struct {
    T eighths, above;
    PAIR below;
} OCTANT;

QUICK OCTANT R(octant_of)(T y, T x)
{
    /* Sizes are in the same order as their bits, among which a nan is the largest. */
    BITS across = R(bits_of)(x) & ~SIGN_BIT, up = R(bits_of)(y) & ~SIGN_BIT;
    T smaller = OF_BITS(across < up ? across : up), larger = OF_BITS(across < up ? up : across);
    bool diagonal = smaller + smaller > larger;
    T above = R(only_if)(larger < NEARLY_HUGE, diagonal ? smaller - larger : smaller); /* exact */
    PAIR below = R(ordered_sum)(larger == 0 ? 1 : larger, diagonal ? smaller : 0);
    T from_vertical = 1 + (diagonal ? 0 : R(flip_by_bits)(1, across - up));
    OCTANT octant = {2 - R(flip)(from_vertical, x),
                     R(flip_by_bits)(above, (across - up) ^ R(bits_of)(x)), below};
    return octant;
}

QUICK T R(quick_atan2)(T y, T x)
{
    OCTANT octant = R(octant_of)(y, x);
    T t = octant.above / octant.below.high, square = t * t;
    T excess =
        LIBM(fma)(t * square, R(atan_tail)(square), octant.eighths * (LOW_PART(MATH_PI) / 4));
    return LIBM(copysign)(LIBM(fma)(octant.eighths, (T)MATH_PI / 4, t + excess), y);
}

QUICK T R(quick_atan)(T x)
{
    return R(quick_atan2)(x, 1);
}

/* quarters * pi/2 + factor * asin(t), where t is |x| up to 1/2 and sqrt((1 - |x|) / 2) beyond. */
QUICK T R(from_small_asin)(T x, T quarters, T factor)
{
    T size = LIBM(fabs)(x), half_gap = LIBM(fma)(size, (T)-0.5, (T)0.5),
      root = LIBM(sqrt)(half_gap);
    T square = size > (T)0.5 ? half_gap : x * x, t = factor * (size > (T)0.5 ? root : size);
    T excess = LIBM(fma)(t * square, R(asin_tail)(square), quarters * (LOW_PART(MATH_PI) / 2));
    PAIR sum = R(ordered_sum)(quarters * ((T)MATH_PI / 2), t);
    return sum.high + (sum.low + excess);
}

QUICK T R(quick_asin)(T x)
{
    T quarters = LIBM(fabs)(x) > (T)0.5 ? 1 : 0;
    return R(flip)(R(from_small_asin)(x, quarters, LIBM(fma)(quarters, -3, 1)), x);
}

QUICK T R(quick_acos)(T x)
{
    T sign = R(flip)(1, x), beyond = LIBM(fabs)(x) > (T)0.5 ? sign : 0;
    return R(from_small_asin)(x, 1 - beyond, LIBM(fma)(beyond, 3, -sign));
}

/* a = quotient * b + rest, exactly, with the quotient rounded toward zero. */
typedef struct {
    T quotient, rest;
} DIVISION;

/* The rounded ratio may reach the next whole number, which a negative rest gives away. */
QUICK DIVISION R(divide_whole)(T a, T b)
{
    T above = LIBM(fabs)(a), below = LIBM(fabs)(b), whole = LIBM(trunc)(above / below);
    T rest = R(only_if)(whole < ROUNDER, LIBM(fma)(-whole, below, above));
    DIVISION
    division = {R(flip)(R(flip)(rest < 0 ? whole - 1 : whole, a), b),
                R(flip)(rest < 0 ? rest + below : rest, a)};
    return division;
}

QUICK T R(quick_fmod)(T a, T b)
{
    return R(divide_whole)(a, b).rest;
}

QUICK T R(quick_remainder)(T a, T b)
{
    T rest = R(quick_fmod)(a, b);
    return LIBM(copysign)(R(flip)(rest, b) < 0 ? rest + b : rest, b);
}

QUICK T R(quick_floor_divide)(T a, T b)
{
    DIVISION division = R(divide_whole)(a, b);
    T toward_b = R(flip)(division.rest, b);
    return toward_b < 0 ? division.quotient - 1 : R(only_if)(toward_b >= 0, division.quotient);
}
