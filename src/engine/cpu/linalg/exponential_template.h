/* Template: the matrix exponential of taylor.h, on matrix products. See dense_template.h. */

/* Given A in powers[0], forms its powers 2, 3 and 6, and says how often A must be halved; -1 if
 * they overflow. */
static int TYPED(form_powers)(T *const *powers, int n)
{
    TYPED(multiply)(powers[1], powers[0], powers[0], CblasNoTrans, 0, n);
    TYPED(multiply)(powers[2], powers[1], powers[0], CblasNoTrans, 0, n);
    TYPED(multiply)(powers[3], powers[2], powers[2], CblasNoTrans, 0, n);
    double halvings = 0, size = TYPED(norm)(powers[0], n);
    for (int index = 0; index < 3; index++) {
        double norm = TYPED(norm)(powers[index + 1], n);
        if (!isfinite(norm))
            return -1;
        double excess = log2((index < 2 ? norm / size : norm) / TAYLOR_BOUNDS[index]);
        halvings = fmax(halvings, excess / (index < 2 ? index + 1 : 6));
    }
    return (int)ceil(halvings);
}

/* Replaces the four powers in `terms` with the five terms, in one pass. */
static void TYPED(form_terms)(T *const *terms, int64_t n, int halvings)
{
    REAL half = ldexp((REAL)1, -halvings), cube = half * half * half, weights[TAYLOR_TERMS][4];
    REAL *parts[TAYLOR_TERMS];
    for (int term = 0; term < TAYLOR_TERMS; term++) {
        parts[term] = (REAL *)terms[term];
        for (int power = 0; power < 4; power++)
            weights[term][power] = (REAL)taylor_weights[term][power];
    }
#pragma omp simd
    for (int64_t at = 0; at < n * n * PARTS; at++) {
        REAL a1 = parts[0][at] * half, a2 = parts[1][at] * half * half;
        REAL a3 = parts[2][at] * cube, a6 = parts[3][at] * cube * cube;
#pragma GCC unroll 5
        for (int term = 0; term < TAYLOR_TERMS; term++)
            parts[term][at] = weights[term][3] * a6 + weights[term][2] * a3 +
                              weights[term][1] * a2 + weights[term][0] * a1;
    }
    for (int64_t k = 0; k < n; k++)
        for (int term = TAYLOR_FOURTH; term < TAYLOR_TERMS; term++)
            terms[term][k * n + k] += (REAL)taylor_identity[term];
}

static Defect TYPED(exponential)(Task *task)
{
    int n = task->n;
    T *terms[TAYLOR_TERMS] = {[TAYLOR_FIFTH] = task->out[0]};
    for (int term = 0; term < TAYLOR_FIFTH; term++)
        if (!(terms[term] = TYPED(scratch)(task, n, n)))
            return DEFECT_NO_MEMORY;

    /* A matrix whose powers overflow may still decay. It is made smaller until they do not. */
    enum { LEAP = BITS / 2 };
    int early = 0, halvings;
    TYPED(copy)(terms[0], task->a, n, n);
    for (; (halvings = TYPED(form_powers)(terms, n)) < 0; early += LEAP)
        TYPED(shift)(terms[0], (int64_t)n * n, -LEAP);
    TYPED(form_terms)(terms, n, halvings);

    T *inner = terms[TAYLOR_THIRD], *result = terms[TAYLOR_FIFTH], *spare = terms[TAYLOR_FIRST];
    TYPED(multiply)(inner, terms[TAYLOR_FIRST], terms[TAYLOR_SECOND], CblasNoTrans, 1, n);
#pragma omp simd
    for (int64_t at = 0; at < (int64_t)n * n * PARTS; at++)
        ((REAL *)terms[TAYLOR_FOURTH])[at] += ((REAL *)inner)[at];
    TYPED(multiply)(result, terms[TAYLOR_FOURTH], inner, CblasNoTrans, 1, n);

    for (int count = 0; count < early + halvings && !interrupt_requested; count++) {
        T *square = spare;
        TYPED(multiply)(square, result, result, CblasNoTrans, 0, n);
        spare = result;
        result = square;
    }
    if (result != task->out[0])
        TYPED(copy)(task->out[0], result, n, n);
    return isnan(TYPED(norm)(result, n) * 0) ? DEFECT_OVERFLOW : DEFECT_NONE;
}
