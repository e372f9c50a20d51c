/* Memory for things that are made one by one and freed together: a syntax tree, compiled code. */
#pragma once

#include "engine/core/context.h"

/* Starts as zeros. */
typedef struct Arena {
    struct ArenaBlock *block;
    size_t used;
} Arena;

/* Cleared memory, aligned for any type. Null, with the context failed, if there is none. */
void *arena_take(Context *context, Arena *arena, size_t size);

void arena_free(Arena *arena);
