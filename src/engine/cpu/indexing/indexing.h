/* The routines of core/routines/indexing.h, and what they share. */
#pragma once

#include "engine/core/routine.h"

RoutineFunction cpu_scatter, cpu_mask_count, cpu_mask_select, cpu_mask_update, cpu_scan, cpu_sort,
    cpu_search;

/* One numbered piece of a job. `thread` counts from 0, for finding scratch space. */
typedef void Piece(const void *job, int64_t index, int thread);

/* Runs `count` pieces, each thread a stretch of them, until an interrupt. Waking no threads costs
 * nothing, which an OpenMP region of one cannot say. */
void share_pieces(Piece *piece, const void *job, int64_t count, int threads);
