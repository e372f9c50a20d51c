#include "engine/graph/filter.h"

#include <math.h>

#include "engine/graph/arrange.h"
#include "engine/graph/fourier.h"
#include "engine/graph/graph.h"
#include "engine/graph/matmul.h"

/* In multiplications of the direct form: a point's way through the transforms, and their set-up. */
static constexpr double cost_per_point = 256;
static constexpr double cost_to_start = 1 << 22;

/* So few outputs do not fill a register, and are better made as dot products. */
enum { FEW_OUTPUTS = 8, MANY_TAPS = 256 };

static GradientRule convolve_gradient, recurrence_gradient;

static const Primitive convolve = {"convolve", ROUTINE_CONVOLVE, convolve_gradient};
static const Primitive repair = {"convolve where not finite", ROUTINE_CONVOLVE, convolve_gradient,
                                 .reuse = REUSE_UPDATE};
static const Primitive recurrence = {"recurrence", ROUTINE_RECURRENCE, recurrence_gradient,
                                     .reuse = REUSE_ALLOWED};

static int64_t length_of(const Node *x)
{
    return x->rank ? x->shape[x->rank - 1] : 0;
}

static Node *reversed(Graph *graph, Node *x)
{
    return x->rank ? node_flip(graph, x, dim_bit(x->rank - 1)) : x;
}

/* The least length from `least` on that is a power of two times 4, 5, 6 or 7. */
static int64_t quick_length(int64_t least)
{
    int64_t step = 2;
    while (8 * step < least)
        step *= 2;
    return pieces_of(least, step) * step;
}

/* `count` elements of the signal from `first`, with zeros where it has none. */
static Node *stretch(Graph *graph, Node *signal, int64_t first, int64_t count)
{
    int64_t length = length_of(signal);
    int64_t begin = kept_between(first, 0, length);
    int64_t end = kept_between(first + count, begin, length);
    int64_t before = begin == end ? 0 : begin - first;
    return node_pad(graph, node_slice(graph, signal, -1, begin, end - begin, 1), -1, before,
                    count - before - (end - begin), PAD_CONSTANT);
}

/* Overlap-save: a circular convolution of `size` points is right but for the first few. */
static Node *convolve_by_transforms(Graph *graph, Node *signal, Node *taps, int64_t start,
                                    int64_t count, int64_t size)
{
    int64_t overlap = length_of(taps) - 1, step = size - overlap, blocks = (count - 1) / step + 1;
    Node *windows = node_unfold(
        graph, stretch(graph, signal, start - overlap, blocks * step + overlap), -1, size, step);
    Node *kernel = node_unsqueeze(graph, stretch(graph, taps, 0, size), -2);

    bool is_complex = node_is_complex(signal);
    Transform forward = is_complex ? TRANSFORM_FORWARD : TRANSFORM_REAL_FORWARD;
    Transform inverse = is_complex ? TRANSFORM_INVERSE : TRANSFORM_REAL_INVERSE;
    Node *response = node_fft_last(graph, kernel, forward, 1 / (double)size, 0);
    Node *spectra = node_mul(graph, node_fft_last(graph, windows, forward, 1, 0), response);
    Node *circular = node_fft_last(graph, spectra, inverse, 1, size);

    Dims shape = node_dims(signal);
    shape.at[shape.count - 1] = blocks * step;
    Node *joined = node_reshape(graph, node_slice(graph, circular, -1, overlap, step, 1), &shape);
    return node_slice(graph, joined, -1, 0, count, 1);
}

/* The points of each transform, or 0 if the direct form is cheaper. */
static int64_t transform_size(const Node *signal, const Node *taps, int64_t count)
{
    int64_t tap_count = length_of(taps), whole = count + tap_count - 1;
    int64_t size = 1024;
    while (size < 6 * tap_count)
        size *= 2;
    size = 2 * size > whole ? quick_length(whole) : size;
    double points = (ceil((double)count / (double)(size - tap_count + 1)) + 0.5) * (double)size;
    double direct = (double)count * (double)tap_count * (node_is_complex(taps) ? 1.5 : 1);
    double rows = (double)signal->count / (double)length_of(signal);
    bool repays = rows * (direct - cost_per_point * points) > cost_to_start;
    return repays && dtype_is_inexact(signal->dtype) ? size : 0;
}

