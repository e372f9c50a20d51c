/* Moving values on the interpreter's hot paths.
 *
 * A compiler copies a Value sixteen bytes at a time. If a narrower part of those bytes has just
 * been stored, the processor waits for that store to reach the cache, which takes longer than most
 * commands do. These read field by field instead. */
#pragma once

#include <string.h>

#include "engine/eval/value.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE bool set_exact(Value *value, Category category, __int128 integer)
{
    value->kind = VALUE_NUMBER;
    value->number.category = category;
    value->number.integer = integer;
    return true;
}

ALWAYS_INLINE bool set_inexact(Value *value, Category category, double real, double imag)
{
    value->kind = VALUE_NUMBER;
    value->number.category = category;
    value->number.real = real;
    value->number.imag = imag;
    return true;
}

/* The two halves of a number's value. The barrier keeps them from being read as one. */
ALWAYS_INLINE void read_halves(const Number *number, uint64_t *low, uint64_t *high)
{
    *low = (uint64_t)number->integer;
    *high = (uint64_t)(number->integer >> 64);
    __asm__("" : "+r"(*low), "+r"(*high));
}

ALWAYS_INLINE void set_number(Value *value, const Number *number)
{
    uint64_t low, high;
    read_halves(number, &low, &high);
    set_exact(value, number->category, (__int128)((unsigned __int128)high << 64 | low));
}

ALWAYS_INLINE void copy_value(Value *target, const Value *source)
{
    ValueKind kind = source->kind;
    if (kind == VALUE_NUMBER) {
        set_number(target, &source->number);
    } else if (kind >= VALUE_TENSOR) {
        target->object = source->object;
        target->kind = kind;
    } else {
        *target = *source;
    }
}

/* A copy that is stored sixteen bytes at a time, and so can be passed by value with no wait. */
ALWAYS_INLINE void copy_number_whole(Number *target, const Number *source)
{
    typedef uint64_t Wide __attribute__((vector_size(16)));
    _Static_assert(sizeof(Number) == 2 * sizeof(Wide), "a category, then the value");
    uint64_t low, high;
    read_halves(source, &low, &high);
    Wide parts[] = {{source->category, 0}, {low, high}};
    memcpy(target, parts, sizeof parts);
}

ALWAYS_INLINE void retain_at(const Value *value)
{
    if (value->kind >= VALUE_TENSOR)
        object_retain(value->object);
}

ALWAYS_INLINE void release_at(const Value *value)
{
    if (value->kind >= VALUE_TENSOR)
        object_release(value->object);
}
