/* Our own matrix product, for what BLAS does badly or not at all: small and thin matrices, batches
 * of them, integers, 16-bit floats and odd strides. Convolution is a product too, whose right
 * matrix has rows that overlap. */
#pragma once

#include "engine/cpu/matrices.h"

/* `count` products, none of them empty, written or added to results whose rows are contiguous. */
typedef struct ProductBlock {
    int64_t rows, depth, columns, count;
    bool accumulate;
    bool left_is_packed; /* what lies beyond it may not be mapped, and a fetch from there is slow */
    Matrices left, right, result;
} ProductBlock;

typedef void ProductKernel(const ProductBlock *block);

/* Tiny matrices fill registers only if a group of them is taken at once. Each factor of a group
 * lies within two registers, and each step of the sums picks its operands out of those. */
enum { SHUFFLE_WORDS = 16, MOST_SHUFFLE_STEPS = 8 };

/* For each 32-bit word of a register of results, the word of a factor that goes into it. */
typedef struct ShuffleStep {
    alignas(64) uint32_t right[SHUFFLE_WORDS];
    uint32_t left[2][SHUFFLE_WORDS]; /* real and imaginary parts */
} ShuffleStep;

typedef struct Shuffles {
    int64_t group, depth;
    int64_t left_span, right_span, result_span; /* of a group, in bytes */
    ShuffleStep steps[2][MOST_SHUFFLE_STEPS];
} Shuffles;

/* The block holds whole groups, and does not accumulate. */
typedef void ShuffleKernel(const ProductBlock *block, const Shuffles *shuffles);

/* Dot products are made for this many rows at once; the rows left over round differently. */
enum { DOT_ROWS = 4 };

typedef struct ProductKernels {
    ProductKernel *tiles; /* needs the right's rows contiguous */
    ProductKernel *dots;  /* needs the left's rows and the right's columns contiguous */
    ShuffleKernel *shuffled;
} ProductKernels;

typedef struct ProductKernelTable {
    int register_size;              /* in bytes; 0 if shuffles do not pay */
    ProductKernels of[DTYPE_COUNT]; /* for the results of MATMUL */
} ProductKernelTable;

ISA_DECLARE(ProductKernelTable, product_kernels);
