/* Sums, extremes and moments along dimensions. */
#include <inttypes.h>
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/gather.h"
#include "engine/graph/gradient.h"
#include "engine/graph/matmul.h"
#include "engine/graph/moments.h"

/* Most rows begin (x, dim, keepdim). */
typedef struct Along {
    Node *x;
    DimSet dims;
    bool keep;
} Along;

static Along read_along(const Call *call, int keep_index)
{
    Node *x = argument_tensor(call, 0);
    DimSet dims = argument_dims(call, 1, x->rank) & dims_all(x->rank);
    return (Along){x, dims, keep_index && argument_flag(call, keep_index)};
}

/* PyTorch takes dim=() for all of them, except in any and all. */
static Along read_along_some(const Call *call, int keep_index)
{
    Along along = read_along(call, keep_index);
    along.dims = along.dims ? along.dims : dims_all(along.x->rank);
    return along;
}

static Node *without_nan(Graph *graph, Node *x)
{
    return dtype_is_inexact(x->dtype)
               ? node_where(graph, node_is_nan(graph, x), node_zeros_like(graph, x), x)
               : x;
}

enum { SKIPS_NAN = REDUCTION_COUNT };

/* The variant is REDUCE_SUM, REDUCE_PROD or, for a sum, SKIPS_NAN. */
static Value accumulate(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along_some(call, 2);
    int variant = call->builtin->variant;
    Dtype dtype = argument_dtype(call, 3, DTYPE_NONE);
    Node *x = variant == SKIPS_NAN ? without_nan(graph, along.x) : along.x;
    if (dtype != DTYPE_NONE)
        x = node_cast(graph, x, dtype);
    Node *total =
        node_reduce(graph, variant == SKIPS_NAN ? REDUCE_SUM : variant, x, along.dims, along.keep);
    return value_of_node(dtype == DTYPE_NONE ? total : node_cast(graph, total, dtype));
}

static Value mean(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along_some(call, 2);
    Dtype dtype = argument_dtype(call, 3, context_inexact(call->context, along.x->dtype));
    if (!dtype_is_inexact(dtype))
        return call_fail(call, "needs a floating or complex dtype, not %s", dtype_name(dtype));
    Node *x = node_cast(graph, along.x, dtype);
    if (call->builtin->variant != SKIPS_NAN)
        return value_of_node(node_mean(graph, x, along.dims, along.keep));
    Node *total =
        node_sum(graph, node_double(graph, without_nan(graph, x)), along.dims, along.keep);
    Node *count =
        node_sum(graph, node_unary(graph, OP_NOT, node_is_nan(graph, x)), along.dims, along.keep);
    return value_of_node(node_cast(graph, node_div(graph, total, count), dtype));
}

/* A root whose slope at zero is taken as 0, so that constant data has a gradient. */
static Node *deviation(Graph *graph, Node *variance)
{
    if (!node_is_traced(graph, variance))
        return node_unary(graph, OP_SQRT, variance);
    Node *is_zero = node_is_zero(graph, variance);
    Node *root =
        node_unary(graph, OP_SQRT, node_where(graph, is_zero, node_integer(graph, 1), variance));
    return node_where(graph, is_zero, node_integer(graph, 0), root);
}

/* var, or with a variant of 1 std. */
static Value variance(const Call *call)
{
    Graph *graph = call->graph;
    Value second = call->arguments[1];
    if (second.kind == VALUE_NUMBER && second.number.category == CATEGORY_BOOLEAN) {
        const Value *given = call->arguments;
        Call unbiased = *call;
        unbiased.arguments = (Value[]){given[0], value_none(), second, given[3], given[4]};
        return variance(&unbiased);
    }
    Along along = read_along_some(call, 3);
    double correction = argument_given(call, 4) ? argument_real(call, 4) : argument_flag(call, 2);
    double freedom = fmax((double)node_count_along(along.x, along.dims) - correction, 0);

    Node *squares = node_squared_deviations(graph, along.x, along.dims, along.keep);
    Node *result = node_div(graph, squares, node_float(graph, freedom));
    if (call->builtin->variant)
        result = deviation(graph, result);
    return value_of_node(
        node_cast(graph, result, dtype_to_real(context_inexact(call->context, along.x->dtype))));
}

/* The variant is the reduction. */
static Value extreme(const Call *call)
{
    Along along = read_along_some(call, 2);
    return value_of_node(
        node_reduce(call->graph, call->builtin->variant, along.x, along.dims, along.keep));
}

