/* A fused program as text, for explain(). */
#include "engine/core/number_text.h"
#include "engine/graph/plan/term.h"

const char *reduction_name(Reduction reduction)
{
    static const char *const names[] = {"sum", "prod", "max", "min", "argmax", "argmin"};
    return names[reduction];
}

static void print_planes(const int16_t *planes, int count, FILE *output)
{
    for (int index = 0; index < count && planes[index] != NO_PLANE; index++)
        fprintf(output, "%sp%d", index ? ", " : "", planes[index]);
}

static void print_action(const Instruction *instruction, const Constant *constants, FILE *output)
{
    const char *lane = lane_table[instruction->lane].name;
    int slot = instruction->slot;
    switch (instruction->action) {
    case ACTION_ZERO: fputs("0", output); break;
    case ACTION_CONSTANT: {
        Dtype dtype = lane_table[instruction->lane].dtype;
        char text[NUMBER_TEXT_SIZE];
        number_format(text, number_read(dtype, &constants[slot]), dtype, 0);
        fputs(text, output);
        break;
    }
    case ACTION_POSITION: fprintf(output, "position t%d", slot); break;
    case ACTION_LOAD: fprintf(output, "load %s t%d", dtype_name(instruction->dtype), slot); break;
    case ACTION_GATHER:
        fprintf(output, "gather %s t%d at ", dtype_name(instruction->dtype), slot);
        break;
    case ACTION_APPLY: fprintf(output, "%s.%s ", scalar_ops[instruction->op].name, lane); break;
    case ACTION_PAIRED: {
        static const char *const names[] = {"spread", "conj", "mul"};
        fprintf(output, "paired_%s.%s ", names[instruction->paired], lane);
        break;
    }
    case ACTION_CHECK: fputs("fail if ", output); break;
    case ACTION_STORE:
        fprintf(output, "store %s t%d <- ", dtype_name(instruction->dtype), slot);
        break;
    case ACTION_REDUCE:
        fprintf(output, "%s.%s t%d <- ", reduction_name(instruction->reduction), lane, slot);
        break;
    }
}

void program_print(const Program *program, const Constant *constants, FILE *output)
{
    for (int index = 0; index < program->length; index++) {
        const Instruction *instruction = &program->code[index];
        fputs("       ", output);
        print_planes(instruction->out, COUNT_OF(instruction->out), output);
        if (instruction->out[0] != NO_PLANE)
            fputs(" = ", output);
        print_action(instruction, constants, output);
        print_planes(instruction->in, COUNT_OF(instruction->in), output);
        fputc('\n', output);
    }
}
