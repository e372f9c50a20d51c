#include "engine/cpu/indexing/mask.h"

#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

static inline uint64_t mask_word(const uint8_t *mask, int64_t length)
{
    uint64_t word = 0;
    if (length < WORD_BITS) {
        for (int bit = 0; bit < length; bit++)
            word |= (uint64_t)mask[bit] << bit;
        return word;
    }
#if defined(__AVX512BW__)
    word = _mm512_movepi8_mask(_mm512_slli_epi16(_mm512_loadu_si512(mask), 7));
#elif defined(__AVX2__)
    for (int bit = 0; bit < WORD_BITS; bit += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(mask + bit));
        word |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(bytes, 7)) << bit;
    }
#else
    for (int bit = 0; bit < WORD_BITS; bit += 8) {
        uint64_t bytes;
        memcpy(&bytes, mask + bit, sizeof bytes);
        /* The product gathers the low bit of each byte in its top byte. */
        word |= (bytes * 0x0102040810204080 >> 56) << bit;
    }
#endif
    return word;
}

static int64_t count_true(const uint8_t *mask, int64_t begin, int64_t end)
{
    int64_t count = 0;
    for (int64_t first = begin; first < end; first += WORD_BITS)
        count += __builtin_popcountll(mask_word(mask + first, end - first));
    return count;
}

ALWAYS_INLINE void move(char *packed, char *whole, int64_t row, size_t width, int rows,
                        Direction direction)
{
    if (direction == PACK)
        memcpy(packed, whole + (size_t)row * width, width * (size_t)rows);
    else if (direction == UNPACK)
        memcpy(whole + (size_t)row * width, packed, width * (size_t)rows);
    else
        memcpy(packed, &row, sizeof row);
}

ALWAYS_INLINE void move_rows(const MaskJob *job, int64_t begin, int64_t end, int64_t before,
                             size_t width, Direction direction)
{
    char *packed = job->packed + (size_t)before * width, *whole = job->whole;
    for (int64_t first = begin; first < end; first += WORD_BITS) {
        uint64_t word = mask_word(job->mask + first, end - first);
        if (word == UINT64_MAX && direction != LIST_POSITIONS) {
            move(packed, whole, first, width, WORD_BITS, direction);
            packed += width * WORD_BITS;
            continue;
        }
        for (; word; word &= word - 1, packed += width)
            move(packed, whole, first + __builtin_ctzll(word), width, 1, direction);
    }
}

ALWAYS_INLINE void move_by_width(const MaskJob *job, int64_t begin, int64_t end, int64_t before,
                                 Direction direction)
{
    switch (job->width) {
    case 1: move_rows(job, begin, end, before, 1, direction); break;
    case 2: move_rows(job, begin, end, before, 2, direction); break;
    case 4: move_rows(job, begin, end, before, 4, direction); break;
    case 8: move_rows(job, begin, end, before, 8, direction); break;
    case 16: move_rows(job, begin, end, before, 16, direction); break;
    default: move_rows(job, begin, end, before, job->width, direction); break;
    }
}

static void move_stretch(const MaskJob *job, int64_t begin, int64_t end, int64_t before)
{
    switch (job->direction) {
    case PACK: move_by_width(job, begin, end, before, PACK); break;
    case UNPACK: move_by_width(job, begin, end, before, UNPACK); break;
    case LIST_POSITIONS: move_rows(job, begin, end, before, sizeof(int64_t), LIST_POSITIONS); break;
    }
}

const MaskKernels ISA_NAME(mask_kernels) = {count_true, move_stretch};
