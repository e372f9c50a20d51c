/* A fused program: what one pass over memory does to each element. The CPU interprets it over
 * blocks and the GPU prints it as CUDA C.
 *
 * It is in single-assignment form over planes, each a real value in one lane; a complex value is
 * two. It holds no sizes, strides or literals, which come with each launch, so one program serves
 * every turn of a loop. */
#pragma once

#include "engine/core/layout.h"
#include "engine/core/scalar_op.h"

enum { MAX_OPERANDS = 64, MAX_CONSTANTS = 128, NO_PLANE = -1 };

typedef enum Action {
    ACTION_ZERO,     /* out = 0 */
    ACTION_CONSTANT, /* out = constants[slot] */
    ACTION_POSITION, /* out = the origin of operands[slot], plus its strides times the index */
    ACTION_LOAD,     /* out = the element of operands[slot], widened from dtype */
    ACTION_GATHER,   /* out = operands[slot].data[in], widened from dtype; `in` is within bounds */
    ACTION_APPLY,    /* out = op(in...) */
    ACTION_PAIRED,   /* out = paired(in...); for the CPU alone */
    ACTION_CHECK,    /* the launch ends in `fault` if the boolean `in` is ever true */
    ACTION_STORE,    /* the element of operands[slot] = in, wrapped or rounded to dtype */
    ACTION_REDUCE,   /* the element of operands[slot] = `in`, reduced along the reduced axes */
} Action;

/* A program has at most one reduction, as its last instruction, and never over nothing. Its
 * result has the lane's own dtype. Sums and products of 32-bit floats accumulate in 64 bits. The
 * result must not depend on how the work is shared out. */
typedef enum Reduction {
    REDUCE_SUM,  /* i64, u64, floating, complex */
    REDUCE_PROD, /* likewise */
    REDUCE_MAX,  /* any real lane; nan wins */
    REDUCE_MIN,
    REDUCE_ARGMAX, /* in[1] holds positions (i64); gives the least at which in[0] is the extreme */
    REDUCE_ARGMIN,
    REDUCTION_COUNT,
} Reduction;

/* Complex work on a plane in which real and imaginary parts alternate. */
typedef enum Paired {
    PAIRED_SPREAD, /* makes such a plane of the two parts of a uniform number */
    PAIRED_CONJ,
    PAIRED_MUL,
} Paired;

typedef enum Fault { FAULT_NONE, FAULT_DIVISION_BY_ZERO, FAULT_NEGATIVE_POWER } Fault;

static inline const char *fault_message(Fault fault)
{
    return fault == FAULT_DIVISION_BY_ZERO
               ? "integer division by zero"
               : "an integer tensor has no negative powers; make it floating first";
}

typedef struct Instruction {
    Action action;
    Lane lane;
    union {
        ScalarOp op;
        Paired paired;
        Dtype dtype;
        Reduction reduction;
        Fault fault;
    };
    int slot;
    bool uniform;  /* the same for every element of a launch, so worth computing once */
    int16_t in[4]; /* planes, real before imaginary; then NO_PLANE */
    int16_t out[2];
} Instruction;

/* What a backend has made of a program, kept with it. */
typedef struct Compiled Compiled;

struct Compiled {
    void (*destroy)(Compiled *self);
};

/* Every load comes before every store, and an output overlaps an input only element for element,
 * so a program may update a tensor in place. */
typedef struct Program {
    int plane_count, operand_count, constant_count;
    int cost; /* for one element, in the units of scalar_ops */
    Compiled *for_cpu, *for_gpu;
    int length;
    Instruction code[];
} Program;

typedef union Constant {
    uint8_t boolean;
    int32_t i32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} Constant;

/* One run of a program over a simplified layout with at least one element. The operand of a
 * gather has all strides 0. */
typedef struct Launch {
    Program *program;
    Device device;
    Layout layout;
    const Constant *constants;
    bool in_place; /* it overwrites an input, so it must run to its end once begun */
    Fault fault;   /* set by the backend */
} Launch;
