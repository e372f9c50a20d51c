#include <omp.h>
#include <string.h>

#include "engine/core/resources.h"
#include "engine/cpu/matrices.h"
#include "engine/cpu/signals/fft.h"
#include "engine/cpu/signals/fft_plan.h"

/* Bytes of a tile. Contiguous lines stay in L1. Lines that lie side by side are taken several cache
 * lines wide, as long as that fits in L2. */
enum { SMALL_TILE = 16 << 10, LARGE_TILE = 256 << 10, TILE_WIDTH = 256, CACHE_LINE = 64 };

/* The input or the output, as FFTW sees it. */
typedef struct Side {
    int64_t count, size;   /* of the elements of a line */
    int64_t stride, apart; /* in the tensor: between elements, and between lines */
    bool is_staged;        /* passes through the thread's own space */
    int64_t distance;      /* between the lines that FFTW is given */
    Dtype dtype;
} Side;

typedef struct Tiling {
    const FftPass *pass;
    Side input, output;
    int64_t width, tiles_across; /* along the last axis */
    const FftPlan *whole, *rest;
} Tiling;

char *fft_pass_line(const FftPass *pass, const Operand *operand, int rank, int64_t index)
{
    char *line = operand->data;
    for (int axis = rank - 1; axis >= 0 && index; axis--) {
        line += index % pass->shape[axis] * operand->strides[axis];
        index /= pass->shape[axis];
    }
    return line;
}

int64_t fft_pass_count(const FftPass *pass, int rank)
{
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++)
        count *= pass->shape[axis];
    return count;
}

static Side describe_side(const FftPass *pass, const Operand *operand, int64_t stride, bool is_real,
                          bool must_stage)
{
    Dtype dtype = is_real ? dtype_to_real(pass->dtype) : pass->dtype;
    bool is_halved = !is_real && pass->transform >= TRANSFORM_REAL_FORWARD;
    Side side = {is_halved ? pass->length / 2 + 1 : pass->length, dtype_size(dtype), stride,
                 operand->strides[pass->rank - 1], .dtype = dtype};
    uintptr_t addresses = (uintptr_t)operand->data;
    for (int axis = 0; axis < pass->rank; axis++)
        addresses |= pass->shape[axis] > 1 ? (uintptr_t)operand->strides[axis] : 0;
    int64_t bytes = side.count * side.size;
    bool is_packed =
        pass->shape[pass->rank - 1] == 1 ||
        (side.apart >= bytes && side.apart <= 4 * bytes && side.apart % side.size == 0);
    side.is_staged = must_stage || stride != side.size || addresses % FFT_ALIGNMENT || !is_packed;

    /* An odd number of cache lines apart, long lines do not compete for the same sets. */
    int64_t grain = bytes > 4 * CACHE_LINE ? CACHE_LINE : FFT_ALIGNMENT;
    side.distance = ((bytes + grain - 1) / grain | (grain == CACHE_LINE)) * grain;
    if (!side.is_staged && pass->shape[pass->rank - 1] > 1)
        side.distance = side.apart;
    return side;
}

static int64_t choose_width(const Tiling *tiling)
{
    const FftPass *pass = tiling->pass;
    int64_t size = dtype_size(pass->dtype), bytes = pass->length * size;
    int64_t width = SMALL_TILE / bytes / 8 * 8;
    if (tiling->input.stride != tiling->input.size || tiling->output.stride != size) {
        int64_t wide = TILE_WIDTH / size;
        while (wide * size > CACHE_LINE && wide * bytes > LARGE_TILE)
            wide /= 2;
        while (wide > 1 && wide * bytes > 16 * LARGE_TILE)
            wide /= 2;
        width = greatest_of(width, wide);
    }
    return kept_between(width, 1, pass->shape[pass->rank - 1]);
}

static void gather(const Side *side, char *space, char *first, int64_t lines)
{
    Matrices target = {space, side->distance, side->size};
    matrices_pack(side->dtype, &target, &(Matrices){first, side->apart, side->stride}, 1, lines,
                  side->count);
}

static void scatter(const Side *side, char *space, char *first, int64_t lines)
{
    Matrices target = {first, side->apart, side->stride};
    Matrices source = {space, side->distance, side->size};
    if (side->stride == side->size) {
        matrices_pack(side->dtype, &target, &source, 1, lines, side->count);
        return;
    }
    target = matrices_transposed(target);
    source = matrices_transposed(source);
    matrices_pack(side->dtype, &target, &source, 1, side->count, lines);
}

