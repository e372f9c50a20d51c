#include "engine/cpu/cpu.h"
#include "engine/cpu/executor/executor.h"

static Buffer *allocate(Context *context, Device, size_t size)
{
    return buffer_allocate(context, size);
}

static RoutineFunction *find_routine(const RoutineCall *call)
{
    static const RoutineRow *const tables[] = {cpu_indexing_routines, cpu_product_routines,
                                               cpu_linalg_routines, cpu_signal_routines};
    static RoutineFunction *functions[ROUTINE_COUNT];
    for (int table = 0; !functions[call->routine] && table < COUNT_OF(tables); table++)
        for (const RoutineRow *row = tables[table]; row->function; row++)
            functions[row->routine] = row->function;
    return functions[call->routine];
}

static Constant apply(ScalarOp op, Lane lane, const Constant operands[2])
{
    static const Wiring wiring = {{0, 1}, {2}};
    static Constant left[GROUP_SIZE], right[GROUP_SIZE], result[GROUP_SIZE];
    left[0] = operands[0];
    right[0] = operands[1];
    ISA_SELECT(kernel_table)->find(op, lane)((void *[]){left, right, result}, &wiring, 1);
    return result[0];
}

const Backend cpu_backend = {
    .allocate = allocate,
    .launch = executor_launch,
    .find_routine = find_routine,
    .apply = apply,
};
