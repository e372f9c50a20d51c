#include "gpu/kernel_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const type_names[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "bool",
    [DTYPE_UINT8] = "uint8_t",
    [DTYPE_INT8] = "int8_t",
    [DTYPE_UINT16] = "uint16_t",
    [DTYPE_INT16] = "int16_t",
    [DTYPE_UINT32] = "uint32_t",
    [DTYPE_INT32] = "int32_t",
    [DTYPE_UINT64] = "uint64_t",
    [DTYPE_INT64] = "int64_t",
    [DTYPE_FLOAT16] = "Half",
    [DTYPE_BFLOAT16] = "Bfloat",
    [DTYPE_FLOAT32] = "float",
    [DTYPE_FLOAT64] = "double",
    [DTYPE_COMPLEX32] = "Pair<Half>",
    [DTYPE_COMPLEX64] = "Pair<float>",
    [DTYPE_COMPLEX128] = "Pair<double>",
};

Dtype total_dtype(Reduction reduction, Lane lane)
{
    Dtype dtype = lane_table[lane].dtype;
    if (reduction != REDUCE_SUM && reduction != REDUCE_PROD)
        return dtype;
    if (dtype_is_inexact(dtype))
        return dtype_is_complex(dtype) ? DTYPE_COMPLEX128 : DTYPE_FLOAT64;
    return DTYPE_UINT64;
}

static KernelText reducer_text(Reduction reduction, Lane lane)
{
    static const struct {
        const char *name, *more;
    } reducers[REDUCTION_COUNT] = {
        [REDUCE_SUM] = {"Sum", ""},
        [REDUCE_PROD] = {"Product", ""},
        [REDUCE_MAX] = {"Extreme", ", true"},
        [REDUCE_MIN] = {"Extreme", ", false"},
        [REDUCE_ARGMAX] = {"PlaceOfExtreme", ", true"},
        [REDUCE_ARGMIN] = {"PlaceOfExtreme", ", false"},
    };
    KernelText source;
    snprintf(source.text, sizeof source.text,
             "#include \"gpu/device/reducers.cuh\"\ntypedef %s<%s%s> Reducer;\n",
             reducers[reduction].name, type_names[total_dtype(reduction, lane)],
             reducers[reduction].more);
    return source;
}

KernelText kernel_text_for(const char *file, Dtype dtype)
{
    KernelText source = reducer_text(REDUCE_SUM, lane_of(dtype));
    size_t length = strlen(source.text);
    snprintf(source.text + length, sizeof source.text - length,
             "typedef %s Element;\n#include \"gpu/device/%s.cuh\"\n", type_names[dtype], file);
    return source;
}

KernelText kernel_text_for_scan(Reduction reduction, Dtype input, Dtype output)
{
    KernelText source = reducer_text(reduction, lane_of(output));
    size_t length = strlen(source.text);
    snprintf(source.text + length, sizeof source.text - length,
             "typedef %s Input;\ntypedef %s Output;\n#include \"gpu/device/scan.cuh\"\n",
             type_names[input], type_names[output]);
    return source;
}

static Dtype result_dtype(const Instruction *reduction)
{
    bool is_place = reduction->reduction == REDUCE_ARGMAX || reduction->reduction == REDUCE_ARGMIN;
    return is_place ? DTYPE_INT64 : lane_table[reduction->lane].dtype;
}

/* Whether its elements go through a pack. A uniform load reads one element for all. */
static bool is_packed(const Instruction *instruction)
{
    return instruction->action == ACTION_STORE ||
           (instruction->action == ACTION_LOAD && !instruction->uniform);
}

