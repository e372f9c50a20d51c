/* The kernels of random numbers.
 *
 * A block nearly always asks for consecutive numbers of one stream. Its stretch of the stream is
 * then made once, with every bit of each counter used, and transformed in vectors. */
#include "engine/cpu/vector/kernels.h"

/* Room for a block of complex doubles, and for the groups that a loop rounds up to. */
enum { STRETCH_COUNTERS = BLOCK_SIZE + 2 * GROUP_SIZE };

typedef union Stretch {
    _Alignas(64) uint64_t words_f64[2 * STRETCH_COUNTERS];
    uint32_t words_f32[4 * STRETCH_COUNTERS];
} Stretch;

static bool is_run(const int64_t *index, const int64_t *key, int count)
{
    uint64_t differences = 0;
    for (int i = 0; i < count; i++)
        differences |=
            (uint64_t)(key[i] ^ key[0]) | ((uint64_t)index[i] ^ ((uint64_t)index[0] + i));
    return differences == 0 && index[0] >= 0 && index[0] < (int64_t)1 << 61;
}

/* Makes at least the `count` words from the stream's word `first`, and gives where that one lies.
 */
static int fill(Stretch *stretch, int64_t key, uint64_t first, int count, int word_size)
{
    int per_counter = (int)sizeof(Bits128) / word_size, skipped = (int)(first % per_counter);
    int counters = padded((skipped + count + per_counter - 1) / per_counter, 4);
    uint64_t start = first / per_counter;
    for (int i = 0; i < counters; i++) {
        Bits128 bits = random_block(start + i, key);
        stretch->words_f64[2 * i] = bits.low;
        stretch->words_f64[2 * i + 1] = bits.high;
    }
    return skipped;
}

static void random_bits_kernel(KERNEL_PARAMETERS)
{
    const int64_t *index = INPUT(0), *key = INPUT(1);
    uint64_t *out = OUTPUT(0);
    if (!is_run(index, key, count)) {
        for (int i = 0; i < count; i++)
            out[i] = random_bits_u64(index[i], key[i]);
        return;
    }
    Stretch stretch;
    int skipped = fill(&stretch, key[0], (uint64_t)index[0], count, sizeof *out);
    memcpy(out, stretch.words_f64 + skipped, (size_t)count * sizeof *out);
}

#define MATH_TEMPLATE "engine/cpu/vector/random_kernels_template.h"
#include "engine/math/each_width.h"

Kernel *ISA_NAME(find_random_kernel)(ScalarOp op, Lane lane)
{
    switch (lane) {
    case LANE_F32: return op == OP_UNIFORM ? uniform_kernel_f32 : normal_kernel_f32;
    case LANE_F64: return op == OP_UNIFORM ? uniform_kernel_f64 : normal_kernel_f64;
    case LANE_C64: return normal_kernel_c64;
    case LANE_C128: return normal_kernel_c128;
    default: return random_bits_kernel;
    }
}
