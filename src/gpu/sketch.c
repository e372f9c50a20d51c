#include "gpu/sketch.h"

#include <string.h>

#include "engine/core/memory.h"
#include "gpu/launch.h"

/* Instruction number n gives the planes 2n and 2n + 1. */
static Planes append(Sketch *sketch, Instruction instruction, Planes left, const Planes *right)
{
    int16_t first = (int16_t)(2 * sketch->length);
    Lane lane = instruction.action == ACTION_APPLY
                    ? scalar_op_result(instruction.op, instruction.lane)
                    : instruction.lane;
    Planes result = {lane, first, lane_is_complex(lane) ? first + 1 : NO_PLANE};
    instruction.out[0] = result.re;
    instruction.out[1] = result.im;

    int16_t inputs[] = {left.re, left.im, right ? right->re : NO_PLANE,
                        right ? right->im : NO_PLANE};
    int count = 0;
    for (int at = 0; at < COUNT_OF(inputs); at++) {
        instruction.in[at] = NO_PLANE;
        if (inputs[at] != NO_PLANE)
            instruction.in[count++] = inputs[at];
    }
    sketch->code[sketch->length++] = instruction;
    return result;
}

static int add_operand(Sketch *sketch, const void *data, const int64_t *strides)
{
    Operand *operand = &sketch->operands[sketch->layout.operand_count];
    operand->data = (char *)data;
    memcpy(operand->strides, strides, (size_t)sketch->layout.rank * sizeof *strides);
    return sketch->layout.operand_count++;
}

Planes sketch_apply(Sketch *sketch, ScalarOp op, Planes left, const Planes *right)
{
    return append(sketch, (Instruction){ACTION_APPLY, left.lane, .op = op}, left, right);
}

Planes sketch_load(Sketch *sketch, Dtype dtype, const void *data, const int64_t *strides,
                   bool conjugate)
{
    Instruction load = {ACTION_LOAD, lane_of(dtype), .dtype = dtype,
                        .slot = add_operand(sketch, data, strides)};
    Planes value = append(sketch, load, (Planes){load.lane, NO_PLANE, NO_PLANE}, nullptr);
    if (conjugate && dtype_is_complex(dtype)) {
        Planes imaginary = {lane_table[value.lane].plane, value.im, NO_PLANE};
        value.im = sketch_apply(sketch, OP_NEG, imaginary, nullptr).re;
    }
    return value;
}

void sketch_store(Sketch *sketch, Planes value, Dtype dtype, void *data, const int64_t *strides)
{
    int slot = add_operand(sketch, data, strides);
    append(sketch, (Instruction){ACTION_STORE, value.lane, .dtype = dtype, .slot = slot}, value,
           nullptr);
}

void sketch_sum(Sketch *sketch, Planes value, void *data, const int64_t *strides)
{
    int slot = add_operand(sketch, data, strides);
    append(sketch, (Instruction){ACTION_REDUCE, value.lane, .reduction = REDUCE_SUM, .slot = slot},
           value, nullptr);
}

void sketch_run(Job *job, Sketch *sketch)
{
    size_t code_size = (size_t)sketch->length * sizeof *sketch->code;
    Program *program =
        job_failed(job) ? nullptr : memory_allocate(job->context, 1, sizeof *program + code_size);
    if (!program)
        return;
    *program = (Program){2 * sketch->length, sketch->layout.operand_count, .cost = sketch->length,
                         .length = sketch->length};
    memcpy(program->code, sketch->code, code_size);
    Launch launch = {program, job->device, sketch->layout};
    launch.layout.operands = sketch->operands;
    layout_simplify(&launch.layout);
    gpu_launch(job->context, &launch);
    if (program->for_gpu)
        program->for_gpu->destroy(program->for_gpu);
    free(program);
}