Packing packing_of(const Program *program)
{
    /* Each element in flight is a copy of the program's code, and its operands take registers. */
    enum { ACCESS = 16, MOST_WIDTH = 8, MOST_COST = 400, MOST_BYTES = 96 };
    Packing packing = {.width = MOST_WIDTH};
    int bytes = 0;
    for (const Instruction *at = program->code; at < program->code + program->length; at++) {
        packing.checks |= at->action == ACTION_CHECK;
        if (at->action == ACTION_REDUCE) {
            packing.reduction = at;
            packing.sizes[at->slot] = (uint8_t)dtype_size(result_dtype(at));
        }
        if (is_packed(at) || (at->action == ACTION_POSITION && !at->uniform))
            packing.walked |= dim_bit(at->slot);
        if (!is_packed(at))
            continue;
        int size = packing.sizes[at->slot] = (uint8_t)dtype_size(at->dtype);
        if (at->action == ACTION_STORE)
            packing.stored |= dim_bit(at->slot);
        else
            bytes += size;
        if (packing.width * size > ACCESS)
            packing.width = ACCESS / size;
    }
    int cost = program->cost + program->length;
    while (packing.width > 1 && packing.width * cost > MOST_COST)
        packing.width /= 2;
    packing.groups = packing.reduction && packing.width <= 4 ? 4 : 2;
    while (packing.groups > 1 && (packing.groups * packing.width * cost > MOST_COST ||
                                  packing.groups * packing.width * bytes > MOST_BYTES))
        packing.groups /= 2;
    return packing;
}

static Lane result_lane(const Instruction *instruction)
{
    return instruction->action == ACTION_APPLY
               ? scalar_op_result(instruction->op, instruction->lane)
               : instruction->lane;
}

static bool gives_value(const Instruction *instruction)
{
    return instruction->action <= ACTION_APPLY;
}

static int part_count(Lane lane)
{
    return lane_is_complex(lane) ? 2 : 1;
}

/* "p1, p2", or in pairs "{p1, p2}, {p3, p4}". */
static void print_inputs(FILE *text, const Instruction *instruction, bool in_pairs)
{
    for (int at = 0; at < COUNT_OF(instruction->in) && instruction->in[at] != NO_PLANE; at++)
        fprintf(text, "%s%sp%d%s", at ? ", " : "", in_pairs && at % 2 == 0 ? "{" : "",
                instruction->in[at], in_pairs && at % 2 ? "}" : "");
}

static void print_value(FILE *text, const Instruction *instruction, int number)
{
    int slot = instruction->slot;
    Lane lane = instruction->lane;
    switch (instruction->action) {
    case ACTION_ZERO: fprintf(text, "%s(0)", type_names[lane_table[lane].dtype]); break;
    case ACTION_CONSTANT:
        fprintf(text, "arguments.constants[%d].%s", slot,
                lane == LANE_BOOL ? "boolean" : lane_table[lane].name);
        break;
    case ACTION_POSITION:
        fprintf(text, "arguments.slots[%d].origin", slot);
        if (!instruction->uniform)
            fprintf(text, " + cursor.offset(arguments, %d, j)", slot);
        break;
    case ACTION_APPLY:
        fprintf(text, "%s_%s(", scalar_ops[instruction->op].name, lane_table[lane].name);
        print_inputs(text, instruction,
                     lane_is_complex(lane) && scalar_ops[instruction->op].form != FORM_RANDOM);
        fputs(")", text);
        break;
    default:
        if (is_packed(instruction)) {
            fprintf(text, "packs.m%d.at[j]", number);
            break;
        }
        fprintf(text, "((const %s *)arguments.slots[%d].data)[", type_names[instruction->dtype],
                slot);
        if (instruction->action == ACTION_GATHER)
            fprintf(text, "p%d]", instruction->in[0]);
        else
            fputs("0]", text);
    }
}

