/* FFTW, opened on first use, and the plans that have been made with it.
 *
 * FFTW is given only what it plans well without measuring: a few contiguous lines, out of place,
 * on one thread. Such plans take no time to make, serve tensors of many shapes, and are cheap to
 * measure once they have been used enough to repay it. */
#pragma once

#include "engine/core/routines/signals.h"

/* What FFTW's vector code wants of the addresses that a plan is run on. */
enum { FFT_ALIGNMENT = 16 };

typedef struct FftProblem {
    Transform transform;
    Dtype dtype; /* complex */
    int64_t length, lines;
    int64_t input_distance, output_distance; /* from line to line, in bytes */
} FftProblem;

typedef struct FftPlan FftPlan;

/* A plan that will be run `runs` times, by `threads` at once. It stays valid while a few more are
 * asked for. Null on failure. */
const FftPlan *fft_plan(Context *context, const FftProblem *problem, int64_t runs, int threads);

/* A real inverse overwrites its input. */
void fft_plan_run(const FftPlan *plan, void *input, void *output);
