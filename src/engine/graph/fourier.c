#include "engine/graph/fourier.h"

#include "engine/graph/arrange.h"
#include "engine/graph/graph.h"

enum { MOST_PLAIN_DIMS = 3, WORTH_MIRRORING = 1 << 18 };

static GradientRule fft_gradient;

static const Primitive fft = {"fft", ROUTINE_FFT, fft_gradient, .strided = true,
                              .reuse = REUSE_ALLOWED};
static const Primitive plain_fft = {"fft", ROUTINE_FFT, fft_gradient};

static Node *call_routine(Graph *graph, const Primitive *primitive, Node *x, FftOptions options,
                          int64_t length)
{
    if (graph_failed(graph))
        return node_poison;
    Dims shape = node_dims(x);
    Dtype dtype = dtype_to_complex(x->dtype);
    if (options.transform == TRANSFORM_REAL_FORWARD)
        shape.at[options.halved] = shape.at[options.halved] / 2 + 1;
    if (options.transform == TRANSFORM_REAL_INVERSE) {
        shape.at[options.halved] = length;
        dtype = dtype_to_real(dtype);
    }
    Request request = {.inputs = {x},
                       .results = {{dtype, shape.count, shape.at}},
                       .options = &options,
                       .options_size = sizeof options};
    return node_routine(graph, primitive, &request);
}

/* Whether each of the terms along `dim` stands also for a conjugate that is left out. */
static Node *has_partner(Graph *graph, const Node *terms, int dim, int64_t length)
{
    Node *index = node_indices(graph, terms, dim);
    return node_binary(graph, OP_AND, node_less(graph, node_integer(graph, 0), index),
                       node_less(graph, index, node_integer(graph, (length + 1) / 2)));
}

/* One call in the plain form, along a few dims that are moved to the end for it. */
static Node *transform_at_end(Graph *graph, Node *x, FftOptions options, int64_t length)
{
    if (graph_failed(graph))
        return node_poison;
    DimSet last = options.transform >= TRANSFORM_REAL_FORWARD ? dim_bit(options.halved) : 0;
    DimSet groups[] = {~options.dims, options.dims & ~last, last};
    Dims order = {}, back = {x->rank};
    for (int group = 0; group < COUNT_OF(groups); group++) {
        for (int dim = 0; dim < x->rank; dim++) {
            if (groups[group] & dim_bit(dim)) {
                back.at[dim] = order.count;
                order.at[order.count++] = dim;
            }
        }
    }
    DimSet dims = dims_all(x->rank) & ~dims_all(x->rank - __builtin_popcountll(options.dims));
    options = (FftOptions){options.transform, x->rank - 1, dims, 1};
    x = call_routine(graph, &plain_fft, node_permute(graph, x, &order), options, length);
    return node_permute(graph, x, &back);
}

static Node *transform_plainly(Graph *graph, Node *x, FftOptions options, int64_t length)
{
    bool is_real = options.transform >= TRANSFORM_REAL_FORWARD;
    bool to_real = options.transform == TRANSFORM_REAL_INVERSE;
    DimSet remaining = options.dims & ~(is_real ? dim_bit(options.halved) : 0);
    while (remaining || options.transform == TRANSFORM_REAL_FORWARD) {
        FftOptions step = {to_real ? TRANSFORM_INVERSE : options.transform, options.halved};
        if (options.transform == TRANSFORM_REAL_FORWARD) {
            step.dims = dim_bit(options.halved);
            options.transform = TRANSFORM_FORWARD;
        }
        for (; remaining && __builtin_popcountll(step.dims) < MOST_PLAIN_DIMS;
             remaining &= remaining - 1)
            step.dims |= remaining & -remaining;
        x = transform_at_end(graph, x, step, 0);
    }
    if (to_real && !graph_failed(graph)) {
        x = node_where(graph, has_partner(graph, x, options.halved, length), x,
                       node_real(graph, x));
        options.dims = dim_bit(options.halved);
        x = transform_at_end(graph, x, options, length);
    }
    return options.scale == 1 ? x : node_scale(graph, x, options.scale);
}

