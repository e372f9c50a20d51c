/* Template: uniform and normal numbers. See random.h. */

/* The top `count` bits as a whole number, correctly rounded. Below AVX-512 no 64-bit integer
 * converts in vectors, so there they go as two halves. */
QUICK T R(top_bits)(BITS word, int count)
{
#if WIDTH == 64 && !MATH_ON_GPU && !defined(__AVX512DQ__)
    T high = OF_BITS(word >> 32 | R(bits_of)(ROUNDER)) - ROUNDER;
    T low = OF_BITS((word & 0xffffffff) >> (64 - count) | R(bits_of)(ROUNDER)) - ROUNDER;
    return high * (T)((BITS)1 << (count - 32)) + low;
#else
    return (T)(BY_WIDTH(int32_t, int64_t))(word >> (WIDTH - count));
#endif
}

/* In [0, 1). */
QUICK T R(uniform_of_word)(BITS word)
{
    return R(top_bits)(word, FRACTION_BITS + 1) * BY_WIDTH(0x1p-24f, 0x1p-53);
}

/* Two independent normal numbers of the given variance. Nearly all of the first word goes into the
 * radius, so the tails reach 6.6 and 9.4 deviations. The last two bits of the second are the
 * quadrant, which spares the angle its reduction. */
QUICK Z R(normals_of_words)(BITS first, BITS second, T variance)
{
    T uniform = (R(top_bits)(first, WIDTH - 1) + (T)0.5) * BY_WIDTH(0x1p-31f, 0x1p-63);
    T radius = LIBM(sqrt)(-2 * variance * R(log_of_normal)(uniform));
    T within = R(top_bits)(second, WIDTH - 2) * BY_WIDTH(0x1p-30f, 0x1p-62) - (T)0.5;
    REDUCED angle = {second, R(pair_of)(within * (T)(MATH_PI / 2))};
    return C(scale)(R(cis_of_reduced)(angle), radius);
}

static inline BITS R(random_word)(uint64_t position, int64_t key)
{
    uint64_t bits = random_bits_u64((int64_t)(position / (64 / WIDTH)), key);
    return (BITS)(bits >> BY_WIDTH(position % 2 * 32, 0));
}

static inline Z R(normals)(uint64_t pair, int64_t key, T variance)
{
    return R(normals_of_words)(R(random_word)(2 * pair, key), R(random_word)(2 * pair + 1, key),
                               variance);
}

static inline T R(uniform)(int64_t index, int64_t key)
{
    return R(uniform_of_word)(R(random_word)((uint64_t)index, key));
}

static inline T R(normal)(int64_t index, int64_t key)
{
    Z pair = R(normals)((uint64_t)index / 2, key, 1);
    return index & 1 ? pair.im : pair.re;
}

static inline Z C(normal)(int64_t index, int64_t key)
{
    return R(normals)((uint64_t)index, key, (T)0.5);
}
