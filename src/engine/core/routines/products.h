/* Matrix products. */
#pragma once

#include "engine/core/tensor.h"

#define PRODUCT_ROUTINES ROUTINE_MATMUL

/* MATMUL (left, right) -> left @ right.
 * The inputs have any strides and are shaped as `@` takes them: vectors, matrices, or batches that
 * broadcast. They are not empty. They share a dtype other than bool, uint32 and complex32; or else
 * the left is float32 or float64 and the right is the complex dtype of that precision. The result
 * has the right's dtype, widened to 32 bits if it has fewer. Integers wrap. */
typedef struct MatmulOptions {
    bool conjugate_left, conjugate_right; /* only ever set when both are complex */
} MatmulOptions;

/* One input of a product. Strides are in elements; along a size of 1 they mean nothing. */
typedef struct Factor {
    Dtype dtype;
    bool conjugate;
    char *data;
    int64_t row_stride, column_stride;
    int64_t batch_strides[MAX_RANK];
} Factor;

/* A call of MATMUL as `count` products of (rows, depth) by (depth, columns), whose row-major
 * results lie one after another. */
typedef struct Product {
    int64_t rows, depth, columns, count;
    Dtype dtype; /* of the result */
    char *result;
    int batch_rank;
    int64_t batch_shape[MAX_RANK];
    Factor left, right;
} Product;

struct RoutineCall;

/* Makes matrices of vectors, merges batch dimensions that both inputs step through evenly, and
 * folds a batch against one matrix into more rows where the strides allow. */
void product_describe(Product *product, const struct RoutineCall *call);

/* The first element of the factor's matrix for product number `index`. */
char *product_matrix(const Product *product, const Factor *factor, int64_t index);

/* Whether the right factor is the conjugate transpose of the left, so that one triangle of the
 * result gives the other. */
bool product_is_gram(const Product *product);
