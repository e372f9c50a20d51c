/* The CPU backend. */
#pragma once

#include "engine/core/backend.h"

extern const Backend cpu_backend;

extern const RoutineRow cpu_indexing_routines[], cpu_product_routines[], cpu_linalg_routines[],
    cpu_signal_routines[];
