/* Template: the integer lane of LANE_BITS bits, signed if LANE_SIGNED.
 *
 * Arithmetic is done unsigned, where wrapping is defined. Every function is total. */

#define UNSIGNED MATH_PASTE(MATH_PASTE(uint, LANE_BITS), _t)
#if LANE_SIGNED
#define T MATH_PASTE(MATH_PASTE(int, LANE_BITS), _t)
#define R(name) MATH_PASTE(name##_i, LANE_BITS)
#else
#define T UNSIGNED
#define R(name) MATH_PASTE(name##_u, LANE_BITS)
#endif

#include "engine/math/bitwise_template.h"

static inline bool R(is_negative)(T x)
{
    return LANE_SIGNED && R(lt)(x, 0);
}

static inline T R(add)(T a, T b)
{
    return (T)((UNSIGNED)a + (UNSIGNED)b);
}

static inline T R(sub)(T a, T b)
{
    return (T)((UNSIGNED)a - (UNSIGNED)b);
}

static inline T R(mul)(T a, T b)
{
    return (T)((UNSIGNED)a * (UNSIGNED)b);
}

static inline T R(neg)(T x)
{
    return R(sub)(0, x);
}

static inline T R(abs)(T x)
{
    return R(is_negative)(x) ? R(neg)(x) : x;
}

static inline T R(sign)(T x)
{
    return R(is_negative)(x) ? (T)-1 : (T)(x != 0);
}

static inline T R(maximum)(T a, T b)
{
    return a > b ? a : b;
}

static inline T R(minimum)(T a, T b)
{
    return a < b ? a : b;
}

static inline T R(bit_not)(T x)
{
    return ~x;
}

/* A negative count acts as one too large: every bit is shifted out. */
static inline T R(shift_left)(T x, T count)
{
    return (UNSIGNED)count < LANE_BITS ? (T)((UNSIGNED)x << (count & (LANE_BITS - 1))) : 0;
}

static inline T R(shift_right)(T x, T count)
{
    T shifted = x >> ((UNSIGNED)count < LANE_BITS ? count : LANE_BITS - 1);
    return LANE_SIGNED || (UNSIGNED)count < LANE_BITS ? shifted : 0;
}

/* The least integer divided by -1 would trap. */
static inline T R(fmod)(T a, T b)
{
    return b == 0 || (LANE_SIGNED && b == (T)-1) ? 0 : a % b;
}

static inline bool R(truncation_rounds_up)(T rest, T divisor)
{
    return rest != 0 && R(is_negative)(rest ^ divisor);
}

static inline T R(remainder)(T a, T b)
{
    T rest = R(fmod)(a, b);
    return R(truncation_rounds_up)(rest, b) ? rest + b : rest;
}

static inline T R(floor_divide)(T a, T b)
{
    if (b == 0)
        return 0;
    if (LANE_SIGNED && b == (T)-1)
        return R(neg)(a);
    return a / b - R(truncation_rounds_up)(a % b, b);
}

static inline T R(pow)(T base, T exponent)
{
    if (R(is_negative)(exponent))
        return 0;
    T power = 1;
    for (; exponent != 0; exponent >>= 1) {
        power = R(mul)(power, exponent & 1 ? base : 1);
        base = R(mul)(base, base);
    }
    return power;
}

static inline T R(gcd)(T a, T b)
{
    UNSIGNED larger = (UNSIGNED)R(abs)(a), smaller = (UNSIGNED)R(abs)(b);
    while (smaller != 0) {
        UNSIGNED rest = larger % smaller;
        larger = smaller;
        smaller = rest;
    }
    return (T)larger;
}

#undef T
#undef R
#undef UNSIGNED
#undef LANE_BITS
#undef LANE_SIGNED
