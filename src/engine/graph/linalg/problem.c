#include "engine/graph/linalg/problem.h"

#include <math.h>
#include <string.h>

bool require_matrices(Graph *graph, const char *name, const Node *a, Outline outline)
{
    bool square = outline == OUTLINE_SQUARE;
    if (a->rank < 2 || (square && rows_of(a) != columns_of(a)))
        node_fail(graph, "%s: expected a %smatrix or a batch of them, not shape %s", name,
                  square ? "square " : "", SHAPE_TEXT(a));
    return !graph_failed(graph);
}

static Node *in_dtype(Graph *graph, Node *x, Dtype dtype)
{
    return !x || x->dtype == dtype ? x : node_cast(graph, x, dtype);
}

bool problem_pose(Problem *problem, Graph *graph, const char *name, Node *a, Node *b,
                  Outline outline)
{
    if (!require_matrices(graph, name, a, outline))
        return false;
    Dtype dtype = a->dtype;
    if (b && b->dtype != dtype && (dtype_is_inexact(dtype) || dtype_is_inexact(b->dtype)))
        dtype = dtype_promote(dtype, b->dtype);
    dtype = context_inexact(graph->context, dtype);
    *problem = (Problem){graph,
                         in_dtype(graph, a, dtype_widened(dtype)),
                         in_dtype(graph, b, dtype_widened(dtype)),
                         rows_of(a),
                         columns_of(a),
                         dtype,
                         {name}};
    return !graph_failed(graph);
}

/* The shape of a part, for the whole batch. */
static int shape_of(const Problem *problem, const Part *part, int64_t *shape)
{
    int batch_rank = problem->a->rank - 2;
    memcpy(shape, problem->a->shape, (size_t)batch_rank * sizeof *shape);
    memcpy(shape + batch_rank, part->sizes, sizeof part->sizes);
    return batch_rank + part->rank;
}

Node *problem_call(const Problem *problem, const Primitive *primitive, const Part *parts, int count)
{
    if (graph_failed(problem->graph))
        return node_poison;
    const Node *b = problem->b;
    if (problem->m > INT32_MAX || problem->n > INT32_MAX || (b && columns_of(b) > INT32_MAX))
        return node_fail(problem->graph, "%s: a matrix may have at most %d rows and columns",
                         problem->options.name, INT32_MAX);

    int64_t shapes[MAX_ROUTINE_OUTPUTS][MAX_RANK];
    Request request = {{problem->a, problem->b},
                       .result_count = count,
                       .options = &problem->options,
                       .options_size = sizeof problem->options};
    for (int index = 0; index < count; index++) {
        int rank = shape_of(problem, &parts[index], shapes[index]);
        request.results[index] = (Result){parts[index].dtype, rank, shapes[index]};
    }
    return node_routine(problem->graph, primitive, &request);
}

Node *problem_call_for(const Problem *problem, const Primitive *primitive, int64_t rows,
                       int64_t columns)
{
    return problem_call(problem, primitive, &(Part){problem->a->dtype, 2, {rows, columns}}, 1);
}

Node *problem_fill(const Problem *problem, Part part, double value)
{
    Dims shape;
    shape.count = shape_of(problem, &part, shape.at);
    return node_full(problem->graph, number_float(value), part.dtype, problem->a->device, &shape);
}

Node *problem_identity(const Problem *problem, int64_t rows, int64_t columns)
{
    const Node *a = problem->a;
    Dims shape;
    shape.count = shape_of(problem, &(Part){a->dtype, 2, {rows, columns}}, shape.at);
    Node *identity = node_eye(problem->graph, a->dtype, a->device, rows, columns);
    return node_broadcast(problem->graph, identity, &shape);
}

Node *problem_round(const Problem *problem, Node *result)
{
    Dtype dtype = problem->rounded;
    if (dtype == dtype_widened(dtype))
        return result;
    return node_cast(problem->graph, result,
                     node_is_complex(result) ? dtype_to_complex(dtype) : dtype_to_real(dtype));
}

/* Long computations and inverses lose some symmetry, so up to a third of the digits may differ. */
double problem_hermitian_tolerance(const Problem *problem)
{
    double root = cbrt(dtype_epsilon(problem->rounded));
    return fmax(root * root, (double)problem->n * dtype_epsilon(problem->a->dtype));
}

Node *adjoint_times(Graph *graph, Node *left, Node *right)
{
    return node_matmul(graph, node_adjoint(graph, left), right);
}

Node *times_adjoint(Graph *graph, Node *left, Node *right)
{
    return node_matmul(graph, left, node_adjoint(graph, right));
}

Node *outside_of(Graph *graph, Node *basis, Node *x)
{
    return node_sub(graph, x, node_matmul(graph, basis, adjoint_times(graph, basis, x)));
}

Node *over_adjoint(Graph *graph, const char *name, Node *b, Node *t, Triangle triangle)
{
    return node_adjoint(graph,
                        node_solve_triangular(graph, name, t, node_adjoint(graph, b), triangle));
}

Node *as_scalars(Graph *graph, Node *x)
{
    return as_column(graph, as_column(graph, x));
}

Node *as_row(Graph *graph, Node *x)
{
    return node_unsqueeze(graph, x, -2);
}

Node *as_column(Graph *graph, Node *x)
{
    return node_unsqueeze(graph, x, -1);
}

Node *diagonal_of(Graph *graph, Node *a)
{
    return node_diagonal(graph, a, 0, -2, -1);
}

Node *diagonal_mask(Graph *graph, const Node *like, int64_t side)
{
    return node_eye(graph, DTYPE_BOOL, like->device, side, side);
}

Node *some_rows(Graph *graph, Node *a, int64_t first, int64_t count)
{
    return count == rows_of(a) ? a : node_slice(graph, a, -2, first, count, 1);
}

Node *some_columns(Graph *graph, Node *a, int64_t first, int64_t count)
{
    return count == columns_of(a) ? a : node_slice(graph, a, -1, first, count, 1);
}

Node *join(Graph *graph, Node *first, Node *second, int64_t dim)
{
    return node_concat(graph, (Node *[]){first, second}, 2, dim);
}

Node *cotangent_or_zeros(Graph *graph, const Backward *backward, int output)
{
    Node *cotangent = backward->cotangents[output];
    return cotangent ? cotangent
                     : node_zeros_like(graph, node_output(graph, backward->node, output));
}

Node *determined_columns(Graph *graph, const char *name, Node *cotangent, int64_t count)
{
    int64_t others = columns_of(cotangent) - count;
    if (others > 0 &&
        node_any_now(graph, node_truth(graph, some_columns(graph, cotangent, count, others))))
        return node_fail(graph, "%s: the vectors that only complete the basis have no gradient",
                         name);
    return some_columns(graph, cotangent, 0, count);
}
