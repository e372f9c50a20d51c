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
typedef void Gather(const void *data, const int64_t *positions, int count, void *real, void *imag);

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

/* Combines into[i] with from[i], for the first `count` of each of `rows` rows. The rows of `into`
 * may all be the same one. */
typedef struct Rows {
    int count, rows;
    int into_pitch, from_pitch;
} Rows;

typedef void Merge(Pair into, Pair from, const Rows *rows);

typedef struct MergeTable {
    /* `into` has the lane's own type, but 64 bits for sums and products of 32-bit floats. */
    Merge *(*find)(Reduction reduction, Lane lane);
} MergeTable;

ISA_DECLARE(MergeTable, merge_table);