static void print_instruction(FILE *text, const Instruction *instruction, int number)
{
    if (gives_value(instruction)) {
        static const char *const members[2][2] = {{""}, {".re", ".im"}};
        int parts = part_count(result_lane(instruction));
        fprintf(text, "        auto v%d = ", number);
        print_value(text, instruction, number);
        fputs(";", text);
        for (int part = 0; part < parts; part++)
            if (instruction->out[part] != NO_PLANE)
                fprintf(text, " p%d = v%d%s;", instruction->out[part], number,
                        members[parts - 1][part]);
        fputs("\n", text);
    } else if (instruction->action == ACTION_CHECK) {
        fprintf(text, "        if (p%d) atomicMax(arguments.geometry.fault, %d);\n",
                instruction->in[0], instruction->fault);
    } else if (instruction->action == ACTION_STORE) {
        fprintf(text, "        packs.m%d.at[j] = %s(", number, type_names[instruction->dtype]);
        print_inputs(text, instruction, false);
        fputs(");\n", text);
    } else {
        bool is_place = instruction->reduction >= REDUCE_ARGMAX;
        fprintf(text, "        packs.terms.at[j] = Reducer::Total%s", is_place ? "{" : "(");
        print_inputs(text, instruction, false);
        fputs(is_place ? "};\n" : ");\n", text);
    }
}

static void print_members(FILE *text, const Program *program)
{
    for (const Instruction *at = program->code; at < program->code + program->length; at++) {
        Lane lane = result_lane(at);
        for (int part = 0; gives_value(at) && part < part_count(lane); part++)
            if (at->out[part] != NO_PLANE)
                fprintf(text, "    %s p%d;\n", type_names[lane_table[lane_table[lane].plane].dtype],
                        at->out[part]);
    }
    fputs("    struct Packs {\n", text);
    for (int number = 0; number < program->length; number++) {
        const Instruction *at = &program->code[number];
        if (is_packed(at))
            fprintf(text, "        Pack<%s> m%d;\n", type_names[at->dtype], number);
        else if (at->action == ACTION_REDUCE)
            fputs("        Pack<Reducer::Total> terms;\n", text);
    }
    fputs("    };\n", text);
}

static void print_accesses(FILE *text, const Program *program, Action action, const char *name)
{
    fprintf(text, "    __forceinline__ void %s(PACK_PARAMETERS) {\n", name);
    for (int number = 0; number < program->length; number++) {
        const Instruction *at = &program->code[number];
        if (at->action == action && is_packed(at))
            fprintf(text, "        cursor.%s(arguments, %d, packs.m%d);\n", name, at->slot, number);
    }
    fputs("    }\n", text);
}

static void print_steps(FILE *text, const Program *program, bool uniform, const char *signature)
{
    fprintf(text, "    __forceinline__ void %s {\n", signature);
    for (int number = 0; number < program->length; number++) {
        const Instruction *at = &program->code[number];
        if ((at->uniform && gives_value(at)) == uniform)
            print_instruction(text, at, number);
    }
    fputs("    }\n", text);
}

static void print_program(FILE *text, const Program *program, const Packing *packing, int axes)
{
    const Instruction *reduction = packing->reduction;
    if (reduction)
        fprintf(text, "%stypedef %s Result;\nconstexpr int RESULT = %d;\n",
                reducer_text(reduction->reduction, reduction->lane).text,
                type_names[result_dtype(reduction)], reduction->slot);
    fprintf(text,
            "constexpr int OPERANDS = %d, CONSTANTS = %d, AXES = %d, WIDTH = %d, GROUPS = %d;\n"
            "#include \"gpu/device/walk.cuh\"\n"
            "struct Body {\n",
            at_least_one(program->operand_count), at_least_one(program->constant_count), axes,
            packing->width, packing->groups);
    print_members(text, program);
    print_steps(text, program, true, "prepare(const Arguments &arguments)");
    print_accesses(text, program, ACTION_LOAD, "load");
    print_steps(text, program, false, "evaluate(PACK_PARAMETERS, int j)");
    print_accesses(text, program, ACTION_STORE, "store");
    fprintf(text, "};\n#include \"gpu/device/%s.cuh\"\n", reduction ? "reduce" : "map");
}

char *kernel_text_of_program(Context *context, const Program *program, const Packing *packing,
                             int axes)
{
    char *source = nullptr;
    size_t size = 0;
    FILE *text = open_memstream(&source, &size);
    if (text) {
        print_program(text, program, packing, axes);
        bool whole = !ferror(text);
        if (fclose(text) == 0 && whole && source)
            return source;
    }
    free(source);
    context_fail(context, "out of memory");
    return nullptr;
}
