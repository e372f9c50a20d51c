/* NumPy's indexing, for reading and for writing. */
#pragma once

#include "engine/graph/node.h"

typedef enum IndexKind {
    INDEX_INTEGER, /* in `start` */
    INDEX_SLICE,
    INDEX_NEW_AXIS,
    INDEX_ELLIPSIS,
    INDEX_TENSOR, /* integers or a mask */
    INDEX_NAME,   /* a column of a table */
    INDEX_REAL,   /* .real and .imag, alone in their subscript */
    INDEX_IMAG,
} IndexKind;

typedef struct Index {
    IndexKind kind;
    bool has_start, has_stop;
    int64_t start, stop, step; /* the step of a slice is not 0 */
    Node *tensor;
    const char *name;
} Index;

/* What a slice chooses of `size` items: as a range, and how many those are. */
typedef struct Span {
    int64_t start, stop, count;
} Span;

Span slice_span(const Index *slice, int64_t size);

/* What stands between one pair of brackets. */
typedef struct Subscript {
    int count;
    const Index *items;
} Subscript;

Node *node_index(Graph *graph, Node *x, const Subscript *subscript);

/* The tensor that x is after `x[path[0]][path[1]]... = value`. A value of a higher category than
 * x is an error. */
Node *node_assign(Graph *graph, Node *x, const Subscript *path, int depth, Node *value);
