/* Shares a launch's tiles among threads. */
#include "engine/cpu/executor/executor.h"

#include <omp.h>

#include "engine/core/memory.h"
#include "engine/core/resources.h"

enum {
    /* More than this does not stay in the caches: it is fetched early and written past them. */
    CACHED_BYTES = 24 << 20,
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
    return scratch != NULL;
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
    (void)state;
    const Job *job = worker->job;
    cursor_seek(&worker->cursor, &job->tiling, &job->launch->layout, begin);
    for (int64_t tile = begin; tile < end && !job_should_stop(job); tile++) {
        worker_run_tile(worker);
        cursor_advance(&worker->cursor, &job->tiling, &job->launch->layout);
    }
}

static bool map_only_tile(Context *context, Job *job)
{
    Worker worker;
    if (!reserve_scratch(context, job, 1))
        return false;
    worker_begin(&worker, job, 0);
    cursor_seek(&worker.cursor, &job->tiling, &job->launch->layout, 0);
    worker_run_tile(&worker);
    return true;
}

/* Folding a short row takes longer than loading its tile turned, after which each lane has a
 * result. The dearer the fold, the longer a row may be and count as short. */
static void turn_short_rows(Layout *layout, Reduction reduction)
{
    int short_row = reduction >= REDUCE_ARGMAX ? 48 : 7;
    int inner = layout->rank - 1, outer = inner - 1;
    if (outer < 0 || layout->reduced >> outer != 2 || layout->shape[inner] > short_row ||
        layout->shape[outer] < 2 * GROUP_SIZE)
        return;
    int64_t size = layout->shape[inner];
    layout->shape[inner] = layout->shape[outer];
    layout->shape[outer] = size;
    layout->reduced ^= dim_bit(inner) | dim_bit(outer);
    for (int slot = 0; slot < layout->operand_count; slot++) {
        int64_t *strides = layout->operands[slot].strides, stride = strides[inner];
        strides[inner] = strides[outer];
        strides[outer] = stride;
    }
}

static void plan_job(Job *job)
{
    const Schedule *schedule = job->schedule;
    const Layout *layout = &job->launch->layout;
    int64_t count = 1;
    for (int axis = 0; axis < layout->rank; axis++)
        count *= layout->shape[axis];
    bool uncached = count > CACHED_BYTES / 1024 &&
                    (double)count * (schedule->load_size + schedule->store_size) > CACHED_BYTES;
    int block = schedule->block;
    while (uncached && block > SMALLEST_FETCHED && block * schedule->load_size > TILE_FETCH_BYTES)
        block /= 2;
    tiling_choose(&job->tiling, layout, block);
    job->work = (double)count * job->launch->program->cost / 2;
    job->streaming =
        uncached && !job->launch->in_place && (double)count * schedule->store_size > CACHED_BYTES;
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
    if (job.schedule->reduction)
        turn_short_rows(&launch->layout, job.schedule->reduction->reduction);
    plan_job(&job);
    if (job.schedule->reduction)
        return reduction_run(context, &job);
    if (job.tiling.count == 1)
        return map_only_tile(context, &job);
    return job_run(context, &job, job.tiling.count, map_tiles, NULL);
}
