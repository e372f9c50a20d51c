/* Template: Gaussian elimination and Cholesky's method. See dense_template.h. */

/* The pivot that has lost most to cancellation, or -1 if none has lost much. */
static int64_t TYPED(weakest_pivot)(const T *factors, int64_t n)
{
    int64_t weakest = -1;
    REAL least = SUSPECT_PIVOT;
    for (int64_t k = 1; k < n; k++) {
        const T *u = factors + k * n;
        REAL pivot = SIZE(u[k]), bound = 0, terms = 0;
#pragma omp simd reduction(+ : bound)
        for (int64_t j = 0; j < k * PARTS; j++)
            bound += fabs(((const REAL *)u)[j]);
        if (pivot > 2 * least * bound) /* multipliers are small, so there is no need to read L */
            continue;
        for (int64_t j = 0; j < k; j++)
            terms += SIZE(factors[j * n + k]) * SIZE(u[j]);
        if (pivot < least * terms) {
            least = pivot / terms;
            weakest = k;
        }
    }
    return weakest;
}

/* Whether a pivot is nothing but rounding error: [[1, 2, 3], [4, 5, 6], [7, 8, 9]] has none that is
 * exactly zero. With y the pivot's row of L^-1 and x its column of U^-1, an error in the product
 * l[i, j] u[j, k] changes it by a fraction y[i] x[k] of that, and the errors add as random ones do.
 * Unlike a condition number, the sum is blind to the scale of rows and columns. `work` holds 2 n
 * elements. */
static bool TYPED(has_lost_pivot)(const T *factors, int64_t n, T *work)
{
    int64_t last = TYPED(weakest_pivot)(factors, n);
    if (last < 0)
        return false;
    T *x = work, *y = work + n;
    long double variance = 0; /* for its range */
    for (int64_t j = last; j >= 0; j--) {
        T x_rest = j == last, y_rest = j == last;
        long double across = 0, down = 0;
        for (int64_t k = j + 1; k <= last; k++) {
            T ux = factors[k * n + j] * x[k], yl = y[k] * factors[j * n + k];
            x_rest -= ux;
            y_rest -= yl;
            across += squared(SIZE(ux));
            down += squared(SIZE(yl));
        }
        x[j] = x_rest / factors[j * n + j];
        y[j] = y_rest;
        variance += (across + squared(SIZE(x_rest))) * (down + squared(SIZE(y_rest)));
    }
    return variance * squared(2 * EPSILON) > 1;
}

/* Factors the transpose of A into `factors`. */
static Defect TYPED(factor)(Task *task, T *factors, int **pivots)
{
    int n = task->n;
    *pivots = task_scratch(task, n, sizeof **pivots);
    void *work = task_scratch(task, 2 * (int64_t)n, sizeof(double _Complex));
    if (!factors || !*pivots || !work)
        return DEFECT_NO_MEMORY;
    TYPED(copy)(factors, task->a, n, n);
    if (LAPACK(getrf_work, n, n, factors, n, *pivots) != 0)
        return DEFECT_SINGULAR;
    if (!TYPED(has_lost_pivot)(factors, n, work))
        return DEFECT_NONE;
#if BITS == 32
    /* Among millions of random matrices a few come this close by chance. Ask in 64 bits. */
    double *wide = task_scratch(task, (int64_t)n * n, PARTS * sizeof *wide);
    int *wide_pivots = task_scratch(task, n, sizeof *wide_pivots);
    if (!wide || !wide_pivots)
        return DEFECT_NO_MEMORY;
    for (int64_t at = 0; at < (int64_t)n * n * PARTS; at++)
        wide[at] = ((const REAL *)task->a)[at];
    if (AS_WIDE(is_regular)((void *)wide, wide_pivots, n, work))
        return DEFECT_NONE;
#endif
    return DEFECT_SINGULAR;
}

#if BITS == 64
static bool TYPED(is_regular)(T *a, int *pivots, int n, T *work)
{
    return LAPACK(getrf_work, n, n, a, n, pivots) == 0 && !TYPED(has_lost_pivot)(a, n, work);
}
#endif

/* Divides row-major X on the left by a triangle of the row-major `a`. */
static void TYPED(substitute)(const Task *task, const T *a, bool upper, bool unit, T *x)
{
    BLAS(trsm)(CblasRowMajor, CblasLeft, upper ? CblasUpper : CblasLower, CblasNoTrans,
               unit ? CblasUnit : CblasNonUnit, task->n, task->r, BLAS_SCALAR(1), a, task->n, x,
               task->r);
}

