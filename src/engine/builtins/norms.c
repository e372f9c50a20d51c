/* The sizes of vectors and matrices. */
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/linalg.h"

/* The parameters of the three norms, and the one that only norm has. */
enum { INPUT, ORDER, DIM, KEEPDIM, DTYPE, NORM_P };

/* The variant of norm, whose messages name it whichever function it hands over to. */
enum { ANY_NORM = 1 };

static Node *argument_input(const Call *call)
{
    Node *x = argument_tensor(call, INPUT);
    if (!argument_given(call, DTYPE))
        return x;
    Dtype dtype = argument_dtype(call, DTYPE, x->dtype);
    if (!dtype_is_inexact(dtype) || dtype_category(dtype) < node_category(x))
        call_fail(call, "cannot measure %s elements as %s", dtype_name(x->dtype),
                  dtype_name(dtype));
    return node_cast(call->graph, x, dtype);
}

static bool is_named(const Call *call)
{
    return call->arguments[ORDER].kind == VALUE_STRING;
}

static MatrixNorm argument_matrix_norm(const Call *call, MatrixNorm if_none)
{
    static const char *const names[] = {[NORM_FROBENIUS] = "fro", [NORM_NUCLEAR] = "nuc", nullptr};
    if (!argument_given(call, ORDER))
        return if_none;
    if (is_named(call))
        return (MatrixNorm){argument_choice(call, ORDER, names)};
    double order = argument_real(call, ORDER);
    if (fabs(order) != 1 && fabs(order) != 2 && !isinf(order))
        call_fail(call,
                  "a matrix has no norm of order %g; it may be \"fro\", \"nuc\", or plus or "
                  "minus 1, 2 or inf",
                  order);
    return (MatrixNorm){NORM_INDUCED, order};
}

static Value vector_norm(const Call *call)
{
    Node *x = argument_input(call);
    double order = argument_given(call, ORDER) ? argument_real(call, ORDER) : 2;
    if (isnan(order))
        return call_fail(call, "the order cannot be nan");
    return value_of_node(node_vector_norm(call->graph, x, order, argument_dims(call, DIM, x->rank),
                                          argument_flag(call, KEEPDIM)));
}

static Value matrix_norm(const Call *call)
{
    Graph *graph = call->graph;
    Node *a = argument_input(call);
    MatrixNorm norm = argument_matrix_norm(call, (MatrixNorm){NORM_FROBENIUS});
    Dims dims = argument_given(call, DIM) ? argument_integers(call, DIM) : (Dims){2, {-2, -1}};
    if (a->rank < 2 || dims.count != 2)
        return call_fail(call, "a matrix norm needs two dimensions, not %d",
                         a->rank < 2 ? a->rank : dims.count);
    int rows = dim_resolve(call->context, dims.at[0], a->rank);
    int columns = dim_resolve(call->context, dims.at[1], a->rank);
    if (rows == columns)
        return call_fail(call, "dimension %d is given twice", rows);

    a = node_move_dim(graph, node_move_dim(graph, a, rows, -1), columns - (columns > rows), -1);
    const char *name = call->builtin->variant == ANY_NORM ? "norm" : "matrix_norm";
    Node *result = node_matrix_norm(graph, name, a, norm);
    if (argument_flag(call, KEEPDIM)) {
        result = node_unsqueeze(graph, result, rows < columns ? rows : columns);
        result = node_unsqueeze(graph, result, rows < columns ? columns : rows);
    }
    return value_of_node(result);
}

/* x.norm(p=1) is PyTorch's older form, in which a number always means a vector norm. */
static Value norm_of_order_p(const Call *call)
{
    if (argument_given(call, ORDER))
        return call_fail(call, "takes ord or p, not both");
    const Value *given = call->arguments;
    Value parameters[] = {given[INPUT], given[NORM_P], given[DIM], given[KEEPDIM], given[DTYPE]};
    Call ordered = *call;
    ordered.arguments = parameters;
    if (!is_named(&ordered))
        return vector_norm(&ordered);
    if (argument_matrix_norm(&ordered, (MatrixNorm){}).kind == NORM_NUCLEAR)
        return matrix_norm(&ordered);
    parameters[ORDER] = value_none();
    return vector_norm(&ordered);
}

static Value norm(const Call *call)
{
    if (argument_given(call, NORM_P))
        return norm_of_order_p(call);
    if (!argument_given(call, ORDER))
        return vector_norm(call);
    int count = argument_given(call, DIM) ? argument_integers(call, DIM).count
                                          : argument_tensor(call, INPUT)->rank;
    if (count > 2)
        return call_fail(call,
                         "an order needs one dimension or two, not %d; vector_norm takes any "
                         "number",
                         count);
    return count == 2 || is_named(call) ? matrix_norm(call) : vector_norm(call);
}

static Value condition(const Call *call)
{
    Node *a = argument_tensor(call, INPUT);
    MatrixNorm kind = argument_matrix_norm(call, (MatrixNorm){NORM_INDUCED, 2});
    return value_of_node(node_condition(call->graph, "cond", a, kind));
}

const Builtin norm_builtins[] = {
    {"norm(A, ord=None, dim=None, keepdim=False, *, dtype=None, p=None)", norm,
     "The Euclidean length of all elements, or of those along dim. With ord, the vector norm along "
     "one dimension or the matrix norm along two. With p, the vector norm along any.",
     "norm([3, 4j])", TAKES_ALL, .variant = ANY_NORM},
    {"vector_norm(x, ord=2, dim=None, keepdim=False, *, dtype=None)", vector_norm,
     "sum(abs(x)**ord)**(1/ord), with no overflow on the way. Order 0 counts the elements that are "
     "not zero, and inf and -inf give the greatest and the least magnitude.",
     "vector_norm([[1, -2], [3, 4]], 1, dim=1)", TAKES_ALL, "vector_norm(x, 3, dim=-1)"},
    {"matrix_norm(A, ord=\"fro\", dim=None, keepdim=False, *, dtype=None)", matrix_norm,
     "The norm of each matrix, in the last two dimensions or in dim: \"fro\", \"nuc\" (the sum of "
     "the singular values), 2 (the greatest), 1 or inf (the greatest column or row sum). A "
     "negative order takes the least.",
     "matrix_norm([[1, -2], [3, 4]], inf)", TAKES_ALL, "matrix_norm(x, \"nuc\")"},
    {"cond(A, p=None)", condition,
     "The condition number of each matrix in the matrix norm p, by default 2.",
     "cond([[4, 0], [0, 0.5]])", TAKES_ALL, "cond(a)"},
    {},
};
