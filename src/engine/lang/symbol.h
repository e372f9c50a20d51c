/* Names, each stored once, so that they compare as pointers and lead straight to what they mean.
 * A symbol lives as long as its table. */
#pragma once

#include "engine/lang/arena.h"

typedef struct Symbol {
    struct Symbol *next; /* in its bucket */
    uint32_t hash, length;
    struct Global *global;   /* the global variable of this name, once something refers to it */
    struct Binding *binding; /* while compiling: the innermost variable of this name */
    char name[];
} Symbol;

/* Starts as zeros. */
typedef struct SymbolTable {
    Symbol **buckets;
    size_t bucket_count, count;
    Arena arena;
} SymbolTable;

/* Null, with the context failed, if there is no memory. */
Symbol *symbol_intern(Context *context, SymbolTable *table, const char *name, size_t length);

void symbol_table_free(SymbolTable *table);
