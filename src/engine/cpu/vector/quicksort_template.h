/* A quicksort of signed integers that partitions a register at a time, in place, and finishes with
 * sorting networks held in registers. The includer defines BITS, Key, KEY_MIN and KEY_MAX. */

#include <string.h>

#include "engine/core/context.h"
#include "engine/cpu/vector/key_vector.h"

enum {
    LANES = VECTOR_LANES(BITS),
    REGISTERS = 16,
    FEW = REGISTERS * LANES,     /* as many keys as a network sorts */
    STRIDE = LANES >= 8 ? 8 : 4, /* registers partitioned at each step; at most half of FEW */
    WORTH_A_SAMPLE = 32 * FEW,
    WORTH_A_TASK = 1 << 14,
};

/* How many of `count` keys fall in register number `index`. */
ALWAYS_INLINE int lanes_used(int count, int index)
{
    int left = count - index * LANES;
    return left < 0 ? 0 : left > LANES ? LANES : left;
}

/* One layer of a network: key i meets key i ^ mask, and the lesser takes the lower place. */
ALWAYS_INLINE void exchange(Vector *vectors, int registers, int mask)
{
    int across = mask / LANES, within = mask % LANES;
#pragma GCC unroll 16
    for (int index = 0; index < registers; index++) {
        int partner = index ^ across;
        if (partner < index)
            continue;
        Vector own = vectors[index];
        Vector other = within ? vector_swap(vectors[partner], within, BITS) : vectors[partner];
        if (across) {
            /* The upper keys may stay reversed: the later layers sort them all the same. */
            vectors[index] = vector_min(own, other, BITS);
            vectors[partner] = vector_max(own, other, BITS);
        } else {
            vectors[index] = vector_order(own, other, 1 << (31 - __builtin_clz(mask)), BITS);
        }
    }
}

/* Batcher's bitonic network, in the form where every run ascends. */
ALWAYS_INLINE void sort_registers(Vector *vectors, int registers)
{
#pragma GCC unroll 8
    for (int level = 1; level <= __builtin_ctz(registers * LANES); level++) {
        exchange(vectors, registers, (1 << level) - 1);
#pragma GCC unroll 8
        for (int lower = 2; lower <= 8; lower++)
            if (lower <= level)
                exchange(vectors, registers, 1 << (level - lower));
    }
}

/* More than half of the registers are in use. */
ALWAYS_INLINE void sort_in(Key *keys, int count, int registers)
{
    Vector vectors[REGISTERS];
#pragma GCC unroll 16
    for (int index = 0; index < registers; index++)
        vectors[index] =
            index < registers / 2
                ? vector_load(keys + index * LANES, BITS)
                : vector_load_some(keys + index * LANES, lanes_used(count, index), KEY_MAX, BITS);
    sort_registers(vectors, registers);
#pragma GCC unroll 16
    for (int index = 0; index < registers; index++)
        vector_store_some(keys + index * LANES, vectors[index],
                          index < registers / 2 ? LANES : lanes_used(count, index), BITS);
}

static void sort_few(Key *keys, int count)
{
    if (count > 8 * LANES)
        sort_in(keys, count, 16);
    else if (count > 4 * LANES)
        sort_in(keys, count, 8);
    else if (count > 2 * LANES)
        sort_in(keys, count, 4);
    else if (count > LANES)
        sort_in(keys, count, 2);
    else if (count > 1)
        sort_in(keys, count, 1);
}

/* The keys that are placed lie before `low` and from `high` on. */
typedef struct Gap {
    Key *low, *high;
} Gap;

/* The lanes after the first `count` hold KEY_MIN, and are left behind in the gap. */
ALWAYS_INLINE void place(Gap *gap, Vector vector, int count, Vector pivot)
{
    int above = vector_split(vector, pivot, gap->low, gap->high, BITS);
    gap->low += count - above;
    gap->high -= above;
}

static int64_t partition_few(Key *keys, int64_t count, Key pivot)
{
    int64_t low = 0;
    for (int64_t index = 0; index < count; index++) {
        Key key = keys[index];
        keys[index] = keys[low];
        keys[low] = key;
        low += key <= pivot;
    }
    return low;
}

