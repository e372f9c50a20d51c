/* The words that Tab can offer, chosen by what stands before them. */
#pragma once

#include "engine/engine.h"

typedef struct Completions {
    char **at; /* the array and its strings are from malloc */
    size_t count, capacity;
    int suffix; /* to follow a word that is the only one, or 0 */
} Completions;

/* `word` is what has been typed so far, from `start` in `line`. Short of memory, finds fewer. */
Completions completions_find(Engine *engine, const char *line, int start, const char *word);
