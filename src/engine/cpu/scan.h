/* The loops of a scan. Each runs in order along its dimension, so that the result cannot depend on
 * the threads, which share out the other dimensions. */
#pragma once

#include "engine/core/routine.h"
#include "engine/cpu/isa.h"

enum { SCAN_COLUMNS = 1024 };

/* Scans each of `columns` neighbouring columns, at most SCAN_COLUMNS, of `length` rows that are
 * `stride` elements apart. Source and target may be the same. */
typedef void ScanKernel(const void *source, void *target, int64_t length, int64_t stride,
                        int columns);

typedef struct ScanTable {
    ScanKernel *(*find)(Dtype dtype, Scan scan);
} ScanTable;

ISA_DECLARE(ScanTable, scan_table);
