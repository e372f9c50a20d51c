#include "engine/lang/symbol.h"

#include <string.h>

#include "engine/core/memory.h"

/* FNV-1a. */
static uint32_t hash_of(const char *name, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t index = 0; index < length; index++)
        hash = (hash ^ (uint8_t)name[index]) * 16777619U;
    return hash;
}

static void insert(Symbol **buckets, size_t bucket_count, Symbol *symbol)
{
    Symbol **bucket = &buckets[symbol->hash & (bucket_count - 1)];
    symbol->next = *bucket;
    *bucket = symbol;
}

static bool grow(Context *context, SymbolTable *table)
{
    size_t bucket_count = table->bucket_count ? 4 * table->bucket_count : 64;
    Symbol **buckets = memory_allocate(context, bucket_count, sizeof *buckets);
    if (!buckets)
        return false;
    for (size_t index = 0; index < table->bucket_count; index++)
        for (Symbol *symbol = table->buckets[index], *next; symbol; symbol = next) {
            next = symbol->next;
            insert(buckets, bucket_count, symbol);
        }
    free(table->buckets);
    table->buckets = buckets;
    table->bucket_count = bucket_count;
    return true;
}

Symbol *symbol_intern(Context *context, SymbolTable *table, const char *name, size_t length)
{
    if (table->count == table->bucket_count && !grow(context, table))
        return nullptr;
    uint32_t hash = hash_of(name, length);
    Symbol *symbol = table->buckets[hash & (table->bucket_count - 1)];
    for (; symbol; symbol = symbol->next)
        if (symbol->hash == hash && symbol->length == length &&
            memcmp(symbol->name, name, length) == 0)
            return symbol;

    symbol = arena_take(context, &table->arena, sizeof *symbol + length + 1);
    if (!symbol)
        return nullptr;
    symbol->hash = hash;
    symbol->length = length;
    memcpy(symbol->name, name, length);
    insert(table->buckets, table->bucket_count, symbol);
    table->count++;
    return symbol;
}

void symbol_table_free(SymbolTable *table)
{
    free(table->buckets);
    arena_free(&table->arena);
}
