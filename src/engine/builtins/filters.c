/* Convolution, recursive filters, and the windows that design them. */
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/arrange.h"
#include "engine/graph/filter.h"
#include "engine/graph/generate.h"
#include "engine/graph/matmul.h"

/* A vector that is not empty; a single number serves as one. */
static Node *as_vector(const Call *call, Node *x, const char *name)
{
    if (x->rank > 1 || x->count == 0)
        call_fail(call, "%s must be a vector that is not empty, not shape %s", name, SHAPE_TEXT(x));
    return node_flatten(call->graph, x);
}

enum { CONVOLVE, CORRELATE };

static Value convolve(const Call *call)
{
    enum { FULL, SAME, VALID };
    static const char *const modes[] = {"full", "same", "valid", nullptr};
    Graph *graph = call->graph;
    Node *signal = as_vector(call, argument_tensor(call, 0), "a");
    Node *taps = as_vector(call, argument_tensor(call, 1), "v");
    int mode = argument_choice(call, 2, modes);
    bool correlates = call->builtin->variant == CORRELATE, is_swapped = taps->count > signal->count;
    if (correlates)
        taps = node_conj(graph, node_flip(graph, taps, dim_bit(0)));

    int64_t overhang = (is_swapped ? signal->count : taps->count) - 1;
    int64_t full = signal->count + taps->count - 1;
    /* NumPy centres a correlation from the other end when it swaps the operands. */
    int64_t centred = (overhang + (correlates && is_swapped)) / 2;
    int64_t start = mode == FULL ? 0 : mode == SAME ? centred : overhang;
    int64_t count = mode == FULL ? full : mode == SAME ? full - overhang : full - 2 * overhang;
    return value_of_node(node_convolve(graph, signal, taps, start, count));
}

/* The operands of lfilter, in the dtype that it computes in and with time last. */
typedef struct Filter {
    Node *forward, *feedback; /* b / a[0] and a[1:] / a[0] */
    Node *x, *state;          /* the state may be null */
    int dim;
    int64_t order;
    Dtype dtype; /* of the results */
} Filter;

static Node *read_state(const Call *call, const Filter *filter, const Node *x, Node *state)
{
    Dims shape = node_dims(x);
    shape.at[filter->dim] = filter->order;
    if (!shape_fits(&shape, state->rank, state->shape)) {
        call_fail(call, "zi must have shape %s, not %s", shape_text(shape.count, shape.at).text,
                  SHAPE_TEXT(state));
        return node_poison;
    }
    state = node_broadcast(call->graph, node_cast(call->graph, state, filter->x->dtype), &shape);
    return node_move_dim(call->graph, state, filter->dim, -1);
}

static bool read_filter(const Call *call, Filter *filter)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 2), *b = argument_operand(call, 0),
         *a = argument_operand(call, 1);
    Node *state = argument_given(call, 4) ? argument_operand(call, 4) : nullptr;
    Dtype dtype = filter->dtype = context_inexact(
        call->context, node_result_type(graph, (Node *[]){b, a, x, state}, state ? 4 : 3));
    filter->dim = argument_dim(call, 3, x->rank);
    if (x->rank == 0)
        call_fail(call, "x must be a signal, not a single number");
    b = as_vector(call, node_as_factor(graph, b, dtype), "b");
    a = as_vector(call, node_as_factor(graph, a, dtype), "a");
    Node *gain = node_select(graph, a, 0, 0);
    if (node_any_now(graph, node_is_zero(graph, gain)))
        call_fail(call, "a[0] must not be zero");
    if (graph_failed(graph))
        return false;

    filter->forward = node_div(graph, b, gain);
    filter->feedback = node_div(graph, node_slice(graph, a, 0, 1, a->count - 1, 1), gain);
    filter->order = (a->count > b->count ? a->count : b->count) - 1;
    filter->x = node_move_dim(graph, node_cast(graph, x, dtype_widened(dtype)), filter->dim, -1);
    filter->state = state ? read_state(call, filter, x, state) : nullptr;
    return !graph_failed(graph);
}

/* SciPy's state, that of the transposed direct form, is what the past has yet to add to the sums
 * of the next outputs. So it joins the feed-forward sum at its start, and the final state is the
 * part of both convolutions that lies beyond the end. */
