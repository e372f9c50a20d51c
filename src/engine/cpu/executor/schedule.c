/* Prepares a program for the executor: picks each step's loop and gives each plane a home. */
#include "engine/core/memory.h"
#include "engine/cpu/executor/executor.h"

/* What the planes may take of a 32 KiB L1, leaving room for the tensors' lines to pass through. */
enum { PLANE_BUDGET = 24 << 10, SMALLEST_BLOCK = 128 };

static void destroy_schedule(Compiled *compiled)
{
    free(compiled);
}

static Lane result_lane(const Instruction *instruction)
{
    return instruction->action == ACTION_APPLY
               ? scalar_op_result(instruction->op, instruction->lane)
               : instruction->lane;
}

static Step step_for(const Instruction *instruction, const MoveTable *moves)
{
    Step step = {.action = instruction->action,
                 .instruction = instruction,
                 .slot = instruction->slot,
                 .bases_slot = -1,
                 .offsets_slot = -1,
                 .plane_size = lane_table[result_lane(instruction)].plane_size};
    for (int index = 0; index < COUNT_OF(step.wiring.in); index++)
        step.wiring.in[index] = instruction->in[index];
    for (int index = 0; index < COUNT_OF(step.wiring.out); index++)
        step.wiring.out[index] = instruction->out[index];

    Action action = instruction->action;
    if (action == ACTION_APPLY) {
        step.kernel = ISA_SELECT(kernel_table)->find(instruction->op, instruction->lane);
        step.may_be_still = kernel_still_inputs(instruction->op, instruction->lane);
    } else if (action == ACTION_PAIRED) { /* one more kernel, as far as the executor is concerned */
        step.action = ACTION_APPLY;
        step.kernel = ISA_SELECT(kernel_table)->find_paired(instruction->paired, instruction->lane);
        step.may_be_still = ~0;
    } else if (action == ACTION_CHECK) {
        step.fault = instruction->fault;
    } else if (action == ACTION_LOAD || action == ACTION_STORE || action == ACTION_GATHER) {
        Dtype dtype = instruction->dtype;
        step.element_size = dtype_size(dtype);
        step.native = dtype == dtype_widened(dtype) && !dtype_is_complex(dtype);
        step.move = action == ACTION_LOAD ? moves->load[dtype] : moves->store[dtype];
        step.move_run = action == ACTION_LOAD ? moves->load_run[dtype] : moves->store_run[dtype];
        if (action == ACTION_GATHER)
            step.gather = moves->gather[dtype];
    }
    return step;
}

/* Planes are numbered as homes first. A home is free again after the last step that reads it. */
typedef struct Allocation {
    int *last_read;          /* by plane */
    int *busy_until, *sizes; /* by home; the size of a still one is 0 */
    int home_count;
} Allocation;

static void note_reads(Allocation *allocation, const int16_t *in, int when)
{
    for (int index = 0; index < 4 && in[index] != NO_PLANE; index++)
        allocation->last_read[in[index]] = when;
}

static int find_home(Allocation *allocation, int size, int now, int until)
{
    int home = 0;
    while (home < allocation->home_count &&
           (allocation->busy_until[home] >= now || allocation->sizes[home] != size))
        home++;
    allocation->home_count += home == allocation->home_count;
    allocation->sizes[home] = size;
    allocation->busy_until[home] = until > now ? until : now;
    return home;
}

static void allocate_homes(Schedule *schedule, Allocation *allocation)
{
    for (int index = 0; index < schedule->step_count; index++)
        note_reads(allocation, schedule->steps[index].wiring.in, index);
    const int16_t *taken = schedule->intake.planes;
    if (schedule->reduction)
        note_reads(allocation, (int16_t[]){taken[0], taken[1], NO_PLANE}, schedule->step_count);
    for (int index = 0; index < schedule->step_count; index++) {
        const Step *step = &schedule->steps[index];
        for (int part = 0; part < 2 && step->wiring.out[part] != NO_PLANE; part++) {
            int plane = step->wiring.out[part];
            int until = index < schedule->uniform_count ? INT32_MAX : allocation->last_read[plane];
            schedule->homes[plane] =
                find_home(allocation, step->is_still ? 0 : step->plane_size, index, until);
        }
    }
}

