/* The structural primitives that are not fused programs: products, sorts, factorisations.
 *
 * The graph has settled dtypes and shapes and allocated the outputs, row-major, before a backend
 * sees a call. Inputs are row-major too unless the routine says otherwise, lie on the call's
 * device, and are never written to. A call whose outputs are all empty is not made. */
#pragma once

#include "engine/core/routines/indexing.h"
#include "engine/core/routines/linalg.h"
#include "engine/core/routines/products.h"
#include "engine/core/routines/signals.h"
#include "engine/core/tensor.h"

enum { MAX_ROUTINE_INPUTS = 4, MAX_ROUTINE_OUTPUTS = 4 };

typedef enum Routine {
    ROUTINE_NONE,
    INDEXING_ROUTINES,
    PRODUCT_ROUTINES,
    LINALG_ROUTINES,
    SIGNAL_ROUTINES,
    ROUTINE_COUNT,
} Routine;

typedef struct RoutineCall {
    Routine routine;
    Device device;
    const Tensor *inputs[MAX_ROUTINE_INPUTS]; /* then null */
    Tensor *outputs[MAX_ROUTINE_OUTPUTS];     /* then null */
    const void *options;                      /* the routine's own struct */
} RoutineCall;

typedef bool RoutineFunction(Context *context, const RoutineCall *call);

/* Backends list their routines in tables of these, each ended by a row of zeros. */
typedef struct RoutineRow {
    Routine routine;
    RoutineFunction *function;
} RoutineRow;
