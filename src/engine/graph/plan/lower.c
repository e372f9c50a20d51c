/* Terms to instructions: complex values become two planes, dtypes become lanes, and whatever is
 * then not needed is dropped. */
#include <string.h>

#include "engine/core/memory.h"
#include "engine/graph/plan/term.h"

/* No term takes more than eight instructions, nor an instruction more than two planes. */
enum { MAX_CODE = 8 * MAX_TERMS, MAX_PLANES = 2 * MAX_CODE };

typedef struct Planes {
    int16_t re, im;
} Planes;

static const Planes no_planes = {NO_PLANE, NO_PLANE};

typedef struct Lowering {
    const Term *terms;
    Planes value[MAX_TERMS];
    Planes unrounded[MAX_TERMS]; /* a store rounds by itself */
    bool uniform[MAX_PLANES];
    Instruction code[MAX_CODE];
    int length, plane_count, operand_count, constant_count;
} Lowering;

static Planes real_plane(int16_t plane)
{
    return (Planes){plane, NO_PLANE};
}

static Instruction instruction_on(Action action, Lane lane, const Planes *inputs, int count)
{
    Instruction instruction = {.action = action, .lane = lane, .uniform = true};
    memset(instruction.in, NO_PLANE, sizeof instruction.in);
    memset(instruction.out, NO_PLANE, sizeof instruction.out);
    int16_t *in = instruction.in;
    for (int index = 0; index < count; index++) {
        *in++ = inputs[index].re;
        if (inputs[index].im != NO_PLANE)
            *in++ = inputs[index].im;
    }
    return instruction;
}

static Planes emit(Lowering *lowering, Instruction instruction, int result_count)
{
    for (int index = 0; index < COUNT_OF(instruction.in); index++)
        if (instruction.in[index] != NO_PLANE)
            instruction.uniform &= lowering->uniform[instruction.in[index]];
    for (int index = 0; index < result_count; index++) {
        lowering->uniform[lowering->plane_count] = instruction.uniform;
        instruction.out[index] = (int16_t)lowering->plane_count++;
    }
    lowering->code[lowering->length++] = instruction;
    return (Planes){instruction.out[0], instruction.out[1]};
}

static Planes emit_apply(Lowering *lowering, ScalarOp op, Lane lane, const Planes *inputs,
                         int count)
{
    Instruction instruction = instruction_on(ACTION_APPLY, lane, inputs, count);
    instruction.op = op;
    return emit(lowering, instruction, 1 + lane_is_complex(scalar_op_result(op, lane)));
}

static int16_t unary(Lowering *lowering, ScalarOp op, Lane lane, int16_t x)
{
    return emit_apply(lowering, op, lane, (Planes[]){real_plane(x)}, 1).re;
}

static int16_t binary(Lowering *lowering, ScalarOp op, Lane lane, int16_t left, int16_t right)
{
    return emit_apply(lowering, op, lane, (Planes[]){real_plane(left), real_plane(right)}, 2).re;
}

static int16_t zero(Lowering *lowering, Lane lane)
{
    return emit(lowering, instruction_on(ACTION_ZERO, lane, nullptr, 0), 1).re;
}

static int16_t constant(Lowering *lowering, Lane lane)
{
    Instruction instruction = instruction_on(ACTION_CONSTANT, lane, nullptr, 0);
    instruction.slot = lowering->constant_count++;
    return emit(lowering, instruction, 1).re;
}

/* Loads, positions, gathers, stores and reductions: whatever has an operand. */
static Planes emit_access(Lowering *lowering, Action action, const Term *term, const Planes *inputs,
                          int count)
{
    Lane lane = lane_of(term->dtype);
    Instruction instruction = instruction_on(action, lane, inputs, count);
    instruction.dtype = term->dtype;
    instruction.slot = lowering->operand_count++;
    instruction.uniform = term->uniform && action < ACTION_GATHER;
    if (action == ACTION_REDUCE) {
        instruction.lane = lane_of(lowering->terms[term->in[0]].dtype);
        instruction.reduction = term->op;
    }
    return emit(lowering, instruction, action >= ACTION_STORE ? 0 : 1 + lane_is_complex(lane));
}

static void check_against_zero(Lowering *lowering, ScalarOp test, Lane lane, Planes x, Fault fault)
{
    Planes failed = real_plane(binary(lowering, test, lane, x.re, zero(lowering, lane)));
    Instruction instruction = instruction_on(ACTION_CHECK, LANE_BOOL, &failed, 1);
    instruction.fault = fault;
    emit(lowering, instruction, 0);
}

