#include "engine/cpu/matrices.h"

#include "engine/cpu/vector/halves.h"
#include "engine/cpu/vector/transpose.h"

/* A strided source is read this many columns at a time: few enough to stay in the cache even when
 * their stride is a power of two. */
enum { BAND = 8, CACHE_LINE = 64 };

ALWAYS_INLINE void move(Dtype dtype, int size, char *restrict target, const char *restrict source)
{
    switch (dtype) {
    case DTYPE_UINT8: *(int32_t *)target = *(const uint8_t *)source; break;
    case DTYPE_INT8: *(int32_t *)target = (int32_t)(*(const int8_t *)source); break;
    case DTYPE_UINT16: *(int32_t *)target = *(const uint16_t *)source; break;
    case DTYPE_INT16: *(int32_t *)target = *(const int16_t *)source; break;
    case DTYPE_FLOAT16: *(float *)target = half_to_float(*(const uint16_t *)source); break;
    case DTYPE_BFLOAT16: *(float *)target = bfloat_to_float(*(const uint16_t *)source); break;
    default: memcpy(target, source, (size_t)size);
    }
}

/* One cache line of narrow elements. */
ALWAYS_INLINE void widen_line(Dtype dtype, int size, char *restrict target,
                              const char *restrict source)
{
    int index = 0;
    for (; dtype == DTYPE_FLOAT16 && index < CACHE_LINE / size; index += GROUP_SIZE)
        widen_halves((float *)target + index, (const uint16_t *)source + index);
    for (; index < CACHE_LINE / size; index++)
        move(dtype, size, target + 4 * index, source + index * size);
}

ALWAYS_INLINE void widen_run(Dtype dtype, int size, char *restrict target,
                             const char *restrict source, int64_t count)
{
    int64_t last = count - CACHE_LINE / size;
    for (int64_t done = 0; last >= 0 && done < count; done += CACHE_LINE / size) {
        int64_t index = least_of(done, last);
        prefetch_from(source, (index + count) * size); /* the run that will be wanted next */
        widen_line(dtype, size, target + 4 * index, source + index * size);
    }
    for (int64_t index = 0; last < 0 && index < count; index++)
        move(dtype, size, target + 4 * index, source + index * size);
}

ALWAYS_INLINE void move_run(Dtype dtype, int size, char *restrict target,
                            const char *restrict source, int64_t count)
{
    if (size < 4) {
        widen_run(dtype, size, target, source, count);
        return;
    }
    /* Runs are short, so a call of memcpy would cost more than they do. */
    int64_t bytes = count * size, index = 0;
    for (; index + VECTOR_SIZE <= bytes; index += VECTOR_SIZE)
        store_whole(target + index, load_whole(source + index));
    if (index < bytes) {
        Part part = part_of(bytes - index);
        store_part(target + index, part, load_part(source + index, part));
    }
}

ALWAYS_INLINE void pack_as(Dtype dtype, int size, Matrices target, Matrices source, int64_t count,
                           int64_t rows, int64_t columns)
{
    int64_t widened = size < 4 ? 4 : size, band = source.column_stride == size ? columns : BAND;
    for (int64_t matrix = 0; matrix < count; matrix++) {
        if (size >= 4 && source.row_stride == size && source.column_stride != size && rows > 1) {
            Sheet to = sheet_of(matrices_at(&target, matrix, 0, 0), target.row_stride);
            Sheet from = sheet_of(matrices_at(&source, matrix, 0, 0), source.column_stride);
            ISA_NAME(transpose)(size, &to, &from, columns, rows);
            continue;
        }
        for (int64_t first = 0; first < columns; first += band) {
            int64_t width = columns - first < band ? columns - first : band;
            const char *from = matrices_at(&source, matrix, 0, first);
            char *to = matrices_at(&target, matrix, 0, first);
            for (int64_t row = 0; row < rows; row++) {
                if (source.column_stride == size) {
                    move_run(dtype, size, to, from, width);
                } else {
                    UNROLLED
                    for (int column = 0; column < BAND; column++)
                        if (column < width)
                            move(dtype, size, to + column * widened,
                                 from + column * source.column_stride);
                }
                from += source.row_stride;
                to += target.row_stride;
            }
        }
    }
}

static void pack(Dtype dtype, const Matrices *target, const Matrices *source, int64_t count,
                 int64_t rows, int64_t columns)
{
#define PACK_AS(dtype, size) pack_as(dtype, size, *target, *source, count, rows, columns)
    switch (dtype) {
    case DTYPE_UINT8: PACK_AS(DTYPE_UINT8, 1); break;
    case DTYPE_INT8: PACK_AS(DTYPE_INT8, 1); break;
    case DTYPE_UINT16: PACK_AS(DTYPE_UINT16, 2); break;
    case DTYPE_INT16: PACK_AS(DTYPE_INT16, 2); break;
    case DTYPE_FLOAT16: PACK_AS(DTYPE_FLOAT16, 2); break;
    case DTYPE_BFLOAT16: PACK_AS(DTYPE_BFLOAT16, 2); break;
    case DTYPE_INT32:
    case DTYPE_FLOAT32: PACK_AS(DTYPE_NONE, 4); break;
    case DTYPE_COMPLEX128: PACK_AS(DTYPE_NONE, 16); break;
    default: PACK_AS(DTYPE_NONE, 8);
    }
#undef PACK_AS
}

const PackKernel ISA_NAME(pack_kernel) = {pack};
