/* float16 and bfloat16, held as their bits. Branch-free, so that loops over them vectorise. */
#pragma once

#include "engine/math/portable.h"

static inline float half_to_float(uint16_t half)
{
    uint32_t magnitude = (uint32_t)(half & 0x7fff) << 13;
    /* Scaling by 2^112 rebiases the exponent and normalises subnormals in one step. */
    uint32_t finite = bits_of_f32(f32_of_bits(magnitude) * f32_of_bits(0x77800000));
    uint32_t bits = magnitude >= 0x0f800000 ? magnitude | 0x7f800000 : finite;
    return f32_of_bits(bits | (uint32_t)(half & 0x8000) << 16);
}

static inline uint16_t half_from_float(float value)
{
    uint32_t bits = bits_of_f32(value), magnitude = bits & 0x7fffffff;
    /* Adding 0.5 leaves a subnormal half, rounded by the hardware, in the last bits. */
    uint32_t subnormal = bits_of_f32(f32_of_bits(magnitude) + 0.5f) - 0x3f000000;
    uint32_t normal = (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13;
    uint32_t beyond = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
    uint32_t half = magnitude >= 0x47800000 ? beyond : magnitude < 0x38800000 ? subnormal : normal;
    return (uint16_t)(half | (bits >> 16 & 0x8000));
}

static inline float bfloat_to_float(uint16_t bfloat)
{
    return f32_of_bits((uint32_t)bfloat << 16);
}

static inline uint16_t bfloat_from_float(float value)
{
    uint32_t bits = bits_of_f32(value);
    uint32_t rounded = bits + 0x7fff + (bits >> 16 & 1);
    return (uint16_t)(((bits & 0x7fffffff) > 0x7f800000 ? bits | 0x400000 : rounded) >> 16);
}
