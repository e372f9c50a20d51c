/* Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3".
 *
 * It keeps no state: 128 random bits are a pure function of a key and a counter, so any thread or
 * device can compute any part of a stream. */
#pragma once

#include "engine/math/portable.h"

enum { PHILOX_ROUNDS = 10 };

/* Four 32-bit words, the first in the low half of `low`. */
typedef struct {
    uint64_t low, high;
} Bits128;

QUICK uint64_t multiply_low_scalar(uint64_t word, uint32_t multiplier)
{
    return (uint64_t)(uint32_t)word * multiplier;
}

#define T uint64_t
#define R(name) name##_scalar
#include "engine/math/philox_template.h"

QUICK Bits128 philox(Bits128 counter, uint64_t key)
{
    uint64_t words[4] = {counter.low, counter.low >> 32, counter.high, counter.high >> 32};
    MATH_UNROLLED
    for (uint32_t turn = 0; turn < PHILOX_ROUNDS; turn++)
        philox_round_scalar(words, key, turn);
    Bits128 bits = {join_words_scalar(words[0], words[1]), join_words_scalar(words[2], words[3])};
    return bits;
}
