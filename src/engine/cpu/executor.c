/* Shares a launch's tiles among threads. */
#include "engine/cpu/executor.h"

#include <omp.h>

#include "engine/core/memory.h"
#include "engine/core/resources.h"

enum {
    TILES_PER_TASK = 32,
    /* A result larger than this would not stay in the caches, so it is written past them. */
    STREAMING_BYTES = 24 << 20,
};

/* One allocation serves every launch, as most are too small to pay for their own. */
static char *reserve_scratch(Context *context, size_t size)
{
    static char *scratch;
    static size_t capacity;
    if (size > capacity) {
        free(scratch);
        scratch = pool_take_fresh(context, 2 * size);
        capacity = scratch ? 2 * size : 0;
    }
    return scratch;
}

bool job_should_stop(const Job *job)
{
    return __atomic_load_n(&job->launch->fault, __ATOMIC_RELAXED) != FAULT_NONE ||
           (interrupt_requested && !job->launch->in_place);
}

static double element_count(const Job *job)
{
    return (double)job->tiling.count * job->tiling.rows * job->tiling.width;
}

/* Threads take runs of tasks as they come free, each a share of what is left. */
static void run_in_parallel(const Job *job, int threads, int64_t count, Task *task, void *state)
{
#pragma omp parallel num_threads(threads)
    {
        Worker worker;
        worker_begin(&worker, job, omp_get_thread_num());
#pragma omp for schedule(static) nowait
        for (int64_t number = 0; number < count; number++)
            if (!job_should_stop(job))
                task(&worker, number, state);
        if (job->streaming)
            job->schedule->moves->finish_streaming();
    }
}

bool job_run(Context *context, Job *job, int64_t count, Task *task, void *state)
{
    const Program *program = job->launch->program;
    int threads =
        count == 1 ? 1 : resources_threads(context, element_count(job) * program->cost / 2);
    size_t pointers = ((size_t)program->plane_count * sizeof(void *) + 63) / 64 * 64;
    job->scratch_size = SPARE_BYTES + job->schedule->plane_bytes + pointers + 64;
    job->scratch = reserve_scratch(context, (size_t)threads * job->scratch_size);
    if (!job->scratch)
        return false;
    if (threads > 1) {
        run_in_parallel(job, threads, count, task, state);
    } else {
        Worker worker;
        worker_begin(&worker, job, 0);
        for (int64_t number = 0; number < count && !job_should_stop(job); number++)
            task(&worker, number, state);
        if (job->streaming)
            job->schedule->moves->finish_streaming();
    }
    return job->launch->in_place || !context_interrupted(context);
}

static void map_tiles(Worker *worker, int64_t number, void *state)
{
    (void)state;
    const Tiling *tiling = &worker->job->tiling;
    const Layout *layout = &worker->job->launch->layout;
    int64_t tile = number * TILES_PER_TASK, end = tile + TILES_PER_TASK;
    cursor_seek(&worker->cursor, tiling, layout, tile);
    worker_run_tile(worker);
    while (++tile < end && tile < tiling->count) {
        cursor_advance(&worker->cursor, tiling, layout);
        worker_run_tile(worker);
    }
}

bool executor_launch(Context *context, Launch *launch)
{
    Job job;
    job.launch = launch;
    job.schedule = schedule_of(context, launch->program);
    if (!job.schedule)
        return false;
    tiling_choose(&job.tiling, &launch->layout, job.schedule->block);
    job.prefetching = job.streaming = false;
    if (job.schedule->reduction)
        return reduction_run(context, &job);
    const Step *last = &job.schedule->steps[job.schedule->step_count - 1];
    job.streaming = !launch->in_place && element_count(&job) * last->element_size > STREAMING_BYTES;
    int64_t tasks = (job.tiling.count + TILES_PER_TASK - 1) / TILES_PER_TASK;
    return job_run(context, &job, tasks, map_tiles, NULL);
}
