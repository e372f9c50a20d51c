#include "engine/cpu/vector/transpose.h"

#include <stdlib.h>

enum { LINES_AHEAD = 32, BYTES_AHEAD = 2048, FAR_APART = 256, LONGEST_DEALT = 4 };

/* The part of a sheet from an even line on, less `skipped` bytes of each line. */
ALWAYS_INLINE Sheet corner_of(Sheet sheet, uint64_t line, int64_t skipped)
{
    int64_t offset = (int64_t)(line / 2) * sheet.pitch + skipped;
    return (Sheet){sheet.even + offset, sheet.odd + offset, sheet.pitch};
}

/* The processor does not see these reads coming, so each square asks for a later one's lines. */
ALWAYS_INLINE void fetch_square(Sheet sheet, int side, int64_t ahead)
{
    UNROLLED
    for (int line = 0; line < side; line++)
        prefetch_from(sheet.even, line * (sheet.pitch / 2) + ahead);
}

/* Goes along whichever sheet has the shorter lines, and so finishes each while it is in L1. */
ALWAYS_INLINE void turn_squares(int size, Sheet target, Sheet source, int64_t lines, int64_t length)
{
    int side = VECTOR_SIZE / size;
    bool by_source = length <= lines;
    int64_t longer = by_source ? lines : length, shorter = by_source ? length : lines;
    int64_t pitch = by_source ? source.pitch : target.pitch, ahead = LINES_AHEAD / 2 * pitch;
    ahead = (llabs(ahead) < BYTES_AHEAD ? BYTES_AHEAD : ahead) + VECTOR_SIZE - 1;
    for (int64_t outer = 0; outer < longer; outer += side) {
        /* Past the last of lines that lie far apart there may be no memory, and a fetch from there
         * is slow. What comes next is more likely the rest of the first lines. */
        bool wraps = llabs(pitch) > FAR_APART && outer + LINES_AHEAD >= longer;
        int64_t skip =
            wraps ? shorter * size + (outer + LINES_AHEAD) % longer / 2 * pitch - outer / 2 * pitch
                  : ahead;
        for (int64_t inner = 0; inner < shorter; inner += side) {
            int64_t line = by_source ? outer : inner, at = by_source ? inner : outer;
            Sheet from = corner_of(source, line, at * size),
                  to = corner_of(target, at, line * size);
            fetch_square(by_source ? from : to, side, skip);
            if (line + side <= lines && at + side <= length)
                turn_square(size, to, from, side, side);
            else
                turn_square(size, to, from, least_of(side, lines - line),
                            least_of(side, length - at));
        }
    }
}

/* Deals a packed run out to a few lines, or gathers it from them. This the vectoriser does well. */
ALWAYS_INLINE void deal(int size, int hands, bool gathers, char *run, Sheet sheet, int64_t count)
{
    typedef uint32_t __attribute__((may_alias)) Word;
    typedef uint64_t __attribute__((may_alias, aligned(4))) Long;
#pragma omp simd
    for (int64_t at = 0; at < count; at++) {
        UNROLLED
        for (int hand = 0; hand < hands; hand++) {
            char *in_run = run + (at * hands + hand) * size;
            char *in_hand = line_of(sheet, hand) + at * size;
            char *to = gathers ? in_run : in_hand, *from = gathers ? in_hand : in_run;
            if (size == sizeof(Word))
                *(Word *)to = *(Word *)from;
            else
                *(Long *)to = *(Long *)from;
        }
    }
}

/* A square would be mostly empty where one sheet is a run of very short lines. */
ALWAYS_INLINE bool try_dealing(int size, int64_t hands, bool gathers, Sheet run, Sheet sheet,
                               int64_t count)
{
    if (size > 8 || hands < 2 || hands > LONGEST_DEALT || run.odd - run.even != hands * size ||
        run.pitch != 2 * hands * size)
        return false;
    if (hands == 2)
        deal(size, 2, gathers, run.even, sheet, count);
    else if (hands == 3)
        deal(size, 3, gathers, run.even, sheet, count);
    else
        deal(size, 4, gathers, run.even, sheet, count);
    return true;
}

ALWAYS_INLINE void turn(int size, Sheet target, Sheet source, int64_t lines, int64_t length)
{
    if (size == VECTOR_SIZE) {
        for (int64_t line = 0; line < lines; line++)
            for (int64_t at = 0; at < length; at++)
                memcpy(line_of(target, at) + line * size, line_of(source, line) + at * size, size);
    } else if (!try_dealing(size, length, false, source, target, lines) &&
               !try_dealing(size, lines, true, target, source, length)) {
        turn_squares(size, target, source, lines, length);
    }
}

void ISA_NAME(transpose)(int size, const Sheet *target, const Sheet *source, int64_t lines,
                         int64_t length)
{
    if (size == 4)
        turn(4, *target, *source, lines, length);
    else if (size == 8)
        turn(8, *target, *source, lines, length);
    else
        turn(16, *target, *source, lines, length);
}
