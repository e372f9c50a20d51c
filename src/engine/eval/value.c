#include "engine/eval/value.h"

#include <string.h>

#include "engine/core/memory.h"
#include "engine/core/resources.h"
#include "engine/eval/copy.h"
#include "engine/eval/text.h"

/* Refuses a size that could not be met before the system is asked, which might promise it. */
static inline void *take(Context *context, size_t header, uint64_t count, size_t size)
{
    enum { SURELY_THERE = 1 << 16 };
    if (context->failed)
        return nullptr;
    if (count > SURELY_THERE && count > resources_memory(context) / size) {
        context_fail(context, "out of memory: this needs %s",
                     size_text((double)count * (double)size).text);
        return nullptr;
    }
    return pool_take(context, header + count * size);
}

static void destroy_string(Object *object)
{
    String *string = (String *)object;
    free(string->starts);
    pool_give(string, sizeof *string + 1 + string->length);
}

Value string_new(Context *context, size_t length)
{
    String *string = take(context, sizeof *string + 1, length, 1);
    if (!string)
        return value_none();
    object_init(context, &string->object, destroy_string);
    string->length = length;
    string->characters = -1;
    string->starts = nullptr;
    string->text[length] = '\0';
    return (Value){VALUE_STRING, .string = string};
}

Value value_string(Context *context, const char *text, size_t length)
{
    Value string = string_new(context, length);
    if (string.kind == VALUE_STRING && length)
        memcpy(string.string->text, text, length);
    return string;
}

Value strings_join(Context *context, const Value *strings, int64_t count)
{
    size_t length = 0;
    for (int64_t index = 0; index < count; index++)
        length += strings[index].string->length;
    Value joined = string_new(context, length);
    char *end = joined.kind == VALUE_STRING ? joined.string->text : nullptr;
    for (int64_t index = 0; end && index < count; index++)
        end = mempcpy(end, strings[index].string->text, strings[index].string->length);
    return joined;
}

static void destroy_tuple(Object *object)
{
    Tuple *tuple = (Tuple *)object;
    for (int64_t index = 0; index < tuple->count; index++)
        release_at(&tuple->items[index]);
    pool_give(tuple, sizeof *tuple + tuple->count * sizeof(Value));
}

Value value_tuple(Context *context, const Value *items, int64_t count)
{
    Tuple *tuple = take(context, sizeof *tuple, count, sizeof(Value));
    if (!tuple)
        return value_none();
    *tuple = (Tuple){.count = count};
    object_init(context, &tuple->object, destroy_tuple);
    for (int64_t index = 0; index < count; index++) {
        tuple->items[index].kind = VALUE_NONE;
        if (items) {
            retain_at(&items[index]);
            copy_value(&tuple->items[index], &items[index]);
        }
    }
    return (Value){VALUE_TUPLE, .tuple = tuple};
}

Value value_tuple_of_nodes(Context *context, Node *const *nodes, int64_t count)
{
    Value tuple = value_tuple(context, nullptr, count);
    for (int64_t index = 0; tuple.kind == VALUE_TUPLE && index < count; index++)
        tuple.tuple->items[index] = value_retain(value_of_node(nodes[index]));
    return tuple;
}

Value value_tuple_of_strings(Context *context, const char *const *texts, int64_t count)
{
    Value strings = value_tuple(context, nullptr, count);
    for (int64_t index = 0; index < count && !context->failed; index++)
        strings.tuple->items[index] =
            value_retain(value_string(context, texts[index], strlen(texts[index])));
    return strings;
}

Value value_shape(Context *context, int rank, const int64_t *sizes)
{
    Value shape = value_tuple(context, nullptr, rank);
    if (shape.kind != VALUE_TUPLE)
        return shape;
    shape.tuple->is_shape = true;
    for (int dim = 0; dim < rank; dim++)
        shape.tuple->items[dim] = value_integer(sizes[dim]);
    return shape;
}

const char *value_kind_name(Value value)
{
    switch (value.kind) {
    case VALUE_NUMBER: return "a number";
    case VALUE_DTYPE: return "a dtype";
    case VALUE_BUILTIN:
    case VALUE_FUNCTION: return "a function";
    case VALUE_RANGE: return "a range";
    case VALUE_ELEMENT:
    case VALUE_TENSOR: return "a tensor";
    case VALUE_STRING: return "a string";
    case VALUE_TUPLE: return value.tuple->is_list ? "a list" : "a tuple";
    case VALUE_RECORD: return "a record";
    case VALUE_ZIP: return "a zip";
    default: return "None";
    }
}
