#include "engine/cpu/signals/fft_plan.h"

#include <fftw3.h>
#include <stdlib.h>
#include <string.h>

#include "engine/core/headroom.h"
#include "engine/core/library.h"

/* The two precisions are two libraries. Their functions differ only in the types that they point
 * to, so one table of the double forms serves both. */
/* clang-format off */
#define FFTW_FUNCTIONS(X)                                                \
    X(plan_guru64_dft) X(plan_guru64_dft_r2c) X(plan_guru64_dft_c2r)     \
    X(execute_dft) X(execute_dft_r2c) X(execute_dft_c2r)                 \
    X(destroy_plan) X(set_timelimit)
/* clang-format on */
#define AS_FIELD(name) typeof(fftw_##name) *name;
#define AS_SINGLE(name) LIBRARY_SYMBOL(fftwf_##name)
#define AS_DOUBLE(name) LIBRARY_SYMBOL(fftw_##name)

typedef struct Fftw {
    FFTW_FUNCTIONS(AS_FIELD)
} Fftw;

static Fftw precisions[2];
static Library libraries[] = {
    {"libfftw3f.so.3", "libfftw3-single3", FFTW_FUNCTIONS(AS_SINGLE), &precisions[0], false},
    {"libfftw3.so.3", "libfftw3-double3", FFTW_FUNCTIONS(AS_DOUBLE), &precisions[1], false},
};

enum {
    MOST_PLANS = 64,
    FEWEST_PLANS = 4,
    MOST_POINTS = 1 << 23, /* of all lengths together: a plan's tables grow with its length */
    LONGEST_MEASURED = 1 << 16,
    LONGEST_UNCHECKED = 1 << 11, /* running a plan this short allocates next to nothing */
};

/* Measuring takes about this long and saves a quarter or so, which repays it after about as many
 * more points as have been transformed by then. */
static constexpr double measuring_seconds = 0.2;
static constexpr double points_before_measuring = 5e8;

struct FftPlan {
    FftProblem problem;
    const Fftw *fftw;
    fftw_plan plan; /* Null in a free place */
    bool measured;
    double points;
    uint64_t last_use;
};

static FftPlan plans[MOST_PLANS];
static uint64_t uses;

static void forget(FftPlan *plan)
{
    plan->fftw->destroy_plan(plan->plan);
    *plan = (FftPlan){};
}

/* A free place, once the least recently used plans have made room for one of this length. */
static FftPlan *make_room(int64_t length)
{
    for (;;) {
        FftPlan *oldest = nullptr, *vacant = nullptr;
        int64_t points = length, count = 0;
        for (FftPlan *plan = plans; plan < plans + MOST_PLANS; plan++) {
            points += plan->problem.length;
            count += plan->plan != nullptr;
            if (!plan->plan)
                vacant = plan;
            else if (!oldest || plan->last_use < oldest->last_use)
                oldest = plan;
        }
        if (!oldest || (vacant && (points <= MOST_POINTS || count < FEWEST_PLANS)))
            return vacant;
        forget(oldest);
    }
}

static fftw_plan call_planner(const FftPlan *plan, void *input, void *output, unsigned flags)
{
    const FftProblem *problem = &plan->problem;
    Transform transform = problem->transform;
    int size = dtype_size(problem->dtype);
    fftw_iodim64 line = {problem->length, 1, 1};
    fftw_iodim64 batch = {
        problem->lines,
        problem->input_distance / (transform == TRANSFORM_REAL_FORWARD ? size / 2 : size),
        problem->output_distance / (transform == TRANSFORM_REAL_INVERSE ? size / 2 : size)};
    if (transform == TRANSFORM_REAL_FORWARD)
        return plan->fftw->plan_guru64_dft_r2c(1, &line, 1, &batch, input, output, flags);
    if (transform == TRANSFORM_REAL_INVERSE)
        return plan->fftw->plan_guru64_dft_c2r(1, &line, 1, &batch, input, output, flags);
    int sign = transform == TRANSFORM_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    return plan->fftw->plan_guru64_dft(1, &line, 1, &batch, input, output, sign, flags);
}

/* A generous bound on what FFTW allocates: a length with a large prime factor becomes a convolution
 * of twice its size, with tables and buffers of its own. */
static size_t space_needed(const FftProblem *problem, int multiple)
{
    return (2 << 20) + (size_t)problem->length * (size_t)(dtype_size(problem->dtype) * multiple);
}

static FftPlan *estimate(Context *context, const FftProblem *problem)
{
    int precision = problem->dtype == DTYPE_COMPLEX128;
    if (!library_open(context, &libraries[precision]))
        return nullptr;
    FftPlan *plan = make_room(problem->length);
    if (!headroom_require(context, space_needed(problem, 12), "FFTW"))
        return nullptr;
    /* An estimate looks only at the alignment of its arrays, and at whether they are the same. */
    alignas(FFT_ALIGNMENT) char arrays[2][FFT_ALIGNMENT];
    FftPlan made = {*problem, &precisions[precision]};
    made.plan = call_planner(&made, arrays[0], arrays[1], FFTW_ESTIMATE);
    if (!made.plan) {
        context_fail(context, "FFTW cannot transform %lld points", (long long)problem->length);
        return nullptr;
    }
    *plan = made;
    return plan;
}

/* Measuring is a luxury: without the memory for it, the estimate stands. */
static void measure(FftPlan *plan)
{
    const FftProblem *problem = &plan->problem;
    size_t line = (size_t)problem->length * (size_t)dtype_size(problem->dtype);
    size_t input = (size_t)((problem->lines - 1) * problem->input_distance) + line;
    size_t output = (size_t)((problem->lines - 1) * problem->output_distance) + line;
    input += -input % 64;
    char *arrays = aligned_alloc(64, input + output + -output % 64);
    plan->measured = true;
    if (arrays && headroom_exists(space_needed(problem, 256))) {
        plan->fftw->set_timelimit(measuring_seconds);
        fftw_plan better = call_planner(plan, arrays, arrays + input, FFTW_MEASURE);
        if (better) {
            plan->fftw->destroy_plan(plan->plan);
            plan->plan = better;
        }
    }
    free(arrays);
}

const FftPlan *fft_plan(Context *context, const FftProblem *problem, int64_t runs, int threads)
{
    FftPlan *plan = plans;
    while (plan < plans + MOST_PLANS && memcmp(&plan->problem, problem, sizeof *problem) != 0)
        plan++;
    if (plan == plans + MOST_PLANS && !(plan = estimate(context, problem)))
        return nullptr;
    plan->last_use = ++uses;
    if (!plan->measured && plan->points > points_before_measuring &&
        problem->length <= LONGEST_MEASURED)
        measure(plan);
    plan->points += (double)runs * (double)(problem->lines * problem->length);
    bool has_room = problem->length <= LONGEST_UNCHECKED ||
                    headroom_require(context, space_needed(problem, 4 * threads), "FFTW");
    return has_room ? plan : nullptr;
}

void fft_plan_run(const FftPlan *plan, void *input, void *output)
{
    if (plan->problem.transform == TRANSFORM_REAL_FORWARD)
        plan->fftw->execute_dft_r2c(plan->plan, input, output);
    else if (plan->problem.transform == TRANSFORM_REAL_INVERSE)
        plan->fftw->execute_dft_c2r(plan->plan, input, output);
    else
        plan->fftw->execute_dft(plan->plan, input, output);
}
