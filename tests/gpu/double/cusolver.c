/* cuSOLVER, on LAPACK, with the limits that its documentation states. */
#include "matrix.h"

#include <cusolverDn.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_JACOBI = 32, MOST_EIGENPROBLEMS = 16384, HOST_WORK = 40 };

static cusolverStatus_t created(const void *handle)
{
    return handle ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ALLOC_FAILED;
}

static cusolverStatus_t destroyed(void *handle)
{
    handle_free(handle);
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle)
{
    return created(*handle = handle_new());
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *params)
{
    return created(*params = handle_new());
}

cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t *info)
{
    return created(*info = handle_new());
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle)
{
    return destroyed(handle);
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params)
{
    return destroyed(params);
}

cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t info)
{
    return destroyed(info);
}

/* The double asks for as much work space as its matrices take, and then checks that it got it. */
static size_t work_size(Matrix a, int64_t count)
{
    return (size_t)(a.rows * a.columns * count) * type_size(a.type);
}

static cusolverStatus_t measure(const void *handle, const void *params, Matrix a, int64_t count,
                                cudaDataType computeType, size_t *on_device, size_t *on_host)
{
    REQUIRE(handle && params && computeType == a.type && a.leading >= a.rows);
    *on_device = work_size(a, count);
    *on_host = HOST_WORK;
    return CUSOLVER_STATUS_SUCCESS;
}

typedef struct Work {
    void *device;
    size_t device_size;
    void *host;
    size_t host_size;
} Work;

static void use_work(const void *params, Matrix a, int64_t count, cudaDataType computeType,
                     Work work)
{
    REQUIRE(params && computeType == a.type);
    REQUIRE(work.device_size >= work_size(a, count) && work.host_size >= HOST_WORK);
    check_device(work.device, work.device_size, 256);
    memset(work.host, 0xff, work.host_size);
}

static cusolverStatus_t report(int *info, int outcome)
{
    put_bytes(info, &outcome, sizeof outcome);
    return CUSOLVER_STATUS_SUCCESS;
}

static const void *nth(const void *first, cudaDataType type, int64_t elements)
{
    return (const char *)first + (size_t)elements * type_size(type);
}

static void put_reals(const void *target, cudaDataType type, double *reals, int count)
{
    Scalar *values = allocate(count, sizeof *values);
    for (int index = 0; index < count; index++)
        values[index] = reals[index];
    matrix_put((Matrix){target, type, count, 1, count}, values);
    free(reals);
}

static char triangle(cublasFillMode_t uplo)
{
    return uplo == CUBLAS_FILL_MODE_LOWER ? 'L' : uplo == CUBLAS_FILL_MODE_UPPER ? 'U' : 0;
}

static int factor_cholesky(cublasFillMode_t uplo, Matrix a)
{
    Scalar *values = matrix_fetch(a);
    int info = LAPACKE_zpotrf(LAPACK_COL_MAJOR, triangle(uplo), (int)a.rows, values, (int)a.rows);
    matrix_put(a, values);
    return info;
}

/* `job` is LAPACK's. With `adjoint`, the right vectors come as V and not as V^H. */
static int decompose(char job, Matrix a, const void *s, Matrix u, Matrix v, bool adjoint)
{
    int m = (int)a.rows, n = (int)a.columns, k = m < n ? m : n;
    Scalar *values = matrix_fetch(a), *left = allocate((int64_t)m * m, sizeof *left);
    Scalar *right = allocate((int64_t)n * n, sizeof *right);
    double *singular = allocate(2 * k, sizeof *singular);
    int info = LAPACKE_zgesvd(LAPACK_COL_MAJOR, job, job, m, n, values, m, singular, left, m, right,
                              n, singular + k);
    free(values);
    matrix_spoil(a);
    put_reals(s, real_type(a.type), singular, k);
    for (int column = 0; adjoint && column < n; column++)
        for (int row = 0; row <= column; row++) {
            Scalar above = right[column * n + row];
            right[column * n + row] = conj(right[row * n + column]);
            right[row * n + column] = conj(above);
        }
    if (job == 'N') {
        free(left);
        free(right);
    } else {
        matrix_put(u, left);
        matrix_put(v, right);
    }
    return info;
}

