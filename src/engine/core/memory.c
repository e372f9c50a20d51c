#include "engine/core/memory.h"

#include <string.h>

#include "engine/core/buffer.h"
#include "engine/core/pages.h"
#include "engine/core/resources.h"

enum {
    POOL_ALLOWANCE = 64 << 20, /* however low the limit, which is meant for tensors */
    GRACE = 1 << 20,           /* after a refusal, so that the prompt still works */
    BLOCK_OVERHEAD = 128,      /* the allocator's, and a node's place in the planner's tables */
};

PoolList pool_lists[POOL_CLASSES];
static size_t pool_bytes;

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

bool pool_leaves_room(Context *context, size_t more)
{
    static size_t allowance;
    if (pool_bytes <= POOL_ALLOWANCE)
        allowance = POOL_ALLOWANCE;
    if (pool_bytes <= allowance || pool_bytes + pages_in_use() + more <= resources_memory(context))
        return true;
    if (!more && !context->failed)
        allowance = pool_bytes + GRACE;
    return context_fail(context, "out of memory: the program's values have outgrown the %s allowed",
                        size_text((double)resources_memory(context)).text);
}

static size_t block_size(size_t size)
{
    size_t class = pool_class(size);
    return class < POOL_CLASSES ? pool_class_size(class)
                                : (size + POOL_GRAIN - 1) / POOL_GRAIN * POOL_GRAIN;
}

void *pool_take_fresh(Context *context, size_t size)
{
    size = block_size(size);
    pool_bytes += size + BLOCK_OVERHEAD;
    void *block = pool_leaves_room(context, 0) ? aligned_alloc(POOL_GRAIN, size) : NULL;
    if (!block)
        pool_bytes -= size + BLOCK_OVERHEAD;
    return checked(context, block);
}

void pool_give_up(void *block, size_t size)
{
    pool_bytes -= block_size(size) + BLOCK_OVERHEAD;
    free(block);
}