/* Setting both ends aside makes room to write. Reading on from the side with less room keeps it. */
static int64_t partition(void *start, int64_t count, int64_t pivot_key)
{
    enum { STEP = STRIDE * LANES };
    Key *keys = start, ends[2 * STEP];
    if (count < 2 * STEP)
        return partition_few(keys, count, (Key)pivot_key);
    memcpy(ends, keys, sizeof ends / 2);
    memcpy(ends + STEP, keys + count - STEP, sizeof ends / 2);

    Vector pivot = vector_of(pivot_key, BITS), vectors[STRIDE];
    Gap gap = {keys, keys + count}, unread = {keys + STEP, keys + count - STEP};
    while (unread.high - unread.low >= STEP) {
        bool from_low = unread.low - gap.low <= STEP;
        const Key *next = from_low ? unread.low : unread.high - STEP;
        unread.low += from_low ? STEP : 0;
        unread.high -= from_low ? 0 : STEP;
#pragma GCC unroll 8
        for (int index = 0; index < STRIDE; index++)
            vectors[index] = vector_load(next + index * LANES, BITS);
#pragma GCC unroll 8
        for (int index = 0; index < STRIDE; index++)
            place(&gap, vectors[index], LANES, pivot);
    }

    int rest = (int)(unread.high - unread.low);
#pragma GCC unroll 8
    for (int index = 0; index < STRIDE; index++)
        vectors[index] =
            vector_load_some(unread.low + index * LANES, lanes_used(rest, index), KEY_MIN, BITS);
#pragma GCC unroll 8
    for (int index = 0; index < STRIDE; index++)
        place(&gap, vectors[index], lanes_used(rest, index), pivot);
    for (int index = 0; index < 2 * STRIDE; index++)
        place(&gap, vector_load(ends + index * LANES, BITS), LANES, pivot);
    return gap.low - keys;
}

/* The median of the medians of three registers, lane by lane. */
static Key quick_pivot(const Key *keys, int64_t count)
{
    Vector early = vector_load(keys + count / 4, BITS),
           middle = vector_load(keys + count / 2, BITS);
    Vector late = vector_load(keys + count / 4 * 3, BITS);
    Vector medians = vector_max(vector_min(early, middle, BITS),
                                vector_min(vector_max(early, middle, BITS), late, BITS), BITS);
    sort_registers(&medians, 1);
    Key lanes[LANES];
    memcpy(lanes, &medians, sizeof lanes);
    return lanes[(LANES - 1) / 2];
}

/* The median of a sample or, if the stretch lies to one side of that, a key a little beyond the
 * stretch. The places are irregular, as data often has a period. */
static Key sampled_pivot(const Key *keys, int64_t count, int64_t begin, int64_t end)
{
    Key sample[FEW];
    int64_t spacing = count / FEW;
    for (int index = 0; index < FEW; index++)
        sample[index] = keys[index * spacing + (spacing * (index * 157 % 256) >> 8)];
    sort_few(sample, FEW);
    int64_t margin = 1 + FEW / 32, after = end / spacing + margin,
            before = begin / spacing - margin;
    return sample[after < FEW / 2 ? after : before > FEW / 2 ? least_of(before, FEW - 1) : FEW / 2];
}

/* Halves the range of the keys, which can be done only BITS times, whatever their order. */
static Key safe_pivot(const Key *keys, int64_t count)
{
    Key least = KEY_MAX, greatest = KEY_MIN;
    for (int64_t index = 0; index < count; index++) {
        least = keys[index] < least ? keys[index] : least;
        greatest = keys[index] > greatest ? keys[index] : greatest;
    }
    return (least & greatest) + ((least ^ greatest) >> 1);
}

static void quicksort(Key *keys, int64_t count, int64_t begin, int64_t end, int patience,
                      bool spawns)
{
    while (count > FEW && !interrupt_requested) {
        Key pivot = patience-- <= 0          ? safe_pivot(keys, count)
                    : count < WORTH_A_SAMPLE ? quick_pivot(keys, count)
                                             : sampled_pivot(keys, count, begin, end);
        int64_t low = partition(keys, count, pivot);
        if (low == count) {
            /* The pivot is the greatest key, so its copies are in order once they are last. */
            count = pivot == KEY_MIN ? 0 : partition(keys, count, pivot - 1);
            end = least_of(end, count);
        } else if (end <= low) {
            count = low;
        } else {
            if (begin < low && spawns && low > WORTH_A_TASK) {
#pragma omp task
                quicksort(keys, low, begin, low, patience, true);
            } else if (begin < low) {
                quicksort(keys, low, begin, low, patience, false);
            }
            keys += low;
            count -= low;
            begin = begin < low ? 0 : begin - low;
            end -= low;
        }
        if (begin >= end)
            return;
    }
    if (count <= FEW)
        sort_few(keys, (int)count);
}

static void sort(void *keys, int64_t count, int64_t begin, int64_t end, bool spawns)
{
    quicksort(keys, count, begin, end, 2 * (64 - __builtin_clzll((uint64_t)count | 1)), spawns);
}
