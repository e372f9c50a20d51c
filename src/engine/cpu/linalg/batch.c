/* Shares a batch of matrices among the threads, and finds the first of them that has no answer. */
#include <math.h>
#include <omp.h>

#include "engine/core/resources.h"
#include "engine/cpu/cpu.h"
#include "engine/cpu/linalg/lapack.h"
#include "engine/cpu/linalg/small.h"
#include "engine/cpu/linalg/task.h"

/* In the units of resources_threads(). */
static constexpr double work_per_chunk = 1 << 17;
static constexpr double work_of_a_library_call = 1000;

/* From here on the library makes good use of all threads for one matrix. */
static constexpr double work_of_a_large_matrix = 1e9;

typedef struct Sweep {
    Context *context;
    const RoutineCall *call;
    int64_t count;

    SmallKernel *kernel; /* or null */
    SmallBatch batch;
    int group;              /* how many matrices the kernel takes at once */
    TaskFunction *function; /* Null until LAPACK is open */

    int64_t chunk, next; /* threads take `chunk` matrices at a time, from `next` on */
    int64_t stop;        /* the first matrix that is refused or waits for LAPACK, or `count` */
    Defect defect;
} Sweep;

static void stop_at(Sweep *sweep, int64_t matrix, Defect defect)
{
#pragma omp critical(sweep_stop)
    if (matrix < sweep->stop) {
        __atomic_store_n(&sweep->stop, matrix, __ATOMIC_RELAXED);
        sweep->defect = defect;
    }
}

static bool run_group(Sweep *sweep, Task *task, int64_t first)
{
    int count = (int)least_of(sweep->count - first, sweep->group);
    uint32_t left = sweep->kernel ? sweep->kernel(&sweep->batch, first, count) : 1;
    for (int lane = 0; left && lane < count; lane++) {
        if (!(left >> lane & 1))
            continue;
        Defect defect = sweep->function ? task_run(task, sweep->function, first + lane)
                                        : linalg_inspect(sweep->call, first + lane, 1);
        if (defect || !sweep->function) {
            stop_at(sweep, first + lane, defect);
            return false;
        }
    }
    return true;
}

/* Chunks are taken in order and seen through, so all before the stop are complete. */
static void run_chunks(Sweep *sweep, int threads_per_matrix)
{
    Task task = task_new(sweep->context, sweep->call, threads_per_matrix);
    while (!interrupt_requested) {
        int64_t first = __atomic_fetch_add(&sweep->next, sweep->chunk, __ATOMIC_RELAXED);
        if (first >= __atomic_load_n(&sweep->stop, __ATOMIC_RELAXED))
            break;
        int64_t end = least_of(first + sweep->chunk, sweep->count);
        while (first < end && run_group(sweep, &task, first))
            first += sweep->group;
    }
    task_destroy(&task);
}

static int threads_for(const Sweep *sweep, double work)
{
    int64_t groups = pieces_of(sweep->count - sweep->next, sweep->group);
    if (groups == 1)
        return 1;
    int threads = resources_threads(sweep->context, work * (double)groups);
    if (groups < threads && work < work_of_a_large_matrix)
        threads = (int)groups;
    if (groups < 4 * threads && work >= work_of_a_large_matrix)
        return 1;
    return sweep->function ? blas_callers(threads) : threads;
}

/* From the group that holds `matrix`. */
static void sweep_from(Sweep *sweep, int64_t matrix)
{
    const Tensor *a = sweep->call->inputs[0];
    double m = (double)a->shape[a->rank - 2], n = (double)a->shape[a->rank - 1];
    double work = m * n * (fmin(m, n) + sweep->batch.r + sweep->group);
    work += sweep->kernel ? 100 : work_of_a_library_call;

    if (lapack_is_open())
        sweep->function = task_function(a->dtype, sweep->call->routine);
    sweep->next = matrix - matrix % sweep->group;
    sweep->stop = sweep->count;
    int threads = threads_for(sweep, work);
    double share = (double)sweep->count / sweep->group / (4 * threads);
    sweep->chunk = sweep->group * (1 + (int64_t)fmin(work_per_chunk / work, share));
    if (threads == 1) {
        /* Left to itself, OpenBLAS shares out even work that is done before a thread wakes. */
        int usual = omp_get_max_threads();
        if (resources_threads(sweep->context, work / 16) == 1)
            omp_set_num_threads(1);
        run_chunks(sweep, resources_threads(sweep->context, m * n / 4));
        omp_set_num_threads(usual);
        return;
    }
#pragma omp parallel num_threads(threads)
    run_chunks(sweep, 1);
}

static void choose_kernel(Sweep *sweep)
{
    const RoutineCall *call = sweep->call;
    const Tensor *a = call->inputs[0], *b = call->inputs[1];
    SmallBatch *batch = &sweep->batch;
    batch->n = (int)a->shape[a->rank - 1];
    batch->r = b ? (int)b->shape[b->rank - 1] : 0;
    bool may_be_larger = sweep->count >= FEWEST_OF_A_BATCH && call->routine != ROUTINE_MATRIX_EXP;
    if (batch->n > (may_be_larger ? SMALL_SIDE : TINY_SIDE) || batch->r > SMALL_WIDTH)
        return;
    const SmallKernels *kernels = ISA_SELECT(small_matrix_kernels);
    sweep->kernel = kernels->find(a->dtype, call->routine);
    if (!sweep->kernel)
        return;
    sweep->group = kernels->vector_size / dtype_size(dtype_to_real(a->dtype));
    batch->tolerance = ((const LinalgOptions *)call->options)->tolerance;
    batch->a = tensor_data(a);
    batch->b = b ? tensor_data(b) : nullptr;
    for (int index = 0; index < 2 && call->outputs[index]; index++)
        batch->out[index] = tensor_data(call->outputs[index]);
}

/* Opening LAPACK takes milliseconds, so it waits for the first matrix that needs it. */
static bool run_batch(Context *context, const RoutineCall *call)
{
    Sweep sweep = {context, call, linalg_batch_count(call), .group = 1};
    choose_kernel(&sweep);
    if (!sweep.kernel && !lapack_open(context))
        return false;
    sweep_from(&sweep, 0);
    if (sweep.stop < sweep.count && !sweep.defect && lapack_open(context))
        sweep_from(&sweep, sweep.stop);
    if (context_interrupted(context) || context->failed)
        return false;
    return sweep.stop == sweep.count || linalg_refuse(context, call, sweep.defect, sweep.stop);
}

static bool attach(Context *, const RoutineCall *)
{
    return true;
}

const RoutineRow cpu_linalg_routines[] = {
    {ROUTINE_SOLVE, run_batch},
    {ROUTINE_INVERSE, run_batch},
    {ROUTINE_SOLVE_TRIANGULAR, run_batch},
    {ROUTINE_DETERMINANT, run_batch},
    {ROUTINE_LOG_DETERMINANT, run_batch},
    {ROUTINE_LEAST_SQUARES, run_batch},
    {ROUTINE_CHOLESKY, run_batch},
    {ROUTINE_LU, run_batch},
    {ROUTINE_QR, run_batch},
    {ROUTINE_SVD, run_batch},
    {ROUTINE_EIGH, run_batch},
    {ROUTINE_EIG, run_batch},
    {ROUTINE_MATRIX_EXP, run_batch},
    {ROUTINE_MATRIX_SQRT, run_batch},
    {ROUTINE_MATRIX_LOG, run_batch},
    {ROUTINE_ATTACH, attach},
    {},
};
