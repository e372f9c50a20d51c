/* The tests of linalg_inspect(), for matrices of REAL or of complex numbers made of it. */

/* x * 0 is 0 for a finite x and nan for any other; several sums keep the adder busy. */
static bool TYPED(all_finite)(const REAL *x, int64_t count)
{
    enum { WAYS = 16 };
    REAL sums[WAYS] = {0}, sum = 0;
    int64_t at = 0;
    for (; at + WAYS <= count; at += WAYS)
#pragma GCC unroll 16
        for (int way = 0; way < WAYS; way++)
            sums[way] += x[at + way] * 0;
    for (; at < count; at++)
        sum += x[at] * 0;
    for (int way = 0; way < WAYS; way++)
        sum += sums[way];
    return sum == 0;
}

static REAL TYPED(largest)(const REAL *x, int64_t count)
{
    REAL largest = 0;
#pragma omp simd reduction(max : largest)
    for (int64_t at = 0; at < count; at++) {
        REAL size = x[at] < 0 ? -x[at] : x[at];
        largest = size > largest ? size : largest;
    }
    return largest;
}

/* The largest part of A - A^H, taken over narrow strips so that the columns stay in cache. */
static REAL TYPED(asymmetry)(const REAL *a, int64_t n, int parts)
{
    enum { STRIP = 8 };
    REAL worst[STRIP] = {0};
    for (int64_t left = 0; left < n; left += STRIP) {
        int width = n - left < STRIP ? (int)(n - left) : STRIP;
        for (int64_t row = left; row < n; row++)
            for (int way = 0; way < width; way++) {
                const REAL *below = a + (row * n + left + way) * parts;
                const REAL *above = a + ((left + way) * n + row) * parts;
                REAL gap = (REAL)fabs(below[0] - above[0]);
                if (parts == 2)
                    gap += (REAL)fabs(below[1] + above[1]);
                worst[way] = gap > worst[way] ? gap : worst[way];
            }
    }
    return TYPED(largest)(worst, STRIP);
}

static bool TYPED(is_hermitian)(const REAL *a, int64_t n, int parts, double tolerance)
{
    REAL gap = TYPED(asymmetry)(a, n, parts);
    return gap == 0 || gap <= tolerance * TYPED(largest)(a, n * n * parts);
}

static bool TYPED(triangle_is_finite)(const REAL *a, int64_t n, int parts,
                                      const LinalgOptions *options)
{
    for (int64_t row = 0; row < n; row++) {
        int64_t first = options->upper ? row + options->unit : 0;
        int64_t end = options->upper ? n : row + !options->unit;
        if (!TYPED(all_finite)(a + (row * n + first) * parts, (end - first) * parts))
            return false;
    }
    return true;
}

static Defect TYPED(inspect)(const RoutineCall *call, int64_t matrix)
{
    const Tensor *a = call->inputs[0], *b = call->inputs[1];
    const LinalgOptions *options = call->options;
    int parts = dtype_is_complex(a->dtype) ? 2 : 1;
    int64_t m = a->shape[a->rank - 2], n = a->shape[a->rank - 1];
    const REAL *elements = (const REAL *)tensor_data(a) + matrix * m * n * parts;

    if (call->routine == ROUTINE_SOLVE_TRIANGULAR
            ? !TYPED(triangle_is_finite)(elements, n, parts, options)
            : !TYPED(all_finite)(elements, m * n * parts))
        return DEFECT_NOT_FINITE;
    if (b) {
        int64_t size = m * b->shape[b->rank - 1] * parts;
        if (!TYPED(all_finite)((const REAL *)tensor_data(b) + matrix * size, size))
            return DEFECT_RIGHT_NOT_FINITE;
    }
    if ((call->routine == ROUTINE_CHOLESKY || call->routine == ROUTINE_EIGH) &&
        !TYPED(is_hermitian)(elements, n, parts, options->tolerance))
        return DEFECT_NOT_HERMITIAN;
    return DEFECT_NONE;
}

#undef REAL
#undef TYPED
