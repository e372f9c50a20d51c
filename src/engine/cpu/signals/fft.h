/* Fourier transforms on the CPU, one dimension at a time.
 *
 * A pass takes the lines along one dimension in tiles that fit the cache. It gathers a tile if its
 * lines are not contiguous, has FFTW transform it, and scales and scatters it while it is still
 * warm; threads take whole tiles. A line too long for the cache is two such passes. */
#pragma once

#include "engine/core/layout.h"
#include "engine/core/routine.h"
#include "engine/cpu/signals/kernel.h"

/* Strides here are in bytes. Either the output's lines are contiguous, or they lie side by side
 * along the last axis. The output may be the input, with the same strides. */
typedef struct FftPass {
    Transform transform;
    Dtype dtype; /* complex */
    int64_t length, input_stride, output_stride;
    double scale;
    int rank; /* at least 1 */
    int64_t shape[MAX_RANK];
    Operand input, output; /* the first element of each line */
    const Roots *twiddles; /* if given, term k of line j of the last axis takes power j * k */
} FftPass;

bool fft_pass_run(Context *context, const FftPass *pass);

/* Where line number `index` of the first `rank` axes starts. */
char *fft_pass_line(const FftPass *pass, const Operand *operand, int rank, int64_t index);

int64_t fft_pass_count(const FftPass *pass, int rank);

RoutineFunction cpu_fft;
