#include "engine/cpu/signals/fft.h"

#include <math.h>

#include "engine/core/memory.h"
#include "engine/core/resources.h"

/* From this length on, an estimated plan is slower than two passes over a matrix. */
enum { LONG_LINE = 1 << 14, LEAST_FACTOR = 16 };

/* Only angles within an eighth of a turn of an axis are rounded, so errors stay below an ulp. */
static Root root_of_unity(int64_t power, int64_t order, int sign)
{
    int64_t quarters = (8 * power + order) / (2 * order);
    double sine, cosine;
    sincos(M_PI_2 * ((double)(4 * power - quarters * order) / (double)order), &sine, &cosine);
    Root turns[] = {{cosine, sine}, {-sine, cosine}, {-cosine, -sine}, {sine, -cosine}};
    return (Root){turns[quarters % 4].real, sign * turns[quarters % 4].imag};
}

/* The tables are one block, at roots->coarse. */
static bool make_roots(Context *context, Roots *roots, int64_t order, int sign)
{
    int shift = (64 - __builtin_clzll((uint64_t)order)) / 2;
    int64_t blocks = (order >> shift) + 1, block = (int64_t)1 << shift;
    Root *tables = memory_allocate(context, (size_t)(blocks + block), sizeof *tables);
    *roots = (Roots){sign, shift, tables, tables ? tables + blocks : nullptr};
    for (int64_t index = 0; tables && index < blocks + block; index++)
        tables[index] =
            root_of_unity(index < blocks ? index << shift : index - blocks, order, sign);
    return tables;
}

/* The side of the squarest matrix that a long line can be, or 0 if it is better left whole. */
static int64_t long_line_factor(int64_t length)
{
    for (int64_t factor = (int64_t)sqrt((double)length);
         length >= LONG_LINE && factor >= LEAST_FACTOR; factor--)
        if (length % factor == 0)
            return factor;
    return 0;
}

/* Row-major space for `length` complex numbers in each line. */
static Buffer *allocate_lines(Context *context, const FftPass *pass, int64_t length, Operand *lines)
{
    int64_t bytes = length * dtype_size(pass->dtype);
    for (int axis = pass->rank - 1; axis >= 0; axis--) {
        lines->strides[axis] = bytes;
        bytes *= pass->shape[axis];
    }
    Buffer *buffer = buffer_allocate(context, (size_t)bytes);
    lines->data = buffer ? buffer->data : nullptr;
    return buffer;
}

/* The same pass along the columns of each line, seen as a matrix of `rows`. */
static FftPass along_columns(const FftPass *pass, int64_t rows)
{
    FftPass result = *pass;
    int64_t columns = pass->length / rows;
    result.length = rows;
    result.input_stride *= columns;
    result.output_stride *= columns;
    result.shape[result.rank] = columns;
    result.input.strides[result.rank] = pass->input_stride;
    result.output.strides[result.rank++] = pass->output_stride;
    return result;
}

/* Cooley and Tukey's step: transform the columns into rows, twiddle, and transform the columns of
 * that. The output's lines are contiguous. */
static bool transform_long(Context *context, const FftPass *pass, int64_t rows)
{
    FftPass halfway = *pass;
    bool in_place = pass->input.data == pass->output.data;
    Buffer *space =
        in_place ? allocate_lines(context, pass, pass->length, &halfway.output) : nullptr;
    Roots roots;
    int sign = pass->transform == TRANSFORM_FORWARD ? -1 : 1;
    bool done = make_roots(context, &roots, pass->length, sign) && (space || !in_place);

    FftPass first = along_columns(&halfway, rows);
    first.output_stride = pass->output_stride;
    first.output.strides[pass->rank] = rows * pass->output_stride;
    first.twiddles = &roots;
    first.scale = 1;
    done = done && fft_pass_run(context, &first);

    halfway.input = halfway.output;
    halfway.input_stride = pass->output_stride;
    halfway.output = pass->output;
    FftPass second = along_columns(&halfway, pass->length / rows);
    done = done && fft_pass_run(context, &second);
    free(roots.coarse);
    buffer_release(space);
    return done;
}

static bool untangle(Context *context, const FftPass *pass, const Operand *target,
                     const Operand *source)
{
    Roots roots;
    if (!make_roots(context, &roots, pass->length,
                    pass->transform == TRANSFORM_REAL_FORWARD ? -1 : 1))
        return false;
    int64_t lines = fft_pass_count(pass, pass->rank),
            blocks = (pass->length / 4 >> roots.shift) + 1;
    const SignalKernels *kernels = signal_kernels_for(pass->dtype);
#pragma omp parallel for num_threads(resources_threads(context, (double)(lines * pass->length)))
    for (int64_t task = 0; task < lines * blocks; task++)
        kernels->untangle(fft_pass_line(pass, target, pass->rank, task / blocks),
                          fft_pass_line(pass, source, pass->rank, task / blocks), pass->length / 2,
                          &roots, task % blocks, pass->scale);
    free(roots.coarse);
    return true;
}

