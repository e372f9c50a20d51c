/* What for, len(), unpacking and * have in common. */
#include "engine/core/memory.h"
#include "engine/eval/operators.h"

static int64_t range_length(const Value *range)
{
    __int128 span = (__int128)range->range.stop - range->range.start, step = range->range.step;
    __int128 length = step == 1 ? span : (span + step + (step > 0 ? -1 : 1)) / step;
    return length < 0 ? 0 : length > INT64_MAX ? INT64_MAX : (int64_t)length;
}

static int64_t character_count(String *string)
{
    if (string->characters < 0)
        string->characters = (int64_t)utf8_count(string->text, string->length);
    return string->characters;
}

static int64_t shortest_length(Context *context, const Tuple *sequences)
{
    int64_t shortest = sequences->count ? INT64_MAX : 0;
    for (int64_t index = 0; index < sequences->count; index++) {
        int64_t length = sequence_length(context, &sequences->items[index]);
        shortest = length < shortest ? length : shortest;
    }
    return shortest;
}

int64_t sequence_length(Context *context, const Value *sequence)
{
    switch (sequence->kind) {
    case VALUE_RANGE: return range_length(sequence);
    case VALUE_STRING: return character_count(sequence->string);
    case VALUE_TUPLE: return sequence->tuple->count;
    case VALUE_RECORD: return sequence->record->keys->count;
    case VALUE_ZIP: return shortest_length(context, sequence->tuple);
    default: break;
    }
    if (sequence->kind == VALUE_TENSOR && sequence->tensor->rank > 0)
        return sequence->tensor->shape[0];
    context_fail(context, "%s has no items",
                 sequence->kind == VALUE_TENSOR ? "a zero-dimensional tensor"
                                                : value_kind_name(*sequence));
    return -1;
}

/* Where each character starts, and then where the last one ends. Null on failure. */
static size_t *find_starts(Context *context, String *string)
{
    size_t *starts = memory_resize(context, nullptr, character_count(string) + 1, sizeof *starts);
    for (size_t at = 0, found = 0; starts && at <= string->length; at++)
        if (!utf8_is_continuation(string->text[at]))
            starts[found++] = at;
    return starts;
}

static Value character_at(Context *context, String *string, int64_t index)
{
    if (character_count(string) == (int64_t)string->length)
        return value_string(context, string->text + index, 1);
    if (!string->starts && !(string->starts = find_starts(context, string)))
        return value_none();
    const size_t *start = &string->starts[index];
    return value_string(context, string->text + start[0], start[1] - start[0]);
}

static Value zip_item(Graph *graph, const Tuple *sequences, int64_t index)
{
    Value items = value_tuple(graph->context, nullptr, sequences->count);
    for (int64_t which = 0; which < sequences->count && !graph_failed(graph); which++)
        items.tuple->items[which] =
            value_retain(sequence_item(graph, &sequences->items[which], index));
    return items;
}

Value sequence_item(Graph *graph, const Value *sequence, int64_t index)
{
    switch (sequence->kind) {
    case VALUE_RANGE:
        return value_number(
            number_integer(sequence->range.start + (__int128)index * sequence->range.step));
    case VALUE_STRING: return character_at(graph->context, sequence->string, index);
    case VALUE_TUPLE: return sequence->tuple->items[index];
    case VALUE_RECORD: return sequence->record->keys->items[index];
    case VALUE_ZIP: return zip_item(graph, sequence->tuple, index);
    default: return value_of_node(node_select(graph, sequence->tensor, 0, index));
    }
}

Value sequence_gather(Graph *graph, const Value *values, const bool *spreads, int64_t count)
{
    Context *context = graph->context;
    if (!spreads)
        return value_tuple(context, values, count);
    int64_t total = 0;
    for (int64_t index = 0; index < count; index++)
        if (ckd_add(&total, total, spreads[index] ? sequence_length(context, &values[index]) : 1))
            total = INT64_MAX;
    Value tuple = value_tuple(context, nullptr, total);
    Value *next = context->failed ? nullptr : tuple.tuple->items;
    for (int64_t index = 0; next && index < count; index++) {
        int64_t length = spreads[index] ? sequence_length(context, &values[index]) : 1;
        for (int64_t item = 0; item < length && !context->failed; item++)
            *next++ = value_retain(spreads[index] ? sequence_item(graph, &values[index], item)
                                                  : values[index]);
    }
    return tuple;
}
