/* Programs that end in a reduction.
 *
 * The tiles of a result go into a set of totals, which is emptied into a second set now and then.
 * With the strands inside each tile, that keeps a sum about as accurate as pairwise summation.
 * Where there are few results, each one's tiles are split into a fixed number of runs for the
 * threads to share. */
#include <math.h>
#include <string.h>

#include "engine/cpu/executor/totals.h"

enum {
    ENOUGH_TASKS = 256,
    LONGEST_CHAIN = 32, /* tiles into one set of totals before it is emptied */
    WORK_OF_A_RUN = 1 << 14,
};

typedef struct Reducer {
    Totals totals;
    bool can_settle; /* any() or all() of everything, which one element may decide */
    bool is_settled; /* by any thread */
    int64_t runs;    /* into which each result is split */
    char *partials;  /* a set of totals for each run, if there are several */
} Reducer;

static bool settles(Reducer *reducer, Pair set)
{
    const Totals *totals = &reducer->totals;
    if (memchr(set.first, !totals->identity[0].boolean, (size_t)totals->count))
        __atomic_store_n(&reducer->is_settled, true, __ATOMIC_RELAXED);
    return __atomic_load_n(&reducer->is_settled, __ATOMIC_RELAXED);
}

/* Accumulates `count` tiles from the cursor on, which stays on the last one. */
static void accumulate(Reducer *reducer, Worker *worker, int64_t count, Pair set)
{
    const Job *job = worker->job;
    const Totals *totals = &reducer->totals;
    totals_reset(totals, job, set);
    for (int64_t done = 0; done < count && !job_should_stop(job); done += LONGEST_CHAIN) {
        bool is_apart = done && totals->reduction <= REDUCE_PROD;
        Pair recent = is_apart ? worker_spare(worker, SPARE_RECENT) : set;
        if (is_apart)
            totals_reset(totals, job, recent);
        for (int64_t tile = done; tile < count && tile < done + LONGEST_CHAIN; tile++) {
            if (reducer->can_settle && settles(reducer, set))
                return;
            if (tile)
                cursor_advance(&worker->cursor, &job->tiling, &job->launch->layout);
            totals_absorb(totals, worker, recent);
        }
        if (is_apart)
            totals_join(totals, set, recent);
    }
}

static void seek(Worker *worker, int64_t tile)
{
    cursor_seek(&worker->cursor, &worker->job->tiling, &worker->job->launch->layout, tile);
}

static void reduce_whole_results(Worker *worker, int64_t begin, int64_t end, void *state)
{
    Reducer *reducer = state;
    const Job *job = worker->job;
    Pair set = worker_spare(worker, SPARE_TOTALS);
    seek(worker, begin * job->tiling.per_result);
    for (int64_t result = begin; result < end && !job_should_stop(job); result++) {
        if (result > begin)
            cursor_advance(&worker->cursor, &job->tiling, &job->launch->layout);
        accumulate(reducer, worker, job->tiling.per_result, set);
        totals_store(&reducer->totals, worker, set);
    }
}

static size_t partial_plane_bytes(const Reducer *reducer)
{
    return ((size_t)(reducer->totals.count - 1) | (GROUP_SIZE - 1)) * 8 + 8;
}

static Pair partial(const Reducer *reducer, int64_t number)
{
    char *planes = reducer->partials + (size_t)number * 2 * partial_plane_bytes(reducer);
    return (Pair){planes, planes + partial_plane_bytes(reducer)};
}

static void reduce_runs(Worker *worker, int64_t begin, int64_t end, void *state)
{
    Reducer *reducer = state;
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
                totals_join(&reducer->totals, partial(reducer, run), partial(reducer, run + gap));
        seek(&worker, result * job->tiling.per_result);
        totals_store(&reducer->totals, &worker, partial(reducer, first));
    }
}

/* More runs only as they get longer, since each costs a set of totals to join. */
static int64_t count_runs(const Job *job, int64_t results)
{
    if (job->work < 4 * WORK_OF_A_RUN)
        return 1;
    double runs = fmin(sqrt(job->work / WORK_OF_A_RUN), ENOUGH_TASKS) / (double)results;
    return (int64_t)fmin(2 * ceil(runs / 2 - 0.25), (double)job->tiling.per_result);
}

static bool run_in_parts(Context *context, Job *job, Reducer *reducer, int64_t results)
{
    Buffer *partials = buffer_allocate(context, (size_t)(results * reducer->runs) * 2 *
                                                    partial_plane_bytes(reducer));
    if (!partials)
        return false;
    reducer->partials = partials->data;
    bool done = job_run(context, job, results * reducer->runs, reduce_runs, reducer);
    if (done && job->launch->fault == FAULT_NONE)
        join_runs(reducer, job, results);
    buffer_release(partials);
    return done;
}

bool reduction_run(Context *context, Job *job)
{
    Reducer reducer;
    const Layout *layout = &job->launch->layout;
    totals_plan(&reducer.totals, job);
    reducer.is_settled = false;
    reducer.can_settle = job->tiling.count > 1 && reducer.totals.lane == LANE_BOOL &&
                         reducer.totals.reduction <= REDUCE_MIN && job->schedule->is_pure &&
                         layout->reduced == dims_all(layout->rank);
    int64_t results = job->tiling.count == 1 ? 1 : job->tiling.count / job->tiling.per_result;
    reducer.runs = count_runs(job, results);
    return reducer.runs > 1 ? run_in_parts(context, job, &reducer, results)
                            : job_run(context, job, results, reduce_whole_results, &reducer);
}
