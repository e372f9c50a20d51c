/* cuFFT, on FFTW, with its traps: a real inverse overwrites its input, and is undefined if that is
 * not the spectrum of anything real. */
#include "matrix.h"

#include <cufftXt.h>
#include <fftw3.h>
#include <stdlib.h>

enum { MOST_PLANS = 64, WORK_SIZE = 1000 };

typedef struct Plan {
    Handle *handle;
    bool allocates;
    void *work;
    int rank, sizes[3];
    int64_t batch;
    cudaDataType input, output;
} Plan;

static Plan plans[MOST_PLANS];

static Plan *plan_of(cufftHandle plan)
{
    REQUIRE(plan >= 0 && plan < MOST_PLANS && plans[plan].handle);
    return &plans[plan];
}

cufftResult cufftCreate(cufftHandle *handle)
{
    for (*handle = 0; plans[*handle].handle; ++*handle)
        REQUIRE(*handle + 1 < MOST_PLANS);
    plans[*handle] = (Plan){handle_new(), .allocates = true};
    return plans[*handle].handle ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

cufftResult cufftDestroy(cufftHandle plan)
{
    handle_free(plan_of(plan)->handle);
    plans[plan].handle = nullptr;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate)
{
    plan_of(plan)->allocates = autoAllocate;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea)
{
    plan_of(plan)->work = workArea;
    return CUFFT_SUCCESS;
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType inputtype,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputtype, long long batch, size_t *workSize,
                                cudaDataType executiontype)
{
    Plan *made = plan_of(plan);
    handle_use(made->handle, "plan");
    REQUIRE(rank >= 1 && rank <= 3 && batch >= 1 && !made->rank && !made->allocates);
    REQUIRE(!inembed && !onembed && istride > 0 && idist > 0 && ostride > 0 && odist > 0);
    REQUIRE(executiontype == CUDA_C_32F || executiontype == CUDA_C_64F);
    REQUIRE(inputtype == executiontype || outputtype == executiontype);
    REQUIRE(real_type(inputtype) == real_type(outputtype));
    if (!resource_take())
        return CUFFT_ALLOC_FAILED;
    resource_give();
    *made = (Plan){made->handle, .rank = rank, .batch = batch, inputtype, outputtype};
    for (int dim = 0; dim < rank; dim++)
        made->sizes[dim] = (int)n[dim];
    *workSize = WORK_SIZE;
    return CUFFT_SUCCESS;
}

/* Fills in the upper half of each line's spectrum. */
static Scalar *mirrored(Scalar *halves, int64_t lines, int64_t n)
{
    Scalar *whole = allocate(lines * n, sizeof *whole);
    for (int64_t line = 0; line < lines; line++)
        for (int64_t term = 0; term <= n / 2; term++) {
            Scalar value = halves[line * (n / 2 + 1) + term];
            if ((term == 0 || 2 * term == n) && cimag(value) != 0)
                refuse("a real inverse is given an imaginary DC or Nyquist term");
            whole[line * n + (n - term) % n] = conj(value);
            whole[line * n + term] = value;
        }
    free(halves);
    return whole;
}

cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction)
{
    const Plan *made = plan_of(plan);
    handle_use(made->handle, "fft");
    bool from_real = made->input == real_type(made->input);
    bool to_real = made->output == real_type(made->output);
    REQUIRE(input != output && (!to_real || (made->rank == 1 && direction == CUFFT_INVERSE)));
    REQUIRE(direction == CUFFT_FORWARD || (direction == CUFFT_INVERSE && !from_real));
    check_device(input, 1, 2 * type_size(real_type(made->input)));
    check_device(output, 1, 2 * type_size(real_type(made->input)));
    check_device(made->work, WORK_SIZE, 256);

    int64_t n = made->sizes[made->rank - 1], size = 1;
    for (int dim = 0; dim < made->rank; dim++)
        size *= made->sizes[dim];
    int64_t lines = made->batch * size / n, read = to_real ? n / 2 + 1 : n;
    int64_t written = from_real ? n / 2 + 1 : n;
    Matrix source = {input, made->input, read, lines, read};
    Scalar *values = matrix_fetch(source);
    if (to_real) {
        values = mirrored(values, lines, n);
        matrix_spoil(source);
    }
    fftw_plan transform = fftw_plan_many_dft(
        made->rank, made->sizes, (int)made->batch, values, nullptr, 1, (int)size, values, nullptr,
        1, (int)size, direction == CUFFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
    fftw_execute(transform);
    fftw_destroy_plan(transform);
    for (int64_t index = 0; index < lines * written; index++)
        values[index] = values[index / written * n + index % written];
    matrix_put((Matrix){output, made->output, written, lines, written}, values);
    return CUFFT_SUCCESS;
}
