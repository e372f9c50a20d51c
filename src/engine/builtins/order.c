/* What rests on order: sorting, quantiles, distinct values and histograms. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/arrange.h"
#include "engine/graph/gather.h"
#include "engine/graph/generate.h"
#include "engine/graph/mask.h"
#include "engine/graph/scan.h"
#include "engine/graph/sort.h"

static double extreme_now(Graph *graph, Reduction reduction, Node *x)
{
    return number_real(node_reduce_now(graph, reduction, x));
}

enum { SORT, ARGSORT };

/* Always stable, whatever is asked for. */
static Value sort(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 1, x->rank);
    bool descending = argument_flag(call, 2);
    return value_of_node((call->builtin->variant == ARGSORT ? node_argsort : node_sort)(
        call->graph, x, dim, descending));
}

static Value topk(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int64_t count = argument_integer(call, 1);
    int dim = argument_dim(call, 2, x->rank);
    int64_t size = x->rank ? x->shape[dim] : 1;
    if (count < 0 || count > size)
        return call_fail(call, "cannot take %" PRId64 " from dim %d of size %" PRId64, count, dim,
                         size);
    SortOptions options = {.descending = argument_flag(call, 3), .indices = true};
    Node *indices = node_sort_part(call->graph, x, dim, options, count);
    Node *results[] = {node_gather(call->graph, x, dim, indices), indices};
    return value_tuple_of_nodes(call->context, results, 2);
}

/* Samples that a quantile is taken of, each along the last dimension of `rows`. */
typedef struct Samples {
    Node *rows;
    int64_t length;
    Dtype dtype; /* of the result */
    Dims shape;  /* of the result, for one quantile */
} Samples;

static Samples read_samples(const Call *call, int dim_index)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    DimSet dims = argument_dims(call, dim_index, x->rank) & dims_all(x->rank);
    bool keep = argument_flag(call, dim_index + 1);
    Samples samples = {.length = node_count_along(x, dims), .dtype = node_inexact(graph, x)->dtype};
    Dims order = {}, shape = {};
    for (int dim = 0; dim < x->rank; dim++) {
        bool is_reduced = dims & dim_bit(dim);
        if (!is_reduced) {
            order.at[order.count++] = dim;
            shape.at[shape.count++] = x->shape[dim];
        }
        if (!is_reduced || keep)
            samples.shape.at[samples.shape.count++] = is_reduced ? 1 : x->shape[dim];
    }
    for (int dim = 0; dim < x->rank; dim++)
        if (dims & dim_bit(dim))
            order.at[order.count++] = dim;
    dims_append(call->context, &shape, samples.length);
    samples.rows = node_reshape(graph, node_permute(graph, x, &order), &shape);
    return samples;
}

/* Elements `first` to `last` of each sorted sample. */
static Node *ranked(Graph *graph, const Samples *samples, int64_t first, int64_t last)
{
    return node_sort_part(graph, samples->rows, -1, (SortOptions){.first = first},
                          last - first + 1);
}

/* A sample that holds nan has no quantiles. Its maximum says so. */
static Node *unless_nan(Graph *graph, const Samples *samples, Node *quantiles)
{
    Node *rows = samples->rows;
    if (dtype_is_inexact(rows->dtype) && !graph_failed(graph)) {
        Node *peak = node_reduce(graph, REDUCE_MAX, rows, dim_bit(rows->rank - 1), true);
        quantiles = node_where(graph, node_is_nan(graph, peak), node_float(graph, NAN), quantiles);
    }
    return node_cast(graph, quantiles, samples->dtype);
}

static Value median(const Call *call)
{
    Graph *graph = call->graph;
    Samples samples = read_samples(call, 1);
    if (samples.length == 0 && !node_is_complex(samples.rows))
        return value_of_node(node_full(graph, number_float(NAN), samples.dtype,
                                       samples.rows->device, &samples.shape));
    Node *middle = ranked(graph, &samples, (samples.length - 1) / 2, samples.length / 2);
    if (samples.length % 2 == 0) {
        Node *low = node_cast(graph, node_slice(graph, middle, -1, 0, 1, 1), DTYPE_FLOAT64);
        Node *high = node_cast(graph, node_slice(graph, middle, -1, 1, 1, 1), DTYPE_FLOAT64);
        Node *sum = node_add(graph, low, high);
        Node *halves = node_add(graph, node_scale(graph, low, 0.5), node_scale(graph, high, 0.5));
        middle = node_where(graph, node_is_finite(graph, sum), node_scale(graph, sum, 0.5), halves);
    }
    return value_of_node(node_reshape(graph, unless_nan(graph, &samples, middle), &samples.shape));
}

