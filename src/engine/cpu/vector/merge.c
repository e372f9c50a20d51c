/* Reductions, as elementwise combinations of planes. No lane talks to another, so the order of
 * operations, and with it the rounding, is the same on every instruction set. */
#include "engine/cpu/movement.h"

#define SPECIALISED static inline __attribute__((always_inline))

typedef void Combine(Pair into, Pair from, int at);

SPECIALISED void merge(Combine *combine, Pair into, Pair from, int count, int rows, int pitch)
{
    if (count == 1) {
        for (int row = 0; row < rows; row++)
            combine(into, from, row * pitch);
        return;
    }
    for (int row = 0; row < rows; row++) {
#pragma omp simd
        for (int at = row * pitch; at < row * pitch + count; at++)
            combine(into, from, at);
    }
}

#define PASTE(name, suffix) name##_##suffix
#define EXPAND(name, suffix) PASTE(name, suffix)
#define TYPED(name) EXPAND(name, SUFFIX)

#define TYPE uint8_t
#define SUFFIX boolean
#include "engine/cpu/vector/merge_lane.inc"

#define TYPE int32_t
#define SUFFIX i32
#include "engine/cpu/vector/merge_lane.inc"

#define TYPE int64_t
#define SUFFIX i64
#include "engine/cpu/vector/merge_lane.inc"

#define TYPE uint64_t
#define TOTAL uint64_t
#define SUFFIX u64
#include "engine/cpu/vector/merge_lane.inc"

#define TYPE float
#define TOTAL double
#define HAS_COMPLEX
#define SUFFIX f32
#include "engine/cpu/vector/merge_lane.inc"

#define TYPE double
#define TOTAL double
#define HAS_COMPLEX
#define SUFFIX f64
#include "engine/cpu/vector/merge_lane.inc"

/* clang-format off */
#define EXTREMES(X, suffix) X(max_##suffix) X(min_##suffix) X(argmax_##suffix) X(argmin_##suffix)
#define TOTALS(X, suffix) X(sum_##suffix) X(prod_##suffix)

#define INSTANTIATE(combine)                                                          \
    static void merge_##combine(Pair into, Pair from, int count, int rows, int pitch) \
    { merge(combine, into, from, count, rows, pitch); }
EXTREMES(INSTANTIATE, boolean) EXTREMES(INSTANTIATE, i32) EXTREMES(INSTANTIATE, i64)
EXTREMES(INSTANTIATE, u64) EXTREMES(INSTANTIATE, f32) EXTREMES(INSTANTIATE, f64)
TOTALS(INSTANTIATE, u64) TOTALS(INSTANTIATE, f32) TOTALS(INSTANTIATE, f64)
TOTALS(INSTANTIATE, complex_f32) TOTALS(INSTANTIATE, complex_f64)

#define AS_ENTRY(combine) merge_##combine,
static Merge *const merges[LANE_COUNT][REDUCTION_COUNT] = {
    [LANE_BOOL] = {NULL, NULL, EXTREMES(AS_ENTRY, boolean)},
    [LANE_I32] = {NULL, NULL, EXTREMES(AS_ENTRY, i32)},
    [LANE_I64] = {TOTALS(AS_ENTRY, u64) EXTREMES(AS_ENTRY, i64)},
    [LANE_U64] = {TOTALS(AS_ENTRY, u64) EXTREMES(AS_ENTRY, u64)},
    [LANE_F32] = {TOTALS(AS_ENTRY, f32) EXTREMES(AS_ENTRY, f32)},
    [LANE_F64] = {TOTALS(AS_ENTRY, f64) EXTREMES(AS_ENTRY, f64)},
    [LANE_C64] = {TOTALS(AS_ENTRY, complex_f32)},
    [LANE_C128] = {TOTALS(AS_ENTRY, complex_f64)},
};
/* clang-format on */

static Merge *find(Reduction reduction, Lane lane)
{
    return merges[lane][reduction];
}

const MergeTable ISA_NAME(merge_table) = {find};
