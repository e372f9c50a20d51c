/* Sums of products over labelled dimensions, as a sequence of matrix products in a cheap order. */
#pragma once

#include "engine/graph/node.h"

/* A tensor with a label, below MAX_RANK, on each dimension. One that repeats takes a diagonal. */
typedef struct Labelled {
    Node *node;
    uint8_t labels[MAX_RANK];
} Labelled;

/* Multiplies the terms, which it promotes and overwrites, and sums over every label that is not
 * among the `rank` distinct ones of the result. Dimensions of one label must agree in size or, in
 * different terms, broadcast. */
Node *node_einsum(Graph *graph, Labelled *terms, int count, const uint8_t *labels, int rank);

/* The same, with the labels written as for PyTorch's einsum: "...ij,...jk->...ik". */
Node *node_einsum_equation(Graph *graph, const char *equation, Node *const *operands, int count);
