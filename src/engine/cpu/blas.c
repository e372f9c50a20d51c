#include "engine/cpu/blas.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/core/headroom.h"
#include "engine/core/memory.h"
#include "engine/core/resources.h"
#include "engine/cpu/isa.h"

enum {
    CODE_SIZE = 64 << 20,   /* the library, its Fortran run time and LAPACKE */
    WORK_SPACE = 140 << 20, /* mapped for each thread and each caller; a stack is counted in */
    MOST_CALLERS = 64,      /* Debian's build keeps work spaces for twice as many */
};

Blas blas;

static Library library = {"libopenblas.so.0", "libopenblas0-openmp", BLAS_FUNCTIONS(LIBRARY_SYMBOL),
                          &blas, false};

/* Where both builds are installed the bare name gives the one with a thread pool of its own, which
 * would fight ours for the cores. */
static const char openmp_build[] = "/usr/$LIB/openblas-openmp/libopenblas.so.0";

static size_t space_needed(int threads)
{
    return CODE_SIZE + (size_t)(threads + 1) * WORK_SPACE;
}

static const char *best_kernels(void)
{
    Isa isa = isa_current();
    return isa == ISA_AVX512 ? "SkylakeX" : isa == ISA_AVX2 ? "Haswell" : nullptr;
}

/* OpenBLAS takes its settings from the environment as it loads. The programs that we start must
 * not inherit them, so it is shown a longer environment for that moment. The first entry of a name
 * wins: our threads go before the user's, and our kernels after. */
static bool load(Context *context, int threads)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **own = environ, **shown = memory_allocate(context, count + 4, sizeof *shown);
    if (!shown)
        return false;
    char openmp[40], pthreads[40], kernels[40];
    snprintf(shown[0] = openmp, sizeof openmp, "OMP_NUM_THREADS=%d", threads);
    snprintf(shown[1] = pthreads, sizeof pthreads, "OPENBLAS_NUM_THREADS=%d", threads);
    for (size_t index = 0; index < count; index++)
        shown[2 + index] = own[index];
    if (best_kernels())
        snprintf(shown[2 + count] = kernels, sizeof kernels, "OPENBLAS_CORETYPE=%s",
                 best_kernels());

    environ = shown;
    dlopen(openmp_build, RTLD_LAZY | RTLD_LOCAL); /* if it is there, the bare name now finds it */
    bool loaded = library_open(context, &library);
    environ = own;
    free(shown);
    return loaded;
}

bool blas_open(Context *context)
{
    if (library.is_open)
        return true;
    int threads = resources_threads(context, INFINITY);
    while (threads > 1 && !headroom_exists(space_needed(threads)))
        threads /= 2;
    if (!headroom_require(context, space_needed(threads), "OpenBLAS") || !load(context, threads))
        return false;
    blas.openblas_set_num_threads(threads);

    /* The first call maps the caller's work space, so make it while there is room. */
    double one = 1, square;
    blas.cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, 1, 1, 1, &one, 1, 0, &square, 1);
    return true;
}

int blas_callers(int wanted)
{
    if (wanted == 1 || blas.openblas_get_parallel() != OPENBLAS_OPENMP || headroom_is_limited())
        return 1;
    return wanted < MOST_CALLERS ? wanted : MOST_CALLERS;
}
