/* Linear filters along the last dimension. */
#pragma once

#include "engine/graph/node.h"

/* `count` terms of the full convolution from term `start`, in the promoted dtype. `taps` is one
 * vector, or one for each row of the signal. Long filters go through Fourier transforms. */
Node *node_convolve(Graph *graph, Node *signal, Node *taps, int64_t start, int64_t count);

/* y[i] = x[i] - feedback[0] y[i - 1] - feedback[1] y[i - 2] - ..., from rest. x is floating or
 * complex in 32 or 64 bits, and the feedback is a vector of its dtype or its real dtype. */
Node *node_recurrence(Graph *graph, Node *x, Node *feedback);
