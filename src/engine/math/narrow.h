/* Rounding and wrapping to the dtypes that are narrower than their lane, so that a fused program
 * gives what it would if every step were stored. */
#pragma once

#include "engine/math/half.h"

static inline int32_t wrap_uint8_i32(int32_t x)
{
    return (uint8_t)x;
}

static inline int32_t wrap_int8_i32(int32_t x)
{
    return (int8_t)x;
}

static inline int32_t wrap_uint16_i32(int32_t x)
{
    return (uint16_t)x;
}

static inline int32_t wrap_int16_i32(int32_t x)
{
    return (int16_t)x;
}

static inline int64_t wrap_uint32_i64(int64_t x)
{
    return (uint32_t)x;
}

static inline float round_half_f32(float x)
{
    return half_to_float(half_from_float(x));
}

static inline float round_bfloat_f32(float x)
{
    return bfloat_to_float(bfloat_from_float(x));
}