/* Along one given dim, the whole gradient goes to the first extreme; otherwise ties share it. */
static Value extreme_of_one(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along_some(call, 2);
    if (!node_is_traced(graph, along.x) || !argument_given(call, 1) ||
        __builtin_popcountll(along.dims) != 1)
        return extreme(call);
    Reduction finding = call->builtin->variant == REDUCE_MAX ? REDUCE_ARGMAX : REDUCE_ARGMIN;
    Node *where = node_reduce(graph, finding, along.x, along.dims, true);
    Node *values = node_gather(graph, along.x, __builtin_ctzll(along.dims), where);
    return value_of_node(along.keep ? values : node_squeeze(graph, values, along.dims));
}

static bool is_bare_integer(Value value)
{
    return value.kind == VALUE_NUMBER && value.number.category == CATEGORY_INTEGRAL;
}

/* max and min: a reduction of one tensor, or the elementwise extreme of several. */
static Value extreme_of_several(const Call *call)
{
    const Value *given = call->arguments;
    const Tuple *others = given[1].tuple;
    bool is_max = call->builtin->variant == REDUCE_MAX;
    Value reducing[] = {given[0], given[2], given[3]};
    Call reduction = *call;
    reduction.arguments = reducing;
    if (others->count == 0)
        return extreme_of_one(&reduction);

    Value second = others->items[0];
    bool may_be_dim =
        is_bare_integer(second) || (second.kind == VALUE_TUPLE && !second.tuple->is_list);
    if (given[0].kind != VALUE_NUMBER && may_be_dim) {
        if (!call->is_method)
            return call_fail(call,
                             "a number after a tensor could mean two things: write %s(x, dim=...) "
                             "to reduce along a dimension, or %s(x, ...) to compare each element",
                             is_max ? "max" : "min", is_max ? "maximum" : "minimum");
        if (others->count > 2 || argument_given(call, 2))
            return call_fail(call, "takes one dim and one keepdim");
        reducing[1] = second;
        reducing[2] = others->count == 2 ? others->items[1] : given[3];
        return extreme_of_one(&reduction);
    }
    if (argument_given(call, 2) || argument_flag(call, 3))
        return call_fail(call, "dim and keepdim go with one tensor, not several");
    Node *result = argument_operand(call, 0);
    for (int64_t index = 0; index < others->count; index++)
        result = node_binary(call->graph, is_max ? OP_MAXIMUM : OP_MINIMUM, result,
                             value_to_node(call->graph, others->items[index]));
    return value_of_node(result);
}

/* any is the maximum of truth values, and all their minimum. */
static Value quantifier(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along(call, 2);
    Node *truth = node_truth(graph, along.x);
    Node *result = node_reduce(graph, call->builtin->variant, truth, along.dims, along.keep);
    return value_of_node(
        node_cast(graph, result, along.x->dtype == DTYPE_UINT8 ? DTYPE_UINT8 : DTYPE_BOOL));
}

static Value count_nonzero(const Call *call)
{
    Along along = read_along_some(call, 0);
    return value_of_node(
        node_sum(call->graph, node_truth(call->graph, along.x), along.dims, false));
}

static Value logsumexp(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along_some(call, 2);
    Dtype dtype = context_inexact(call->context, along.x->dtype);
    Node *x = node_cast(graph, along.x, dtype_widened(dtype)), *shift = node_integer(graph, 0);
    if (x->count > 0) {
        Node *peak = node_reduce(graph, REDUCE_MAX, node_real(graph, node_detach(graph, x)),
                                 along.dims, true);
        shift = node_where(graph, node_is_finite(graph, peak), peak, shift);
    }
    Node *terms = node_unary(graph, OP_EXP, node_sub(graph, x, shift));
    Node *logarithm = node_unary(graph, OP_LOG, node_sum(graph, terms, along.dims, true));
    Node *result = node_cast(graph, node_add(graph, logarithm, shift), dtype);
    return value_of_node(along.keep ? result : node_squeeze(graph, result, along.dims));
}

/* One weight for each observation, in float64; NULL if they are not given. */
static Node *read_weights(const Call *call, int index, const char *name, int64_t count)
{
    if (!argument_given(call, index))
        return NULL;
    Graph *graph = call->graph;
    Node *weights = argument_tensor(call, index);
    if (weights->rank > 1 || weights->count != count)
        call_fail(call, "%s of shape %s do not match %" PRId64 " observations", name,
                  SHAPE_TEXT(weights), count);
    if (node_any_now(graph, node_less(graph, weights, node_integer(graph, 0))))
        call_fail(call, "%s cannot be negative", name);
    return node_cast(graph, node_flatten(graph, weights), DTYPE_FLOAT64);
}

