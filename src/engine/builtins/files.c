#include "engine/builtins/files.h"

#include <string.h>

#include "engine/builtins/families.h"
#include "engine/builtins/plain.h"
#include "engine/builtins/records.h"
#include "engine/core/memory.h"
#include "engine/eval/interpreter.h"
#include "engine/io/sink.h"

bool files_know_format(const char *format)
{
    return format_named(format) != nullptr;
}

const char *files_format_name(int index)
{
    return format_at(index) ? format_at(index)->name : nullptr;
}

static Value read_source(Source *source, const char *key)
{
    const ReadOptions *options = &source->options;
    const Format *format = source->format;
    bool is_table = format->read == plain_format.read;
    if (!is_table && (options->separator || options->header != HEADER_IF_ANY))
        input_fail(&source->input, "sep= and header= are for text tables, and this is %s",
                   format->name);
    if (key && !format->read_archive)
        input_fail(&source->input, "key= is for npz and safetensors, and this is %s", format->name);
    if (graph_failed(source->graph))
        return value_none();
    if (!format->read_archive)
        return value_of_node(source_read(source));
    Archive *archive = format->read_archive(source);
    if (!archive)
        return value_none();
    return key ? value_of_node(archive_read_key(source->graph, archive, key, options))
               : record_of_archive(source->graph->context, archive, options);
}

static Value load_with(Engine *engine, const char *path, const ReadOptions *options,
                       const char *key)
{
    if (engine->context.failed || !engine_allows_files(engine))
        return value_none();
    Source source;
    Value value = source_open(&source, &engine->graph, path, options) ? read_source(&source, key)
                                                                      : value_none();
    source_close(&source);
    return engine->context.failed ? value_none() : value;
}

Value files_load(Engine *engine, const char *path, const char *format)
{
    ReadOptions options = read_options(format);
    return load_with(engine, path, &options, nullptr);
}

/* A record's members, or a tuple's items under the names that NumPy gives them. */
static void write_several(Sink *sink, Value value)
{
    Graph *graph = sink->graph;
    bool is_record = value.kind == VALUE_RECORD;
    int64_t count = is_record ? value.record->keys->count : value.tuple->count;
    Member *members = memory_allocate(graph->context, (size_t)count, sizeof *members);
    for (int64_t index = 0; index < count && !graph_failed(graph); index++) {
        char name[32];
        snprintf(name, sizeof name, "arr_%lld", (long long)index);
        Value key = is_record ? value.record->keys->items[index]
                              : value_string(graph->context, name, strlen(name));
        Value item = is_record ? value.record->member(graph, value.record, index)
                               : value.tuple->items[index];
        if (!graph_failed(graph))
            members[index] =
                (Member){key.string->text, node_settle(graph, value_to_node(graph, item))};
    }
    sink_write_members(sink, members, count);
    free(members);
}

static void write_value(Engine *engine, Sink *sink, Value value)
{
    bool is_tuple = value.kind == VALUE_TUPLE && !value.tuple->is_list && !value.tuple->is_shape;
    bool is_tensor =
        value.kind == VALUE_TENSOR || (value.kind == VALUE_TUPLE && value.tuple->is_list);
    if (value.kind == VALUE_RECORD || (is_tuple && sink->format->write_archive))
        write_several(sink, value);
    else if (sink->format != &plain_format || is_tensor)
        sink_write(sink, node_settle(sink->graph, value_to_node(sink->graph, value)));
    else if (plain_write(engine, sink->output.file, value) && ferror(sink->output.file))
        output_fail(&sink->output);
}

bool files_save(Engine *engine, Value value, const char *path, const char *format, int precision)
{
    if (engine->context.failed || !engine_allows_files(engine))
        return false;
    Sink sink;
    if (sink_open(&sink, &engine->graph, path, format, precision))
        write_value(engine, &sink, value);
    return sink_close(&sink);
}

bool files_save_bytes(Context *context, const char *path, const void *bytes, size_t size)
{
    Output output;
    if (output_open(&output, context, path))
        output_write(&output, bytes, size);
    return output_close(&output);
}

