/* Moving rows between a whole tensor and a packed one, as a mask says.
 *
 * The mask is read as words of 64 bits, so an empty or a full stretch costs one test, and a mixed
 * one a step for each true element, with no branch to guess but the last. Threads first count
 * their stretches, to learn where each begins among the packed rows. */
#include <string.h>

#include "engine/core/resources.h"
#include "engine/cpu/indexing.h"

/* More stretches than threads, as the true elements tend to lie together. */
enum { WORD_BITS = 64, MOST_STRETCHES = 256 };

typedef enum Direction { PACK, UNPACK, LIST_POSITIONS } Direction;

typedef struct MaskJob {
    const uint8_t *mask;
    int64_t length;
    Direction direction;
    char *whole, *packed;
    size_t width; /* of a row, in bytes */
} MaskJob;

/* Sums of bytes, in runs too short to overflow one, are what vectorises best. */
static int64_t count_true(const uint8_t *mask, int64_t length)
{
    enum { LANES = 64, RUN = 255 * LANES };
    int64_t count = 0, done = 0;
    while (length - done >= LANES) {
        uint8_t sums __attribute__((vector_size(LANES))) = {0};
        for (int64_t end = least_of(done + RUN, length); done + LANES <= end; done += LANES) {
            __typeof__(sums) bytes;
            memcpy(&bytes, mask + done, LANES);
            sums += bytes;
        }
        for (int lane = 0; lane < LANES; lane++)
            count += sums[lane];
    }
    for (; done < length; done++)
        count += mask[done];
    return count;
}

static inline uint64_t mask_word(const uint8_t *mask, int64_t length)
{
    uint64_t word = 0;
    if (length < WORD_BITS) {
        for (int bit = 0; bit < length; bit++)
            word |= (uint64_t)mask[bit] << bit;
        return word;
    }
#pragma GCC unroll 8
    for (int bit = 0; bit < WORD_BITS; bit += 8) {
        uint64_t bytes;
        memcpy(&bytes, mask + bit, sizeof bytes);
        /* The product gathers the low bit of each byte in its top byte. */
        word |= (bytes * 0x0102040810204080 >> 56) << bit;
    }
    return word;
}

SPECIALISED void move(char *packed, char *whole, int64_t row, size_t width, int rows,
                      Direction direction)
{
    if (direction == PACK)
        memcpy(packed, whole + (size_t)row * width, width * (size_t)rows);
    else if (direction == UNPACK)
        memcpy(whole + (size_t)row * width, packed, width * (size_t)rows);
    else
        memcpy(packed, &row, sizeof row);
}

SPECIALISED void move_rows(const MaskJob *job, int64_t begin, int64_t end, int64_t before,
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

SPECIALISED void move_by_width(const MaskJob *job, int64_t begin, int64_t end, int64_t before,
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

/* `before` is how many elements are true ahead of the stretch. */
static void move_stretch(const MaskJob *job, int64_t begin, int64_t end, int64_t before)
{
    switch (job->direction) {
    case PACK: move_by_width(job, begin, end, before, PACK); break;
    case UNPACK: move_by_width(job, begin, end, before, UNPACK); break;
    case LIST_POSITIONS: move_rows(job, begin, end, before, sizeof(int64_t), LIST_POSITIONS); break;
    }
}

static bool run(Context *context, const MaskJob *job, const Tensor *packed)
{
    int threads =
        resources_threads(context, (double)job->length / 4 + (double)tensor_bytes(packed) / 8);
    if (threads == 1) {
        move_stretch(job, 0, job->length, 0);
        return true;
    }
    int64_t size = pieces_of(job->length, MOST_STRETCHES * WORD_BITS) * WORD_BITS;
    int64_t stretches = pieces_of(job->length, size), before[MOST_STRETCHES + 1] = {0};
#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(static)
        for (int64_t index = 0; index < stretches; index++)
            before[index + 1] =
                count_true(job->mask + index * size, least_of(size, job->length - index * size));
#pragma omp single
        for (int64_t index = 0; index < stretches; index++)
            before[index + 1] += before[index];
#pragma omp for schedule(dynamic) nowait
        for (int64_t index = 0; index < stretches; index++)
            if (before[index + 1] > before[index])
                move_stretch(job, index * size, least_of((index + 1) * size, job->length),
                             before[index]);
    }
    return true;
}

static MaskJob job_for(Direction direction, const Tensor *mask, const Tensor *whole,
                       const Tensor *packed)
{
    return (MaskJob){tensor_data(mask),   mask->count,
                     direction,           whole ? tensor_data(whole) : NULL,
                     tensor_data(packed), whole ? tensor_bytes(whole) / (size_t)mask->count : 0};
}

bool cpu_mask_count(Context *context, const RoutineCall *call)
{
    (void)context;
    const Tensor *mask = call->inputs[0];
    *(int64_t *)tensor_data(call->outputs[0]) = count_true(tensor_data(mask), mask->count);
    return true;
}

bool cpu_mask_select(Context *context, const RoutineCall *call)
{
    const Tensor *whole = call->inputs[1], *packed = call->outputs[0];
    MaskJob job = job_for(whole ? PACK : LIST_POSITIONS, call->inputs[0], whole, packed);
    return run(context, &job, packed);
}

bool cpu_mask_update(Context *context, const RoutineCall *call)
{
    MaskJob job = job_for(UNPACK, call->inputs[1], call->outputs[0], call->inputs[2]);
    return run(context, &job, call->inputs[2]);
}