/* Sizes the block to the homes, and turns each plane's home into an offset. */
static void lay_out_homes(Schedule *schedule, Allocation *allocation, int plane_count)
{
    int bytes_per_element = 0;
    for (int home = 0; home < allocation->home_count; home++)
        bytes_per_element += allocation->sizes[home];
    int fitting = PLANE_BUDGET / (int)greatest_of(bytes_per_element, 1) & -SMALLEST_BLOCK;
    schedule->block = (int)kept_between(fitting, SMALLEST_BLOCK, BLOCK_SIZE);

    int *offsets = allocation->busy_until;
    for (int home = 0; home < allocation->home_count; home++) {
        offsets[home] = (int)schedule->plane_bytes;
        /* An odd line between planes keeps them from competing for the same cache sets. */
        int size = allocation->sizes[home];
        schedule->plane_bytes += size ? (size_t)(schedule->block * size) + 64 : GROUP_SIZE * 8;
    }
    for (int plane = 0; plane < plane_count; plane++)
        schedule->homes[plane] = offsets[schedule->homes[plane]];
}

/* A plane can be made in the place of only one store, and only by a kernel that runs per tile. */
static void mark_direct_stores(Schedule *schedule)
{
    Step *steps = schedule->steps;
    schedule->first_store = schedule->step_count;
    while (schedule->first_store && steps[schedule->first_store - 1].action == ACTION_STORE)
        schedule->first_store--;
    for (int index = schedule->first_store; index < schedule->step_count; index++) {
        if (!steps[index].native)
            continue;
        int plane = steps[index].wiring.in[0];
        for (int other = schedule->uniform_count; other < index; other++) {
            const Wiring *wiring = &steps[other].wiring;
            Action action = steps[other].action;
            if ((action == ACTION_APPLY || action == ACTION_GATHER) && wiring->out[0] == plane)
                steps[index].direct = true;
            if (action == ACTION_STORE && wiring->in[0] == plane)
                steps[index].direct = false;
        }
    }
}

static void add_steps(Schedule *schedule, const Program *program, bool uniform)
{
    for (int index = 0; index < program->length; index++) {
        const Instruction *instruction = &program->code[index];
        if (instruction->action == ACTION_REDUCE)
            schedule->reduction = instruction;
        else if (instruction->uniform == uniform)
            schedule->steps[schedule->step_count++] = step_for(instruction, schedule->moves);
    }
}

static void measure_traffic(Schedule *schedule)
{
    schedule->is_pure = true;
    schedule->first_result = MAX_OPERANDS;
    for (int index = schedule->uniform_count; index < schedule->step_count; index++) {
        const Step *step = &schedule->steps[index];
        schedule->is_pure &= step->action < ACTION_CHECK;
        if (step->action == ACTION_LOAD || step->action == ACTION_STORE)
            schedule->element_sizes[step->slot] = (uint8_t)step->element_size;
        if (step->action == ACTION_STORE)
            schedule->first_result = (int)least_of(schedule->first_result, step->slot);
    }
}

const Schedule *schedule_program(Context *context, Program *program)
{
    size_t planes = (size_t)program->plane_count;
    size_t homes_at = sizeof(Schedule) + (size_t)program->length * sizeof(Step);
    Schedule *schedule = memory_allocate(context, 1, homes_at + planes * sizeof(int));
    int *work = memory_allocate(context, 3 * planes, sizeof *work);
    if (!schedule || !work) {
        free(schedule);
        free(work);
        return nullptr;
    }
    schedule->compiled.destroy = destroy_schedule;
    schedule->moves = ISA_SELECT(move_table);
    schedule->homes = (int *)((char *)schedule + homes_at);
    add_steps(schedule, program, true);
    schedule->uniform_count = schedule->step_count;
    add_steps(schedule, program, false);
    schedule_simplify(schedule);
    mark_direct_stores(schedule);
    measure_traffic(schedule);

    Allocation allocation = {work, work + planes, work + 2 * planes, 0};
    allocate_homes(schedule, &allocation);
    lay_out_homes(schedule, &allocation, program->plane_count);
    free(work);
    program->for_cpu = &schedule->compiled;
    return schedule;
}
