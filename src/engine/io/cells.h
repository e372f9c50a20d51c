/* Numbers that are read from text one at a time, before it is known how many there are or what
 * kind. They are kept as float64 until one says otherwise: an integer that float64 would round
 * turns a run of integers into int64, and a complex number turns everything complex. */
#pragma once

#include <math.h>

#include "engine/graph/graph.h"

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
