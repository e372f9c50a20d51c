/* Writes and additions at arbitrary positions. They run on one thread, in order, as the result
 * depends on the order where positions repeat. The base may be a variable's own memory, so they
 * run to their end once begun. */
#include <string.h>

#include "engine/cpu/indexing/indexing.h"
#include "engine/math/half.h"

/* Asking for a place this many elements early hides a miss of the cache. */
enum { FORESIGHT = 24 };

typedef enum Combine { REPLACE, OR, ADD_INTEGER, ADD_FLOAT, ADD_HALF, ADD_BFLOAT } Combine;

ALWAYS_INLINE void combine_part(char *target, const char *value, Combine combine, size_t size)
{
    union {
        uint64_t integer; /* little-endian: a narrower one is the first bytes */
        uint16_t half;
        float single;
        double real;
    } sum = {0}, term = {0};
    memcpy(&sum, target, size);
    memcpy(&term, value, size);
    if (combine == OR)
        sum.integer |= term.integer;
    else if (combine == ADD_INTEGER)
        sum.integer += term.integer;
    else if (combine == ADD_HALF)
        sum.half = half_from_float(half_to_float(sum.half) + half_to_float(term.half));
    else if (combine == ADD_BFLOAT)
        sum.half = bfloat_from_float(bfloat_to_float(sum.half) + bfloat_to_float(term.half));
    else if (size == sizeof(float))
        sum.single += term.single;
    else
        sum.real += term.real;
    memcpy(target, &sum, size);
}

/* An element is `parts` numbers of `size` bytes. */
ALWAYS_INLINE void scatter(const RoutineCall *call, Combine combine, size_t size, int parts)
{
    char *base = tensor_data(call->outputs[0]);
    const int64_t *positions = tensor_data(call->inputs[1]);
    const char *value = tensor_data(call->inputs[2]);
    int64_t count = call->inputs[1]->count;
    size_t width = size * (size_t)parts, step = call->inputs[2]->count == 1 ? 0 : width;
    for (int64_t index = 0; index < count; index++, value += step) {
        if (index + FORESIGHT < count)
            __builtin_prefetch(base + (size_t)positions[index + FORESIGHT] * width);
        char *target = base + (size_t)positions[index] * width;
        if (combine == REPLACE)
            memcpy(target, value, width);
        for (size_t part = 0; combine != REPLACE && part < width; part += size)
            combine_part(target + part, value + part, combine, size);
    }
}

ALWAYS_INLINE void scatter_by_size(const RoutineCall *call, Combine combine)
{
    switch (dtype_size(call->outputs[0]->dtype)) {
    case 1: scatter(call, combine, 1, 1); break;
    case 2: scatter(call, combine, 2, 1); break;
    case 4: scatter(call, combine, 4, 1); break;
    case 8: scatter(call, combine, 8, 1); break;
    default: scatter(call, REPLACE, 8, 2); break;
    }
}

static void accumulate(const RoutineCall *call)
{
    switch (call->outputs[0]->dtype) {
    case DTYPE_BOOL: scatter(call, OR, 1, 1); break;
    case DTYPE_FLOAT16: scatter(call, ADD_HALF, 2, 1); break;
    case DTYPE_BFLOAT16: scatter(call, ADD_BFLOAT, 2, 1); break;
    case DTYPE_FLOAT32: scatter(call, ADD_FLOAT, 4, 1); break;
    case DTYPE_FLOAT64: scatter(call, ADD_FLOAT, 8, 1); break;
    case DTYPE_COMPLEX32: scatter(call, ADD_HALF, 2, 2); break;
    case DTYPE_COMPLEX64: scatter(call, ADD_FLOAT, 4, 2); break;
    case DTYPE_COMPLEX128: scatter(call, ADD_FLOAT, 8, 2); break;
    default: scatter_by_size(call, ADD_INTEGER); break;
    }
}

bool cpu_scatter(Context *context, const RoutineCall *call)
{
    (void)context;
    const ScatterOptions *options = call->options;
    if (options->accumulate)
        accumulate(call);
    else
        scatter_by_size(call, REPLACE);
    return true;
}
