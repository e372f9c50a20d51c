/* Linear systems, inverses and determinants. In the gradient rules, G is the result's cotangent. */
#include <math.h>

#include "engine/graph/linalg/problem.h"
#include "engine/graph/moments.h"

/* Gives a and b one batch shape. */
static void broadcast_batches(Problem *problem, const Dims *batch)
{
    Node **operands[] = {&problem->a, &problem->b};
    for (int index = 0; index < 2; index++) {
        Node *x = *operands[index];
        Dims shape = *batch;
        shape.at[shape.count++] = rows_of(x);
        shape.at[shape.count++] = columns_of(x);
        *operands[index] = node_broadcast(problem->graph, x, &shape);
    }
}

static Node *call_system(const Problem *problem, const Primitive *primitive)
{
    int64_t r = columns_of(problem->b);
    if (problem->m == 0 && !graph_failed(problem->graph))
        return problem_fill(problem, (Part){problem->a->dtype, 2, {problem->n, r}}, 0);
    return problem_call_for(problem, primitive, problem->n, r);
}

/* One matrix is factored once, for the columns of the whole batch side by side. */
static Node *call_for_all(Problem *problem, const Primitive *primitive, const Dims *batch)
{
    Graph *graph = problem->graph;
    Dims shape = *batch;
    dims_insert(graph->context, &shape, 0, problem->n);
    dims_append(graph->context, &shape, columns_of(problem->b));
    problem->a = node_reshape(graph, problem->a, &(Dims){2, {problem->m, problem->n}});
    problem->b =
        node_reshape(graph, node_move_dim(graph, problem->b, -2, 0), &(Dims){2, {problem->m, -1}});
    return node_move_dim(graph, node_reshape(graph, call_system(problem, primitive), &shape), 0,
                         -2);
}

static Node *solve_system(Problem *problem, const Primitive *primitive)
{
    Graph *graph = problem->graph;
    const Node *a = problem->a, *given = problem->b;
    bool vector =
        given->rank == 1 || (primitive->routine != ROUTINE_SOLVE_TRIANGULAR &&
                             shape_equal(given->rank, given->shape, a->rank - 1, a->shape));
    const Node *b = problem->b = vector ? as_column(graph, problem->b) : problem->b;
    Dims batch = dims_of(a->rank - 2, a->shape);
    if (b->rank < 2 || rows_of(b) != problem->m || !shape_broadcast(&batch, b->rank - 2, b->shape))
        return node_fail(graph,
                         "%s: a right-hand side of shape %s does not fit a matrix of shape %s",
                         problem->options.name, SHAPE_TEXT(given), SHAPE_TEXT(a));

    Node *x;
    if (shape_equal(a->rank - 2, a->shape, b->rank - 2, b->shape)) {
        x = call_system(problem, primitive);
    } else if (a->count == problem->m * problem->n && a->count && b->count) {
        x = call_for_all(problem, primitive, &batch);
    } else {
        broadcast_batches(problem, &batch);
        x = call_system(problem, primitive);
    }
    return problem_round(problem, vector ? node_squeeze(graph, x, last_dims(x, 1)) : x);
}

/* B gets A^-H G, and A gets -A^-H G X^H. */
static Node *solve_gradient(Graph *graph, const Backward *backward, int input)
{
    Node *x = backward->node, *adjoint = node_adjoint(graph, x->inputs[0]);
    Node *of_b = node_solve(graph, "the gradient of solve", adjoint, backward->cotangents[0]);
    return input == 1 ? of_b : times_adjoint(graph, node_neg(graph, of_b), x);
}

Node *node_solve(Graph *graph, const char *name, Node *a, Node *b)
{
    static const Primitive solve = {"solve", ROUTINE_SOLVE, solve_gradient, .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, b, OUTLINE_SQUARE))
        return node_poison;
    return solve_system(&problem, &solve);
}

static Node *triangular_gradient(Graph *graph, const Backward *backward, int input)
{
    Node *x = backward->node;
    const LinalgOptions *options = node_options(x);
    Triangle mirrored =
        (options->upper ? TRIANGLE_LOWER : TRIANGLE_UPPER) | options->unit * TRIANGLE_UNIT;
    Node *of_b =
        node_solve_triangular(graph, "the gradient of solve_triangular",
                              node_adjoint(graph, x->inputs[0]), backward->cotangents[0], mirrored);
    if (input == 1)
        return of_b;
    Node *of_a = times_adjoint(graph, node_neg(graph, of_b), x);
    return options->upper ? node_triu(graph, of_a, options->unit)
                          : node_tril(graph, of_a, -options->unit);
}

Node *node_solve_triangular(Graph *graph, const char *name, Node *a, Node *b, Triangle triangle)
{
    static const Primitive solve = {"solve_triangular", ROUTINE_SOLVE_TRIANGULAR,
                                    triangular_gradient, .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, b, OUTLINE_SQUARE))
        return node_poison;
    problem.options.upper = triangle & TRIANGLE_UPPER;
    problem.options.unit = triangle & TRIANGLE_UNIT;
    return solve_system(&problem, &solve);
}

/* With P the pseudo-inverse at the rank that X was found with, B gets P^H G, and A gets
 * -P^H G X^H + (B - A X) (P P^H G)^H + P^H X (G - P A G)^H (Golub and Pereyra, 1973). */
