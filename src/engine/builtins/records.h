/* Making records: those that load() and finfo() give, and save() takes. None on failure. */
#pragma once

#include "engine/eval/value.h"
#include "engine/io/source.h"

/* Members are read when asked for, with the options applied to each. */
Value record_of_archive(Context *context, Archive *archive, const ReadOptions *options);

/* From the (name, value) pairs of a "**" parameter. */
Value record_of_pairs(Context *context, const Tuple *pairs);

Value record_of_values(Context *context, const char *const *keys, const Value *values, int count);

Node *archive_read_key(Graph *graph, Archive *archive, const char *key, const ReadOptions *options);
