/* Linear systems, inverses, determinants and Cholesky factors. Many small matrices go to a batched
 * function, and others to cuSOLVER one by one. */
#include "gpu/kernel.h"
#include "gpu/kernel_text.h"
#include "gpu/routines.h"
#include "gpu/solver.h"

enum { LARGEST_BATCHED = 256, MOST_IN_BATCH = 32768 };

static bool is_batched(Matrices a)
{
    return a.count > 1 && a.rows <= LARGEST_BATCHED;
}

/* As on the CPU, these are the LU factors of the transposes. */
typedef struct Factors {
    Matrices lu;
    void **list;  /* if they are batched */
    void *pivots; /* int if they are, else int64_t */
    int *infos;   /* not 0 for a singular matrix */
} Factors;

static void factor_batched(Job *job, Factors *factors)
{
    Matrices a = factors->lu;
    factors->list = matrices_list(job, a);
    int n = (int)a.rows, share;
    int *pivots = factors->pivots = job_scratch(job, (size_t)(a.count * n) * sizeof *pivots);
    cublasHandle_t handle = cublas_handle(job);
    for (int64_t first = 0; (share = solver_share(job, a, first, MOST_IN_BATCH)); first += share)
        cublas_check(job, BY_DTYPE(a.dtype, cublas.cublas, getrfBatched, handle, n,
                                   (void *)(factors->list + first), n, pivots + first * n,
                                   factors->infos + first, share));
}

static void factor_each(Job *job, Factors *factors)
{
    Matrices a = factors->lu;
    int64_t n = a.rows;
    int64_t *pivots = factors->pivots = job_scratch(job, (size_t)(a.count * n) * sizeof *pivots);
    const Solver *solver = solver_open(job);
    if (!solver)
        return;
    cudaDataType type = library_type(a.dtype);
    Workspace work = {};
    solver_check(job, cusolver.cusolverDnXgetrf_bufferSize(solver->handle, solver->parameters, n, n,
                                                           type, a.data, n, type, &work.device_size,
                                                           &work.host_size));
    workspace_take(job, &work);
    for (int64_t index = 0; solver_share(job, a, index, 1); index++)
        solver_check(job, cusolver.cusolverDnXgetrf(solver->handle, solver->parameters, n, n, type,
                                                    matrices_at(a, index), n, pivots + index * n,
                                                    type, work.device, work.device_size, work.host,
                                                    work.host_size, factors->infos + index));
    workspace_free(job, &work);
}

static Factors factor(Job *job, Dtype dtype, const Tensor *input)
{
    Matrices a = matrices_of(input);
    Factors factors = {matrices_new(job, dtype, a.count, a.rows, a.rows),
                       .infos = infos_new(job, a.count)};
    matrices_copy(job, factors.lu, matrices_transposed(a), false);
    (is_batched(a) ? factor_batched : factor_each)(job, &factors);
    matrices_test_pivots(job, "find_lost_pivots", factors.lu, factors.infos);
    return factors;
}

static void substitute_batched(Job *job, const Factors *factors, Matrices b)
{
    void **sides = matrices_list(job, b);
    int n = (int)b.rows, bad_argument = 0, share;
    cublasHandle_t handle = cublas_handle(job);
    for (int64_t first = 0; (share = solver_share(job, b, first, MOST_IN_BATCH)); first += share)
        cublas_check(job, BY_DTYPE(b.dtype, cublas.cublas, getrsBatched, handle, CUBLAS_OP_T, n,
                                   (int)b.columns, (void *)(factors->list + first), n,
                                   (int *)factors->pivots + first * n, (void *)(sides + first), n,
                                   &bad_argument, share));
}

static void substitute_each(Job *job, const Factors *factors, Matrices b)
{
    int64_t n = b.rows;
    int *bad_argument = infos_new(job, 1);
    const Solver *solver = solver_open(job);
    cudaDataType type = library_type(b.dtype);
    for (int64_t index = 0; solver_share(job, b, index, 1); index++)
        solver_check(job,
                     cusolver.cusolverDnXgetrs(solver->handle, solver->parameters, CUBLAS_OP_T, n,
                                               b.columns, type, matrices_at(factors->lu, index), n,
                                               (int64_t *)factors->pivots + index * n, type,
                                               matrices_at(b, index), n, bad_argument));
}

/* Without a right-hand side, it inverts. */
static void substitute(Job *job, const RoutineCall *call, const Factors *factors)
{
    Matrices x = matrices_of(call->outputs[0]);
    Matrices b = matrices_new(job, factors->lu.dtype, x.count, x.rows, x.columns);
    if (call->inputs[1])
        matrices_copy(job, b, matrices_of(call->inputs[1]), false);
    else
        matrices_run(job, "set_identity", b, 0);
    (is_batched(b) ? substitute_batched : substitute_each)(job, factors, b);
    matrices_copy(job, x, b, false);
}

