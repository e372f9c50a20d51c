/* What a sort needs of a register of signed keys. `bits`, 32 or 64, is always a constant. Without
 * vector instructions a register holds one key, and the same sort is a branch-free scalar one. */
#pragma once

#include "engine/core/basics.h"

#if defined(__AVX512F__)
#include <immintrin.h>

typedef __m512i Vector;
#define VECTOR_LANES(bits) (512 / (bits))

ALWAYS_INLINE Vector vector_of(int64_t key, int bits)
{
    return bits == 32 ? _mm512_set1_epi32((int32_t)key) : _mm512_set1_epi64(key);
}

ALWAYS_INLINE Vector vector_load(const void *keys, int)
{
    return _mm512_loadu_si512(keys);
}

ALWAYS_INLINE __mmask16 first_lanes(int count, int bits)
{
    return (__mmask16)_bzhi_u32(0xffff, (unsigned)(count * bits / 32));
}

/* The first `count` lanes, from none to all, with `fill` in the rest. */
ALWAYS_INLINE Vector vector_load_some(const void *keys, int count, int64_t fill, int bits)
{
    return _mm512_mask_loadu_epi32(vector_of(fill, bits), first_lanes(count, bits), keys);
}

ALWAYS_INLINE void vector_store_some(void *keys, Vector vector, int count, int bits)
{
    _mm512_mask_storeu_epi32(keys, first_lanes(count, bits), vector);
}

ALWAYS_INLINE Vector vector_min(Vector one, Vector other, int bits)
{
    return bits == 32 ? _mm512_min_epi32(one, other) : _mm512_min_epi64(one, other);
}

ALWAYS_INLINE Vector vector_max(Vector one, Vector other, int bits)
{
    return bits == 32 ? _mm512_max_epi32(one, other) : _mm512_max_epi64(one, other);
}

/* Lane i takes lane i ^ mask. */
ALWAYS_INLINE Vector vector_swap(Vector vector, int mask, int bits)
{
    __v16si words = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return _mm512_permutexvar_epi32((Vector)(words ^ (mask * bits / 32)), vector);
}

/* The lesser of each pair of keys, but the greater in the lanes whose number has `bit` set. */
ALWAYS_INLINE Vector vector_order(Vector one, Vector other, int bit, int bits)
{
    __mmask16 upper = bit == 1 ? 0xaaaa : bit == 2 ? 0xcccc : bit == 4 ? 0xf0f0 : 0xff00;
    Vector lesser = vector_min(one, other, bits);
    return bits == 32 ? _mm512_mask_max_epi32(lesser, upper, one, other)
                      : _mm512_mask_max_epi64(lesser, (__mmask8)upper, one, other);
}

/* Writes the keys that do not exceed the pivot upwards from `low`, in order, and the others so that
 * they end at `high`; counts the latter. May spoil a register's width at each place. */
ALWAYS_INLINE int vector_split(Vector vector, Vector pivot, void *low, void *high, int bits)
{
    __mmask16 above = bits == 32 ? _mm512_cmpgt_epi32_mask(vector, pivot)
                                 : _mm512_cmpgt_epi64_mask(vector, pivot);
    Vector upper = bits == 32 ? _mm512_mask_compress_epi32(vector, above, vector)
                              : _mm512_mask_compress_epi64(vector, above, vector);
    upper = vector_swap(upper, VECTOR_LANES(bits) - 1, bits);
    Vector arranged = bits == 32 ? _mm512_mask_compress_epi32(upper, ~above, vector)
                                 : _mm512_mask_compress_epi64(upper, ~above, vector);
    _mm512_storeu_si512(low, arranged);
    _mm512_storeu_si512((Vector *)high - 1, arranged);
    return __builtin_popcount(above);
}

#elif defined(__AVX2__)
#include <immintrin.h>

typedef __m256i Vector;
#define VECTOR_LANES(bits) (256 / (bits))

static const __v8si word_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

/* For each set of words, a nibble for each place: the words outside the set, then those in it. */
#define PLACE(set, word)                                           \
    ((set) >> (word) & 1 ? 8 - __builtin_popcount((set) >> (word)) \
                         : __builtin_popcount(~(set) & ((1 << (word)) - 1)))
#define NIBBLE(set, word) ((uint32_t)(word) << 4 * PLACE(set, word))
#define ORDER(set)                                                                        \
    (NIBBLE(set, 1) | NIBBLE(set, 2) | NIBBLE(set, 3) | NIBBLE(set, 4) | NIBBLE(set, 5) | \
     NIBBLE(set, 6) | NIBBLE(set, 7))
