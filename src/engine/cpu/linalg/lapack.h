/* LAPACK, through LAPACKE's column-major entries, on the OpenBLAS that blas.h has opened. */
#pragma once

#include <lapacke.h>

#include "engine/cpu/blas.h"

#define LAPACK_REAL(X, name) X(LAPACKE_s##name) X(LAPACKE_d##name)
#define LAPACK_COMPLEX(X, name) X(LAPACKE_c##name) X(LAPACKE_z##name)
#define LAPACK_ALL(X, name) LAPACK_REAL(X, name) LAPACK_COMPLEX(X, name)

/* clang-format off */
#define LAPACK_FUNCTIONS(X)                                                              \
    X(LAPACKE_set_nancheck)                                                              \
    LAPACK_ALL(X, getrf_work) LAPACK_ALL(X, getrs_work) LAPACK_ALL(X, getri_work)        \
    LAPACK_ALL(X, potrf_work) LAPACK_ALL(X, geqrt_work) LAPACK_ALL(X, gemqrt_work)       \
    LAPACK_ALL(X, geqrf_work) LAPACK_REAL(X, orgqr_work) LAPACK_COMPLEX(X, ungqr_work)   \
    LAPACK_ALL(X, trcon) LAPACK_ALL(X, gesdd)                        \
    LAPACK_ALL(X, geev) LAPACK_ALL(X, gees)                                              \
    LAPACK_REAL(X, syevd_work) LAPACK_COMPLEX(X, heevd_work)
/* clang-format on */

typedef struct Lapack {
    LAPACK_FUNCTIONS(LIBRARY_FIELD)
} Lapack;

/* Filled in by lapack_open(). */
extern Lapack lapack;

bool lapack_open(Context *context);
bool lapack_is_open(void);