/* Measured from the nearer end, so that it is exact at both and never leaves them. */
static Node *between(Graph *graph, Node *low, Node *high, Node *fraction)
{
    Node *gap = node_sub(graph, high, low), *rest = node_sub(graph, node_float(graph, 1), fraction);
    Node *usual = node_where(graph, node_less(graph, fraction, rest),
                             node_add(graph, low, node_mul(graph, gap, fraction)),
                             node_sub(graph, high, node_mul(graph, gap, rest)));
    Node *blend = node_add(graph, node_mul(graph, low, rest), node_mul(graph, high, fraction));
    Node *unbounded = node_where(graph, node_equal(graph, low, high), low, blend);
    return node_where(graph, node_is_finite(graph, gap), usual, unbounded);
}

/* The elements at whole ranks, from a stretch of the sorted samples that begins at `first`. */
static Node *at_ranks(Graph *graph, Node *stretch, int64_t first, Node *ranks)
{
    Node *indices =
        node_sub(graph, node_cast(graph, ranks, DTYPE_INT64), node_integer(graph, first));
    return node_cast(graph, node_index_select(graph, stretch, stretch->rank - 1, indices),
                     DTYPE_FLOAT64);
}

static Value quantile(const Call *call)
{
    enum { LINEAR, LOWER, HIGHER, NEAREST, MIDPOINT };
    static const char *const methods[] = {"linear",  "lower",    "higher",
                                          "nearest", "midpoint", nullptr};
    Graph *graph = call->graph;
    Samples samples = read_samples(call, 2);
    Node *q = argument_tensor_as(call, 1, DTYPE_FLOAT64);
    int method = argument_choice(call, 4, methods);
    if (q->rank > 1 || q->count == 0)
        return call_fail(call, "q must be a number or a vector of them, not shape %s",
                         SHAPE_TEXT(q));
    if (samples.length == 0)
        return call_fail(call, "there are no elements");
    double least = extreme_now(graph, REDUCE_MIN, q), greatest = extreme_now(graph, REDUCE_MAX, q);
    if (!(least >= 0 && greatest <= 1))
        return call_fail(call, "q must lie between 0 and 1, and %g does not",
                         least >= 0 ? greatest : least);

    double top = (double)(samples.length - 1);
    int64_t first = (int64_t)floor(least * top);
    Node *stretch = ranked(graph, &samples, first, (int64_t)ceil(greatest * top));
    Node *ranks = node_scale(graph, node_flatten(graph, q), top);
    Node *whole = node_unary(graph,
                             method == HIGHER    ? OP_CEIL
                             : method == NEAREST ? OP_ROUND
                                                 : OP_FLOOR,
                             ranks);
    Node *result = at_ranks(graph, stretch, first, whole);
    if (method == LINEAR || method == MIDPOINT)
        result = between(graph, result,
                         at_ranks(graph, stretch, first, node_unary(graph, OP_CEIL, ranks)),
                         method == LINEAR ? node_sub(graph, ranks, whole) : node_float(graph, 0.5));
    if (q->rank)
        dims_insert(call->context, &samples.shape, 0, q->count);
    result = node_move_dim(graph, unless_nan(graph, &samples, result), -1, 0);
    return value_of_node(node_reshape(graph, result, &samples.shape));
}

/* The order of x's slices along dimension 0, as words in a dictionary: stable sorts by each of
 * their elements, from the last. */
static Node *dictionary_order(Graph *graph, Node *x)
{
    if (x->rank == 1)
        return node_argsort(graph, x, 0, false);
    Node *order = node_range(graph, x->device, x->shape[0]);
    Dims shape = {2, {x->shape[0], x->count ? x->count / x->shape[0] : 0}};
    Node *rows = node_reshape(graph, x, &shape);
    for (int64_t column = shape.at[1] - 1; column >= 0 && !graph_failed(graph); column--) {
        Node *keys = node_take(graph, node_select(graph, rows, 1, column), order);
        order = node_take(graph, order, node_argsort(graph, keys, 0, false));
    }
    return order;
}

/* Whether each slice along dimension 0 differs from the one before. */
static Node *run_starts(Graph *graph, Node *sorted)
{
    int64_t length = sorted->shape[0];
    if (length < 2) {
        Dims shape = {1, {length}};
        return node_full(graph, number_boolean(true), DTYPE_BOOL, sorted->device, &shape);
    }
    Node *differs = node_with_previous(graph, OP_NE, sorted, 0);
    if (sorted->rank > 1)
        differs = node_truth(graph,
                             node_sum(graph, differs, dims_all(sorted->rank) & ~dim_bit(0), false));
    return node_pad_with(graph, differs, 0, 1, 0, node_integer(graph, 1));
}

