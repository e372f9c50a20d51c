/* Fetching the coming tiles while this one is computed.
 *
 * Steps take turns, so left alone the processor waits on memory during loads and leaves it idle
 * during arithmetic; its own prefetcher does not run far enough ahead to bridge that. Instead each
 * step first asks for its share of the lines of a later tile. */
#include <stdlib.h>

#include "engine/cpu/executor/executor.h"

enum { CACHE_LINE = 64, TILES_AHEAD = 2 };

/* The lines of one operand's tile: runs of elements along whichever side is packed. */
typedef struct Runs {
    int slot, count;
    int64_t lines, first, spacing; /* the last two in bytes */
} Runs;

static Runs runs_of(const Job *job, const Step *step)
{
    const Tiling *tiling = &job->tiling;
    const int64_t *strides = job->launch->layout.operands[step->slot].strides;
    int64_t along = strides[tiling->column_axis],
            across = tiling->rows > 1 ? strides[tiling->row_axis] : 0;
    int length = tiling->width, count = across ? tiling->rows : 1;
    if (across == along * length) {
        length *= count;
        count = 1;
    } else if (across && (!along || llabs(across) < llabs(along))) {
        int64_t packed = across;
        across = along;
        along = packed;
        length = tiling->rows;
        count = across ? tiling->width : 1;
    }
    const Cut *fastest = &tiling->cuts[tiling->rank - 1];
    while (fastest > tiling->cuts && fastest->count == 1)
        fastest--;
    int64_t size = step->element_size, advance = fastest->extent * strides[fastest->axis] * size;
    int64_t bytes = length * llabs(along) * size;
    bool worthwhile = advance != 0 && llabs(along) * size <= CACHE_LINE;
    /* A run that straddles lines shares its first with the tile before, so aim at their ends. */
    int64_t first = TILES_AHEAD * advance + (along < 0 ? -bytes : CACHE_LINE - 1);
    return (Runs){step->slot, count, worthwhile ? (bytes + CACHE_LINE - 1) / CACHE_LINE : 0, first,
                  across * size};
}

void prefetch_plan(Job *job)
{
    const Schedule *schedule = job->schedule;
    Runs runs[MAX_OPERANDS];
    int operands = 0;
    for (int index = schedule->uniform_count; index < schedule->step_count; index++) {
        const Step *step = &schedule->steps[index];
        if (step->action != ACTION_LOAD && step->action != ACTION_STORE)
            continue;
        /* A result in one run is streamed, or the processor sees it coming. */
        runs[operands] = runs_of(job, step);
        operands += step->action == ACTION_LOAD || runs[operands].count > 1;
    }
    /* The operands take turns, since memory serves several streams faster than one. */
    for (int turn = 0, before = -1; before < job->line_count; turn++) {
        before = job->line_count;
        for (const Runs *own = runs; own < runs + operands && job->line_count < MOST_LINES; own++)
            if (turn < own->lines * own->count)
                job->lines[job->line_count++] = (Line){
                    own->first + turn / own->lines * own->spacing + turn % own->lines * CACHE_LINE,
                    own->slot};
    }
    int steps = schedule->step_count - schedule->uniform_count;
    job->lines_per_step = (job->line_count + steps - 1) / steps;
}

void prefetch_begin(Prefetcher *prefetcher, const Worker *worker)
{
    const Job *job = worker->job;
    const Layout *layout = &job->launch->layout;
    prefetcher->next = 0;
    for (int slot = 0; slot < layout->operand_count; slot++)
        if (job->schedule->element_sizes[slot])
            prefetcher->corners[slot] =
                layout->operands[slot].data +
                worker->cursor.offsets[slot] * job->schedule->element_sizes[slot];
}

void prefetch_share(Prefetcher *prefetcher, const Job *job)
{
    const Line *line = job->lines + prefetcher->next;
    int left = job->line_count - prefetcher->next;
    int count = left < job->lines_per_step ? left : job->lines_per_step;
    prefetcher->next += count;
    for (const Line *end = line + count; line < end; line++)
        prefetch_from(prefetcher->corners[line->slot], line->offset);
}
