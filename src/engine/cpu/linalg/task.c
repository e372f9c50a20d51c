#include "engine/cpu/linalg/task.h"

#include <assert.h>

Task task_new(Context *context, const RoutineCall *call, int threads)
{
    const Tensor *a = call->inputs[0], *b = call->inputs[1];
    return (Task){context,
                  call,
                  call->options,
                  threads,
                  .m = (int)a->shape[a->rank - 2],
                  .n = (int)a->shape[a->rank - 1],
                  .r = b ? (int)b->shape[b->rank - 1] : 0};
}

static void *member(const Tensor *tensor, int batch_rank, int64_t matrix)
{
    if (!tensor)
        return nullptr;
    for (int dim = batch_rank; dim < tensor->rank; dim++)
        matrix *= tensor->shape[dim];
    return (char *)tensor_data(tensor) + matrix * dtype_size(tensor->dtype);
}

Defect task_run(Task *task, TaskFunction *function, int64_t matrix)
{
    const RoutineCall *call = task->call;
    int batch_rank = call->inputs[0]->rank - 2;
    task->a = member(call->inputs[0], batch_rank, matrix);
    task->b = member(call->inputs[1], batch_rank, matrix);
    for (int index = 0; index < MAX_ROUTINE_OUTPUTS; index++)
        task->out[index] = member(call->outputs[index], batch_rank, matrix);
    task->taken = 0;
    Defect defect = linalg_inspect(call, matrix, task->threads);
    return defect ? defect : function(task);
}

void *task_scratch(Task *task, int64_t count, size_t size)
{
    assert(task->taken < MAX_SCRATCH);
    Buffer **slot = &task->scratch[task->taken++];
    if (!*slot || (*slot)->size < (size_t)count * size) {
        /* The allocator is for one thread at a time, and only tasks are running. */
#pragma omp critical(task_scratch)
        {
            buffer_release(*slot);
            *slot = buffer_allocate(task->context, (size_t)count * size);
        }
    }
    return *slot ? (*slot)->data : nullptr;
}

void task_destroy(Task *task)
{
    for (int index = 0; index < MAX_SCRATCH; index++)
        if (task->scratch[index]) {
#pragma omp critical(task_scratch)
            buffer_release(task->scratch[index]);
        }
}
