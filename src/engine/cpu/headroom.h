/* OpenBLAS hangs and FFTW aborts when the system refuses them memory, so before they ask for much,
 * we ask in their place. */
#pragma once

#include "engine/core/context.h"

/* Whether the system would map `size` more bytes now. */
bool headroom_exists(size_t size);

/* The same, with an error that names the library. */
bool headroom_require(Context *context, size_t size, const char *library);
