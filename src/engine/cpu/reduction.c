/* Programs that end in a reduction.
 *
 * The tiles of one result are combined element by element into a tile of accumulators, which is
 * then folded along its reduced sides. Where there are few results, each one's tiles are split into
 * a fixed number of runs for the threads to share. Hundreds of accumulators, emptied into a second
 * set now and then, keep a sum about as accurate as pairwise summation. */
#include <math.h>

#include "engine/cpu/executor.h"

enum {
    ENOUGH_TASKS = 256,
    SHORTEST_RUN = 32,    /* tiles */
    EMPTYING_PERIOD = 64, /* tiles */
};

typedef struct Reducer {
    Reduction reduction;
    Lane lane, total_lane;        /* of the elements, and of the accumulators */
    int sizes[2], total_sizes[2]; /* bytes of one element of each plane; 0 if there is no second */
    Constant identity[2];
    Merge *absorb, *merge;
    bool rows_reduced, columns_reduced;
    int64_t runs; /* into which each result is split */
    int64_t results_per_task;
    char *partials; /* a pair of planes for each run, if there are several */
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

static void reset(const Reducer *reducer, const Job *job, Pair totals)
{
    void *planes[] = {totals.first, totals.second};
    for (int part = 0; part < 2 && reducer->total_sizes[part]; part++) {
        job->schedule->moves->fill(planes[part], &reducer->identity[part],
                                   reducer->total_sizes[part],
                                   job->tiling.rows * job->tiling.width);
    }
}

static void absorb_tile(const Reducer *reducer, const Worker *worker, Pair totals)
{
    const int16_t *in = worker->job->schedule->reduction->in;
    Pair tile = {worker->planes[in[0]], in[1] == NO_PLANE ? NULL : worker->planes[in[1]]};
    int rows = worker->cursor.rows, width = worker->cursor.width, pitch = worker->job->tiling.width;
    if (width == pitch) {
        reducer->absorb(totals, tile, rows * width, 1, 0);
        return;
    }
    for (int row = 0; row < rows; row++)
        reducer->absorb(pair_moved(totals, reducer->total_sizes, row * pitch),
                        pair_moved(tile, reducer->sizes, row * width), width, 1, 0);
}

/* Accumulates `count` tiles from the cursor on, and leaves the cursor on the last. */
static void accumulate(const Reducer *reducer, Worker *worker, int64_t count, Pair totals)
{
    const Job *job = worker->job;
    Pair recent = pair_at(worker->spare + 2 * PLANE_BYTES);
    reset(reducer, job, totals);
    for (int64_t done = 0; done < count && !job_should_stop(job); done += EMPTYING_PERIOD) {
        if (done)
            reset(reducer, job, recent);
        for (int64_t tile = done; tile < count && tile < done + EMPTYING_PERIOD; tile++) {
            if (tile)
                cursor_advance(&worker->cursor, &job->tiling, &job->launch->layout);
            worker_run_tile(worker);
            absorb_tile(reducer, worker, done ? recent : totals);
        }
        if (done)
            reducer->merge(totals, recent, job->tiling.rows * job->tiling.width, 1, 0);
    }
}

/* The largest power of two below `count`, which is at least 2. */
static int fold_point(int count)
{
    return 1 << (31 - __builtin_clz((unsigned)count - 1));
}

/* Leaves the results in the first row, the first column, or both. */
static void fold(const Reducer *reducer, const Tiling *tiling, Pair totals)
{
    const int *sizes = reducer->total_sizes;
    int rows = tiling->rows, width = tiling->width, pitch = width;
    while (reducer->rows_reduced && rows > 1) {
        int kept = fold_point(rows);
        reducer->merge(totals, pair_moved(totals, sizes, kept * pitch), (rows - kept) * pitch, 1,
                       0);
        rows = kept;
    }
    while (reducer->columns_reduced && width > 1) {
        /* The last few go one at a time, as a loop down the rows beats one across so few. */
        int kept = width > 8 ? fold_point(width) : width - 1;
        Pair rest = pair_moved(totals, sizes, kept);
        reducer->merge(totals, rest, width - kept, rows, pitch);
        width = kept;
    }
}

static void store_results(const Reducer *reducer, Worker *worker, Pair totals)
{
    const Job *job = worker->job;
    const MoveTable *moves = job->schedule->moves;
    bool locates = reducer->reduction >= REDUCE_ARGMAX;
    Dtype dtype = locates ? DTYPE_INT64 : lane_table[reducer->lane].dtype;
    Lane held = locates ? LANE_I64 : lane_table[reducer->total_lane].plane;
    fold(reducer, &job->tiling, totals);

    if (reducer->rows_reduced)
        worker->cursor.rows = 1;
    if (reducer->columns_reduced)
        worker->cursor.width = 1;
    int rows = worker->cursor.rows, width = worker->cursor.width;

    /* Packs each plane of results, and narrows it into the place of the accumulators. */
    void *results[] = {locates ? totals.second : totals.first, totals.second};
    for (int part = 0; part <= dtype_is_complex(dtype); part++) {
        void *packed = worker->spare + (2 + part) * PLANE_BYTES;
        Tile folded = {results[part], rows, width, job->tiling.width, 1};
        moves->load[lane_table[held].dtype](&folded, packed, NULL);
        if (reducer->lane == reducer->total_lane)
            results[part] = packed;
        for (int at = 0; reducer->lane != reducer->total_lane && at < rows * width; at++)
            ((float *)results[part])[at] = (float)((double *)packed)[at];
    }
    Tile target = worker_tile(worker, job->schedule->reduction->slot, dtype_size(dtype));
    moves->store[dtype](&target, results[0], results[1]);
}

static void seek(Worker *worker, int64_t tile)
{
    cursor_seek(&worker->cursor, &worker->job->tiling, &worker->job->launch->layout, tile);
}

static void reduce_whole_results(Worker *worker, int64_t number, void *state)
{
    const Reducer *reducer = state;
    const Tiling *tiling = &worker->job->tiling;
    int64_t tile = number * reducer->results_per_task * tiling->per_result;
    seek(worker, tile);
    for (int64_t left = reducer->results_per_task;; left--) {
        accumulate(reducer, worker, tiling->per_result, pair_at(worker->spare));
        int rows = worker->cursor.rows, width = worker->cursor.width;
        store_results(reducer, worker, pair_at(worker->spare));
        tile += tiling->per_result;
        if (left == 1 || tile == tiling->count || job_should_stop(worker->job))
            return;
        worker->cursor.rows = rows;
        worker->cursor.width = width;
        cursor_advance(&worker->cursor, tiling, &worker->job->launch->layout);
    }
}

static Pair partial(const Reducer *reducer, int64_t number)
{
    return pair_at(reducer->partials + number * 2 * PLANE_BYTES);
}

static void reduce_run(Worker *worker, int64_t number, void *state)
{
    const Reducer *reducer = state;
    int64_t tiles = worker->job->tiling.per_result, run = number % reducer->runs;
    int64_t begin = tiles * run / reducer->runs, end = tiles * (run + 1) / reducer->runs;
    seek(worker, number / reducer->runs * tiles + begin);
    accumulate(reducer, worker, end - begin, partial(reducer, number));
}

static void join_runs(const Reducer *reducer, const Job *job, int64_t results)
{
    Worker worker;
    worker_begin(&worker, job, 0);
    for (int64_t result = 0; result < results; result++) {
        int64_t first = result * reducer->runs;
        for (int64_t gap = 1; gap < reducer->runs; gap *= 2)
            for (int64_t run = first; run + gap < first + reducer->runs; run += 2 * gap)
                reducer->merge(partial(reducer, run), partial(reducer, run + gap),
                               job->tiling.rows * job->tiling.width, 1, 0);
        seek(&worker, result * job->tiling.per_result);
        store_results(reducer, &worker, partial(reducer, first));
    }
}

bool reduction_run(Context *context, Job *job)
{
    Reducer reducer;
    reducer_init(&reducer, job);
    int64_t tiles = job->tiling.per_result, results = job->tiling.count / tiles;
    /* More runs only as they get longer, since each costs a set of accumulators to join. */
    reducer.runs = tiles < 2 * SHORTEST_RUN ? 1 : (int64_t)sqrt((double)tiles / 16) / 2 * 2;
    if (reducer.runs > ENOUGH_TASKS / results)
        reducer.runs = ENOUGH_TASKS / results;
    if (reducer.runs <= 1) {
        reducer.results_per_task = (SHORTEST_RUN + tiles - 1) / tiles;
        int64_t tasks = (results + reducer.results_per_task - 1) / reducer.results_per_task;
        return job_run(context, job, tasks, reduce_whole_results, &reducer);
    }
    Buffer *partials = buffer_allocate(context, (size_t)(results * reducer.runs) * 2 * PLANE_BYTES);
    if (!partials)
        return false;
    reducer.partials = partials->data;
    bool done = job_run(context, job, results * reducer.runs, reduce_run, &reducer);
    if (done && job->launch->fault == FAULT_NONE)
        join_runs(&reducer, job, results);
    buffer_release(partials);
    return done;
}
