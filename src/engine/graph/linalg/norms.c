/* Norms of vectors and of matrices. */
#include <math.h>

#include "engine/graph/linalg/problem.h"
#include "engine/graph/moments.h"

/* x^p for x >= 0. Where x is 0 its gradient is 0, as in PyTorch, and not infinite. */
static Node *power(Graph *graph, Node *x, double p)
{
    bool guard = p < 1 && node_is_traced(graph, x);
    Node *base = guard ? node_replace(graph, x, 0, 1) : x;
    Node *result = p == 0.5 ? node_unary(graph, OP_SQRT, base)
                            : node_binary(graph, OP_POW, base, node_float(graph, p));
    if (!guard)
        return result;
    return node_where(graph, node_is_zero(graph, x), node_float(graph, p > 0 ? 0 : INFINITY),
                      result);
}

static Node *sum_of_powers(Graph *graph, Node *x, double p, DimSet dims, bool keep_dims)
{
    Node *terms = p == 2 ? node_abs2(graph, x) : power(graph, node_abs(graph, x), p);
    return node_sum(graph, terms, dims, keep_dims);
}

/* In 64 bits, where 1 / p is no longer the least accurate thing in the result. */
static Node *root(Graph *graph, Node *sum, double p)
{
    if (p == 2)
        return power(graph, sum, 0.5);
    return node_cast(graph, power(graph, node_cast(graph, sum, DTYPE_FLOAT64), 1 / p), sum->dtype);
}

/* The plain formula takes one fused pass and nearly always serves. Failing that, the elements are
 * divided by the one that dominates their sum. */
static Node *general_norm(Graph *graph, Node *x, double p, DimSet dims, bool keep_dims)
{
    Node *sum = sum_of_powers(graph, x, p, dims, keep_dims);
    if (graph->explaining || x->count == 0 ||
        node_sums_are_in_range(graph, sum, node_count_along(x, dims)))
        return root(graph, sum, p);

    Node *sizes = node_abs(graph, node_detach(graph, x));
    Node *scale = node_reduce(graph, p > 0 ? REDUCE_MAX : REDUCE_MIN, sizes, dims, true);
    scale = node_replace(graph, node_replace(graph, scale, 0, 1), INFINITY, 1);
    sum = sum_of_powers(graph, node_div(graph, x, scale), p, dims, true);
    Node *norm = node_mul(graph, root(graph, sum, p), scale);
    return keep_dims ? norm : node_squeeze(graph, norm, dims);
}

/* The greatest of some sizes, which of none is 0; or the least. */
static Node *extreme(Graph *graph, Node *sizes, bool greatest, DimSet dims, bool keep_dims)
{
    if (greatest && node_count_along(sizes, dims) == 0)
        return node_sum(graph, sizes, dims, keep_dims);
    return node_reduce(graph, greatest ? REDUCE_MAX : REDUCE_MIN, sizes, dims, keep_dims);
}

Node *node_vector_norm(Graph *graph, Node *x, double p, DimSet dims, bool keep_dims)
{
    x = node_inexact(graph, node_settle(graph, x));
    Node *wide = node_widen(graph, x), *norm;
    if (p == 0)
        norm = node_sum(graph, node_truth(graph, wide), dims, keep_dims);
    else if (p == 1)
        norm = node_sum(graph, node_abs(graph, wide), dims, keep_dims);
    else if (isinf(p))
        norm = extreme(graph, node_abs(graph, wide), p > 0, dims, keep_dims);
    else
        norm = general_norm(graph, wide, p, dims, keep_dims);
    return node_cast(graph, norm, dtype_to_real(x->dtype));
}

Node *node_matrix_norm(Graph *graph, const char *name, Node *a, MatrixNorm norm)
{
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_ANY))
        return node_poison;
    if (norm.kind == NORM_FROBENIUS)
        return node_vector_norm(graph, a, 2, last_dims(a, 2), false);

    double order = fabs(norm.order);
    Node *sizes = norm.kind == NORM_NUCLEAR || order == 2
                      ? node_svd(graph, name, problem.a, EXTENT_VALUES).at[1]
                      : node_sum(graph, node_abs(graph, problem.a),
                                 dim_bit(a->rank - (order == 1 ? 2 : 1)), false);
    return problem_round(&problem,
                         norm.kind == NORM_NUCLEAR
                             ? node_sum(graph, sizes, last_dims(sizes, 1), false)
                             : extreme(graph, sizes, norm.order > 0, last_dims(sizes, 1), false));
}

Node *node_condition(Graph *graph, const char *name, Node *a, MatrixNorm norm)
{
    bool spectral = norm.kind == NORM_INDUCED && fabs(norm.order) == 2;
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, spectral ? OUTLINE_ANY : OUTLINE_SQUARE))
        return node_poison;
    a = problem.a;
    if (a->count == 0)
        return problem_round(&problem, problem_fill(&problem, (Part){dtype_to_real(a->dtype)}, 0));
    if (spectral) {
        Node *values = node_svd(graph, name, a, EXTENT_VALUES).at[1];
        Node *first = node_select(graph, values, -1, 0), *last = node_select(graph, values, -1, -1);
        return problem_round(&problem, norm.order > 0 ? node_div(graph, first, last)
                                                      : node_div(graph, last, first));
    }
    /* A singular matrix is infinitely ill conditioned, which is an answer and not an error. */
    Node *singular =
        node_is_zero(graph, node_log_determinant(graph, name, node_detach(graph, a)).at[0]);
    Node *regular = node_where(graph, as_scalars(graph, singular),
                               problem_identity(&problem, problem.n, problem.n), a);
    Node *product =
        node_mul(graph, node_matrix_norm(graph, name, a, norm),
                 node_matrix_norm(graph, name, node_inverse(graph, name, regular), norm));
    return problem_round(&problem,
                         node_where(graph, singular, node_float(graph, INFINITY), product));
}
