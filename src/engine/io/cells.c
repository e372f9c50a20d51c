#include "engine/io/cells.h"

#include <math.h>

Cells cells_new(Context *context, Dtype wanted)
{
    Dtype final = wanted == DTYPE_NONE ? context->default_dtype : wanted;
    Dtype stored = dtype_is_complex(final)   ? DTYPE_COMPLEX128
                   : dtype_is_inexact(final) ? DTYPE_FLOAT64
                   : final == DTYPE_UINT64   ? DTYPE_UINT64
                                             : DTYPE_INT64;
    /* Who asks for floats has no objection to rounding. */
    return (Cells){context, wanted, stored, dtype_to_real(final) == DTYPE_FLOAT32,
                   .has_rounded = wanted != DTYPE_NONE};
}

static bool make_room(Cells *cells, int64_t count, Dtype dtype)
{
    size_t size = (size_t)dtype_size(dtype);
    if (!cells->buffer)
        return (cells->buffer = buffer_allocate(cells->context, (size_t)count * size)) != nullptr;
    return (size_t)count * size <= cells->buffer->size ||
           buffer_resize(cells->context, &cells->buffer,
                         (size_t)(count + cells->count / 4 + 4) * size);
}

bool cells_reserve(Cells *cells, int64_t more)
{
    return make_room(cells, cells->count + more, cells->stored);
}

static bool float64_holds(__int128 integer)
{
    static const int64_t limit = (int64_t)1 << 53;
    return (integer >= -limit && integer <= limit) ||
           (fabs((double)integer) < 0x1p127 && (__int128)(double)integer == integer);
}

bool cells_put_any(const Cells *cells, void *slot, const Number *number)
{
    bool is_exact = number_is_exact(*number);
    bool holds =
        !dtype_is_inexact(cells->stored)
            ? is_exact &&
                  number_fits(cells->wanted == DTYPE_NONE ? cells->stored : cells->wanted, *number)
        : is_exact ? cells->has_rounded || float64_holds(number->integer)
                   : number->category <= dtype_category(cells->stored);
    if (holds)
        number_write(cells->stored, slot, *number);
    return holds;
}

/* In place, and from the end, because the new form may be the larger. */
static bool convert(Cells *cells, Dtype dtype)
{
    size_t size = (size_t)dtype_size(dtype);
    if (dtype == cells->stored)
        return true;
    if (!buffer_resize(cells->context, &cells->buffer, (size_t)(cells->count + 1) * size))
        return false;
    char *data = cells->buffer->data;
    for (int64_t index = cells->count - 1; index >= 0; index--)
        number_write(dtype, data + (size_t)index * size,
                     number_read(cells->stored, data + index * dtype_size(cells->stored)));
    cells->has_rounded |= !dtype_is_inexact(cells->stored) && dtype_is_inexact(dtype);
    cells->stored = dtype;
    return true;
}

/* Whether `dtype` holds the new integer and all that came before. */
static bool holds_all(const Cells *cells, Dtype dtype, Number integer)
{
    bool holds = number_fits(dtype, integer);
    for (int64_t index = 0; holds && index < cells->count; index++) {
        Number old = number_read(cells->stored, cells->buffer->data + index * sizeof(int64_t));
        holds = number_is_exact(old) ? number_fits(dtype, old)
                                     : fabs(old.real) <= 0x1p64 &&
                                           number_fits(dtype, number_integer((__int128)old.real));
    }
    return holds;
}

/* Changes the form of the cells to one that takes `number`. */
static bool admit(Cells *cells, Number number)
{
    if (number.category == CATEGORY_COMPLEX)
        return convert(cells, DTYPE_COMPLEX128);
    if (number_is_exact(number) && !cells->has_fraction) {
        if (holds_all(cells, DTYPE_INT64, number))
            return convert(cells, DTYPE_INT64);
        if (holds_all(cells, DTYPE_UINT64, number))
            return convert(cells, DTYPE_UINT64);
    }
    cells->has_rounded |= number_is_exact(number);
    return dtype_is_inexact(cells->stored) || convert(cells, DTYPE_FLOAT64);
}

/* 3.0 as an integer and 3+0j as a real number, where that is what is wanted. */
static Number simplify(Number number, Dtype wanted)
{
    if (number.category == CATEGORY_COMPLEX && number.imag == 0 && !dtype_is_complex(wanted))
        number = number_float(number.real);
    if (number.category == CATEGORY_FLOATING && !dtype_is_inexact(wanted) &&
        fabs(number.real) <= 0x1p64 && number.real == trunc(number.real))
        number = number_integer((__int128)number.real);
    return number;
}

bool cells_append_slowly(Cells *cells, Number number)
{
    if (!cells_reserve(cells, 1))
        return false;
    if (cells->wanted != DTYPE_NONE)
        number = simplify(number, cells->wanted);
    else if (!cells_put(cells, cells_end(cells), &number) && !admit(cells, number))
        return false;
    if (!cells_put(cells, cells_end(cells), &number))
        return false;
    cells->has_fraction |= !number_is_exact(number);
    cells->count++;
    return true;
}

static Dtype final_dtype(const Cells *cells)
{
    Dtype real = cells->context->default_dtype;
    if (cells->wanted != DTYPE_NONE)
        return cells->wanted;
    return cells->stored == DTYPE_FLOAT64      ? real
           : cells->stored == DTYPE_COMPLEX128 ? dtype_to_complex(real)
                                               : cells->stored;
}

Node *cells_finish(Cells *cells, Graph *graph, int rank, const int64_t *shape, const char *name)
{
    Context *context = cells->context;
    size_t size = (size_t)cells->count * (size_t)dtype_size(cells->stored);
    Tensor *tensor = nullptr;
    if (!context->failed && cells_reserve(cells, 0) &&
        (cells->buffer->size == size || buffer_resize(context, &cells->buffer, size)))
        tensor = tensor_wrap(context, cells->buffer, cells->stored, rank, shape);
    bool has_lost = tensor && cells->has_rounded && cells->wanted == DTYPE_NONE;
    bool had_warned = cells->has_warned;
    if (has_lost && !had_warned)
        context_warn("%s: integers beyond 2^53 are rounded, as the other values need floats", name);
    Node *node = node_of_tensor(graph, tensor);
    if (final_dtype(cells) != cells->stored)
        node = node_cast(graph, node, final_dtype(cells));
    buffer_release(cells->buffer);
    *cells = cells_new(context, cells->wanted);
    cells->has_warned = had_warned || has_lost;
    return node;
}
