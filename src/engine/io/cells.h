/* Numbers that are read from text one at a time, before it is known how many there are or what
 * kind. They are kept as float64 until one says otherwise: an integer that float64 would round
 * turns a run of integers into int64, and a complex number turns everything complex. */
#pragma once

#include <math.h>
#include <string.h>

#include "engine/core/digits.h"
#include "engine/graph/graph.h"
#include "engine/io/input.h"

typedef struct Cells {
    Context *context;
    Dtype wanted;      /* or DTYPE_NONE */
    Dtype stored;      /* float64, complex128, int64 or uint64 */
    bool single;       /* they will end as float32, or its complex form */
    bool has_fraction; /* not all were written as integers */
    bool has_rounded;  /* an integer has lost digits */
    Buffer *buffer;
    int64_t count;
} Cells;

Cells cells_new(Context *context, Dtype wanted);

/* Makes room for `more` cells past the last. */
bool cells_reserve(Cells *cells, int64_t more);

static inline char *cells_end(const Cells *cells)
{
    return cells->buffer->data + cells->count * dtype_size(cells->stored);
}

static inline bool float64_holds(__int128 integer)
{
    static const int64_t limit = (int64_t)1 << 53;
    return (integer >= -limit && integer <= limit) ||
           (fabs((double)integer) < 0x1p127 && (__int128)(double)integer == integer);
}

/* Writes the number at `slot`, unless that would take more than the cells' present form allows.
 * Changes nothing else, so threads may call it; the caller sees to `has_fraction`. */
static inline bool cells_put(const Cells *cells, void *slot, Number number)
{
    if (cells->stored == DTYPE_FLOAT64 && number.category == CATEGORY_FLOATING) {
        *(double *)slot = number.real;
    } else if (!dtype_is_inexact(cells->stored)) {
        if (!number_is_exact(number) ||
            !number_fits(cells->wanted == DTYPE_NONE ? cells->stored : cells->wanted, number))
            return false;
        *(uint64_t *)slot = (uint64_t)number.integer;
    } else {
        if (number_is_exact(number) ? !float64_holds(number.integer) && !cells->has_rounded
                                    : cells->stored == DTYPE_FLOAT64)
            return false;
        ((double *)slot)[0] = number_real(number);
        if (cells->stored == DTYPE_COMPLEX128)
            ((double *)slot)[1] = number_imag(number);
    }
    return true;
}

bool cells_append_slowly(Cells *cells, Number number);

/* False on failure, and with no error if the wanted dtype cannot hold the number. */
static inline bool cells_append(Cells *cells, Number number)
{
    if (!cells->buffer || cells_end(cells) == cells->buffer->data + cells->buffer->size ||
        !cells_put(cells, cells_end(cells), number))
        return cells_append_slowly(cells, number);
    cells->has_fraction |= !number_is_exact(number);
    cells->count++;
    return true;
}

/* The cells as a tensor, of the default dtype unless they asked for another; poison if the context
 * has failed. Either way, they are left empty. `name` is the file's, for a warning. */
Node *cells_finish(Cells *cells, Graph *graph, int rank, const int64_t *shape, const char *name);

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

const char *scan_long_integer(const char *text, const char *end, Number *number);

/* Reads the longest decimal integer, float, "inf" or "nan" at `begin`, and returns where it ends:
 * `begin` if there is none. `single` is the cells'. */
static inline const char *scan_real(const char *begin, const char *end, bool single, Number *number)
{
    if (begin == end)
        return begin;
    bool negative = *begin == '-';
    const char *digits = begin + (negative | (*begin == '+')), *at = digits;
    uint64_t natural = 0;
    for (; at < end && is_digit(*at); at++)
        natural = natural * 10 + (uint64_t)(*at - '0');
    if (at > digits && (at == end || (*at != '.' && (*at | ' ') != 'e')) &&
        (natural || !negative)) {
        *number = number_integer(negative ? -(int64_t)(natural & INT64_MAX) : (int64_t)natural);
        return at - digits > 18 ? scan_long_integer(begin, at, number) : at;
    }
    double value;
    if ((digits < end && (*digits == '-' || *digits == '+')) ||
        (at = digits_read_double(digits, end, &value)) == digits)
        return begin;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    /* Halfway between two floats, a second rounding could go the wrong way. */
    if (single && (bits & 0x1fffffff) == 0x10000000) {
        float narrow;
        digits_read_float(digits, end, &narrow);
        value = narrow;
    }
    *number = number_float(copysign(value, 0.5 - negative));
    return at;
}

/* Passes the byte-order mark, if there is one. Fails on what is plainly not UTF-8 text. */
bool text_begin(Input *input);