void files_abandon(void)
{
    output_abandon_all();
}

static int64_t natural_argument(const Call *call, int index, const char *name, int64_t least,
                                int64_t most)
{
    int64_t value = argument_integer(call, index);
    if (value < least || value > most)
        call_fail(call, "%s=%lld is out of range", name, (long long)value);
    return value;
}

static char separator_argument(const Call *call, int index)
{
    const char *text = argument_string_or_null(call, index);
    if (!text)
        return 0;
    if (strlen(text) != 1 || !strchr(",;\t |:&~!^", *text))
        call_fail(call, "sep must be a tab, a space or one of , ; | : & ~ ! ^");
    return *text;
}

/* Not a number: to pandas, header=0 means that there is one. */
static HeaderRow header_argument(const Call *call, int index)
{
    Value value = call->arguments[index];
    if (!argument_given(call, index))
        return HEADER_IF_ANY;
    if (value.kind == VALUE_NUMBER && value.number.category == CATEGORY_BOOLEAN)
        return value.number.integer ? HEADER_PRESENT : HEADER_ABSENT;
    call_fail(call, "header must be True, False or None; offset= skips lines");
    return HEADER_IF_ANY;
}

static Value load(const Call *call)
{
    enum { PATH, FORMAT, DTYPE, KEY, OFFSET, COUNT, SEPARATOR, HEADER, LEAST_RANK };
    ReadOptions options = {
        .format = argument_string_or_null(call, FORMAT),
        .dtype = argument_dtype(call, DTYPE, DTYPE_NONE),
        .offset = natural_argument(call, OFFSET, "offset", 0, INT64_MAX),
        .count = natural_argument(call, COUNT, "count", -1, INT64_MAX),
        .separator = separator_argument(call, SEPARATOR),
        .header = header_argument(call, HEADER),
        .least_rank = (int)natural_argument(call, LEAST_RANK, "ndmin", 0, MAX_RANK),
    };
    return load_with(call->engine, argument_string(call, PATH), &options,
                     argument_string_or_null(call, KEY));
}

/* The parameters have no names of their own, so that members may be called x or path. */
static Value save(const Call *call)
{
    const Tuple *unnamed = call->arguments[0].tuple, *named = call->arguments[2].tuple;
    const char *format = argument_string_or_null(call, 1);
    const Value *last_named = named->count ? named->items[named->count - 1].tuple->items : nullptr;
    bool names_path = named->count == 1 && strcmp(last_named[0].string->text, "path") == 0 &&
                      last_named[1].kind == VALUE_STRING;
    int64_t values = unnamed->count - !names_path;
    if (values != (names_path || !named->count) ||
        (!names_path && unnamed->items[values].kind != VALUE_STRING))
        return call_fail(call,
                         "write save(x, \"file\"), or save(\"file.npz\", name=x, ...) for several");
    const char *path = (names_path ? last_named[1] : unnamed->items[values]).string->text;
    files_save(call->engine, values ? unnamed->items[0] : record_of_pairs(call->context, named),
               path, format, 0);
    return value_none();
}

const Builtin file_builtins[] = {
    {"load(path, format=None, dtype=None, key=None, offset=0, count=-1, sep=None, header=None, "
     "ndmin=0)",
     load,
     "Reads a tensor from a file, or a record of them from npz and safetensors (one of them, with "
     "key). offset skips lines of a table, bytes of raw samples, or rows; count limits the rows.",
     "save([[1, 2], [3, 4]], \"a.csv\"); load(\"a.csv\", dtype=int32)"},
    {"save(*x_and_path, format=None, **members)", save,
     "save(x, path) writes a tensor, in the format of the extension; save(path, a=a, b=b) writes "
     "several to npz or safetensors. An old file is replaced only once the new one is whole.",
     "save(\"w.npz\", a=[1, 2], b=[3j]); load(\"w.npz\")[\"b\"]"},
    {},
};
