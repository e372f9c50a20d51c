/* Runs a program's steps on one tile. */
#include <string.h>

#include "engine/cpu/executor/executor.h"

Tile worker_tile(const Worker *worker, int slot, int size)
{
    const Job *job = worker->job;
    const Operand *operand = &job->launch->layout.operands[slot];
    return (Tile){size ? operand->data + worker->cursor.offsets[slot] * size : nullptr,
                  worker->cursor.rows, worker->cursor.width,
                  worker->cursor.rows > 1 ? operand->strides[job->tiling.row_axis] : 0,
                  operand->strides[job->tiling.column_axis]};
}

/* Where the step's tile begins, if it is one packed run of elements; otherwise null. */
static inline char *packed_run(const Worker *worker, const Step *step)
{
    const Job *job = worker->job;
    const Cursor *cursor = &worker->cursor;
    const Operand *operand = &job->launch->layout.operands[step->slot];
    if ((operand->strides[job->tiling.column_axis] != 1 && cursor->width > 1) ||
        (cursor->rows > 1 && operand->strides[job->tiling.row_axis] != cursor->width))
        return nullptr;
    return operand->data + cursor->offsets[step->slot] * step->element_size;
}

static inline void *go_home(Worker *worker, int plane)
{
    if (plane == NO_PLANE)
        return nullptr;
    return worker->planes[plane] = worker->homes + worker->job->schedule->homes[plane];
}

static inline bool can_read_groups(const Worker *worker, int slot, int count)
{
    const Job *job = worker->job;
    return count % GROUP_SIZE == 0 ||
           (job->tiling.count > 1 &&
            worker->cursor.offsets[slot] + count + GROUP_SIZE <= job->ends[slot]);
}

static inline bool can_write_groups(const Worker *worker, int slot, int count)
{
    return count % GROUP_SIZE == 0 || (worker->has_slack && worker->job->flat[slot]);
}

/* Where they can, kernels work on the tensors' own memory. */
static inline void load(Worker *worker, const Step *step, int count)
{
    char *run = packed_run(worker, step);
    if (run && step->native && can_read_groups(worker, step->slot, count)) {
        worker->planes[step->wiring.out[0]] = run;
        return;
    }
    void *real = go_home(worker, step->wiring.out[0]), *imag = go_home(worker, step->wiring.out[1]);
    if (run) {
        step->move_run(run, count, real, imag);
    } else {
        Tile tile = worker_tile(worker, step->slot, step->element_size);
        step->move(&tile, real, imag);
    }
}

static inline void store(Worker *worker, const Step *step, int count)
{
    const Job *job = worker->job;
    char *run = packed_run(worker, step);
    void *real = worker->planes[step->wiring.in[0]];
    void *imag = step->wiring.in[1] == NO_PLANE ? nullptr : worker->planes[step->wiring.in[1]];
    if (!run) {
        Tile tile = worker_tile(worker, step->slot, step->element_size);
        step->move(&tile, real, imag);
    } else if (job->streaming) {
        void *elements = step->native ? real : worker_spare(worker, SPARE_STAGING).first;
        if (!step->native)
            step->move_run(elements, count, real, imag);
        job->schedule->moves->stream(run, elements, (size_t)count * step->element_size);
    } else if (real != run) {
        step->move_run(run, count, real, imag);
    }
}

/* Points the planes that end in a tensor at that tensor, so that storing them costs nothing. */
static void aim_results(Worker *worker, int count)
{
    const Schedule *schedule = worker->job->schedule;
    for (int index = schedule->first_store; index < schedule->step_count; index++) {
        const Step *step = &schedule->steps[index];
        bool fits = step->direct && can_write_groups(worker, step->slot, count);
        char *run = fits ? packed_run(worker, step) : nullptr;
        if (run)
            worker->planes[step->wiring.in[0]] = run;
        else if (step->direct)
            go_home(worker, step->wiring.in[0]);
    }
}

static void gather(Worker *worker, const Step *step)
{
    const Operand *operands = worker->job->launch->layout.operands;
    const Wiring *wiring = &step->wiring;
    Tile bases = {operands[step->slot].data, 1, worker->cursor.rows * worker->cursor.width};
    if (step->bases_slot >= 0) {
        int64_t first =
            operands[step->bases_slot].origin + worker->cursor.offsets[step->bases_slot];
        bases = worker_tile(worker, step->bases_slot, 0);
        bases.data = operands[step->slot].data + first * step->element_size;
    }
    Tile offsets = step->offsets_slot >= 0
                       ? worker_tile(worker, step->offsets_slot, sizeof(int64_t))
                       : (Tile){worker->planes[wiring->in[0]], .row_stride = bases.width, 1};
    step->gather(&bases, &offsets, worker->planes[wiring->out[0]],
                 wiring->out[1] == NO_PLANE ? nullptr : worker->planes[wiring->out[1]]);
}

