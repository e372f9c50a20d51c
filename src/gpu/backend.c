#include "gpu/gpu.h"

#include "gpu/launch.h"
#include "gpu/routines.h"

/* The output already holds the result. */
static void attach(Job *, const RoutineCall *)
{
}

static GpuRoutine *const routines[ROUTINE_COUNT] = {
    [ROUTINE_SCATTER] = gpu_scatter,
    [ROUTINE_MASK_COUNT] = gpu_mask_count,
    [ROUTINE_MASK_SELECT] = gpu_mask_select,
    [ROUTINE_MASK_UPDATE] = gpu_mask_update,
    [ROUTINE_SCAN] = gpu_scan,
    [ROUTINE_SORT] = gpu_sort,
    [ROUTINE_SEARCH] = gpu_search,
    [ROUTINE_MATMUL] = gpu_matmul,
    [ROUTINE_FFT] = gpu_fft,
    [ROUTINE_CONVOLVE] = gpu_convolve,
    [ROUTINE_SOLVE] = gpu_solve,
    [ROUTINE_INVERSE] = gpu_solve,
    [ROUTINE_SOLVE_TRIANGULAR] = gpu_solve_triangular,
    [ROUTINE_DETERMINANT] = gpu_determinant,
    [ROUTINE_LOG_DETERMINANT] = gpu_determinant,
    [ROUTINE_CHOLESKY] = gpu_cholesky,
    [ROUTINE_EIGH] = gpu_eigh,
    [ROUTINE_SVD] = gpu_svd,
    [ROUTINE_ATTACH] = attach,
};

static bool run_routine(Context *context, const RoutineCall *call)
{
    Job job = job_begin(context, call->device);
    if (!job_failed(&job))
        routines[call->routine](&job, call);
    return job_end(&job);
}

static RoutineFunction *find_routine(const RoutineCall *call)
{
    int64_t sorted = call->routine == ROUTINE_SORT      ? row_length(call->inputs[0])
                     : call->routine == ROUTINE_SCATTER ? call->inputs[1]->count
                                                        : 0;
    return routines[call->routine] && sorted <= LONGEST_SORTED ? run_routine : nullptr;
}

const Backend gpu_backend = {
    .allocate = gpu_allocate,
    .launch = gpu_launch,
    .find_routine = find_routine,
    .open = gpu_open,
    .count_devices = gpu_count_devices,
    .transfer = gpu_transfer,
    .synchronize = gpu_synchronize,
    .close = gpu_close,
};
