/* The ways in which the CPU multiplies matrices whose factors share a dtype. Beside the product,
 * `block` describes the last dimension of its batch. */
#pragma once

#include "engine/core/routines/products.h"
#include "engine/cpu/products/kernel.h"

/* By our own kernels, in blocks that suit the caches. Takes any product, needs no memory, and
 * fails only when interrupted. */
bool product_by_blocks(Context *context, const Product *product, const ProductBlock *block);

/* Whether it is a long batch of matrices so tiny that they are best taken whole into registers. */
bool product_suits_shuffles(const Product *product, const ProductBlock *block);
bool product_by_shuffles(Context *context, const Product *product, const ProductBlock *block);

/* Whether BLAS can take the product as it lies in memory, and would be the faster. */
bool product_suits_blas(const Product *product);
bool product_by_blas(Context *context, const Product *product);

/* Completes result number `index` of a Gram product from its lower triangle, or from the conjugate
 * of that. */
void product_mirror(const Product *product, int64_t index, bool conjugated, int threads);

/* In the units of resources_threads(). */
static inline double product_work(const Product *product)
{
    double rows = (double)product->rows, depth = (double)product->depth;
    double columns = (double)product->columns;
    double arithmetic = rows * depth * columns * dtype_size(product->dtype) / 64;
    return (double)product->count * (arithmetic + (rows + columns) * depth + rows * columns);
}
