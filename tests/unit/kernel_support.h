/* Runs kernels for the tests, on every instruction set that this processor has. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "engine/cpu/kernel.h"
#include "engine/math/scalar.h"

typedef union Plane {
    uint8_t bytes[BLOCK_SIZE * 8];
    int32_t i32[BLOCK_SIZE];
    int64_t i64[BLOCK_SIZE];
    float f32[BLOCK_SIZE];
    double f64[BLOCK_SIZE];
} Plane;

typedef struct Block {
    Plane in[4], out[2];
} Block;

static inline Kernel *kernel_for(Isa isa, ScalarOp op, Lane lane)
{
#ifdef __x86_64__
    if (isa != ISA_BASELINE)
        return (isa == ISA_AVX2 ? kernel_table_avx2 : kernel_table_avx512).find(op, lane);
#endif
    return kernel_table_baseline.find(op, lane);
}

static inline void run_kernel(Isa isa, ScalarOp op, Lane lane, Block *block, int count)
{
    void *planes[] = {block->in,     block->in + 1, block->in + 2,
                      block->in + 3, block->out,    block->out + 1};
    kernel_for(isa, op, lane)(planes, &(Wiring){{0, 1, 2, 3}, {4, 5}}, count);
}

static inline bool is_single(Lane lane)
{
    return lane_table[lane].plane == LANE_F32;
}

static inline double get_real(const Plane *plane, Lane lane, int index)
{
    return is_single(lane) ? plane->f32[index] : plane->f64[index];
}

static inline void set_real(Plane *plane, Lane lane, int index, double value)
{
    if (is_single(lane))
        plane->f32[index] = (float)value;
    else
        plane->f64[index] = value;
}

static inline uint64_t next_bits(void)
{
    static int64_t index;
    return random_bits_u64(index++, 1);
}
