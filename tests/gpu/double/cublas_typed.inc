/* Template, for each_type.inc. */

cublasStatus_t NAMED(cublas, getrfBatched)(cublasHandle_t handle, int n, ELEMENT *const A[],
                                           int lda, int *P, int *info, int batchSize)
{
    handle_use(handle, "getrfBatched");
    int *pivots = allocate(n, sizeof *pivots);
    for (int index = 0; index < batchSize; index++) {
        int outcome = factor_lu((Matrix){fetch_pointer(A, index), TYPE, n, n, lda}, pivots);
        put_bytes(P + index * n, pivots, (size_t)n * sizeof *pivots);
        put_bytes(info + index, &outcome, sizeof outcome);
    }
    free(pivots);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t NAMED(cublas, getrsBatched)(cublasHandle_t handle, cublasOperation_t trans, int n,
                                           int nrhs, const ELEMENT *const Aarray[], int lda,
                                           const int *devIpiv, ELEMENT *const Barray[], int ldb,
                                           int *info, int batchSize)
{
    handle_use(handle, "getrsBatched");
    REQUIRE(trans == CUBLAS_OP_T && !is_device_address(info));
    int *pivots = allocate(n, sizeof *pivots);
    for (int index = 0; index < batchSize; index++) {
        fetch_bytes(pivots, devIpiv + index * n, (size_t)n * sizeof *pivots);
        solve_lu((Matrix){fetch_pointer(Aarray, index), TYPE, n, n, lda}, pivots,
                 (Matrix){fetch_pointer(Barray, index), TYPE, n, nrhs, ldb});
    }
    free(pivots);
    *info = 0;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t NAMED(cublas, trsm_v2)(cublasHandle_t handle, cublasSideMode_t side,
                                      cublasFillMode_t uplo, cublasOperation_t trans,
                                      cublasDiagType_t diag, int m, int n, const ELEMENT *alpha,
                                      const ELEMENT *A, int lda, ELEMENT *B, int ldb)
{
    handle_use(handle, "trsm");
    REQUIRE(side == CUBLAS_SIDE_RIGHT && trans == CUBLAS_OP_N && read_scalar(alpha, TYPE) == 1);
    divide_on_right((Matrix){B, TYPE, m, n, ldb}, (Matrix){A, TYPE, n, n, lda}, uplo, diag);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t NAMED(cublas, trsmBatched)(cublasHandle_t handle, cublasSideMode_t side,
                                          cublasFillMode_t uplo, cublasOperation_t trans,
                                          cublasDiagType_t diag, int m, int n, const ELEMENT *alpha,
                                          const ELEMENT *const A[], int lda, ELEMENT *const B[],
                                          int ldb, int batchCount)
{
    for (int index = 0; index < batchCount; index++)
        NAMED(cublas, trsm_v2)(handle, side, uplo, trans, diag, m, n, alpha,
                               fetch_pointer(A, index), lda, fetch_pointer(B, index), ldb);
    return CUBLAS_STATUS_SUCCESS;
}
