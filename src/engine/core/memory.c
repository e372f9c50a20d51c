#include "engine/core/memory.h"

#include <string.h>

PoolList pool_lists[POOL_CLASSES];

static void *checked(Context *context, void *block)
{
    if (!block)
        context_fail(context, "out of memory");
    return block;
}

void *memory_allocate(Context *context, size_t count, size_t size)
{
    return checked(context, calloc(count ? count : 1, size));
}

void *memory_resize(Context *context, void *block, size_t count, size_t size)
{
    return checked(context, reallocarray(block, count ? count : 1, size));
}

bool memory_reserve(Context *context, void *array, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    size_t grown = *capacity * 2 > needed ? *capacity * 2 : needed + 7;
    void *items;
    memcpy(&items, array, sizeof items);
    items = memory_resize(context, items, grown, size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

void *pool_take_fresh(Context *context, size_t size)
{
    size_t class = pool_class(size);
    size_t rounded = class < POOL_CLASSES ? pool_class_size(class)
                                          : (size + POOL_GRAIN - 1) / POOL_GRAIN * POOL_GRAIN;
    return checked(context, aligned_alloc(POOL_GRAIN, rounded));
}
