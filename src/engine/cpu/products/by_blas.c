#include <limits.h>

#include "engine/core/resources.h"
#include "engine/cpu/blas.h"
#include "engine/cpu/products/product.h"

/* BLAS packs both operands, which pays only when every side is long and the caches are outgrown.
 * With AVX-512's registers our own tiles keep up for longer. */
enum { LEAST_SIDE = 48 };
static const double least_volumes[] = {
    [ISA_BASELINE] = 0x1p18, [ISA_AVX2] = 0x1p24, [ISA_AVX512] = 0x1p31};

typedef struct BlasMatrix {
    enum CBLAS_TRANSPOSE operation;
    int leading; /* 0 if BLAS cannot take the strides */
} BlasMatrix;

static BlasMatrix blas_matrix(const Factor *factor, int64_t rows, int64_t columns)
{
    int64_t down = factor->row_stride, across = factor->column_stride;
    if (across == 1 && down >= columns && down <= INT_MAX)
        return (BlasMatrix){factor->conjugate ? CblasConjNoTrans : CblasNoTrans, (int)down};
    if (down == 1 && across >= rows && across <= INT_MAX)
        return (BlasMatrix){factor->conjugate ? CblasConjTrans : CblasTrans, (int)across};
    return (BlasMatrix){CblasNoTrans, 0};
}

static bool is_blas_size(int64_t size)
{
    return size >= LEAST_SIDE && size <= INT_MAX;
}

bool product_suits_blas(const Product *product)
{
    int64_t rows = product->rows, depth = product->depth, columns = product->columns;
    return is_blas_size(rows) && is_blas_size(depth) && is_blas_size(columns) &&
           (double)(rows * columns) * (double)depth >= least_volumes[isa_current()] &&
           dtype_is_inexact(product->dtype) && product->left.dtype == product->dtype &&
           blas_matrix(&product->left, rows, depth).leading &&
           blas_matrix(&product->right, depth, columns).leading;
}

static void multiply(const Product *product, const void *left, const void *right, void *result)
{
    int m = (int)product->rows, k = (int)product->depth, n = (int)product->columns;
    BlasMatrix a = blas_matrix(&product->left, m, k), b = blas_matrix(&product->right, k, n);
    if (product->dtype == DTYPE_FLOAT32)
        blas.cblas_sgemm(CblasRowMajor, a.operation, b.operation, m, n, k, 1, left, a.leading,
                         right, b.leading, 0, result, n);
    else if (product->dtype == DTYPE_FLOAT64)
        blas.cblas_dgemm(CblasRowMajor, a.operation, b.operation, m, n, k, 1, left, a.leading,
                         right, b.leading, 0, result, n);
    else if (product->dtype == DTYPE_COMPLEX64)
        blas.cblas_cgemm(CblasRowMajor, a.operation, b.operation, m, n, k, (float[2]){1}, left,
                         a.leading, right, b.leading, (float[2]){}, result, n);
    else
        blas.cblas_zgemm(CblasRowMajor, a.operation, b.operation, m, n, k, (double[2]){1}, left,
                         a.leading, right, b.leading, (double[2]){}, result, n);
}

/* Writes the lower triangle of a Gram matrix. BLAS has only A A^H and A^H A; for conj(A) A^T and
 * A^T conj(A) it writes their conjugate, and this returns true. */
static bool multiply_triangle(const Product *product, const void *left, void *result)
{
    int n = (int)product->rows, k = (int)product->depth;
    BlasMatrix a = blas_matrix(&product->left, n, k);
    bool conjugated = dtype_is_complex(product->dtype) &&
                      (a.operation == CblasTrans || a.operation == CblasConjNoTrans);
    if (conjugated)
        a.operation = a.operation == CblasTrans ? CblasConjTrans : CblasNoTrans;
    if (product->dtype == DTYPE_FLOAT32)
        blas.cblas_ssyrk(CblasRowMajor, CblasLower, a.operation, n, k, 1, left, a.leading, 0,
                         result, n);
    else if (product->dtype == DTYPE_FLOAT64)
        blas.cblas_dsyrk(CblasRowMajor, CblasLower, a.operation, n, k, 1, left, a.leading, 0,
                         result, n);
    else if (product->dtype == DTYPE_COMPLEX64)
        blas.cblas_cherk(CblasRowMajor, CblasLower, a.operation, n, k, 1, left, a.leading, 0,
                         result, n);
    else
        blas.cblas_zherk(CblasRowMajor, CblasLower, a.operation, n, k, 1, left, a.leading, 0,
                         result, n);
    return conjugated;
}

static void multiply_one(const Product *product, int64_t index, int mirror_threads)
{
    char *left = product_matrix(product, &product->left, index);
    char *result =
        product->result + index * product->rows * product->columns * dtype_size(product->dtype);
    if (product_is_gram(product))
        product_mirror(product, index, multiply_triangle(product, left, result), mirror_threads);
    else
        multiply(product, left, product_matrix(product, &product->right, index), result);
}

bool product_by_blas(Context *context, const Product *product)
{
    if (!blas_open(context))
        return false;
    /* Threads that each take whole matrices never wait for one another. */
    int threads = resources_threads(context, product_work(product));
    int callers = product->count >= 4 * threads ? blas_callers(threads) : 1;
    if (callers == 1) {
        for (int64_t index = 0; index < product->count && !interrupt_requested; index++)
            multiply_one(product, index, threads);
    } else {
#pragma omp parallel for num_threads(callers) schedule(dynamic)
        for (int64_t index = 0; index < product->count; index++)
            if (!interrupt_requested)
                multiply_one(product, index, 1);
    }
    return !context_interrupted(context);
}
