/* The KeyKernels of one width. The includer defines BITS, Key, KEY_MIN, KEY_MAX and TABLE. */

#include "engine/cpu/indexing/sort.h"
#include "engine/cpu/vector/quicksort_template.h"

ALWAYS_INLINE Key unfolded(Key bits, const Keying *keying)
{
    return bits ^ (bits >> (BITS - 1) & (Key)keying->magnitude);
}

ALWAYS_INLINE Key key_of(Key bits, const Keying *keying)
{
    Key infinity = (Key)keying->infinity, quiet_nan = infinity | infinity >> 1;
    Key zero = keying->merges_zeros && keying->magnitude ? KEY_MIN : 0;
    bits = (bits & (Key)keying->magnitude) > infinity ? quiet_nan : bits;
    bits = bits == zero ? 0 : bits;
    return unfolded(bits, keying) ^ (Key)keying->flip;
}

static void encode(const Keying *given, const void *values, void *keys, int64_t begin, int64_t end)
{
    Keying keying = *given;
    for (int64_t index = begin; index < end; index++)
        ((Key *)keys)[index] = key_of(((const Key *)values)[index], &keying);
}

static void decode(const Keying *given, const void *keys, void *values, int64_t begin, int64_t end)
{
    Keying keying = *given;
#pragma GCC ivdep
    for (int64_t index = begin; index < end; index++)
        ((Key *)values)[index] = unfolded(((const Key *)keys)[index] ^ (Key)keying.flip, &keying);
}

static void measure(const Members *given, Packing *packing, int64_t begin, int64_t end)
{
    Members members = *given;
    Keying keying = *members.keying;
    Key least = KEY_MAX, greatest = KEY_MIN;
    for (int64_t slot = begin; slot < end; slot++) {
        const Key *row = members.row;
        Key key = key_of(members.listed ? row[members.slots[slot]] : row[slot], &keying);
        least = key < least ? key : least;
        greatest = key > greatest ? key : greatest;
    }
    packing->least = least;
    packing->greatest = greatest;
}

ALWAYS_INLINE void pack_slots(Members members, Packing packing, int64_t begin, int64_t end,
                              bool listed)
{
    Keying keying = *members.keying;
    for (int64_t slot = begin; slot < end; slot++) {
        int64_t index = listed ? members.slots[slot] : slot;
        uint64_t rise =
            (uint64_t)key_of(((const Key *)members.row)[index], &keying) - (uint64_t)packing.least;
        members.slots[slot] = (int64_t)(rise >> packing.shift << packing.index_bits) | index;
    }
}

static void pack(const Members *members, const Packing *packing, int64_t begin, int64_t end)
{
    if (members->listed)
        pack_slots(*members, *packing, begin, end, true);
    else
        pack_slots(*members, *packing, begin, end, false);
}

/* Keeps the leaders in order, and looks closely only at the groups that have a key to beat them. */
static bool pick_leaders(const Keying *given, const void *row, int64_t length, int64_t *indices,
                         int wanted)
{
    enum { GROUP = 32 };
    Keying keying = *given;
    Key leaders[MOST_LEADERS];
    int held = 0;
    int64_t patience = 8 * wanted + length / 128;
    for (int64_t first = 0; first < length; first += GROUP) {
        const Key *group = (const Key *)row + first;
        int count = (int)least_of(GROUP, length - first);
        Key beaten = held < wanted || count < GROUP, last = beaten ? 0 : leaders[held - 1];
        for (int at = 0; count == GROUP && at < GROUP; at++)
            beaten |= key_of(group[at], &keying) < last ? -1 : 0;
        for (int at = 0; beaten && at < count; at++) {
            Key key = key_of(group[at], &keying);
            if (held == wanted && key >= leaders[held - 1])
                continue;
            if (patience-- == 0)
                return false;
            held += held < wanted;
            int place = held - 1;
            for (; place > 0 && key < leaders[place - 1]; place--)
                leaders[place] = leaders[place - 1], indices[place] = indices[place - 1];
            leaders[place] = key, indices[place] = first + at;
        }
    }
    return true;
}

/* Bisects for many values in step, without branches, so that their loads overlap. */
static void search(const Keying *given, const void *sorted, int64_t length, const void *values,
                   int64_t *places, int64_t count, bool right)
{
    enum { TOGETHER = 64 };
    int ties_precede = right;
    Keying keying = *given;
    for (int64_t first = 0; first < count; first += TOGETHER) {
        int together = (int)least_of(TOGETHER, count - first);
        Key keys[TOGETHER], probes[TOGETHER];
        int64_t found[TOGETHER] = {};
        encode(&keying, (const Key *)values + first, keys, 0, together);
        for (int64_t left = length, half; left > 0; left -= half) {
            half = left > 1 ? left / 2 : 1;
            for (int index = 0; index < together; index++)
                probes[index] = ((const Key *)sorted)[found[index] + half - 1];
            for (int index = 0; index < together; index++) {
                Key probe = key_of(probes[index], &keying);
                int64_t precedes = (probe < keys[index]) | ((probe == keys[index]) & ties_precede);
                found[index] += half & -precedes;
            }
        }
        memcpy(places + first, found, (size_t)together * sizeof *found);
    }
}

const KeyKernels ISA_NAME(TABLE) = {encode,    decode, measure,      pack,
                                    partition, sort,   pick_leaders, search};
