/* OpenBLAS hangs and FFTW aborts when the system refuses them memory, and libgomp exits when it is
 * refused a thread. So before they ask for much, we ask in their place. */
#pragma once

#include "engine/core/context.h"

/* Whether `ulimit -v` or `ulimit -d` is in force, so that what fits now may not fit later. */
bool headroom_is_limited(void);

/* Whether the system would map `size` more bytes now. */
bool headroom_exists(size_t size);

/* The same, with an error that names the library. */
bool headroom_require(Context *context, size_t size, const char *library);

/* How many of `wanted` threads, this one among them, a parallel region can count on now. */
int headroom_threads(int wanted);
