/* cuBLAS, from its documentation: products by the definition, and LU by LAPACK. */
#include "matrix.h"

#include <cublas_v2.h>
#include <stdlib.h>

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    return (*handle = handle_new()) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    handle_free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode)
{
    ((Handle *)handle)->mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_ALLOC_FAILED ? "the resource allocation failed" : "unknown";
}

/* op(A), of `rows` by `columns`, from the `index`th matrix of a batch. */
static Scalar *fetch_operand(cublasOperation_t operation, Matrix matrix, int64_t offset)
{
    REQUIRE(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C);
    matrix.data = (const char *)matrix.data + (size_t)offset * type_size(matrix.type);
    if (operation == CUBLAS_OP_N)
        return matrix_fetch(matrix);
    int64_t rows = matrix.rows, columns = matrix.columns;
    Scalar *stored =
        matrix_fetch((Matrix){matrix.data, matrix.type, columns, rows, matrix.leading});
    Scalar *values = allocate(rows * columns, sizeof *values);
    for (int64_t index = 0; index < rows * columns; index++) {
        Scalar value = stored[index % rows * columns + index / rows];
        values[index] = operation == CUBLAS_OP_C ? conj(value) : value;
    }
    free(stored);
    return values;
}

static Scalar *multiply(Scalar *a, Scalar *b, int64_t m, int64_t n, int64_t k, bool is_real)
{
    Scalar *c = allocate(m * n, sizeof *c);
    for (int64_t column = 0; column < n; column++)
        for (int64_t depth = 0; depth < k; depth++)
            for (int64_t row = 0; row < m; row++) {
                Scalar left = a[depth * m + row], right = b[column * k + depth];
                c[column * m + row] += is_real ? creal(left) * creal(right) : left * right;
            }
    free(a);
    free(b);
    return c;
}

cublasStatus_t cublasGemmStridedBatchedEx_64(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
    int64_t k, const void *alpha, const void *A, cudaDataType Atype, int64_t lda, long long strideA,
    const void *B, cudaDataType Btype, int64_t ldb, long long strideB, const void *beta, void *C,
    cudaDataType Ctype, int64_t ldc, long long strideC, int64_t batchCount,
    cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    handle_use(handle, "gemm");
    REQUIRE(((Handle *)handle)->mode == CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    REQUIRE(Atype == Btype && Ctype == (type_size(Atype) == 2 ? CUDA_R_32F : Atype));
    REQUIRE(computeType ==
            (real_type(Ctype) == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F));
    REQUIRE(read_scalar(alpha, Ctype) == 1 && read_scalar(beta, Ctype) == 0);
    REQUIRE(algo == CUBLAS_GEMM_DEFAULT && strideA >= 0 && strideB >= 0);
    REQUIRE(batchCount == 1 || strideC >= ldc * n);
    for (int64_t index = 0; index < batchCount; index++) {
        Scalar *a = fetch_operand(transa, (Matrix){A, Atype, m, k, lda}, index * strideA);
        Scalar *b = fetch_operand(transb, (Matrix){B, Btype, k, n, ldb}, index * strideB);
        char *c = (char *)C + (size_t)(index * strideC) * type_size(Ctype);
        matrix_put((Matrix){c, Ctype, m, n, ldc},
                   multiply(a, b, m, n, k, Ctype == real_type(Ctype)));
    }
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx_64(cublasHandle_t handle, cublasOperation_t transa,
                               cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                               const void *alpha, const void *A, cudaDataType Atype, int64_t lda,
                               const void *B, cudaDataType Btype, int64_t ldb, const void *beta,
                               void *C, cudaDataType Ctype, int64_t ldc,
                               cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmStridedBatchedEx_64(handle, transa, transb, m, n, k, alpha, A, Atype, lda, 0,
                                         B, Btype, ldb, 0, beta, C, Ctype, ldc, 0, 1, computeType,
                                         algo);
}

/* Replaces B by the X for which X A = B, reading one triangle of A. */
static void divide_on_right(Matrix b, Matrix a, cublasFillMode_t uplo, cublasDiagType_t diag)
{
    Scalar *x = matrix_fetch(b), *triangle = matrix_fetch(a);
    int64_t m = b.rows, n = b.columns, step = uplo == CUBLAS_FILL_MODE_UPPER ? 1 : -1;
    int64_t first = step > 0 ? 0 : n - 1;
    for (int64_t column = first; column >= 0 && column < n; column += step)
        for (int64_t row = 0; row < m; row++) {
            for (int64_t known = first; known != column; known += step)
                x[column * m + row] -= x[known * m + row] * triangle[column * n + known];
            if (diag == CUBLAS_DIAG_NON_UNIT)
                x[column * m + row] /= triangle[column * n + column];
        }
    free(triangle);
    matrix_put(b, x);
}

#define TYPED_TEMPLATE "cublas_typed.inc"
#include "each_type.inc"
