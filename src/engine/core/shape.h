/* Short lists of integers: shapes, permutations, and sets of dimensions. */
#pragma once

#include "engine/core/context.h"

enum { MAX_RANK = 64 };

/* A shape that is being put together. Finished ones travel as (rank, sizes). */
typedef struct Dims {
    int count;
    int64_t at[MAX_RANK];
} Dims;

/* Bit d stands for dimension d. */
typedef uint64_t DimSet;

static inline DimSet dim_bit(int dim)
{
    return (DimSet)1 << dim;
}

static inline DimSet dims_all(int rank)
{
    return rank == MAX_RANK ? ~(DimSet)0 : dim_bit(rank) - 1;
}

static inline bool shape_equal(int rank, const int64_t *shape, int other_rank, const int64_t *other)
{
    bool equal = rank == other_rank;
    for (int dim = 0; equal && dim < rank; dim++)
        equal = shape[dim] == other[dim];
    return equal;
}

static inline void dims_set(Dims *dims, int count, const int64_t *items)
{
    dims->count = count;
    for (int index = 0; index < count; index++)
        dims->at[index] = items[index];
}

/* Returning Dims copies all MAX_RANK places, which takes as long as building a node. */
static inline Dims dims_of(int count, const int64_t *items)
{
    Dims dims;
    dims_set(&dims, count, items);
    return dims;
}

static inline bool rank_fits(Context *context, int64_t rank)
{
    return rank <= MAX_RANK ||
           context_fail(context, "a tensor has at most %d dimensions", MAX_RANK);
}

/* These fail past MAX_RANK. */
bool dims_append(Context *context, Dims *dims, int64_t item);
bool dims_insert(Context *context, Dims *dims, int position, int64_t item);

void dims_remove(Dims *dims, int position);

/* Resolves a negative `dim`. Out of range, fails and gives 0. As in PyTorch, rank 0 admits 0 and
 * -1, both as 0. */
int dim_resolve(Context *context, int64_t dim, int rank);

int64_t shape_count_carefully(Context *context, int rank, const int64_t *shape);

/* The number of elements; fails and gives -1 for a negative size or an impossible total. */
static inline int64_t shape_count(Context *context, int rank, const int64_t *shape)
{
    uint64_t count = 1, all = 0;
    for (int dim = 0; dim < rank; dim++) {
        count *= (uint64_t)shape[dim];
        all |= (uint64_t)shape[dim] | count;
    }
    return all >> 28 || !count ? shape_count_carefully(context, rank, shape) : (int64_t)count;
}

/* Widens `into` so that `shape` broadcasts to it too. False, with no error, if they clash. */
bool shape_broadcast(Dims *into, int rank, const int64_t *shape);

/* Whether `shape` broadcasts to `target` as that is. */
bool shape_fits(const Dims *target, int rank, const int64_t *shape);

/* "(2, 3)", "(3,)" or "()": shape_text(rank, shape).text lives to the end of the expression. */
typedef struct ShapeText {
    char text[MAX_RANK * 22 + 4];
} ShapeText;

ShapeText shape_text(int rank, const int64_t *shape);
