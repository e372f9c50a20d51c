/* Fourier transforms of signals, whole or frame by frame, and their frequencies. */
#include "engine/graph/fourier.h"

#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/arrange.h"
#include "engine/graph/generate.h"

/* A row's variant is its Transform, plus this if it takes one length and one dim. */
enum { ONE_DIM = 4 };

enum { KEEP_LENGTH = -1 };

/* Reads the lengths and dims of a transform, as many of each. */
static bool read_extents(const Call *call, const Node *x, Dims *lengths, Dims *dims)
{
    *lengths = argument_integers(call, 1);
    *dims = argument_integers(call, 2);
    if (call->builtin->variant & ONE_DIM) {
        *dims = (Dims){1, {argument_given(call, 2) ? argument_integer(call, 2) : -1}};
        if (argument_given(call, 1) && argument_integer(call, 1) < 1)
            call_fail(call, "n must be positive");
    } else if (!argument_given(call, 2)) {
        dims->count = argument_given(call, 1) ? lengths->count : x->rank;
        for (int index = 0; index < dims->count; index++)
            dims->at[index] = index - dims->count;
    }
    while (!argument_given(call, 1) && lengths->count < dims->count)
        lengths->at[lengths->count++] = KEEP_LENGTH;
    if (lengths->count != dims->count)
        call_fail(call, "s has %d lengths for %d dims", lengths->count, dims->count);
    if (dims->count > x->rank)
        call_fail(call, "cannot transform %d dimension%s of shape %s", dims->count,
                  dims->count == 1 ? "" : "s", SHAPE_TEXT(x));
    return !call->context->failed;
}

static double scale_for(const Call *call, Transform transform, double points)
{
    enum { BACKWARD, FORWARD, ORTHO };
    static const char *const norms[] = {"backward", "forward", "ortho", nullptr};
    int norm = argument_given(call, 3) ? argument_choice(call, 3, norms) : BACKWARD;
    bool is_forward = transform == TRANSFORM_FORWARD || transform == TRANSFORM_REAL_FORWARD;
    return norm == ORTHO ? 1 / sqrt(points) : (norm == FORWARD) == is_forward ? 1 / points : 1;
}

static Value transform(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    FftOptions options = {call->builtin->variant & ~ONE_DIM};
    if (options.transform == TRANSFORM_REAL_FORWARD && node_is_complex(x))
        return call_fail(call, "needs real input, not %s", dtype_name(x->dtype));
    Dims lengths, dims;
    if (!read_extents(call, x, &lengths, &dims))
        return value_none();
    if (dims.count == 0 && options.transform >= TRANSFORM_REAL_FORWARD)
        return call_fail(call, "needs a dimension to transform");

    int64_t length = 0;
    double points = 1;
    for (int index = 0; index < dims.count && !graph_failed(graph); index++) {
        int dim = options.halved = dim_resolve(call->context, dims.at[index], x->rank);
        if (options.dims & dim_bit(dim))
            return call_fail(call, "dim %d is given twice", dim);
        options.dims |= dim_bit(dim);
        bool is_half = options.transform == TRANSFORM_REAL_INVERSE && index == dims.count - 1;
        length = lengths.at[index];
        if (length == KEEP_LENGTH)
            length = is_half ? 2 * (x->shape[dim] - 1) : x->shape[dim];
        if (length < 1)
            return call_fail(call, "needs at least one point along dim %d, not %lld", dim,
                             (long long)length);
        points *= (double)length;
        int64_t missing = (is_half ? length / 2 + 1 : length) - x->shape[dim];
        x = missing ? node_pad(graph, x, dim, 0, missing, PAD_CONSTANT) : x;
    }
    options.scale = scale_for(call, options.transform, points);
    return value_of_node(node_fft(graph, x, options, length));
}

static Value shift(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    DimSet dims = argument_dims(call, 1, x->rank);
    for (int dim = 0; dim < x->rank; dim++)
        if (dims & dim_bit(dim))
            x = node_roll(call->graph, x, dim, call->builtin->variant * (x->shape[dim] / 2));
    return value_of_node(x);
}

