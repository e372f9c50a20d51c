/* NumPy's .npy, versions 1 to 3, as a file of its own and as a member of an .npz.
 *
 * Arrays may follow one another, as np.save() on an open file leaves them and as --each writes them
 * to a pipe, where the number of rows cannot be filled in afterwards. They read as one, joined
 * along the first dimension. */
#pragma once

#include "engine/io/format.h"
#include "engine/io/input.h"

typedef struct NpyHeader {
    size_t length;
    char bytes[MAX_RANK * 22 + 256];
} NpyHeader;

/* Converts what NumPy lacks to the next wider dtype. */
Node *npy_widen(Graph *graph, Node *tensor);

/* Its length does not depend on the first size. */
NpyHeader npy_header(Dtype dtype, int rank, const int64_t *shape);

/* Reads to the end of the input. */
Node *npy_read(Graph *graph, Input *input);
