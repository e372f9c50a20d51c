/* Reductions, as elementwise combinations of planes. No lane talks to another, so the order of
 * operations, and with it the rounding, is the same on every instruction set. */
#include <math.h>

#include "engine/cpu/executor/movement.h"

typedef void Combine(Pair into, int64_t to, Pair from, int64_t at);

ALWAYS_INLINE void merge(Combine *combine, Pair into, Pair from, Rows shape)
{
    if (shape.count == 1) {
        for (int64_t row = 0; row < shape.rows; row++)
            combine(into, row * shape.into_pitch, from, row * shape.from_pitch);
        return;
    }
    for (int64_t row = 0; row < shape.rows; row++) {
#pragma omp simd
        for (int64_t column = 0; column < shape.count; column++)
            combine(into, row * shape.into_pitch + column, from, row * shape.from_pitch + column);
    }
}

#define PASTE(name, suffix) name##_##suffix
#define EXPAND(name, suffix) PASTE(name, suffix)
#define TYPED(name) EXPAND(name, SUFFIX)

#define TYPE uint8_t
#define SUFFIX boolean
#include "engine/cpu/vector/merge_template.h"

#define TYPE int32_t
#define SUFFIX i32
#include "engine/cpu/vector/merge_template.h"

#define TYPE int64_t
#define SUFFIX i64
#include "engine/cpu/vector/merge_template.h"

#define TYPE uint64_t
#define TOTAL uint64_t
#define SUFFIX u64
#include "engine/cpu/vector/merge_template.h"

#define TYPE float
#define TOTAL double
#define FLOATING
#define SUFFIX f32
#include "engine/cpu/vector/merge_template.h"

#define TYPE double
#define TOTAL double
#define FLOATING
#define SUFFIX f64
#include "engine/cpu/vector/merge_template.h"

/* clang-format off */
#define EXTREMES(X, suffix) X(max_##suffix) X(min_##suffix) X(argmax_##suffix) X(argmin_##suffix)
#define TOTALS(X, suffix) X(sum_##suffix) X(prod_##suffix)

#define INSTANTIATE(combine)                                                          \
    static void merge_##combine(Pair into, Pair from, const Rows *rows)               \
    { merge(combine, into, from, *rows); }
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
