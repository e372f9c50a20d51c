/* Every dtype is sorted as signed integers of 32 or 64 bits: keys, which are its bits rearranged so
 * that they compare as the values do. One vectorised quicksort then serves floats with their nans,
 * unsigned integers and both directions.
 *
 * For indices, the leading bits of each key share a 64-bit slot with its index, so that sorting the
 * slots is stable and moves nothing else. The few elements whose leading bits agree are then sorted
 * again by the next ones. */
#pragma once

#include "engine/core/dtype.h"
#include "engine/cpu/isa.h"

/* How bits become a key. For integers, only `flip` does anything. */
typedef struct Keying {
    int64_t magnitude; /* the bits that count downwards in a negative float */
    int64_t infinity;  /* a greater magnitude is nan */
    int64_t flip;      /* is xored last: for unsigned dtypes, and to descend */
    bool merges_zeros;
} Keying;

/* A slot is (key - least) >> shift, followed by the index. It is never negative. */
typedef struct Packing {
    int64_t least, greatest;
    int shift, index_bits;
} Packing;

/* Some of a row's elements: those at the indices in `slots` or, unless `listed`, those in the same
 * places as the slots. */
typedef struct Members {
    const Keying *keying;
    const void *row;
    int64_t *slots;
    bool listed;
} Members;

enum { MOST_LEADERS = 16 };

/* The loops for one width of key. Stretches run from `begin` up to `end`. */
typedef struct KeyKernels {
    void (*encode)(const Keying *keying, const void *values, void *keys, int64_t begin,
                   int64_t end);
    void (*decode)(const Keying *keying, const void *keys, void *values, int64_t begin,
                   int64_t end);

    /* Sets the least and the greatest key. */
    void (*measure)(const Members *members, Packing *packing, int64_t begin, int64_t end);
    void (*pack)(const Members *members, const Packing *packing, int64_t begin, int64_t end);

    /* Moves the keys that do not exceed the pivot to the front, and counts them. */
    int64_t (*partition)(void *keys, int64_t count, int64_t pivot);

    /* Puts a stretch in order, with no greater key before it and no lesser one after. With `spawns`
     * it leaves OpenMP tasks to wait for. Gives up at an interrupt. */
    void (*sort)(void *keys, int64_t count, int64_t begin, int64_t end, bool spawns);

    /* The indices of the first few elements of a row's order, in one pass. Gives up, with false,
     * where the lead changes too often, as in a row that runs the other way. */
    bool (*pick_leaders)(const Keying *keying, const void *row, int64_t length, int64_t *indices,
                         int wanted);

    /* For each of `count` values, how many of `length` sorted elements come before it. */
    void (*search)(const Keying *keying, const void *sorted, int64_t length, const void *values,
                   int64_t *places, int64_t count, bool right);
} KeyKernels;

ISA_DECLARE(KeyKernels, keys_32);
ISA_DECLARE(KeyKernels, keys_64);
