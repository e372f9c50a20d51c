/* The loops of a scan. Each runs in order along its dimension, so that the result cannot depend on
 * the threads, which share out the other dimensions. */
#pragma once

#include "engine/core/routine.h"
#include "engine/cpu/isa.h"

enum { FEW_LINES = 4, MOST_LINES = 1024 };

/* Lines that are scanned side by side, so that none waits for its own last result: all at once if
 * their `spacing` is 1, and otherwise a few at a time. Source and target may be the same. */
typedef struct Band {
    const void *source;
    void *target;
    int64_t length, stride; /* of each line */
    int64_t spacing;
    int lines;
} Band;

typedef void ScanKernel(const Band *band);

typedef struct ScanTable {
    ScanKernel *(*find)(Dtype dtype, Scan scan);
} ScanTable;

ISA_DECLARE(ScanTable, scan_table);
