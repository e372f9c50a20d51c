/* The factorisations into triangles: Cholesky's, LU and QR. A gradient rule writes gX for the
 * cotangent of X. */
#include "engine/graph/linalg/problem.h"

/* The Hermitian matrix that has the lower triangle of x. */
static Node *mirror_lower(Graph *graph, Node *x)
{
    Node *below = node_tril(graph, x, -1);
    return node_where(graph, diagonal_mask(graph, x, rows_of(x)), node_real(graph, x),
                      node_add(graph, below, node_adjoint(graph, below)));
}

/* L^-H mirror(L^H gL) L^-1 / 2 (Murray, 2016). */
static Node *cholesky_gradient(Graph *graph, const Backward *backward, int)
{
    const char *name = "the gradient of cholesky";
    Node *upper = node_adjoint(graph, backward->node);
    Node *middle = mirror_lower(graph, node_matmul(graph, upper, backward->cotangents[0]));
    Node *half = node_solve_triangular(graph, name, upper, middle, TRIANGLE_UPPER);
    return node_scale(graph, over_adjoint(graph, name, half, upper, TRIANGLE_UPPER), 0.5);
}

Node *node_cholesky(Graph *graph, const char *name, Node *a)
{
    static const Primitive cholesky = {"cholesky", ROUTINE_CHOLESKY, cholesky_gradient,
                                       .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_SQUARE))
        return node_poison;
    problem.options.tolerance = problem_hermitian_tolerance(&problem);
    return problem_round(&problem, problem_call_for(&problem, &cholesky, problem.n, problem.n));
}

/* P with A = P A[rows]. */
static Node *permutation(Graph *graph, Node *rows, Dtype dtype)
{
    Node *numbers = as_column(graph, node_range(graph, rows->device, columns_of(rows)));
    return node_cast(graph, node_equal(graph, numbers, as_row(graph, rows)), dtype);
}

static Node *unit_lower(Graph *graph, Node *packed)
{
    Node *ones =
        node_eye(graph, packed->dtype, packed->device, rows_of(packed), columns_of(packed));
    return node_add(graph, node_tril(graph, packed, -1), ones);
}

/* The square part gets L^-H (tril(L^H gL, -1) + triu(gU U^H)) U^-H. The rest of a wide matrix's U
 * is L^-1 times the rest of A, and the rest of a tall one's L is the rest of A times U^-1. */
static Node *lu_gradient(Graph *graph, const Backward *backward, int input)
{
    const char *name = "the gradient of lu";
    const Triangle l_adjoint_is = TRIANGLE_UPPER | TRIANGLE_UNIT;
    Node *a = backward->node->inputs[input], *packed = node_output(graph, backward->node, 0);
    int64_t m = rows_of(a), n = columns_of(a), k = shorter_side(a);
    Node *g = cotangent_or_zeros(graph, backward, 0), *rest = nullptr;
    Node *square = some_rows(graph, some_columns(graph, packed, 0, k), 0, k);
    Node *l_adjoint = node_adjoint(graph, unit_lower(graph, square));
    Node *of_l = some_rows(graph, some_columns(graph, g, 0, k), 0, k), *of_u = of_l;
    if (n > k) {
        rest = node_solve_triangular(graph, name, l_adjoint, some_columns(graph, g, k, n - k),
                                     l_adjoint_is);
        of_l = node_sub(graph, of_l,
                        times_adjoint(graph, rest, some_columns(graph, packed, k, n - k)));
    } else if (m > k) {
        rest = over_adjoint(graph, name, some_rows(graph, g, k, m - k), square, TRIANGLE_UPPER);
        of_u =
            node_sub(graph, of_u, adjoint_times(graph, some_rows(graph, packed, k, m - k), rest));
    }

    Node *lower = node_tril(graph, node_matmul(graph, l_adjoint, of_l), -1);
    Node *upper = node_triu(graph, times_adjoint(graph, of_u, node_triu(graph, square, 0)), 0);
    Node *half =
        node_solve_triangular(graph, name, l_adjoint, node_add(graph, lower, upper), l_adjoint_is);
    Node *whole = over_adjoint(graph, name, half, square, TRIANGLE_UPPER);
    whole = rest ? join(graph, whole, rest, n > k ? -1 : -2) : whole;
    return node_matmul(graph, permutation(graph, node_output(graph, backward->node, 1), a->dtype),
                       whole);
}

