#include <math.h>
#include <string.h>

#include "engine/core/resources.h"
#include "engine/cpu/cpu.h"
#include "engine/cpu/products/kernel.h"
#include "engine/cpu/signals/fft.h"

/* Outputs of one task, and taps that are summed before they are added to those. */
enum { OUTPUT_BLOCK = 1024, EDGE_BLOCK = 64, TAP_BLOCK = 1024 };

/* One row of a convolution. */
typedef struct Convolution {
    ProductKernel *kernel;
    char *signal, *taps, *output;
    int64_t signal_length, tap_count, start;
    int64_t size, tap_size; /* of an element */
} Convolution;

/* Adds `count` taps from `tap` on to the outputs from `first` up to `last`: the product of a row of
 * taps by a matrix whose rows are the signal, each one step further back. Real taps see a complex
 * signal as twice as many real columns. */
static void add_taps(const Convolution *row, int64_t tap, int64_t count, int64_t first,
                     int64_t last)
{
    if (first >= last)
        return;
    row->kernel(&(ProductBlock){
        .rows = 1,
        .depth = count,
        .columns = (last - first) << (row->size != row->tap_size),
        .count = 1,
        .accumulate = true,
        .left = {row->taps + tap * row->tap_size, .column_stride = row->tap_size},
        .right = {row->signal + (row->start + first - tap) * row->size, .row_stride = -row->size},
        .result = {row->output + first * row->size},
    });
}

/* Taps that overhang the signal for some of the outputs are added one by one to the rest. Padding
 * with zeros would let an infinite tap spoil outputs that it has no part in. */
static void convolve_block(const Convolution *row, int64_t first, int64_t last)
{
    int64_t low = row->start + first, high = row->start + last, length = row->signal_length;
    int64_t begin = kept_between(low - length + 1, 0, row->tap_count),
            end = kept_between(high, 0, row->tap_count);
    int64_t whole_begin = kept_between(high - length, begin, end);
    int64_t whole_end = kept_between(low + 1, whole_begin, end);
    if (last - first > EDGE_BLOCK && (begin < whole_begin || whole_end < end)) {
        int64_t middle = first + pieces_of((last - first) / 2, EDGE_BLOCK) * EDGE_BLOCK;
        convolve_block(row, first, middle);
        convolve_block(row, middle, last);
        return;
    }
    memset(row->output + first * row->size, 0, (size_t)((last - first) * row->size));
    for (int64_t tap = begin, count; tap < end; tap += count) {
        count =
            tap >= whole_begin && tap < whole_end ? kept_between(whole_end - tap, 1, TAP_BLOCK) : 1;
        add_taps(row, tap, count, kept_between(tap - row->start, first, last),
                 kept_between(tap - row->start + length, first, last));
    }
}

static bool all_finite(Dtype dtype, const void *elements, int64_t count)
{
    bool finite = true;
    count <<= dtype_is_complex(dtype);
    if (dtype_to_real(dtype) == DTYPE_FLOAT32) {
        for (int64_t index = 0; index < count; index++)
            finite &= isfinite(((const float *)elements)[index]);
    } else {
        for (int64_t index = 0; index < count; index++)
            finite &= isfinite(((const double *)elements)[index]);
    }
    return finite;
}

static int count_threads(Context *context, const Tensor *output, const Tensor *taps, int64_t tasks)
{
    double work = (double)output->count * (2 + (double)taps->shape[taps->rank - 1] / 8);
    return (int)kept_between(resources_threads(context, work), 1, tasks);
}

static bool convolve(Context *context, const RoutineCall *call)
{
    bool has_estimate = call->inputs[2];
    const Tensor *signal = call->inputs[has_estimate], *taps = call->inputs[has_estimate + 1];
    Tensor *output = call->outputs[0];
    const Convolution rows = {
        ISA_SELECT(product_kernels)->of[taps->dtype].tiles,
        tensor_data(signal),
        tensor_data(taps),
        tensor_data(output),
        signal->shape[signal->rank - 1],
        taps->shape[taps->rank - 1],
        ((const ConvolveOptions *)call->options)->start,
        dtype_size(signal->dtype),
        dtype_size(taps->dtype),
    };
    int64_t length = output->shape[output->rank - 1], blocks = (length - 1) / OUTPUT_BLOCK + 1;
    int64_t tasks = output->count / length * blocks;
#pragma omp parallel for num_threads(count_threads(context, output, taps, tasks)) schedule(guided)
    for (int64_t task = 0; task < tasks; task++) {
        int64_t number = task / blocks, first = task % blocks * OUTPUT_BLOCK;
        int64_t last = least_of(first + OUTPUT_BLOCK, length);
        Convolution row = rows;
        row.signal += number * row.signal_length * row.size;
        row.taps += taps->rank > 1 ? number * row.tap_count * row.tap_size : 0;
        row.output += number * length * row.size;
        bool stands =
            has_estimate && all_finite(output->dtype, row.output + first * row.size, last - first);
        if (!stands && !interrupt_requested)
            convolve_block(&row, first, last);
    }
    return !context_interrupted(context);
}

static bool recurrence(Context *context, const RoutineCall *call)
{
    const Tensor *input = call->inputs[0], *feedback = call->inputs[1];
    Tensor *output = call->outputs[0];
    int64_t length = output->shape[output->rank - 1], size = dtype_size(output->dtype);
    int64_t lines = output->count / length;
    const SignalKernels *kernels = signal_kernels_for(output->dtype);
#pragma omp parallel for num_threads(count_threads(context, output, feedback, lines))
    for (int64_t number = 0; number < lines; number++) {
        const char *source = (const char *)tensor_data(input) + number * length * size;
        char *line = (char *)tensor_data(output) + number * length * size;
        for (int64_t first = 0; first < length && !interrupt_requested; first += OUTPUT_BLOCK) {
            int64_t last = least_of(first + OUTPUT_BLOCK, length);
            memmove(line + first * size, source + first * size, (size_t)((last - first) * size));
            kernels->recur(line, 1 + dtype_is_complex(output->dtype), tensor_data(feedback),
                           1 + dtype_is_complex(feedback->dtype), feedback->count, first, last);
        }
    }
    return !context_interrupted(context);
}

const RoutineRow cpu_signal_routines[] = {
    {ROUTINE_FFT, cpu_fft},
    {ROUTINE_CONVOLVE, convolve},
    {ROUTINE_RECURRENCE, recurrence},
    {},
};
