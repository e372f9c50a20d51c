/* Numbers that are read from text one at a time, before it is known how many there are or what
 * kind. They are kept as float64 until one says otherwise: an integer that float64 would round
 * turns a run of integers into int64, and a complex number turns everything complex. */
#pragma once

#include "engine/graph/graph.h"

typedef struct Cells {
    Context *context;
    Dtype wanted;      /* or DTYPE_NONE */
    Dtype stored;      /* float64, complex128, int64 or uint64 */
    bool single;       /* they will end as float32, or its complex form */
    bool has_fraction; /* not all were written as integers */
    bool has_rounded;  /* an integer has lost digits */
    bool has_warned;   /* of that, in an earlier block */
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

static inline bool cells_have_room(const Cells *cells, int64_t more)
{
    return cells->buffer &&
           (size_t)((cells->count + more) * dtype_size(cells->stored)) <= cells->buffer->size;
}

bool cells_put_any(const Cells *cells, void *slot, const Number *number);

/* Writes the number at `slot`, unless that would take more than the cells' present form allows.
 * Changes nothing else, so threads may call it; the caller sees to `has_fraction`. The number goes
 * by address: copying one that has just been written stalls the processor. */
static inline bool cells_put(const Cells *cells, void *slot, const Number *number)
{
    if (cells->stored != DTYPE_FLOAT64 || number->category == CATEGORY_COMPLEX)
        return cells_put_any(cells, slot, number);
    if (number->category == CATEGORY_FLOATING) {
        *(double *)slot = number->real;
        return true;
    }
    *(double *)slot = (double)(int64_t)number->integer;
    return number->integer == (int32_t)number->integer || cells_put_any(cells, slot, number);
}

bool cells_append_slowly(Cells *cells, Number number);

/* False on failure, and with no error if the wanted dtype cannot hold the number. */
static inline bool cells_append(Cells *cells, const Number *number)
{
    if (!cells_have_room(cells, 1) || !cells_put(cells, cells_end(cells), number))
        return cells_append_slowly(cells, *number);
    cells->has_fraction |= number->category > CATEGORY_INTEGRAL;
    cells->count++;
    return true;
}

/* The cells as a tensor, of the default dtype unless they asked for another; poison if the context
 * has failed. Either way, they are left empty. `name` is the file's, for a warning. */
Node *cells_finish(Cells *cells, Graph *graph, int rank, const int64_t *shape, const char *name);
