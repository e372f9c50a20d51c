/* Cuts a layout into tiles. A tile spans the innermost axis and one other, so that short rows
 * still fill a block and a transposed operand is read in whole cache lines. */
#include <stdlib.h>

#include "engine/cpu/executor/executor.h"

enum { POOR_TILE = 128 };

/* The axis along which some operand is packed although it strides along the innermost; or -1. */
static int transposed_axis(const Layout *layout)
{
    int inner = layout->rank - 1;
    for (int index = 0; index < layout->operand_count; index++) {
        const Operand *operand = &layout->operands[index];
        if (!operand->data || llabs(operand->strides[inner]) < 8)
            continue;
        for (int axis = 0; axis < inner; axis++)
            if (llabs(operand->strides[axis]) == 1)
                return axis;
    }
    return -1;
}

/* The next axis out, unless the two together would make a poor block and another is longer. */
static int filling_axis(const Layout *layout)
{
    int inner = layout->rank - 1, best = inner - 1;
    for (int axis = best - 1; axis >= 0; axis--)
        if (layout->shape[best] * layout->shape[inner] < POOR_TILE &&
            layout->shape[axis] > layout->shape[best])
            best = axis;
    return best;
}

/* Cuts `size` into nearly equal pieces of at most `room`, in whole groups where there is room. */
static int even_extent(int64_t size, int room)
{
    if (size <= room || room < GROUP_SIZE)
        return (int)least_of(size, room);
    int64_t groups = pieces_of(size, GROUP_SIZE), most = room / GROUP_SIZE;
    return (int)pieces_of(groups, pieces_of(groups, most)) * GROUP_SIZE;
}

static void choose_tile(Tiling *tiling, const Layout *layout, int block, int widest)
{
    int inner = tiling->column_axis = layout->rank - 1;
    int transposed = transposed_axis(layout);
    tiling->row_axis = transposed >= 0 ? transposed : filling_axis(layout);
    int64_t height = inner > 0 ? layout->shape[tiling->row_axis] : 1;
    int room = widest;
    if (transposed >= 0) {
        /* Of the transposed operand, a tile must use whole cache lines and leave them in L1. */
        int rows = block > BLOCK_SIZE ? 64 : 16;
        block = (int)least_of(block, rows * 64);
        room = (int)least_of(widest, block / least_of(height, rows));
    }
    tiling->width = even_extent(layout->shape[inner], room);
    tiling->rows = even_extent(height, block / tiling->width);
}

static void add_cuts(Tiling *tiling, const Layout *layout, DimSet axes)
{
    for (int axis = 0; axis < layout->rank; axis++) {
        if (!(axes & dim_bit(axis)))
            continue;
        int extent = axis == tiling->column_axis ? tiling->width
                     : axis == tiling->row_axis  ? tiling->rows
                                                 : 1;
        int64_t size = layout->shape[axis], count = size == extent ? 1 : pieces_of(size, extent);
        tiling->cuts[tiling->rank++] = (Cut){axis, extent, count};
        tiling->count *= count;
        tiling->per_result *= layout->reduced & dim_bit(axis) ? count : 1;
    }
}

void tiling_choose(Tiling *tiling, const Layout *layout, int block, int widest)
{
    if (layout->rank == 1 && layout->shape[0] <= widest) { /* small tensors, in loops */
        tiling->row_axis = -1;
        tiling->column_axis = 0;
        tiling->rank = tiling->rows = 1;
        tiling->width = (int)layout->shape[0];
        tiling->cuts[0] = (Cut){0, tiling->width, 1};
        tiling->count = tiling->per_result = 1;
        return;
    }
    choose_tile(tiling, layout, block, widest);
    tiling->rank = 0;
    tiling->count = tiling->per_result = 1;
    add_cuts(tiling, layout, ~layout->reduced);
    add_cuts(tiling, layout, layout->reduced);
}

static void move_cursor(Cursor *cursor, const Tiling *tiling, const Layout *layout, int which,
                        int64_t index)
{
    const Cut *cut = &tiling->cuts[which];
    int64_t distance = (index - cursor->index[which]) * cut->extent;
    cursor->index[which] = index;
    for (int operand = 0; operand < layout->operand_count; operand++)
        cursor->offsets[operand] += distance * layout->operands[operand].strides[cut->axis];
    int size = (int)least_of(layout->shape[cut->axis] - index * cut->extent, cut->extent);
    if (cut->axis == tiling->column_axis)
        cursor->width = size;
    else if (cut->axis == tiling->row_axis)
        cursor->rows = size;
}

void cursor_seek(Cursor *cursor, const Tiling *tiling, const Layout *layout, int64_t tile)
{
    cursor->rows = tiling->rows;
    cursor->width = tiling->width;
    for (int operand = 0; operand < layout->operand_count; operand++)
        cursor->offsets[operand] = 0;
    for (int which = tiling->rank - 1; which >= 0; which--) {
        cursor->index[which] = 0;
        if (tile) {
            move_cursor(cursor, tiling, layout, which, tile % tiling->cuts[which].count);
            tile /= tiling->cuts[which].count;
        }
    }
}

void cursor_advance(Cursor *cursor, const Tiling *tiling, const Layout *layout)
{
    for (int which = tiling->rank - 1; which >= 0; which--) {
        bool wraps = cursor->index[which] + 1 == tiling->cuts[which].count;
        move_cursor(cursor, tiling, layout, which, wraps ? 0 : cursor->index[which] + 1);
        if (!wraps)
            return;
    }
}