/* The terms of a real signal that are their own conjugates have no imaginary part. */
static void clear_imaginary_ends(const Tiling *tiling, char *line)
{
    int64_t part = tiling->input.size / 2;
    memset(line + part, 0, (size_t)part);
    if (tiling->pass->length % 2 == 0)
        memset(line + (2 * tiling->input.count - 1) * part, 0, (size_t)part);
}

static void run_tile(const Tiling *tiling, char *space, int64_t number)
{
    const FftPass *pass = tiling->pass;
    const Side *input = &tiling->input, *output = &tiling->output;
    int64_t outer = number / tiling->tiles_across;
    int64_t first = number % tiling->tiles_across * tiling->width;
    int64_t lines = least_of(pass->shape[pass->rank - 1] - first, tiling->width);
    char *source = fft_pass_line(pass, &pass->input, pass->rank - 1, outer) + first * input->apart;
    char *target =
        fft_pass_line(pass, &pass->output, pass->rank - 1, outer) + first * output->apart;

    if (input->is_staged) {
        gather(input, space, source, lines);
        source = space;
        space += tiling->width * input->distance;
    }
    for (int64_t line = 0; line < lines && pass->transform == TRANSFORM_REAL_INVERSE; line++)
        clear_imaginary_ends(tiling, source + line * input->distance);
    char *result = output->is_staged ? space : target;
    fft_plan_run(lines == tiling->width ? tiling->whole : tiling->rest, source, result);

    const SignalKernels *kernels = signal_kernels_for(pass->dtype);
    int64_t scalars = pass->transform == TRANSFORM_REAL_INVERSE ? output->count : 2 * output->count;
    for (int64_t line = 0; line < lines && pass->twiddles; line++)
        kernels->twiddle(result + line * output->distance, pass->length, pass->twiddles,
                         first + line);
    if (pass->scale != 1 && output->distance == output->count * output->size)
        kernels->scale(result, lines * scalars, pass->scale);
    else if (pass->scale != 1)
        for (int64_t line = 0; line < lines; line++)
            kernels->scale(result + line * output->distance, scalars, pass->scale);
    if (output->is_staged)
        scatter(output, result, target, lines);
}

static bool make_plans(Context *context, Tiling *tiling, int64_t tiles, int threads)
{
    const FftPass *pass = tiling->pass;
    FftProblem problem = {pass->transform,        pass->dtype,
                          pass->length,           tiling->width,
                          tiling->input.distance, tiling->output.distance};
    tiling->whole = fft_plan(context, &problem, tiles, threads);
    problem.lines = pass->shape[pass->rank - 1] % tiling->width;
    if (tiling->whole && problem.lines)
        tiling->rest = fft_plan(context, &problem, tiles / tiling->tiles_across, threads);
    return tiling->whole && (tiling->rest || !problem.lines);
}

bool fft_pass_run(Context *context, const FftPass *pass)
{
    bool to_real = pass->transform == TRANSFORM_REAL_INVERSE;
    Tiling tiling = {pass, describe_side(pass, &pass->input, pass->input_stride,
                                         pass->transform == TRANSFORM_REAL_FORWARD, to_real)};
    bool would_overlap = pass->input.data == pass->output.data && !tiling.input.is_staged;
    tiling.output = describe_side(pass, &pass->output, pass->output_stride, to_real, would_overlap);
    tiling.width = choose_width(&tiling);
    tiling.tiles_across = pieces_of(pass->shape[pass->rank - 1], tiling.width);

    int64_t tiles = fft_pass_count(pass, pass->rank - 1) * tiling.tiles_across;
    int threads = resources_threads(context, 16.0 * (double)(tiles * tiling.width * pass->length));
    threads = (int)least_of(threads, tiles);
    int64_t share = tiling.width * (tiling.input.is_staged * tiling.input.distance +
                                    tiling.output.is_staged * tiling.output.distance);
    share += -(uint64_t)share % (2 * CACHE_LINE);
    Buffer *space = buffer_allocate(context, (size_t)(threads * share));
    if (!space || !make_plans(context, &tiling, tiles, threads)) {
        buffer_release(space);
        return false;
    }
    if (threads == 1) {
        for (int64_t number = 0; number < tiles && !interrupt_requested; number++)
            run_tile(&tiling, space->data, number);
    } else {
#pragma omp parallel for num_threads(threads) schedule(static)
        for (int64_t number = 0; number < tiles; number++)
            if (!interrupt_requested)
                run_tile(&tiling, space->data + omp_get_thread_num() * share, number);
    }
    buffer_release(space);
    return !context_interrupted(context);
}
