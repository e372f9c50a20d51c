/* What the host tells a kernel. Each kernel takes one struct, and both compilers read it here.
 *
 * The files of this folder and of engine/math/ are embedded in the binary, for NVRTC to include. */
#pragma once

#include "engine/math/portable.h"

/* Every kernel runs in blocks of BLOCK threads, on a grid of one dimension. */
enum { WARP = 32, BLOCK = 256 };

/* For any n below 2^63, n / value is (the high half of n * multiplier, plus n) >> shift. */
typedef struct {
    uint64_t value, multiplier;
    int64_t shift;
} Divisor;

/* The threads of a block that share a result: those whose numbers differ only in the bits from
 * `first` up to `first * size`. Both are powers of two. */
typedef struct {
    uint32_t first, size;
} Team;

/* A fused program's elements come in packs, short runs along the innermost axis. The kept axes
 * number the packs of results, and the reduced ones the packs that go into each. */
typedef struct {
    int64_t kept, reduced;
    int32_t kept_rank, reduced_rank;
    int64_t columns;     /* the length of the innermost axis, which cuts packs short */
    int64_t column_step; /* along it, between the elements of a pack */
    int64_t dense;       /* this many packs follow each other in every operand, each one access */
    int32_t *fault;

    Team team;
    uint32_t splits;    /* how many blocks share a result; each leaves a partial total */
    uint32_t folds;     /* the innermost axis is reduced, so a pack gives one result */
    uint64_t finishing; /* the terms are the partial totals of an earlier launch */
    void *partials;
} Geometry;

typedef struct {
    char *data;
    int64_t origin;
    int64_t step; /* between the elements of a pack */
    int64_t wide; /* every whole pack is dense and aligned, and so is one access */
} Slot;

/* A block of (outer, length, inner) elements, scanned along the middle in chunks. A thread takes
 * SCAN_RUN neighbours at a time. */
enum { SCAN_RUN = 4 };

typedef struct {
    const void *input;
    void *output; /* Null to find only the chunks' totals */
    void *totals; /* (outer, chunks, inner): written, or with an output read as running totals */
    int64_t outer, length, inner;
    int64_t chunks, chunk_length;
    Team team;
    int64_t wide; /* as in a Slot */
} ScanArguments;

typedef struct {
    const bool *mask;
    const int64_t *ranks; /* the running count of true elements */
    void *all, *chosen;
    int64_t count; /* of the elements of all rows */
    Divisor row;
} MaskArguments;

/* Keys order as unsigned integers. A thread sorts or merges SORT_RUN entries. */
enum { SORT_RUN = 8 };

typedef struct __attribute__((aligned(16))) {
    uint64_t key;
    int64_t index;
} Entry;

typedef struct {
    const void *elements;
    const Entry *from;
    Entry *to;
    int64_t count, length; /* of the threads that have work, and of a row */
    Divisor runs;          /* in a row */
    int64_t merged;        /* the length of the stretches that are in order so far */
    uint64_t flip;         /* all ones to sort downward */
} SortArguments;

typedef struct {
    const void *elements; /* Null for indices */
    const Entry *entries;
    void *output;
    int64_t count, length, first;
    Divisor stretch;
} StretchArguments;

typedef struct {
    const void *sorted, *values;
    int64_t *output;
    int64_t count, length, right;
    Divisor values_in_row;
} SearchArguments;

enum { SCATTER_CHUNK = 512 };

typedef struct {
    void *base;
    const int64_t *positions;
    const void *values;
    int64_t count, value_step;
    uint64_t *owners;     /* for each element of the base, the last value that goes there */
    const Entry *entries; /* the positions, in order */
    void *totals;         /* of each SCATTER_CHUNK entries that have one position */
} ScatterArguments;

/* A batch of matrices of `side` by `side`, with `count` elements in all. */
typedef struct {
    void *elements;
    int64_t count;
    Divisor side;
    double tolerance; /* of asymmetry, where a negative one allows any; or of a pivot */
    int32_t *flags;   /* one for all, or one for each matrix */
} MatrixArguments;

typedef struct {
    char **list, *first;
    int64_t count, size;
} ListArguments;
