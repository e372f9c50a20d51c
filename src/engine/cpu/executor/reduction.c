/* Programs that end in a reduction.
 *
 * The tiles of one result are combined element by element into a tile of accumulators, which is
 * then folded along its reduced sides. Where there are few results, each one's tiles are split into
 * a fixed number of runs for the threads to share. Hundreds of accumulators, emptied into a second
 * set now and then, keep a sum about as accurate as pairwise summation. */
#include <math.h>
#include <string.h>

#include "engine/cpu/executor/executor.h"

enum {
    ENOUGH_TASKS = 256,
    ROW_BYTES = 1024,       /* of the accumulators for one long row: enough to hide their latency */
    SHARED_ROW_BYTES = 256, /* the same, where the rows of a tile take turns */
    SETTLING_PERIOD = 4,    /* tiles between looks at whether any() or all() is decided */
    TURNED_WIDTH = 8,
    LONGEST_CHAIN = 128, /* additions into one accumulator before it is emptied */
    WORK_OF_A_RUN = 1 << 14,
};

typedef struct Reducer {
    Reduction reduction;
    Lane lane, total_lane;        /* of the elements, and of the accumulators */
    int sizes[2], total_sizes[2]; /* bytes of one element of each plane; 0 if there is no second */
    Constant identity[2];
    Merge *absorb, *merge;
    bool rows_reduced, columns_reduced;
    int width, count;    /* of the accumulators: a row of them, and all */
    int emptying_period; /* in tiles */
    bool can_settle;     /* any() or all(), with nothing else to do once the answer is known */
    int64_t runs;        /* into which each result is split */
    char *partials;      /* a pair of planes for each run, if there are several */
} Reducer;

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

static void size_accumulators(Reducer *reducer, const Job *job)
{
    const Tiling *tiling = &job->tiling;
    int few =
        (tiling->rows == 1 ? ROW_BYTES : SHARED_ROW_BYTES) / (reducer->total_sizes[0] == 8 ? 8 : 4);
    bool wraps = reducer->columns_reduced && tiling->width > few;
    reducer->width = wraps ? few : tiling->width;
    reducer->count = tiling->rows * reducer->width;
    reducer->can_settle = reducer->lane == LANE_BOOL && reducer->reduction <= REDUCE_MIN &&
                          reducer->columns_reduced &&
                          (tiling->rows == 1 || reducer->rows_reduced) && job->schedule->is_pure;
    reducer->emptying_period = reducer->can_settle ? SETTLING_PERIOD
                               : wraps             ? LONGEST_CHAIN * few / tiling->width
                                                   : LONGEST_CHAIN;
}

static void reducer_init(Reducer *reducer, const Job *job)
{
    Reduction reduction = job->schedule->reduction->reduction;
    Lane lane = job->schedule->reduction->lane, total = lane;
    bool locates = reduction >= REDUCE_ARGMAX;
    if (reduction <= REDUCE_PROD && (lane == LANE_F32 || lane == LANE_C64))
        total = lane == LANE_F32 ? LANE_F64 : LANE_C128;
    int size = lane_table[lane].plane_size, total_size = lane_table[total].plane_size;
    const MergeTable *merges = ISA_SELECT(merge_table);
    DimSet reduced = job->launch->layout.reduced;
    *reducer = (Reducer){
        reduction,
        lane,
        total,
        {size, locates ? 8 : lane_is_complex(lane) * size},
        {total_size, locates ? 8 : lane_is_complex(lane) * total_size},
        {{.u64 = 0}, {.i64 = locates ? INT64_MAX : 0}},
        merges->find(reduction, lane),
        merges->find(reduction, total),
        job->tiling.row_axis >= 0 && (reduced & dim_bit(job->tiling.row_axis)),
        reduced & dim_bit(job->tiling.column_axis),
    };
    size_accumulators(reducer, job);
    if (reduction == REDUCE_PROD)
        reducer->identity[0] = total >= LANE_F64 ? (Constant){.f64 = 1} : (Constant){.u64 = 1};
    else if (reduction != REDUCE_SUM)
        reducer->identity[0] =
            extreme_identity(lane, reduction == REDUCE_MAX || reduction == REDUCE_ARGMAX);
}

static Pair pair_at(char *planes)
{
    return (Pair){planes, planes + PLANE_BYTES};
}

static Pair pair_moved(Pair pair, const int *sizes, int elements)
{
    return (Pair){(char *)pair.first + elements * sizes[0],
                  sizes[1] ? (char *)pair.second + elements * sizes[1] : NULL};
}

static void merge_all(const Reducer *reducer, Pair into, Pair from)
{
    reducer->merge(into, from, &(Rows){reducer->count, 1, 0, 0});
}

