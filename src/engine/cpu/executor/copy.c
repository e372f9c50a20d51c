/* Copies, which go straight from tensor to tensor: joins, rolls, clones and transpositions. */
#include <string.h>

#include "engine/cpu/executor/executor.h"
#include "engine/cpu/matrices.h"

enum { FEW = 64 }; /* elements, which go through planes in less time than a copy takes to begin */

/* In bytes. A shorter run does not repay a call, and would be streamed mostly in parts of lines. */
enum { LONG_RUN = 1024 };

bool copy_suits(const Job *job)
{
    const Tiling *tiling = &job->tiling;
    if (!job->schedule->is_copy || job->launch->in_place || tiling->rows * tiling->width < FEW)
        return false;
    const Step *load = job->schedule->steps, *store = load + 1;
    const int64_t *from = job->launch->layout.operands[load->slot].strides;
    const int64_t *to = job->launch->layout.operands[store->slot].strides;
    int size = load->element_size;
    bool is_turned = size >= 4 && tiling->rows > 1 && from[tiling->row_axis] == 1;
    return to[tiling->column_axis] == 1 &&
           (from[tiling->column_axis] == 1 ? size >= 4 || tiling->width >= FEW : is_turned);
}

void copy_tile(Worker *worker)
{
    const Job *job = worker->job;
    const Step *load = job->schedule->steps, *store = load + 1;
    int size = load->element_size;
    Tile from = worker_tile(worker, load->slot, size), to = worker_tile(worker, store->slot, size);
    Matrices source = {from.data, from.row_stride * size, from.stride * size};
    Matrices target = {to.data, to.row_stride * size, size};
    size_t bytes = (size_t)to.width * size;
    if (size >= 4 && (from.stride != 1 || bytes < LONG_RUN)) {
        matrices_pack(dtype_of_size(size), &target, &source, 1, to.rows, to.width);
        return;
    }
    for (int row = 0; row < to.rows; row++) {
        char *into = matrices_at(&target, 0, row, 0), *run = matrices_at(&source, 0, row, 0);
        if (job->streaming && bytes >= LONG_RUN)
            job->schedule->moves->stream(into, run, bytes);
        else
            memcpy(into, run, bytes);
    }
}
