/* Allocation that reports its own failure. For the interpreter's thread only. */
#pragma once

#include <stdlib.h>

#include "engine/core/context.h"

/* calloc and reallocarray that fail the context and return null. Release with free(). */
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
};

typedef struct PoolList {
    void *first;
    int room;    /* for more blocks */
    int granted; /* all the room that it was given: a block for each fresh one, up to a limit */
} PoolList;

extern PoolList pool_lists[POOL_CLASSES + 1]; /* the last, for larger blocks, has no room */

void *pool_take_fresh(Context *context, size_t size);
void pool_give_up(void *block, size_t size);

/* Whether the pool's blocks and the large buffers together leave room for `more` bytes; fails if
 * not. This is what stops a tuple or a graph that grows for ever, where the system would not refuse
 * the memory but kill the process. */
bool pool_leaves_room(Context *context, size_t more);

static inline size_t pool_class(size_t size)
{
#ifdef __SANITIZE_ADDRESS__ /* reuse would hide use after free */
    (void)size;
    return POOL_CLASSES;
#else
    if (__builtin_expect(size <= POOL_PAGE, true))
        return (size + POOL_GRAIN - 1) / POOL_GRAIN;
    size_t class = POOL_FINE_CLASSES + (size - 1) / POOL_PAGE;
    return class < POOL_CLASSES ? class : POOL_CLASSES;
#endif
}

static inline void *pool_take(Context *context, size_t size)
{
    PoolList *list = &pool_lists[pool_class(size)];
    void *block = list->first;
    if (!block)
        return pool_take_fresh(context, size);
    list->first = *(void **)block;
    list->room++;
    return block;
}

/* `size` is the one that the block was taken with. */
static inline void pool_give(void *block, size_t size)
{
    PoolList *list = &pool_lists[pool_class(size)];
    if (!list->room) {
        pool_give_up(block, size);
        return;
    }
    *(void **)block = list->first;
    list->first = block;
    list->room--;
}
