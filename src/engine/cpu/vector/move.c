/* Each loop is written once, with the dtype as a parameter that inlining turns into a constant. */
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "engine/cpu/executor/movement.h"
#include "engine/cpu/vector/halves.h"
#include "engine/cpu/vector/transpose.h"

/* Rows shorter than this are not worth a vector loop each. */
enum { NARROW = 8 };

enum { WORTH_TURNING = 64 }; /* elements of a tile */

ALWAYS_INLINE int parts_of(Dtype dtype)
{
    return dtype >= DTYPE_COMPLEX32 ? 2 : 1;
}

/* `from` counts parts, not elements. */
ALWAYS_INLINE void read_part(Dtype dtype, void *plane, int to, const void *data, int64_t from)
{
    switch (dtype) {
    case DTYPE_BOOL: ((uint8_t *)plane)[to] = ((const uint8_t *)data)[from] != 0; break;
    case DTYPE_UINT8: ((int32_t *)plane)[to] = ((const uint8_t *)data)[from]; break;
    case DTYPE_INT8: ((int32_t *)plane)[to] = (int32_t)((const int8_t *)data)[from]; break;
    case DTYPE_UINT16: ((int32_t *)plane)[to] = ((const uint16_t *)data)[from]; break;
    case DTYPE_INT16: ((int32_t *)plane)[to] = ((const int16_t *)data)[from]; break;
    case DTYPE_UINT32: ((int64_t *)plane)[to] = ((const uint32_t *)data)[from]; break;
    case DTYPE_INT32: ((int32_t *)plane)[to] = ((const int32_t *)data)[from]; break;
    case DTYPE_UINT64:
    case DTYPE_INT64: ((int64_t *)plane)[to] = ((const int64_t *)data)[from]; break;
    case DTYPE_FLOAT16:
    case DTYPE_COMPLEX32:
        ((float *)plane)[to] = half_to_float(((const uint16_t *)data)[from]);
        break;
    case DTYPE_BFLOAT16:
        ((float *)plane)[to] = bfloat_to_float(((const uint16_t *)data)[from]);
        break;
    case DTYPE_FLOAT32:
    case DTYPE_COMPLEX64: ((float *)plane)[to] = ((const float *)data)[from]; break;
    default: ((double *)plane)[to] = ((const double *)data)[from]; break;
    }
}

ALWAYS_INLINE void write_part(Dtype dtype, const void *plane, int from, void *data, int64_t to)
{
    switch (dtype) {
    case DTYPE_BOOL: ((uint8_t *)data)[to] = ((const uint8_t *)plane)[from]; break;
    case DTYPE_UINT8:
    case DTYPE_INT8: ((uint8_t *)data)[to] = (uint8_t)((const int32_t *)plane)[from]; break;
    case DTYPE_UINT16:
    case DTYPE_INT16: ((uint16_t *)data)[to] = (uint16_t)((const int32_t *)plane)[from]; break;
    case DTYPE_UINT32: ((uint32_t *)data)[to] = (uint32_t)((const int64_t *)plane)[from]; break;
    case DTYPE_INT32: ((int32_t *)data)[to] = ((const int32_t *)plane)[from]; break;
    case DTYPE_UINT64:
    case DTYPE_INT64: ((int64_t *)data)[to] = ((const int64_t *)plane)[from]; break;
    case DTYPE_FLOAT16:
    case DTYPE_COMPLEX32:
        ((uint16_t *)data)[to] = half_from_float(((const float *)plane)[from]);
        break;
    case DTYPE_BFLOAT16:
        ((uint16_t *)data)[to] = bfloat_from_float(((const float *)plane)[from]);
        break;
    case DTYPE_FLOAT32:
    case DTYPE_COMPLEX64: ((float *)data)[to] = ((const float *)plane)[from]; break;
    default: ((double *)data)[to] = ((const double *)plane)[from]; break;
    }
}

typedef enum Direction { LOADING, STORING } Direction;

