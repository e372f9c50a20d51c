/* Every scalar op in every lane, and every dtype's loads, gathers and stores, on the GPU against
 * the CPU. Many go into each program, since compiling is what takes the time. */
#include <assert.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "engine/core/memory.h"
#include "engine/core/number.h"
#include "engine/cpu/cpu.h"
#include "gpu/gpu.h"
#include "gpu/kernel.h"

enum { SAMPLES = 15, COUNT = SAMPLES * SAMPLES, MOST_CODE = 3 * MAX_OPERANDS };

/* Past this, the time that NVRTC takes grows faster than the program. */
enum { MOST_COST = 250 };

static Context context;

typedef struct Trial {
    Program *program;
    Tensor *tensors[MAX_OPERANDS];    /* on the host */
    const char *labels[MAX_OPERANDS]; /* of the outputs */
    int64_t strides[MAX_OPERANDS];
} Trial;

static Trial trial_new(void)
{
    Program *program = calloc(1, sizeof *program + MOST_CODE * sizeof(Instruction));
    assert_non_null(program);
    return (Trial){program};
}

static Instruction *append(Trial *trial, Action action, Lane lane, Lane result)
{
    Program *program = trial->program;
    Instruction *instruction = &program->code[program->length++];
    *instruction = (Instruction){action, lane, .in = {NO_PLANE, NO_PLANE, NO_PLANE, NO_PLANE},
                                 .out = {NO_PLANE, NO_PLANE}};
    for (int part = 0; action != ACTION_STORE && part <= lane_is_complex(result); part++)
        instruction->out[part] = (int16_t)program->plane_count++;
    return instruction;
}

static void feed(Instruction *instruction, const Instruction *source)
{
    int16_t *in = instruction->in;
    while (*in != NO_PLANE)
        in++;
    for (int part = 0; part < 2 && source->out[part] != NO_PLANE; part++)
        in[part] = source->out[part];
}

static Instruction *access_new(Trial *trial, Action action, Dtype dtype)
{
    Instruction *instruction = append(trial, action, lane_of(dtype), lane_of(dtype));
    instruction->dtype = dtype;
    int slot = instruction->slot = trial->program->operand_count++;
    trial->tensors[slot] = tensor_new(&context, DEVICE_CPU, dtype, 1, (int64_t[]){COUNT});
    trial->strides[slot] = action != ACTION_GATHER;
    memset(tensor_data(trial->tensors[slot]), 0, tensor_bytes(trial->tensors[slot]));
    return instruction;
}

static void *element(const Tensor *tensor, int index)
{
    assert(tensor);
    return (char *)tensor_data(tensor) + index * dtype_size(tensor->dtype);
}

/* With periods of 1 and SAMPLES, two inputs meet in every pair of samples. */
static Instruction *load(Trial *trial, Action action, Dtype dtype, int period)
{
    static const double floats[SAMPLES] = {0,    -0.0, 1,   -1,  0.5,      -0.25,     1.5, 2.5,
                                           -3.7, 1e-5, 7.1, 0.9, INFINITY, -INFINITY, NAN};
    static const int64_t integers[SAMPLES] = {
        0, 1, -1, 2, -2, 3, 7, -9, 31, 200, -129, 70000, INT32_MIN, INT64_MAX, INT64_MIN};
    Instruction *instruction = access_new(trial, action, dtype);
    for (int index = 0; index < COUNT; index++) {
        int sample = index / period % SAMPLES, other = (index / SAMPLES + index + period) % SAMPLES;
        number_write(dtype, element(trial->tensors[instruction->slot], index),
                     dtype_is_complex(dtype)   ? number_complex(floats[sample], floats[other])
                     : dtype_is_inexact(dtype) ? number_float(floats[sample])
                     : dtype == DTYPE_BOOL     ? number_boolean(sample % 2)
                                               : number_integer(integers[sample]));
    }
    return instruction;
}

static void store(Trial *trial, const Instruction *value, Dtype dtype, const char *label)
{
    Instruction *instruction = access_new(trial, ACTION_STORE, dtype);
    feed(instruction, value);
    trial->labels[instruction->slot] = label;
}

