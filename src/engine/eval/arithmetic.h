/* The machine's short cuts for the commonest work on bare numbers. Each gives what bare_binary()
 * would, or returns false, having written nothing, for that to be asked instead. */
#pragma once

#include "engine/eval/code.h"
#include "engine/eval/copy.h"
#include "engine/math/scalar.h"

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

ALWAYS_INLINE bool set_integer(Value *value, int64_t integer)
{
    return set_halves(value, CATEGORY_INTEGRAL, integer, integer >> 63);
}

ALWAYS_INLINE bool set_truth(Value *value, bool truth)
{
    return set_halves(value, CATEGORY_BOOLEAN, truth, 0);
}

ALWAYS_INLINE bool set_float(Value *value, double real)
{
    return set_inexact(value, CATEGORY_FLOATING, real, 0);
}

ALWAYS_INLINE bool multiply(int64_t left, int64_t right, Value *result)
{
    int64_t product;
    return !ckd_mul(&product, left, right) && set_integer(result, product);
}

ALWAYS_INLINE bool on_integers(Opcode opcode, int64_t left, int64_t right, Value *result)
{
    bool is_shift = right >= 0 && right < 63;
    int64_t exact;
    switch (opcode) {
    case DO_ADD: return !ckd_add(&exact, left, right) && set_integer(result, exact);
    case DO_SUBTRACT: return !ckd_sub(&exact, left, right) && set_integer(result, exact);
    case DO_MULTIPLY: return multiply(left, right, result);
    case DO_FLOOR_DIVIDE:
        return right > 0 && set_integer(result, left / right - (left % right < 0));
    case DO_REMAINDER:
        return right > 0 && set_integer(result, left % right + (left % right < 0 ? right : 0));
    case DO_POWER: return right == 2 && multiply(left, left, result);
    case DO_AND: return set_integer(result, left & right);
    case DO_OR: return set_integer(result, left | right);
    case DO_SHIFT_LEFT: return is_shift && multiply(left, 1LL << right, result);
    case DO_SHIFT_RIGHT: return is_shift && set_integer(result, left >> right);
    case DO_EQUAL: return set_truth(result, left == right);
    case DO_NOT_EQUAL: return set_truth(result, left != right);
    case DO_LESS: return set_truth(result, left < right);
    case DO_LESS_EQUAL: return set_truth(result, left <= right);
    case DO_GREATER: return set_truth(result, left > right);
    case DO_GREATER_EQUAL: return set_truth(result, left >= right);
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
    case DO_POWER: return right == 2 && set_float(result, left * left);
    case DO_EQUAL: return set_truth(result, left == right);
    case DO_NOT_EQUAL: return set_truth(result, left != right);
    case DO_LESS: return set_truth(result, left < right);
    case DO_LESS_EQUAL: return set_truth(result, left <= right);
    case DO_GREATER: return set_truth(result, left > right);
    case DO_GREATER_EQUAL: return set_truth(result, left >= right);
    default: return false;
    }
}

ALWAYS_INLINE bool on_complex(Opcode opcode, const Number *left, const Number *right, Value *result)
{
    if (left->category != CATEGORY_COMPLEX || right->category != CATEGORY_COMPLEX)
        return false;
    C128 a = {left->real, left->imag}, b = {right->real, right->imag};
    switch (opcode) {
    case DO_ADD: return set_inexact(result, CATEGORY_COMPLEX, a.re + b.re, a.im + b.im);
    case DO_SUBTRACT: return set_inexact(result, CATEGORY_COMPLEX, a.re - b.re, a.im - b.im);
    case DO_MULTIPLY: a = mul_c128(a, b); return set_inexact(result, CATEGORY_COMPLEX, a.re, a.im);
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
    if (as_real(&left->number, &reals[0]) && as_real(&right->number, &reals[1]))
        return on_reals(opcode, reals[0], reals[1], result);
    return on_complex(opcode, &left->number, &right->number, result);
}
