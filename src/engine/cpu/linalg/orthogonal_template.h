/* Template: QR and least squares. See dense_template.h. */

/* A factorisation by Householder reflectors, which lie below R in `columns`. Except in a small
 * matrix they are gathered in blocks, each with a triangular factor, which LAPACK finds by
 * recursion and so with matrix products. */
typedef struct TYPED(Reflectors) {
    T *columns, *factors, *work;
    int m, count, block;
} TYPED(Reflectors);

/* The reflectors will be applied to at most `width` columns. */
static bool TYPED(reflect)(Task *task, TYPED(Reflectors) * h, T *columns, int m, int n, int width)
{
    int count = least_of(m, n), block = count < 32 ? 1 : count < 256 ? PANEL / 2 : PANEL;
    *h = (TYPED(Reflectors)){columns, .m = m, .count = count, .block = block};
    h->factors = TYPED(scratch)(task, h->block, count);
    h->work = TYPED(scratch)(task, h->block, greatest_of(n, width));
    if (!columns || !h->factors || !h->work)
        return false;
    if (block == 1)
        LAPACK(geqrf_work, m, n, columns, m, h->factors, h->work, n);
    else
        LAPACK(geqrt_work, m, n, h->block, columns, m, h->factors, h->block, h->work);
    return true;
}

/* Multiplies rows `first` onward of the m by `width` matrix c by `count` reflectors from there. */
static void TYPED(apply)(const TYPED(Reflectors) * h, char op, int64_t first, int count, T *c,
                         int width)
{
    LAPACK(gemqrt_work, 'L', op, h->m - first, width, count, least_of(h->block, count),
           h->columns + first * h->m + first, h->m, h->factors + first * h->block, h->block,
           c + first, h->m, h->work);
}

/* The first `width` columns of Q. From the last block back, each meets the identity's columns only
 * from its own on. */
static void TYPED(form_q)(const TYPED(Reflectors) * h, T *q, int width)
{
    if (h->block == 1) {
        TYPED(copy)(q, h->columns, h->m, h->count);
#if PARTS == 2
        LAPACK(ungqr_work, h->m, width, h->count, q, h->m, h->factors, h->work, width);
#else
        LAPACK(orgqr_work, h->m, width, h->count, q, h->m, h->factors, h->work, width);
#endif
        return;
    }
    TYPED(fill_diagonal)(q, h->m, width, 1);
    for (int first = (h->count - 1) / h->block * h->block; first >= 0; first -= h->block) {
        int count = least_of(h->block, h->count - first);
        TYPED(apply)(h, 'N', first, count, q + (int64_t)first * h->m, width - first);
    }
}

static Defect TYPED(qr)(Task *task)
{
    const Tensor *shaped = task->call->outputs[0];
    int m = task->m, n = task->n, width = (int)shaped->shape[shaped->rank - 2];
    T *r = task->out[0], *q = TYPED(scratch)(task, m, task->out[1] ? width : 0);
    TYPED(Reflectors) h;
    if (!q || !TYPED(reflect)(task, &h, TYPED(columns_of_a)(task), m, n, width))
        return DEFECT_NO_MEMORY;

    TYPED(transpose)(r, n, h.columns, m, n, h.count);
    for (int64_t row = 1; row < width; row++)
        memset(r + row * n, 0, (size_t)(row < n ? row : n) * sizeof(T));
    if (task->out[1]) {
        TYPED(form_q)(&h, q, width);
        TYPED(to_rows)(task, task->out[1], q, m, width);
    }
    return DEFECT_NONE;
}

/* Brings the largest element of each column near 1, so that units do not decide the rank. */
static void TYPED(equilibrate)(T *columns, int64_t m, int n, Column *scales)
{
    for (int index = 0; index < n; index++) {
        const REAL *parts = (const REAL *)(columns + index * m);
        REAL largest = 0;
#pragma omp simd reduction(max : largest)
        for (int64_t at = 0; at < m * PARTS; at++)
            largest = fabs(parts[at]) > largest ? fabs(parts[at]) : largest;
        scales[index].index = index;
        frexp(largest, &scales[index].exponent);
        TYPED(shift)(columns + index * m, m, -scales[index].exponent);
    }
}

static bool TYPED(is_well_conditioned)(const Task *task, const TYPED(Reflectors) * h)
{
    REAL reciprocal = 0; /* an estimate, and in another norm than the tolerance: hence the margin */
    LAPACK(trcon, '1', 'U', 'N', h->count, h->columns, h->m, &reciprocal);
    return reciprocal > 4 * task->options->tolerance;
}