static Value frequencies(const Call *call)
{
    Graph *graph = call->graph;
    int64_t count = argument_integer(call, 0);
    Dtype dtype = argument_dtype(call, 2, call->context->default_dtype);
    Device device = argument_device(call, 3, call->context->default_device);
    if (count < 0)
        return call_fail(call, "n must not be negative");
    if (!dtype_is_inexact(dtype))
        return call_fail(call, "frequencies cannot be %s", dtype_name(dtype));
    bool is_real = call->builtin->variant == TRANSFORM_REAL_FORWARD;
    Node *cycles = node_range(graph, device, is_real ? count / 2 + 1 : count);
    if (!is_real) {
        Node *positive = node_less(graph, cycles, node_integer(graph, count - count / 2));
        cycles = node_where(graph, positive, cycles,
                            node_sub(graph, cycles, node_integer(graph, count)));
    }
    Node *duration = node_float(graph, (double)count * argument_real(call, 1));
    Node *result = node_div(graph, node_cast(graph, cycles, DTYPE_FLOAT64), duration);
    return value_of_node(node_cast(graph, result, dtype));
}

/* The signal, padded so that frames are centred on their times if that is asked for. */
static Node *stft_signal(const Call *call, int64_t frame)
{
    static const char *const modes[] = {"constant", "reflect", "replicate", "circular", nullptr};
    Node *x = node_inexact(call->graph, argument_tensor(call, 0));
    PadMode mode = argument_choice(call, 6, modes);
    if (x->rank == 0)
        call_fail(call, "needs a signal, not a single number");
    return argument_flag(call, 5) ? node_pad(call->graph, x, -1, frame / 2, frame / 2, mode) : x;
}

/* The window, in the middle of a frame. */
static Node *stft_window(const Call *call, const Node *x, int64_t frame)
{
    int64_t length = argument_given(call, 3) ? argument_integer(call, 3) : frame;
    if (length < 1 || length > frame)
        call_fail(call, "win_length must be from 1 to n_fft, not %lld", (long long)length);
    Node *window = argument_given(call, 4)
                       ? argument_tensor(call, 4)
                       : node_full(call->graph, number_integer(1), dtype_to_real(x->dtype),
                                   x->device, &(Dims){1, {length}});
    if (window->rank != 1 || window->count != length)
        call_fail(call, "the window must be a vector of win_length = %lld elements, not shape %s",
                  (long long)length, SHAPE_TEXT(window));
    int64_t before = (frame - length) / 2;
    return node_pad(call->graph, window, 0, before, frame - length - before, PAD_CONSTANT);
}

static Value stft(const Call *call)
{
    Graph *graph = call->graph;
    int64_t frame = argument_integer(call, 1);
    int64_t hop = argument_given(call, 2) ? argument_integer(call, 2) : frame / 4;
    if (frame < 1 || hop < 1)
        return call_fail(call, "n_fft and hop_length must be positive");
    Node *x = stft_signal(call, frame), *window = stft_window(call, x, frame);
    Dtype dtype = node_result_type(graph, (Node *[]){x, window}, 2);
    if (graph_failed(graph))
        return value_none();
    if (x->shape[x->rank - 1] < frame)
        return call_fail(call, "a signal of %lld samples is shorter than n_fft = %lld",
                         (long long)x->shape[x->rank - 1], (long long)frame);
    bool one_sided = argument_given(call, 8) ? argument_flag(call, 8) : !dtype_is_complex(dtype);
    if (one_sided && dtype_is_complex(dtype))
        return call_fail(call, "the spectrum of a complex signal has two sides");

    Node *frames = node_unfold(graph, node_widen(graph, x), -1, frame, hop);
    frames = node_mul(graph, frames, node_widen(graph, window));
    Node *spectra =
        node_fft_last(graph, frames, one_sided ? TRANSFORM_REAL_FORWARD : TRANSFORM_FORWARD,
                      argument_flag(call, 7) ? 1 / sqrt((double)frame) : 1, 0);
    spectra = node_matrix_transpose(graph, node_cast(graph, spectra, dtype_to_complex(dtype)));
    if (argument_flag(call, 9))
        return value_of_node(spectra);
    Node *parts[] = {node_real(graph, spectra), node_imag(graph, spectra)};
    return value_of_node(node_stack(graph, parts, 2, -1));
}

