/* Singular values and eigenvalues, and what is defined by them. A gradient rule writes gX for the
 * cotangent of X; the formulas are those of Giles (2008) with the complex terms of Wan and Zhang
 * (2019) and of Boeddeker and others (2017). */
#include <math.h>

#include "engine/graph/linalg/problem.h"

/* The values, which are parts[0], with the vectors if they are wanted or a gradient will be. */
static Factors call_spectral(const Problem *problem, const Primitive *primitive, const Part *parts,
                             int count, Extent extent)
{
    Graph *graph = problem->graph;
    bool alone = extent == EXTENT_VALUES && !node_is_traced(graph, problem->a);
    Node *call =
        problem->a->count ? problem_call(problem, primitive, parts, alone ? 1 : count) : nullptr;
    Factors factors = no_factors();
    for (int index = 0; index < (extent == EXTENT_VALUES ? 1 : count); index++) {
        const Part *part = &parts[index];
        Node *result =
            call ? alone ? call : node_output(graph, call, index)
            : index == 0
                ? problem_fill(problem, *part, 0)
                : node_cast(graph, problem_identity(problem, part->sizes[0], part->sizes[1]),
                            part->dtype);
        factors.at[index] = problem_round(problem, result);
    }
    return factors;
}

/* x[i, j] / gaps[i, j], with zeros on the diagonal. */
static Node *over_gaps(Graph *graph, Node *x, Node *gaps)
{
    Node *diagonal = diagonal_mask(graph, x, rows_of(x));
    Node *quotient = node_div(graph, x, node_where(graph, diagonal, node_float(graph, 1), gaps));
    return node_where(graph, diagonal, node_float(graph, 0), quotient);
}

/* values[j] - values[i] at [i, j]. */
static Node *gaps_between(Graph *graph, Node *values)
{
    return node_sub(graph, as_row(graph, values), as_column(graph, values));
}

static Node *skew(Graph *graph, Node *x)
{
    return node_sub(graph, x, node_adjoint(graph, x));
}

/* A complex vector is determined only up to its phase. `turn` is the diagonal of V^H gV, whose
 * imaginary part is the slope of the loss along that phase. */
static void require_free_phase(Graph *graph, const char *name, Node *turn, Node *cotangent)
{
    if (!node_is_complex(turn))
        return;
    Node *size =
        node_reduce(graph, REDUCE_MAX, node_abs(graph, cotangent), last_dims(cotangent, 2), false);
    Node *slack = node_scale(graph, node_add(graph, as_column(graph, size), node_float(graph, 1)),
                             cbrt(dtype_epsilon(turn->dtype)));
    if (node_any_now(graph, node_less(graph, slack, node_abs(graph, node_imag(graph, turn)))))
        node_fail(graph, "%s: the result depends on the phases of the vectors, which are arbitrary",
                  name);
}

/* V (diag(gw) + skew(V^H gV) / (2 gaps)) V^H */
static Node *eigh_gradient(Graph *graph, const Backward *backward, int)
{
    Node *values = node_output(graph, backward->node, 0);
    Node *v = node_output(graph, backward->node, 1);
    Node *left = node_mul(graph, v, as_row(graph, cotangent_or_zeros(graph, backward, 0)));
    Node *of_v = backward->cotangents[1];
    if (of_v) {
        Node *turn = adjoint_times(graph, v, of_v);
        require_free_phase(graph, "the gradient of eigh", diagonal_of(graph, turn), of_v);
        Node *mixing = over_gaps(graph, skew(graph, turn), gaps_between(graph, values));
        left = node_add(graph, left, node_matmul(graph, v, node_scale(graph, mixing, 0.5)));
    }
    return times_adjoint(graph, left, v);
}

Factors node_eigh(Graph *graph, const char *name, Node *a, Extent extent)
{
    static const Primitive eigh = {"eigh", ROUTINE_EIGH, eigh_gradient, .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_SQUARE))
        return no_factors();
    problem.options.tolerance = problem_hermitian_tolerance(&problem);
    Dtype dtype = problem.a->dtype;
    Part parts[] = {{dtype_to_real(dtype), 1, {problem.n}}, {dtype, 2, {problem.n, problem.n}}};
    return call_spectral(&problem, &eigh, parts, 2, extent);
}

