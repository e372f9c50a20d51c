/* The CUDA backend. It is built when the CUDA Toolkit is found, which defines TCALC_CUDA, and it
 * opens the driver and NVIDIA's libraries only when a GPU is asked for. */
#pragma once

#include "engine/core/backend.h"

extern const Backend gpu_backend;
