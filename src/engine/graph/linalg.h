/* Linear algebra on the last two dimensions, with the others as a broadcast batch.
 *
 * Operands are promoted, integers turn floating, and 16-bit floats are computed in 32 bits and
 * rounded once. `name` is the function that the user called: it heads every error, and must be a
 * string that is never freed. The results are those of torch.linalg, in its order. */
#pragma once

#include "engine/graph/node.h"

/* The results of a factorisation; poison where one was not asked for. */
typedef struct Factors {
    Node *at[3];
} Factors;

/* X with A X = B. As in PyTorch, a B of one dimension, or of A's shape without its last, is one
 * vector for each matrix. */
Node *node_solve(Graph *graph, const char *name, Node *a, Node *b);

typedef enum Triangle { TRIANGLE_LOWER = 0, TRIANGLE_UPPER = 1, TRIANGLE_UNIT = 2 } Triangle;

/* Reads one triangle of A; with TRIANGLE_UNIT added, takes its diagonal for ones. Only a B of one
 * dimension is a vector. */
Node *node_solve_triangular(Graph *graph, const char *name, Node *a, Node *b, Triangle triangle);

/* The shortest X that minimises |A X - B|, for B as in node_solve(). The rank of A is judged with
 * its columns scaled alike; a negative `rcond` asks for the default tolerance. */
Node *node_least_squares(Graph *graph, const char *name, Node *a, Node *b, double rcond);

Node *node_inverse(Graph *graph, const char *name, Node *a);
Node *node_determinant(Graph *graph, const char *name, Node *a);
Factors node_log_determinant(Graph *graph, const char *name, Node *a);

/* How much of a factorisation is wanted: singular values, eigenvalues or R alone; the vectors that
 * go with those; or square matrices of vectors. */
typedef enum Extent { EXTENT_VALUES, EXTENT_REDUCED, EXTENT_COMPLETE } Extent;

Node *node_cholesky(Graph *graph, const char *name, Node *a);
Factors node_lu(Graph *graph, const char *name, Node *a);
Factors node_qr(Graph *graph, const char *name, Node *a, Extent extent);
Factors node_svd(Graph *graph, const char *name, Node *a, Extent extent);
Factors node_eigh(Graph *graph, const char *name, Node *a, Extent extent);
Factors node_eig(Graph *graph, const char *name, Node *a, Extent extent);

/* Which singular values count as zero: those up to the greater of `absolute` and `relative` times
 * the largest. Either may be null, or hold a value for each matrix. */
typedef struct Cutoff {
    Node *absolute, *relative;
} Cutoff;

Node *node_pseudo_inverse(Graph *graph, const char *name, Node *a, Cutoff cutoff);
Node *node_matrix_rank(Graph *graph, const char *name, Node *a, Cutoff cutoff);

/* ROUTINE_MATRIX_EXP, ROUTINE_MATRIX_SQRT or ROUTINE_MATRIX_LOG. */
Node *node_matrix_function(Graph *graph, const char *name, Node *a, Routine routine);
Node *node_matrix_power(Graph *graph, const char *name, Node *a, int64_t exponent);

/* The p-norm along `dims`, with no overflow or underflow on the way. */
Node *node_vector_norm(Graph *graph, Node *x, double p, DimSet dims, bool keep_dims);

typedef enum MatrixNormKind { NORM_FROBENIUS, NORM_NUCLEAR, NORM_INDUCED } MatrixNormKind;

/* An induced norm has the order 1, 2 or infinity; its negative takes the least for the greatest. */
typedef struct MatrixNorm {
    MatrixNormKind kind;
    double order;
} MatrixNorm;

Node *node_matrix_norm(Graph *graph, const char *name, Node *a, MatrixNorm norm);
Node *node_condition(Graph *graph, const char *name, Node *a, MatrixNorm norm);