/* Half the spectrum of a real signal is the conjugate of the rest, at the opposite frequencies. */
static Node *transform_by_symmetry(Graph *graph, Node *x, FftOptions options)
{
    bool is_inverse = options.transform == TRANSFORM_INVERSE;
    options.transform = TRANSFORM_REAL_FORWARD;
    Node *half = node_fft(graph, x, options, 0);
    int64_t missing = (x->shape[options.halved] - 1) / 2;
    Node *rest = node_slice(graph, half, options.halved, missing, missing, -1);
    for (int dim = 0; dim < options.halved; dim++) {
        int64_t size = x->shape[dim];
        if (options.dims & dim_bit(dim))
            rest = node_roll(graph, node_slice(graph, rest, dim, size - 1, size, -1), dim, 1);
    }
    Node *parts[] = {half, rest};
    parts[!is_inverse] = node_conj(graph, parts[!is_inverse]);
    return node_concat(graph, parts, 2, options.halved);
}

Node *node_fft(Graph *graph, Node *x, FftOptions options, int64_t length)
{
    x = node_inexact(graph, node_settle(graph, x));
    if (options.transform < TRANSFORM_REAL_FORWARD && options.dims && !node_is_complex(x) &&
        x->count >= WORTH_MIRRORING) {
        options.halved = MAX_RANK - 1 - __builtin_clzll(options.dims);
        /* FFTW's real transforms of odd lengths gain nothing, but later dims have half the work. */
        bool gains = x->shape[options.halved] % 2 == 0 || options.dims != dim_bit(options.halved);
        if (gains && x->shape[options.halved] >= 16)
            return transform_by_symmetry(graph, x, options);
    }
    Dtype dtype = dtype_to_complex(x->dtype), wide = dtype_widened(dtype);
    if (options.transform == TRANSFORM_REAL_INVERSE)
        dtype = dtype_to_real(x->dtype);
    x = node_cast(graph, x,
                  options.transform == TRANSFORM_REAL_FORWARD ? dtype_to_real(wide) : wide);
    if (options.dims)
        x = x->device == DEVICE_CPU ? call_routine(graph, &fft, x, options, length)
                                    : transform_plainly(graph, x, options, length);
    return node_cast(graph, x, dtype);
}

static Node *weigh_partners(Graph *graph, Node *terms, int dim, int64_t length, double weight)
{
    if (graph_failed(graph))
        return node_poison;
    Node *weights = node_where(graph, has_partner(graph, terms, dim, length),
                               node_float(graph, weight), node_float(graph, 1));
    return node_mul(graph, terms, node_cast(graph, weights, dtype_to_real(terms->dtype)));
}

/* The adjoint of a transform is the opposite one, but a real inverse counts twice each term that
 * has a partner. */
static Node *fft_gradient(Graph *graph, const Backward *backward, int input)
{
    static const Transform opposites[] = {TRANSFORM_INVERSE, TRANSFORM_FORWARD,
                                          TRANSFORM_REAL_INVERSE, TRANSFORM_REAL_FORWARD};
    FftOptions options = *(const FftOptions *)node_options(backward->node);
    Node *cotangent = backward->cotangents[0];
    int64_t length = 0;
    options.transform = opposites[options.transform];
    if (options.transform == TRANSFORM_REAL_INVERSE) {
        length = backward->node->inputs[input]->shape[options.halved];
        cotangent = weigh_partners(graph, cotangent, options.halved, length, 0.5);
    }
    Node *gradient = node_fft(graph, cotangent, options, length);
    if (options.transform != TRANSFORM_REAL_FORWARD)
        return gradient;
    return weigh_partners(graph, gradient, options.halved, cotangent->shape[options.halved], 2);
}
