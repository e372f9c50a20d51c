/* A bare number: what a literal is, and what one element is outside a tensor. */
#pragma once

#include "engine/core/dtype.h"

typedef struct Number {
    Category category;
    union {
        __int128 integer; /* boolean, integral */
        struct {
            double real, imag; /* floating (imag is 0), complex */
        };
    };
} Number;

static inline Number number_boolean(bool truth)
{
    return (Number){.category = CATEGORY_BOOLEAN, .integer = truth};
}

static inline Number number_integer(__int128 integer)
{
    return (Number){.category = CATEGORY_INTEGRAL, .integer = integer};
}

static inline Number number_float(double real)
{
    return (Number){.category = CATEGORY_FLOATING, .real = real, .imag = 0};
}

static inline Number number_complex(double real, double imag)
{
    return (Number){.category = CATEGORY_COMPLEX, .real = real, .imag = imag};
}

static inline bool number_is_exact(Number number)
{
    return number.category <= CATEGORY_INTEGRAL;
}

static inline double number_real(Number number)
{
    if (!number_is_exact(number))
        return number.real;
    /* Converting 128 bits is a library call; 64 bits are one instruction. */
    int64_t narrow = (int64_t)number.integer;
    return narrow == number.integer ? (double)narrow : (double)number.integer;
}

static inline double number_imag(Number number)
{
    return number_is_exact(number) ? 0 : number.imag;
}

static inline bool number_truth(Number number)
{
    return number_is_exact(number) ? number.integer != 0 : number.real != 0 || number.imag != 0;
}

/* Reads one element of host memory, exactly. */
Number number_read(Dtype dtype, const void *element);

/* Writes one, converting as a cast does: integers wrap, floats truncate and saturate. */
void number_write(Dtype dtype, void *element, Number number);

/* The number as `dtype` would hold it. */
Number number_cast(Dtype dtype, Number number);

/* False only for an integer outside the range of an integral dtype. */
bool number_fits(Dtype dtype, Number number);