/* V^-H (diag(gw) + (V^H gV - V^H V diag(real(V^H gV))) / conj(gaps)) V^H */
static Node *eig_gradient(Graph *graph, const Backward *backward, int)
{
    Node *values = node_output(graph, backward->node, 0);
    Node *v = node_output(graph, backward->node, 1);
    Node *middle = node_diag_embed(graph, cotangent_or_zeros(graph, backward, 0), 0);
    Node *of_v = backward->cotangents[1];
    if (of_v) {
        Node *turn = adjoint_times(graph, v, of_v), *own = diagonal_of(graph, turn);
        require_free_phase(graph, "the gradient of eig", own, of_v);
        Node *stretch =
            node_mul(graph, adjoint_times(graph, v, v), as_row(graph, node_real(graph, own)));
        Node *gaps = node_conj(graph, gaps_between(graph, values));
        middle = node_add(graph, middle, over_gaps(graph, node_sub(graph, turn, stretch), gaps));
    }
    return node_solve(graph, "the gradient of eig, which inverts the eigenvectors",
                      node_adjoint(graph, v), times_adjoint(graph, middle, v));
}

Factors node_eig(Graph *graph, const char *name, Node *a, Extent extent)
{
    static const Primitive eig = {"eig", ROUTINE_EIG, eig_gradient, .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_SQUARE))
        return no_factors();
    Dtype dtype = dtype_to_complex(problem.a->dtype);
    Part parts[] = {{dtype, 1, {problem.n}}, {dtype, 2, {problem.n, problem.n}}};
    return call_spectral(&problem, &eig, parts, 2, extent);
}

/* The part of U^H gA V that comes from turning the vectors among themselves. With J = skew(U^H gU)
 * and K = skew(V^H gV), it is ((J + K) / gaps + (J - K) / sums) / 2. */
static Node *svd_mixing(Graph *graph, Node *values, Node *turn_u, Node *turn_v)
{
    Node *j = skew(graph, turn_u), *k = skew(graph, turn_v), *apart = node_sub(graph, j, k);
    Node *sums = node_add(graph, as_row(graph, values), as_column(graph, values));
    Node *mixing =
        node_add(graph, over_gaps(graph, node_add(graph, j, k), gaps_between(graph, values)),
                 node_is_complex(j) ? node_div(graph, apart, sums) : over_gaps(graph, apart, sums));
    return node_scale(graph, mixing, 0.5);
}

static Node *svd_gradient(Graph *graph, const Backward *backward, int input)
{
    const char *name = "the gradient of svd";
    Node *call = backward->node, *a = call->inputs[input], *values = node_output(graph, call, 0);
    int64_t k = shorter_side(a);
    Node *u = some_columns(graph, node_output(graph, call, 1), 0, k);
    Node *vh = some_rows(graph, node_output(graph, call, 2), 0, k), *v = node_adjoint(graph, vh);
    Node *left = node_mul(graph, u, as_row(graph, cotangent_or_zeros(graph, backward, 0)));
    if (!backward->cotangents[1] && !backward->cotangents[2])
        return node_matmul(graph, left, vh);

    Node *of_u = determined_columns(graph, name, cotangent_or_zeros(graph, backward, 1), k);
    Node *of_v = determined_columns(graph, name,
                                    node_adjoint(graph, cotangent_or_zeros(graph, backward, 2)), k);
    Node *turn_u = adjoint_times(graph, u, of_u), *turn_v = adjoint_times(graph, v, of_v);
    require_free_phase(graph, name, diagonal_of(graph, node_add(graph, turn_u, turn_v)),
                       join(graph, of_u, of_v, -2));
    left = node_add(graph, left, node_matmul(graph, u, svd_mixing(graph, values, turn_u, turn_v)));

    /* The longer vectors may also leave their span. */
    Node *row = as_row(graph, values);
    if (rows_of(a) > k)
        left = node_add(graph, left, node_div(graph, outside_of(graph, u, of_u), row));
    Node *gradient = node_matmul(graph, left, vh);
    if (columns_of(a) == k)
        return gradient;
    return node_add(graph, gradient,
                    times_adjoint(graph, u, node_div(graph, outside_of(graph, v, of_v), row)));
}

