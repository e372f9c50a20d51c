/* Routines that move, accumulate and order elements. All their inputs are row-major, unless said
 * otherwise. */
#pragma once

#include <stdint.h>

#define INDEXING_ROUTINES                                                                        \
    ROUTINE_SCATTER, ROUTINE_MASK_COUNT, ROUTINE_MASK_SELECT, ROUTINE_MASK_UPDATE, ROUTINE_SCAN, \
        ROUTINE_SORT, ROUTINE_SEARCH

/* SCATTER (base, positions, values[, shifts]) -> base, for any dtype.
 * The output already holds the base. Positions are int64 offsets into it, within bounds, and there
 * may be none. There is one value for each, or a single one for all. Where positions repeat, the
 * last value stands, or with `accumulate` all are added (booleans by `or`).
 * Only the CPU is given shifts, which are added to the positions. With them, these three inputs
 * have one shape and any strides. */
typedef struct ScatterOptions {
    bool accumulate;
    bool rows_are_apart; /* no two rows of the positions, with their shifts, have one in common */
} ScatterOptions;

/* MASK_COUNT (mask) -> one int64: how many elements are true. The mask is not empty.
 *
 * MASK_SELECT (mask, x) -> the rows of x where the mask is true, in order, for any dtype.
 * x has one row, of x->count / mask->count elements, for each element of the mask. The output has
 * room for exactly the chosen rows. Without x, it is the int64 positions of the true elements.
 *
 * MASK_UPDATE (base, mask, values) -> base: the reverse of MASK_SELECT.
 * The output already holds the base. The values have its dtype and one row for each true element,
 * of which there is at least one. */

/* SCAN (x) -> the running results along `dim`, in the shape and dtype of x, whose memory the
 * output may be. x has at least one dimension and is int64, uint64, float32, float64 or, for sums
 * and products, complex64 or complex128. Integers wrap, 32-bit floats accumulate in 64 bits, and
 * in an extreme nan wins. */
typedef enum Scan { SCAN_SUM, SCAN_PROD, SCAN_MAX, SCAN_MIN, SCAN_COUNT } Scan;

typedef struct ScanOptions {
    Scan scan;
    int dim;
} ScanOptions;

/* SORT (x) -> a stretch of each row, that is of the last dimension, in sorted order.
 * The stretch begins at `first` and is as long as the output's rows, so a median or the ten
 * greatest need not sort the rest. x has at least one dimension and is int32, int64, uint64,
 * float32 or float64; nan is the greatest value. The output has x's dtype or, with `indices`, is
 * the int64 indices within the row, where equal elements (the two zeros, any two nans) keep their
 * order. Without, equal elements come in any order. */
typedef struct SortOptions {
    bool descending, indices;
    int64_t first;
} SortOptions;

/* SEARCH (sorted, values) -> int64 in the shape of the values: for each, how many elements of its
 * row of `sorted` are less, or with `right` not greater, in SORT's ascending order. Both have the
 * same one of SORT's dtypes. `sorted` is not empty. It is one row for all the values, or has their
 * shape but for the last dimension. */
typedef struct SearchOptions {
    bool right;
} SearchOptions;
