/* The loops of reductions. The strands are the same on every instruction set, whatever the size of
 * its registers, and so are the order of operations and the rounding. */
#include <math.h>

#include "engine/cpu/executor/movement.h"

typedef enum Way { WAY_SUM, WAY_SQUARES, WAY_PROD, WAY_COMPLEX_PROD, WAY_MAX, WAY_MIN } Way;

enum { SEARCHED = 512 }; /* elements between looks at whether a search is over */

#define PASTE(name, suffix) name##_##suffix
#define EXPAND(name, suffix) PASTE(name, suffix)
#define TYPED(name) EXPAND(name, SUFFIX)

/* Types that have an INDEX, which counts lines in a vector like theirs, have extremes. */
#define TYPE uint8_t
#define SUFFIX boolean
#define INDEX int32_t
#include "engine/cpu/vector/merge_template.h"

#define TYPE int32_t
#define SUFFIX i32
#define INDEX int32_t
#include "engine/cpu/vector/merge_template.h"

#define TYPE int64_t
#define SUFFIX i64
#define INDEX int64_t
#include "engine/cpu/vector/merge_template.h"

#define TYPE uint64_t
#define SUFFIX u64
#define INDEX int64_t
#include "engine/cpu/vector/merge_template.h"

#define TYPE float
#define SUFFIX f32
#define INDEX int32_t
#define FLOATING
#include "engine/cpu/vector/merge_template.h"

#define TYPE double
#define SUFFIX f64
#define INDEX int64_t
#define FLOATING
#include "engine/cpu/vector/merge_template.h"

/* The others widen as they go. */
static_assert(LARGEST_TILE <= UINT16_MAX, "the truths of one tile are counted in 16 bits");
#define TYPE uint8_t
#define SUFFIX wide_boolean
#define RUNNING uint16_t
#define TOTAL uint64_t
#define TOTAL_SUFFIX u64
#include "engine/cpu/vector/merge_template.h"

#define TYPE int32_t
#define SUFFIX wide_i32
#define TOTAL uint64_t
#define TOTAL_SUFFIX u64
#include "engine/cpu/vector/merge_template.h"

#define TYPE float
#define SUFFIX wide_f32
#define TOTAL double
#define TOTAL_SUFFIX f64
#include "engine/cpu/vector/merge_template.h"

/* clang-format off */
#define LOOP(loop, WAY, suffix)                                                    \
    static void loop##_##WAY##_##suffix(Pair totals, const Lines *lines)           \
    { Lines own = *lines; loop##_##suffix(WAY_##WAY, totals, &own); }
#define PLAIN(WAY, suffix) LOOP(across, WAY, suffix) LOOP(along, WAY, suffix)
#define LOCATING(WAY, suffix)                                                      \
    LOOP(locate_across, WAY, suffix) LOOP(locate_along, WAY, suffix) LOOP(locate_join, WAY, suffix)
#define EXTREMES(suffix) \
    PLAIN(MAX, suffix) PLAIN(MIN, suffix) LOCATING(MAX, suffix) LOCATING(MIN, suffix)

EXTREMES(boolean) EXTREMES(i32) EXTREMES(i64) EXTREMES(u64) EXTREMES(f32) EXTREMES(f64)
PLAIN(SUM, u64) PLAIN(SUM, f64) PLAIN(SUM, wide_boolean) PLAIN(SUM, wide_i32) PLAIN(SUM, wide_f32)
PLAIN(PROD, u64) PLAIN(PROD, f64) PLAIN(PROD, wide_f32)
PLAIN(COMPLEX_PROD, f64) PLAIN(COMPLEX_PROD, wide_f32) PLAIN(SQUARES, f64) PLAIN(SQUARES, wide_f32)

#define PLAIN_MERGES(WAY, suffix, total) \
    (Merges){across_##WAY##_##suffix, along_##WAY##_##suffix, across_##WAY##_##total}
#define LOCATING_MERGES(WAY, suffix) \
    (Merges){locate_across_##WAY##_##suffix, locate_along_##WAY##_##suffix, \
             locate_join_##WAY##_##suffix}
#define EXTREME_MERGES(suffix)                                              \
    (reduction == REDUCE_MAX      ? PLAIN_MERGES(MAX, suffix, suffix)       \
     : reduction == REDUCE_MIN    ? PLAIN_MERGES(MIN, suffix, suffix)       \
     : reduction == REDUCE_ARGMAX ? LOCATING_MERGES(MAX, suffix) : LOCATING_MERGES(MIN, suffix))

static Merges find_extreme(Reduction reduction, Lane lane)
{
    switch (lane) {
    case LANE_BOOL: return EXTREME_MERGES(boolean);
    case LANE_I32: return EXTREME_MERGES(i32);
    case LANE_I64: return EXTREME_MERGES(i64);
    case LANE_U64: return EXTREME_MERGES(u64);
    case LANE_F32: return EXTREME_MERGES(f32);
    default: return EXTREME_MERGES(f64);
    }
}
/* clang-format on */

/* Signed integers wrap as unsigned ones do. */
static Merges find_sum(Lane lane)
{
    switch (lane) {
    case LANE_BOOL: return PLAIN_MERGES(SUM, wide_boolean, u64);
    case LANE_I32: return PLAIN_MERGES(SUM, wide_i32, u64);
    case LANE_F32: return PLAIN_MERGES(SUM, wide_f32, f64);
    case LANE_F64: return PLAIN_MERGES(SUM, f64, f64);
    default: return PLAIN_MERGES(SUM, u64, u64);
    }
}

static Merges find_product(Lane lane)
{
    switch (lane) {
    case LANE_F32: return PLAIN_MERGES(PROD, wide_f32, f64);
    case LANE_F64: return PLAIN_MERGES(PROD, f64, f64);
    case LANE_C64: return PLAIN_MERGES(COMPLEX_PROD, wide_f32, f64);
    case LANE_C128: return PLAIN_MERGES(COMPLEX_PROD, f64, f64);
    default: return PLAIN_MERGES(PROD, u64, u64);
    }
}

static Merges find(Reduction reduction, Lane lane)
{
    return reduction == REDUCE_SUM    ? find_sum(lane_table[lane].plane)
           : reduction == REDUCE_PROD ? find_product(lane)
                                      : find_extreme(reduction, lane);
}

static Merges find_squares(Lane lane)
{
    return lane == LANE_F32
               ? (Merges){across_SQUARES_wide_f32, along_SQUARES_wide_f32, across_SUM_f64}
               : (Merges){across_SQUARES_f64, along_SQUARES_f64, across_SUM_f64};
}

const MergeTable ISA_NAME(merge_table) = {find, find_squares};