static int16_t narrow_plane(Lowering *lowering, Dtype dtype, int16_t plane)
{
    static const ScalarOp narrowing[DTYPE_COUNT] = {
        [DTYPE_UINT8] = OP_WRAP_UINT8,      [DTYPE_INT8] = OP_WRAP_INT8,
        [DTYPE_UINT16] = OP_WRAP_UINT16,    [DTYPE_INT16] = OP_WRAP_INT16,
        [DTYPE_UINT32] = OP_WRAP_UINT32,    [DTYPE_FLOAT16] = OP_ROUND_HALF,
        [DTYPE_BFLOAT16] = OP_ROUND_BFLOAT,
    };
    return plane == NO_PLANE ? NO_PLANE : unary(lowering, narrowing[dtype], lane_of(dtype), plane);
}

/* Whether the term can give a value that its dtype cannot hold. */
static bool needs_narrowing(const Lowering *lowering, const Term *term)
{
    if (dtype_widened(term->dtype) == term->dtype)
        return false;
    if (term->kind == NODE_CAST)
        return dtype_is_inexact(term->dtype) ||
               dtype_promote(lowering->terms[term->in[0]].dtype, term->dtype) != term->dtype;
    switch (term->op) {
    case OP_WHERE:
    case OP_MAXIMUM:
    case OP_MINIMUM:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHIFT_RIGHT: return false;
    default: return term->kind == NODE_APPLY || term->kind == TERM_PAIRED;
    }
}

static int16_t convert(Lowering *lowering, Lane from, Lane to, int16_t plane)
{
    return from == to ? plane : unary(lowering, (ScalarOp)(OP_TO_BOOL + to), from, plane);
}

static Planes lower_cast(Lowering *lowering, Dtype from, Dtype to, Planes x)
{
    Lane source = lane_of(dtype_to_real(from)), target = lane_of(dtype_to_real(to));
    Planes result = real_plane(convert(lowering, source, target, x.re));
    if (dtype_is_complex(to))
        result.im = (int16_t)(x.im == NO_PLANE ? zero(lowering, target)
                                               : convert(lowering, source, target, x.im));
    return result;
}

/* The complex ops that act on each part by itself. A real factor or divisor serves both parts. */
static Planes lower_by_parts(Lowering *lowering, ScalarOp op, Lane lane, const Planes *in,
                             int count)
{
    Planes re[3], im[3];
    for (int index = 0; index < count; index++) {
        re[index] = real_plane(in[index].re);
        im[index] = in[index].im == NO_PLANE ? re[index] : real_plane(in[index].im);
    }
    Planes result = emit_apply(lowering, op, lane, re, count);
    result.im = emit_apply(lowering, op, lane, im, count).re;
    if (op == OP_EQ || op == OP_NE)
        return real_plane(
            binary(lowering, op == OP_EQ ? OP_AND : OP_OR, LANE_BOOL, result.re, result.im));
    return result;
}

static Planes lower_apply(Lowering *lowering, const Term *term, const Planes *in)
{
    ScalarOp op = term->op;
    Form form = scalar_ops[op].form;
    int count = scalar_op_arity(op);
    bool typed_by_input = form == FORM_COMPARE || form == FORM_CIS || form == FORM_POLAR;
    Lane lane =
        lane_of(typed_by_input || op == OP_ABS ? lowering->terms[term->in[0]].dtype : term->dtype);
    Lane plane = lane_table[lane].plane;

    if (lane_is_complex(lane) && op == OP_ABS)
        return real_plane(binary(lowering, OP_HYPOT, plane, in[0].re, in[0].im));
    bool mixed = form == FORM_BINARY && (in[0].im == NO_PLANE || in[1].im == NO_PLANE);
    if (lane_is_complex(lane) && (mixed || !scalar_op_has_lane(op, lane)))
        return lower_by_parts(lowering, op, plane, in, count);

    if (dtype_category(term->dtype) == CATEGORY_INTEGRAL) {
        if (op == OP_FLOOR_DIVIDE || op == OP_REMAINDER || op == OP_FMOD)
            check_against_zero(lowering, OP_EQ, lane, in[1], FAULT_DIVISION_BY_ZERO);
        if (op == OP_POW)
            check_against_zero(lowering, OP_LT, lane, in[1], FAULT_NEGATIVE_POWER);
    }
    return emit_apply(lowering, op, lane, in, count);
}

static Planes emit_paired(Lowering *lowering, Paired paired, Lane lane, const Planes *in, int count)
{
    Instruction instruction = instruction_on(ACTION_PAIRED, lane, in, count);
    instruction.paired = paired;
    return emit(lowering, instruction, 1);
}

/* A uniform input is a real number, which serves both parts, or a complex one in two planes. */
static Planes lower_paired(Lowering *lowering, const Term *term, Planes *in)
{
    Lane lane = lane_of(term->dtype);
    int count = scalar_op_arity(term->op);
    bool scales = false;
    for (int index = 0; index < count; index++) {
        if (in[index].im != NO_PLANE)
            in[index] = emit_paired(lowering, PAIRED_SPREAD, lane, &in[index], 1);
        else
            scales |= lowering->uniform[in[index].re];
    }
    return term->op == OP_MUL && !scales ? emit_paired(lowering, PAIRED_MUL, lane, in, count)
                                         : emit_apply(lowering, term->op, lane, in, count);
}

