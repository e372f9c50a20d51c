/* Conversions of a group of 16-bit floats. The vectoriser does not know their instructions. */
#pragma once

#include "engine/cpu/kernel.h"
#include "engine/cpu/vector/simd.h"
#include "engine/math/half.h"

ALWAYS_INLINE void widen_halves(float *target, const uint16_t *source)
{
#if defined(__AVX512F__)
    _mm512_storeu_ps(target, _mm512_cvtph_ps(_mm256_loadu_si256((const void *)source)));
#elif defined(__F16C__)
    for (int at = 0; at < GROUP_SIZE; at += 8)
        _mm256_storeu_ps(target + at,
                         _mm256_cvtph_ps(_mm_loadu_si128((const void *)(source + at))));
#else
    for (int at = 0; at < GROUP_SIZE; at++)
        target[at] = half_to_float(source[at]);
#endif
}

ALWAYS_INLINE void narrow_to_halves(uint16_t *target, const float *source)
{
#if defined(__AVX512F__)
    _mm256_storeu_si256((void *)target,
                        _mm512_cvtps_ph(_mm512_loadu_ps(source), _MM_FROUND_TO_NEAREST_INT));
#elif defined(__F16C__)
    for (int at = 0; at < GROUP_SIZE; at += 8)
        _mm_storeu_si128((void *)(target + at),
                         _mm256_cvtps_ph(_mm256_loadu_ps(source + at), _MM_FROUND_TO_NEAREST_INT));
#else
    for (int at = 0; at < GROUP_SIZE; at++)
        target[at] = half_from_float(source[at]);
#endif
}
