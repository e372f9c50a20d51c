/* What the host tells a kernel. Each kernel takes one struct, and both compilers read it here.
 *
 * The files of this folder and of engine/math/ are embedded in the binary, for NVRTC to include. */
#pragma once

#include "engine/math/portable.h"

/* Every kernel runs in blocks of BLOCK threads, on a grid of one dimension. */
constexpr int WARP = 32;
constexpr int BLOCK = 256;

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

/* A word has a bit for each of MASK_WORD rows, and a thread moves MASK_RUN elements. */
enum { MASK_WORD = 32, MASK_RUN = 4 };

typedef struct {
    const uint8_t *mask;
    uint32_t *words;
    int64_t *ranks; /* the count of true bits, up to the end of each word */
    void *all, *chosen;
    int64_t length, count; /* of the mask, and of the elements of all rows */
    Divisor row;
} MaskArguments;

/* A block sorts SHORT_ROW places of short rows, or a tile of a long one by DIGIT_BITS of its keys.
 */
enum { SHORT_ROW = 2048, DIGIT_BITS = 8, SORT_RUN = 16, SORT_TILE = SORT_RUN * BLOCK };

/* Keys have the size of the elements, and order as unsigned integers. */
typedef struct {
    void *keys;
    uint32_t *indices; /* within the row; null if they are not wanted */
} Entries;

typedef struct {
    const void *elements; /* in the first pass, which has no `from` */
    Entries from, to;
    uint32_t *counts; /* (rows, tiles, digits): written, then read as running along the tiles */
    int64_t rows, length;
    uint64_t flip;  /* all ones to sort downward */
    uint32_t tiles; /* in a row */
    uint32_t shift; /* of the digit; a short row has 1 << shift places */
} SortArguments;

typedef struct {
    Entries entries;
    void *output;
    int64_t count, length, first;
    uint64_t flip;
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
    uint64_t *owners;        /* for each element of the base, the last value that goes there */
    const int64_t *sorted;   /* the positions, in order */
    const uint32_t *indices; /* where each of those came from */
    void *totals;            /* of each SCATTER_CHUNK of those that are all one position */
} ScatterArguments;

typedef struct {
    const void *signal, *taps;
    void *output;
    int64_t count;   /* of the outputs of all rows */
    Divisor outputs; /* in a row */
    int64_t length, start, tap_count;
    int64_t tap_pitch; /* 0 if all rows share the taps */
    int64_t repairs;   /* outputs that are finite stay */
} ConvolveArguments;

/* A batch of matrices of `side` by `side`, with `count` elements in all. */
typedef struct {
    void *elements;
    int64_t count;
    Divisor side;
    double tolerance; /* of asymmetry, where a negative one allows any; or of a pivot */
    int32_t *flags;   /* one for all, or one for each matrix */
} MatrixArguments;

typedef struct {
    MatrixArguments factors; /* LU, with the flags of the singular ones set */
    const int32_t *pivots;
    int64_t pivot_step; /* 2 if they have 64 bits */
    void *results;
    double *logarithms; /* if these are wanted, the results are signs */
    int32_t *overflows; /* one for each matrix */
} DeterminantArguments;

typedef struct {
    char **list, *first;
    int64_t count, size;
} ListArguments;
