/* Random numbers: the index'th of the stream that a key names. */
#pragma once

#include "engine/math/philox.h"

static inline uint64_t random_bits_u64(int64_t index, int64_t key)
{
    Bits128 counter = {(uint64_t)index >> 1, 0}, bits = philox(counter, (uint64_t)key);
    return index & 1 ? bits.high : bits.low;
}

static inline double uniform_f64(int64_t index, int64_t key)
{
    return (double)(random_bits_u64(index, key) >> 11) * 0x1p-53;
}

static inline float uniform_f32(int64_t index, int64_t key)
{
    return (float)((uint32_t)(random_bits_u64(index >> 1, key) >> (index & 1) * 32) >> 8) * 0x1p-24f;
}

static inline C128 normal_c128(int64_t index, int64_t key)
{
    return polar_f64(sqrt(-log(1 - uniform_f64(2 * index, key))), 2 * MATH_PI * uniform_f64(2 * index + 1, key));
}

static inline C64 normal_c64(int64_t index, int64_t key)
{
    return narrow_c64(normal_c128(index, key));
}

static inline double normal_f64(int64_t index, int64_t key)
{
    C128 pair = normal_c128(index >> 1, key);
    return (index & 1 ? pair.im : pair.re) / MATH_SQRT_HALF;
}

static inline float normal_f32(int64_t index, int64_t key)
{
    return (float)normal_f64(index, key);
}
