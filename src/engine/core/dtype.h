/* The sixteen element types, and PyTorch's rules for combining them. */
#pragma once

#include "engine/core/basics.h"

/* Ordered: promotion never moves to an earlier category. */
typedef enum Category {
    CATEGORY_BOOLEAN,
    CATEGORY_INTEGRAL,
    CATEGORY_FLOATING,
    CATEGORY_COMPLEX,
} Category;

typedef enum Dtype {
    DTYPE_BOOL,
    DTYPE_UINT8,
    DTYPE_INT8,
    DTYPE_UINT16,
    DTYPE_INT16,
    DTYPE_UINT32,
    DTYPE_INT32,
    DTYPE_UINT64,
    DTYPE_INT64,
    DTYPE_FLOAT16,
    DTYPE_BFLOAT16,
    DTYPE_FLOAT32,
    DTYPE_FLOAT64,
    DTYPE_COMPLEX32,
    DTYPE_COMPLEX64,
    DTYPE_COMPLEX128,
    DTYPE_COUNT,
    DTYPE_NONE = DTYPE_COUNT, /* not given, or no such dtype */
} Dtype;

typedef struct DtypeInfo {
    const char *name;
    const char *alias; /* or null */
    Category category;
    int size; /* bytes of one element; a complex one is (re, im) */
    bool is_signed;
    Dtype widened; /* what arithmetic on it is carried out in */
} DtypeInfo;

extern const DtypeInfo dtype_table[DTYPE_COUNT];

static inline const char *dtype_name(Dtype dtype)
{
    return dtype_table[dtype].name;
}

static inline int dtype_size(Dtype dtype)
{
    return dtype_table[dtype].size;
}

static inline Category dtype_category(Dtype dtype)
{
    return dtype_table[dtype].category;
}

static inline bool dtype_is_complex(Dtype dtype)
{
    return dtype >= DTYPE_COMPLEX32;
}

/* Floating or complex: the dtypes that carry gradients. */
static inline bool dtype_is_inexact(Dtype dtype)
{
    return dtype >= DTYPE_FLOAT16;
}

/* One of bool, int32, int64, uint64, float32, float64, complex64 and complex128. */
static inline Dtype dtype_widened(Dtype dtype)
{
    return dtype_table[dtype].widened;
}

/* By name or alias; DTYPE_NONE if there is none. */
Dtype dtype_find(const char *name);

/* The dtype of one part of a complex dtype; any other is returned as it is. */
Dtype dtype_to_real(Dtype dtype);

/* The narrowest complex dtype that holds an inexact dtype. */
Dtype dtype_to_complex(Dtype dtype);

/* The range of a boolean or integral dtype. */
__int128 dtype_minimum(Dtype dtype);
__int128 dtype_maximum(Dtype dtype);

/* Of an inexact dtype: the spacing of its numbers above 1, and the largest finite one. */
double dtype_epsilon(Dtype dtype);
double dtype_largest(Dtype dtype);

/* PyTorch's promote_types. DTYPE_NONE if no integer dtype holds both. */
Dtype dtype_promote(Dtype left, Dtype right);