cusolverStatus_t cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             int64_t m, int64_t n, cudaDataType dataTypeA,
                                             const void *A, int64_t lda, cudaDataType computeType,
                                             size_t *workspaceInBytesOnDevice,
                                             size_t *workspaceInBytesOnHost)
{
    return measure(handle, params, (Matrix){A, dataTypeA, m, n, lda}, 1, computeType,
                   workspaceInBytesOnDevice, workspaceInBytesOnHost);
}

#define WORK \
    ((Work){bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost})
#define WORK_PARAMETERS                                                        \
    void *bufferOnDevice, size_t workspaceInBytesOnDevice, void *bufferOnHost, \
        size_t workspaceInBytesOnHost

cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m,
                                  int64_t n, cudaDataType dataTypeA, void *A, int64_t lda,
                                  int64_t *ipiv, cudaDataType computeType, WORK_PARAMETERS,
                                  int *info)
{
    handle_use(handle, "getrf");
    REQUIRE(m == n);
    Matrix a = {A, dataTypeA, m, n, lda};
    use_work(params, a, 1, computeType, WORK);
    int *pivots = allocate(n, sizeof *pivots), outcome = factor_lu(a, pivots);
    for (int index = 0; index < n; index++)
        put_bytes(ipiv + index, &(int64_t){pivots[index]}, sizeof *ipiv);
    free(pivots);
    return report(info, outcome);
}

cusolverStatus_t cusolverDnXgetrs(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cublasOperation_t trans, int64_t n, int64_t nrhs,
                                  cudaDataType dataTypeA, const void *A, int64_t lda,
                                  const int64_t *ipiv, cudaDataType dataTypeB, void *B, int64_t ldb,
                                  int *info)
{
    handle_use(handle, "getrs");
    REQUIRE(params && trans == CUBLAS_OP_T && dataTypeA == dataTypeB);
    int *pivots = allocate(n, sizeof *pivots);
    for (int index = 0; index < n; index++) {
        int64_t pivot = 0;
        fetch_bytes(&pivot, ipiv + index, sizeof pivot);
        pivots[index] = (int)pivot;
    }
    solve_lu((Matrix){A, dataTypeA, n, n, lda}, pivots, (Matrix){B, dataTypeB, n, nrhs, ldb});
    free(pivots);
    return report(info, 0);
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cublasFillMode_t uplo, int64_t n,
                                             cudaDataType dataTypeA, const void *A, int64_t lda,
                                             cudaDataType computeType,
                                             size_t *workspaceInBytesOnDevice,
                                             size_t *workspaceInBytesOnHost)
{
    REQUIRE(triangle(uplo));
    return measure(handle, params, (Matrix){A, dataTypeA, n, n, lda}, 1, computeType,
                   workspaceInBytesOnDevice, workspaceInBytesOnHost);
}

cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cublasFillMode_t uplo, int64_t n, cudaDataType dataTypeA, void *A,
                                  int64_t lda, cudaDataType computeType, WORK_PARAMETERS, int *info)
{
    handle_use(handle, "potrf");
    Matrix a = {A, dataTypeA, n, n, lda};
    use_work(params, a, 1, computeType, WORK);
    return report(info, factor_cholesky(uplo, a));
}

cusolverStatus_t cusolverDnXsyevBatched_bufferSize(
    cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
    cublasFillMode_t uplo, int64_t n, cudaDataType dataTypeA, const void *A, int64_t lda,
    cudaDataType dataTypeW, const void *W, cudaDataType computeType,
    size_t *workspaceInBytesOnDevice, size_t *workspaceInBytesOnHost, int64_t batchSize)
{
    REQUIRE(jobz <= CUSOLVER_EIG_MODE_VECTOR && triangle(uplo));
    REQUIRE(dataTypeW == real_type(dataTypeA) && is_device_address(W));
    REQUIRE(batchSize <= MOST_EIGENPROBLEMS && n * lda * batchSize <= INT32_MAX);
    return measure(handle, params, (Matrix){A, dataTypeA, n, n, lda}, batchSize, computeType,
                   workspaceInBytesOnDevice, workspaceInBytesOnHost);
}

