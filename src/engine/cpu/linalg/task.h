/* One matrix of a batch, on one thread: what the routines that call LAPACK work on. */
#pragma once

#include "engine/core/routine.h"

enum { MAX_SCRATCH = 16 };

typedef struct Task {
    Context *context;
    const RoutineCall *call;
    const LinalgOptions *options;
    int threads; /* for its own passes over the matrix */
    int m, n, r; /* A is m by n, and B is m by r */
    const void *a, *b;
    void *out[MAX_ROUTINE_OUTPUTS]; /* Null where not wanted */

    int taken;
    Buffer *scratch[MAX_SCRATCH];
} Task;

typedef Defect TaskFunction(Task *task);

/* For a dtype and a routine of core/routines/linalg.h. LAPACK must be open when it is called. */
TaskFunction *task_function(Dtype dtype, Routine routine);

Task task_new(Context *context, const RoutineCall *call, int threads);

/* Inspects the `matrix`th of the batch, and runs `function` on it if it passes. */
Defect task_run(Task *task, TaskFunction *function, int64_t matrix);

/* Uncleared memory that lasts while this matrix is worked on, and then serves the next one. Null,
 * with the context failed, if there is no room. */
void *task_scratch(Task *task, int64_t count, size_t size);

void task_destroy(Task *task);
