/* Writes and additions at arbitrary positions. The result depends on the order where positions
 * repeat, so threads share only rows that are known to be apart. The base may be a variable's own
 * memory, so they run to their end once begun. */
#include <string.h>

#include "engine/core/resources.h"
#include "engine/cpu/indexing/indexing.h"
#include "engine/math/half.h"

/* Asking for a place this many elements early hides a miss of the cache. */
enum { FORESIGHT = 24, LONG_ROW = 512 };

enum { POSITIONS, VALUES, SHIFTS, PLANE_COUNT };

typedef enum Combine { REPLACE, OR, ADD_INTEGER, ADD_FLOAT, ADD_HALF, ADD_BFLOAT } Combine;

ALWAYS_INLINE void combine_part(char *target, const char *value, Combine combine, size_t size)
{
    union {
        uint64_t integer; /* little-endian: a narrower one is the first bytes */
        uint16_t half;
    } sum = {}, term = {};
    memcpy(&sum, target, size);
    memcpy(&term, value, size);
    if (combine == OR)
        sum.integer |= term.integer;
    else if (combine == ADD_INTEGER)
        sum.integer += term.integer;
    else if (combine == ADD_HALF)
        sum.half = half_from_float(half_to_float(sum.half) + half_to_float(term.half));
    else
        sum.half = bfloat_from_float(bfloat_to_float(sum.half) + bfloat_to_float(term.half));
    memcpy(target, &sum, size);
}

ALWAYS_INLINE void combine_run(char *target, const char *values, int64_t count, Combine combine,
                               int size)
{
    if (combine == REPLACE) {
        memcpy(target, values, (size_t)(count * size));
    } else if (combine == ADD_FLOAT && size == sizeof(float)) {
#pragma omp simd
        for (int64_t at = 0; at < count; at++)
            ((float *)target)[at] += ((const float *)values)[at];
    } else if (combine == ADD_FLOAT) {
#pragma omp simd
        for (int64_t at = 0; at < count; at++)
            ((double *)target)[at] += ((const double *)values)[at];
    } else {
        for (int64_t at = 0; at < count; at++)
            combine_part(target + at * size, values + at * size, combine, size);
    }
}

/* Whether they count up by one, as they do where whole rows are sent. */
static inline bool is_run(const int64_t *shifts, int64_t length)
{
    int64_t gaps = 0;
#pragma omp simd reduction(| : gaps)
    for (int64_t at = 0; at < length; at++)
        gaps |= shifts[at] - shifts[0] - at;
    return gaps == 0;
}

/* One of the routine's inputs, as a matrix of its last two dims. Strides are in elements. */
typedef struct Plane {
    const char *data;
    int64_t row_stride, stride;
} Plane;

static Plane plane_of(const Tensor *tensor, int64_t index)
{
    int rank = tensor->rank;
    int64_t offset = rank > 2 ? tensor_batch_offset(tensor, rank - 2, index) : 0;
    return (Plane){(const char *)tensor_data(tensor) + offset * dtype_size(tensor->dtype),
                   rank > 1 ? tensor->strides[rank - 2] : 0, tensor->strides[rank - 1]};
}

/* An element is `parts` numbers of `size` bytes. */
ALWAYS_INLINE void scatter_row(char *base, const Plane *planes, int64_t row, int64_t length,
                               Combine combine, int size, int parts)
{
    int64_t width = size * parts;
    const int64_t *place =
        (const int64_t *)planes[POSITIONS].data + row * planes[POSITIONS].row_stride;
    const int64_t *shift = (const int64_t *)planes[SHIFTS].data + row * planes[SHIFTS].row_stride;
    const char *values = planes[VALUES].data + row * planes[VALUES].row_stride * width;
    int64_t place_step = planes[POSITIONS].stride, shift_step = planes[SHIFTS].stride;
    int64_t value_step = planes[VALUES].stride * width;
    if (place_step == 0 && shift_step == 1 && value_step == width && is_run(shift, length)) {
        combine_run(base + (*place + *shift) * width, values, length * parts, combine, size);
        return;
    }
    for (int64_t at = 0; at < length; at++) {
        int64_t later = at + FORESIGHT;
        if (length > LONG_ROW && later < length)
            __builtin_prefetch(base +
                               (place[later * place_step] + shift[later * shift_step]) * width);
        char *target = base + (place[at * place_step] + shift[at * shift_step]) * width;
        combine_run(target, values + at * value_step, parts, combine, size);
    }
}

