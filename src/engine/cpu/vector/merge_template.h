/* Template: the reductions of elements of TYPE. They are combined as RUNNING values within one
 * call, and then into totals of type TOTAL, whose instance has the suffix TOTAL_SUFFIX. */

#ifndef TOTAL
#define TOTAL TYPE
#define TOTAL_SUFFIX SUFFIX
#endif
#ifndef RUNNING
#define RUNNING TOTAL
#endif

#ifdef FLOATING
#define IS_NAN(value) isnan(value)
#else
#define IS_NAN(value) false
#endif

ALWAYS_INLINE void TYPED(combine)(Way way, RUNNING *real, RUNNING *imag, RUNNING next_real,
                                  RUNNING next_imag)
{
    RUNNING held = *real;
    if (way == WAY_SUM || way == WAY_SQUARES) {
        *real = held + next_real;
    } else if (way == WAY_PROD) {
        *real = held * next_real;
    } else if (way == WAY_COMPLEX_PROD) {
        *real = held * next_real - *imag * next_imag;
        *imag = held * next_imag + *imag * next_real;
    } else {
        RUNNING extreme = way == WAY_MAX ? (next_real > held ? next_real : held)
                                         : (next_real < held ? next_real : held);
        *real = IS_NAN(next_real) ? next_real : extreme;
    }
}

ALWAYS_INLINE RUNNING TYPED(real_at)(Way way, const Lines *lines, int64_t at)
{
    TYPE value = ((const TYPE *)lines->start.first)[at];
    return (RUNNING)(way == WAY_SQUARES ? value * value : value);
}

ALWAYS_INLINE RUNNING TYPED(imag_at)(Way way, const Lines *lines, int64_t at)
{
    return way == WAY_COMPLEX_PROD ? (RUNNING)((const TYPE *)lines->start.second)[at] : 0;
}

ALWAYS_INLINE void TYPED(take_in)(Way way, RUNNING *real, RUNNING *imag, const Lines *lines,
                                  int64_t at)
{
    TYPED(combine)(way, real, imag, TYPED(real_at)(way, lines, at), TYPED(imag_at)(way, lines, at));
}

ALWAYS_INLINE void TYPED(add_to_total)(Way way, Pair totals, int at, RUNNING real, RUNNING imag)
{
    TOTAL total = ((TOTAL *)totals.first)[at];
    TOTAL total_imag = way == WAY_COMPLEX_PROD ? ((TOTAL *)totals.second)[at] : 0;
    /* A product starts from 1, which must not turn an infinite part into nan by 0 * inf. */
    bool is_first = (way == WAY_COMPLEX_PROD) & (total == 1) & (total_imag == 0);
    EXPAND(combine, TOTAL_SUFFIX)(way, &total, &total_imag, real, imag);
    ((TOTAL *)totals.first)[at] = is_first ? real : total;
    if (way == WAY_COMPLEX_PROD)
        ((TOTAL *)totals.second)[at] = is_first ? imag : total_imag;
}

/* What a loop keeps in registers. */
typedef struct {
    RUNNING real[STRANDS], imag[STRANDS];
} TYPED(Strands);

ALWAYS_INLINE void TYPED(fetch)(const Lines *lines, int64_t at)
{
    for (int byte = 0; byte < STRANDS * (int)sizeof(TYPE); byte += 64)
        prefetch_from((const TYPE *)lines->start.first + at, lines->ahead + byte);
}

ALWAYS_INLINE void TYPED(begin)(Way way, TYPED(Strands) * strands, const Lines *lines, int64_t at)
{
    TYPED(fetch)(lines, at);
#pragma omp simd
    for (int strand = 0; strand < STRANDS; strand++) {
        strands->real[strand] = TYPED(real_at)(way, lines, at + strand);
        strands->imag[strand] = TYPED(imag_at)(way, lines, at + strand);
    }
}