static void run_rare_step(Worker *worker, const Step *step, int count)
{
    Launch *launch = worker->job->launch;
    const Operand *operand = &launch->layout.operands[step->slot];
    const Wiring *wiring = &step->wiring;
    if (step->action == ACTION_CHECK) {
        if (memchr(worker->planes[wiring->in[0]], 1, (size_t)count))
            __atomic_store_n(&launch->fault, step->fault, __ATOMIC_RELAXED);
    } else if (step->action == ACTION_GATHER) {
        gather(worker, step);
    } else {
        Tile tile = worker_tile(worker, step->slot, 0);
        int64_t origin = operand->origin + worker->cursor.offsets[step->slot];
        worker->job->schedule->moves->enumerate(&tile, origin, worker->planes[wiring->out[0]]);
    }
}

void worker_run_tile(Worker *worker)
{
    const Job *job = worker->job;
    const Schedule *schedule = job->schedule;
    int count = worker->cursor.rows * worker->cursor.width;
    /* In place, a result would land on an input that is still needed. */
    if (!job->streaming && !job->launch->in_place &&
        (count % GROUP_SIZE == 0 || job->tiling.count > 1))
        aim_results(worker, count);
    Prefetcher prefetcher;
    bool prefetching = job->line_count > 0;
    if (prefetching)
        prefetch_begin(&prefetcher, worker);
    const Step *end = schedule->steps + schedule->step_count;
    for (const Step *step = schedule->steps + schedule->uniform_count; step < end; step++) {
        if (prefetching)
            prefetch_share(&prefetcher, job);
        if (step->action == ACTION_APPLY)
            step->kernel(worker->planes, &step->wiring, count);
        else if (step->action == ACTION_LOAD)
            load(worker, step, count);
        else if (step->action == ACTION_STORE)
            store(worker, step, count);
        else
            run_rare_step(worker, step, count);
    }
}

/* Computes one element of each result, and spreads it over a tile of `count`. */
static inline void run_uniform_step(Worker *worker, const Step *step, int count)
{
    const Launch *launch = worker->job->launch;
    const Operand *operand = &launch->layout.operands[step->slot];
    const int16_t *out = step->wiring.out;
    if (step->action == ACTION_CHECK) {
        run_rare_step(worker, step, 1);
        return;
    }
    if (step->instruction->action == ACTION_PAIRED) { /* it does its own spreading */
        step->kernel(worker->planes, &step->wiring, count);
        return;
    }
    void *first = worker->planes[out[0]],
         *second = out[1] == NO_PLANE ? nullptr : worker->planes[out[1]];
    Constant value = {.u64 = 0};
    if (step->action == ACTION_CONSTANT) {
        value = launch->constants[step->slot];
    } else if (step->action == ACTION_POSITION) {
        value.i64 = operand->origin;
    } else if (step->action != ACTION_ZERO) {
        if (step->action == ACTION_APPLY)
            step->kernel(worker->planes, &step->wiring, 1);
        else
            step->move_run(operand->data, 1, first, second);
        if (count == 1)
            return;
        memcpy(&value, first, sizeof value);
    }
    worker->job->schedule->moves->fill(first, &value, step->plane_size, count);
    if (second) {
        memcpy(&value, second, sizeof value);
        worker->job->schedule->moves->fill(second, &value, step->plane_size, count);
    }
}

void worker_begin(Worker *worker, const Job *job, int thread)
{
    const Schedule *schedule = job->schedule;
    char *homes = job->scratch + (size_t)thread * job->scratch_size + SPARE_BYTES;
    void **planes = (void **)(homes + schedule->plane_bytes);
    worker->job = job;
    worker->has_slack = false;
    worker->homes = homes;
    worker->planes = planes;
    const int *offsets = schedule->homes;
    for (int plane = job->launch->program->plane_count - 1; plane >= 0; plane--)
        planes[plane] = homes + offsets[plane];
    int count = job->tiling.rows * job->tiling.width, group = (int)least_of(count, GROUP_SIZE);
    for (const Step *step = schedule->steps; step < schedule->steps + schedule->uniform_count;
         step++)
        run_uniform_step(worker, step, step->is_still ? group : count);
}
