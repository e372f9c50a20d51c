/* Sorting and searching. */
#include "gpu/kernel.h"
#include "gpu/kernel_text.h"
#include "gpu/routines.h"

Entry *sort_entries(Job *job, const Tensor *x, int64_t length, bool descending)
{
    KernelText source = kernel_text_for("sort", x->dtype);
    size_t size = (size_t)x->count * sizeof(Entry);
    Entry *spare = length > SORT_RUN ? job_scratch(job, size) : nullptr;
    int64_t runs = pieces_of(length, SORT_RUN);
    SortArguments arguments = {.elements = tensor_data(x),
                               .to = job_scratch(job, size),
                               .count = x->count / length * runs,
                               .length = length,
                               .runs = divisor_of(runs),
                               .flip = descending ? UINT64_MAX : 0};
    kernel_run(job, source.text, "sort_runs", arguments.count, &arguments);
    for (arguments.merged = SORT_RUN; arguments.merged < length; arguments.merged *= 2) {
        Entry *sorted = arguments.to;
        arguments.from = sorted;
        arguments.to = spare;
        spare = sorted;
        kernel_run(job, source.text, "merge_runs", arguments.count, &arguments);
    }
    return arguments.to;
}

static int64_t row_length(const Tensor *x)
{
    return x->rank ? x->shape[x->rank - 1] : 1;
}

void gpu_sort(Job *job, const RoutineCall *call)
{
    const SortOptions *options = call->options;
    const Tensor *x = call->inputs[0], *output = call->outputs[0];
    StretchArguments arguments = {
        .elements = options->indices ? nullptr : tensor_data(x),
        .entries = sort_entries(job, x, row_length(x), options->descending),
        .output = tensor_data(output),
        .count = output->count,
        .length = row_length(x),
        .first = options->first,
        .stretch = divisor_of(output->count / (x->count / row_length(x))),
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