/* Takes in the elements from `at` on, but for the first few, which are `skipped`. */
ALWAYS_INLINE void TYPED(extend)(Way way, TYPED(Strands) * strands, const Lines *lines, int64_t at,
                                 int skipped)
{
    TYPED(fetch)(lines, at);
#pragma omp simd
    for (int strand = 0; strand < STRANDS; strand++) {
        RUNNING real = strands->real[strand], imag = strands->imag[strand];
        TYPED(take_in)(way, &real, &imag, lines, at + strand);
        strands->real[strand] = strand < skipped ? strands->real[strand] : real;
        strands->imag[strand] = strand < skipped ? strands->imag[strand] : imag;
    }
}

ALWAYS_INLINE void TYPED(halve)(Way way, TYPED(Strands) * strands, int half)
{
    RUNNING *real = strands->real, *imag = strands->imag;
#pragma omp simd
    for (int strand = 0; strand < half; strand++)
        TYPED(combine)(way, &real[strand], &imag[strand], real[half + strand], imag[half + strand]);
}

/* All of the line that begins at `start`, combined. The last strands overlap those before. */
ALWAYS_INLINE RUNNING TYPED(collapse)(Way way, const Lines *lines, int64_t start, RUNNING *imag)
{
    if (lines->length < STRANDS) {
        RUNNING real = TYPED(real_at)(way, lines, start);
        *imag = TYPED(imag_at)(way, lines, start);
        for (int64_t at = start + 1; at < start + lines->length; at++)
            TYPED(take_in)(way, &real, imag, lines, at);
        return real;
    }
    int at = STRANDS, last = lines->length - STRANDS;
    TYPED(Strands) strands;
    TYPED(begin)(way, &strands, lines, start);
    for (; at <= last; at += STRANDS)
        TYPED(extend)(way, &strands, lines, start + at, 0);
    if (at < lines->length)
        TYPED(extend)(way, &strands, lines, start + last, at - last);
    TYPED(halve)(way, &strands, STRANDS / 2);
    TYPED(halve)(way, &strands, STRANDS / 4);
    TYPED(halve)(way, &strands, STRANDS / 8);
    TYPED(halve)(way, &strands, STRANDS / 16);
    TYPED(halve)(way, &strands, STRANDS / 32);
    *imag = strands.imag[0];
    return strands.real[0];
}

ALWAYS_INLINE void TYPED(along)(Way way, Pair totals, const Lines *lines)
{
    for (int line = 0; line < lines->count; line++) {
        RUNNING imag, real = TYPED(collapse)(way, lines, line * lines->pitch, &imag);
        TYPED(add_to_total)(way, totals, line, real, imag);
    }
}

ALWAYS_INLINE void TYPED(across_in_memory)(Way way, Pair totals, const Lines *lines)
{
    for (int line = 0; line < lines->count; line++) {
        int64_t start = line * lines->pitch;
#pragma omp simd
        for (int at = 0; at < lines->length; at++) {
            RUNNING imag = TYPED(imag_at)(way, lines, start + at);
            TYPED(add_to_total)(way, totals, at, TYPED(real_at)(way, lines, start + at), imag);
        }
    }
}

ALWAYS_INLINE void TYPED(across)(Way way, Pair totals, const Lines *lines)
{
    if (lines->count == 1 || lines->length < STRANDS) {
        TYPED(across_in_memory)(way, totals, lines);
        return;
    }
    for (int done = 0; done < lines->length; done += STRANDS) {
        int first = (int)least_of(done, lines->length - STRANDS);
        TYPED(Strands) strands;
        TYPED(begin)(way, &strands, lines, first);
        for (int line = 1; line < lines->count; line++)
            TYPED(extend)(way, &strands, lines, line * lines->pitch + first, 0);
        TYPED(Strands) ends = strands; /* indexed by a variable, strands would stay in memory */
#pragma omp simd
        for (int strand = done - first; strand < STRANDS; strand++)
            TYPED(add_to_total)(way, totals, first + strand, ends.real[strand], ends.imag[strand]);
    }
}

#ifdef INDEX
#include "engine/cpu/vector/locate_template.h"
#endif

#undef TYPE
#undef SUFFIX
#undef TOTAL
#undef TOTAL_SUFFIX
#undef RUNNING
#undef INDEX
#undef FLOATING
#undef IS_NAN
