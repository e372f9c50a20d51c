#include "engine/builtins/records.h"

#include <string.h>

#include "engine/core/memory.h"
#include "engine/core/resources.h"

/* Members that have been read are kept, so that d["x"][i] in a loop reads x once, until they take
 * this share of the memory. */
enum { KEPT_SHARE = 8 };

typedef struct Members {
    Record record;
    Archive *archive; /* retained; null if all the members are at hand */
    ReadOptions options;
    double kept_bytes;
    Value kept[]; /* retained, or absent */
} Members;

static void forget(Members *members)
{
    for (int64_t index = 0; index < members->record.keys->count; index++) {
        value_release(members->kept[index]);
        members->kept[index].kind = VALUE_ABSENT;
    }
    members->kept_bytes = 0;
}

static void destroy(Object *object)
{
    Members *members = (Members *)object;
    forget(members);
    if (members->archive)
        object_release(&members->archive->object);
    object_release(&members->record.keys->object);
    free(members);
}

static Node *read_member(Graph *graph, Archive *archive, int64_t index, const ReadOptions *options)
{
    return source_apply_options(graph, archive->member(graph, archive, index), options);
}

static Value member(Graph *graph, Record *record, int64_t index)
{
    Members *members = (Members *)record;
    if (members->kept[index].kind == VALUE_ABSENT) {
        if (members->kept_bytes > (double)resources_memory(graph->context) / KEPT_SHARE)
            forget(members);
        Node *tensor = read_member(graph, members->archive, index, &members->options);
        if (graph_failed(graph))
            return value_none();
        members->kept[index] = value_retain(value_of_node(tensor));
        members->kept_bytes += (double)tensor->count * dtype_size(tensor->dtype);
    }
    /* It must outlive its being forgotten, later in the same statement. */
    Value value = value_retain(members->kept[index]);
    if (value.kind >= VALUE_TENSOR)
        object_release_later(graph->context, value.object);
    return value;
}

static Members *members_new(Context *context, Value keys)
{
    if (context->failed)
        return nullptr;
    Members *members =
        memory_allocate(context, 1, sizeof *members + (size_t)keys.tuple->count * sizeof(Value));
    if (members) {
        members->record = (Record){.keys = value_retain(keys).tuple, .member = member};
        object_init(context, &members->record.object, destroy);
    }
    return members;
}

Value record_of_archive(Context *context, Archive *archive, const ReadOptions *options)
{
    Members *members =
        members_new(context, value_tuple_of_strings(context, (const char *const *)archive->keys->at,
                                                    archive->keys->count));
    if (!members)
        return value_none();
    object_retain(&archive->object);
    members->archive = archive;
    members->options = *options;
    return (Value){VALUE_RECORD, .record = &members->record};
}

Value record_of_pairs(Context *context, const Tuple *pairs)
{
    Members *members = members_new(context, value_tuple(context, nullptr, pairs->count));
    if (!members)
        return value_none();
    for (int64_t index = 0; index < pairs->count; index++) {
        members->record.keys->items[index] = value_retain(pairs->items[index].tuple->items[0]);
        members->kept[index] = value_retain(pairs->items[index].tuple->items[1]);
    }
    return (Value){VALUE_RECORD, .record = &members->record};
}

Value record_of_values(Context *context, const char *const *keys, const Value *values, int count)
{
    Members *members = members_new(context, value_tuple_of_strings(context, keys, count));
    if (!members)
        return value_none();
    for (int index = 0; index < count; index++)
        members->kept[index] = value_retain(values[index]);
    return (Value){VALUE_RECORD, .record = &members->record};
}

Node *archive_read_key(Graph *graph, Archive *archive, const char *key, const ReadOptions *options)
{
    for (int64_t index = 0; index < archive->keys->count; index++)
        if (strcmp(archive->keys->at[index], key) == 0)
            return read_member(graph, archive, index, options);
    return node_fail(graph, "%s has no member \"%s\"; keys(load(...)) lists them", archive->name,
                     key);
}
