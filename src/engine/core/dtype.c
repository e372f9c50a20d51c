#include "engine/core/dtype.h"

#include <float.h>
#include <string.h>

const DtypeInfo dtype_table[DTYPE_COUNT] = {
    [DTYPE_BOOL] = {"bool", nullptr, CATEGORY_BOOLEAN, 1, false, DTYPE_BOOL},
    [DTYPE_UINT8] = {"uint8", "byte", CATEGORY_INTEGRAL, 1, false, DTYPE_INT32},
    [DTYPE_INT8] = {"int8", "char", CATEGORY_INTEGRAL, 1, true, DTYPE_INT32},
    [DTYPE_UINT16] = {"uint16", nullptr, CATEGORY_INTEGRAL, 2, false, DTYPE_INT32},
    [DTYPE_INT16] = {"int16", "short", CATEGORY_INTEGRAL, 2, true, DTYPE_INT32},
    [DTYPE_UINT32] = {"uint32", nullptr, CATEGORY_INTEGRAL, 4, false, DTYPE_INT64},
    [DTYPE_INT32] = {"int32", "int", CATEGORY_INTEGRAL, 4, true, DTYPE_INT32},
    [DTYPE_UINT64] = {"uint64", nullptr, CATEGORY_INTEGRAL, 8, false, DTYPE_UINT64},
    [DTYPE_INT64] = {"int64", "long", CATEGORY_INTEGRAL, 8, true, DTYPE_INT64},
    [DTYPE_FLOAT16] = {"float16", "half", CATEGORY_FLOATING, 2, true, DTYPE_FLOAT32},
    [DTYPE_BFLOAT16] = {"bfloat16", nullptr, CATEGORY_FLOATING, 2, true, DTYPE_FLOAT32},
    [DTYPE_FLOAT32] = {"float32", "float", CATEGORY_FLOATING, 4, true, DTYPE_FLOAT32},
    [DTYPE_FLOAT64] = {"float64", "double", CATEGORY_FLOATING, 8, true, DTYPE_FLOAT64},
    [DTYPE_COMPLEX32] = {"complex32", "chalf", CATEGORY_COMPLEX, 4, true, DTYPE_COMPLEX64},
    [DTYPE_COMPLEX64] = {"complex64", "cfloat", CATEGORY_COMPLEX, 8, true, DTYPE_COMPLEX64},
    [DTYPE_COMPLEX128] = {"complex128", "cdouble", CATEGORY_COMPLEX, 16, true, DTYPE_COMPLEX128},
};

Dtype dtype_find(const char *name)
{
    for (Dtype dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        const DtypeInfo *info = &dtype_table[dtype];
        if (strcmp(name, info->name) == 0 || (info->alias && strcmp(name, info->alias) == 0))
            return dtype;
    }
    return DTYPE_NONE;
}

Dtype dtype_to_real(Dtype dtype)
{
    switch (dtype) {
    case DTYPE_COMPLEX32: return DTYPE_FLOAT16;
    case DTYPE_COMPLEX64: return DTYPE_FLOAT32;
    case DTYPE_COMPLEX128: return DTYPE_FLOAT64;
    default: return dtype;
    }
}

Dtype dtype_to_complex(Dtype dtype)
{
    switch (dtype_to_real(dtype)) {
    case DTYPE_FLOAT16: return DTYPE_COMPLEX32;
    case DTYPE_BFLOAT16:
    case DTYPE_FLOAT32: return DTYPE_COMPLEX64;
    default: return DTYPE_COMPLEX128;
    }
}

__int128 dtype_minimum(Dtype dtype)
{
    return dtype_table[dtype].is_signed ? -dtype_maximum(dtype) - 1 : 0;
}

__int128 dtype_maximum(Dtype dtype)
{
    int bits = dtype == DTYPE_BOOL ? 1 : 8 * dtype_size(dtype) - dtype_table[dtype].is_signed;
    return ((__int128)1 << bits) - 1;
}

double dtype_epsilon(Dtype dtype)
{
    static const double epsilons[] = {0x1p-10, 0x1p-7, FLT_EPSILON, DBL_EPSILON};
    return epsilons[dtype_to_real(dtype) - DTYPE_FLOAT16];
}

double dtype_largest(Dtype dtype)
{
    static const double largest[] = {0x1.ffcp15, 0x1.fep127, FLT_MAX, DBL_MAX};
    return largest[dtype_to_real(dtype) - DTYPE_FLOAT16];
}

static Dtype promote_integers(Dtype narrow, Dtype wide)
{
    for (Dtype dtype = wide; dtype <= DTYPE_INT64; dtype++)
        if (dtype_minimum(dtype) <= dtype_minimum(narrow) &&
            dtype_minimum(dtype) <= dtype_minimum(wide) &&
            dtype_maximum(dtype) >= dtype_maximum(narrow) &&
            dtype_maximum(dtype) >= dtype_maximum(wide))
            return dtype;
    return DTYPE_NONE;
}

Dtype dtype_promote(Dtype left, Dtype right)
{
    Dtype low = left < right ? left : right, high = left < right ? right : left;
    if (low == high || low == DTYPE_BOOL)
        return high;
    if (!dtype_is_inexact(high))
        return promote_integers(low, high);
    if (!dtype_is_inexact(low))
        return high;
    if (dtype_is_complex(high))
        return dtype_to_complex(dtype_promote(dtype_to_real(low), dtype_to_real(high)));
    return high == DTYPE_BFLOAT16 ? DTYPE_FLOAT32 : high;
}