/* Fills an output that has one number for each matrix. */
static void copy_numbers(Job *job, const Tensor *output, Matrices numbers)
{
    Matrices target = numbers;
    target.dtype = output->dtype;
    target.data = tensor_data(output);
    matrices_copy(job, target, numbers, false);
}

static void multiply_pivots(Job *job, const RoutineCall *call, const Factors *factors)
{
    Matrices lu = factors->lu, results = matrices_new(job, lu.dtype, lu.count, 1, 1);
    Matrices logarithms = matrices_new(job, DTYPE_FLOAT64, lu.count, 1, 1);
    DeterminantArguments arguments = {
        .factors = {lu.data, lu.count * lu.stride, divisor_of(lu.rows), .flags = factors->infos},
        .pivots = factors->pivots,
        .pivot_step = is_batched(lu) ? 1 : 2,
        .results = results.data,
        .logarithms = call->outputs[1] ? (double *)logarithms.data : nullptr,
        .overflows = infos_new(job, lu.count),
    };
    kernel_run(job, kernel_text_for("matrices", lu.dtype).text, "multiply_pivots", lu.count,
               &arguments);
    copy_numbers(job, call->outputs[0], results);
    if (call->outputs[1])
        copy_numbers(job, call->outputs[1], logarithms);
    infos_check(job, call, arguments.overflows, DEFECT_OVERFLOW);
}

typedef void UseOfFactors(Job *job, const RoutineCall *call, const Factors *factors);

/* Works in `dtype`. Gives the first matrix that is singular, or -1. */
static int64_t eliminate_in(Dtype dtype, const Job *whole, const RoutineCall *call,
                            UseOfFactors *use)
{
    Job job = job_begin(whole->context, whole->device);
    Factors factors = factor(&job, dtype, call->inputs[0]);
    use(&job, call, &factors);
    int64_t singular = infos_find(&job, factors.infos, factors.lu.count);
    job_end(&job);
    return singular;
}

static int64_t eliminate(Job *job, const RoutineCall *call, UseOfFactors *use)
{
    if (!solver_screen(job, call))
        return -1;
    Dtype dtype = call->inputs[0]->dtype, wide = dtype_promote(dtype, DTYPE_FLOAT64);
    int64_t singular = eliminate_in(dtype, job, call, use);
    /* Among millions of matrices, a few come close to singular in 32 bits by chance. */
    return singular >= 0 && wide != dtype ? eliminate_in(wide, job, call, use) : singular;
}

void gpu_solve(Job *job, const RoutineCall *call)
{
    int64_t singular = eliminate(job, call, substitute);
    if (singular >= 0)
        linalg_refuse(job->context, call, DEFECT_SINGULAR, singular);
}

void gpu_determinant(Job *job, const RoutineCall *call)
{
    eliminate(job, call, multiply_pivots);
}

/* Read by columns, the row-major A X = B is X^T A^T = B^T, so nothing need be transposed. */
void gpu_solve_triangular(Job *job, const RoutineCall *call)
{
    if (!solver_screen(job, call))
        return;
    const LinalgOptions *options = call->options;
    Matrices a = matrices_of(call->inputs[0]), x = matrices_of(call->outputs[0]);
    int *infos = infos_new(job, a.count);
    if (!options->unit)
        matrices_test_pivots(job, "find_zero_pivots", a, infos);
    job_duplicate(job, x.data, tensor_data(call->inputs[1]), tensor_bytes(call->inputs[1]));

    cublasFillMode_t fill = options->upper ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    cublasDiagType_t diagonal = options->unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    const void *one = library_one(a.dtype);
    int n = (int)a.rows, r = (int)x.columns, most = is_batched(a) ? MOST_IN_BATCH : 1, share;
    void **a_list = matrices_list(job, a), **x_list = matrices_list(job, x);
    cublasHandle_t handle = cublas_handle(job);
    for (int64_t first = 0; (share = solver_share(job, a, first, most)); first += share)
        cublas_check(job,
                     share > 1
                         ? BY_DTYPE(a.dtype, cublas.cublas, trsmBatched, handle, CUBLAS_SIDE_RIGHT,
                                    fill, CUBLAS_OP_N, diagonal, r, n, one,
                                    (void *)(a_list + first), n, (void *)(x_list + first), r, share)
                         : BY_DTYPE(a.dtype, cublas.cublas, trsm_v2, handle, CUBLAS_SIDE_RIGHT,
                                    fill, CUBLAS_OP_N, diagonal, r, n, one, matrices_at(a, first),
                                    n, matrices_at(x, first), r));
    infos_check(job, call, infos, DEFECT_SINGULAR);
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