static Value unique(const Call *call)
{
    Graph *graph = call->graph;
    Node *given = argument_tensor(call, 0);
    bool wants_inverse = argument_flag(call, 2), wants_counts = argument_flag(call, 3);
    bool by_slices = argument_given(call, 4) && given->rank > 0;
    int dim = by_slices ? argument_dim(call, 4, given->rank) : 0;
    Node *x = by_slices ? node_move_dim(graph, given, dim, 0) : node_flatten(graph, given);
    if (call->context->failed)
        return value_none();
    Node *order = wants_inverse || x->rank > 1 ? dictionary_order(graph, x) : nullptr;
    Node *sorted = order ? node_index_select(graph, x, 0, order) : node_sort(graph, x, 0, false);
    if (!graph_compute(graph, &sorted, 1))
        return value_none();

    Node *starts = run_starts(graph, sorted);
    Node *results[3] = {node_move_dim(graph, node_mask_select(graph, sorted, starts), 0, dim)};
    int count = 1;
    if (wants_inverse) {
        Node *groups = node_sub(graph, node_cumsum(graph, starts, 0), node_integer(graph, 1));
        Node *inverse = node_put(graph, node_zeros_like(graph, order), order, groups, false);
        Dims shape = node_dims(by_slices ? inverse : given);
        results[count++] = node_reshape(graph, inverse, &shape);
    }
    if (wants_counts) {
        Node *firsts = node_mask_positions(graph, starts), *end = node_integer(graph, x->shape[0]);
        Node *nexts = firsts->count ? node_pad_with(graph, firsts, 0, -1, 1, end) : firsts;
        results[count++] = node_sub(graph, nexts, firsts);
    }
    return count == 1 ? value_of_node(results[0])
                      : value_tuple_of_nodes(call->context, results, count);
}

static Value searchsorted(const Call *call)
{
    Graph *graph = call->graph;
    Node *sorted = argument_tensor(call, 0), *values = argument_operand(call, 1);
    bool right = argument_flag(call, 3);
    if (argument_given(call, 4)) {
        bool says_right = argument_choice(call, 4, (const char *const[]){"left", "right", nullptr});
        if (right && !says_right)
            return call_fail(call, "side=\"left\" contradicts right=True");
        right = says_right;
    }
    if (argument_given(call, 5)) {
        Node *sorter = argument_tensor(call, 5);
        if (!node_same_shape(sorter, sorted))
            return call_fail(call, "a sorter of shape %s does not match shape %s",
                             SHAPE_TEXT(sorter), SHAPE_TEXT(sorted));
        int last = dim_resolve(call->context, -1, sorted->rank);
        sorted =
            node_gather(graph, sorted, last, node_checked_indices(graph, sorter, sorted, last));
    }
    Node *indices = node_search(graph, sorted, values, right);
    return value_of_node(
        node_cast(graph, indices, argument_flag(call, 2) ? DTYPE_INT32 : DTYPE_INT64));
}

static Value bincount(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    int64_t length = argument_integer(call, 2);
    if (x->rank != 1 || (dtype_is_inexact(x->dtype) && x->count > 0))
        return call_fail(call, "takes a vector of integers, not %s of shape %s",
                         dtype_name(x->dtype), SHAPE_TEXT(x));
    uint64_t greatest = node_greatest_index(graph, x);
    if (length < 0 || greatest >= INT64_MAX)
        return call_fail(call, "%s cannot be negative, or 2^63 - 1 or more",
                         length < 0 ? "minlength" : "the integers");
    if (x->count > 0 && (int64_t)greatest >= length)
        length = (int64_t)greatest + 1;
    x = node_cast(graph, x, DTYPE_INT64);
    if (!argument_given(call, 1))
        return value_of_node(node_tally(graph, x, length));

    Node *weights = argument_tensor(call, 1);
    Dtype wide = dtype_promote(weights->dtype, DTYPE_FLOAT64);
    Dtype dtype =
        dtype_widened(weights->dtype) == weights->dtype && dtype_is_inexact(weights->dtype)
            ? weights->dtype
            : wide;
    if (!node_same_shape(weights, x))
        return call_fail(call, "weights of shape %s do not match shape %s", SHAPE_TEXT(weights),
                         SHAPE_TEXT(x));
    Dims shape = {1, {length}};
    Node *zeros = node_zeros(graph, wide, x->device, &shape);
    return value_of_node(node_cast(graph, node_put(graph, zeros, x, weights, true), dtype));
}

