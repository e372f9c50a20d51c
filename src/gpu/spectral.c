/* Hermitian eigenproblems and singular values, on cuSOLVER. */
#include "gpu/routines.h"
#include "gpu/solver.h"

enum {
    LARGEST_BATCHED_EIGH = 256,
    LARGEST_BATCHED_SVD = 32, /* the limit of gesvdjBatched */
    MOST_IN_BATCH = 2048, /* the work space grows with it, and syevBatched refuses some 32,000 */
};

/* The eigenvalues or singular values of a matrix of the batch. */
static void *values_at(const Tensor *values, int64_t index)
{
    return (char *)tensor_data(values) +
           index * values->shape[values->rank - 1] * dtype_size(values->dtype);
}

static cusolverEigMode_t mode_of(const RoutineCall *call)
{
    return call->outputs[1] ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
}

/* Solves `count` problems from number `first`, or with no `infos` measures their work space. */
static void call_eigh(Job *job, const Solver *solver, const RoutineCall *call, Matrices a,
                      int64_t first, int count, Workspace *work, int *infos)
{
    cusolverDnHandle_t handle = solver->handle;
    cusolverDnParams_t parameters = solver->parameters;
    cusolverEigMode_t mode = mode_of(call);
    cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    cudaDataType type = library_type(a.dtype), real = library_type(dtype_to_real(a.dtype));
    void *matrix = matrices_at(a, first), *values = values_at(call->outputs[0], first);
    int64_t n = a.rows;
    cusolverStatus_t status;
    if (count == 1 && !infos)
        status = cusolver.cusolverDnXsyevd_bufferSize(handle, parameters, mode, lower, n, type,
                                                      matrix, n, real, values, type,
                                                      &work->device_size, &work->host_size);
    else if (count == 1)
        status = cusolver.cusolverDnXsyevd(handle, parameters, mode, lower, n, type, matrix, n,
                                           real, values, type, work->device, work->device_size,
                                           work->host, work->host_size, infos + first);
    else if (!infos)
        status = cusolver.cusolverDnXsyevBatched_bufferSize(
            handle, parameters, mode, lower, n, type, matrix, n, real, values, type,
            &work->device_size, &work->host_size, count);
    else
        status = cusolver.cusolverDnXsyevBatched(
            handle, parameters, mode, lower, n, type, matrix, n, real, values, type, work->device,
            work->device_size, work->host, work->host_size, infos + first, count);
    solver_check(job, status);
}

void gpu_eigh(Job *job, const RoutineCall *call)
{
    if (!solver_screen(job, call))
        return;
    Matrices a = matrices_duplicate(job, matrices_of(call->inputs[0]));
    int *infos = infos_new(job, a.count);
    const Solver *solver = solver_open(job);
    int most = a.rows <= LARGEST_BATCHED_EIGH ? MOST_IN_BATCH : 1, share;
    for (int64_t first = 0; (share = solver_share(job, a, first, most)); first += share) {
        Job part = job_begin(job->context, job->device);
        Workspace work = {};
        call_eigh(&part, solver, call, a, first, share, &work, nullptr);
        workspace_take(&part, &work);
        if (!job_failed(&part))
            call_eigh(&part, solver, call, a, first, share, &work, infos);
        workspace_free(&part, &work);
        job_end(&part);
    }
    if (infos_check(job, call, infos, DEFECT_NO_CONVERGENCE) && call->outputs[1])
        matrices_copy(job, matrices_of(call->outputs[1]), a, false);
}

