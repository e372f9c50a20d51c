/* The one place that opens OpenBLAS.
 *
 * Left alone, OpenBLAS falls back to its slowest kernels on a processor newer than itself, starts
 * as many threads as the machine has cores, and retries for ever when the system refuses its work
 * space. So it is opened with its kernels and threads named, and only once that space is known to
 * be there. Call blas_open() before loading anything that links to it, such as LAPACKE. */
#pragma once

#include <cblas.h>

#include "engine/core/library.h"

/* cblas.h includes complex.h, whose names are too good to lose. */
#undef I
#undef complex

/* clang-format off */
#define BLAS_FUNCTIONS(X)                                           \
    X(openblas_set_num_threads) X(openblas_get_parallel)            \
    X(cblas_sgemm) X(cblas_dgemm) X(cblas_cgemm) X(cblas_zgemm)     \
    X(cblas_ssyrk) X(cblas_dsyrk) X(cblas_cherk) X(cblas_zherk)     \
    X(cblas_caxpy) X(cblas_zaxpy)                                   \
    X(cblas_strsm) X(cblas_dtrsm) X(cblas_ctrsm) X(cblas_ztrsm)
/* clang-format on */

typedef struct Blas {
    BLAS_FUNCTIONS(LIBRARY_FIELD)
} Blas;

/* Filled in by blas_open(). */
extern Blas blas;

bool blas_open(Context *context);

/* How many of `wanted` OpenMP threads may call the open library at once, each for a matrix of its
 * own. Each call then runs on the thread that made it. */
int blas_callers(int wanted);
