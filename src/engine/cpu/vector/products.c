#include "engine/cpu/products/kernel.h"
#include "engine/cpu/vector/simd.h"

/* A tile leaves a quarter of the registers for its operands. */
enum { ACCUMULATORS = REGISTERS * 3 / 4, MOST_VECTORS = REGISTERS / 8, MOST_ROWS = 8 };
enum { ROW_VECTORS = REGISTERS > 16 ? MOST_VECTORS : 8 }; /* in a tile of one row */

/* The processor does not fetch ahead for many runs at once, nor for loads of part of a register. */
enum { BYTES_AHEAD = 1024, CACHE_LINE = 64 };

ALWAYS_INLINE void fetch_later_group(const char *left, const char *right, const char *result)
{
    UNROLLED
    for (int byte = 0; byte < 2 * VECTOR_SIZE; byte += CACHE_LINE) {
        prefetch_from(left, 2 * BYTES_AHEAD + byte);
        prefetch_from(right, 2 * BYTES_AHEAD + byte);
        prefetch_from(result, 2 * BYTES_AHEAD + byte);
    }
}

ALWAYS_INLINE void fetch_later_matrix(const Matrices *matrices, int64_t matrix)
{
    if (matrices->batch_stride > BYTES_AHEAD)
        return;
    for (int byte = 0; byte < matrices->batch_stride; byte += CACHE_LINE)
        prefetch_from(matrices_at(matrices, matrix, 0, 0), 2 * BYTES_AHEAD + byte);
}

ALWAYS_INLINE void fetch_later_product(const ProductBlock *block, int64_t matrix)
{
    fetch_later_matrix(&block->left, matrix);
    fetch_later_matrix(&block->right, matrix);
    fetch_later_matrix(&block->result, matrix);
}

ALWAYS_INLINE Words shuffle_words(const Words *pair, const uint32_t *sources)
{
    return shuffle_pair(pair[0], pair[1], load_whole(sources));
}

ALWAYS_INLINE void split_span(Part *parts, int64_t span)
{
    parts[0] = part_of(span < VECTOR_SIZE ? span : VECTOR_SIZE);
    parts[1] = part_of(span < VECTOR_SIZE ? 0 : span - VECTOR_SIZE);
}

/* Integers are unsigned here, so that they wrap. */
#define FUSED(a, b, c) ((a) * (b) + (c))
#define Scalar uint32_t
#define Vector Words
#define NAME(name) name##_i32
#define PARTS 1
#include "engine/cpu/vector/product_template.h"
#undef Scalar
#undef Vector

#define Scalar uint64_t
#define Vector Longs
#define NAME(name) name##_i64
#define PARTS 1
#include "engine/cpu/vector/product_template.h"
#undef Scalar
#undef Vector
#undef FUSED

#define FUSED FUSED_FLOATS
#define Scalar float
#define Vector Floats
#define NAME(name) name##_f32
#define PARTS 1
#include "engine/cpu/vector/product_template.h"
#define NAME(name) name##_c64
#define PARTS 2
#include "engine/cpu/vector/product_template.h"
#undef Scalar
#undef Vector
#undef FUSED

#define FUSED FUSED_DOUBLES
#define Scalar double
#define Vector Doubles
#define NAME(name) name##_f64
#define PARTS 1
#include "engine/cpu/vector/product_template.h"
#define NAME(name) name##_c128
#define PARTS 2
#include "engine/cpu/vector/product_template.h"

#define KERNELS(name) {tiles_##name, dots_##name, shuffled_##name}

const ProductKernelTable ISA_NAME(product_kernels) = {
    VECTOR_SIZE > 16 ? VECTOR_SIZE : 0,
    {
        [DTYPE_INT32] = KERNELS(i32),
        [DTYPE_INT64] = KERNELS(i64),
        [DTYPE_UINT64] = KERNELS(i64),
        [DTYPE_FLOAT32] = KERNELS(f32),
        [DTYPE_FLOAT64] = KERNELS(f64),
        [DTYPE_COMPLEX64] = KERNELS(c64),
        [DTYPE_COMPLEX128] = KERNELS(c128),
    },
};