Factors node_svd(Graph *graph, const char *name, Node *a, Extent extent)
{
    static const Primitive svd = {"svd", ROUTINE_SVD, svd_gradient, .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_ANY))
        return no_factors();
    Dtype dtype = problem.a->dtype;
    int64_t m = problem.m, n = problem.n, k = shorter_side(a);
    bool complete = extent == EXTENT_COMPLETE;
    Part parts[] = {{dtype_to_real(dtype), 1, {k}},
                    {dtype, 2, {m, complete ? m : k}},
                    {dtype, 2, {complete ? n : k, n}}};
    Factors factors = call_spectral(&problem, &svd, parts, 3, extent);
    return (Factors){{factors.at[1], factors.at[0], factors.at[2]}};
}

/* A tolerance as a column, with one for each matrix or one for all. */
static Node *tolerance_for(const Problem *problem, Node *given, double otherwise)
{
    Graph *graph = problem->graph;
    if (!given)
        return node_float(graph, otherwise);
    if (node_is_complex(given))
        return node_fail(graph, "%s: a tolerance cannot be complex", problem->options.name);
    return given->rank ? as_column(graph, node_detach(graph, given)) : given;
}

/* Which of the singular values count. */
static Node *significant(const Problem *problem, Node *values, Cutoff cutoff)
{
    Graph *graph = problem->graph;
    Node *absolute = tolerance_for(problem, cutoff.absolute, 0);
    Node *usual = node_where(graph, node_is_zero(graph, absolute),
                             node_float(graph, dtype_epsilon(values->dtype) *
                                                   fmax((double)problem->m, (double)problem->n)),
                             node_float(graph, 0));
    Node *relative = cutoff.relative ? tolerance_for(problem, cutoff.relative, 0) : usual;
    Node *largest = some_columns(graph, values, 0, columns_of(values) > 0);
    Node *floor = node_binary(graph, OP_MAXIMUM, absolute, node_mul(graph, relative, largest));
    return node_less(graph, floor, values);
}

Node *node_matrix_rank(Graph *graph, const char *name, Node *a, Cutoff cutoff)
{
    Problem problem;
    if (!problem_pose(&problem, graph, name, node_detach(graph, a), nullptr, OUTLINE_ANY))
        return node_poison;
    Node *kept =
        significant(&problem, node_svd(graph, name, problem.a, EXTENT_VALUES).at[1], cutoff);
    return node_sum(graph, kept, last_dims(kept, 1), false);
}

/* -P^H G P^H + (I - A P) G^H P P^H + P^H P G^H (I - P A). Unlike the SVD's, it holds where singular
 * values repeat. */
static Node *pseudo_inverse_gradient(Graph *graph, const Backward *backward, int input)
{
    if (input == 0)
        return nullptr;
    Node *p = backward->node, *a = p->inputs[1], *g = backward->cotangents[0];
    bool wide = rows_of(a) < columns_of(a); /* then transposed, to keep the square products small */
    if (wide) {
        p = node_adjoint(graph, p);
        a = node_adjoint(graph, a);
        g = node_adjoint(graph, g);
    }
    Node *projector = node_matmul(graph, p, a), *pgh = times_adjoint(graph, p, g);
    Node *beside = adjoint_times(graph, g, times_adjoint(graph, p, p));
    beside = node_sub(graph, beside, node_matmul(graph, a, node_matmul(graph, p, beside)));
    Node *within = node_sub(graph, node_sub(graph, pgh, node_matmul(graph, pgh, projector)),
                            node_adjoint(graph, pgh));
    Node *gradient = node_add(graph, beside, adjoint_times(graph, p, within));
    return wide ? node_adjoint(graph, gradient) : gradient;
}

Node *node_pseudo_inverse(Graph *graph, const char *name, Node *a, Cutoff cutoff)
{
    static const Primitive attach = {"pinv", ROUTINE_ATTACH, pseudo_inverse_gradient,
                                     .reuse = REUSE_UPDATE};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_ANY))
        return node_poison;
    Factors svd = node_svd(graph, name, node_detach(graph, problem.a), EXTENT_REDUCED);
    Node *reciprocals = node_where(graph, significant(&problem, svd.at[1], cutoff),
                                   node_reciprocal(graph, svd.at[1]), node_float(graph, 0));
    Node *scaled = node_mul(graph, svd.at[2], as_column(graph, reciprocals));
    Node *p = adjoint_times(graph, scaled, node_adjoint(graph, svd.at[0]));
    if (node_is_traced(graph, a))
        p = node_routine(graph, &attach,
                         &(Request){{p, problem.a}, {{p->dtype, p->rank, p->shape}}});
    return problem_round(&problem, p);
}
