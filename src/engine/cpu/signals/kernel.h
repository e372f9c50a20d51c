/* The loops around FFTW, and that of a recursive filter. Complex numbers are interleaved. */
#pragma once

#include "engine/core/dtype.h"
#include "engine/cpu/isa.h"

typedef struct Root {
    double real, imag;
} Root;

/* The powers of an n'th root of unity, in two tables of about sqrt(n) each: power p is
 * coarse[p >> shift] * fine[p mod 2^shift]. */
typedef struct Roots {
    int sign; /* of the exponent */
    int shift;
    Root *coarse, *fine;
} Roots;

typedef struct SignalKernels {
    /* Multiplies `count` real numbers. */
    void (*scale)(void *values, int64_t count, double factor);

    /* Multiplies element k of a complex line by power k * step of the root. */
    void (*twiddle)(void *line, int64_t length, const Roots *roots, int64_t step);

    /* Turns the transform of `half` complex numbers into that of their 2 * half parts, or with
     * inverse roots back, and multiplies by `factor`. It does terms k and half - k for k in block
     * number `block` of the fine roots, up to half / 2. The target may be the source. */
    void (*untangle)(void *target, const void *source, int64_t half, const Roots *roots,
                     int64_t block, double factor);

    /* Elements `first` up to `last` of ROUTINE_RECURRENCE, in place. `parts` is the number of
     * scalars in an element of the line, and `feedback_parts` in one of the feedback. */
    void (*recur)(void *line, int parts, const void *feedback, int feedback_parts, int64_t order,
                  int64_t first, int64_t last);
} SignalKernels;

typedef struct SignalKernelTable {
    SignalKernels in_32_bits, in_64_bits;
} SignalKernelTable;

ISA_DECLARE(SignalKernelTable, signal_kernels);

static inline const SignalKernels *signal_kernels_for(Dtype dtype)
{
    const SignalKernelTable *table = ISA_SELECT(signal_kernels);
    return dtype_to_real(dtype) == DTYPE_FLOAT32 ? &table->in_32_bits : &table->in_64_bits;
}
