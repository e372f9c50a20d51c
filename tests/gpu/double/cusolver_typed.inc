/* Template, for each_type.inc. */

cusolverStatus_t NAMED(cusolverDn, potrfBatched)(cusolverDnHandle_t handle, cublasFillMode_t uplo,
                                                 int n, ELEMENT *Aarray[], int lda, int *infoArray,
                                                 int batchSize)
{
    handle_use(handle, "potrfBatched");
    for (int index = 0; index < batchSize; index++)
        report(infoArray + index,
               factor_cholesky(uplo, (Matrix){fetch_pointer(Aarray, index), TYPE, n, n, lda}));
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t
NAMED(cusolverDn, gesvdjBatched_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                            int m, int n, const ELEMENT *A, int lda, const PART *S,
                                            const ELEMENT *U, int ldu, const ELEMENT *V, int ldv,
                                            int *lwork, gesvdjInfo_t params, int batchSize)
{
    REQUIRE(handle && params && jobz <= CUSOLVER_EIG_MODE_VECTOR && A && S && U && V);
    REQUIRE(lda >= m && ldu >= m && ldv >= n);
    *lwork = m * n * batchSize;
    return CUSOLVER_STATUS_SUCCESS;
}

/* A matrix whose first element is 404 does not converge. */
cusolverStatus_t NAMED(cusolverDn, gesvdjBatched)(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                                  int m, int n, ELEMENT *A, int lda, PART *S,
                                                  ELEMENT *U, int ldu, ELEMENT *V, int ldv,
                                                  ELEMENT *work, int lwork, int *info,
                                                  gesvdjInfo_t params, int batchSize)
{
    handle_use(handle, "gesvdjBatched");
    REQUIRE(params && m <= LARGEST_JACOBI && n <= LARGEST_JACOBI && lwork >= m * n * batchSize);
    check_device(work, (size_t)lwork * sizeof *work, 256);
    int k = m < n ? m : n;
    for (int index = 0; index < batchSize; index++) {
        Matrix a = {A + index * lda * n, TYPE, m, n, lda},
               u = {U + index * ldu * m, TYPE, m, m, ldu};
        Matrix v = {V + index * ldv * n, TYPE, n, n, ldv};
        ELEMENT first;
        fetch_bytes(&first, a.data, sizeof first);
        char job = jobz == CUSOLVER_EIG_MODE_VECTOR ? 'A' : 'N';
        report(info + index, read_scalar(&first, TYPE) == 404
                                 ? k + 1
                                 : decompose(job, a, S + index * k, u, v, true));
    }
    return CUSOLVER_STATUS_SUCCESS;
}