#define ORDERS_4(set) ORDER(set), ORDER((set) + 1), ORDER((set) + 2), ORDER((set) + 3)
#define ORDERS_16(set) ORDERS_4(set), ORDERS_4((set) + 4), ORDERS_4((set) + 8), ORDERS_4((set) + 12)
#define ORDERS_64(set) \
    ORDERS_16(set), ORDERS_16((set) + 16), ORDERS_16((set) + 32), ORDERS_16((set) + 48)
static const uint32_t split_orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128),
                                           ORDERS_64(192)};

ALWAYS_INLINE Vector vector_of(int64_t key, int bits)
{
    return bits == 32 ? _mm256_set1_epi32((int32_t)key) : _mm256_set1_epi64x(key);
}

ALWAYS_INLINE Vector vector_load(const void *keys, int)
{
    return _mm256_loadu_si256(keys);
}

ALWAYS_INLINE Vector vector_load_some(const void *keys, int count, int64_t fill, int bits)
{
    Vector wanted = (Vector)(word_numbers < count * bits / 32);
    return _mm256_maskload_epi32(keys, wanted) | (vector_of(fill, bits) & ~wanted);
}

/* A masked store is slow on some processors. */
ALWAYS_INLINE void vector_store_some(void *keys, Vector vector, int count, int bits)
{
    if (count == VECTOR_LANES(bits))
        _mm256_storeu_si256(keys, vector);
    else if (count > 0)
        _mm256_maskstore_epi32(keys, (Vector)(word_numbers < count * bits / 32), vector);
}

ALWAYS_INLINE Vector vector_above(Vector one, Vector other, int bits)
{
    return bits == 32 ? _mm256_cmpgt_epi32(one, other) : _mm256_cmpgt_epi64(one, other);
}

ALWAYS_INLINE Vector vector_choose(Vector if_clear, Vector if_set, Vector mask)
{
    return if_clear ^ ((if_clear ^ if_set) & mask);
}

ALWAYS_INLINE Vector vector_min(Vector one, Vector other, int bits)
{
    return bits == 32 ? _mm256_min_epi32(one, other)
                      : vector_choose(one, other, vector_above(one, other, bits));
}

ALWAYS_INLINE Vector vector_max(Vector one, Vector other, int bits)
{
    return bits == 32 ? _mm256_max_epi32(one, other)
                      : vector_choose(other, one, vector_above(one, other, bits));
}

ALWAYS_INLINE Vector vector_swap(Vector vector, int mask, int bits)
{
    return _mm256_permutevar8x32_epi32(vector, (Vector)(word_numbers ^ (mask * bits / 32)));
}

ALWAYS_INLINE Vector vector_order(Vector one, Vector other, int bit, int bits)
{
    Vector upper = (Vector)((word_numbers & (bit * bits / 32)) != 0);
    return vector_choose(one, other, vector_above(one, other, bits) ^ upper);
}

ALWAYS_INLINE int vector_split(Vector vector, Vector pivot, void *low, void *high, int bits)
{
    unsigned above = (unsigned)_mm256_movemask_ps((__m256)vector_above(vector, pivot, bits));
    Vector order =
        _mm256_srlv_epi32(vector_of(split_orders[above], 32), (Vector)(word_numbers * 4));
    Vector arranged = _mm256_permutevar8x32_epi32(vector, order);
    _mm256_storeu_si256(low, arranged);
    _mm256_storeu_si256((Vector *)high - 1, arranged);
    return __builtin_popcount(above) / (bits / 32);
}

#else

typedef int64_t Vector;
#define VECTOR_LANES(bits) 1

ALWAYS_INLINE Vector vector_of(int64_t key, int)
{
    return key;
}

ALWAYS_INLINE Vector vector_load(const void *keys, int bits)
{
    return bits == 32 ? *(const int32_t *)keys : *(const int64_t *)keys;
}

ALWAYS_INLINE Vector vector_load_some(const void *keys, int count, int64_t fill, int bits)
{
    return count ? vector_load(keys, bits) : fill;
}

ALWAYS_INLINE void vector_store_some(void *keys, Vector vector, int count, int bits)
{
    if (count && bits == 32)
        *(int32_t *)keys = (int32_t)vector;
    else if (count)
        *(int64_t *)keys = vector;
}

ALWAYS_INLINE Vector vector_min(Vector one, Vector other, int)
{
    return one < other ? one : other;
}

ALWAYS_INLINE Vector vector_max(Vector one, Vector other, int)
{
    return one < other ? other : one;
}

/* With one lane, there is nothing to swap or to order within a register. */
#define vector_swap(vector, mask, bits) (vector)
#define vector_order(one, other, bit, bits) vector_min(one, other, bits)

ALWAYS_INLINE int vector_split(Vector vector, Vector pivot, void *low, void *high, int bits)
{
    vector_store_some(low, vector, 1, bits);
    vector_store_some((char *)high - bits / 8, vector, 1, bits);
    return vector > pivot;
}

#endif
