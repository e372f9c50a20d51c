/* Discrete Fourier transforms. */
#pragma once

#include "engine/graph/node.h"

/* The transform that `options` describe (see core/routines/signals.h), on any device, of an x that
 * is not empty along their dims. Integers turn floating, real input turns complex unless the
 * transform is TRANSFORM_REAL_FORWARD, and 16-bit floats are computed in 32 bits. A real inverse
 * gives `length` reals from length / 2 + 1 terms; the others ignore `length`. */
Node *node_fft(Graph *graph, Node *x, FftOptions options, int64_t length);

/* The same along the last dimension alone. */
static inline Node *node_fft_last(Graph *graph, Node *x, Transform transform, double scale,
                                  int64_t length)
{
    int last = x->rank ? x->rank - 1 : 0;
    return node_fft(graph, x, (FftOptions){transform, last, dim_bit(last), scale}, length);
}