static Node *convolve_factors(Graph *graph, Node *signal, Node *taps, int64_t start, int64_t count)
{
    int64_t tap_count = length_of(taps), first = start - tap_count + 1;
    bool is_inside = first >= 0 && start + count <= length_of(signal);
    if (is_inside && count <= FEW_OUTPUTS && tap_count >= MANY_TAPS && taps->rank == 1) {
        Node *span = node_slice(graph, signal, -1, first, count + tap_count - 1, 1);
        return node_matmul(graph, node_unfold(graph, span, -1, tap_count, 1),
                           reversed(graph, taps));
    }
    Dims shape = node_dims(signal);
    shape.at[shape.count - 1] = count;
    Request request = {.inputs = {signal, taps},
                       .results = {{signal->dtype, shape.count, shape.at}},
                       .options = &(ConvolveOptions){start},
                       .options_size = sizeof(ConvolveOptions)};
    int64_t size = transform_size(signal, taps, count);
    if (!size)
        return node_routine(graph, &convolve, &request);

    /* One nan or infinity spoils its whole block, which is then computed directly. */
    request.inputs[0] = convolve_by_transforms(graph, signal, taps, start, count, size);
    request.inputs[1] = signal;
    request.inputs[2] = taps;
    return node_routine(graph, &repair, &request);
}

Node *node_convolve(Graph *graph, Node *signal, Node *taps, int64_t start, int64_t count)
{
    Dtype dtype = node_result_type(graph, (Node *[]){signal, taps}, 2);
    if (graph_failed(graph))
        return node_poison;
    if (signal->count == 0 || taps->count == 0 || count == 0)
        return stretch(graph, node_cast(graph, signal, dtype), length_of(signal), count);
    if (taps->rank == signal->rank && length_of(taps) > length_of(signal))
        return node_convolve(graph, taps, signal, start, count);

    Dtype wide = dtype_is_inexact(dtype) ? dtype_widened(dtype) : DTYPE_INT64;
    signal = node_cast(graph, node_cast(graph, signal, dtype), wide);
    taps =
        dtype_is_inexact(dtype) ? node_as_factor(graph, taps, dtype) : node_cast(graph, taps, wide);
    if (graph_failed(graph))
        return node_poison;
    return node_cast(graph, convolve_factors(graph, signal, taps, start, count), dtype);
}

/* `count` terms, from lag `first` on, of the correlation: the sum of x[i + lag] conj(other[i]). */
static Node *correlate(Graph *graph, Node *x, Node *other, int64_t first, int64_t count)
{
    return node_convolve(graph, x, node_conj(graph, reversed(graph, other)),
                         first + length_of(other) - 1, count);
}

static Node *convolve_gradient(Graph *graph, const Backward *backward, int input)
{
    const Node *node = backward->node;
    int signal = node->input_count - 2; /* an estimate comes before it */
    if (input < signal)
        return nullptr;
    const ConvolveOptions *options = node_options(node);
    return correlate(graph, backward->cotangents[0],
                     node->inputs[input == signal ? input + 1 : signal], -options->start,
                     length_of(node->inputs[input]));
}

Node *node_recurrence(Graph *graph, Node *x, Node *feedback)
{
    if (feedback->count == 0)
        return x;
    Request request = {.inputs = {x, feedback}, .results = {{x->dtype, x->rank, x->shape}}};
    return node_routine(graph, &recurrence, &request);
}

/* The adjoint of a recurrence runs backwards in time. */
static Node *recurrence_gradient(Graph *graph, const Backward *backward, int input)
{
    Node *feedback = backward->node->inputs[1];
    Node *adjoint = reversed(graph, node_recurrence(graph, reversed(graph, backward->cotangents[0]),
                                                    node_conj(graph, feedback)));
    if (input == 0)
        return adjoint;
    return node_neg(graph, correlate(graph, adjoint, backward->node, 1, feedback->count));
}
