/* What this process may use, after affinity masks, resource limits and control groups. */
#pragma once

#include "engine/core/context.h"

size_t resources_system_memory(void);

/* The user's limit if there is one, else the system's. */
size_t resources_memory(Context *context);

/* How many threads a job deserves: one, unless `work` (roughly, simple operations on one element)
 * repays waking the others. Pass the result to OpenMP's num_threads(). */
int resources_threads(Context *context, double work);
