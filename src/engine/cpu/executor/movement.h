/* The loops that move blocks between tensors and planes, and that combine planes for reductions.
 * Loads widen and split complex elements, and pad their planes; stores narrow and join them. */
#pragma once

#include "engine/core/program.h"
#include "engine/cpu/kernel.h"

/* A rectangle of a tensor. Its planes hold it row after row, with no gaps. */
typedef struct Tile {
    char *data;
    int rows, width;
    int64_t row_stride, stride; /* in elements */
} Tile;

/* The second plane is the imaginary part, or the positions of an argmax, or unused. */
typedef struct Pair {
    void *first, *second;
} Pair;

typedef void Move(const Tile *tile, void *real, void *imag);
typedef void MoveRun(void *data, int count, void *real, void *imag);

/* Loads each element from its place in `bases`, moved on by its int64 in `offsets`. */
typedef void Gather(const Tile *bases, const Tile *offsets, void *real, void *imag);

typedef struct MoveTable {
    Move *load[DTYPE_COUNT], *store[DTYPE_COUNT];
    MoveRun *load_run[DTYPE_COUNT], *store_run[DTYPE_COUNT]; /* the usual tile: one packed row */
    Gather *gather[DTYPE_COUNT];

    /* Like a load from a tensor whose elements are their own offsets from `origin`. */
    void (*enumerate)(const Tile *tile, int64_t origin, int64_t *plane);

    /* Sets `count` elements of `size` bytes, and the rest of their last group, to `value`. */
    void (*fill)(void *plane, const Constant *value, int size, int count);

    /* A copy that bypasses the caches. Call finish_streaming() before others read the target. */
    void (*stream)(void *target, const void *source, size_t size);
    void (*finish_streaming)(void);
} MoveTable;

ISA_DECLARE(MoveTable, move_table);

/* Packed lines that begin `pitch` elements apart. */
typedef struct Lines {
    Pair start;
    int count, length;
    int64_t pitch;
    /* For an argmax: the first element's position, and the steps to the next line and element. */
    int64_t position, line_step, step;
    bool are_rivals; /* for one argmax, so that `along` need use only the first total */
    int64_t ahead;   /* bytes from each element to one that is worth fetching now */
} Lines;

enum {
    STRANDS = 32,           /* lines this long are combined in registers, as so many strands */
    LARGEST_TILE = 1 << 13, /* elements, where no plane has to hold them */
};

/* `totals` have the lane's own type, but 64 bits for sums and products. Those of an argmax have
 * their positions as a second plane. */
typedef void Merge(Pair totals, const Lines *lines);

typedef struct Merges {
    Merge *across; /* total i takes in element i of every line */
    Merge *along;  /* total i takes in all of line i */
    Merge *join;   /* like `across`, for one line of other totals */
} Merges;

typedef struct MergeTable {
    Merges (*find)(Reduction reduction, Lane lane);
    Merges (*find_squares)(Lane lane); /* their sum, for a floating lane */
} MergeTable;

ISA_DECLARE(MergeTable, merge_table);
