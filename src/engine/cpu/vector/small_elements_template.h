/* Template: one element from each of LANES matrices, and arithmetic on those. */

typedef REAL V __attribute__((vector_size(VECTOR_SIZE)));
typedef INTEGER Mask __attribute__((vector_size(VECTOR_SIZE)));

typedef struct {
    V re;
#if PARTS == 2
    V im;
#endif
} E;

static inline V TYPED(choose)(Mask mask, V if_set, V if_clear)
{
    return (V)((mask & (Mask)if_set) | (~mask & (Mask)if_clear));
}

static inline V TYPED(magnitude)(V x)
{
    return (V)((Mask)x & ~(Mask)(-(V){}));
}

static inline V TYPED(larger)(V x, V y)
{
    return TYPED(choose)(x > y, x, y);
}

static inline uint32_t TYPED(bits)(Mask mask)
{
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)mask[lane] & (uint32_t)1 << lane;
    return bits;
}

#if PARTS == 2
static inline E TYPED(add)(E x, E y)
{
    return (E){x.re + y.re, x.im + y.im};
}

static inline E TYPED(sub)(E x, E y)
{
    return (E){x.re - y.re, x.im - y.im};
}

static inline E TYPED(mul)(E x, E y)
{
    return (E){x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

static inline E TYPED(scale)(E x, V factor)
{
    return (E){x.re * factor, x.im * factor};
}

static inline E TYPED(over)(E x, V divisor)
{
    return (E){x.re / divisor, x.im / divisor};
}

static inline E TYPED(conj)(E x)
{
    return (E){x.re, -x.im};
}

static inline E TYPED(select)(Mask mask, E x, E y)
{
    return (E){TYPED(choose)(mask, x.re, y.re), TYPED(choose)(mask, x.im, y.im)};
}

static inline V TYPED(size)(E x)
{
    return TYPED(magnitude)(x.re) + TYPED(magnitude)(x.im);
}

/* The divisor is first brought near 1 by a power of two, so that its square stays in range. */
static inline E TYPED(div)(E x, E y)
{
    Mask exponent = (Mask)((V){} + (REAL)INFINITY), one = (Mask)((V){} + 1);
    V power = (V)(one - ((Mask)TYPED(size)(y) & exponent) + one);
    E turn = TYPED(scale)(TYPED(conj)(y), power);
    return TYPED(over)(TYPED(mul)(x, turn), TYPED(mul)(y, turn).re);
}
#else
static inline E TYPED(add)(E x, E y)
{
    return (E){x.re + y.re};
}

static inline E TYPED(sub)(E x, E y)
{
    return (E){x.re - y.re};
}

static inline E TYPED(mul)(E x, E y)
{
    return (E){x.re * y.re};
}

static inline E TYPED(scale)(E x, V factor)
{
    return (E){x.re * factor};
}

static inline E TYPED(over)(E x, V divisor)
{
    return (E){x.re / divisor};
}

static inline E TYPED(conj)(E x)
{
    return x;
}

static inline E TYPED(select)(Mask mask, E x, E y)
{
    return (E){TYPED(choose)(mask, x.re, y.re)};
}

static inline V TYPED(size)(E x)
{
    return TYPED(magnitude)(x.re);
}

static inline E TYPED(div)(E x, E y)
{
    return (E){x.re / y.re};
}
#endif

static inline E TYPED(constant)(double value)
{
    return (E){.re = (V){} + (REAL)value};
}

static inline Mask TYPED(not_finite)(const E *x, int length)
{
    Mask found = {};
    for (int at = 0; at < length; at++)
        found |= ~(TYPED(size)(x[at]) < (REAL)INFINITY);
    return found;
}

/* Reads `count` matrices of `area` elements, from the `first` of an array. Idle lanes repeat the
 * first one. */
ALWAYS_INLINE void TYPED(load_sized)(E *to, const void *array, int64_t first, int area, int count)
{
    int length = area * PARTS;
    const REAL *from = (const REAL *)array + first * length;
    if (count < LANES) {
        for (int at = 0; at < length; at++)
            ((V *)to)[at] = from[at] - (V){};
        for (int lane = 1; lane < count; lane++)
            for (int at = 0; at < length; at++)
                ((REAL *)to)[at * LANES + lane] = from[lane * length + at];
        return;
    }
    for (int at = 0; at < length; at++) /* the next group, while this one is worked on */
        __builtin_prefetch(from + (length + at) * LANES, 0, 2);
    for (int at = 0; at < length; at += LANES) {
        Sheet lanes = sheet_of((V *)to + at, sizeof(V));
        Sheet matrices = sheet_of((REAL *)from + at, length * (int64_t)sizeof(REAL));
        turn_square(sizeof(REAL), lanes, matrices, LANES, least_of(LANES, length - at));
    }
}

static void TYPED(load)(E *to, const void *array, int64_t first, int area, int count)
{
    TYPED(load_sized)(to, array, first, area, count);
}

/* The reverse. */
static void TYPED(store)(E *elements, void *array, int64_t first, int area, int count)
{
    int length = area * PARTS;
    REAL *from = (REAL *)elements, *to = (REAL *)array + first * length;
    if (count == LANES && length == 1) {
        memcpy(to, from, sizeof(V));
        return;
    }
    if (count < LANES) {
        for (int lane = 0; lane < count; lane++)
            for (int at = 0; at < length; at++)
                to[lane * length + at] = from[at * LANES + lane];
        return;
    }
    Sheet lanes = sheet_of(from, sizeof(V)),
          matrices = sheet_of(to, length * (int64_t)sizeof(REAL));
    ISA_NAME(transpose)(sizeof(REAL), &matrices, &lanes, length, LANES);
}