/* x as a matrix in double precision, with a row for each variable. */
static Node *read_variables(const Call *call, Node *x)
{
    if (x->rank > 2)
        call_fail(call, "takes a row for each variable, not shape %s", SHAPE_TEXT(x));
    Dims shape = {2, {1, x->count}};
    return node_double(call->graph, x->rank == 2 ? x : node_reshape(call->graph, x, &shape));
}

/* The sums of products of deviations from the mean. `weights` may be NULL. */
static Node *scatter_matrix(Graph *graph, Node *rows, Node *weights, Node *total_weight)
{
    Node *sums = node_sum(graph, weights ? node_mul(graph, rows, weights) : rows, dim_bit(1), true);
    Node *centred = node_sub(graph, rows, node_div(graph, sums, total_weight));
    return node_matmul(graph, weights ? node_mul(graph, centred, weights) : centred,
                       node_adjoint(graph, centred));
}

/* A single variable gives a number. */
static Value statistic(const Call *call, Node *matrix, Dtype dtype)
{
    if (matrix->count == 1)
        matrix = node_squeeze(call->graph, matrix, dims_all(matrix->rank));
    return value_of_node(node_cast(call->graph, matrix, dtype));
}

static Value cov(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0), *rows = read_variables(call, x);
    if (call->context->failed)
        return value_none();
    Node *correction = node_float(graph, argument_real(call, 1));
    Node *frequencies = read_weights(call, 2, "fweights", rows->shape[1]);
    Node *trusts = read_weights(call, 3, "aweights", rows->shape[1]);
    Node *weights = frequencies && trusts ? node_mul(graph, frequencies, trusts)
                    : trusts              ? trusts
                                          : frequencies;
    Node *total =
        weights ? node_sum(graph, weights, dim_bit(0), false) : node_integer(graph, rows->shape[1]);
    Dtype dtype = context_inexact(call->context, x->dtype);
    if (trusts) {
        dtype = dtype_promote(dtype, argument_tensor(call, 3)->dtype);
        Node *typical = node_div(
            graph, node_sum(graph, node_mul(graph, weights, trusts), dim_bit(0), false), total);
        correction = node_mul(graph, correction, typical);
    }
    Node *freedom =
        node_binary(graph, OP_MAXIMUM, node_sub(graph, total, correction), node_float(graph, 0));
    return statistic(call, node_div(graph, scatter_matrix(graph, rows, weights, total), freedom),
                     dtype);
}

/* Rounding can carry a correlation a little past 1. */
static Node *within_one(Graph *graph, Node *x)
{
    if (node_is_complex(x))
        return node_complex(graph, within_one(graph, node_real(graph, x)),
                            within_one(graph, node_imag(graph, x)));
    Node *is_beyond = node_less(graph, node_float(graph, 1), node_abs(graph, x));
    return node_where(graph, is_beyond, node_unary(graph, OP_SIGN, x), x);
}

static Value corrcoef(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0), *rows = read_variables(call, x);
    if (call->context->failed)
        return value_none();
    Node *scatter = scatter_matrix(graph, rows, NULL, node_integer(graph, rows->shape[1]));
    Node *squares = node_real(graph, node_diagonal(graph, scatter, 0, 0, 1));
    Node *spreads = node_unary(graph, OP_SQRT, squares),
         *column = node_unsqueeze(graph, spreads, 1);
    Node *ratios = node_div(graph, scatter, node_mul(graph, column, spreads));

    /* A square over itself is exactly 1, as it is not over the product of its roots. */
    Node *is_diagonal =
        node_equal(graph, node_indices(graph, scatter, 0), node_indices(graph, scatter, 1));
    ratios = node_where(graph, is_diagonal, node_div(graph, squares, squares), ratios);
    return statistic(call, within_one(graph, ratios), context_inexact(call->context, x->dtype));
}

