#include "engine/cpu/executor/totals.h"

#include <math.h>

enum { BYTES_AHEAD = 4096, WIDEST_KEPT = 1024 };

static bool locates(const Totals *totals)
{
    return totals->reduction >= REDUCE_ARGMAX;
}

static Constant extreme_identity(Lane lane, bool greatest)
{
    switch (lane) {
    case LANE_BOOL: return (Constant){.boolean = !greatest};
    case LANE_I32: return (Constant){.i32 = greatest ? INT32_MIN : INT32_MAX};
    case LANE_I64: return (Constant){.i64 = greatest ? INT64_MIN : INT64_MAX};
    case LANE_U64: return (Constant){.u64 = greatest ? 0 : UINT64_MAX};
    case LANE_F32: return (Constant){.f32 = greatest ? -INFINITY : INFINITY};
    default: return (Constant){.f64 = greatest ? -INFINITY : INFINITY};
    }
}

static Constant identity_of(Reduction reduction, Lane lane)
{
    if (reduction == REDUCE_SUM)
        return (Constant){.u64 = 0};
    if (reduction == REDUCE_PROD)
        return lane >= LANE_F64 ? (Constant){.f64 = 1} : (Constant){.u64 = 1};
    return extreme_identity(lane, reduction == REDUCE_MAX || reduction == REDUCE_ARGMAX);
}

static void choose_types(Totals *totals, const Schedule *schedule)
{
    Lane lane = schedule->reduction->lane, in = schedule->intake.lane;
    totals->reduction = schedule->reduction->reduction;
    if (totals->reduction <= REDUCE_PROD && (lane == LANE_F32 || lane == LANE_C64))
        lane = lane == LANE_F32 ? LANE_F64 : LANE_C128;
    totals->lane = lane;
    totals->sizes[0] = lane_table[lane].plane_size;
    totals->sizes[1] = locates(totals) || lane_is_complex(lane) ? 8 : 0;
    totals->in_sizes[0] = lane_table[in].plane_size;
    totals->in_sizes[1] = lane_is_complex(in) ? totals->in_sizes[0] : 0;
    totals->identity[0] = identity_of(totals->reduction, lane);
    /* Past every position, with room for what unwrap_positions() adds. */
    totals->identity[1].i64 = locates(totals) ? INT64_MAX / 2 : 0;
    totals->merges = schedule->intake.merges;
}

/* Whether the program only loads one tensor, in rows that the loops can take as they are. */
static bool can_read_in_tensor(const Totals *totals, const Job *job)
{
    int slot = job->schedule->intake.slot;
    if (slot < 0)
        return false;
    const Tiling *tiling = &job->tiling;
    const int64_t *strides = job->launch->layout.operands[slot].strides;
    if (strides[tiling->column_axis] != 1)
        return false;
    return totals->columns_reduced ||
           (totals->rows_reduced &&
            (tiling->width >= STRANDS || strides[tiling->row_axis] == tiling->width));
}

static void enlarge_tiles(Totals *totals, Job *job)
{
    Tiling *tiling = &job->tiling;
    const Layout *layout = &job->launch->layout;
    bool is_narrow = layout->shape[tiling->column_axis] < STRANDS;
    bool is_staged = totals->columns_reduced && is_narrow;
    /* A strand of a sum gathers error with its length, unless it has bits to spare. */
    bool would_drift = totals->reduction == REDUCE_SUM && job->schedule->intake.lane == LANE_F64 &&
                       (totals->columns_reduced || is_narrow);
    int block = is_staged ? BLOCK_SIZE : would_drift ? LARGEST_TILE / 2 : LARGEST_TILE;
    tiling_choose(tiling, layout, block, totals->columns_reduced ? block : WIDEST_KEPT);
    if (!totals->columns_reduced && !is_narrow) { /* the next tile is below this one */
        int64_t row_stride = layout->operands[job->schedule->intake.slot].strides[tiling->row_axis];
        totals->ahead = tiling->rows * row_stride * totals->in_sizes[0];
    }
}

