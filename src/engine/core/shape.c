#include "engine/core/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Leaves room to multiply by the widest element, so byte counts and strides cannot overflow. */
static constexpr int64_t most_elements = INT64_MAX / 32;

bool dims_insert(Context *context, Dims *dims, int position, int64_t item)
{
    if (!rank_fits(context, dims->count + 1))
        return false;
    for (int index = dims->count++; index > position; index--)
        dims->at[index] = dims->at[index - 1];
    dims->at[position] = item;
    return true;
}

bool dims_append(Context *context, Dims *dims, int64_t item)
{
    return dims_insert(context, dims, dims->count, item);
}

void dims_remove(Dims *dims, int position)
{
    dims->count--;
    for (int index = position; index < dims->count; index++)
        dims->at[index] = dims->at[index + 1];
}

int dim_resolve(Context *context, int64_t dim, int rank)
{
    int extent = rank ? rank : 1;
    if (dim >= -extent && dim < extent)
        return (int)(dim < 0 ? dim + extent : dim);
    context_fail(context, "dim %" PRId64 " is out of range for a tensor of %d dimension%s", dim,
                 rank, rank == 1 ? "" : "s");
    return 0;
}

int64_t shape_count_carefully(Context *context, int rank, const int64_t *shape)
{
    int64_t count = 1;
    bool empty = false;
    for (int dim = 0; dim < rank; dim++) {
        if (shape[dim] < 0) {
            context_fail(context, "shape %s has a negative size", shape_text(rank, shape).text);
            return -1;
        }
        if (shape[dim] == 0) {
            empty = true;
        } else if (ckd_mul(&count, count, shape[dim]) || count > most_elements) {
            context_fail(context, "shape %s is too large for any memory",
                         shape_text(rank, shape).text);
            return -1;
        }
    }
    return empty ? 0 : count;
}

bool shape_broadcast(Dims *into, int rank, const int64_t *shape)
{
    int missing = rank - into->count;
    if (missing > 0) {
        for (int dim = rank - 1; dim >= 0; dim--)
            into->at[dim] = dim < missing ? 1 : into->at[dim - missing];
        into->count = rank;
    }
    int64_t *sizes = into->at + into->count - rank;
    for (int dim = 0; dim < rank; dim++) {
        if (sizes[dim] == 1)
            sizes[dim] = shape[dim];
        else if (shape[dim] != 1 && shape[dim] != sizes[dim])
            return false;
    }
    return true;
}

bool shape_fits(const Dims *target, int rank, const int64_t *shape)
{
    bool fits = rank <= target->count;
    for (int dim = 0; fits && dim < rank; dim++)
        fits = shape[dim] == 1 || shape[dim] == target->at[target->count - rank + dim];
    return fits;
}

ShapeText shape_text(int rank, const int64_t *shape)
{
    ShapeText result;
    char *end = stpcpy(result.text, "(");
    for (int dim = 0; dim < rank; dim++)
        end += sprintf(end, "%s%" PRId64, dim ? ", " : "", shape[dim]);
    stpcpy(end, rank == 1 ? ",)" : ")");
    return result;
}
