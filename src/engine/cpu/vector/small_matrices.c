#include "engine/cpu/linalg/small.h"

#include <float.h>
#include <tgmath.h>

#include "engine/cpu/linalg/taylor.h"
#include "engine/cpu/vector/transpose.h"

enum { SMALL_AREA = SMALL_SIDE * SMALL_SIDE, TINY_AREA = TINY_SIDE * TINY_SIDE };

#define LINALG_TEMPLATE "engine/cpu/vector/small_matrices_template.h"
#include "engine/cpu/linalg/each_dtype.h"

static SmallKernel *find(Dtype dtype, Routine routine)
{
    return FOR_DTYPE(kernels, dtype)[routine];
}

const SmallKernels ISA_NAME(small_matrix_kernels) = {VECTOR_SIZE, find};
