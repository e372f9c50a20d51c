/* Template: what booleans and integers do alike. Conversions between them wrap. */

#include "engine/math/ordered_template.h"

static inline T R(bit_and)(T a, T b)
{
    return a & b;
}

static inline T R(bit_or)(T a, T b)
{
    return a | b;
}

static inline T R(bit_xor)(T a, T b)
{
    return a ^ b;
}

static inline int32_t R(to_i32)(T x)
{
    return (int32_t)x;
}

static inline int64_t R(to_i64)(T x)
{
    return (int64_t)x;
}

static inline uint64_t R(to_u64)(T x)
{
    return (uint64_t)x;
}
