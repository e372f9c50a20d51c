/* The kernels of random numbers.
 *
 * A block nearly always asks for consecutive numbers of one stream. Its stretch of the stream is
 * then made once, with every bit of each counter used, and transformed in vectors. */
#include "engine/cpu/vector/kernels.h"
#include "engine/cpu/vector/simd.h"

/* A round is a chain of dependent steps, so several vectors of counters go through it together. A
 * stretch has room for a block of complex doubles, and for what the loops round up to. */
enum {
    LANES = VECTOR_SIZE / 8,
    TOGETHER = REGISTERS / 8,
    STRETCH_COUNTERS = BLOCK_SIZE + GROUP_SIZE + TOGETHER * LANES,
};

/* The shuffles that interleave two vectors. */
#if defined(__AVX512F__)
#define FIRST_HALVES 0, 8, 1, 9, 2, 10, 3, 11
#define SECOND_HALVES 4, 12, 5, 13, 6, 14, 7, 15
#elif defined(__AVX2__)
#define FIRST_HALVES 0, 4, 1, 5
#define SECOND_HALVES 2, 6, 3, 7
#else
#define FIRST_HALVES 0, 2
#define SECOND_HALVES 1, 3
#endif

typedef union Stretch {
    alignas(64) uint64_t words_f64[2 * STRETCH_COUNTERS];
    uint32_t words_f32[4 * STRETCH_COUNTERS];
} Stretch;

/* Compilers do not find this instruction for themselves. */
QUICK Longs multiply_low_vector(Longs words, uint32_t multiplier)
{
#if defined(__AVX512F__)
    return (Longs)_mm512_mul_epu32((__m512i)words, _mm512_set1_epi64(multiplier));
#elif defined(__AVX2__)
    return (Longs)_mm256_mul_epu32((__m256i)words, _mm256_set1_epi64x(multiplier));
#else
    return (words & 0xffffffff) * multiplier;
#endif
}

#define T Longs
#define R(name) name##_vector
#include "engine/math/philox_template.h"

/* Writes the bits of `vectors` vectors of counters, from `counter` on. */
QUICK void fill_vectors(uint64_t *out, uint64_t key, uint64_t counter, int vectors)
{
    static const uint64_t steps[] = {0, 1, 2, 3, 4, 5, 6, 7};
    Longs words[TOGETHER][4] = {};
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        words[i][0] = (Longs)load_whole(steps) + (counter + (uint64_t)i * LANES);
        words[i][1] = words[i][0] >> 32;
    }
    UNROLLED
    for (uint32_t turn = 0; turn < PHILOX_ROUNDS; turn++) {
        UNROLLED
        for (int i = 0; i < vectors; i++)
            philox_round_vector(words[i], key, turn);
    }
    UNROLLED
    for (int i = 0; i < vectors; i++, out += 2 * LANES) {
        Longs low = join_words_vector(words[i][0], words[i][1]);
        Longs high = join_words_vector(words[i][2], words[i][3]);
        store_whole(out, (Words)__builtin_shufflevector(low, high, FIRST_HALVES));
        store_whole(out + LANES, (Words)__builtin_shufflevector(low, high, SECOND_HALVES));
    }
}

static bool is_run(const int64_t *index, const int64_t *key, int count)
{
    uint64_t differences = 0;
    for (int i = 0; i < count; i++)
        differences |=
            (uint64_t)(key[i] ^ key[0]) | ((uint64_t)index[i] ^ ((uint64_t)index[0] + i));
    return differences == 0 && index[0] >= 0 && index[0] < (int64_t)1 << 61;
}

/* Makes at least the `count` words from the stream's word `first`, and gives where it lies. */
static int fill(Stretch *stretch, int64_t key, uint64_t first, int count, int word_size)
{
    int per_counter = word_size == 4 ? 4 : 2, skipped = (int)(first % per_counter);
    int counters = (skipped + count + per_counter - 1) / per_counter, done = 0;
    uint64_t start = first / per_counter;
    for (; counters - done > LANES; done += TOGETHER * LANES)
        fill_vectors(stretch->words_f64 + 2 * done, (uint64_t)key, start + done, TOGETHER);
    if (done < counters)
        fill_vectors(stretch->words_f64 + 2 * done, (uint64_t)key, start + done, 1);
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
