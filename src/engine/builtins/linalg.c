/* Solvers, inverses and functions of a matrix. */
#include "engine/graph/linalg.h"
#include "engine/builtins/families.h"

/* X A = B is A^T X^T = B^T. */
static Node *oriented(const Call *call, Node *x, bool left)
{
    return left || x->rank < 2 ? x : node_matrix_transpose(call->graph, x);
}

static Value solve(const Call *call)
{
    Node *a = argument_tensor(call, 0), *b = argument_tensor(call, 1);
    bool left = argument_flag(call, 2);
    bool vectors = shape_equal(b->rank, b->shape, a->rank - 1, a->shape);
    Node *x = node_solve(call->graph, "solve", oriented(call, a, left),
                         oriented(call, b, left || vectors));
    return value_of_node(oriented(call, x, left || vectors || b->rank == 1));
}

static Value solve_triangular(const Call *call)
{
    Node *a = argument_tensor(call, 0), *b = argument_tensor(call, 1);
    bool upper = argument_flag(call, 2), left = argument_flag(call, 3);
    Triangle triangle =
        (upper == left ? TRIANGLE_UPPER : TRIANGLE_LOWER) | argument_flag(call, 4) * TRIANGLE_UNIT;
    Node *x = node_solve_triangular(call->graph, "solve_triangular", oriented(call, a, left),
                                    oriented(call, b, left), triangle);
    return value_of_node(oriented(call, x, left || b->rank == 1));
}

static Value least_squares(const Call *call)
{
    Node *a = argument_tensor(call, 0), *b = argument_tensor(call, 1);
    double rcond = argument_given(call, 2) ? argument_real(call, 2) : -1;
    return value_of_node(node_least_squares(call->graph, "lstsq", a, b, rcond));
}

static Value inverse(const Call *call)
{
    return value_of_node(node_inverse(call->graph, "inv", argument_tensor(call, 0)));
}

/* The parameters of pinv and matrix_rank. SHORTHAND is an older name for one of the tolerances. */
enum { SHORTHAND = 1, HERMITIAN, ATOL, RTOL };

static Node *argument_tolerance(const Call *call, int index)
{
    bool shorthand = index == call->builtin->variant && argument_given(call, SHORTHAND);
    if (shorthand && argument_given(call, index))
        call_fail(call, "%s is given twice", index == ATOL ? "atol, or tol," : "rtol, or rcond,");
    index = shorthand ? SHORTHAND : index;
    return argument_given(call, index) ? argument_operand(call, index) : nullptr;
}

static Cutoff argument_cutoff(const Call *call)
{
    argument_flag(call, HERMITIAN); /* a hint only: the SVD of the whole matrix serves either way */
    return (Cutoff){argument_tolerance(call, ATOL), argument_tolerance(call, RTOL)};
}

static Value pseudo_inverse(const Call *call)
{
    Node *a = argument_tensor(call, 0);
    return value_of_node(node_pseudo_inverse(call->graph, "pinv", a, argument_cutoff(call)));
}

static Value matrix_rank(const Call *call)
{
    Node *a = argument_tensor(call, 0);
    return value_of_node(node_matrix_rank(call->graph, "matrix_rank", a, argument_cutoff(call)));
}

static Value determinant(const Call *call)
{
    return value_of_node(node_determinant(call->graph, "det", argument_tensor(call, 0)));
}

static Value log_determinant(const Call *call)
{
    Factors parts = node_log_determinant(call->graph, "slogdet", argument_tensor(call, 0));
    return value_tuple_of_nodes(call->context, parts.at, 2);
}

static Value matrix_power(const Call *call)
{
    Node *a = argument_tensor(call, 0);
    return value_of_node(
        node_matrix_power(call->graph, "matrix_power", a, argument_integer(call, 1)));
}

