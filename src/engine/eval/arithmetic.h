/* The machine's short cuts for the commonest work on bare numbers. Each gives what bare_binary()
 * would, or returns false, having written nothing, for that to be asked instead.
 *
 * Values are read and written field by field. Copying a whole one just after a part of it was
 * stored stalls the processor for longer than the arithmetic takes. */
#pragma once

#include "engine/eval/code.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE bool set_exact(Value *value, Category category, __int128 integer)
{
    value->kind = VALUE_NUMBER;
    value->number.category = category;
    value->number.integer = integer;
    return true;
}

ALWAYS_INLINE bool set_float(Value *value, double real)
{
    value->kind = VALUE_NUMBER;
    value->number.category = CATEGORY_FLOATING;
    value->number.real = real;
    value->number.imag = 0;
    return true;
}

ALWAYS_INLINE void copy_value(Value *target, const Value *source)
{
    /* The barrier keeps the compiler from merging the halves into one wide load. */
    int64_t low = (int64_t)source->number.integer, high = (int64_t)(source->number.integer >> 64);
    __asm__("" : "+r"(low), "+r"(high));
    ValueKind kind = source->kind;
    if (kind == VALUE_NUMBER) {
        set_exact(target, source->number.category,
                  (__int128)((unsigned __int128)high << 64 | (uint64_t)low));
    } else if (kind >= VALUE_TENSOR) {
        target->object = source->object;
        target->kind = kind;
    } else {
        *target = *source;
    }
}

/* An integer of at most 64 bits. */
ALWAYS_INLINE bool as_integer(const Number *number, int64_t *integer)
{
    *integer = (int64_t)number->integer;
    return number->category == CATEGORY_INTEGRAL && *integer == number->integer;
}

/* A float, or an integer that one holds exactly. */
ALWAYS_INLINE bool as_real(const Number *number, double *real)
{
    int64_t integer;
    if (number->category == CATEGORY_FLOATING)
        *real = number->real;
    else if (as_integer(number, &integer) && integer <= 1LL << 53 && integer >= -(1LL << 53))
        *real = (double)integer;
    else
        return false;
    return true;
}

ALWAYS_INLINE bool on_integers(Opcode opcode, int64_t left, int64_t right, Value *result)
{
    switch (opcode) {
    case DO_ADD: return set_exact(result, CATEGORY_INTEGRAL, (__int128)left + right);
    case DO_SUBTRACT: return set_exact(result, CATEGORY_INTEGRAL, (__int128)left - right);
    case DO_MULTIPLY: return set_exact(result, CATEGORY_INTEGRAL, (__int128)left * right);
    case DO_FLOOR_DIVIDE:
        return right > 0 && set_exact(result, CATEGORY_INTEGRAL, left / right - (left % right < 0));
    case DO_REMAINDER:
        return right > 0 &&
               set_exact(result, CATEGORY_INTEGRAL, left % right + (left % right < 0 ? right : 0));
    case DO_EQUAL: return set_exact(result, CATEGORY_BOOLEAN, left == right);
    case DO_NOT_EQUAL: return set_exact(result, CATEGORY_BOOLEAN, left != right);
    case DO_LESS: return set_exact(result, CATEGORY_BOOLEAN, left < right);
    case DO_LESS_EQUAL: return set_exact(result, CATEGORY_BOOLEAN, left <= right);
    case DO_GREATER: return set_exact(result, CATEGORY_BOOLEAN, left > right);
    case DO_GREATER_EQUAL: return set_exact(result, CATEGORY_BOOLEAN, left >= right);
    default: return false;
    }
}

ALWAYS_INLINE bool on_reals(Opcode opcode, double left, double right, Value *result)
{
    switch (opcode) {
    case DO_ADD: return set_float(result, left + right);
    case DO_SUBTRACT: return set_float(result, left - right);
    case DO_MULTIPLY: return set_float(result, left * right);
    case DO_DIVIDE: return set_float(result, left / right);
    case DO_EQUAL: return set_exact(result, CATEGORY_BOOLEAN, left == right);
    case DO_NOT_EQUAL: return set_exact(result, CATEGORY_BOOLEAN, left != right);
    case DO_LESS: return set_exact(result, CATEGORY_BOOLEAN, left < right);
    case DO_LESS_EQUAL: return set_exact(result, CATEGORY_BOOLEAN, left <= right);
    case DO_GREATER: return set_exact(result, CATEGORY_BOOLEAN, left > right);
    case DO_GREATER_EQUAL: return set_exact(result, CATEGORY_BOOLEAN, left >= right);
    default: return false;
    }
}

/* `opcode` is a constant, so that all but one case of each switch falls away. */
ALWAYS_INLINE bool short_cut(Opcode opcode, const Value *left, const Value *right, Value *result)
{
    if (left->kind != VALUE_NUMBER || right->kind != VALUE_NUMBER)
        return false;
    int64_t integers[2];
    if (opcode != DO_DIVIDE && as_integer(&left->number, &integers[0]) &&
        as_integer(&right->number, &integers[1]))
        return on_integers(opcode, integers[0], integers[1], result);
    double reals[2];
    return as_real(&left->number, &reals[0]) && as_real(&right->number, &reals[1]) &&
           on_reals(opcode, reals[0], reals[1], result);
}
