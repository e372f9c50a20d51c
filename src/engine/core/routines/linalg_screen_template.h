/* The tests of linalg_inspect(), for matrices of REAL or of complex numbers made of it. */

/* x * 0 is 0 for a finite x and nan for any other; several sums keep the adder busy. */
static bool TYPED(all_finite)(const REAL *x, int64_t count)
{
    enum { WAYS = 16 };
    REAL sums[WAYS] = {}, sum = 0;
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
        REAL size = fabs(x[at]);
        largest = size > largest ? size : largest;
    }
    return largest;
}

/* The largest element of A - A^H in one strip of columns, which is narrow so that the rows that
 * mirror it stay in cache. Infinite if any of them is not finite. */
static REAL TYPED(asymmetry)(const REAL *a, int64_t n, int parts, int64_t left)
{
    int width = n - left < STRIP ? (int)(n - left) : STRIP;
    int64_t step = n * parts;
    REAL worst = 0, total = 0;
    for (int64_t row = left; row < n; row++) {
        const REAL *below = a + row * step + left * parts, *above = a + left * step + row * parts;
        for (int at = 0; row + STRIP < n && at < width * parts; at += 64 / sizeof(REAL))
            __builtin_prefetch(below + STRIP * step + at);
        for (int part = 0; part < parts; part++) {
            REAL sign = part ? -1 : 1;
#pragma omp simd reduction(max : worst) reduction(+ : total)
            for (int way = 0; way < width; way++) {
                REAL gap = fabs(below[way * parts + part] - sign * above[way * step + part]);
                worst = gap > worst ? gap : worst;
                total += gap;
            }
        }
    }
    return isnan(total) ? INFINITY : worst;
}

static Defect TYPED(inspect_hermitian)(const REAL *a, int64_t n, int parts, double tolerance,
                                       int threads)
{
    REAL gap = 0, diagonal = 0;
    if (threads > 1) {
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(max : gap)
        for (int64_t left = 0; left < n; left += STRIP)
            gap = fmax(gap, TYPED(asymmetry)(a, n, parts, left));
    } else {
        for (int64_t left = 0; left < n; left += STRIP)
            gap = fmax(gap, TYPED(asymmetry)(a, n, parts, left));
    }
    if (isinf(gap))
        return TYPED(all_finite)(a, n * n * parts) ? DEFECT_NOT_HERMITIAN : DEFECT_NOT_FINITE;

    /* The largest element is usually on the diagonal, which saves a pass. */
    for (int64_t k = 0; k < n && gap > tolerance * diagonal; k++)
        diagonal = fabs(a[k * (n + 1) * parts]);
    bool close = gap <= tolerance * diagonal || gap <= tolerance * TYPED(largest)(a, n * n * parts);
    return close ? DEFECT_NONE : DEFECT_NOT_HERMITIAN;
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

static Defect TYPED(inspect)(const RoutineCall *call, int64_t matrix, int threads)
{
    const Tensor *a = call->inputs[0], *b = call->inputs[1];
    const LinalgOptions *options = call->options;
    int parts = dtype_is_complex(a->dtype) ? 2 : 1;
    int64_t m = a->shape[a->rank - 2], n = a->shape[a->rank - 1];
    const REAL *elements = (const REAL *)tensor_data(a) + matrix * m * n * parts;

    if (call->routine == ROUTINE_CHOLESKY || call->routine == ROUTINE_EIGH)
        return TYPED(inspect_hermitian)(elements, n, parts, options->tolerance, threads);
    if (call->routine == ROUTINE_SOLVE_TRIANGULAR
            ? !TYPED(triangle_is_finite)(elements, n, parts, options)
            : !TYPED(all_finite)(elements, m * n * parts))
        return DEFECT_NOT_FINITE;
    if (b) {
        int64_t size = m * b->shape[b->rank - 1] * parts;
        if (!TYPED(all_finite)((const REAL *)tensor_data(b) + matrix * size, size))
            return DEFECT_RIGHT_NOT_FINITE;
    }
    return DEFECT_NONE;
}

#undef REAL
#undef TYPED