static void launch_on(Trial *trial, Device device, Tensor *const *tensors, int count)
{
    Operand operands[MAX_OPERANDS];
    Launch launch = {trial->program, device, {1, {COUNT}, 0, count, operands}};
    for (int slot = 0; slot < count; slot++)
        operands[slot] = (Operand){element(tensors[slot], 0), 0, {trial->strides[slot]}};
    if (!backend_of(&context, device)->launch(&context, &launch))
        fail_msg("%s", context.message);
}

static bool parts_agree(double got, double want, double allowed)
{
    return isfinite(want) ? fabs(got - want) <= allowed : isnan(want) ? isnan(got) : got == want;
}

/* The tolerance is relative to the value, or to `terms` if that is larger. */
static bool agree(Dtype dtype, Number got, Number want, double terms)
{
    if (number_is_exact(want))
        return got.integer == want.integer;
    double size =
        fmax(isfinite(want.real) ? fabs(want.real) : 0, isfinite(want.imag) ? fabs(want.imag) : 0);
    double allowed =
        fmax(size, terms) * (dtype_to_real(dtype) == DTYPE_FLOAT64 ? 0x1p-46 : 0x1p-17);
    return parts_agree(got.real, want.real, allowed) && parts_agree(got.imag, want.imag, allowed);
}

static int count_differences(const char *label, const Tensor *on_gpu, const Tensor *expected)
{
    Tensor *found = tensor_new(&context, DEVICE_CPU, expected->dtype, 1, expected->shape);
    assert_true(gpu_backend.transfer(&context, found, on_gpu));
    /* Near its zero at 1.46, digamma is the difference of terms of about 1. */
    double terms = strcmp(label, "digamma") == 0;
    int differences = 0;
    for (int index = 0; index < COUNT; index++) {
        Number got = number_read(found->dtype, element(found, index));
        Number want = number_read(found->dtype, element(expected, index));
        if (!agree(found->dtype, got, want, terms) && differences++ == 0)
            print_error("%s to %s, element %d: %g%+gj on the GPU, %g%+gj on the CPU\n", label,
                        dtype_name(found->dtype), index, number_real(got), number_imag(got),
                        number_real(want), number_imag(want));
    }
    tensor_free(found);
    return differences;
}

static void trial_finish(Trial *trial)
{
    Program *program = trial->program;
    int count = program->operand_count;
    Tensor *copies[MAX_OPERANDS] = {};
    for (int slot = 0; slot < count; slot++) {
        const Tensor *tensor = trial->tensors[slot];
        copies[slot] = tensor_new(&context, DEVICE_CUDA, tensor->dtype, 1, tensor->shape);
        if (!copies[slot] || !gpu_backend.transfer(&context, copies[slot], tensor))
            fail_msg("%s", context.message);
    }
    launch_on(trial, DEVICE_CPU, trial->tensors, count);
    launch_on(trial, DEVICE_CUDA, copies, count);
    int differences = 0;
    for (int slot = 0; slot < count; slot++) {
        if (trial->labels[slot])
            differences +=
                count_differences(trial->labels[slot], copies[slot], trial->tensors[slot]);
        tensor_free(copies[slot]);
        tensor_free(trial->tensors[slot]);
    }
    if (program->for_cpu)
        program->for_cpu->destroy(program->for_cpu);
    program->for_gpu->destroy(program->for_gpu);
    free(program);
    assert_int_equal(differences, 0);
}

