/* Our own matrix product, for what BLAS does badly or not at all: small and thin matrices, batches
 * of them, integers, 16-bit floats and odd strides. Convolution is a product too, whose right
 * matrix has rows that overlap. */
#pragma once

#include "engine/core/dtype.h"
#include "engine/cpu/isa.h"

/* Matrices in memory, one every `batch_stride`. Strides are in bytes. */
typedef struct Matrices {
    char *data;
    int64_t row_stride, column_stride, batch_stride;
    bool conjugate;
} Matrices;

/* `count` products, none of them empty, written or added to results whose rows are contiguous. */
typedef struct ProductBlock {
    int64_t rows, depth, columns, count;
    bool accumulate;
    Matrices left, right, result;
} ProductBlock;

typedef void ProductKernel(const ProductBlock *block);

/* Copies matrices to `target`, whose rows are contiguous, widening 16-bit floats to 32. */
typedef void PackKernel(const Matrices *target, const Matrices *source, int64_t count, int64_t rows,
                        int64_t columns);

typedef struct ProductKernels {
    ProductKernel *tiles; /* needs the right's rows contiguous */
    ProductKernel *dots;  /* needs the left's rows and the right's columns contiguous */
    PackKernel *pack;
} ProductKernels;

typedef struct ProductKernelTable {
    ProductKernels of[DTYPE_COUNT]; /* for the dtypes of MATMUL; 16-bit floats once packed */
} ProductKernelTable;

ISA_DECLARE(ProductKernelTable, product_kernels);

static inline char *matrices_at(const Matrices *matrices, int64_t matrix, int64_t row,
                                int64_t column)
{
    return matrices->data + matrix * matrices->batch_stride + row * matrices->row_stride +
           column * matrices->column_stride;
}

static inline Matrices matrices_transposed(Matrices matrices)
{
    return (Matrices){matrices.data, matrices.column_stride, matrices.row_stride,
                      matrices.batch_stride, matrices.conjugate};
}
