/* Fourier transforms on cuFFT. Plans are kept, and borrow their work areas from the pool. */
#include <cufftXt.h>

#include "gpu/blas.h"
#include "gpu/routines.h"

/* clang-format off */
#define CUFFT_FUNCTIONS(X)                                                              \
    X(cufftCreate) X(cufftDestroy) X(cufftSetAutoAllocation) X(cufftXtMakePlanMany)     \
    X(cufftSetWorkArea) X(cufftXtExec)
/* clang-format on */

static struct {
    CUFFT_FUNCTIONS(LIBRARY_FIELD)
} cufft;

static Library library = {"libcufft.so.12", "the CUDA Toolkit 13", CUFFT_FUNCTIONS(LIBRARY_SYMBOL),
                          &cufft, false};

enum { MOST_DIMS = 3, MOST_PLANS = 32 };

/* Has no padding, so that it compares as bytes. */
typedef struct Problem {
    long long rank, sizes[MOST_DIMS], batch;
    Dtype input, output;
} Problem;

typedef struct Plan {
    Problem problem;
    cufftHandle handle;
    size_t work_size;
} Plan;

typedef struct Plans {
    Attachment attachment;
    int count;
    Plan at[MOST_PLANS]; /* the last used first */
} Plans;

static void destroy_plans(Attachment *attachment)
{
    Plans *plans = (Plans *)attachment;
    for (int index = 0; index < plans->count; index++)
        cufft.cufftDestroy(plans->at[index].handle);
}

static bool check(Job *job, cufftResult result)
{
    if (result == CUFFT_SUCCESS)
        return true;
    char code[32];
    snprintf(code, sizeof code, "error %d", result);
    return job_fail(job, "run cuFFT",
                    result == CUFFT_ALLOC_FAILED   ? "out of memory"
                    : result == CUFFT_INVALID_SIZE ? "it has no transform of this size"
                                                   : code);
}

static Problem problem_of(const RoutineCall *call)
{
    const FftOptions *options = call->options;
    const Tensor *input = call->inputs[0], *output = call->outputs[0];
    const Tensor *whole = options->transform == TRANSFORM_REAL_INVERSE ? output : input;
    Problem problem = {.batch = 1, .input = input->dtype, .output = output->dtype};
    for (int dim = 0; dim < whole->rank; dim++) {
        if (options->dims & dim_bit(dim))
            problem.sizes[problem.rank++] = whole->shape[dim];
        else
            problem.batch *= whole->shape[dim];
    }
    return problem;
}

static bool make_plan(Job *job, Plan *plan)
{
    Problem problem = plan->problem;
    if (!check(job, cufft.cufftCreate(&plan->handle)))
        return false;
    /* With no embedding given, the data is dense and the strides and distances are not read. */
    if (check(job, cufft.cufftSetAutoAllocation(plan->handle, false)) &&
        check(job, cufft.cufftXtMakePlanMany(plan->handle, (int)problem.rank, problem.sizes,
                                             nullptr, 1, 1, library_type(problem.input), nullptr, 1,
                                             1, library_type(problem.output), problem.batch,
                                             &plan->work_size,
                                             library_type(dtype_to_complex(problem.input)))))
        return true;
    cufft.cufftDestroy(plan->handle);
    return false;
}

static const Plan *find_plan(Job *job, Problem problem)
{
    Plans *plans = job_attachment(job, sizeof *plans, destroy_plans);
    if (!plans || !library_open(job->context, &library))
        return nullptr;
    int index = 0;
    while (index < plans->count && memcmp(&plans->at[index].problem, &problem, sizeof problem) != 0)
        index++;
    Plan plan = {problem};
    if (index < plans->count) {
        plan = plans->at[index];
    } else if (!make_plan(job, &plan)) {
        return nullptr;
    } else if (plans->count < MOST_PLANS) {
        plans->count++;
    } else {
        /* The oldest may still be at work. */
        job_wait(job);
        cufft.cufftDestroy(plans->at[--index].handle);
    }
    memmove(&plans->at[1], &plans->at[0], (size_t)index * sizeof plan);
    plans->at[0] = plan;
    return &plans->at[0];
}

void gpu_fft(Job *job, const RoutineCall *call)
{
    Transform transform = ((const FftOptions *)call->options)->transform;
    const Tensor *input = call->inputs[0];
    const Plan *plan = find_plan(job, problem_of(call));
    if (!plan)
        return;

    /* cuFFT overwrites the input of a real inverse, and reads real numbers in aligned pairs. */
    void *data = tensor_data(input);
    if (transform == TRANSFORM_REAL_INVERSE ||
        (uintptr_t)data % (uintptr_t)dtype_size(dtype_to_complex(input->dtype)) != 0) {
        data = job_scratch(job, tensor_bytes(input));
        job_duplicate(job, data, tensor_data(input), tensor_bytes(input));
    }
    void *work = job_scratch(job, plan->work_size);
    bool forward = transform == TRANSFORM_FORWARD || transform == TRANSFORM_REAL_FORWARD;
    if (!job_failed(job) && check(job, cufft.cufftSetWorkArea(plan->handle, work)))
        check(job, cufft.cufftXtExec(plan->handle, data, tensor_data(call->outputs[0]),
                                     forward ? CUFFT_FORWARD : CUFFT_INVERSE));
}
