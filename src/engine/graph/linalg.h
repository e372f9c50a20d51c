/* Linear algebra on the last two dimensions, with the others as a broadcast batch.
 *
 * Operands are promoted, integers turn floating, and 16-bit floats are computed in 32 bits and
 * rounded once. `name` is the function that the user called: it heads every error, and must be a
 * string that is never freed. */
#pragma once

#include "engine/graph/node.h"

/* X with A X = B. As in PyTorch, a B of one dimension, or of A's shape without its last, is one
 * vector for each matrix. */
Node *node_solve(Graph *graph, const char *name, Node *a, Node *b);

Node *node_inverse(Graph *graph, const char *name, Node *a);

/* The shortest X that minimises |A X - B|, for B as above. The rank of A is judged with its columns
 * scaled alike; a negative `rcond` asks for the default tolerance. */
Node *node_least_squares(Graph *graph, const char *name, Node *a, Node *b, double rcond);

/* The p-norm along `dims`, with no overflow or underflow on the way. */
Node *node_vector_norm(Graph *graph, Node *x, double p, DimSet dims, bool keep_dims);