ALWAYS_INLINE void move_element(Direction direction, Dtype dtype, Pair planes, int at, void *data,
                                int64_t offset)
{
    int64_t part = offset * parts_of(dtype);
    if (direction == LOADING) {
        read_part(dtype, planes.first, at, data, part);
        if (parts_of(dtype) == 2)
            read_part(dtype, planes.second, at, data, part + 1);
    } else {
        write_part(dtype, planes.first, at, data, part);
        if (parts_of(dtype) == 2)
            write_part(dtype, planes.second, at, data, part + 1);
    }
}

ALWAYS_INLINE void move_some(Direction direction, Dtype dtype, Pair planes, int at, void *data,
                             int64_t offset, int64_t stride, int count)
{
    int done = 0;
    for (; dtype == DTYPE_FLOAT16 && stride == 1 && done + GROUP_SIZE <= count;
         done += GROUP_SIZE) {
        if (direction == LOADING)
            widen_halves((float *)planes.first + at + done, (uint16_t *)data + offset + done);
        else
            narrow_to_halves((uint16_t *)data + offset + done, (float *)planes.first + at + done);
    }
#pragma omp simd
    for (int column = done; column < count; column++)
        move_element(direction, dtype, planes, at + column, data, offset + column * stride);
}

/* The last group overlaps the one before, which costs less than a tail of single elements. */
ALWAYS_INLINE void move_row(Direction direction, Dtype dtype, Pair planes, int at, void *data,
                            int64_t offset, int64_t stride, int count)
{
    int whole = count & -GROUP_SIZE, last = count - GROUP_SIZE;
    if (!whole) {
        move_some(direction, dtype, planes, at, data, offset, stride, count % GROUP_SIZE);
        return;
    }
    move_some(direction, dtype, planes, at, data, offset, stride, whole);
    if (whole < count)
        move_some(direction, dtype, planes, at + last, data, offset + last * stride, stride,
                  GROUP_SIZE);
}

ALWAYS_INLINE void move_rows(Direction direction, Dtype dtype, Tile tile, int64_t stride,
                             Pair planes)
{
    for (int row = 0; row < tile.rows; row++)
        move_row(direction, dtype, planes, row * tile.width, tile.data, row * tile.row_stride,
                 stride, tile.width);
}

/* Any strides, one element at a time, along whichever side is the longer or the closer packed. */
ALWAYS_INLINE void move_scattered(Direction direction, Dtype dtype, Tile tile, Pair planes)
{
    bool down =
        tile.rows > 1 && (tile.width < NARROW || llabs(tile.row_stride) < llabs(tile.stride));
    int lines = down ? tile.width : tile.rows, length = down ? tile.rows : tile.width;
    int step = down ? tile.width : 1;
    int64_t stride = down ? tile.row_stride : tile.stride;
    for (int line = 0; line < lines; line++) {
        int at = down ? line : line * tile.width;
        int64_t offset = line * (down ? tile.stride : tile.row_stride);
#pragma GCC unroll 4
        for (int left = length; left > 0; left--, at += step, offset += stride) {
            __asm__("" : "+r"(offset)); /* vectorised, this would be slower */
            move_element(direction, dtype, planes, at, tile.data, offset);
        }
    }
}

ALWAYS_INLINE int plane_size(Dtype dtype)
{
    bool wide = dtype == DTYPE_UINT32 || dtype == DTYPE_UINT64 || dtype == DTYPE_INT64 ||
                dtype == DTYPE_FLOAT64 || dtype == DTYPE_COMPLEX128;
    return dtype == DTYPE_BOOL ? 1 : wide ? 8 : 4;
}

/* Clears the group that `count` elements will leave unfinished. */
ALWAYS_INLINE void pad(Dtype dtype, Pair planes, unsigned count)
{
    size_t size = GROUP_SIZE * plane_size(dtype), start = count / GROUP_SIZE * size;
    if (count % GROUP_SIZE == 0)
        return;
    memset((char *)planes.first + start, 0, size);
    if (parts_of(dtype) == 2)
        memset((char *)planes.second + start, 0, size);
}

