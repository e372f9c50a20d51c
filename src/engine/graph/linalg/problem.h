/* What the builders in this folder share: the way from a user's operands to a routine's call and
 * back, and the shorthand in which their gradient rules are written. */
#pragma once

#include "engine/graph/arrange.h"
#include "engine/graph/generate.h"
#include "engine/graph/gradient.h"
#include "engine/graph/graph.h"
#include "engine/graph/linalg.h"
#include "engine/graph/matmul.h"

typedef struct Problem {
    Graph *graph;
    Node *a, *b;   /* in a dtype that the routines take; b may be null */
    int64_t m, n;  /* the shape of one matrix of a */
    Dtype rounded; /* what the user's operands promote to */
    LinalgOptions options;
} Problem;

typedef enum Outline { OUTLINE_ANY, OUTLINE_SQUARE } Outline;

/* These check that the operands hold matrices, and return false if the graph has failed. */
bool require_matrices(Graph *graph, const char *name, const Node *a, Outline outline);
bool problem_pose(Problem *problem, Graph *graph, const char *name, Node *a, Node *b,
                  Outline outline);

/* One result of a routine, for one matrix of the batch. */
typedef struct Part {
    Dtype dtype;
    int rank;
    int64_t sizes[2];
} Part;

Node *problem_call(const Problem *problem, const Primitive *primitive, const Part *parts,
                   int count);

/* A call with one result, a matrix of a's dtype. */
Node *problem_call_for(const Problem *problem, const Primitive *primitive, int64_t rows,
                       int64_t columns);

/* Results for empty matrices, for which no routine is called. */
Node *problem_fill(const Problem *problem, Part part, double value);
Node *problem_identity(const Problem *problem, int64_t rows, int64_t columns);

/* Narrows a result to 16 bits if the operands had those. */
Node *problem_round(const Problem *problem, Node *result);

/* How far a matrix may be from its adjoint, relative to its largest element. */
double problem_hermitian_tolerance(const Problem *problem);

static inline Factors no_factors(void)
{
    return (Factors){{node_poison, node_poison, node_poison}};
}

/* Poison has no shape to read, and counts as empty. */
static inline int64_t rows_of(const Node *a)
{
    return a->rank < 2 ? 0 : a->shape[a->rank - 2];
}

static inline int64_t columns_of(const Node *a)
{
    return a->rank < 1 ? 0 : a->shape[a->rank - 1];
}

static inline int64_t shorter_side(const Node *a)
{
    return least_of(rows_of(a), columns_of(a));
}

/* The last `count` dimensions. */
static inline DimSet last_dims(const Node *x, int count)
{
    return x->rank < count ? 0 : dims_all(x->rank) & ~dims_all(x->rank - count);
}

/* left^H right, and left right^H. */
Node *adjoint_times(Graph *graph, Node *left, Node *right);
Node *times_adjoint(Graph *graph, Node *left, Node *right);

/* x less its projection on the orthonormal columns of `basis`. */
Node *outside_of(Graph *graph, Node *basis, Node *x);

/* B T^-H, for a triangle T. */
Node *over_adjoint(Graph *graph, const char *name, Node *b, Node *t, Triangle triangle);

/* One number for each matrix, or a vector for each as its row or its column, ready to broadcast. */
Node *as_scalars(Graph *graph, Node *x);
Node *as_row(Graph *graph, Node *x);
Node *as_column(Graph *graph, Node *x);

Node *diagonal_of(Graph *graph, Node *a);

/* A boolean matrix that is true on its diagonal. */
Node *diagonal_mask(Graph *graph, const Node *like, int64_t side);

/* `count` rows or columns, from the `first`. */
Node *some_rows(Graph *graph, Node *a, int64_t first, int64_t count);
Node *some_columns(Graph *graph, Node *a, int64_t first, int64_t count);

Node *join(Graph *graph, Node *first, Node *second, int64_t dim);

/* The cotangent of an output, or zeros if the loss does not use it. */
Node *cotangent_or_zeros(Graph *graph, const Backward *backward, int output);

/* The first `count` columns of a cotangent. The others complete a basis, which the matrix does not
 * determine, so a loss that depends on them is an error. */
Node *determined_columns(Graph *graph, const char *name, Node *cotangent, int64_t count);