static void reset(const Reducer *reducer, const Job *job, Pair totals)
{
    void *planes[] = {totals.first, totals.second};
    for (int part = 0; part < 2 && reducer->total_sizes[part]; part++)
        job->schedule->moves->fill(planes[part], &reducer->identity[part],
                                   reducer->total_sizes[part], reducer->count);
}

static void absorb_tile(const Reducer *reducer, const Worker *worker, Pair totals)
{
    const int16_t *in = worker->job->schedule->reduction->in;
    Pair tile = {worker->planes[in[0]], in[1] == NO_PLANE ? NULL : worker->planes[in[1]]};
    int rows = worker->cursor.rows, width = worker->cursor.width, pitch = reducer->width;
    if (width == pitch) {
        reducer->absorb(totals, tile, &(Rows){rows * width, 1, 0, 0});
    } else if (width < pitch || rows > 1) {
        for (int at = 0; at < width; at += pitch)
            reducer->absorb(totals, pair_moved(tile, reducer->sizes, at),
                            &(Rows){(int)least_of(pitch, width - at), rows, pitch, width});
    } else { /* one long row, wrapped around its few accumulators, which are a power of two */
        int rest = width & (pitch - 1);
        reducer->absorb(totals, tile, &(Rows){pitch, width >> __builtin_ctz(pitch), 0, pitch});
        if (rest)
            reducer->absorb(totals, pair_moved(tile, reducer->sizes, width - rest),
                            &(Rows){rest, 1, 0, 0});
    }
}

static bool is_settled(const Reducer *reducer, Pair totals)
{
    return reducer->can_settle &&
           memchr(totals.first, !reducer->identity[0].boolean, (size_t)reducer->count);
}

/* Accumulates `count` tiles from the cursor on; it stays on the last one that was needed. Returns
 * whether that was all of them. */
static bool accumulate(const Reducer *reducer, Worker *worker, int64_t count, Pair totals)
{
    const Job *job = worker->job;
    Pair recent = pair_at(worker->spare + 2 * PLANE_BYTES);
    reset(reducer, job, totals);
    for (int64_t done = 0; done < count; done += reducer->emptying_period) {
        if (done && (job_should_stop(job) || is_settled(reducer, totals)))
            return false;
        if (done)
            reset(reducer, job, recent);
        for (int64_t tile = done; tile < count && tile < done + reducer->emptying_period; tile++) {
            if (tile)
                cursor_advance(&worker->cursor, &job->tiling, &job->launch->layout);
            worker_run_tile(worker);
            absorb_tile(reducer, worker, done ? recent : totals);
        }
        if (done)
            merge_all(reducer, totals, recent);
    }
    return true;
}

/* The largest power of two below `count`, which is at least 2. */
static int fold_point(int count)
{
    return 1 << (31 - __builtin_clz((unsigned)count - 1));
}

/* Merges `rows` packed rows of `width` into the first. */
static void fold_rows(const Reducer *reducer, Pair totals, int rows, int width)
{
    for (int kept; rows > 1; rows = kept) {
        kept = fold_point(rows);
        reducer->merge(totals, pair_moved(totals, reducer->total_sizes, kept * width),
                       &(Rows){(rows - kept) * width, 1, 0, 0});
    }
}

/* Copies a rectangle of both planes of accumulators, without its gaps. */
static void pack(const Reducer *reducer, const MoveTable *moves, Pair into, Pair from, Tile tile)
{
    Dtype dtype = lane_table[lane_table[reducer->total_lane].plane].dtype;
    tile.data = from.first;
    moves->load[dtype](&tile, into.first, NULL);
    tile.data = from.second;
    if (reducer->total_sizes[1]) /* positions, or an imaginary part of the same size */
        moves->load[DTYPE_INT64](&tile, into.second, NULL);
}

/* Folds the accumulators along their reduced sides, leaving the results for `target` packed. */
static void fold(const Reducer *reducer, const Job *job, Pair results, Pair totals,
                 const Tile *target)
{
    int width = reducer->width, pitch = width, rows = target->rows;
    if (reducer->rows_reduced)
        fold_rows(reducer, totals, job->tiling.rows, pitch);
    if (!reducer->columns_reduced) {
        pack(reducer, job->schedule->moves, results, totals,
             (Tile){NULL, rows, target->width, pitch, 1});
        return;
    }
    for (int kept; width > TURNED_WIDTH; width = kept) {
        kept = fold_point(width);
        reducer->merge(totals, pair_moved(totals, reducer->total_sizes, kept),
                       &(Rows){width - kept, rows, pitch, pitch});
    }
    /* What is left of a row would not fill a vector; turned, the rows lie side by side. */
    pack(reducer, job->schedule->moves, results, totals, (Tile){NULL, width, rows, 1, pitch});
    fold_rows(reducer, results, width, rows);
}

