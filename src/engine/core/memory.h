/* Allocation that reports its own failure. For the interpreter's thread only. */
#pragma once

#include <stdlib.h>

#include "engine/core/context.h"

/* calloc and reallocarray that fail the context and return NULL. Release with free(). */
void *memory_allocate(Context *context, size_t count, size_t size);
void *memory_resize(Context *context, void *block, size_t count, size_t size);

/* Makes room for `needed` items in a growing array, whose pointer `array` points to. */
bool memory_reserve(Context *context, void *array, size_t *capacity, size_t needed, size_t size);

/* Nodes, tensors and small buffers come and go by the million in a loop, so freed blocks wait in
 * lists by size. Blocks are aligned to a cache line and are not cleared. */
enum {
    POOL_GRAIN = 64,
    POOL_FINE_CLASSES = 64, /* one grain apart; the rest are a page apart, up to 68 KiB */
    POOL_PAGE = POOL_FINE_CLASSES * POOL_GRAIN,
    POOL_CLASSES = POOL_FINE_CLASSES + 17,
    POOL_LIST_BYTES = 256 << 10,
};

typedef struct PoolList {
    void *first;
    size_t bytes;
} PoolList;

extern PoolList pool_lists[POOL_CLASSES];

void *pool_take_fresh(Context *context, size_t size);
void pool_give_up(void *block, size_t size);

/* Whether the pool's blocks and the large buffers together leave room for `more` bytes; fails if
 * not. This is what stops a tuple or a graph that grows for ever, where the system would not refuse
 * the memory but kill the process. */
bool pool_leaves_room(Context *context, size_t more);

static inline size_t pool_class(size_t size)
{
#ifdef __SANITIZE_ADDRESS__ /* reuse would hide use after free */
    return size + POOL_CLASSES;
#else
    return size <= POOL_PAGE ? (size + POOL_GRAIN - 1) / POOL_GRAIN
                             : POOL_FINE_CLASSES + (size - 1) / POOL_PAGE;
#endif
}

static inline size_t pool_class_size(size_t class)
{
    return class <= POOL_FINE_CLASSES ? class * POOL_GRAIN
                                      : (class - POOL_FINE_CLASSES + 1) * POOL_PAGE;
}

static inline void *pool_take(Context *context, size_t size)
{
    size_t class = pool_class(size);
    if (class >= POOL_CLASSES || !pool_lists[class].first)
        return pool_take_fresh(context, size);
    void *block = pool_lists[class].first;
    pool_lists[class].first = *(void **)block;
    pool_lists[class].bytes -= pool_class_size(class);
    return block;
}

/* `size` is the one that the block was taken with. */
static inline void pool_give(void *block, size_t size)
{
    size_t class = pool_class(size);
    if (class >= POOL_CLASSES || pool_lists[class].bytes >= POOL_LIST_BYTES) {
        pool_give_up(block, size);
        return;
    }
    *(void **)block = pool_lists[class].first;
    pool_lists[class].first = block;
    pool_lists[class].bytes += pool_class_size(class);
}
