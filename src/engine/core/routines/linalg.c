#include "engine/core/backend.h"

#include <tgmath.h>

enum { STRIP = 16 };

#define REAL float
#define TYPED(name) name##_f32
#include "engine/core/routines/linalg_screen_template.h"

#define REAL double
#define TYPED(name) name##_f64
#include "engine/core/routines/linalg_screen_template.h"

int64_t linalg_batch_count(const RoutineCall *call)
{
    const Tensor *a = call->inputs[0];
    int64_t count = 1;
    for (int dim = 0; dim < a->rank - 2; dim++)
        count *= a->shape[dim];
    return count;
}

Defect linalg_inspect(const RoutineCall *call, int64_t matrix, int threads)
{
    bool single = dtype_to_real(call->inputs[0]->dtype) == DTYPE_FLOAT32;
    return single ? inspect_f32(call, matrix, threads) : inspect_f64(call, matrix, threads);
}

bool linalg_refuse(Context *context, const RoutineCall *call, Defect defect, int64_t matrix)
{
    static const char *const complaints[] = {
        [DEFECT_NOT_FINITE] = "holds inf or nan",
        [DEFECT_RIGHT_NOT_FINITE] = "has a right-hand side that holds inf or nan",
        [DEFECT_NOT_HERMITIAN] = "is not Hermitian; (a + a.mH) / 2 is its Hermitian part",
        [DEFECT_SINGULAR] = "is singular to working precision",
        [DEFECT_NOT_POSITIVE] = "is not positive definite",
        [DEFECT_NO_CONVERGENCE] = "defeated the iteration, which did not converge",
        [DEFECT_NO_ROOT] = "is singular and has no principal square root",
        [DEFECT_OVERFLOW] = "has a result too large for its dtype",
        [DEFECT_TOO_LARGE] = "is too large for LAPACK's 32-bit work space",
        [DEFECT_NO_MEMORY] = "needs more work space than there is memory",
        [DEFECT_NOT_REAL] = "has a negative eigenvalue; convert it to a complex dtype first",
    };
    const char *name = ((const LinalgOptions *)call->options)->name;
    const Tensor *a = call->inputs[0];
    if (a->rank == 2)
        return context_fail(context, "%s: the matrix %s", name, complaints[defect]);

    char index[MAX_RANK * 22];
    int length = 0;
    int64_t span = linalg_batch_count(call);
    for (int dim = 0; dim < a->rank - 2; dim++) {
        span /= a->shape[dim];
        length += sprintf(index + length, dim ? ", %lld" : "%lld", (long long)(matrix / span));
        matrix %= span;
    }
    return context_fail(context, "%s: matrix [%s] of the batch %s", name, index,
                        complaints[defect]);
}

static Tensor *fetch(Context *context, const RoutineCall *call, const Tensor *input)
{
    Tensor *copy = tensor_new(context, DEVICE_CPU, input->dtype, input->rank, input->shape);
    if (copy)
        backend_of(context, call->device)->transfer(context, copy, input);
    return copy;
}

bool linalg_screen(Context *context, const RoutineCall *call)
{
    int64_t count = linalg_batch_count(call);
    RoutineCall host = *call;
    Tensor *copies[2] = {};
    for (int index = 0; call->device != DEVICE_CPU && index < 2 && call->inputs[index]; index++)
        host.inputs[index] = copies[index] = fetch(context, call, call->inputs[index]);

    for (int64_t matrix = 0; matrix < count && host.inputs[0] && !context->failed; matrix++) {
        Defect defect = linalg_inspect(&host, matrix, 1);
        if (defect)
            linalg_refuse(context, call, defect, matrix);
    }
    tensor_free(copies[0]);
    tensor_free(copies[1]);
    return !context->failed;
}