void totals_plan(Totals *totals, Job *job)
{
    Tiling *tiling = &job->tiling;
    const Layout *layout = &job->launch->layout;
    choose_types(totals, job->schedule);
    totals->rows_reduced = tiling->row_axis >= 0 && (layout->reduced & dim_bit(tiling->row_axis));
    totals->columns_reduced = layout->reduced & dim_bit(tiling->column_axis);
    totals->in_tensor = can_read_in_tensor(totals, job);
    totals->ahead = BYTES_AHEAD;
    if (totals->in_tensor && tiling->count > 1)
        enlarge_tiles(totals, job);
    int width = tiling->width;
    bool wraps = totals->rows_reduced && width < STRANDS && tiling->rows * width >= 8 * STRANDS &&
                 width == layout->shape[tiling->column_axis];
    totals->wrap = !wraps ? 1 : STRANDS % width ? 4 * STRANDS / width : STRANDS / width;
    totals->count = totals->columns_reduced ? tiling->rows
                    : totals->rows_reduced  ? totals->wrap * width
                                            : tiling->rows * width;
}

void totals_reset(const Totals *totals, const Job *job, Pair set)
{
    job->schedule->moves->fill(set.first, &totals->identity[0], totals->sizes[0], totals->count);
    if (totals->sizes[1])
        job->schedule->moves->fill(set.second, &totals->identity[1], 8, totals->count);
}

static Pair pair_moved(Pair pair, const int *sizes, int64_t elements)
{
    return (Pair){(char *)pair.first + elements * sizes[0],
                  sizes[1] ? (char *)pair.second + elements * sizes[1] : nullptr};
}

/* The real and imaginary parts of a sum do not meet, so they are two real sums. */
static void merge(const Totals *totals, Merge *loop, Pair set, Lines lines)
{
    loop(set, &lines);
    if (totals->reduction == REDUCE_SUM && totals->sizes[1]) {
        lines.start.first = lines.start.second;
        loop((Pair){set.second, nullptr}, &lines);
    }
}

/* Past the tensor there may be no memory, and a fetch from there is slow. */
static bool has_room_ahead(const Totals *totals, const Worker *worker)
{
    const Job *job = worker->job;
    int slot = job->schedule->intake.slot;
    if (job->tiling.count == 1)
        return false;
    int64_t rest = job->ends[slot] - worker->cursor.offsets[slot];
    return 2 * totals->ahead <= rest * totals->in_sizes[0];
}

static Lines rows_of_tile(const Totals *totals, Worker *worker)
{
    const Intake *intake = &worker->job->schedule->intake;
    Lines rows = {.count = worker->cursor.rows, .length = worker->cursor.width};
    if (totals->in_tensor) {
        Tile tile = worker_tile(worker, intake->slot, totals->in_sizes[0]);
        rows.start.first = tile.data;
        rows.pitch = tile.row_stride;
        rows.ahead = has_room_ahead(totals, worker) ? totals->ahead : 0;
    } else {
        worker_run_tile(worker);
        rows.start.first = worker->planes[intake->planes[0]];
        rows.start.second = totals->in_sizes[1] ? worker->planes[intake->planes[1]] : nullptr;
        rows.pitch = rows.length;
    }
    if (locates(totals)) {
        Tile positions = worker_tile(worker, intake->position_slot, 0);
        rows.position = worker->cursor.offsets[intake->position_slot];
        rows.line_step = positions.row_stride;
        rows.step = positions.stride;
        rows.are_rivals = totals->rows_reduced;
    }
    return rows;
}

/* The columns of short rows, copied to the worker's staging space, make lines that fill vectors. */
static Lines columns_of(const Totals *totals, const Worker *worker, Lines rows)
{
    const Schedule *schedule = worker->job->schedule;
    Move *load = schedule->moves->load[lane_table[lane_table[schedule->intake.lane].plane].dtype];
    Lines columns = {.start = worker_spare(worker, SPARE_STAGING),
                     .count = rows.length,
                     .length = rows.count,
                     .pitch = rows.count,
                     .position = rows.position,
                     .line_step = rows.step,
                     .step = rows.line_step};
    Tile tile = {rows.start.first, rows.length, rows.count, 1, rows.pitch};
    load(&tile, columns.start.first, nullptr);
    tile.data = rows.start.second;
    if (totals->in_sizes[1])
        load(&tile, columns.start.second, nullptr);
    return columns;
}

