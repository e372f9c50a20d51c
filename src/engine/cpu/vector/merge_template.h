/* How two elements of TYPE combine in each reduction; into a TOTAL, for sums and products. */

/* Whether the challenger displaces the holder. Nan beats every number. */
ALWAYS_INLINE bool TYPED(beats)(TYPE challenger, TYPE holder, bool greatest)
{
    bool no_better = greatest ? challenger <= holder : challenger >= holder;
#ifdef FLOATING
    no_better |= isnan(holder);
#endif
    return !no_better;
}

ALWAYS_INLINE void TYPED(extreme)(Pair into, int64_t to, Pair from, int64_t at, bool greatest)
{
    TYPE holder = ((TYPE *)into.first)[to], challenger = ((TYPE *)from.first)[at];
    ((TYPE *)into.first)[to] = TYPED(beats)(challenger, holder, greatest) ? challenger : holder;
}

ALWAYS_INLINE void TYPED(locate)(Pair into, int64_t to, Pair from, int64_t at, bool greatest)
{
    TYPE holder = ((TYPE *)into.first)[to], challenger = ((TYPE *)from.first)[at];
    int64_t held = ((int64_t *)into.second)[to], offered = ((int64_t *)from.second)[at];
    bool wins = TYPED(beats)(challenger, holder, greatest) |
                (!TYPED(beats)(holder, challenger, greatest) & (offered < held));
    ((TYPE *)into.first)[to] = wins ? challenger : holder;
    ((int64_t *)into.second)[to] = wins ? offered : held;
}

ALWAYS_INLINE void TYPED(max)(Pair into, int64_t to, Pair from, int64_t at)
{
    TYPED(extreme)(into, to, from, at, true);
}

ALWAYS_INLINE void TYPED(min)(Pair into, int64_t to, Pair from, int64_t at)
{
    TYPED(extreme)(into, to, from, at, false);
}

ALWAYS_INLINE void TYPED(argmax)(Pair into, int64_t to, Pair from, int64_t at)
{
    TYPED(locate)(into, to, from, at, true);
}

ALWAYS_INLINE void TYPED(argmin)(Pair into, int64_t to, Pair from, int64_t at)
{
    TYPED(locate)(into, to, from, at, false);
}

#ifdef TOTAL
ALWAYS_INLINE void TYPED(sum)(Pair into, int64_t to, Pair from, int64_t at)
{
    ((TOTAL *)into.first)[to] += ((TYPE *)from.first)[at];
}

ALWAYS_INLINE void TYPED(prod)(Pair into, int64_t to, Pair from, int64_t at)
{
    ((TOTAL *)into.first)[to] *= ((TYPE *)from.first)[at];
}
#endif

#ifdef FLOATING
ALWAYS_INLINE void TYPED(sum_complex)(Pair into, int64_t to, Pair from, int64_t at)
{
    ((TOTAL *)into.first)[to] += ((TYPE *)from.first)[at];
    ((TOTAL *)into.second)[to] += ((TYPE *)from.second)[at];
}

ALWAYS_INLINE void TYPED(prod_complex)(Pair into, int64_t to, Pair from, int64_t at)
{
    TOTAL re = ((TOTAL *)into.first)[to], im = ((TOTAL *)into.second)[to];
    TOTAL other_re = ((TYPE *)from.first)[at], other_im = ((TYPE *)from.second)[at];
    /* A product starts from 1, which must not turn an infinite part into nan through 0 * inf. */
    bool first = (re == 1) & (im == 0);
    ((TOTAL *)into.first)[to] = first ? other_re : re * other_re - im * other_im;
    ((TOTAL *)into.second)[to] = first ? other_im : re * other_im + im * other_re;
}
#endif

#undef TYPE
#undef TOTAL
#undef FLOATING
#undef SUFFIX