static Defect TYPED(solve)(Task *task)
{
    int n = task->n, *pivots;
    int64_t r = task->r;
    T *factors = TYPED(scratch)(task, n, n), *x = task->out[0];
    Defect defect = TYPED(factor)(task, factors, &pivots);
    if (defect)
        return defect;
    TYPED(copy)(x, task->b, n, r);
    if (r == 1)
        return verdict(LAPACK(getrs_work, 'T', n, 1, factors, n, pivots, x, n), DEFECT_SINGULAR);

    /* A = U^T L^T P^T, and the factors are those transposes when read by rows. */
    TYPED(substitute)(task, factors, false, false, x);
    TYPED(substitute)(task, factors, true, true, x);
    for (int row = n - 1; row >= 0; row--) {
        T *one = x + row * r, *other = x + (pivots[row] - 1) * r;
        for (int64_t at = 0; one != other && at < r; at++) {
            T kept = one[at];
            one[at] = other[at];
            other[at] = kept;
        }
    }
    return DEFECT_NONE;
}

static Defect TYPED(inverse)(Task *task)
{
    int n = task->n, *pivots;
    T *work = TYPED(scratch)(task, n, PANEL);
    Defect defect = work ? TYPED(factor)(task, task->out[0], &pivots) : DEFECT_NO_MEMORY;
    if (defect)
        return defect;
    return verdict(LAPACK(getri_work, n, task->out[0], n, pivots, work, n * PANEL),
                   DEFECT_SINGULAR);
}

static Defect TYPED(solve_triangular)(Task *task)
{
    const T *a = task->a;
    for (int64_t k = 0; !task->options->unit && k < task->n; k++)
        if (a[k * task->n + k] == 0)
            return DEFECT_SINGULAR;
    TYPED(copy)(task->out[0], task->b, task->n, task->r);
    TYPED(substitute)(task, a, task->options->upper, task->options->unit, task->out[0]);
    return DEFECT_NONE;
}

#if PARTS == 2 && BITS == 64
static T shifted(T z, int shift)
{
    return __builtin_complex(ldexp(creal(z), shift), ldexp(cimag(z), shift));
}

/* Moves the magnitude of z into a running exponent. */
static T normalised(T z, int *exponent)
{
    int shift;
    frexp(fmax(fabs(creal(z)), fabs(cimag(z))), &shift);
    *exponent += shift;
    return shifted(z, -shift);
}
#endif

/* The determinant, or its sign and logarithm. */
static Defect TYPED(determinant)(Task *task)
{
    int n = task->n, *pivots, exponent = 0;
    T *factors = TYPED(scratch)(task, n, n), *first = task->out[0];
    Defect defect = TYPED(factor)(task, factors, &pivots);
    if (defect == DEFECT_NO_MEMORY)
        return defect;

    double _Complex product = !defect;
    for (int64_t k = 0; !defect && k < n; k++) {
        product = normalised(product * normalised(factors[k * n + k], &exponent), &exponent);
        product = pivots[k] == k + 1 ? product : -product;
    }
    if (isnan(fabs(product)))
        return DEFECT_OVERFLOW;
    if (task->out[1]) {
        *first = (T)(defect ? 0 : product / fabs(product));
        *(REAL *)task->out[1] = (REAL)(log(2 * fabs(product)) + (exponent - 1) * M_LN2);
    } else {
        *first = (T)shifted(product, exponent);
    }
    return DEFECT_NONE;
}

/* The lower triangle by rows is the upper one of conj(A) by columns, whose factor is L^T. */
static Defect TYPED(cholesky)(Task *task)
{
    int64_t n = task->n;
    T *l = task->out[0];
    for (int64_t row = 0; row < n; row++) {
        TYPED(copy)(l + row * n, (const T *)task->a + row * n, 1, row + 1);
        memset(l + row * n + row + 1, 0, (size_t)(n - row - 1) * sizeof(T));
    }
    return verdict(LAPACK(potrf_work, 'U', task->n, l, task->n), DEFECT_NOT_POSITIVE);
}

static Defect TYPED(lu)(Task *task)
{
    int m = task->m, n = task->n, *pivots = task_scratch(task, m, sizeof *pivots);
    T *columns = TYPED(columns_of_a)(task);
    if (!columns || !pivots)
        return DEFECT_NO_MEMORY;
    LAPACK(getrf_work, m, n, columns, m, pivots); /* a singular matrix has factors too */
    TYPED(to_rows)(task, task->out[0], columns, m, n);

    int64_t *rows = task->out[1];
    for (int row = 0; row < m; row++)
        rows[row] = row;
    for (int row = 0; row < least_of(m, n); row++) {
        int64_t kept = rows[row];
        rows[row] = rows[pivots[row] - 1];
        rows[pivots[row] - 1] = kept;
    }
    return DEFECT_NONE;
}
