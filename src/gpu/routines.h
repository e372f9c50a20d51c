/* The routines that have a GPU form. Each queues its work within a job that the backend has begun,
 * under the terms that core/routines/ sets. */
#pragma once

#include "gpu/device/arguments.h"
#include "gpu/driver.h"

typedef void GpuRoutine(Job *job, const RoutineCall *call);

GpuRoutine gpu_scatter, gpu_mask_count, gpu_mask_select, gpu_mask_update;
GpuRoutine gpu_scan, gpu_sort, gpu_search;
GpuRoutine gpu_matmul, gpu_fft, gpu_convolve;
GpuRoutine gpu_solve, gpu_solve_triangular, gpu_determinant, gpu_cholesky, gpu_eigh, gpu_svd;

/* Sums (outer, length, inner) elements along the middle, in place. */
void sum_running(Job *job, void *data, Dtype dtype, int64_t outer, int64_t length, int64_t inner);

/* Indices into a sorted row have 32 bits. */
constexpr int64_t LONGEST_SORTED = UINT32_MAX;

/* The elements of a tensor of positions below `bound`, in order, in scratch space. */
Entries sort_positions(Job *job, const Tensor *positions, int64_t bound);

static inline int64_t row_length(const Tensor *x)
{
    return x->rank ? x->shape[x->rank - 1] : 1;
}
