/* Transforms and filters. */
#pragma once

#include "engine/core/shape.h"

#define SIGNAL_ROUTINES ROUTINE_FFT, ROUTINE_CONVOLVE, ROUTINE_RECURRENCE

typedef enum Transform {
    TRANSFORM_FORWARD,      /* complex to complex, by exp(-2 pi i j k / n) */
    TRANSFORM_INVERSE,      /* complex to complex, by exp(+2 pi i j k / n) */
    TRANSFORM_REAL_FORWARD, /* n reals to the first n / 2 + 1 terms along `halved` */
    TRANSFORM_REAL_INVERSE, /* those terms to n reals; the output's shape gives n */
} Transform;

/* FFT (x) -> the unnormalised transform along `dims`, times `scale`, in 32 or 64 bits.
 * The shapes differ only along `halved`, and nothing is empty. A real inverse transforms `halved`
 * last, and there ignores the imaginary parts of term 0 and, for even n, of term n / 2. On the CPU
 * the input has any strides, and the output of a complex transform may be the input's own memory.
 *
 * Other devices get only the plain form that their libraries take in one call: the input is
 * row-major and apart from the output, `dims` are the last one, two or three, `halved` is the very
 * last, and `scale` is 1. A real inverse has one dim, and the parts that it ignores are zero. */
typedef struct FftOptions {
    Transform transform;
    int halved; /* one of `dims`; for real transforms only */
    DimSet dims;
    double scale;
} FftOptions;

/* CONVOLVE ([estimate,] signal, taps) -> y, where y[i] = sum of taps[j] * signal[start + i - j]
 * along the last dimension, and the signal is zero outside itself.
 * The signal has y's dtype, one of int64, float32, float64, complex64 and complex128. The taps have
 * it too, or its real dtype. Taps are one vector, or one for each row of the signal. Neither is
 * empty. Given an estimate, y starts as that, and only what is not finite need be computed. */
typedef struct ConvolveOptions {
    int64_t start; /* may be negative or past the signal */
} ConvolveOptions;

/* RECURRENCE (x, feedback) -> y, where y[i] = x[i] - sum of feedback[j] * y[i - 1 - j] along the
 * last dimension, and y is zero before its start. No options.
 * x has y's dtype, floating or complex in 32 or 64 bits, and may be y's own memory. The feedback is
 * one vector that is not empty, of that dtype or its real dtype. */
