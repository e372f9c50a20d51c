/* The routines that have a GPU form. Each queues its work within a job that the backend has begun,
 * under the terms that core/routines/ sets. */
#pragma once

#include "gpu/device/arguments.h"
#include "gpu/driver.h"

typedef void GpuRoutine(Job *job, const RoutineCall *call);

GpuRoutine gpu_scatter, gpu_mask_count, gpu_mask_select, gpu_mask_update;
GpuRoutine gpu_scan, gpu_sort, gpu_search;
GpuRoutine gpu_matmul, gpu_fft;
GpuRoutine gpu_solve, gpu_cholesky, gpu_eigh, gpu_svd;

/* The running count of a mask's true elements, in scratch space. */
int64_t *count_running(Job *job, const Tensor *mask);

/* The rows of a tensor, each of `length` elements, as entries in order, in scratch space. */
Entry *sort_entries(Job *job, const Tensor *x, int64_t length, bool descending);
