/* Matrices up to 16 by 16, several at once: each lane of a vector register works on a matrix of its
 * own, so that no branch or shuffle depends on the data.
 *
 * A kernel serves ordinary matrices only. It reports every one that is not finite, nearly singular
 * or otherwise in doubt, and LAPACK's path decides what is to be done or said about those. */
#pragma once

#include "engine/core/routine.h"
#include "engine/cpu/isa.h"

enum { SMALL_SIDE = 16, SMALL_WIDTH = 32 }; /* the most rows of A, and columns of B */

/* Past this side, only elimination gains on LAPACK, and only if the lanes are kept busy. */
enum { TINY_SIDE = 8, FEWEST_OF_A_BATCH = 4 };

/* A pivot that is this much smaller than the terms that made it calls for a closer look. */
#define SUSPECT_PIVOT (BITS == 64 ? 0x1p-36f : 0x1p-15f)

typedef struct SmallBatch {
    int n, r; /* A is n by n, and B is n by r */
    double tolerance;
    const void *a, *b;
    void *out[2];
} SmallBatch;

/* Works on `count` matrices from the `first`, no more than a vector holds. Bit i of the result says
 * that the i'th of them must be done again. A matrix's result does not depend on its neighbours. */
typedef uint32_t SmallKernel(const SmallBatch *batch, int64_t first, int count);

typedef struct SmallKernels {
    int vector_size;                                    /* in bytes */
    SmallKernel *(*find)(Dtype dtype, Routine routine); /* or null */
} SmallKernels;

ISA_DECLARE(SmallKernels, small_matrix_kernels);
