/* The accumulators of a reduction: how tiles go into them, and how they become results.
 *
 * A tile whose columns are reduced has a total for each row. Otherwise it has one for each column
 * or, if its rows are kept too, for each element. */
#pragma once

#include "engine/cpu/executor/executor.h"

typedef struct Totals {
    Reduction reduction;
    Lane lane;                 /* of the totals */
    int sizes[2], in_sizes[2]; /* bytes in each plane of a total, and of an element; or 0 */
    Constant identity[2];
    Merges merges;
    bool rows_reduced, columns_reduced;
    bool in_tensor; /* tiles are read where they lie, and the program need not run */
    int wrap;       /* short rows that are taken as one line, and so have totals of their own */
    int count;
    int64_t ahead; /* as in Lines */
} Totals;

/* May give the job larger tiles, where they need no planes. */
void totals_plan(Totals *totals, Job *job);

/* In what follows, a Pair is one set of totals. */
void totals_reset(const Totals *totals, const Job *job, Pair set);

/* Computes the cursor's tile and takes it in. Uses the worker's staging space. */
void totals_absorb(const Totals *totals, Worker *worker, Pair set);

void totals_join(const Totals *totals, Pair set, Pair other);

/* Writes the results that the cursor's tile belongs to, and spoils the set. */
void totals_store(const Totals *totals, const Worker *worker, Pair set);
