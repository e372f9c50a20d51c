/* Variances, covariances and correlations, all computed in 64 bits. */
#include <inttypes.h>
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/matmul.h"
#include "engine/graph/moments.h"

/* A root whose slope at zero is taken as 0, so that constant data has a gradient. */
static Node *root(Graph *graph, Node *variance)
{
    if (!node_is_traced(graph, variance))
        return node_unary(graph, OP_SQRT, variance);
    Node *is_zero = node_is_zero(graph, variance);
    Node *safe = node_unary(graph, OP_SQRT, node_replace(graph, variance, 0, 1));
    return node_where(graph, is_zero, node_integer(graph, 0), safe);
}

/* It has a value even where the variance is beyond the range of a double. */
static Node *deviation(Graph *graph, Node *x, DimSet dims, bool keep, Node *freedom)
{
    Node *squares = node_squared_deviations(graph, x, dims, keep);
    Node *unit = node_unit_for_squares(graph, x, dims, squares);
    if (!unit)
        return root(graph, node_div(graph, squares, freedom));
    squares = node_squared_deviations(graph, node_div(graph, x, unit), dims, true);
    Node *result = node_mul(graph, root(graph, node_div(graph, squares, freedom)), unit);
    return keep ? result : node_squeeze(graph, result, dims);
}

enum { VARIANCE, DEVIATION };

static Value variance(const Call *call)
{
    enum { INPUT, DIM, UNBIASED, KEEPDIM, CORRECTION };
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, INPUT);

    /* As in PyTorch, var(x, False) gives no dim, and dim=() means all of them. */
    Value second = call->arguments[DIM];
    bool skips_dim = second.kind == VALUE_NUMBER && second.number.category == CATEGORY_BOOLEAN;
    DimSet dims = skips_dim ? 0 : argument_dims(call, DIM, x->rank);
    dims = dims ? dims : dims_all(x->rank);
    double correction = argument_given(call, CORRECTION)
                            ? argument_real(call, CORRECTION)
                            : argument_flag(call, skips_dim ? DIM : UNBIASED);
    Node *freedom = node_float(graph, fmax((double)node_count_along(x, dims) - correction, 0));

    bool keep = argument_flag(call, KEEPDIM);
    Node *result = call->builtin->variant == DEVIATION
                       ? deviation(graph, x, dims, keep, freedom)
                       : node_div(graph, node_squared_deviations(graph, x, dims, keep), freedom);
    Dtype dtype = dtype_to_real(context_inexact(call->context, x->dtype));
    return value_of_node(node_cast(graph, result, dtype));
}

/* One weight for each observation, in float64; null if they are not given. */
static Node *read_weights(const Call *call, int index, const char *name, int64_t count)
{
    if (!argument_given(call, index))
        return nullptr;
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

/* The sums of products of deviations from the mean. `weights` may be null. */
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

static Node *real_diagonal(Graph *graph, Node *matrix)
{
    return node_real(graph, node_diagonal(graph, matrix, 0, 0, 1));
}

static Value corrcoef(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0), *rows = read_variables(call, x);
    if (call->context->failed)
        return value_none();
    Node *count = node_integer(graph, rows->shape[1]);
    Node *scatter = scatter_matrix(graph, rows, nullptr, count);
    Node *unit = node_unit_for_squares(graph, rows, dim_bit(1), real_diagonal(graph, scatter));
    if (unit)
        scatter = scatter_matrix(graph, node_div(graph, rows, unit), nullptr, count);
    Node *squares = real_diagonal(graph, scatter), *spreads = node_unary(graph, OP_SQRT, squares);
    Node *column = node_unsqueeze(graph, spreads, 1);
    Node *ratios = node_div(graph, scatter, node_mul(graph, column, spreads));

    /* A square over itself is exactly 1, as it is not over the product of its roots. */
    Node *is_diagonal =
        node_equal(graph, node_indices(graph, scatter, 0), node_indices(graph, scatter, 1));
    ratios = node_where(graph, is_diagonal, node_div(graph, squares, squares), ratios);
    return statistic(call, within_one(graph, ratios), context_inexact(call->context, x->dtype));
}

const Builtin statistics_builtins[] = {
    {"var(x, dim=None, unbiased=True, keepdim=False, *, correction=None)", variance,
     "The variance: squared distances from the mean, over their count less the correction, which "
     "is 1 unless unbiased is False.",
     "var([1, 2, 3, 4], correction=0)", TAKES_ALL, .variant = VARIANCE},
    {"std(x, dim=None, unbiased=True, keepdim=False, *, correction=None)", variance,
     "The standard deviation: the square root of var.", "std([1, 3, 5])", TAKES_ALL,
     .variant = DEVIATION},
    {"cov(x, *, correction=1, fweights=None, aweights=None)", cov,
     "The covariance matrix of variables in rows, whose observations may be weighted by frequency "
     "and by trust.",
     "cov([[1, 2, 3], [6, 4, 2]])", TAKES_ALL},
    {"corrcoef(x)", corrcoef, "Pearson's correlation matrix of variables in rows.",
     "corrcoef([[1, 2, 3], [1, 3, 2]])", TAKES_ALL},
    {},
};
