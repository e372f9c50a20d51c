/* Shares a launch's tiles among threads. */
#include "engine/cpu/executor/executor.h"

#include <omp.h>

#include "engine/core/memory.h"
#include "engine/core/resources.h"

enum {
    /* More than this does not stay in the caches. It is then fetched early, which otherwise only
     * costs time, and a result that is a good part of it is written past them. */
    CACHED_BYTES = 32 << 20,
    STREAMED_BYTES = 12 << 20,
    /* Fetching more than this for one tile overfills the processor's queue of misses. */
    TILE_FETCH_BYTES = 6 << 10,
    SMALLEST_FETCHED = 128, /* elements; below this, the steps' own cost is the greater loss */
};

/* One allocation serves every launch, as most are too small to pay for their own. */
static bool reserve_scratch(Context *context, Job *job, int threads)
{
    static char *scratch;
    static size_t capacity;
    size_t pointers = (size_t)job->launch->program->plane_count * sizeof(void *);
    job->scratch_size = SPARE_BYTES + job->schedule->plane_bytes + (pointers | 63) + 65;
    size_t size = (size_t)threads * job->scratch_size;
    if (size > capacity) {
        free(scratch);
        scratch = pool_take_fresh(context, 2 * size);
        capacity = scratch ? 2 * size : 0;
    }
    job->scratch = scratch;
    return scratch != nullptr;
}

bool job_should_stop(const Job *job)
{
    return __atomic_load_n(&job->launch->fault, __ATOMIC_RELAXED) != FAULT_NONE ||
           (interrupt_requested && !job->launch->in_place);
}

static void work(const Job *job, int thread, int64_t begin, int64_t end, Task *task, void *state)
{
    Worker worker;
    worker_begin(&worker, job, thread);
    if (begin < end)
        task(&worker, begin, end, state);
    if (job->streaming)
        job->schedule->moves->finish_streaming();
}

bool job_run(Context *context, Job *job, int64_t count, Task *task, void *state)
{
    int threads = count == 1 ? 1 : resources_threads(context, job->work);
    if (!reserve_scratch(context, job, threads))
        return false;
    if (threads == 1) {
        work(job, 0, 0, count, task, state);
    } else {
        /* Equal stretches, so that each thread finds in its cache what it wrote last time. */
#pragma omp parallel num_threads(threads)
        {
            int thread = omp_get_thread_num(), team = omp_get_num_threads();
            work(job, thread, count * thread / team, count * (thread + 1) / team, task, state);
        }
    }
    return job->launch->in_place || !context_interrupted(context);
}

static void map_tiles(Worker *worker, int64_t begin, int64_t end, void *state)
{
    const Job *job = worker->job;
    bool copying = *(bool *)state;
    cursor_seek(&worker->cursor, &job->tiling, &job->launch->layout, begin);
    for (int64_t tile = begin; tile < end && !job_should_stop(job); tile++) {
        worker->has_slack = tile + 2 < end; /* the next may be short, but not the next two */
        (copying ? copy_tile : worker_run_tile)(worker);
        cursor_advance(&worker->cursor, &job->tiling, &job->launch->layout);
    }
}

static bool map_only_tile(Context *context, Job *job, bool copying)
{
    Worker worker;
    if (!reserve_scratch(context, job, 1))
        return false;
    worker_begin(&worker, job, 0);
    cursor_seek(&worker.cursor, &job->tiling, &job->launch->layout, 0);
    (copying ? copy_tile : worker_run_tile)(&worker);
    return true;
}

static void survey_operands(Job *job)
{
    const Layout *layout = &job->launch->layout;
    const Tiling *tiling = &job->tiling;
    int inner = layout->rank - 1;
    bool in_order = tiling->rows == 1 ||
                    (tiling->row_axis == inner - 1 && tiling->width == layout->shape[inner]);
    for (int slot = 0; slot < layout->operand_count; slot++) {
        const int64_t *strides = layout->operands[slot].strides;
        job->ends[slot] = 1;
        job->flat[slot] = in_order && tiling->rows * tiling->width >= GROUP_SIZE;
        for (int axis = inner; axis >= 0; axis--) {
            job->flat[slot] &= strides[axis] == job->ends[slot];
            job->ends[slot] += (layout->shape[axis] - 1) * greatest_of(strides[axis], 0);
        }
    }
}

/* The bytes of some operands that the job touches. What is broadcast counts once. */
static double traffic(const Job *job, int first, int end)
{
    const Layout *layout = &job->launch->layout;
    double total = 0;
    for (int slot = first; slot < end && slot < layout->operand_count; slot++) {
        double bytes = job->schedule->element_sizes[slot];
        for (int axis = 0; axis < layout->rank; axis++)
            bytes *= layout->operands[slot].strides[axis] ? (double)layout->shape[axis] : 1;
        total += bytes;
    }
    return total;
}

static void plan_job(Job *job)
{
    const Schedule *schedule = job->schedule;
    const Layout *layout = &job->launch->layout;
    int64_t count = 1;
    for (int axis = 0; axis < layout->rank; axis++)
        count *= layout->shape[axis];
    double read = 0, written = 0;
    if (count > CACHED_BYTES / 1024) {
        read = traffic(job, 0, schedule->first_result);
        written = traffic(job, schedule->first_result, MAX_OPERANDS);
    }
    bool uncached = read + written > CACHED_BYTES;
    int block = schedule->block;
    while (uncached && block > SMALLEST_FETCHED && block * read > TILE_FETCH_BYTES * (double)count)
        block /= 2;
    tiling_choose(&job->tiling, layout, block, block);
    if (job->tiling.count > 1)
        survey_operands(job);
    job->work = (double)count * job->launch->program->cost / 2;
    job->streaming = !job->launch->in_place && uncached && written > STREAMED_BYTES;
    job->line_count = 0;
    if (uncached)
        prefetch_plan(job);
}

bool executor_launch(Context *context, Launch *launch)
{
    Job job;
    job.launch = launch;
    job.schedule = (const Schedule *)launch->program->for_cpu;
    if (!job.schedule && !(job.schedule = schedule_program(context, launch->program)))
        return false;
    plan_job(&job);
    if (job.schedule->reduction)
        return reduction_run(context, &job);
    bool copying = copy_suits(&job);
    if (job.tiling.count == 1)
        return map_only_tile(context, &job, copying);
    if (copying)
        tiling_choose(&job.tiling, &launch->layout, LARGEST_TILE, LARGEST_TILE);
    return job_run(context, &job, job.tiling.count, map_tiles, &copying);
}