ALWAYS_INLINE void move_run(Direction direction, Dtype dtype, void *data, int count, Pair planes)
{
    if (direction == LOADING)
        pad(dtype, planes, count);
    if (count < NARROW) {
        for (int at = 0; at < count; at++) {
            __asm__("" : "+r"(at)); /* keeps a vector loop's preamble out of the way */
            move_element(direction, dtype, planes, at, data, at);
        }
        return;
    }
    move_row(direction, dtype, planes, 0, data, 0, 1, count);
}

/* Fills planes with copies of their first row, doubling what is done each time. */
static void repeat_row(Pair planes, int row_bytes, int bytes, int parts)
{
    for (int part = 0; part < parts; part++) {
        char *plane = part ? planes.second : planes.first;
        for (int done = row_bytes; done < bytes; done *= 2)
            memcpy(plane + done, plane, (size_t)(done < bytes - done ? done : bytes - done));
    }
}

/* Whether the parts of an element are in memory as they are in a plane, and can be transposed. */
ALWAYS_INLINE bool is_turnable(Dtype dtype)
{
    return dtype == DTYPE_INT32 || dtype == DTYPE_FLOAT32 || dtype == DTYPE_COMPLEX64 ||
           (plane_size(dtype) == 8 && dtype != DTYPE_UINT32);
}

/* A tile whose columns are packed. Down each, the parts of complex elements alternate. */
ALWAYS_INLINE void move_turned(Direction direction, Dtype dtype, Tile tile, Pair planes)
{
    int size = plane_size(dtype), parts = parts_of(dtype);
    Sheet columns = sheet_of(tile.data, tile.stride * parts * size);
    Sheet rows = parts == 2 ? (Sheet){planes.first, planes.second, tile.width * size}
                            : sheet_of(planes.first, tile.width * size);
    if (direction == LOADING)
        ISA_NAME(transpose)(size, &rows, &columns, tile.width, tile.rows * parts);
    else
        ISA_NAME(transpose)(size, &columns, &rows, tile.rows * parts, tile.width);
}

ALWAYS_INLINE void move(Direction direction, Dtype dtype, Tile tile, Pair planes)
{
    int count = tile.rows * tile.width;
    if (tile.row_stride == tile.width * tile.stride) /* the rows are one run */
        tile = (Tile){tile.data, 1, count, 0, tile.stride};
    else if (tile.width == 1)
        tile = (Tile){tile.data, 1, count, 0, tile.row_stride};
    bool repeats = direction == LOADING && tile.row_stride == 0;
    if (direction == LOADING)
        pad(dtype, planes, count);
    if (repeats)
        tile.rows = 1;
    bool is_long = tile.width >= NARROW, is_long_load = is_long && direction == LOADING;
    if (is_long && tile.stride == 1)
        move_rows(direction, dtype, tile, 1, planes);
    else if (is_long_load && tile.stride == 0)
        move_rows(direction, dtype, tile, 0, planes);
    else if (is_long_load && tile.stride == -1)
        move_rows(direction, dtype, tile, -1, planes);
    else if (is_long_load && tile.stride == 2)
        move_rows(direction, dtype, tile, 2, planes);
    else if (is_long_load && tile.stride == 3)
        move_rows(direction, dtype, tile, 3, planes);
    else if (is_turnable(dtype) && tile.row_stride == 1 && tile.rows > 1 && count >= WORTH_TURNING)
        move_turned(direction, dtype, tile, planes);
    else
        move_scattered(direction, dtype, tile, planes);
    if (repeats && count > tile.width)
        repeat_row(planes, tile.width * plane_size(dtype), count * plane_size(dtype),
                   parts_of(dtype));
}

ALWAYS_INLINE void gather(Dtype dtype, Tile bases, Tile offsets, Pair planes)
{
    pad(dtype, planes, bases.rows * bases.width);
    bool by_rows = offsets.stride == 0 && bases.stride == 1 && bases.width >= NARROW;
    for (int row = 0; row < bases.rows; row++) {
        const int64_t *offset = (const int64_t *)offsets.data + row * offsets.row_stride;
        int64_t base = row * bases.row_stride;
        int first = row * bases.width;
        if (by_rows) {
            move_row(LOADING, dtype, planes, first, bases.data, base + *offset, 1, bases.width);
            continue;
        }
#pragma GCC unroll 4
        for (int column = 0; column < bases.width; column++, base += bases.stride) {
            int64_t position = base + offset[column * offsets.stride];
            __asm__("" : "+r"(position)); /* gather instructions are slower than plain loads */
            move_element(LOADING, dtype, planes, first + column, bases.data, position);
        }
    }
}