/* Tries as many of the lane's ops, from `op` on, as one program has room for; gives the next. */
static ScalarOp try_ops(Lane lane, ScalarOp op)
{
    Trial trial = trial_new();
    Instruction *x = load(&trial, ACTION_LOAD, lane_table[lane].dtype, 1);
    Instruction *y = load(&trial, ACTION_LOAD, lane_table[lane].dtype, SAMPLES);
    Instruction *condition = load(&trial, ACTION_LOAD, DTYPE_BOOL, 2);
    Instruction *index = load(&trial, ACTION_LOAD, DTYPE_INT64, 1);
    Instruction *key = load(&trial, ACTION_LOAD, DTYPE_INT64, SAMPLES);
    Instruction *results[MAX_OPERANDS];
    int count = 0;
    for (; op < OP_COUNT && trial.program->cost < MOST_COST; op++) {
        if (!scalar_op_has_lane(op, lane))
            continue;
        Form form = scalar_ops[op].form;
        Instruction *apply = append(&trial, ACTION_APPLY, lane, scalar_op_result(op, lane));
        apply->op = op;
        if (form == FORM_SELECT)
            feed(apply, condition);
        feed(apply, form == FORM_RANDOM ? index : x);
        if (form != FORM_UNARY && form != FORM_CONVERT && form != FORM_CIS)
            feed(apply, form == FORM_RANDOM ? key : y);
        results[count++] = apply;
        trial.program->cost += 6 + scalar_ops[op].cost * (lane_is_complex(lane) ? 2 : 1);
    }
    for (Instruction **result = results; result < results + count; result++)
        store(&trial, *result, lane_table[scalar_op_result((*result)->op, lane)].dtype,
              scalar_ops[(*result)->op].name);
    trial_finish(&trial);
    return op;
}

static void every_op_in_every_lane(void **)
{
    for (Lane lane = 0; lane < LANE_COUNT; lane++)
        for (ScalarOp op = 0; op < OP_COUNT;)
            op = try_ops(lane, op);
}

/* Dtypes of one size share a program, which so has the widest packs that they can have. Each is
 * stored from its lane's own dtype, so that it must wrap or round. */
static void every_dtype_in_memory(void **)
{
    for (int size = 1; size <= 16; size *= 2) {
        Trial plain = trial_new(), narrowing = trial_new();
        Instruction *loaded[DTYPE_COUNT], *gathered[DTYPE_COUNT], *wide[DTYPE_COUNT];
        Instruction *positions = access_new(&narrowing, ACTION_LOAD, DTYPE_INT64);
        for (int index = 0; index < COUNT; index++)
            *(int64_t *)element(narrowing.tensors[positions->slot], index) = index * 7 % COUNT;
        for (Dtype dtype = 0; dtype < DTYPE_COUNT; dtype++) {
            if (dtype_size(dtype) != size)
                continue;
            loaded[dtype] = load(&plain, ACTION_LOAD, dtype, 1);
            wide[dtype] = load(&narrowing, ACTION_LOAD, dtype_widened(dtype), 1);
            feed(gathered[dtype] = load(&narrowing, ACTION_GATHER, dtype, 1), positions);
        }
        for (Dtype dtype = 0; dtype < DTYPE_COUNT; dtype++) {
            if (dtype_size(dtype) != size)
                continue;
            store(&plain, loaded[dtype], dtype, "copy");
            store(&narrowing, wide[dtype], dtype, "store");
            store(&narrowing, gathered[dtype], dtype_widened(dtype), "gather");
        }
        trial_finish(&plain);
        trial_finish(&narrowing);
    }
}

/* No test can hold 2^32 elements, so the arithmetic for them is checked by itself. */
static void divisors_are_exact_to_63_bits(void **)
{
    for (int bits = 0; bits < 63; bits++)
        for (int64_t nudge = -(bits > 0); nudge <= 1; nudge++) {
            Divisor divisor = divisor_of(((int64_t)1 << bits) + nudge);
            uint64_t last = INT64_MAX / divisor.value * divisor.value;
            uint64_t numbers[] = {0, divisor.value - 1, divisor.value, last - 1, last, INT64_MAX};
            for (const uint64_t *n = numbers; n < numbers + COUNT_OF(numbers); n++) {
                uint64_t high = (uint64_t)((unsigned __int128)*n * divisor.multiplier >> 64);
                assert_int_equal((high + *n) >> divisor.shift, *n / divisor.value);
            }
        }
}

int main(void)
{
    context = context_new(&cpu_backend, &gpu_backend);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_in_every_lane),
        cmocka_unit_test(every_dtype_in_memory),
        cmocka_unit_test(divisors_are_exact_to_63_bits),
    };
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    gpu_backend.close();
    return failures;
}
