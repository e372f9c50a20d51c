/* The routines for one matrix of any size, on LAPACK and BLAS.
 *
 * A row-major matrix is its own transpose to LAPACK. Where the transposed problem gives the same
 * answer it is solved as it lies; otherwise the copy that LAPACK will overwrite is transposed as it
 * is made. Arrays of `columns` are column-major, and so is all that the helpers take. */
#include <float.h>
#include <string.h>
#include <tgmath.h>

#include "engine/core/memory.h"
#include "engine/cpu/linalg/lapack.h"
#include "engine/cpu/linalg/small.h"
#include "engine/cpu/linalg/task.h"
#include "engine/cpu/linalg/taylor.h"
#include "engine/cpu/matrices.h"

#define LIBRARY_NAME_NOW(library, letter, name) library##letter##name
#define LIBRARY_NAME(library, letter, name) LIBRARY_NAME_NOW(library, letter, name)
#define LAPACK(name, ...) lapack.LIBRARY_NAME(LAPACKE_, LETTER, name)(LAPACK_COL_MAJOR, __VA_ARGS__)
#define BLAS(name) blas.LIBRARY_NAME(cblas_, LETTER, name)

/* The widest block of reflectors that LAPACK's routines ask work space for. */
enum { PANEL = 64 };

static long double squared(long double x)
{
    return x * x;
}

/* What LAPACK's `info` means, where a positive one means `if_positive`. */
static Defect verdict(int info, Defect if_positive)
{
    return info > 0 ? if_positive : info < 0 ? DEFECT_NO_MEMORY : DEFECT_NONE;
}

/* A column of a matrix, and the power of two that brings its largest element near 1. */
typedef struct Column {
    int index, exponent;
} Column;

static int compare_largest_first(const void *left, const void *right)
{
    const Column *one = left, *other = right;
    return one->exponent != other->exponent ? other->exponent - one->exponent
                                            : one->index - other->index;
}

#define LINALG_TEMPLATE "engine/cpu/linalg/dense_template.h"
#include "engine/cpu/linalg/each_dtype.h"

TaskFunction *task_function(Dtype dtype, Routine routine)
{
    return FOR_DTYPE(functions, dtype)[routine];
}
