/* Direct convolution. */
#include "gpu/kernel.h"
#include "gpu/kernel_text.h"
#include "gpu/routines.h"

void gpu_convolve(Job *job, const RoutineCall *call)
{
    bool repairs = call->inputs[2];
    const Tensor *signal = call->inputs[repairs], *taps = call->inputs[repairs + 1];
    const Tensor *output = call->outputs[0];
    ConvolveArguments arguments = {
        .signal = tensor_data(signal),
        .taps = tensor_data(taps),
        .output = tensor_data(output),
        .count = output->count,
        .outputs = divisor_of(row_length(output)),
        .length = row_length(signal),
        .start = ((const ConvolveOptions *)call->options)->start,
        .tap_count = row_length(taps),
        .tap_pitch = taps->count > row_length(taps) ? row_length(taps) : 0,
        .repairs = repairs,
    };
    kernel_run(job, kernel_text_for("convolve", signal->dtype).text,
               taps->dtype == signal->dtype ? "convolve" : "convolve_by_reals", output->count,
               &arguments);
}
