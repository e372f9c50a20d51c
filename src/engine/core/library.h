/* Opens a heavy shared library on first use, so that programs that do not need it start at once.
 *
 * Its functions are typed from its real header:
 *
 *     #define BLAS_FUNCTIONS(X) X(cblas_sgemm) X(cblas_dgemm)
 *     static struct { BLAS_FUNCTIONS(LIBRARY_FIELD) } blas;
 *     static Library library = {"libopenblas.so.0", "libopenblas0-openmp",
 *                               BLAS_FUNCTIONS(LIBRARY_SYMBOL), &blas, false};
 *
 *     if (library_open(context, &library))
 *         blas.cblas_dgemm(...);
 */
#pragma once

#include "engine/core/context.h"

#define LIBRARY_FIELD(name) typeof(name) *name;

/* Two levels, so that a name that is itself a macro (cuMemAlloc) is looked up as it expands. */
#define LIBRARY_QUOTE(name) #name "\0"
#define LIBRARY_SYMBOL(name) LIBRARY_QUOTE(name)

typedef struct Library {
    const char *file;
    const char *package; /* what to install, for the error message */
    const char *symbols; /* each ends in '\0'; an empty one ends the list */
    void *functions;     /* one pointer for each symbol, in order */
    bool is_open;
} Library;

bool library_open(Context *context, Library *library);
