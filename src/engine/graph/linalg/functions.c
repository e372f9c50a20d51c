/* Functions of a whole matrix. */
#include "engine/graph/linalg/problem.h"

/* The size of each matrix, never zero, as a constant. */
static Node *magnitude(Graph *graph, Node *a)
{
    Node *sizes = node_abs(graph, node_detach(graph, a));
    return node_replace(graph, node_reduce(graph, REDUCE_MAX, sizes, last_dims(a, 2), true), 0, 1);
}

/* The derivative of f at A along E is the upper right block of f([[A, E], [0, A]]) (Mathias, 1996),
 * and the gradient is the adjoint of that along G^H. It is linear in E, which is scaled to the size
 * of A so that neither drowns the other. */
static Node *function_gradient(Graph *graph, const Backward *backward, int input)
{
    const Node *call = backward->node;
    Node *a = call->inputs[input], *g = backward->cotangents[0];
    if (a->count == 0)
        return nullptr;
    Node *size_of_a = magnitude(graph, a), *size_of_g = magnitude(graph, g);
    Node *e = node_mul(graph, node_div(graph, node_adjoint(graph, g), size_of_g), size_of_a);
    Node *blocks =
        join(graph, join(graph, a, e, -1), join(graph, node_zeros_like(graph, a), a, -1), -2);
    Node *image = node_matrix_function(graph, "the gradient of a matrix function", blocks,
                                       call->primitive->routine);
    int64_t n = rows_of(a);
    Node *corner = some_columns(graph, some_rows(graph, image, 0, n), n, n);
    return node_mul(graph, node_div(graph, node_adjoint(graph, corner), size_of_a), size_of_g);
}

Node *node_matrix_function(Graph *graph, const char *name, Node *a, Routine routine)
{
    static const Primitive functions[] = {
        {"matrix_exp", ROUTINE_MATRIX_EXP, function_gradient, .may_fail = true},
        {"sqrtm", ROUTINE_MATRIX_SQRT, function_gradient, .may_fail = true},
        {"logm", ROUTINE_MATRIX_LOG, function_gradient, .may_fail = true},
    };
    Problem problem;
    if (!problem_pose(&problem, graph, name, a, nullptr, OUTLINE_SQUARE))
        return node_poison;
    /* How far rounding may push an eigenvalue below zero, relative to the largest. */
    problem.options.tolerance =
        dtype_epsilon(problem.rounded) + 4 * (double)problem.n * dtype_epsilon(problem.a->dtype);
    const Primitive *primitive = &functions[routine - ROUTINE_MATRIX_EXP];
    return problem_round(&problem, problem_call_for(&problem, primitive, problem.n, problem.n));
}

Node *node_matrix_power(Graph *graph, const char *name, Node *a, int64_t exponent)
{
    if (!require_matrices(graph, name, a, OUTLINE_SQUARE))
        return node_poison;
    if (exponent == 0) {
        Dims shape = node_dims(a);
        return node_broadcast(graph, node_eye(graph, a->dtype, a->device, rows_of(a), rows_of(a)),
                              &shape);
    }
    a = exponent < 0 ? node_inexact(graph, a) : a;
    Node *square = dtype_is_inexact(a->dtype) ? node_widen(graph, a) : a, *power = nullptr;
    if (exponent < 0)
        square = node_inverse(graph, name, square);
    for (uint64_t bits = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent;; bits >>= 1) {
        if (bits & 1)
            power = power ? node_matmul(graph, power, square) : square;
        if (bits == 1)
            return node_cast(graph, power, a->dtype);
        square = node_matmul(graph, square, square);
    }
}
