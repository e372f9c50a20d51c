/* How two elements of TYPE combine in each reduction; into a TOTAL, for sums and products. */

/* Whether the challenger displaces the holder. Nan beats every number. */
SPECIALISED bool TYPED(beats)(TYPE challenger, TYPE holder, bool greatest)
{
    bool better = greatest ? challenger > holder : challenger < holder;
    return better | (__builtin_isnan((double)challenger) & !__builtin_isnan((double)holder));
}

SPECIALISED void TYPED(extreme)(Pair into, Pair from, int at, bool greatest)
{
    TYPE holder = ((TYPE *)into.first)[at], challenger = ((TYPE *)from.first)[at];
    ((TYPE *)into.first)[at] = TYPED(beats)(challenger, holder, greatest) ? challenger : holder;
}

SPECIALISED void TYPED(locate)(Pair into, Pair from, int at, bool greatest)
{
    TYPE holder = ((TYPE *)into.first)[at], challenger = ((TYPE *)from.first)[at];
    int64_t held = ((int64_t *)into.second)[at], offered = ((int64_t *)from.second)[at];
    bool wins = TYPED(beats)(challenger, holder, greatest) |
                (!TYPED(beats)(holder, challenger, greatest) & (offered < held));
    ((TYPE *)into.first)[at] = wins ? challenger : holder;
    ((int64_t *)into.second)[at] = wins ? offered : held;
}

SPECIALISED void TYPED(max)(Pair into, Pair from, int at)
{
    TYPED(extreme)(into, from, at, true);
}

SPECIALISED void TYPED(min)(Pair into, Pair from, int at)
{
    TYPED(extreme)(into, from, at, false);
}

SPECIALISED void TYPED(argmax)(Pair into, Pair from, int at)
{
    TYPED(locate)(into, from, at, true);
}

SPECIALISED void TYPED(argmin)(Pair into, Pair from, int at)
{
    TYPED(locate)(into, from, at, false);
}

#ifdef TOTAL
SPECIALISED void TYPED(sum)(Pair into, Pair from, int at)
{
    ((TOTAL *)into.first)[at] += ((TYPE *)from.first)[at];
}

SPECIALISED void TYPED(prod)(Pair into, Pair from, int at)
{
    ((TOTAL *)into.first)[at] *= ((TYPE *)from.first)[at];
}
#endif

#ifdef HAS_COMPLEX
SPECIALISED void TYPED(sum_complex)(Pair into, Pair from, int at)
{
    ((TOTAL *)into.first)[at] += ((TYPE *)from.first)[at];
    ((TOTAL *)into.second)[at] += ((TYPE *)from.second)[at];
}

SPECIALISED void TYPED(prod_complex)(Pair into, Pair from, int at)
{
    TOTAL re = ((TOTAL *)into.first)[at], im = ((TOTAL *)into.second)[at];
    TOTAL other_re = ((TYPE *)from.first)[at], other_im = ((TYPE *)from.second)[at];
    /* A product starts from 1, which must not turn an infinite part into nan through 0 * inf. */
    bool first = (re == 1) & (im == 0);
    ((TOTAL *)into.first)[at] = first ? other_re : re * other_re - im * other_im;
    ((TOTAL *)into.second)[at] = first ? other_im : re * other_im + im * other_re;
}
#endif

#undef TYPE
#undef TOTAL
#undef HAS_COMPLEX
#undef SUFFIX