static Planes lower_term(Lowering *lowering, const Term *term)
{
    Planes in[3];
    for (int index = 0; index < 3; index++)
        in[index] = lowering->value[term->in[index]];
    Lane plane = lane_of(dtype_to_real(term->dtype));
    switch (term->kind) {
    case NODE_TENSOR: return emit_access(lowering, ACTION_LOAD, term, nullptr, 0);
    case TERM_POSITION: return emit_access(lowering, ACTION_POSITION, term, nullptr, 0);
    case NODE_TAKE: return emit_access(lowering, ACTION_GATHER, term, &in[1], 1);
    case NODE_APPLY: return lower_apply(lowering, term, in);
    case TERM_PAIRED: return lower_paired(lowering, term, in);
    case TERM_PAIRED_CONJ: return emit_paired(lowering, PAIRED_CONJ, plane, in, 1);
    case NODE_CAST:
        return lower_cast(lowering, lowering->terms[term->in[0]].dtype, term->dtype, in[0]);
    case NODE_REAL: return real_plane(in[0].re);
    case NODE_IMAG: return real_plane(in[0].im);
    case NODE_CONJ: return (Planes){in[0].re, unary(lowering, OP_NEG, plane, in[0].im)};
    case NODE_COMPLEX: return (Planes){in[0].re, in[1].re};
    case NODE_ALIAS: return in[0];
    case NODE_CONSTANT: {
        Planes result = real_plane(constant(lowering, plane));
        if (dtype_is_complex(term->dtype))
            result.im = constant(lowering, plane);
        return result;
    }
    default: return no_planes; /* a reduction has its effect as it is stored */
    }
}

static void lower_terms(Lowering *lowering, int count)
{
    for (int index = 0; index < count; index++) {
        const Term *term = &lowering->terms[index];
        Planes result = lowering->unrounded[index] = lower_term(lowering, term);
        if (needs_narrowing(lowering, term)) {
            result.re = narrow_plane(lowering, dtype_to_real(term->dtype), result.re);
            result.im = narrow_plane(lowering, dtype_to_real(term->dtype), result.im);
        }
        lowering->value[index] = result;
    }
    for (int index = 0; index < count; index++) {
        const Term *term = &lowering->terms[index];
        if (term->kind == NODE_REDUCE)
            emit_access(lowering, ACTION_REDUCE, term,
                        (Planes[]){lowering->value[term->in[0]], lowering->value[term->in[1]]},
                        term->op >= REDUCE_ARGMAX ? 2 : 1);
        else if (term->stored)
            emit_access(lowering, ACTION_STORE, term, &lowering->unrounded[index], 1);
    }
}

/* Moves the instructions that have an effect, or feed one, to the end; returns the first. */
static int drop_dead_code(Lowering *lowering)
{
    bool needed[MAX_PLANES] = {false};
    int first = lowering->length;
    for (int index = lowering->length - 1; index >= 0; index--) {
        Instruction instruction = lowering->code[index];
        const int16_t *out = instruction.out;
        if (out[0] != NO_PLANE && !needed[out[0]] && (out[1] == NO_PLANE || !needed[out[1]]))
            continue;
        for (int input = 0; input < COUNT_OF(instruction.in); input++)
            if (instruction.in[input] != NO_PLANE)
                needed[instruction.in[input]] = true;
        lowering->code[--first] = instruction;
    }
    return first;
}

static int cost_of(const Instruction *instruction)
{
    int cost = instruction->action == ACTION_APPLY    ? scalar_ops[instruction->op].cost
               : instruction->action == ACTION_GATHER ? 6
                                                      : 1;
    return instruction->uniform ? 0 : lane_is_complex(instruction->lane) ? 3 * cost : cost;
}

Program *program_lower(Context *context, const Term *terms, int count)
{
    Lowering lowering;
    memset(&lowering, 0, offsetof(Lowering, uniform));
    lowering.terms = terms;
    lowering.length = lowering.plane_count = lowering.operand_count = lowering.constant_count = 0;
    lower_terms(&lowering, count);

    int first = drop_dead_code(&lowering), length = lowering.length - first;
    Program *program =
        memory_allocate(context, 1, sizeof *program + (size_t)length * sizeof(Instruction));
    if (!program)
        return nullptr;
    *program = (Program){lowering.plane_count, lowering.operand_count, lowering.constant_count,
                         .length = length};
    for (int index = 0; index < length; index++) {
        program->code[index] = lowering.code[first + index];
        program->cost += cost_of(&program->code[index]);
    }
    return program;
}

void program_free(Program *program)
{
    if (program->for_cpu)
        program->for_cpu->destroy(program->for_cpu);
    if (program->for_gpu)
        program->for_gpu->destroy(program->for_gpu);
    free(program);
}
