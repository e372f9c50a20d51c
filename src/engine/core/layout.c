#include "engine/core/layout.h"

#include <stdlib.h>

static bool is_reduced(const Layout *layout, int axis)
{
    return layout->reduced & dim_bit(axis);
}

static void move_axis(Layout *layout, int from, int to)
{
    layout->shape[to] = layout->shape[from];
    layout->reduced = (layout->reduced & ~dim_bit(to)) | (DimSet)is_reduced(layout, from) << to;
    for (int index = 0; index < layout->operand_count; index++)
        layout->operands[index].strides[to] = layout->operands[index].strides[from];
}

/* Operands in memory vote; the last one, an output, breaks a tie. */
static bool belongs_inside(const Layout *layout, int axis, int other)
{
    int votes = 0, last = 0;
    for (int index = 0; index < layout->operand_count; index++) {
        const Operand *operand = &layout->operands[index];
        int64_t stride = llabs(operand->strides[axis]), rival = llabs(operand->strides[other]);
        if (operand->data && stride && rival && stride != rival)
            votes += last = stride < rival ? 1 : -1;
    }
    return (votes ? votes : last) > 0;
}

static void order_axes(Layout *layout)
{
    /* Fewer than MAX_RANK axes can be longer than 1, so the slot after the last is free. */
    int spare = layout->rank;
    for (int next = 1; next < layout->rank; next++) {
        for (int axis = next; axis > 0 && belongs_inside(layout, axis - 1, axis); axis--) {
            move_axis(layout, axis, spare);
            move_axis(layout, axis - 1, axis);
            move_axis(layout, spare, axis - 1);
        }
    }
}

static bool can_merge(const Layout *layout, int outer, int inner)
{
    for (int index = 0; index < layout->operand_count; index++) {
        const int64_t *strides = layout->operands[index].strides;
        if (strides[outer] != strides[inner] * layout->shape[inner])
            return false;
    }
    return is_reduced(layout, outer) == is_reduced(layout, inner);
}

static void merge_axes(Layout *layout)
{
    int last = 0;
    for (int axis = 1; axis < layout->rank; axis++) {
        int64_t outer_size = can_merge(layout, last, axis) ? layout->shape[last] : 0;
        last += !outer_size;
        move_axis(layout, axis, last);
        if (outer_size)
            layout->shape[last] *= outer_size;
    }
    layout->rank = last + 1;
}

void layout_simplify(Layout *layout)
{
    int rank = 0;
    for (int axis = 0; axis < layout->rank; axis++)
        if (layout->shape[axis] != 1)
            move_axis(layout, axis, rank++);
    layout->rank = rank;
    if (rank == 0) {
        layout->shape[0] = 1;
        layout->reduced = 0;
        for (int index = 0; index < layout->operand_count; index++)
            layout->operands[index].strides[0] = 0;
    }
    order_axes(layout);
    merge_axes(layout);
    layout->reduced &= dims_all(layout->rank);
}
