/* Moving values on the interpreter's hot paths.
 *
 * A compiler copies a Value sixteen bytes at a time. If a narrower part of those bytes has just
 * been stored, the processor waits for that store to reach the cache, which takes longer than most
 * commands do. These read field by field instead. */
#pragma once

#include <string.h>

#include "engine/eval/value.h"

/* A number's value as two words, the low one first. The compiler handles these better than one of
 * 128 bits, and `volatile` keeps it from joining them again. */
typedef volatile int64_t __attribute__((may_alias)) Half;

ALWAYS_INLINE Half *halves_of(const Number *number)
{
    return (Half *)&number->integer;
}

/* An integer of at most 64 bits. */
ALWAYS_INLINE bool as_integer(const Number *number, int64_t *integer)
{
    if (number->category != CATEGORY_INTEGRAL)
        return false;
    *integer = halves_of(number)[0];
    return halves_of(number)[1] == *integer >> 63;
}

ALWAYS_INLINE bool set_halves(Value *value, Category category, int64_t low, int64_t high)
{
    value->kind = VALUE_NUMBER;
    value->number.category = category;
    halves_of(&value->number)[0] = low;
    halves_of(&value->number)[1] = high;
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

ALWAYS_INLINE void set_number(Value *value, const Number *number)
{
    set_halves(value, number->category, halves_of(number)[0], halves_of(number)[1]);
}

/* Makes a value whose number has been set an element of a tensor. */
ALWAYS_INLINE bool mark_element(Value *value, Dtype dtype)
{
    value->kind = VALUE_ELEMENT;
    value->element_dtype = dtype;
    return true;
}

ALWAYS_INLINE void copy_value(Value *target, const Value *source)
{
    ValueKind kind = source->kind;
    if (kind == VALUE_NUMBER) {
        set_number(target, &source->number);
    } else if (kind >= VALUE_TENSOR) {
        target->object = source->object;
        target->kind = kind;
    } else if (kind == VALUE_ELEMENT) {
        set_number(target, &source->number);
        mark_element(target, source->element_dtype);
    } else {
        *target = *source;
    }
}

/* A copy that is stored sixteen bytes at a time, and so can be passed by value with no wait. */
ALWAYS_INLINE void copy_number_whole(Number *target, const Number *source)
{
    typedef int64_t Wide __attribute__((vector_size(16)));
    static_assert(sizeof(Number) == 2 * sizeof(Wide), "a category, then the value");
    Wide parts[] = {{source->category, 0}, {halves_of(source)[0], halves_of(source)[1]}};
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

/* For a target that owns its value. */
ALWAYS_INLINE void assign_at(Value *target, const Value *value)
{
    retain_at(value);
    release_at(target);
    copy_value(target, value);
}
