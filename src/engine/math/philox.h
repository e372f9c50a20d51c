/* Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3".
 *
 * It keeps no state: 128 random bits are a pure function of a key and a counter, so any thread or
 * device can compute any part of a stream. */
#pragma once

#include "engine/math/portable.h"

#define PHILOX_ROUNDS 10
#define PHILOX_MULTIPLIER_0 0xd2511f53u
#define PHILOX_MULTIPLIER_1 0xcd9e8d57u
#define PHILOX_KEY_STEP_0 0x9e3779b9u
#define PHILOX_KEY_STEP_1 0xbb67ae85u

/* Four 32-bit words, the first in the low half of `low`. */
typedef struct {
    uint64_t low, high;
} Bits128;

QUICK Bits128 philox(Bits128 counter, uint64_t key)
{
    uint32_t a = (uint32_t)counter.low, b = (uint32_t)(counter.low >> 32);
    uint32_t c = (uint32_t)counter.high, d = (uint32_t)(counter.high >> 32);
    MATH_UNROLLED
    for (uint32_t turn = 0; turn < PHILOX_ROUNDS; turn++) {
        uint64_t first = (uint64_t)a * PHILOX_MULTIPLIER_0,
                 second = (uint64_t)c * PHILOX_MULTIPLIER_1;
        a = (uint32_t)(second >> 32) ^ b ^ ((uint32_t)key + turn * PHILOX_KEY_STEP_0);
        b = (uint32_t)second;
        c = (uint32_t)(first >> 32) ^ d ^ ((uint32_t)(key >> 32) + turn * PHILOX_KEY_STEP_1);
        d = (uint32_t)first;
    }
    Bits128 bits = {a | (uint64_t)b << 32, c | (uint64_t)d << 32};
    return bits;
}