const Builtin fourier_builtins[] = {
    {"fft(x, n=None, dim=-1, norm=None)", transform,
     "The discrete Fourier transform along dim, cut or padded to n points. norm is \"backward\" "
     "(the inverse divides by n), \"forward\" or \"ortho\".",
     "fft([1, 2, 3, 4])", TAKES_ALL, .variant = TRANSFORM_FORWARD | ONE_DIM},
    {"ifft(x, n=None, dim=-1, norm=None)", transform, "The inverse of fft.",
     "ifft([10, -2+2j, -2, -2-2j])", TAKES_ALL, .variant = TRANSFORM_INVERSE | ONE_DIM},
    {"rfft(x, n=None, dim=-1, norm=None)", transform,
     "The transform of a real signal, without the negative frequencies.", "rfft([1, 2, 3, 4])",
     TAKES_REAL, .variant = TRANSFORM_REAL_FORWARD | ONE_DIM},
    {"irfft(x, n=None, dim=-1, norm=None)", transform,
     "The inverse of rfft: n real samples, an even number unless n is given.",
     "irfft([10, -2+2j, -2])", TAKES_ALL, .variant = TRANSFORM_REAL_INVERSE | ONE_DIM},
    {"fft2(x, s=None, dim=(-2, -1), norm=None)", transform,
     "The Fourier transform along two dimensions, cut or padded to the sizes s.",
     "fft2([[1, 2], [3, 4]])", TAKES_ALL, .variant = TRANSFORM_FORWARD},
    {"ifft2(x, s=None, dim=(-2, -1), norm=None)", transform, "The inverse of fft2.",
     "ifft2([[10, -2], [-4, 0]])", TAKES_ALL, .variant = TRANSFORM_INVERSE},
    {"rfft2(x, s=None, dim=(-2, -1), norm=None)", transform,
     "fft2 of real input, without the negative frequencies of the last dim.", "rfft2(eye(4))",
     TAKES_REAL, .variant = TRANSFORM_REAL_FORWARD},
    {"irfft2(x, s=None, dim=(-2, -1), norm=None)", transform,
     "The inverse of rfft2; s gives the shape of the real result.", "irfft2(rfft2(eye(4)))",
     TAKES_ALL, .variant = TRANSFORM_REAL_INVERSE},
    {"fftn(x, s=None, dim=None, norm=None)", transform,
     "The Fourier transform along all dimensions, or those in dim, or the last len(s).",
     "fftn(ones(2, 2, 2))[0]", TAKES_ALL, .variant = TRANSFORM_FORWARD},
    {"ifftn(x, s=None, dim=None, norm=None)", transform, "The inverse of fftn.",
     "ifftn(ones(2, 2, 2))[0]", TAKES_ALL, .variant = TRANSFORM_INVERSE},
    {"rfftn(x, s=None, dim=None, norm=None)", transform,
     "fftn of real input, without the negative frequencies of the last dim.",
     "rfftn(ones(2, 3, 8)).shape", TAKES_REAL, .variant = TRANSFORM_REAL_FORWARD},
    {"irfftn(x, s=None, dim=None, norm=None)", transform,
     "The inverse of rfftn; s gives the shape of the real result.", "irfftn(ones(2, 3), s=(2, 5))",
     TAKES_ALL, .variant = TRANSFORM_REAL_INVERSE},
    {"fftshift(x, dim=None)", shift, "Rolls a spectrum so that frequency zero is in the middle.",
     "fftshift([0, 1, 2, -2, -1])", TAKES_ALL, .variant = 1},
    {"ifftshift(x, dim=None)", shift, "The inverse of fftshift.", "ifftshift([-2, -1, 0, 1, 2])",
     TAKES_ALL, .variant = -1},
    {"fftfreq(n, d=1.0, *, dtype=None, device=None)", frequencies,
     "The frequencies of the terms of fft, for n samples that are d apart.", "fftfreq(4, d=0.5)",
     TAKES_INEXACT, "fftfreq(n, dtype=t)", .variant = TRANSFORM_FORWARD},
    {"rfftfreq(n, d=1.0, *, dtype=None, device=None)", frequencies,
     "The frequencies of the terms of rfft, for n samples that are d apart.",
     "rfftfreq(8, d=1/8000)", TAKES_INEXACT, "rfftfreq(n, dtype=t)",
     .variant = TRANSFORM_REAL_FORWARD},
    {"stft(x, n_fft, hop_length=None, win_length=None, window=None, center=True, "
     "pad_mode=\"reflect\", normalized=False, onesided=None, return_complex=True)",
     stft,
     "The short-time Fourier transform: a column of frequencies for each frame of n_fft samples.",
     "stft(randn(1000), 64, window=hann_window(64)).shape", TAKES_ALL, "stft(x, 4, hop_length=2)"},
    {},
};
