/* The two ways in which the CPU multiplies matrices whose factors share a dtype. */
#pragma once

#include "engine/core/routines/products.h"

/* By our own kernels, in blocks that suit the caches. Takes any product, needs no memory, and
 * fails only when interrupted. */
bool product_by_blocks(Context *context, const Product *product);

/* Whether BLAS can take the product as it lies in memory, and would be the faster. */
bool product_suits_blas(const Product *product);
bool product_by_blas(Context *context, const Product *product);

/* In the units of resources_threads(). */
static inline double product_work(const Product *product)
{
    double rows = (double)product->rows, depth = (double)product->depth;
    double columns = (double)product->columns;
    double arithmetic = rows * depth * columns * dtype_size(product->dtype) / 64;
    return (double)product->count * (arithmetic + (rows + columns) * depth + rows * columns);
}
