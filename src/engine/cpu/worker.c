/* Runs a program's steps on one tile. */
#include <string.h>

#include "engine/cpu/executor.h"

Tile worker_tile(const Worker *worker, int slot, int size)
{
    const Job *job = worker->job;
    const Operand *operand = &job->launch->layout.operands[slot];
    Tile tile = {size ? operand->data + worker->cursor.offsets[slot] * size : NULL,
                 worker->cursor.rows, worker->cursor.width, 0,
                 operand->strides[job->tiling.column_axis]};
    if (tile.rows > 1) {
        tile.row_stride = operand->strides[job->tiling.row_axis];
        if (tile.row_stride == tile.width * tile.stride) {
            tile.width *= tile.rows;
            tile.rows = 1;
        }
    }
    return tile;
}

static bool is_one_run(const Tile *tile)
{
    return tile->rows == 1 && tile->stride == 1;
}

/* Whether kernels may work on the tensor's own memory: they read and write whole groups. */
static bool serves_as_plane(const Step *step, const Tile *tile)
{
    return step->native && is_one_run(tile) && tile->width % GROUP_SIZE == 0;
}

static void *go_home(Worker *worker, int plane)
{
    return worker->planes[plane] = worker->homes + worker->job->schedule->homes[plane];
}

/* The step's result planes, with the group that `count` leaves unfinished set to zeros. */
static Pair padded_results(Worker *worker, const Step *step, int count)
{
    void *planes[2] = {NULL, NULL};
    for (int part = 0; part < 2 && step->wiring.out[part] != NO_PLANE; part++) {
        char *plane = planes[part] = go_home(worker, step->wiring.out[part]);
        if (count % GROUP_SIZE == 0)
            continue;
        char *tail = plane + count / GROUP_SIZE * GROUP_SIZE * step->plane_size;
        memset(tail, 0, 64); /* planes have a spare line at their end */
        if (step->plane_size == 8)
            memset(tail + 64, 0, 64);
    }
    return (Pair){planes[0], planes[1]};
}

static void load(Worker *worker, const Step *step, int count)
{
    Tile tile = worker_tile(worker, step->slot, step->element_size);
    /* In place, a store could change a plane that another store has yet to read. */
    if (serves_as_plane(step, &tile) && !worker->job->launch->in_place) {
        worker->planes[step->wiring.out[0]] = tile.data;
        return;
    }
    Pair planes = padded_results(worker, step, count);
    step->move(&tile, planes.first, planes.second);
}

static void store(Worker *worker, const Step *step)
{
    const Job *job = worker->job;
    Tile tile = worker_tile(worker, step->slot, step->element_size);
    void *real = worker->planes[step->wiring.in[0]];
    void *imag = step->wiring.in[1] == NO_PLANE ? NULL : worker->planes[step->wiring.in[1]];
    if (real == tile.data)
        return;
    if (!job->streaming || !is_one_run(&tile)) {
        step->move(&tile, real, imag);
        return;
    }
    char *target = tile.data;
    tile.data = step->native ? real : worker->spare;
    if (!step->native)
        step->move(&tile, real, imag);
    job->schedule->moves->stream(target, tile.data, (size_t)(tile.width * step->element_size));
}

/* Points the planes that end in a tensor at that tensor, so that storing them costs nothing. */
static void aim_results(Worker *worker)
{
    const Schedule *schedule = worker->job->schedule;
    for (int index = schedule->step_count - 1; index >= 0; index--) {
        const Step *step = &schedule->steps[index];
        if (step->action != ACTION_STORE)
            return;
        if (!step->direct)
            continue;
        Tile tile = worker_tile(worker, step->slot, step->element_size);
        if (serves_as_plane(step, &tile))
            worker->planes[step->wiring.in[0]] = tile.data;
        else
            go_home(worker, step->wiring.in[0]);
    }
}

static void run_rare_step(Worker *worker, const Step *step, int count)
{
    Launch *launch = worker->job->launch;
    const Operand *operand = &launch->layout.operands[step->slot];
    if (step->action == ACTION_CHECK) {
        if (memchr(worker->planes[step->wiring.in[0]], 1, (size_t)count))
            __atomic_store_n(&launch->fault, step->fault, __ATOMIC_RELAXED);
        return;
    }
    Pair planes = padded_results(worker, step, count);
    if (step->action == ACTION_GATHER) {
        step->gather(operand->data, worker->planes[step->wiring.in[0]], count, planes.first,
                     planes.second);
        return;
    }
    Tile tile = worker_tile(worker, step->slot, 0);
    int64_t origin = operand->origin + worker->cursor.offsets[step->slot];
    worker->job->schedule->moves->enumerate(&tile, origin, planes.first);
}

void worker_run_tile(Worker *worker)
{
    const Job *job = worker->job;
    const Schedule *schedule = job->schedule;
    int count = worker->cursor.rows * worker->cursor.width;
    if (!job->streaming && !job->launch->in_place &&
        job->tiling.rows * job->tiling.width >= GROUP_SIZE)
        aim_results(worker);
    Prefetcher prefetcher;
    if (job->line_count)
        prefetch_begin(&prefetcher, worker);
    const Step *end = schedule->steps + schedule->step_count;
    for (const Step *step = schedule->steps + schedule->uniform_count; step < end; step++) {
        if (job->line_count)
            prefetch_share(&prefetcher, job);
        if (step->action == ACTION_APPLY)
            step->kernel(worker->planes, &step->wiring, count);
        else if (step->action == ACTION_LOAD)
            load(worker, step, count);
        else if (step->action == ACTION_STORE)
            store(worker, step);
        else
            run_rare_step(worker, step, count);
    }
}

/* Computes one element of each result, and spreads it over a tile. */
static void run_uniform_step(Worker *worker, const Step *step)
{
    const Job *job = worker->job;
    const Launch *launch = job->launch;
    const int16_t *out = step->wiring.out;
    if (step->action == ACTION_CHECK) {
        run_rare_step(worker, step, 1);
        return;
    }
    void *first = worker->planes[out[0]],
         *second = out[1] == NO_PLANE ? NULL : worker->planes[out[1]];
    switch (step->action) {
    case ACTION_APPLY: step->kernel(worker->planes, &step->wiring, 1); break;
    case ACTION_CONSTANT: memcpy(first, &launch->constants[step->slot], sizeof(Constant)); break;
    case ACTION_POSITION: *(int64_t *)first = launch->layout.operands[step->slot].origin; break;
    case ACTION_LOAD:
        step->move(&(Tile){launch->layout.operands[step->slot].data, 1, 1, 0, 0}, first, second);
        break;
    default: memset(first, 0, sizeof(Constant)); break;
    }
    int count = job->tiling.rows * job->tiling.width;
    job->schedule->moves->spread(first, step->plane_size, count);
    if (second)
        job->schedule->moves->spread(second, step->plane_size, count);
}

void worker_begin(Worker *worker, const Job *job, int thread)
{
    const Schedule *schedule = job->schedule;
    worker->job = job;
    worker->spare = job->scratch + (size_t)thread * job->scratch_size;
    worker->homes = worker->spare + SPARE_BYTES;
    worker->planes = (void **)(worker->homes + schedule->plane_bytes);
    for (int plane = 0; plane < job->launch->program->plane_count; plane++)
        go_home(worker, plane);
    for (int index = 0; index < schedule->uniform_count; index++)
        run_uniform_step(worker, &schedule->steps[index]);
}