/* clang-format off */
#define DTYPES(X)                                                                       \
    X(BOOL) X(UINT8) X(INT8) X(UINT16) X(INT16) X(UINT32) X(INT32) X(UINT64) X(INT64)   \
    X(FLOAT16) X(BFLOAT16) X(FLOAT32) X(FLOAT64) X(COMPLEX32) X(COMPLEX64) X(COMPLEX128)

#define INSTANTIATE(name)                                                                          \
    static void load_##name(const Tile *tile, void *real, void *imag)                              \
    { move(LOADING, DTYPE_##name, *tile, (Pair){real, imag}); }                                    \
    static void store_##name(const Tile *tile, void *real, void *imag)                             \
    { move(STORING, DTYPE_##name, *tile, (Pair){real, imag}); }                                    \
    static void load_run_##name(void *data, int count, void *real, void *imag)                     \
    { move_run(LOADING, DTYPE_##name, data, count, (Pair){real, imag}); }                          \
    static void store_run_##name(void *data, int count, void *real, void *imag)                    \
    { move_run(STORING, DTYPE_##name, data, count, (Pair){real, imag}); }                          \
    static void gather_##name(const Tile *bases, const Tile *offsets, void *real, void *imag)      \
    { gather(DTYPE_##name, *bases, *offsets, (Pair){real, imag}); }
DTYPES(INSTANTIATE)
/* clang-format on */

static void enumerate(const Tile *tile, int64_t origin, int64_t *plane)
{
    Tile shape = *tile;
    pad(DTYPE_INT64, (Pair){plane, nullptr}, shape.rows * shape.width);
    for (int row = 0; row < shape.rows; row++, plane += shape.width) {
        int64_t first = origin + row * shape.row_stride;
        for (int column = 0; column < shape.width; column++, first += shape.stride)
            plane[column] = first;
    }
}

static void fill(void *plane, const Constant *value, int size, int count)
{
    uint64_t word = size == 8   ? value->u64
                    : size == 4 ? (uint32_t)value->i32 * (uint64_t)0x100000001
                                : value->boolean * (uint64_t)0x0101010101010101;
    typedef uint64_t Line __attribute__((vector_size(64), may_alias));
    Line *line = plane;
    for (int left = ((count - 1) | (GROUP_SIZE - 1)) * size; left > 0; left -= (int)sizeof *line)
        *line++ = (Line){} + word;
}

static void stream(void *target, const void *source, size_t size)
{
    char *to = target;
    const char *from = source;
#ifdef __x86_64__
    size_t head = -(uintptr_t)to % 64;
    if (head && head < size) {
        memcpy(to, from, head);
        to += head, from += head, size -= head;
    }
    for (; size >= 64; to += 64, from += 64, size -= 64) {
#ifdef __AVX512F__
        _mm512_stream_si512((void *)to, _mm512_loadu_si512(from));
#else
        for (int part = 0; part < 64; part += 16)
            _mm_stream_si128((__m128i *)(to + part),
                             _mm_loadu_si128((const __m128i *)(from + part)));
#endif
    }
#endif
    if (size)
        memcpy(to, from, size);
}

static void finish_streaming(void)
{
#ifdef __x86_64__
    _mm_sfence();
#endif
}

#define AS_LOAD(name) load_##name,
#define AS_STORE(name) store_##name,
#define AS_LOAD_RUN(name) load_run_##name,
#define AS_STORE_RUN(name) store_run_##name,
#define AS_GATHER(name) gather_##name,

const MoveTable ISA_NAME(move_table) = {
    {DTYPES(AS_LOAD)},
    {DTYPES(AS_STORE)},
    {DTYPES(AS_LOAD_RUN)},
    {DTYPES(AS_STORE_RUN)},
    {DTYPES(AS_GATHER)},
    enumerate,
    fill,
    stream,
    finish_streaming,
};
