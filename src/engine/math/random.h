/* Random numbers: the index'th of the stream that a key names.
 *
 * A stream is Philox's output for the counters 0, 1, 2..., read as little-endian words as wide as
 * the lane. A uniform number is made from the word at its index. Normal ones come in pairs, by Box
 * and Muller's transform of two words, so no bits go to waste. */
#pragma once

#include "engine/math/philox.h"
#include "engine/math/quick.h"

static inline uint64_t random_bits_u64(int64_t index, int64_t key)
{
    Bits128 counter = {(uint64_t)index >> 1, 0}, bits = philox(counter, (uint64_t)key);
    return index & 1 ? bits.high : bits.low;
}

#define MATH_TEMPLATE "engine/math/random_template.h"
#include "engine/math/each_width.h"