static Node *least_squares_gradient(Graph *graph, const Backward *backward, int input)
{
    const char *name = "the gradient of lstsq";
    Node *x = backward->node, *a = x->inputs[0], *g = backward->cotangents[0];
    double rcond = ((const LinalgOptions *)node_options(x))->tolerance;
    Node *basis = node_qr(graph, name, a, EXTENT_REDUCED).at[0];
    Node *p = times_adjoint(graph, node_least_squares(graph, name, a, basis, rcond), basis);
    Node *of_b = adjoint_times(graph, p, g);
    if (input == 1)
        return of_b;

    Node *residual = node_sub(graph, x->inputs[1], node_matmul(graph, a, x));
    Node *unseen = node_sub(graph, g, node_matmul(graph, p, node_matmul(graph, a, g)));
    Node *sum = node_add(graph, times_adjoint(graph, residual, node_matmul(graph, p, of_b)),
                         times_adjoint(graph, adjoint_times(graph, p, x), unseen));
    return node_sub(graph, sum, times_adjoint(graph, of_b, x));
}

Node *node_least_squares(Graph *graph, const char *name, Node *a, Node *b, double rcond)
{
    static const Primitive solve = {"lstsq", ROUTINE_LEAST_SQUARES, least_squares_gradient,
                                    .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, b, OUTLINE_ANY))
        return node_poison;
    /* The usual max(m, n) epsilons would cut good columns from a million rows of float32. */
    double m = (double)problem.m, n = (double)problem.n;
    double epsilons = fmax(fmin(m, n), 2 * sqrt(fmax(m, n)));
    problem.options.tolerance = rcond >= 0 ? rcond : epsilons * dtype_epsilon(problem.a->dtype);
    return solve_system(&problem, &solve);
}

static Node *inverse_gradient(Graph *graph, const Backward *backward, int)
{
    Node *x = backward->node;
    return node_neg(graph,
                    adjoint_times(graph, x, times_adjoint(graph, backward->cotangents[0], x)));
}

Node *node_inverse(Graph *graph, const char *name, Node *a)
{
    static const Primitive inverse = {"inv", ROUTINE_INVERSE, inverse_gradient, .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_SQUARE))
        return node_poison;
    return problem_round(&problem, problem_call_for(&problem, &inverse, problem.n, problem.n));
}

/* The adjoint of the adjugate, from the SVD, which needs no inverse. */
static Node *cofactors(Graph *graph, const char *name, Node *a)
{
    Factors svd = node_svd(graph, name, a, EXTENT_REDUCED);
    Node *u = svd.at[0], *vh = svd.at[2];
    Node *others = node_where(graph, diagonal_mask(graph, a, rows_of(a)), node_float(graph, 1),
                              as_row(graph, svd.at[1]));
    Node *products = node_reduce(graph, REDUCE_PROD, others, last_dims(others, 1), false);
    Node *phase = node_determinant(graph, name, node_matmul(graph, u, vh));
    return node_mul(graph, as_scalars(graph, node_conj(graph, phase)),
                    node_matmul(graph, node_mul(graph, u, as_row(graph, products)), vh));
}

static Node *determinant_gradient(Graph *graph, const Backward *backward, int input)
{
    const char *name = "the gradient of det";
    Node *det = backward->node, *a = det->inputs[input], *g = backward->cotangents[0];
    if (!node_all_normal_now(graph, det))
        return node_mul(graph, as_scalars(graph, g), cofactors(graph, name, a));
    return node_mul(graph, as_scalars(graph, node_mul(graph, g, node_conj(graph, det))),
                    node_adjoint(graph, node_inverse(graph, name, a)));
}

Node *node_determinant(Graph *graph, const char *name, Node *a)
{
    static const Primitive det = {"det", ROUTINE_DETERMINANT, determinant_gradient,
                                  .may_fail = true};
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_SQUARE))
        return node_poison;
    Part part = {problem.a->dtype};
    return problem_round(&problem, problem.n ? problem_call(&problem, &det, &part, 1)
                                             : problem_fill(&problem, part, 1));
}

/* d log det = tr(A^-1 dA), whose real part moves the logarithm and whose other turns the sign. */
static Node *log_determinant_gradient(Graph *graph, const Backward *backward, int input)
{
    Node *a = backward->node->inputs[input], *of_sign = backward->cotangents[0];
    Node *weight = cotangent_or_zeros(graph, backward, 1);
    if (of_sign && node_is_complex(a)) {
        Node *sign = node_output(graph, backward->node, 0);
        weight = node_complex(graph, weight,
                              node_imag(graph, node_mul(graph, of_sign, node_conj(graph, sign))));
    }
    Node *inverse = node_inverse(graph, "the gradient of slogdet", a);
    return node_mul(graph, as_scalars(graph, weight), node_adjoint(graph, inverse));
}

Factors node_log_determinant(Graph *graph, const char *name, Node *a)
{
    static const Primitive slogdet = {"slogdet", ROUTINE_LOG_DETERMINANT, log_determinant_gradient,
                                      .may_fail = true};
    Problem problem;
    Factors factors = no_factors();
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_SQUARE))
        return factors;
    Part parts[] = {{problem.a->dtype}, {dtype_to_real(problem.a->dtype)}};
    Node *call = problem.n ? problem_call(&problem, &slogdet, parts, 2) : nullptr;
    for (int index = 0; index < 2; index++) {
        Node *result = call ? node_output(graph, call, index)
                            : problem_fill(&problem, parts[index], index == 0);
        factors.at[index] = problem_round(&problem, result);
    }
    return factors;
}
