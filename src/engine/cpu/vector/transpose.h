/* Transposition in registers, for every loop that reads a matrix against its grain. */
#pragma once

#include "engine/cpu/isa.h"
#include "engine/cpu/vector/simd.h"

enum { WORDS = VECTOR_SIZE / 4 };

/* Packed lines, in bytes. They are placed in twos, so that the real and imaginary parts of complex
 * rows can alternate between two planes. */
typedef struct Sheet {
    char *even, *odd; /* lines 0 and 1 */
    int64_t pitch;    /* from each line to the next but one */
} Sheet;

static inline Sheet sheet_of(void *first, int64_t line_stride)
{
    return (Sheet){first, (char *)first + line_stride, 2 * line_stride};
}

ALWAYS_INLINE char *line_of(Sheet sheet, uint64_t line)
{
    return (line % 2 ? sheet.odd : sheet.even) + (int64_t)(line / 2) * sheet.pitch;
}

/* Swaps the odd runs of `run` words in one register with the even runs in the other. */
ALWAYS_INLINE void exchange(Words *upper, Words *lower, int run)
{
    Words sources;
    UNROLLED
    for (int word = 0; word < WORDS; word++)
        sources[word] = word & run ? WORDS + word - run : word;
    Words new_upper = shuffle_pair(*upper, *lower, sources);
    *lower = shuffle_pair(*upper, *lower, sources + (uint32_t)run);
    *upper = new_upper;
}

/* A square of one register to a side, or as much of it as there is. */
ALWAYS_INLINE void turn_square(int size, Sheet target, Sheet source, int64_t lines, int64_t length)
{
    int side = VECTOR_SIZE / size;
    Words square[WORDS];
    Part read = part_of(length * size), written = part_of(lines * size);
    UNROLLED
    for (int line = 0; line < side; line++)
        square[line] = line >= lines    ? (Words){}
                       : length == side ? load_whole(line_of(source, line))
                                        : load_part(line_of(source, line), read);
    UNROLLED
    for (int stage = 0; stage < __builtin_ctz(side); stage++) {
        UNROLLED
        for (int line = 0; line < side; line++)
            if (!(line >> stage & 1))
                exchange(&square[line], &square[line + (1 << stage)], size / 4 << stage);
    }
    UNROLLED
    for (int line = 0; line < side; line++) {
        if (line < length && lines == side)
            store_whole(line_of(target, line), square[line]);
        else if (line < length)
            store_part(line_of(target, line), written, square[line]);
    }
}

/* Turns `lines` lines of `length` elements into `length` lines of `lines`. An element has 4, 8 or
 * 16 bytes. */
void ISA_NAME(transpose)(int size, const Sheet *target, const Sheet *source, int64_t lines,
                         int64_t length);
