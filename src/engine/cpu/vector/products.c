#include "engine/cpu/product_kernel.h"
#include "engine/cpu/vector/simd.h"
#include "engine/math/half.h"

/* A tile leaves a quarter of the registers for its operands. */
enum {
    ACCUMULATORS = REGISTERS * 3 / 4,
    MOST_VECTORS = REGISTERS / 8,
    MOST_ROWS = 8,
    DOT_ROWS = 4
};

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

typedef void Move(char *restrict target, const char *restrict source, int size);

ALWAYS_INLINE void move_bytes(char *restrict target, const char *restrict source, int size)
{
    memcpy(target, source, (size_t)size);
}

ALWAYS_INLINE void move_half(char *restrict target, const char *restrict source, int size)
{
    (void)size;
    *(float *)target = half_to_float(*(const uint16_t *)source);
}

ALWAYS_INLINE void move_bfloat(char *restrict target, const char *restrict source, int size)
{
    (void)size;
    *(float *)target = bfloat_to_float(*(const uint16_t *)source);
}

ALWAYS_INLINE void pack(Matrices target, Matrices source, int64_t count, int64_t rows,
                        int64_t columns, int size, Move *move)
{
    /* A transposed source is read a few columns at a time: few enough to stay in the cache even
     * when their stride is a power of two. */
    int64_t widened = size < 4 ? 4 : size, band = source.column_stride == size ? columns : 8;
    for (int64_t matrix = 0; matrix < count; matrix++) {
        for (int64_t first = 0; first < columns; first += band) {
            int64_t width = columns - first < band ? columns - first : band;
            const char *from = matrices_at(&source, matrix, 0, first);
            char *to = matrices_at(&target, matrix, 0, first);
            for (int64_t row = 0; row < rows; row++) {
                if (source.column_stride == size) {
                    for (int64_t column = 0; column < width; column++)
                        move(to + column * widened, from + column * size, size);
                } else {
                    UNROLLED
                    for (int column = 0; column < 8; column++)
                        if (column < width)
                            move(to + column * widened, from + column * source.column_stride, size);
                }
                from += source.row_stride;
                to += target.row_stride;
            }
        }
    }
}

static void pack_half(const Matrices *target, const Matrices *source, int64_t count, int64_t rows,
                      int64_t columns)
{
    pack(*target, *source, count, rows, columns, 2, move_half);
}

static void pack_bfloat(const Matrices *target, const Matrices *source, int64_t count, int64_t rows,
                        int64_t columns)
{
    pack(*target, *source, count, rows, columns, 2, move_bfloat);
}

static void pack_bytes(const Matrices *target, const Matrices *source, int64_t count, int64_t rows,
                       int64_t columns)
{
    if (target->column_stride == 4)
        pack(*target, *source, count, rows, columns, 4, move_bytes);
    else if (target->column_stride == 8)
        pack(*target, *source, count, rows, columns, 8, move_bytes);
    else
        pack(*target, *source, count, rows, columns, 16, move_bytes);
}

const ProductKernelTable ISA_NAME(product_kernels) = {{
    [DTYPE_INT32] = {tiles_i32, dots_i32, pack_bytes},
    [DTYPE_INT64] = {tiles_i64, dots_i64, pack_bytes},
    [DTYPE_UINT64] = {tiles_i64, dots_i64, pack_bytes},
    [DTYPE_FLOAT16] = {tiles_f32, dots_f32, pack_half},
    [DTYPE_BFLOAT16] = {tiles_f32, dots_f32, pack_bfloat},
    [DTYPE_FLOAT32] = {tiles_f32, dots_f32, pack_bytes},
    [DTYPE_FLOAT64] = {tiles_f64, dots_f64, pack_bytes},
    [DTYPE_COMPLEX64] = {tiles_c64, dots_c64, pack_bytes},
    [DTYPE_COMPLEX128] = {tiles_c128, dots_c128, pack_bytes},
}};
