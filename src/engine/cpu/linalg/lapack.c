#include "engine/cpu/linalg/lapack.h"

#include <dlfcn.h>

Lapack lapack;

static Library library = {"liblapacke.so.3", "liblapacke", LAPACK_FUNCTIONS(LIBRARY_SYMBOL),
                          &lapack, false};

bool lapack_is_open(void)
{
    return library.is_open;
}

bool lapack_open(Context *context)
{
    if (library.is_open)
        return true;
    if (!blas_open(context))
        return false;
    /* LAPACKE links to whichever LAPACK the system prefers. Global symbols are found first. */
    dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    if (!library_open(context, &library))
        return false;
    lapack.LAPACKE_set_nancheck(0); /* every matrix has been inspected already */
    return true;
}
