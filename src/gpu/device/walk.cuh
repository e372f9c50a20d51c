/* How a fused program finds its elements. The program's text defines OPERANDS, CONSTANTS, AXES,
 * WIDTH (the elements in a pack) and GROUPS (the packs that a thread has in flight).
 *
 * Sizes, strides and alignment are arguments, so one kernel serves every layout. Indices are always
 * 64 bits wide: their cost is shared by a pack and hides behind its loads. */
#pragma once

#include "gpu/device/reducers.cuh"

/* As in core/program.h, which NVRTC cannot read. */
union Constant {
    uint8_t boolean;
    int32_t i32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
};

struct Axis {
    Divisor size;
    int64_t column; /* how far a step moves along the innermost axis */
    int64_t strides[OPERANDS];
};

struct Arguments {
    Geometry geometry;
    Slot slots[OPERANDS];
    Constant constants[CONSTANTS];
    Axis axes[AXES]; /* the kept, then the reduced, each outermost first */
};

template <typename T> using Pack = Run<T, WIDTH>;

/* Of the functions of a program's Body, which declares its own Packs. */
#define PACK_PARAMETERS const Arguments &arguments, const Cursor &cursor, Packs &packs

/* The first element of a pack. */
struct Cursor {
    int64_t column;
    int64_t offsets[OPERANDS];
    int count;  /* of the pack's elements that exist */
    bool dense; /* the pack is known to be whole, and wide in every operand */

    __forceinline__ void step(const Axis &axis, int64_t steps)
    {
        column += steps * axis.column;
#pragma unroll
        for (int operand = 0; operand < OPERANDS; operand++)
            offsets[operand] += steps * axis.strides[operand];
    }

    __forceinline__ void advance(const Axis *axes, int rank, int64_t index)
    {
#pragma unroll 1
        for (int axis = rank - 1; axis > 0; axis--) {
            Division division = divide(index, axes[axis].size);
            step(axes[axis], division.remainder);
            index = division.quotient;
        }
        step(axes[0], index);
    }

    __forceinline__ void advance_densely(int64_t index)
    {
#pragma unroll
        for (int operand = 0; operand < OPERANDS; operand++)
            offsets[operand] += index * WIDTH;
        count = WIDTH;
        dense = true;
    }

    __forceinline__ bool is_wide(const Arguments &arguments, int slot) const
    {
        return WIDTH > 1 && (dense || (arguments.slots[slot].wide && count == WIDTH));
    }

    __forceinline__ void measure(const Geometry &geometry)
    {
        int room = (int)smaller(geometry.columns - column, WIDTH * WARP);
        count = 0;
#pragma unroll
        for (int j = 0; j < WIDTH; j++)
            count += j * (int)geometry.column_step < room;
    }

    /* Elements that do not exist repeat the first, so that computing on them is harmless. */
    __forceinline__ int64_t offset(const Arguments &arguments, int slot, int j) const
    {
        return offsets[slot] + (j < count ? j * arguments.slots[slot].step : 0);
    }

    template <typename T>
    __forceinline__ void load(const Arguments &arguments, int slot, Pack<T> &pack) const
    {
        const T *data = (const T *)arguments.slots[slot].data;
        if (is_wide(arguments, slot)) {
            load_wide(pack, data + offsets[slot]);
            return;
        }
#pragma unroll
        for (int j = 0; j < WIDTH; j++)
            pack.at[j] = data[offset(arguments, slot, j)];
    }

    template <typename T>
    __forceinline__ void store(const Arguments &arguments, int slot, const Pack<T> &pack) const
    {
        T *first = (T *)arguments.slots[slot].data + offsets[slot];
        if (is_wide(arguments, slot)) {
            store_wide(pack, first);
            return;
        }
#pragma unroll
        for (int j = 0; j < WIDTH; j++)
            if (j < count)
                first[j * arguments.slots[slot].step] = pack.at[j];
    }
};

/* Runs the body on the packs `index`, `index + stride`... along `axes`, as far as they are below
 * `end`, and hands each to `finish`. All are loaded before any is used, so that loads overlap. */
template <typename Body, typename Finish>
__forceinline__ void run_packs(const Arguments &arguments, Body &body, const Cursor &origin,
                               const Axis *axes, int rank, int64_t index, int64_t stride,
                               int64_t end, Finish finish)
{
    Cursor cursors[GROUPS];
    typename Body::Packs packs[GROUPS];
    if (index + (GROUPS - 1) * stride < arguments.geometry.dense) {
#pragma unroll
        for (int group = 0; group < GROUPS; group++, index += stride) {
            Cursor &cursor = cursors[group] = origin;
            cursor.advance_densely(index);
            body.load(arguments, cursor, packs[group]);
        }
    } else {
#pragma unroll
        for (int group = 0; group < GROUPS; group++, index += stride) {
            Cursor &cursor = cursors[group] = origin;
            cursor.advance(axes, rank, index);
            cursor.measure(arguments.geometry);
            if (index >= end)
                cursor.count = 0;
            if (cursor.count)
                body.load(arguments, cursor, packs[group]);
        }
    }
#pragma unroll
    for (int group = 0; group < GROUPS; group++) {
        if (!cursors[group].count)
            continue;
#pragma unroll
        for (int j = 0; j < WIDTH; j++)
            body.evaluate(arguments, cursors[group], packs[group], j);
        body.store(arguments, cursors[group], packs[group]);
        finish(packs[group], cursors[group].count);
    }
}
