/* Threads first count their stretches of a mask, to learn where each begins among the packed rows.
 * An update may be in a variable's own memory, so the work runs to its end once begun. */
#include "engine/cpu/indexing/mask.h"

#include "engine/core/resources.h"
#include "engine/cpu/indexing/indexing.h"

/* More stretches than threads, as the true elements tend to lie together. */
enum { MOST_STRETCHES = 256 };

static void run(Context *context, const MaskJob *job, const Tensor *packed)
{
    const MaskKernels *kernels = ISA_SELECT(mask_kernels);
    int threads =
        resources_threads(context, (double)job->length / 16 + (double)tensor_bytes(packed) / 8);
    if (threads == 1) {
        kernels->move(job, 0, job->length, 0);
        return;
    }
    int64_t size = pieces_of(job->length, MOST_STRETCHES * WORD_BITS) * WORD_BITS;
    int64_t stretches = pieces_of(job->length, size);
    int64_t before[MOST_STRETCHES + 1] = {};
#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(static)
        for (int64_t index = 0; index < stretches; index++)
            before[index + 1] =
                kernels->count(job->mask, index * size, least_of((index + 1) * size, job->length));
#pragma omp single
        for (int64_t index = 0; index < stretches; index++)
            before[index + 1] += before[index];
#pragma omp for schedule(dynamic, 4) nowait
        for (int64_t index = 0; index < stretches; index++)
            if (before[index + 1] > before[index])
                kernels->move(job, index * size, least_of((index + 1) * size, job->length),
                              before[index]);
    }
}

static MaskJob job_for(Direction direction, const Tensor *mask, const Tensor *whole,
                       const Tensor *packed)
{
    return (MaskJob){tensor_data(mask),   mask->count,
                     direction,           whole ? tensor_data(whole) : nullptr,
                     tensor_data(packed), whole ? tensor_bytes(whole) / (size_t)mask->count : 0};
}

bool cpu_mask_count(Context *, const RoutineCall *call)
{
    const Tensor *mask = call->inputs[0];
    *(int64_t *)tensor_data(call->outputs[0]) =
        ISA_SELECT(mask_kernels)->count(tensor_data(mask), 0, mask->count);
    return true;
}

bool cpu_mask_select(Context *context, const RoutineCall *call)
{
    const Tensor *whole = call->inputs[1], *packed = call->outputs[0];
    MaskJob job = job_for(whole ? PACK : LIST_POSITIONS, call->inputs[0], whole, packed);
    run(context, &job, packed);
    return true;
}

bool cpu_mask_update(Context *context, const RoutineCall *call)
{
    MaskJob job = job_for(UNPACK, call->inputs[1], call->outputs[0], call->inputs[2]);
    run(context, &job, call->inputs[2]);
    return true;
}