cusolverStatus_t cusolverDnXsyevBatched(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                        cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
                                        cudaDataType dataTypeA, void *A, int64_t lda,
                                        cudaDataType dataTypeW, void *W, cudaDataType computeType,
                                        WORK_PARAMETERS, int *info, int64_t batchSize)
{
    handle_use(handle, "syev");
    REQUIRE(dataTypeW == real_type(dataTypeA));
    use_work(params, (Matrix){A, dataTypeA, n, n, lda}, batchSize, computeType, WORK);
    for (int64_t index = 0; index < batchSize; index++) {
        Matrix a = {nth(A, dataTypeA, index * lda * n), dataTypeA, n, n, lda};
        Scalar *values = matrix_fetch(a);
        double *eigenvalues = allocate(n, sizeof *eigenvalues);
        report(info + index,
               LAPACKE_zheev(LAPACK_COL_MAJOR, jobz == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N',
                             triangle(uplo), (int)n, values, (int)n, eigenvalues));
        matrix_put(a, values);
        put_reals(nth(W, dataTypeW, index * n), dataTypeW, eigenvalues, (int)n);
    }
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cusolverEigMode_t jobz, cublasFillMode_t uplo,
                                             int64_t n, cudaDataType dataTypeA, const void *A,
                                             int64_t lda, cudaDataType dataTypeW, const void *W,
                                             cudaDataType computeType,
                                             size_t *workspaceInBytesOnDevice,
                                             size_t *workspaceInBytesOnHost)
{
    return cusolverDnXsyevBatched_bufferSize(handle, params, jobz, uplo, n, dataTypeA, A, lda,
                                             dataTypeW, W, computeType, workspaceInBytesOnDevice,
                                             workspaceInBytesOnHost, 1);
}

cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
                                  cudaDataType dataTypeA, void *A, int64_t lda,
                                  cudaDataType dataTypeW, void *W, cudaDataType computeType,
                                  WORK_PARAMETERS, int *info)
{
    return cusolverDnXsyevBatched(handle, params, jobz, uplo, n, dataTypeA, A, lda, dataTypeW, W,
                                  computeType, bufferOnDevice, workspaceInBytesOnDevice,
                                  bufferOnHost, workspaceInBytesOnHost, info, 1);
}

cusolverStatus_t cusolverDnXgesvd_bufferSize(
    cusolverDnHandle_t handle, cusolverDnParams_t params, signed char jobu, signed char jobvt,
    int64_t m, int64_t n, cudaDataType dataTypeA, const void *A, int64_t lda,
    cudaDataType dataTypeS, const void *S, cudaDataType dataTypeU, const void *U, int64_t ldu,
    cudaDataType dataTypeVT, const void *VT, int64_t ldvt, cudaDataType computeType,
    size_t *workspaceInBytesOnDevice, size_t *workspaceInBytesOnHost)
{
    REQUIRE(m >= n && jobu == jobvt && (jobu == 'N' || (U && VT)) && ldu >= m && ldvt >= n);
    REQUIRE(S && dataTypeS == real_type(dataTypeA) && dataTypeU == dataTypeA &&
            dataTypeVT == dataTypeA);
    return measure(handle, params, (Matrix){A, dataTypeA, m, n, lda}, 1, computeType,
                   workspaceInBytesOnDevice, workspaceInBytesOnHost);
}

cusolverStatus_t cusolverDnXgesvd(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  signed char jobu, signed char jobvt, int64_t m, int64_t n,
                                  cudaDataType dataTypeA, void *A, int64_t lda,
                                  cudaDataType dataTypeS, void *S, cudaDataType dataTypeU, void *U,
                                  int64_t ldu, cudaDataType dataTypeVT, void *VT, int64_t ldvt,
                                  cudaDataType computeType, WORK_PARAMETERS, int *info)
{
    handle_use(handle, "gesvd");
    REQUIRE(m >= n && jobu == jobvt && strchr("ASN", jobu) && dataTypeS == real_type(dataTypeA));
    REQUIRE(dataTypeU == dataTypeA && dataTypeVT == dataTypeA && ldu >= m && ldvt >= n);
    Matrix a = {A, dataTypeA, m, n, lda}, u = {U, dataTypeU, m, jobu == 'A' ? m : n, ldu};
    use_work(params, a, 1, computeType, WORK);
    return report(info,
                  decompose((char)jobu, a, S, u, (Matrix){VT, dataTypeVT, n, n, ldvt}, false));
}

#define TYPED_TEMPLATE "cusolver_typed.inc"
#include "each_type.inc"
