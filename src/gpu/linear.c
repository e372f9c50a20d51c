/* Linear systems, inverses and Cholesky factors. Many small matrices go to a batched function, and
 * others to cuSOLVER one by one. */
#include "gpu/routines.h"
#include "gpu/solver.h"

enum { LARGEST_BATCHED = 256, MOST_IN_BATCH = 32768 };

static bool is_batched(Matrices a)
{
    return a.count > 1 && a.rows <= LARGEST_BATCHED;
}

static void solve_batched(Job *job, Matrices a, Matrices b, int *infos)
{
    void **a_list = matrices_list(job, a), **b_list = matrices_list(job, b);
    int n = (int)a.rows, bad_argument = 0;
    int *pivots = job_scratch(job, (size_t)(a.count * n) * sizeof *pivots);
    cublasHandle_t handle = cublas_handle(job);
    int share;
    for (int64_t first = 0; (share = solver_share(job, a, first, MOST_IN_BATCH)); first += share) {
        void *factors = a_list + first, *sides = b_list + first;
        if (cublas_check(job, BY_DTYPE(a.dtype, cublas.cublas, getrfBatched, handle, n, factors, n,
                                       pivots + first * n, infos + first, share)))
            cublas_check(job, BY_DTYPE(a.dtype, cublas.cublas, getrsBatched, handle, CUBLAS_OP_T, n,
                                       (int)b.columns, factors, n, pivots + first * n, sides, n,
                                       &bad_argument, share));
    }
}

static void solve_each(Job *job, Matrices a, Matrices b, int *infos)
{
    int64_t n = a.rows, *pivots = job_scratch(job, (size_t)n * sizeof *pivots);
    int *bad_argument = infos_new(job, 1);
    const Solver *solver = solver_open(job);
    if (!solver)
        return;
    cudaDataType type = library_type(a.dtype);
    Workspace work = {};
    solver_check(job, cusolver.cusolverDnXgetrf_bufferSize(solver->handle, solver->parameters, n, n,
                                                           type, a.data, n, type, &work.device_size,
                                                           &work.host_size));
    workspace_take(job, &work);
    for (int64_t index = 0; solver_share(job, a, index, 1); index++) {
        void *factors = matrices_at(a, index);
        if (solver_check(job, cusolver.cusolverDnXgetrf(solver->handle, solver->parameters, n, n,
                                                        type, factors, n, pivots, type, work.device,
                                                        work.device_size, work.host, work.host_size,
                                                        infos + index)))
            solver_check(job,
                         cusolver.cusolverDnXgetrs(solver->handle, solver->parameters, CUBLAS_OP_T,
                                                   n, b.columns, type, factors, n, pivots, type,
                                                   matrices_at(b, index), n, bad_argument));
    }
    workspace_free(job, &work);
}

/* Works in `dtype`, and like the CPU factors the transpose. Without a right-hand side, it inverts.
 * Gives the first matrix that is singular, or -1. */
static int64_t solve_in(Dtype dtype, const Job *whole, const RoutineCall *call)
{
    Job job = job_begin(whole->context, whole->device);
    Matrices x = matrices_of(call->outputs[0]);
    Matrices a = matrices_new(&job, dtype, x.count, x.rows, x.rows);
    Matrices b = matrices_new(&job, dtype, x.count, x.rows, x.columns);
    matrices_copy(&job, a, matrices_transposed(matrices_of(call->inputs[0])), false);
    if (call->inputs[1])
        matrices_copy(&job, b, matrices_of(call->inputs[1]), false);
    else
        matrices_run(&job, "set_identity", b, 0);
    int *infos = infos_new(&job, a.count);
    (is_batched(a) ? solve_batched : solve_each)(&job, a, b, infos);
    matrices_find_lost_pivots(&job, a, infos);
    matrices_copy(&job, x, b, false);
    int64_t singular = infos_find(&job, infos, a.count);
    job_end(&job);
    return singular;
}

void gpu_solve(Job *job, const RoutineCall *call)
{
    if (!solver_screen(job, call))
        return;
    Dtype dtype = call->inputs[0]->dtype, wide = dtype_promote(dtype, DTYPE_FLOAT64);
    int64_t singular = solve_in(dtype, job, call);
    /* Among millions of matrices, a few come close to singular in 32 bits by chance. */
    if (singular >= 0 && wide != dtype)
        singular = solve_in(wide, job, call);
    if (singular >= 0)
        linalg_refuse(job->context, call, DEFECT_SINGULAR, singular);
}

static void cholesky_batched(Job *job, const Solver *solver, Matrices a, int *infos)
{
    void **list = matrices_list(job, a);
    int n = (int)a.rows, share;
    for (int64_t first = 0; (share = solver_share(job, a, first, MOST_IN_BATCH)); first += share)
        solver_check(job, BY_DTYPE(a.dtype, cusolver.cusolverDn, potrfBatched, solver->handle,
                                   CUBLAS_FILL_MODE_LOWER, n, (void *)(list + first), n,
                                   infos + first, share));
}

static void cholesky_each(Job *job, const Solver *solver, Matrices a, int *infos)
{
    int64_t n = a.rows;
    cudaDataType type = library_type(a.dtype);
    Workspace work = {};
    solver_check(job, cusolver.cusolverDnXpotrf_bufferSize(
                          solver->handle, solver->parameters, CUBLAS_FILL_MODE_LOWER, n, type,
                          a.data, n, type, &work.device_size, &work.host_size));
    workspace_take(job, &work);
    for (int64_t index = 0; solver_share(job, a, index, 1); index++)
        solver_check(job, cusolver.cusolverDnXpotrf(
                              solver->handle, solver->parameters, CUBLAS_FILL_MODE_LOWER, n, type,
                              matrices_at(a, index), n, type, work.device, work.device_size,
                              work.host, work.host_size, infos + index));
    workspace_free(job, &work);
}

void gpu_cholesky(Job *job, const RoutineCall *call)
{
    if (!solver_screen(job, call))
        return;
    Matrices a = matrices_duplicate(job, matrices_of(call->inputs[0]));
    int *infos = infos_new(job, a.count);
    const Solver *solver = solver_open(job);
    if (!solver)
        return;
    (is_batched(a) ? cholesky_batched : cholesky_each)(job, solver, a, infos);
    if (!infos_check(job, call, infos, DEFECT_NOT_POSITIVE))
        return;
    Matrices factor = matrices_of(call->outputs[0]);
    matrices_copy(job, factor, a, false);
    matrices_run(job, "clear_upper", factor, 0);
}