static Pair narrowed(Pair into, Pair from, int count, bool both)
{
    for (int at = 0; at < count; at++)
        ((float *)into.first)[at] = (float)((double *)from.first)[at];
    for (int at = 0; both && at < count; at++)
        ((float *)into.second)[at] = (float)((double *)from.second)[at];
    return into;
}

static void store_results(const Reducer *reducer, Worker *worker, Pair totals)
{
    const Job *job = worker->job;
    bool locates = reducer->reduction >= REDUCE_ARGMAX;
    Dtype dtype = locates ? DTYPE_INT64 : lane_table[reducer->lane].dtype;
    Tile target = worker_tile(worker, job->schedule->reduction->slot, dtype_size(dtype));
    target.rows = reducer->rows_reduced ? 1 : target.rows;
    target.width = reducer->columns_reduced ? 1 : target.width;

    Pair results = pair_at(worker->spare + 2 * PLANE_BYTES);
    fold(reducer, job, results, totals, &target);
    if (reducer->lane != reducer->total_lane)
        results = narrowed(totals, results, target.rows * target.width, dtype_is_complex(dtype));
    job->schedule->moves->store[dtype](&target, locates ? results.second : results.first,
                                       results.second);
}

static void seek(Worker *worker, int64_t tile)
{
    cursor_seek(&worker->cursor, &worker->job->tiling, &worker->job->launch->layout, tile);
}

static void reduce_whole_results(Worker *worker, int64_t begin, int64_t end, void *state)
{
    const Reducer *reducer = state;
    const Job *job = worker->job;
    bool in_step = false; /* the cursor is on the last tile of the result before */
    for (int64_t result = begin; result < end && !job_should_stop(job); result++) {
        if (in_step)
            cursor_advance(&worker->cursor, &job->tiling, &job->launch->layout);
        else
            seek(worker, result * job->tiling.per_result);
        in_step = accumulate(reducer, worker, job->tiling.per_result, pair_at(worker->spare));
        store_results(reducer, worker, pair_at(worker->spare));
    }
}

static size_t partial_plane_bytes(const Reducer *reducer)
{
    return ((size_t)(reducer->count - 1) | (GROUP_SIZE - 1)) * 8 + 8;
}

static Pair partial(const Reducer *reducer, int64_t number)
{
    char *planes = reducer->partials + (size_t)number * 2 * partial_plane_bytes(reducer);
    return (Pair){planes, planes + partial_plane_bytes(reducer)};
}

static void reduce_runs(Worker *worker, int64_t begin, int64_t end, void *state)
{
    const Reducer *reducer = state;
    int64_t tiles = worker->job->tiling.per_result;
    for (int64_t number = begin; number < end; number++) {
        int64_t run = number % reducer->runs, first = tiles * run / reducer->runs;
        seek(worker, number / reducer->runs * tiles + first);
        accumulate(reducer, worker, tiles * (run + 1) / reducer->runs - first,
                   partial(reducer, number));
    }
}

static void join_runs(const Reducer *reducer, const Job *job, int64_t results)
{
    Worker worker;
    worker_begin(&worker, job, 0);
    for (int64_t result = 0; result < results; result++) {
        int64_t first = result * reducer->runs;
        for (int64_t gap = 1; gap < reducer->runs; gap *= 2)
            for (int64_t run = first; run + gap < first + reducer->runs; run += 2 * gap)
                merge_all(reducer, partial(reducer, run), partial(reducer, run + gap));
        seek(&worker, result * job->tiling.per_result);
        store_results(reducer, &worker, partial(reducer, first));
    }
}

/* More runs only as they get longer, since each costs a set of accumulators to join. */
static int64_t count_runs(const Job *job, int64_t results)
{
    if (job->work < 4 * WORK_OF_A_RUN)
        return 1;
    double runs = fmin(sqrt(job->work / WORK_OF_A_RUN), ENOUGH_TASKS) / (double)results;
    return (int64_t)fmin(2 * ceil(runs / 2 - 0.25), (double)job->tiling.per_result);
}

bool reduction_run(Context *context, Job *job)
{
    Reducer reducer;
    reducer_init(&reducer, job);
    int64_t results = job->tiling.count == 1 ? 1 : job->tiling.count / job->tiling.per_result;
    reducer.runs = count_runs(job, results);
    if (reducer.runs <= 1)
        return job_run(context, job, results, reduce_whole_results, &reducer);
    Buffer *partials = buffer_allocate(context, (size_t)(results * reducer.runs) * 2 *
                                                    partial_plane_bytes(&reducer));
    if (!partials)
        return false;
    reducer.partials = partials->data;
    bool done = job_run(context, job, results * reducer.runs, reduce_runs, &reducer);
    if (done && job->launch->fault == FAULT_NONE)
        join_runs(&reducer, job, results);
    buffer_release(partials);
    return done;
}
