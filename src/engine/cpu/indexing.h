/* The routines of core/routines/indexing.h, and what they share. */
#pragma once

#include "engine/core/routine.h"

RoutineFunction cpu_scatter, cpu_mask_count, cpu_mask_select, cpu_mask_update, cpu_scan, cpu_sort,
    cpu_search;

/* Makes a copy of a function for each constant argument that it is called with. */
#define SPECIALISED static inline __attribute__((always_inline))

static inline int64_t least_of(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static inline int64_t pieces_of(int64_t count, int64_t piece)
{
    return (count + piece - 1) / piece;
}

/* One numbered piece of a job. `thread` is below the number of threads, for finding scratch space.
 */
typedef void Piece(const void *job, int64_t index, int thread);

/* Runs `count` pieces, each thread a stretch of them, until an interrupt. Waking no threads costs
 * nothing, which an OpenMP region of one cannot say. */
void share_pieces(Piece *piece, const void *job, int64_t count, int threads);
