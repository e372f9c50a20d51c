#include "engine/core/memory.h"

#include <string.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include "engine/core/buffer.h"
#include "engine/core/pages.h"
#include "engine/core/resources.h"

enum {
    LIST_BYTES = 256 << 10,
    ALWAYS_AVAILABLE = 8 << 20,
    BEYOND_LIMIT = 256 << 20,
    GRACE = 1 << 20,      /* after a refusal, so that the prompt still works */
    BLOCK_OVERHEAD = 128, /* the allocator's, and a node's place in the planner's tables */
};

PoolList pool_lists[POOL_CLASSES + 1];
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

/* The user's limit is meant for tensors, so other values have room beyond it. */
static size_t overall_limit(Context *context)
{
    static size_t system;
    if (!system)
        system = resources_system_memory();
    size_t limit = resources_memory(context);
    return limit >= system ? limit : system - limit < BEYOND_LIMIT ? system : limit + BEYOND_LIMIT;
}

bool pool_leaves_room(Context *context, size_t more)
{
    static size_t allowance;
    if (pool_bytes <= ALWAYS_AVAILABLE)
        allowance = ALWAYS_AVAILABLE;
    if (pool_bytes <= allowance)
        return true;
    if (pool_bytes + pages_in_use() + more <= overall_limit(context))
        return !context_interrupted(context); /* spares each loop that builds nodes the polling */
    if (!more && !context->failed)
        allowance = pool_bytes + GRACE;
    return context_fail(context, "out of memory: the program's values have outgrown the %s allowed",
                        size_text((double)overall_limit(context)).text);
}

static size_t block_size(size_t size)
{
    size_t class = pool_class(size);
    size_t grain = class > POOL_FINE_CLASSES && class < POOL_CLASSES ? POOL_PAGE : POOL_GRAIN;
    return (size + grain - 1) / grain * grain;
}

static void grant_room(size_t class, size_t size)
{
    PoolList *list = &pool_lists[class];
    if (class < POOL_CLASSES && (size_t)list->granted * size < LIST_BYTES) {
        list->granted++;
        list->room++;
    }
}

void *pool_take_fresh(Context *context, size_t size)
{
    size_t rounded = block_size(size);
    grant_room(pool_class(size), rounded);
    pool_bytes += rounded + BLOCK_OVERHEAD;
    char *block = pool_leaves_room(context, 0) ? aligned_alloc(POOL_GRAIN, rounded) : nullptr;
    if (!block)
        pool_bytes -= rounded + BLOCK_OVERHEAD;
#ifdef __SANITIZE_ADDRESS__ /* the rounding would hide a small overrun */
    if (block)
        ASAN_POISON_MEMORY_REGION(block + size, rounded - size);
#endif
    return checked(context, block);
}

void pool_give_up(void *block, size_t size)
{
    pool_bytes -= block_size(size) + BLOCK_OVERHEAD;
    free(block);
}