static Value matrix_function(const Call *call)
{
    Routine routine = call->builtin->variant;
    const char *name = routine == ROUTINE_MATRIX_EXP    ? "matrix_exp"
                       : routine == ROUTINE_MATRIX_SQRT ? "sqrtm"
                                                        : "logm";
    return value_of_node(
        node_matrix_function(call->graph, name, argument_tensor(call, 0), routine));
}

const Builtin linalg_builtins[] = {
    {"solve(A, B, *, left=True)", solve,
     "X with A @ X = B, or X @ A = B if left is False. B holds matrices, or vectors if it has one "
     "dimension or the shape A.shape[:-1]. A singular A is an error.",
     "solve([[2, 1], [1, 3]], [4, 7])", TAKES_ALL, "solve(a, x.mT)"},
    {"solve_triangular(A, B, *, upper, left=True, unitriangular=False)", solve_triangular,
     "As solve, reading only the upper or the lower triangle of A; unitriangular takes its "
     "diagonal for ones.",
     "solve_triangular([[2, 1], [0, 4]], [4, 8], upper=True)", TAKES_ALL,
     "solve_triangular(h, x.mT, upper=True)"},
    {"lstsq(A, B, rcond=None)", least_squares,
     "The shortest X that minimises norm(A @ X - B). Singular values up to rcond times the "
     "greatest count as zero, once the columns of A are scaled alike.",
     "round(lstsq([[1, 0], [1, 1], [1, 2]], [1, 3, 5]))", TAKES_ALL,
     "lstsq(cat([a, x]), cat([h, y]))"},
    {"inv(A)", inverse, "The inverse of each matrix. A singular one is an error.",
     "inv([[2, 0], [1, 4]])", TAKES_ALL, "inv(a)", .alias = "inverse"},
    {"pinv(A, rcond=None, hermitian=False, *, atol=None, rtol=None)", pseudo_inverse,
     "The Moore-Penrose pseudo-inverse. Singular values count as zero up to atol, or rtol (also "
     "called rcond) times the greatest; by default, max(m, n) epsilons times it.",
     "pinv([[2, 0, 0], [0, 4, 0]])", TAKES_ALL, "pinv(cat([a, x]))", .variant = RTOL},
    {"matrix_rank(A, tol=None, hermitian=False, *, atol=None, rtol=None)", matrix_rank,
     "How many singular values pass the tolerances, which are those of pinv; tol is atol.",
     "matrix_rank([[1, 2], [2, 4]])", TAKES_ALL, "matrix_rank(a)", .variant = ATOL},
    {"det(A)", determinant, "The determinant of each matrix.", "det([[1, 2], [3, 4]])", TAKES_ALL,
     "det(a)"},
    {"slogdet(A)", log_determinant,
     "(sign, log(abs(det(A)))), which holds determinants of any size. A complex sign has magnitude "
     "1; a singular matrix gives (0, -inf).",
     "slogdet([[0, 1], [1, 0]])", TAKES_ALL, "slogdet(a)[1]", .fields = {"sign", "logabsdet"}},
    {"matrix_power(A, n)", matrix_power,
     "A multiplied by itself n times; for a negative n, its inverse.",
     "matrix_power([[1, 1], [1, 0]], 10)", TAKES_NUMBERS, "matrix_power(a, 3)"},
    {"matrix_exp(A)", matrix_function, "The exponential of each matrix.",
     "matrix_exp([[0, 1], [0, 0]])", TAKES_ALL, "matrix_exp(a / n)", .alias = "expm",
     .variant = ROUTINE_MATRIX_EXP},
    {"sqrtm(A)", matrix_function,
     "The principal square root of each matrix. One with a negative eigenvalue must be complex.",
     "sqrtm([[4, 5], [0, 9]])", TAKES_ALL, "sqrtm(h)", .variant = ROUTINE_MATRIX_SQRT},
    {"logm(A)", matrix_function,
     "The principal logarithm of each matrix. One with a negative eigenvalue must be complex.",
     "logm([[1, 2], [0, 1]])", TAKES_ALL, "logm(h)", .variant = ROUTINE_MATRIX_LOG},
    {},
};
