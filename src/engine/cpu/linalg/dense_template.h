/* Template: every routine for one element type T. See each_dtype.h and dense.c. */

#define Z REAL _Complex
#if PARTS == 2
#define T Z
#define CONJ(x) conj(x)
#define SIZE(x) (fabs(creal(x)) + fabs(cimag(x))) /* within a factor of 1.42, and cheap */
#define BLAS_SCALAR(x) (&(T){x})
#define ADJOINT 'C'
#else
#define T REAL
#define CONJ(x) (x)
#define SIZE(x) fabs(x)
#define BLAS_SCALAR(x) (x)
#define ADJOINT 'T'
#endif

static T *TYPED(scratch)(Task *task, int64_t rows, int64_t columns)
{
    return task_scratch(task, rows * columns, sizeof(T));
}

static void TYPED(copy)(T *to, const T *from, int64_t rows, int64_t columns)
{
    memcpy(to, from, (size_t)(rows * columns) * sizeof(T));
}

/* Turns `lines` lines of `length` elements into `length` lines of `lines`. Lines begin a step
 * apart. */
static void TYPED(transpose)(T *to, int64_t to_step, const T *from, int64_t from_step, int lines,
                             int length)
{
    enum { BAND = 64 }; /* lines that stay in the cache while they are read across */
    int64_t size = sizeof(T);
    for (int64_t top = 0; top < lines; top += BAND) {
        Matrices target = {(char *)(to + top), to_step * size, size};
        Matrices source = {(char *)(from + top * from_step), size, from_step * size};
        matrices_pack(dtype_of_size(sizeof(T)), &target, &source, 1, length,
                      least_of(BAND, lines - top));
    }
}

/* Transposes a whole matrix, with a band of its lines for each of the task's threads. */
static void TYPED(turn)(const Task *task, T *to, const T *from, int lines, int length)
{
    if (task->threads == 1) {
        TYPED(transpose)(to, lines, from, length, lines, length);
        return;
    }
#pragma omp parallel for num_threads(task->threads)
    for (int64_t band = 0; band < task->threads; band++) {
        int64_t top = lines * band / task->threads, bottom = lines * (band + 1) / task->threads;
        TYPED(transpose)(to + top, lines, from + top * length, length, bottom - top, length);
    }
}

/* A column-major copy of A in scratch space, or null. */
static T *TYPED(columns_of_a)(Task *task)
{
    T *columns = TYPED(scratch)(task, task->m, task->n);
    if (columns)
        TYPED(turn)(task, columns, task->a, task->m, task->n);
    return columns;
}

static void TYPED(to_rows)(const Task *task, T *rows, const T *columns, int m, int n)
{
    TYPED(turn)(task, rows, columns, n, m);
}

static void TYPED(fill_diagonal)(T *a, int64_t m, int64_t n, T value)
{
    memset(a, 0, (size_t)(m * n) * sizeof(T));
    for (int64_t at = 0; at < m && at < n; at++)
        a[at * m + at] = value;
}

/* In two steps, as the power itself may be out of range. Exact unless the result underflows. */
static void TYPED(shift)(T *x, int64_t count, int exponent)
{
    REAL half = ldexp((REAL)1, exponent / 2), rest = ldexp((REAL)1, exponent - exponent / 2);
#pragma omp simd
    for (int64_t at = 0; at < count * PARTS; at++)
        ((REAL *)x)[at] = ((REAL *)x)[at] * half * rest;
}

/* c = a op(b) + keep c, all n by n. */
static void TYPED(multiply)(T *c, const T *a, const T *b, CBLAS_TRANSPOSE op, REAL keep, int n)
{
    BLAS(gemm)(CblasColMajor, CblasNoTrans, op, n, n, n, BLAS_SCALAR(1), a, n, b, n,
               BLAS_SCALAR(keep), c, n);
}

/* The largest sum of sizes in a column of a square matrix; nan if it holds one. */
static double TYPED(norm)(const T *a, int64_t n)
{
    double norm = 0;
    for (int64_t column = 0; column < n && !isnan(norm); column++) {
        const REAL *parts = (const REAL *)(a + column * n);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t at = 0; at < n * PARTS; at++)
            sum += fabs(parts[at]);
        norm = sum <= norm ? norm : sum;
    }
    return norm;
}

#include "engine/cpu/linalg/elimination_template.h"
#include "engine/cpu/linalg/spectral_template.h"

#include "engine/cpu/linalg/exponential_template.h"
#include "engine/cpu/linalg/orthogonal_template.h"
#include "engine/cpu/linalg/schur_template.h"

static TaskFunction *const TYPED(functions)[ROUTINE_COUNT] = {
    [ROUTINE_SOLVE] = TYPED(solve),
    [ROUTINE_INVERSE] = TYPED(inverse),
    [ROUTINE_SOLVE_TRIANGULAR] = TYPED(solve_triangular),
    [ROUTINE_DETERMINANT] = TYPED(determinant),
    [ROUTINE_LOG_DETERMINANT] = TYPED(determinant),
    [ROUTINE_LEAST_SQUARES] = TYPED(least_squares),
    [ROUTINE_CHOLESKY] = TYPED(cholesky),
    [ROUTINE_LU] = TYPED(lu),
    [ROUTINE_QR] = TYPED(qr),
    [ROUTINE_SVD] = TYPED(svd),
    [ROUTINE_EIGH] = TYPED(eigh),
    [ROUTINE_EIG] = TYPED(eig),
    [ROUTINE_MATRIX_EXP] = TYPED(exponential),
    [ROUTINE_MATRIX_SQRT] = TYPED(schur_function),
    [ROUTINE_MATRIX_LOG] = TYPED(schur_function),
};

#undef T
#undef Z
#undef CONJ
#undef SIZE
#undef BLAS_SCALAR
#undef ADJOINT