/* Contiguous real lines of even length are complex ones of half that. */
static bool transform_long_real(Context *context, const FftPass *pass, int64_t rows)
{
    FftPass pairs = *pass;
    pairs.length /= 2;
    pairs.input_stride = pairs.output_stride = dtype_size(pass->dtype);
    pairs.scale = 1;
    if (pass->transform == TRANSFORM_REAL_FORWARD) {
        pairs.transform = TRANSFORM_FORWARD;
        return transform_long(context, &pairs, rows) &&
               untangle(context, pass, &pass->output, &pass->output);
    }
    pairs.transform = TRANSFORM_INVERSE;
    Buffer *space = allocate_lines(context, pass, pairs.length, &pairs.input);
    bool done = space && untangle(context, pass, &pairs.input, &pass->input) &&
                transform_long(context, &pairs, rows);
    buffer_release(space);
    return done;
}

static bool transform_dim(Context *context, Transform transform, const Tensor *input,
                          Tensor *output, int dim, double scale)
{
    int64_t input_size = dtype_size(input->dtype), output_size = dtype_size(output->dtype);

    Operand operands[2];
    Layout layout = {.rank = input->rank, .operand_count = 2, .operands = operands};
    operands[0].data = tensor_data(input);
    operands[1].data = tensor_data(output);
    for (int axis = 0; axis < input->rank; axis++) {
        layout.shape[axis] = axis == dim ? 1 : input->shape[axis];
        operands[0].strides[axis] = input->strides[axis] * input_size;
        operands[1].strides[axis] = output->strides[axis] * output_size;
    }
    layout_simplify(&layout);
    FftPass pass = {
        .transform = transform,
        .dtype = dtype_to_complex(output->dtype),
        .length = (transform == TRANSFORM_REAL_INVERSE ? output : input)->shape[dim],
        .input_stride = input->strides[dim] * input_size,
        .output_stride = output->strides[dim] * output_size,
        .scale = scale,
        .rank = layout.rank,
        .input = operands[0],
        .output = operands[1],
    };
    for (int axis = 0; axis < layout.rank; axis++)
        pass.shape[axis] = layout.shape[axis];

    bool is_real = transform >= TRANSFORM_REAL_FORWARD;
    bool can_split = output->strides[dim] == 1 &&
                     (!is_real || (input->strides[dim] == 1 && pass.length % 2 == 0));
    int64_t rows = can_split ? long_line_factor(is_real ? pass.length / 2 : pass.length) : 0;
    return !rows     ? fft_pass_run(context, &pass)
           : is_real ? transform_long_real(context, &pass, rows)
                     : transform_long(context, &pass, rows);
}

/* The first pass moves the elements to the output, and the others work on them there. */
static bool transform_dims(Context *context, Transform transform, const Tensor *input,
                           Tensor *output, DimSet dims, double scale)
{
    while (dims) {
        int dim = MAX_RANK - 1 - __builtin_clzll(dims);
        dims &= ~dim_bit(dim);
        if (!transform_dim(context, transform, input, output, dim, dims ? 1 : scale))
            return false;
        input = output;
    }
    return true;
}

bool cpu_fft(Context *context, const RoutineCall *call)
{
    const FftOptions *options = call->options;
    const Tensor *input = call->inputs[0];
    Tensor *output = call->outputs[0];
    Transform transform = options->transform;
    if (transform < TRANSFORM_REAL_FORWARD)
        return transform_dims(context, transform, input, output, options->dims, options->scale);

    DimSet others = options->dims & ~dim_bit(options->halved);
    if (transform == TRANSFORM_REAL_FORWARD || !others)
        return transform_dim(context, transform, input, output, options->halved, options->scale) &&
               transform_dims(context, TRANSFORM_FORWARD, output, output, others, 1);

    Tensor *halfway = tensor_new(context, DEVICE_CPU, input->dtype, input->rank, input->shape);
    bool done = halfway && transform_dims(context, TRANSFORM_INVERSE, input, halfway, others, 1) &&
                transform_dim(context, transform, halfway, output, options->halved, options->scale);
    tensor_free(halfway);
    return done;
}