/* Divides the top of x, whose columns are as long as the reflectors, by R or by its adjoint. */
static void TYPED(divide_by_r)(const TYPED(Reflectors) * h, CBLAS_TRANSPOSE op, T *x, int width)
{
    BLAS(trsm)(CblasColMajor, CblasLeft, CblasUpper, op, CblasNonUnit, h->count, width,
               BLAS_SCALAR(1), h->columns, h->m, x, h->m);
}

/* The shortest solution of W x = c, from the reflectors of W^H. The top of x holds c. */
static void TYPED(shortest)(const TYPED(Reflectors) * h, T *x, int width)
{
    for (int64_t column = 0; column < width; column++)
        memset(x + column * h->m + h->count, 0, (size_t)(h->m - h->count) * sizeof(T));
    TYPED(divide_by_r)(h, CblasConjTrans, x, width);
    TYPED(apply)(h, 'N', 0, h->count, x, width);
}

/* Any rank. With the scaled A = U S V^H cut to its rank and the scales in D, the solutions are
 * those of V^H D x = S^-1 U^H B, of which we want the shortest in x itself and not in D x. */
static Defect TYPED(least_squares_by_svd)(Task *task, T *a, Column *scales)
{
    int m = task->m, n = task->n, r = task->r, k = least_of(m, n), rank = 0;
    T *u = TYPED(scratch)(task, m, k), *vh = TYPED(scratch)(task, k, n);
    T *x = TYPED(scratch)(task, n, r), *solution = task->out[0];
    REAL *values = task_scratch(task, k, sizeof *values);
    if (!u || !vh || !x || !values)
        return DEFECT_NO_MEMORY;
    TYPED(turn)(task, a, task->a, m, n);
    TYPED(equilibrate)(a, m, n, scales);
    Defect defect = TYPED(decompose)(a, m, n, values, u, k, vh, k);
    while (!defect && rank < k && values[rank] > task->options->tolerance * values[0])
        rank++;
    if (rank == 0) {
        TYPED(fill_diagonal)(solution, n, r, 0);
        return defect;
    }

    BLAS(gemm)(CblasColMajor, CblasConjTrans, CblasTrans, rank, r, m, BLAS_SCALAR(1), u, m, task->b,
               r, BLAS_SCALAR(0), x, n);
    for (int64_t column = 0; column < r; column++)
        for (int row = 0; row < rank; row++)
            x[column * n + row] /= values[row];

    /* Reflectors respect rows of very different sizes only if the largest come first. */
    qsort(scales, (size_t)n, sizeof *scales, compare_largest_first);
    for (int row = 0; row < n; row++) {
        T *coefficients = vh + (int64_t)scales[row].index * k;
        TYPED(shift)(coefficients, rank, scales[row].exponent);
        for (int64_t column = 0; column < rank; column++)
            a[column * n + row] = CONJ(coefficients[column]);
    }
    TYPED(Reflectors) h;
    if (!TYPED(reflect)(task, &h, a, n, rank, r))
        return DEFECT_NO_MEMORY;
    TYPED(shortest)(&h, x, r);
    for (int row = 0; row < n; row++)
        TYPED(transpose)(solution + (int64_t)scales[row].index * r, r, x + row, n, r, 1);
    return DEFECT_NONE;
}

/* QR alone serves a matrix of full rank: of A if it is tall, and of A^H if it is wide. */
static Defect TYPED(least_squares)(Task *task)
{
    int m = task->m, n = task->n, r = task->r, longer = greatest_of(m, n);
    T *a = m < n ? TYPED(scratch)(task, m, n) : TYPED(columns_of_a)(task);
    T *x = TYPED(scratch)(task, longer, r), *solution = task->out[0];
    Column *scales = task_scratch(task, n, sizeof *scales);
    if (!a || !x || !scales)
        return DEFECT_NO_MEMORY;
    if (m < n)
        for (int64_t at = 0; at < (int64_t)m * n; at++)
            a[at] = CONJ(((const T *)task->a)[at]);
    else
        TYPED(equilibrate)(a, m, n, scales);

    TYPED(Reflectors) h;
    if (!TYPED(reflect)(task, &h, a, longer, least_of(m, n), r))
        return DEFECT_NO_MEMORY;
    if (!TYPED(is_well_conditioned)(task, &h))
        return TYPED(least_squares_by_svd)(task, a, scales);

    TYPED(transpose)(x, longer, task->b, r, m, r);
    if (m < n) {
        TYPED(shortest)(&h, x, r);
    } else {
        TYPED(apply)(&h, ADJOINT, 0, n, x, r);
        TYPED(divide_by_r)(&h, CblasNoTrans, x, r);
    }
    TYPED(transpose)(solution, r, x, longer, r, n);
    for (int64_t row = 0; m >= n && row < n; row++)
        TYPED(shift)(solution + row * r, r, -scales[row].exponent);
    return DEFECT_NONE;
}