/* Multiplying first puts a value on an edge in the bin above it, but needs room in the dtype. */
static Node *bin_of(Graph *graph, Node *x, double low, double span, double bins)
{
    bool has_room = span * bins < FLT_MAX;
    Node *rise =
        node_sub(graph, has_room ? x : node_cast(graph, x, DTYPE_FLOAT64), node_float(graph, low));
    Node *place = has_room
                      ? node_div(graph, node_scale(graph, rise, bins), node_float(graph, span))
                      : node_scale(graph, node_div(graph, rise, node_float(graph, span)), bins);
    return node_cast(graph, place, DTYPE_INT64);
}

static Value histc(const Call *call)
{
    Graph *graph = call->graph;
    Node *given = node_inexact(graph, argument_tensor(call, 0));
    int64_t bins = argument_integer(call, 1);
    double low = argument_real(call, 2), high = argument_real(call, 3);
    if (bins < 1 || bins == INT64_MAX)
        return call_fail(call, "cannot make %" PRId64 " bins", bins);
    if (low == high && given->count > 0) {
        low = extreme_now(graph, REDUCE_MIN, given);
        high = extreme_now(graph, REDUCE_MAX, given);
    }
    if (low == high) {
        double margin = fmax(1, fabs(low) * 0x1p-20);
        low -= margin;
        high += margin;
    }
    if (!(low < high && isfinite(high - low)))
        return call_fail(call, "cannot divide the range from %g to %g into bins", low, high);

    /* The ends are compared in the data's own precision, so that max=0.1 takes in a float32 0.1. */
    Node *x = node_widen(graph, given);
    Node *is_inside =
        node_binary(graph, OP_AND, node_binary(graph, OP_LE, node_float(graph, low), x),
                    node_binary(graph, OP_LE, x, node_float(graph, high)));
    Node *bin = node_binary(graph, OP_MINIMUM, bin_of(graph, x, low, high - low, (double)bins),
                            node_integer(graph, bins - 1));
    Node *counts =
        node_tally(graph, node_where(graph, is_inside, bin, node_integer(graph, bins)), bins + 1);
    return value_of_node(node_cast(graph, node_slice(graph, counts, 0, 0, bins, 1), given->dtype));
}

const Builtin order_builtins[] = {
    {"sort(x, dim=-1, descending=False, stable=True)", sort,
     "The elements in order along dim, with nan as the greatest: the values alone.",
     "sort([3, nan, 1, 2])", TAKES_REAL, .indices_from = "argsort", .variant = SORT},
    {"argsort(x, dim=-1, descending=False, stable=True)", sort,
     "The indices that sort x along dim. Equal elements always keep their order.",
     "argsort([30, 10, 20])", TAKES_REAL, .variant = ARGSORT},
    {"topk(x, k, dim=-1, largest=True, sorted=True)", topk,
     "The k greatest or least elements along dim, in order, as (values, indices).",
     "values, indices = topk([3, 9, 1, 5], 2); values", TAKES_REAL, "topk(x, 2)[0]",
     .fields = {"values", "indices"}},
    {"median(x, dim=None, keepdim=False)", median,
     "The middle element, or the midpoint of the middle two; nan if there is one.",
     "median([1, 2, 3, 10])", TAKES_REAL, .indices_from = "argsort"},
    {"quantile(x, q, dim=None, keepdim=False, *, interpolation=\"linear\")", quantile,
     "The value below which a fraction q of the elements lie; a vector of q adds a first "
     "dimension. Between two elements it is \"linear\", \"lower\", \"higher\", \"nearest\" or "
     "\"midpoint\".",
     "quantile([1, 2, 3, 4], [0.25, 0.5])", TAKES_REAL, "quantile(x, [0.3, 0.9], dim=1)"},
    {"unique(x, sorted=True, return_inverse=False, return_counts=False, dim=None)", unique,
     "The distinct elements, or slices along dim, in order. If asked, a tuple that adds each "
     "element's index among them and how often each occurs.",
     "values, counts = unique([3, 1, 3], return_counts=True); [values, counts]", TAKES_REAL},
    {"searchsorted(sorted_sequence, values, *, out_int32=False, right=False, side=None, "
     "sorter=None)",
     searchsorted,
     "Where each value would go in a sorted vector, or in its row of a batch: before any equal "
     "elements, or with right after them.",
     "searchsorted([1, 3, 5], [3, 4])", TAKES_REAL, "searchsorted(sort(v), x)"},
    {"bincount(x, weights=None, minlength=0)", bincount,
     "How often each integer from 0 up occurs in a vector, or the sum of its weights.",
     "bincount([1, 3, 1])", TAKES_ALL, "bincount(k, v)"},
    {"histc(x, bins=100, min=0, max=0)", histc,
     "Counts in bins of equal width from min to max or, if those are equal, over the range of x.",
     "histc([1, 2, 1, 4], 3)", TAKES_REAL, "histc(x, 8)"},
    {},
};
