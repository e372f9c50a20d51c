/* What the factorisations share: cuSOLVER, and batches of column-major matrices for it to work on.
 *
 * The libraries overwrite their input, so each routine copies its matrices anyway, and can
 * transpose them on the way. */
#pragma once

#include <cusolverDn.h>

#include "gpu/blas.h"

/* clang-format off */
#define CUSOLVER_FUNCTIONS(X)                                                                     \
    X(cusolverDnCreate) X(cusolverDnDestroy) X(cusolverDnCreateParams) X(cusolverDnDestroyParams) \
    X(cusolverDnCreateGesvdjInfo) X(cusolverDnDestroyGesvdjInfo)                                  \
    X(cusolverDnXgetrf_bufferSize) X(cusolverDnXgetrf) X(cusolverDnXgetrs)                        \
    X(cusolverDnXpotrf_bufferSize) X(cusolverDnXpotrf)                                            \
    X(cusolverDnSpotrfBatched) X(cusolverDnDpotrfBatched)                                         \
    X(cusolverDnCpotrfBatched) X(cusolverDnZpotrfBatched)                                         \
    X(cusolverDnXsyevd_bufferSize) X(cusolverDnXsyevd)                                            \
    X(cusolverDnXsyevBatched_bufferSize) X(cusolverDnXsyevBatched)                                \
    X(cusolverDnXgesvd_bufferSize) X(cusolverDnXgesvd)                                            \
    X(cusolverDnSgesvdjBatched_bufferSize) X(cusolverDnSgesvdjBatched)                            \
    X(cusolverDnDgesvdjBatched_bufferSize) X(cusolverDnDgesvdjBatched)                            \
    X(cusolverDnCgesvdjBatched_bufferSize) X(cusolverDnCgesvdjBatched)                            \
    X(cusolverDnZgesvdjBatched_bufferSize) X(cusolverDnZgesvdjBatched)
/* clang-format on */

typedef struct Cusolver {
    CUSOLVER_FUNCTIONS(LIBRARY_FIELD)
} Cusolver;

extern Cusolver cusolver;

/* Calls the S, D, C or Z form of a function, whose arrays are passed as void pointers. */
#define BY_DTYPE(dtype, prefix, name, ...)                       \
    ((dtype) == DTYPE_FLOAT32     ? prefix##S##name(__VA_ARGS__) \
     : (dtype) == DTYPE_FLOAT64   ? prefix##D##name(__VA_ARGS__) \
     : (dtype) == DTYPE_COMPLEX64 ? prefix##C##name(__VA_ARGS__) \
                                  : prefix##Z##name(__VA_ARGS__))

typedef struct Solver {
    Attachment attachment;
    cusolverDnHandle_t handle;
    cusolverDnParams_t parameters;
    gesvdjInfo_t jacobi;
} Solver;

/* Null if the job has failed, now or before. */
const Solver *solver_open(Job *job);

bool solver_check(Job *job, cusolverStatus_t status);

/* Room for a call, on the device and on the host, as its _bufferSize function asks. */
typedef struct Workspace {
    size_t device_size, host_size;
    void *device, *host;
} Workspace;

void workspace_take(Job *job, Workspace *workspace);
void workspace_free(Job *job, Workspace *workspace);

typedef struct Matrices {
    Dtype dtype;
    int64_t count, rows, columns;
    char *data;
    int64_t row_stride, column_stride, stride; /* in elements */
} Matrices;

Matrices matrices_of(const Tensor *tensor);

/* Column-major, in scratch space. */
Matrices matrices_new(Job *job, Dtype dtype, int64_t count, int64_t rows, int64_t columns);
Matrices matrices_duplicate(Job *job, Matrices source);

Matrices matrices_transposed(Matrices matrices);

/* Fills `target` from the upper left corners of `source`, which may have another precision. */
void matrices_copy(Job *job, Matrices target, Matrices source, bool conjugate);

static inline void *matrices_at(Matrices matrices, int64_t index)
{
    return matrices.data + index * matrices.stride * dtype_size(matrices.dtype);
}

/* The address of each, on the device, as batched functions want them. */
void **matrices_list(Job *job, Matrices matrices);

/* Runs a kernel of device/matrices.cuh on dense square matrices. */
void matrices_run(Job *job, const char *kernel, Matrices matrices, double tolerance);

/* Runs one of its kernels that set the info of each matrix with a bad element on the diagonal. */
void matrices_test_pivots(Job *job, const char *kernel, Matrices factors, int *infos);

/* Refuses what the CPU would. The matrices leave the device only if one looks suspect. */
bool solver_screen(Job *job, const RoutineCall *call);

/* How many of the matrices from `first` on one batched call is to take: `most`, or the rest. 0 at
 * the end, after a failure and on an interrupt. */
int solver_share(Job *job, Matrices matrices, int64_t first, int most);

/* One for each matrix, at 0, for the libraries to report in. */
int *infos_new(Job *job, int64_t count);

/* Waits for them. The first matrix with a complaint, or -1. */
int64_t infos_find(Job *job, const int *infos, int64_t count);

/* Refuses that matrix, if there is one. */
bool infos_check(Job *job, const RoutineCall *call, const int *infos, Defect defect);