/* Jacobi's method, which always has room for all of U and V. False if it did not converge. */
static bool svd_batched(Job *job, const Solver *solver, const RoutineCall *call)
{
    Matrices a = matrices_duplicate(job, matrices_of(call->inputs[0]));
    int m = (int)a.rows, n = (int)a.columns, share;
    Matrices u = matrices_new(job, a.dtype, a.count, m, m);
    Matrices v = matrices_new(job, a.dtype, a.count, n, n);
    int *infos = infos_new(job, a.count);
    for (int64_t first = 0; (share = solver_share(job, a, first, MOST_IN_BATCH)); first += share) {
        Job part = job_begin(job->context, job->device);
        void *matrix = matrices_at(a, first), *values = values_at(call->outputs[0], first);
        void *left = matrices_at(u, first), *right = matrices_at(v, first);
        int length = 0;
        solver_check(&part, BY_DTYPE(a.dtype, cusolver.cusolverDn, gesvdjBatched_bufferSize,
                                     solver->handle, mode_of(call), m, n, matrix, m, values, left,
                                     m, right, n, &length, solver->jacobi, share));
        void *work = job_scratch(&part, (size_t)length * (size_t)dtype_size(a.dtype));
        if (work)
            solver_check(&part,
                         BY_DTYPE(a.dtype, cusolver.cusolverDn, gesvdjBatched, solver->handle,
                                  mode_of(call), m, n, matrix, m, values, left, m, right, n, work,
                                  length, infos + first, solver->jacobi, share));
        job_end(&part);
    }
    if (infos_find(job, infos, a.count) >= 0)
        return false;
    if (call->outputs[1]) {
        matrices_copy(job, matrices_of(call->outputs[1]), u, false);
        matrices_copy(job, matrices_of(call->outputs[2]), matrices_transposed(v), true);
    }
    return true;
}

/* `a` is column-major and not wide. Without vectors, `u` and `vh` have no data. */
static void call_gesvd(Job *job, const Solver *solver, const RoutineCall *call, Matrices a,
                       Matrices u, Matrices vh)
{
    cudaDataType type = library_type(a.dtype), real = library_type(dtype_to_real(a.dtype));
    int64_t m = a.rows, n = a.columns;
    signed char which = !u.data ? 'N' : u.columns > n ? 'A' : 'S';
    int *infos = infos_new(job, a.count);
    if (!infos)
        return;
    Workspace work = {};
    solver_check(job, cusolver.cusolverDnXgesvd_bufferSize(
                          solver->handle, solver->parameters, which, which, m, n, type, a.data, m,
                          real, values_at(call->outputs[0], 0), type, u.data, m, type, vh.data, n,
                          type, &work.device_size, &work.host_size));
    workspace_take(job, &work);
    for (int64_t index = 0; solver_share(job, a, index, 1); index++)
        solver_check(job, cusolver.cusolverDnXgesvd(
                              solver->handle, solver->parameters, which, which, m, n, type,
                              matrices_at(a, index), m, real, values_at(call->outputs[0], index),
                              type, u.data ? matrices_at(u, index) : nullptr, m, type,
                              u.data ? matrices_at(vh, index) : nullptr, n, type, work.device,
                              work.device_size, work.host, work.host_size, infos + index));
    workspace_free(job, &work);
    infos_check(job, call, infos, DEFECT_NO_CONVERGENCE);
}

static void svd_each(Job *job, const Solver *solver, const RoutineCall *call)
{
    Matrices a = matrices_of(call->inputs[0]), u = {}, vh = {};
    if (call->outputs[1]) {
        u = matrices_of(call->outputs[1]);
        vh = matrices_of(call->outputs[2]);
    }
    if (a.rows < a.columns) {
        /* gesvd takes no wide matrix, but A^T = Vh^T S U^T, and those are column-major already. */
        call_gesvd(job, solver, call, matrices_duplicate(job, matrices_transposed(a)),
                   matrices_transposed(vh), matrices_transposed(u));
    } else if (!u.data) {
        call_gesvd(job, solver, call, matrices_duplicate(job, a), u, vh);
    } else {
        Matrices left = matrices_new(job, a.dtype, a.count, u.rows, u.columns);
        Matrices right = matrices_new(job, a.dtype, a.count, vh.rows, vh.columns);
        call_gesvd(job, solver, call, matrices_duplicate(job, a), left, right);
        matrices_copy(job, u, left, false);
        matrices_copy(job, vh, right, false);
    }
}

void gpu_svd(Job *job, const RoutineCall *call)
{
    const Solver *solver = solver_screen(job, call) ? solver_open(job) : nullptr;
    if (!solver)
        return;
    Matrices a = matrices_of(call->inputs[0]);
    bool batched = a.count > 1 && a.rows <= LARGEST_BATCHED_SVD && a.columns <= LARGEST_BATCHED_SVD;
    if (!batched || !svd_batched(job, solver, call))
        svd_each(job, solver, call);
}