static Value lfilter(const Call *call)
{
    Graph *graph = call->graph;
    Filter filter;
    if (!read_filter(call, &filter))
        return value_none();
    int64_t length = filter.x->shape[filter.x->rank - 1], order = filter.order;
    int64_t spent = order < length ? order : length;
    Node *sums = node_convolve(graph, filter.x, filter.forward, 0, length);
    if (filter.state && spent) {
        Node *head = node_slice(graph, node_positions_like(graph, sums), -1, 0, spent, 1);
        sums = node_put(graph, sums, head, node_slice(graph, filter.state, -1, 0, spent, 1), true);
    }
    Node *y = node_recurrence(graph, sums, filter.feedback);
    Node *results[] = {y, nullptr};
    if (filter.state) {
        Node *unspent = node_slice(graph, filter.state, -1, spent, order - spent, 1);
        Node *state = node_add(graph, node_pad(graph, unspent, -1, 0, spent, PAD_CONSTANT),
                               node_convolve(graph, filter.x, filter.forward, length, order));
        results[1] =
            node_sub(graph, state, node_convolve(graph, y, filter.feedback, length - 1, order));
    }
    for (int index = 0; index < (filter.state ? 2 : 1); index++)
        results[index] =
            node_move_dim(graph, node_cast(graph, results[index], filter.dtype), -1, filter.dim);
    return filter.state ? value_tuple_of_nodes(call->context, results, 2)
                        : value_of_node(results[0]);
}

typedef enum Window { WINDOW_HAMMING, WINDOW_HANN, WINDOW_BLACKMAN, WINDOW_BOXCAR } Window;

/* Each is a - b cos(t) + c cos(2 t) over one turn. */
static const double window_terms[][3] = {{0.54, 0.46}, {0.5, 0.5}, {0.42, 0.5, 0.08}, {1}};

static Node *range_of_floats(Graph *graph, Device device, int64_t count)
{
    return node_cast(graph, node_range(graph, device, count), DTYPE_FLOAT64);
}

/* Angles are measured from the middle, so that the two halves are exact mirror images. */
static Node *cosine_window(Graph *graph, Device device, const double *terms, int64_t length,
                           bool periodic)
{
    if (length == 1)
        return node_full(graph, number_integer(1), DTYPE_FLOAT64, device, &(Dims){1, {1}});
    double half = (double)(length - !periodic) / 2;
    Node *offset = node_sub(graph, range_of_floats(graph, device, length), node_float(graph, half));
    Node *angle = node_scale(graph, node_div(graph, offset, node_float(graph, half)), M_PI);
    Node *window = node_float(graph, terms[0]);
    if (terms[2] != 0) {
        Node *overtone = node_unary(graph, OP_COS, node_scale(graph, angle, 2));
        window = node_add(graph, window, node_scale(graph, overtone, terms[2]));
    }
    return node_add(graph, window, node_scale(graph, node_unary(graph, OP_COS, angle), terms[1]));
}

static Value window(const Call *call)
{
    const double *terms = window_terms[call->builtin->variant];
    double given[3] = {};
    int options = 2;
    if (call->builtin->variant == WINDOW_HAMMING) {
        given[0] = argument_real(call, options++);
        given[1] = argument_real(call, options++);
        terms = given;
    }
    int64_t length = argument_integer(call, 0);
    Dtype dtype = argument_dtype(call, options, call->context->default_dtype);
    Device device = argument_device(call, options + 1, call->context->default_device);
    if (length < 0)
        return call_fail(call, "window_length must not be negative");
    if (!dtype_is_inexact(dtype))
        return call_fail(call, "a window cannot be %s", dtype_name(dtype));
    Node *result = cosine_window(call->graph, device, terms, length, argument_flag(call, 1));
    return value_of_node(node_cast(call->graph, result, dtype));
}

static bool passes_zero(const Call *call, int64_t cutoffs)
{
    static const char *const kinds[] = {"lowpass", "highpass", "bandstop", "bandpass", nullptr};
    if (call->arguments[3].kind != VALUE_STRING)
        return argument_flag(call, 3);
    int kind = argument_choice(call, 3, kinds);
    if ((kind < 2) != (cutoffs == 1))
        call_fail(call, "a %s filter needs %s", kinds[kind],
                  kind < 2 ? "one cutoff" : "two cutoffs or more");
    return kind % 2 == 0;
}

/* The edges of the pass bands, as rows (low, high) of fractions of the Nyquist frequency. */
static Node *read_bands(const Call *call, int64_t tap_count, double *reference)
{
    Graph *graph = call->graph;
    double nyquist = argument_given(call, 5) ? argument_real(call, 5) / 2 : 1;
    Node *edges = as_vector(call, argument_tensor_as(call, 1, DTYPE_FLOAT64), "cutoff");
    edges = node_div(graph, edges, node_float(graph, nyquist));
    int64_t count = edges->count;
    bool from_zero = passes_zero(call, count), to_nyquist = (count + from_zero) % 2;
    const Tensor *read = graph_read(graph, edges);
    const double *values = read ? tensor_data(read) : nullptr;
    for (int64_t index = 0; values && index < count; index++)
        if (!(values[index] > (index ? values[index - 1] : 0) && values[index] < 1))
            call_fail(call, "cutoffs must increase, and lie between 0 and fs / 2 = %g", nyquist);
    if (to_nyquist && tap_count % 2 == 0)
        call_fail(call, "a filter that passes fs / 2 needs an odd number of taps");
    *reference = from_zero ? 0 : count == 1 ? 1 : NAN;
    edges = node_pad(graph, edges, 0, from_zero, 0, PAD_CONSTANT);
    edges = node_pad_with(graph, edges, 0, 0, to_nyquist, node_float(graph, 1));
    return node_reshape(graph, edges, &(Dims){2, {-1, 2}});
}

