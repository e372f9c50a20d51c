/* Scatters and masks. Each takes its scratch space before it writes, so that a base that is updated
 * in place stays whole if there is none. */
#include "gpu/kernel.h"
#include "gpu/kernel_text.h"
#include "gpu/routines.h"
#include "gpu/sketch.h"

static void add_order(Job *job, ScatterArguments *arguments, const Tensor *positions,
                      const Tensor *base)
{
    Entries entries = sort_positions(job, positions, base->count);
    arguments->sorted = entries.keys;
    arguments->indices = entries.indices;
}

static void scatter_add(Job *job, const char *text, ScatterArguments *arguments,
                        const Tensor *positions, const Tensor *base)
{
    if (base->dtype == DTYPE_INT64 || base->dtype == DTYPE_UINT64) {
        kernel_run(job, text, "add_atomically", positions->count, arguments);
        return;
    }
    int64_t chunks = positions->count / SCATTER_CHUNK;
    add_order(job, arguments, positions, base);
    arguments->totals = job_scratch(job, (size_t)chunks * TOTAL_SIZE);
    kernel_run(job, text, "total_chunks", chunks, arguments);
    kernel_run(job, text, "add_sorted", positions->count, arguments);
}

static void scatter_write(Job *job, const char *text, ScatterArguments *arguments,
                          const Tensor *positions, const Tensor *base)
{
    /* Owners are quicker than a sort, but cost memory and time in proportion to the base. */
    enum { SPARSE = 16 };
    bool may_clash = arguments->value_step != 0;
    if (may_clash && base->count / SPARSE > positions->count) {
        add_order(job, arguments, positions, base);
        kernel_run(job, text, "write_sorted", positions->count, arguments);
        return;
    }
    if (may_clash) {
        size_t size = (size_t)base->count * sizeof *arguments->owners;
        arguments->owners = job_scratch(job, size);
        job_clear(job, arguments->owners, size);
        kernel_run(job, text, "claim_positions", positions->count, arguments);
    }
    kernel_run(job, text, "write_owned", positions->count, arguments);
}

void gpu_scatter(Job *job, const RoutineCall *call)
{
    const Tensor *base = call->outputs[0], *positions = call->inputs[1], *values = call->inputs[2];
    if (positions->count == 0)
        return;
    KernelText source = kernel_text_for("scatter", base->dtype);
    ScatterArguments arguments = {tensor_data(base), tensor_data(positions), tensor_data(values),
                                  positions->count, values->count > 1};
    if (((const ScatterOptions *)call->options)->accumulate)
        scatter_add(job, source.text, &arguments, positions, base);
    else
        scatter_write(job, source.text, &arguments, positions, base);
}

void gpu_mask_count(Job *job, const RoutineCall *call)
{
    const Tensor *mask = call->inputs[0];
    Sketch sketch = {.layout = {1, {mask->count}, dim_bit(0)}};
    Planes truths = sketch_load(&sketch, DTYPE_BOOL, tensor_data(mask), (int64_t[]){1}, false);
    sketch_sum(&sketch, sketch_apply(&sketch, OP_TO_I64, truths, nullptr),
               tensor_data(call->outputs[0]), (int64_t[]){0});
    sketch_run(job, &sketch);
}

/* `all` has a row for each element of the mask, and `chosen` for each true one. */
static void move_rows(Job *job, const char *kernel, const Tensor *mask, const Tensor *all,
                      const Tensor *chosen)
{
    KernelText source = kernel_text_for("mask", chosen->dtype);
    int64_t words = pieces_of(mask->count, MASK_WORD);
    MaskArguments arguments = {.mask = tensor_data(mask),
                               .words = job_scratch(job, (size_t)words * sizeof(uint32_t)),
                               .ranks = job_scratch(job, (size_t)words * sizeof(int64_t)),
                               .all = tensor_data(all),
                               .chosen = tensor_data(chosen),
                               .length = mask->count,
                               .count = all->count,
                               .row = divisor_of(all->count / mask->count)};
    kernel_run(job, source.text, "pack_mask", words, &arguments);
    sum_running(job, arguments.ranks, DTYPE_INT64, 1, words, 1);
    kernel_run(job, source.text, kernel, pieces_of(all->count, MASK_RUN), &arguments);
}

void gpu_mask_select(Job *job, const RoutineCall *call)
{
    const Tensor *mask = call->inputs[0], *x = call->inputs[1];
    move_rows(job, x ? "select_rows" : "select_positions", mask, x ? x : mask, call->outputs[0]);
}

void gpu_mask_update(Job *job, const RoutineCall *call)
{
    move_rows(job, "update_rows", call->inputs[1], call->outputs[0], call->inputs[2]);
}
