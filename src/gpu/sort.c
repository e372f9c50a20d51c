/* Sorting and searching. */
#include "gpu/kernel.h"
#include "gpu/kernel_text.h"
#include "gpu/routines.h"

static Entries entries_new(Job *job, int64_t count, Dtype dtype, bool with_indices)
{
    return (Entries){job_scratch(job, (size_t)(count * dtype_size(dtype))),
                     with_indices ? job_scratch(job, (size_t)count * sizeof(uint32_t)) : nullptr};
}

/* Takes the elements, their shape and the direction from `arguments`. Keys differ only in their
 * lowest `bits`. */
static Entries sort_rows(Job *job, SortArguments arguments, Dtype dtype, uint32_t bits,
                         bool with_indices)
{
    KernelText source = kernel_text_for("sort", dtype);
    int64_t count = arguments.rows * arguments.length;
    arguments.to = entries_new(job, count, dtype, with_indices);
    if (arguments.length <= SHORT_ROW) {
        arguments.shift = bits_for(arguments.length);
        kernel_launch(job, kernel_find(job, source.text, "sort_short_rows"),
                      pieces_of(arguments.rows << arguments.shift, SHORT_ROW), &arguments);
        return arguments.to;
    }
    arguments.tiles = (uint32_t)pieces_of(arguments.length, SORT_TILE);
    int64_t threads = arguments.rows * arguments.tiles * BLOCK;
    arguments.counts = job_scratch(job, (size_t)threads * sizeof *arguments.counts);
    arguments.from = entries_new(job, count, dtype, with_indices);
    do {
        kernel_run(job, source.text, "count_digits", threads, &arguments);
        sum_running(job, arguments.counts, DTYPE_UINT32, arguments.rows, arguments.tiles, BLOCK);
        kernel_run(job, source.text, "move_by_digit", threads, &arguments);
        Entries spent = arguments.from;
        arguments.from = arguments.to;
        arguments.to = spent;
        arguments.elements = nullptr;
        arguments.shift += DIGIT_BITS;
    } while (arguments.shift < bits);
    return arguments.from;
}

/* As unsigned integers, they are their own keys. */
Entries sort_positions(Job *job, const Tensor *positions, int64_t bound)
{
    SortArguments arguments = {tensor_data(positions), .rows = 1, .length = positions->count};
    return sort_rows(job, arguments, DTYPE_UINT64, bits_for(bound), true);
}

void gpu_sort(Job *job, const RoutineCall *call)
{
    const SortOptions *options = call->options;
    const Tensor *x = call->inputs[0], *output = call->outputs[0];
    SortArguments rows = {tensor_data(x), .rows = x->count / row_length(x), .length = row_length(x),
                          .flip = options->descending ? UINT64_MAX : 0};
    StretchArguments arguments = {
        .entries = sort_rows(job, rows, x->dtype, 8 * dtype_size(x->dtype), options->indices),
        .output = tensor_data(output),
        .count = output->count,
        .length = rows.length,
        .first = options->first,
        .flip = rows.flip,
        .stretch = divisor_of(output->count / rows.rows),
    };
    kernel_run(job, kernel_text_for("sort", x->dtype).text, "take_stretch", output->count,
               &arguments);
}

void gpu_search(Job *job, const RoutineCall *call)
{
    const Tensor *sorted = call->inputs[0], *values = call->inputs[1];
    SearchArguments arguments = {
        .sorted = tensor_data(sorted),
        .values = tensor_data(values),
        .output = tensor_data(call->outputs[0]),
        .count = values->count,
        .length = row_length(sorted),
        .right = ((const SearchOptions *)call->options)->right,
        .values_in_row = divisor_of(values->count / (sorted->count / row_length(sorted))),
    };
    kernel_run(job, kernel_text_for("sort", sorted->dtype).text, "search", values->count,
               &arguments);
}
