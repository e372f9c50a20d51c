/* One register of the instruction set being compiled for, for kernels that keep a tile of results
 * in registers, which a vectoriser cannot be trusted to do. Arithmetic is the compiler's own on
 * vector types; here is only what that lacks. */
#pragma once

#include <string.h>

#include "engine/core/basics.h"

#define UNROLLED _Pragma("GCC unroll 32")

#if defined(__AVX512F__)
enum { VECTOR_SIZE = 64, REGISTERS = 32 };
#elif defined(__AVX2__)
enum { VECTOR_SIZE = 32, REGISTERS = 16 };
#else
enum { VECTOR_SIZE = 16, REGISTERS = 16 };
#endif

typedef uint32_t Words __attribute__((vector_size(VECTOR_SIZE)));
typedef uint64_t Longs __attribute__((vector_size(VECTOR_SIZE)));
typedef float Floats __attribute__((vector_size(VECTOR_SIZE)));
typedef double Doubles __attribute__((vector_size(VECTOR_SIZE)));

ALWAYS_INLINE Words load_whole(const void *source)
{
    Words words;
    memcpy(&words, source, sizeof words);
    return words;
}

ALWAYS_INLINE void store_whole(void *target, Words words)
{
    memcpy(target, &words, sizeof words);
}

/* Each word of the result is the one of `low` and then `high` that `sources` numbers. */
ALWAYS_INLINE Words shuffle_pair(Words low, Words high, Words sources)
{
#ifdef __clang__
    Words pair[] = {low, high}, result;
    for (int word = 0; word < VECTOR_SIZE / 4; word++)
        result[word] = pair[sources[word] / (VECTOR_SIZE / 4)][sources[word] % (VECTOR_SIZE / 4)];
    return result;
#else
    return __builtin_shuffle(low, high, sources);
#endif
}

/* Each complex number becomes (its part `first`, its part `second`), where 0 is real and 1
 * imaginary, and a part has `size` bytes. */
ALWAYS_INLINE Words pick_parts(Words numbers, int size, int first, int second)
{
    uint32_t sources[VECTOR_SIZE / 4];
    int words = size / 4;
    UNROLLED
    for (int word = 0; word < VECTOR_SIZE / 4; word++)
        sources[word] = word + (word / words % 2 ? second - 1 : first) * words;
    return shuffle_pair(numbers, numbers, load_whole(sources));
}

/* A Part is the first so many bytes of a register, a multiple of four. Loads clear the rest, and
 * neither loads nor stores touch memory beyond it. */
#if defined(__AVX512F__)
#include <immintrin.h>

typedef __mmask16 Part;
#define FUSED_FLOATS _mm512_fmadd_ps
#define FUSED_DOUBLES _mm512_fmadd_pd

ALWAYS_INLINE Part part_of(int64_t bytes)
{
    return (Part)((1u << bytes / 4) - 1);
}

ALWAYS_INLINE Words load_part(const void *source, Part part)
{
    return (Words)_mm512_maskz_loadu_epi32(part, source);
}

ALWAYS_INLINE void store_part(void *target, Part part, Words words)
{
    _mm512_mask_storeu_epi32(target, part, (__m512i)words);
}

#elif defined(__AVX2__)
#include <immintrin.h>

typedef int Part;
#define FUSED_FLOATS _mm256_fmadd_ps
#define FUSED_DOUBLES _mm256_fmadd_pd

ALWAYS_INLINE Part part_of(int64_t bytes)
{
    return (Part)bytes;
}

/* Masked moves are slow on AMD's processors, the stores most of all, so they are a last resort. */
ALWAYS_INLINE Words load_part(const void *source, Part part)
{
    if (__builtin_expect(part == VECTOR_SIZE, true))
        return load_whole(source);
    if (part == VECTOR_SIZE / 2)
        return (Words)_mm256_zextsi128_si256(_mm_loadu_si128(source));
    Words mask = (Words){0, 4, 8, 12, 16, 20, 24, 28} < (uint32_t)part;
    return part ? (Words)_mm256_maskload_epi32(source, (__m256i)mask) : (Words){};
}

ALWAYS_INLINE void store_part(void *target, Part part, Words words)
{
    if (__builtin_expect(part == VECTOR_SIZE, true)) {
        store_whole(target, words);
        return;
    }
    __m128i rest = _mm256_castsi256_si128((__m256i)words);
    if (part & 16) {
        _mm_storeu_si128(target, rest);
        rest = _mm256_extracti128_si256((__m256i)words, 1);
    }
    if (part & 8) {
        _mm_storeu_si64((char *)target + (part & 16), rest);
        rest = _mm_unpackhi_epi64(rest, rest);
    }
    if (part & 4)
        _mm_storeu_si32((char *)target + (part & 24), rest);
}

#else
typedef int Part;
#define FUSED_FLOATS(a, b, c) ((a) * (b) + (c))
#define FUSED_DOUBLES FUSED_FLOATS

ALWAYS_INLINE Part part_of(int64_t bytes)
{
    return (Part)bytes;
}

ALWAYS_INLINE Words load_part(const void *source, Part part)
{
    if (part == VECTOR_SIZE)
        return load_whole(source);
    uint32_t words[3] = {};
    UNROLLED
    for (int index = 0; index < 3; index++)
        if (4 * index < part)
            memcpy(&words[index], (const char *)source + 4 * index, 4);
    return (Words){words[0], words[1], words[2], 0};
}

ALWAYS_INLINE void store_part(void *target, Part part, Words words)
{
    if (part == VECTOR_SIZE)
        store_whole(target, words);
    else
        memcpy(target, &words, (size_t)part);
}
#endif