/* Takes packed rows `wrap` at a time. */
static void absorb_wrapped(const Totals *totals, Pair set, Lines rows, int wrap)
{
    int whole = rows.count / wrap, rest = rows.count % wrap, length = wrap * rows.length;
    Lines lines = {.start = rows.start,
                   .count = whole,
                   .length = length,
                   .pitch = length,
                   .position = rows.position,
                   .line_step = wrap * rows.line_step,
                   .ahead = rows.ahead};
    if (whole)
        merge(totals, totals->merges.across, set, lines);
    lines.start = pair_moved(lines.start, totals->in_sizes, (int64_t)whole * length);
    lines.position += whole * lines.line_step;
    lines.count = 1;
    lines.length = rest * rows.length;
    if (rest)
        merge(totals, totals->merges.across, set, lines);
}

void totals_absorb(const Totals *totals, Worker *worker, Pair set)
{
    Lines rows = rows_of_tile(totals, worker);
    if (totals->columns_reduced && (rows.length >= STRANDS || rows.count == 1))
        merge(totals, totals->merges.along, set, rows);
    else if (totals->columns_reduced)
        merge(totals, totals->merges.across, set, columns_of(totals, worker, rows));
    else if (totals->rows_reduced && totals->wrap == 1)
        merge(totals, totals->merges.across, set, rows);
    else
        absorb_wrapped(totals, set, rows, totals->rows_reduced ? totals->wrap : rows.count);
}

static void join_some(const Totals *totals, Pair set, Pair other, int count)
{
    merge(totals, totals->merges.join, set, (Lines){other, 1, count});
}

void totals_join(const Totals *totals, Pair set, Pair other)
{
    join_some(totals, set, other, totals->count);
}

/* Joins `rows` packed rows of totals into the first, by halves. */
static void fold(const Totals *totals, Pair set, int rows, int width)
{
    for (int kept; rows > 1; rows = kept) {
        kept = (rows + 1) / 2;
        join_some(totals, set, pair_moved(set, totals->sizes, kept * width), (rows - kept) * width);
    }
}

/* Rows that were taken as one line were all given the position of the first. */
static void unwrap_positions(const Totals *totals, const Job *job, int64_t *positions, int width)
{
    int slot = job->schedule->intake.position_slot;
    int64_t row_step = job->launch->layout.operands[slot].strides[job->tiling.row_axis];
    for (int at = width; at < totals->wrap * width; at++)
        positions[at] += at / width * row_step;
}

static void *narrowed(void *into, const double *from, int count)
{
    for (int at = 0; at < count; at++)
        ((float *)into)[at] = (float)from[at];
    return into;
}

void totals_store(const Totals *totals, const Worker *worker, Pair set)
{
    const Job *job = worker->job;
    const Instruction *reduction = job->schedule->reduction;
    Dtype dtype = locates(totals) ? DTYPE_INT64 : lane_table[reduction->lane].dtype;
    Tile target = worker_tile(worker, reduction->slot, dtype_size(dtype));
    target.rows = totals->rows_reduced ? 1 : target.rows;
    target.width = totals->columns_reduced ? 1 : target.width;
    if (locates(totals) && !totals->columns_reduced && totals->wrap > 1)
        unwrap_positions(totals, job, set.second, target.width);
    if (totals->rows_reduced)
        fold(totals, set, totals->columns_reduced ? totals->count : totals->wrap, target.width);

    if (reduction->lane != totals->lane) {
        Pair staging = worker_spare(worker, SPARE_STAGING);
        int count = target.rows * target.width;
        set = (Pair){narrowed(staging.first, set.first, count),
                     totals->sizes[1] ? narrowed(staging.second, set.second, count) : nullptr};
    }
    job->schedule->moves->store[dtype](&target, locates(totals) ? set.second : set.first,
                                       set.second);
}