Factors node_lu(Graph *graph, const char *name, Node *a)
{
    static const Primitive lu = {"lu", ROUTINE_LU, lu_gradient, .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_ANY))
        return no_factors();
    int64_t m = problem.m, k = shorter_side(a);
    Part parts[] = {{problem.a->dtype, 2, {m, problem.n}}, {DTYPE_INT64, 1, {m}}};
    Node *call = k ? problem_call(&problem, &lu, parts, 2) : nullptr;
    Node *packed = problem_round(&problem, call ? node_output(graph, call, 0) : problem.a);
    Node *p = call ? permutation(graph, node_output(graph, call, 1), problem.rounded)
                   : problem_round(&problem, problem_identity(&problem, m, m));
    return (Factors){{p, unit_lower(graph, some_columns(graph, packed, 0, k)),
                      node_triu(graph, some_rows(graph, packed, 0, k), 0)}};
}

/* (gQ + Q mirror(R gR^H - gQ^H Q)) R^-H for a square R (Liao and others, 2019). The rest of a wide
 * matrix's R is Q^H times the rest of A. */
static Node *qr_gradient(Graph *graph, const Backward *backward, int input)
{
    const char *name = "the gradient of qr";
    Node *a = backward->node->inputs[input];
    int64_t n = columns_of(a), k = shorter_side(a);
    Node *r = some_rows(graph, node_output(graph, backward->node, 0), 0, k);
    Node *q = some_columns(graph, node_output(graph, backward->node, 1), 0, k);
    Node *of_r = some_rows(graph, cotangent_or_zeros(graph, backward, 0), 0, k);
    Node *of_q = determined_columns(graph, name, cotangent_or_zeros(graph, backward, 1), k);
    Node *rest = nullptr;
    if (n > k) {
        Node *of_rest = some_columns(graph, of_r, k, n - k);
        rest = node_matmul(graph, q, of_rest);
        of_q =
            node_add(graph, of_q, times_adjoint(graph, some_columns(graph, a, k, n - k), of_rest));
        r = some_columns(graph, r, 0, k);
        of_r = some_columns(graph, of_r, 0, k);
    }
    Node *middle = node_sub(graph, times_adjoint(graph, r, of_r), adjoint_times(graph, of_q, q));
    Node *sum = node_add(graph, of_q, node_matmul(graph, q, mirror_lower(graph, middle)));
    Node *square = over_adjoint(graph, name, sum, r, TRIANGLE_UPPER);
    return rest ? join(graph, square, rest, -1) : square;
}

Factors node_qr(Graph *graph, const char *name, Node *a, Extent extent)
{
    static const Primitive qr = {"qr", ROUTINE_QR, qr_gradient, .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_ANY))
        return no_factors();
    int64_t m = problem.m, inner = extent == EXTENT_COMPLETE ? m : shorter_side(a);
    Part parts[] = {{problem.a->dtype, 2, {inner, problem.n}}, {problem.a->dtype, 2, {m, inner}}};
    Node *q = node_poison, *r;
    if (a->count == 0) {
        q = problem_identity(&problem, m, inner);
        r = problem_fill(&problem, parts[0], 0);
    } else if (extent == EXTENT_VALUES && !node_is_traced(graph, a)) {
        r = problem_call(&problem, &qr, parts, 1);
    } else {
        Node *call = problem_call(&problem, &qr, parts, 2);
        r = node_output(graph, call, 0);
        q = node_output(graph, call, 1);
    }
    return (Factors){{extent == EXTENT_VALUES ? node_poison : problem_round(&problem, q),
                      problem_round(&problem, r), node_poison}};
}
