#include "gpu/solver.h"

#include <float.h>

#include "engine/core/memory.h"
#include "gpu/kernel.h"
#include "gpu/kernel_text.h"
#include "gpu/sketch.h"

Cusolver cusolver;

static Library library = {"libcusolver.so.12", "the CUDA Toolkit 13",
                          CUSOLVER_FUNCTIONS(LIBRARY_SYMBOL), &cusolver, false};

static void destroy_solver(Attachment *attachment)
{
    Solver *solver = (Solver *)attachment;
    if (solver->jacobi)
        cusolver.cusolverDnDestroyGesvdjInfo(solver->jacobi);
    if (solver->parameters)
        cusolver.cusolverDnDestroyParams(solver->parameters);
    if (solver->handle)
        cusolver.cusolverDnDestroy(solver->handle);
}

bool solver_check(Job *job, cusolverStatus_t status)
{
    if (status == CUSOLVER_STATUS_SUCCESS)
        return true;
    char code[32];
    snprintf(code, sizeof code, "error %d", status);
    return job_fail(job, "run cuSOLVER",
                    status == CUSOLVER_STATUS_ALLOC_FAILED ? "out of memory" : code);
}

const Solver *solver_open(Job *job)
{
    Solver *solver = job_attachment(job, sizeof *solver, destroy_solver);
    if (!solver || solver->jacobi || !library_open(job->context, &library))
        return job_failed(job) ? nullptr : solver;
    job_trim(job);
    Solver fresh = {solver->attachment};
    cusolverDnHandle_t handle;
    cusolverDnParams_t parameters;
    gesvdjInfo_t jacobi;
    if (solver_check(job, cusolver.cusolverDnCreate(&handle)))
        fresh.handle = handle;
    if (solver_check(job, cusolver.cusolverDnCreateParams(&parameters)))
        fresh.parameters = parameters;
    if (solver_check(job, cusolver.cusolverDnCreateGesvdjInfo(&jacobi)))
        fresh.jacobi = jacobi;
    if (job_failed(job)) {
        destroy_solver(&fresh.attachment);
        return nullptr;
    }
    *solver = fresh;
    return solver;
}

void workspace_take(Job *job, Workspace *workspace)
{
    workspace->device = job_scratch(job, workspace->device_size);
    if (workspace->host_size)
        workspace->host = memory_allocate(job->context, workspace->host_size, 1);
}

void workspace_free(Job *job, Workspace *workspace)
{
    if (workspace->host) /* queued work may still use it */
        job_wait(job);
    free(workspace->host);
}

Matrices matrices_of(const Tensor *tensor)
{
    int64_t rows = tensor->shape[tensor->rank - 2], columns = tensor->shape[tensor->rank - 1];
    int64_t size = rows * columns;
    return (Matrices){
        tensor->dtype, tensor->count / size, rows, columns, tensor_data(tensor), columns, 1, size};
}

Matrices matrices_new(Job *job, Dtype dtype, int64_t count, int64_t rows, int64_t columns)
{
    char *data = job_scratch(job, (size_t)(count * rows * columns) * (size_t)dtype_size(dtype));
    return (Matrices){dtype, count, rows, columns, data, 1, rows, rows * columns};
}

Matrices matrices_duplicate(Job *job, Matrices source)
{
    Matrices copy = matrices_new(job, source.dtype, source.count, source.rows, source.columns);
    matrices_copy(job, copy, source, false);
    return copy;
}

Matrices matrices_transposed(Matrices matrices)
{
    Matrices transposed = matrices;
    transposed.rows = matrices.columns;
    transposed.columns = matrices.rows;
    transposed.row_stride = matrices.column_stride;
    transposed.column_stride = matrices.row_stride;
    return transposed;
}

void matrices_copy(Job *job, Matrices target, Matrices source, bool conjugate)
{
    Sketch sketch = {.layout = {3, {target.count, target.rows, target.columns}}};
    Planes value =
        sketch_load(&sketch, source.dtype, source.data,
                    (int64_t[]){source.stride, source.row_stride, source.column_stride}, conjugate);
    sketch_store(&sketch, value, target.dtype, target.data,
                 (int64_t[]){target.stride, target.row_stride, target.column_stride});
    sketch_run(job, &sketch);
}

void **matrices_list(Job *job, Matrices matrices)
{
    ListArguments arguments = {job_scratch(job, (size_t)matrices.count * sizeof(void *)),
                               matrices.data, matrices.count,
                               matrices.stride * dtype_size(matrices.dtype)};
    kernel_run(job, kernel_text_for("matrices", matrices.dtype).text, "list_matrices",
               matrices.count, &arguments);
    return (void **)arguments.list;
}

void matrices_run(Job *job, const char *kernel, Matrices matrices, double tolerance)
{
    MatrixArguments arguments = {matrices.data, matrices.count * matrices.stride,
                                 divisor_of(matrices.rows), tolerance, job->gpu->flag};
    kernel_run(job, kernel_text_for("matrices", matrices.dtype).text, kernel, arguments.count,
               &arguments);
}

void matrices_test_pivots(Job *job, const char *kernel, Matrices factors, int *infos)
{
    double epsilon = dtype_to_real(factors.dtype) == DTYPE_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    MatrixArguments arguments = {factors.data, factors.count * factors.stride,
                                 divisor_of(factors.rows), epsilon, infos};
    kernel_run(job, kernel_text_for("matrices", factors.dtype).text, kernel,
               factors.count * factors.rows, &arguments);
}

bool solver_screen(Job *job, const RoutineCall *call)
{
    bool hermitian = call->routine == ROUTINE_CHOLESKY || call->routine == ROUTINE_EIGH;
    double tolerance = hermitian ? ((const LinalgOptions *)call->options)->tolerance : -1;
    for (int index = 0; call->inputs[index]; index++)
        matrices_run(job, "find_suspects", matrices_of(call->inputs[index]), tolerance);
    if (job_take_flag(job))
        linalg_screen(job->context, call);
    return !job_failed(job);
}

int solver_share(Job *job, Matrices matrices, int64_t first, int most)
{
    if (first >= matrices.count || job_failed(job) || context_interrupted(job->context))
        return 0;
    return (int)least_of(matrices.count - first, most);
}

int *infos_new(Job *job, int64_t count)
{
    int *infos = job_scratch(job, (size_t)count * sizeof *infos);
    job_clear(job, infos, (size_t)count * sizeof *infos);
    return infos;
}

int64_t infos_find(Job *job, const int *infos, int64_t count)
{
    int *copy = memory_allocate(job->context, (size_t)count, sizeof *copy);
    int64_t found = -1;
    if (copy && job_download(job, copy, infos, (size_t)count * sizeof *copy))
        for (int64_t index = 0; index < count && found < 0; index++)
            if (copy[index] != 0)
                found = index;
    free(copy);
    return found;
}

bool infos_check(Job *job, const RoutineCall *call, const int *infos, Defect defect)
{
    int64_t found = infos_find(job, infos, linalg_batch_count(call));
    if (found >= 0)
        linalg_refuse(job->context, call, defect, found);
    return !job_failed(job);
}
