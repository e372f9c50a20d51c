#include "engine/cpu/indexing/indexing.h"

#include <omp.h>

#include "engine/cpu/cpu.h"

void share_pieces(Piece *piece, const void *job, int64_t count, int threads)
{
    if (threads == 1 || count == 1) {
        for (int64_t index = 0; index < count && !interrupt_requested; index++)
            piece(job, index, 0);
        return;
    }
#pragma omp parallel num_threads(threads)
    {
        int thread = omp_get_thread_num();
#pragma omp for schedule(static) nowait
        for (int64_t index = 0; index < count; index++)
            if (!interrupt_requested)
                piece(job, index, thread);
    }
}

const RoutineRow cpu_indexing_routines[] = {
    {ROUTINE_SCATTER, cpu_scatter},
    {ROUTINE_MASK_COUNT, cpu_mask_count},
    {ROUTINE_MASK_SELECT, cpu_mask_select},
    {ROUTINE_MASK_UPDATE, cpu_mask_update},
    {ROUTINE_SCAN, cpu_scan},
    {ROUTINE_SORT, cpu_sort},
    {ROUTINE_SEARCH, cpu_search},
    {},
};
