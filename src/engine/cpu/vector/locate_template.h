/* Template: argmax and argmin, within merge_template.h. */

/* Whether the challenger displaces the holder. Nan beats every number. */
ALWAYS_INLINE bool TYPED(beats)(Way way, TYPE challenger, TYPE holder)
{
    bool no_better = way == WAY_MAX ? challenger <= holder : challenger >= holder;
    return !(no_better | IS_NAN(holder));
}

/* Of equal extremes the one at the lesser position stands. */
ALWAYS_INLINE void TYPED(challenge)(Way way, Pair totals, int at, TYPE value, int64_t position)
{
    TYPE holder = ((TYPE *)totals.first)[at];
    int64_t held = ((int64_t *)totals.second)[at];
    bool wins =
        TYPED(beats)(way, value, holder) | (!TYPED(beats)(way, holder, value) & (position < held));
    ((TYPE *)totals.first)[at] = wins ? value : holder;
    ((int64_t *)totals.second)[at] = wins ? position : held;
}

ALWAYS_INLINE void TYPED(locate_join)(Way way, Pair totals, const Lines *lines)
{
    const int64_t *positions = lines->start.second;
#pragma omp simd
    for (int at = 0; at < lines->length; at++)
        TYPED(challenge)(way, totals, at, TYPED(real_at)(way, lines, at), positions[at]);
}

ALWAYS_INLINE int TYPED(first_like)(const TYPE *line, int length, TYPE extreme)
{
    for (int first = 0;; first += SEARCHED) {
        INDEX found = SEARCHED;
        int count = (int)least_of(SEARCHED, length - first);
#pragma omp simd reduction(min : found)
        for (INDEX at = 0; at < count; at++) {
            TYPE value = line[first + at];
            INDEX offered = ((value == extreme) | IS_NAN(value)) ? at : SEARCHED;
            found = offered < found ? offered : found;
        }
        if (found < SEARCHED || first + count == length)
            return first + (int)found;
    }
}

/* Few lines improve on those before them, so the extreme is found first and its place later. */
ALWAYS_INLINE void TYPED(locate_along)(Way way, Pair totals, const Lines *lines)
{
    for (int line = 0; line < lines->count; line++) {
        TYPE unused, extreme = TYPED(collapse)(way, lines, line * lines->pitch, &unused);
        int total = lines->are_rivals ? 0 : line;
        if (TYPED(beats)(way, ((TYPE *)totals.first)[total], extreme))
            continue;
        int at = TYPED(first_like)((const TYPE *)lines->start.first + line * lines->pitch,
                                   lines->length, extreme);
        int64_t position = lines->position + line * lines->line_step + at * lines->step;
        TYPED(challenge)(way, totals, total, extreme, position);
    }
}

ALWAYS_INLINE void TYPED(locate_strands)(Way way, Pair totals, const Lines *lines, int first,
                                         int count)
{
    TYPE best[STRANDS];
    INDEX best_lines[STRANDS];
    TYPED(fetch)(lines, first);
#pragma omp simd
    for (int strand = 0; strand < count; strand++) {
        best[strand] = TYPED(real_at)(way, lines, first + strand);
        best_lines[strand] = 0;
    }
    for (INDEX line = 1; line < lines->count; line++) {
        TYPED(fetch)(lines, line * lines->pitch + first);
#pragma omp simd
        for (int strand = 0; strand < count; strand++) {
            TYPE value = TYPED(real_at)(way, lines, line * lines->pitch + first + strand);
            bool wins = TYPED(beats)(way, value, best[strand]);
            best[strand] = wins ? value : best[strand];
            best_lines[strand] = wins ? line : best_lines[strand];
        }
    }
#pragma omp simd
    for (int strand = 0; strand < count; strand++) {
        int64_t position = lines->position + best_lines[strand] * lines->line_step +
                           (first + strand) * lines->step;
        TYPED(challenge)(way, totals, first + strand, best[strand], position);
    }
}

/* The last strands overlap those before: a second challenge changes nothing. */
ALWAYS_INLINE void TYPED(locate_across)(Way way, Pair totals, const Lines *lines)
{
    if (lines->length < STRANDS) {
        TYPED(locate_strands)(way, totals, lines, 0, lines->length);
        return;
    }
    for (int done = 0; done < lines->length; done += STRANDS) {
        int first = (int)least_of(done, lines->length - STRANDS);
        TYPED(locate_strands)(way, totals, lines, first, STRANDS);
    }
}