const Builtin reduction_builtins[] = {
    {"sum(x, dim=None, keepdim=False, *, dtype=None)", accumulate,
     "The sum along one dimension, several or all. Booleans and integers add up in 64 bits.",
     "sum([[1, 2], [3, 4]], dim=0)", TAKES_ALL, .variant = REDUCE_SUM},
    {"prod(x, dim=None, keepdim=False, *, dtype=None)", accumulate, "The product.",
     "prod([1, 2, 3j])", TAKES_ALL, "prod(x[:, :3], 1)", .variant = REDUCE_PROD},
    {"mean(x, dim=None, keepdim=False, *, dtype=None)", mean, "The average.", "mean([1, 2])",
     TAKES_ALL},
    {"var(x, dim=None, unbiased=True, keepdim=False, *, correction=None)", variance,
     "The variance: squared distances from the mean, over their count less the correction, which "
     "is 1 unless unbiased is False.",
     "var([1, 2, 3, 4], correction=0)", TAKES_ALL},
    {"std(x, dim=None, unbiased=True, keepdim=False, *, correction=None)", variance,
     "The standard deviation: the square root of var.", "std([1, 3, 5])", TAKES_ALL, .variant = 1},
    {"max(x, *others, dim=None, keepdim=False)", extreme_of_several,
     "The greatest element, of all or along dim; or the greatest of several arguments. Gives the "
     "values alone, and nan if there is one.",
     "max([[1, 5], [3, 2]], dim=1); max(3, 5, 4)", TAKES_REAL, "max(x, dim=1)",
     .variant = REDUCE_MAX, .on_two_numbers = OP_MAXIMUM, .indices_from = "argmax"},
    {"min(x, *others, dim=None, keepdim=False)", extreme_of_several,
     "The least element, of all or along dim; or the least of several arguments. Gives the values "
     "alone, and nan if there is one.",
     "min([[1, 5], [3, 2]], dim=1); min(3, 5, 4)", TAKES_REAL, "min(x, dim=0)",
     .variant = REDUCE_MIN, .on_two_numbers = OP_MINIMUM, .indices_from = "argmin"},
    {"amax(x, dim=None, keepdim=False)", extreme, "The greatest element along dimensions.",
     "amax([[1, 5], [3, 2]], 0)", TAKES_REAL, .variant = REDUCE_MAX},
    {"amin(x, dim=None, keepdim=False)", extreme, "The least element along dimensions.",
     "amin([[1, 5], [3, 2]], 0)", TAKES_REAL, .variant = REDUCE_MIN},
    {"argmax(x, dim=None, keepdim=False)", extreme,
     "The index of the first greatest element along dim, or in row-major order.",
     "argmax([1, 5, 5])", TAKES_REAL, .variant = REDUCE_ARGMAX},
    {"argmin(x, dim=None, keepdim=False)", extreme,
     "The index of the first least element along dim, or in row-major order.",
     "argmin([[4, 2], [1, 3]], dim=1)", TAKES_REAL, .variant = REDUCE_ARGMIN},
    {"any(x, dim=None, keepdim=False)", quantifier, "Whether some element is not zero.",
     "any([1, 2] > 1)", TAKES_ALL, .variant = REDUCE_MAX},
    {"all(x, dim=None, keepdim=False)", quantifier, "Whether no element is zero.",
     "all([1, 2] > 1)", TAKES_ALL, .variant = REDUCE_MIN},
    {"count_nonzero(x, dim=None)", count_nonzero, "How many elements are not zero.",
     "count_nonzero([0, 2, 1j])", TAKES_ALL},
    {"nansum(x, dim=None, keepdim=False, *, dtype=None)", accumulate,
     "The sum of the elements that are not nan.", "nansum([1, nan, 2])", TAKES_ALL,
     .variant = SKIPS_NAN},
    {"nanmean(x, dim=None, keepdim=False, *, dtype=None)", mean,
     "The average of the elements that are not nan.", "nanmean([1, nan, 2])", TAKES_ALL,
     .variant = SKIPS_NAN},
    {"logsumexp(x, dim=None, keepdim=False)", logsumexp, "log(sum(exp(x))), without overflow.",
     "logsumexp([1000, 1000])", TAKES_ALL, "logsumexp(x, 1)"},
    {"cov(x, *, correction=1, fweights=None, aweights=None)", cov,
     "The covariance matrix of variables in rows, whose observations may be weighted by frequency "
     "and by trust.",
     "cov([[1, 2, 3], [6, 4, 2]])", TAKES_ALL},
    {"corrcoef(x)", corrcoef, "Pearson's correlation matrix of variables in rows.",
     "corrcoef([[1, 2, 3], [1, 3, 2]])", TAKES_ALL},
    {0},
};
