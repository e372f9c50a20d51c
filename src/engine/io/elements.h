/* The bodies of the binary formats: elements packed one after another. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/io/input.h"
#include "engine/io/output.h"

/* Elements as a file holds them. */
typedef struct Encoding {
    Dtype dtype;
    bool big_endian;
    bool column_major;
} Encoding;

/* In bytes; -1 if a size is negative, or those other than 0 have no product in 64 bits. */
int64_t elements_size(Dtype dtype, int rank, const int64_t *shape);

/* The next elements of the input. It is an error if they are not all there. */
Node *elements_read(Graph *graph, Input *input, Encoding encoding, const Dims *shape);

/* The same with shape->at[0] as a limit, which it lowers to the whole rows that there are. */
Node *elements_read_up_to(Graph *graph, Input *input, Encoding encoding, Dims *shape);

/* Row-major and little-endian, block by block. */
bool elements_write(Graph *graph, Output *output, Node *tensor);
