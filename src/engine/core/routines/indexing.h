/* Routines that move, accumulate and order elements. */
#pragma once

#include <stdbool.h>

#define INDEXING_ROUTINES ROUTINE_SCATTER

/* SCATTER (base, positions, values) -> base, for any dtype.
 * The output already holds the base. Positions are int64 offsets into it, within bounds, one for
 * each value. Where they repeat, the last value stands, or with `accumulate` all are added. */
typedef struct ScatterOptions {
    bool accumulate;
} ScatterOptions;
