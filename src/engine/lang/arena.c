#include "engine/lang/arena.h"

#include <string.h>

#include "engine/core/memory.h"

enum { FIRST_BLOCK = 1024, LARGEST_BLOCK = 1 << 20 };

typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
} ArenaBlock;

static bool grow(Context *context, Arena *arena, size_t needed)
{
    size_t size = !arena->block                        ? FIRST_BLOCK
                  : arena->block->size < LARGEST_BLOCK ? 2 * arena->block->size
                                                       : LARGEST_BLOCK;
    if (size < needed)
        size = needed;
    ArenaBlock *block = memory_resize(context, nullptr, 1, sizeof *block + size);
    if (!block)
        return false;
    *block = (ArenaBlock){arena->block, size};
    *arena = (Arena){block, 0};
    return true;
}

void *arena_take(Context *context, Arena *arena, size_t size)
{
    size = (size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    if ((!arena->block || arena->block->size - arena->used < size) && !grow(context, arena, size))
        return nullptr;
    arena->used += size;
    return memset(arena->block->bytes + arena->used - size, 0, size);
}

void arena_free(Arena *arena)
{
    while (arena->block) {
        ArenaBlock *block = arena->block;
        arena->block = block->previous;
        free(block);
    }
}
