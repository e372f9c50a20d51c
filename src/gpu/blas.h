/* cuBLAS, opened on first use, with one handle for each device. It is column-major. */
#pragma once

#include <cublas_v2.h>

#include "gpu/driver.h"

/* clang-format off */
#define CUBLAS_FUNCTIONS(X)                                                                       \
    X(cublasCreate) X(cublasDestroy) X(cublasSetMathMode) X(cublasGetStatusString)                \
    X(cublasGemmEx_64) X(cublasGemmStridedBatchedEx_64)                                           \
    X(cublasSgetrfBatched) X(cublasDgetrfBatched) X(cublasCgetrfBatched) X(cublasZgetrfBatched)   \
    X(cublasSgetrsBatched) X(cublasDgetrsBatched) X(cublasCgetrsBatched) X(cublasZgetrsBatched)   \
    X(cublasStrsm_v2) X(cublasDtrsm_v2) X(cublasCtrsm_v2) X(cublasZtrsm_v2)                       \
    X(cublasStrsmBatched) X(cublasDtrsmBatched) X(cublasCtrsmBatched) X(cublasZtrsmBatched)
/* clang-format on */

typedef struct Cublas {
    CUBLAS_FUNCTIONS(LIBRARY_FIELD)
} Cublas;

extern Cublas cublas;

/* Null if the job has failed, now or before. */
cublasHandle_t cublas_handle(Job *job);

bool cublas_check(Job *job, cublasStatus_t status);

/* How NVIDIA's libraries name a floating dtype, complex64 or complex128. */
cudaDataType library_type(Dtype dtype);

/* The factor 1, on the host, for a call that computes on such a dtype. */
const void *library_one(Dtype dtype);
