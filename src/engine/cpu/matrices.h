/* Strided matrices, and their packing into contiguous rows for a kernel or a library. */
#pragma once

#include "engine/core/dtype.h"
#include "engine/cpu/isa.h"

/* Matrices in memory, one every `batch_stride`. Strides are in bytes. */
typedef struct Matrices {
    char *data;
    int64_t row_stride, column_stride, batch_stride;
    bool conjugate; /* packing leaves this to the kernel */
} Matrices;

typedef struct PackKernel {
    /* The target's rows are contiguous. Dtypes narrower than 32 bits are widened to that. */
    void (*pack)(Dtype dtype, const Matrices *target, const Matrices *source, int64_t count,
                 int64_t rows, int64_t columns);
} PackKernel;

ISA_DECLARE(PackKernel, pack_kernel);

static inline void matrices_pack(Dtype dtype, const Matrices *target, const Matrices *source,
                                 int64_t count, int64_t rows, int64_t columns)
{
    ISA_SELECT(pack_kernel)->pack(dtype, target, source, count, rows, columns);
}

/* A dtype that packing copies unchanged, for elements of 4, 8 or 16 bytes. */
static inline Dtype dtype_of_size(int size)
{
    return size == 4 ? DTYPE_FLOAT32 : size == 8 ? DTYPE_FLOAT64 : DTYPE_COMPLEX128;
}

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