/* Some of the rows, in order. */
typedef struct Share {
    const RoutineCall *call;
    int64_t begin, end;
} Share;

ALWAYS_INLINE void scatter(const Share *share, Combine combine, int size, int parts)
{
    const Tensor *const *inputs = share->call->inputs + 1, *positions = inputs[POSITIONS];
    char *base = tensor_data(share->call->outputs[0]);
    if (!inputs[SHIFTS]) {
        static const int64_t no_shift = 0;
        Plane runs[] = {{tensor_data(positions), 0, 1},
                        {tensor_data(inputs[VALUES]), 0, inputs[VALUES]->count > 1},
                        {(const char *)&no_shift}};
        scatter_row(base, runs, 0, positions->count, combine, size, parts);
        return;
    }
    int last = positions->rank - 1;
    int64_t rows = last ? positions->shape[last - 1] : 1;
    for (int64_t done = share->begin; done < share->end;) {
        Plane planes[PLANE_COUNT];
        for (int input = 0; input < PLANE_COUNT; input++)
            planes[input] = plane_of(inputs[input], done / rows);
        for (int64_t row = done % rows; row < rows && done < share->end; row++, done++)
            scatter_row(base, planes, row, positions->shape[last], combine, size, parts);
    }
}

ALWAYS_INLINE void scatter_by_size(const Share *share, Combine combine)
{
    switch (dtype_size(share->call->outputs[0]->dtype)) {
    case 1: scatter(share, combine, 1, 1); break;
    case 2: scatter(share, combine, 2, 1); break;
    case 4: scatter(share, combine, 4, 1); break;
    case 8: scatter(share, combine, 8, 1); break;
    default: scatter(share, REPLACE, 8, 2); break;
    }
}

static void accumulate(const Share *share)
{
    switch (share->call->outputs[0]->dtype) {
    case DTYPE_BOOL: scatter(share, OR, 1, 1); break;
    case DTYPE_FLOAT16: scatter(share, ADD_HALF, 2, 1); break;
    case DTYPE_BFLOAT16: scatter(share, ADD_BFLOAT, 2, 1); break;
    case DTYPE_FLOAT32: scatter(share, ADD_FLOAT, 4, 1); break;
    case DTYPE_FLOAT64: scatter(share, ADD_FLOAT, 8, 1); break;
    case DTYPE_COMPLEX32: scatter(share, ADD_HALF, 2, 2); break;
    case DTYPE_COMPLEX64: scatter(share, ADD_FLOAT, 4, 2); break;
    case DTYPE_COMPLEX128: scatter(share, ADD_FLOAT, 8, 2); break;
    default: scatter_by_size(share, ADD_INTEGER); break;
    }
}

static void run_share(const Share *share)
{
    if (((const ScatterOptions *)share->call->options)->accumulate)
        accumulate(share);
    else
        scatter_by_size(share, REPLACE);
}

bool cpu_scatter(Context *context, const RoutineCall *call)
{
    const ScatterOptions *options = call->options;
    const Tensor *positions = call->inputs[1 + POSITIONS];
    bool has_rows = call->inputs[1 + SHIFTS];
    int64_t rows = has_rows ? positions->count / positions->shape[positions->rank - 1] : 1;
    int threads = has_rows && options->rows_are_apart
                      ? resources_threads(context, 16 * (double)positions->count)
                      : 1;
    if (threads == 1) {
        run_share(&(Share){call, 0, rows});
        return true;
    }
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; part++)
        run_share(&(Share){call, rows * part / threads, rows * (part + 1) / threads});
    return true;
}