/* The ideal response of each band is a difference of two sincs. */
static Value firwin(const Call *call)
{
    static const char *const windows[] = {"hamming", "hann", "blackman", "boxcar", nullptr};
    Graph *graph = call->graph;
    Device device = call->context->default_device;
    int64_t count = argument_integer(call, 0);
    if (count < 1)
        return call_fail(call, "numtaps must be positive");
    double reference;
    Node *bands = read_bands(call, count, &reference);
    Node *time = node_sub(graph, range_of_floats(graph, device, count),
                          node_float(graph, (double)(count - 1) / 2));
    Node *phases = node_mul(graph, node_reshape(graph, time, &(Dims){3, {count, 1, 1}}), bands);
    Node *sincs = node_mul(graph, node_unary(graph, OP_SINC, phases), bands);
    Node *taps = node_sub(graph, node_select(graph, sincs, 2, 1), node_select(graph, sincs, 2, 0));
    const double *terms = window_terms[argument_choice(call, 2, windows)];
    taps = node_mul(graph, node_sum(graph, taps, dim_bit(1), false),
                    cosine_window(graph, device, terms, count, false));
    if (argument_flag(call, 4)) {
        Node *middle = node_mean(graph, node_select(graph, bands, 0, 0), dim_bit(0), false);
        Node *frequency = isnan(reference) ? middle : node_float(graph, reference);
        Node *wave =
            node_unary(graph, OP_COS, node_mul(graph, node_scale(graph, time, M_PI), frequency));
        taps =
            node_div(graph, taps, node_sum(graph, node_mul(graph, taps, wave), dim_bit(0), false));
    }
    return value_of_node(node_cast(graph, taps, call->context->default_dtype));
}

const Builtin filter_builtins[] = {
    {"convolve(a, v, mode=\"full\")", convolve,
     "The convolution of two vectors: all of it, as long as the longer (\"same\"), or only where "
     "they overlap wholly (\"valid\").",
     "convolve([1, 2, 3], [1, 1])", TAKES_ALL, "convolve(v, w)", .variant = CONVOLVE},
    {"correlate(a, v, mode=\"valid\")", convolve,
     "The sum of a[i + lag] * conj(v[i]) for each lag, with the modes of convolve.",
     "correlate([1, 2, 3, 4], [1, -1])", TAKES_ALL, "correlate(v, w, mode=\"same\")",
     .variant = CORRELATE},
    {"lfilter(b, a, x, dim=-1, zi=None)", lfilter,
     "Filters x by the transfer function b / a. Given the state zi, it returns (y, zf), and zf "
     "carries the filter on to the next block.",
     "lfilter([0.5], [1, -0.5], [8, 0, 0, 0])", TAKES_ALL, "lfilter(v[:3], [1, -0.5, 0.25], x)"},
    {"firwin(numtaps, cutoff, *, window=\"hamming\", pass_zero=True, scale=True, fs=None)", firwin,
     "The taps of a linear-phase filter whose bands end at the cutoffs. fs is 2 unless given; the "
     "window is \"hamming\", \"hann\", \"blackman\" or \"boxcar\".",
     "firwin(5, 1000, fs=8000)"},
    {"hann_window(window_length, periodic=True, *, dtype=None, device=None)", window,
     "The Hann window: periodic for spectra, or else symmetric for filters.", "hann_window(4)",
     TAKES_FLOATING, "hann_window(n, dtype=t)", .variant = WINDOW_HANN},
    {"hamming_window(window_length, periodic=True, alpha=0.54, beta=0.46, *, dtype=None, "
     "device=None)",
     window, "The Hamming window, alpha - beta * cos(t) over one turn.",
     "hamming_window(5, periodic=False)", TAKES_FLOATING, "hamming_window(n, dtype=t)",
     .variant = WINDOW_HAMMING},
    {"blackman_window(window_length, periodic=True, *, dtype=None, device=None)", window,
     "The Blackman window.", "blackman_window(4)", TAKES_FLOATING, "blackman_window(n, dtype=t)",
     .variant = WINDOW_BLACKMAN},
    {},
};
