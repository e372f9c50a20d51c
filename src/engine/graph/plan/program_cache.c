#include <string.h>

#include "engine/core/memory.h"
#include "engine/graph/plan/term.h"

typedef struct CachedProgram {
    Program *program;
    int count;
    uint64_t words[];
} CachedProgram;

static_assert(sizeof(Term) == sizeof(uint64_t), "terms are hashed and compared as words");

static uint64_t word_of(const Term *term)
{
    uint64_t word;
    memcpy(&word, term, sizeof word);
    return word;
}

static bool matches(const CachedProgram *cached, const Term *terms, int count)
{
    bool same = cached->count == count;
    for (int index = 0; same && index < count; index++)
        same = cached->words[index] == word_of(&terms[index]);
    return same;
}

static void discard(CachedProgram *cached)
{
    if (cached)
        program_free(cached->program);
    free(cached);
}

static Program *add(Context *context, CachedProgram **set, const Term *terms, int count)
{
    size_t size = (size_t)count * sizeof *terms;
    CachedProgram *cached = memory_allocate(context, 1, sizeof *cached + size);
    if (!cached || !(cached->program = program_lower(context, terms, count))) {
        free(cached);
        return nullptr;
    }
    cached->count = count;
    memcpy(cached->words, terms, size);
    discard(set[CACHE_WAYS - 1]);
    memmove(set + 1, set, (CACHE_WAYS - 1) * sizeof *set);
    set[0] = cached;
    return cached->program;
}

Program *program_cache_find(Context *context, ProgramCache *cache, const Term *terms, int count)
{
    uint64_t hash = 0;
    for (int index = 0; index < count; index++)
        hash = ((hash >> 29) + hash + word_of(&terms[index])) * 0x9e3779b97f4a7c15;
    CachedProgram **set = cache->sets[(hash >> 48) % CACHE_SETS];
    for (int way = 0; way < CACHE_WAYS && set[way]; way++)
        if (matches(set[way], terms, count))
            return set[way]->program;
    return add(context, set, terms, count);
}

void program_cache_clear(ProgramCache *cache)
{
    for (int set = 0; set < CACHE_SETS; set++)
        for (int way = 0; way < CACHE_WAYS; way++)
            discard(cache->sets[set][way]);
}
