#include "engine/eval/text.h"

#include <string.h>

#include "engine/core/number_text.h"
#include "engine/eval/call.h"
#include "engine/eval/operators.h"

typedef struct Writer {
    Engine *engine;
    FILE *output;
    const FormatSpec *spec; /* or NULL */
} Writer;

static bool write_number(const Writer *writer, Number number, Dtype dtype)
{
    Engine *engine = writer->engine;
    if (writer->spec)
        return format_number(&engine->context, writer->output, writer->spec, number, dtype,
                             engine->precision);
    char text[NUMBER_TEXT_SIZE];
    fwrite(text, 1, number_format(text, number, dtype, engine->precision) - text, writer->output);
    return true;
}

static bool write_text(const Writer *writer, const char *text, size_t length)
{
    if (writer->spec)
        return format_text(&writer->engine->context, writer->output, writer->spec, text, length);
    fwrite(text, 1, length, writer->output);
    return true;
}

/* How many of the last dimensions start afresh at this position. */
static int dims_begun(const Tensor *tensor, int64_t position)
{
    int begun = 0;
    for (; begun < tensor->rank && position % tensor->shape[tensor->rank - 1 - begun] == 0; begun++)
        position /= tensor->shape[tensor->rank - 1 - begun];
    return begun;
}

static void write_repeated(FILE *output, char character, int count)
{
    while (count-- > 0)
        fputc(character, output);
}

/* On its own a tensor is its values alone, with a line for each row, so that shell tools can read
 * them. In a tuple it needs brackets. */
static bool write_tensor(const Writer *writer, Node *node, bool in_brackets)
{
    FILE *output = writer->output;
    Context *context = &writer->engine->context;
    if (node->rank == 0) {
        Number number = graph_read_number(&writer->engine->graph, node);
        return !context->failed && write_number(writer, number, node->dtype);
    }
    const Tensor *tensor = graph_read(&writer->engine->graph, node);
    if (!tensor)
        return false;
    if (in_brackets)
        write_repeated(output, '[', tensor->count ? tensor->rank : 1);
    for (int64_t position = 0; position < tensor->count; position++) {
        int begun = position ? dims_begun(tensor, position) : 0;
        if (position && in_brackets) {
            write_repeated(output, ']', begun);
            fputs(", ", output);
            write_repeated(output, '[', begun);
        } else if (position) {
            fputs(begun > 1 ? "\n\n" : begun ? "\n" : " ", output);
        }
        const char *element = (char *)tensor_data(tensor) + position * dtype_size(tensor->dtype);
        if (!write_number(writer, number_read(tensor->dtype, element), tensor->dtype) ||
            context->failed || context_interrupted(context))
            return false;
    }
    if (in_brackets)
        write_repeated(output, ']', tensor->count ? tensor->rank : 1);
    return true;
}

static bool write_value(const Writer *writer, const Value *value, int depth);

static bool write_items(const Writer *writer, const Value *sequence, int depth)
{
    Graph *graph = &writer->engine->graph;
    if (depth > MAX_NESTING)
        return context_fail(graph->context, "this tuple is nested too deeply to print");
    int64_t count = sequence_length(graph->context, sequence);
    fputc('(', writer->output);
    for (int64_t index = 0; index < count; index++) {
        Value item = sequence_item(graph, sequence, index);
        fputs(index ? ", " : "", writer->output);
        if (graph_failed(graph) || context_interrupted(graph->context) ||
            !write_value(writer, &item, depth + 1))
            return false;
    }
    fputs(count == 1 ? ",)" : ")", writer->output);
    return true;
}

static __attribute__((noinline)) bool write_description(const Writer *writer, const Value *value)
{
    char text[128] = "None";
    const Builtin *row = value->kind == VALUE_BUILTIN    ? value->builtin
                         : value->kind == VALUE_FUNCTION ? value->function->row
                                                         : NULL;
    if (row)
        snprintf(text, sizeof text, "<function %.*s>", row_name_length(row), row->signature);
    else if (value->kind == VALUE_FUNCTION)
        snprintf(text, sizeof text, "<function %.100s>", value->function->code->signature.name);
    else if (value->kind == VALUE_DTYPE)
        snprintf(text, sizeof text, "%s", dtype_name(value->dtype));
    else if (value->kind == VALUE_RANGE && value->range.step == 1)
        snprintf(text, sizeof text, "range(%lld, %lld)", (long long)value->range.start,
                 (long long)value->range.stop);
    else if (value->kind == VALUE_RANGE)
        snprintf(text, sizeof text, "range(%lld, %lld, %lld)", (long long)value->range.start,
                 (long long)value->range.stop, (long long)value->range.step);
    return write_text(writer, text, strlen(text));
}

static bool write_value(const Writer *writer, const Value *value, int depth)
{
    switch (value->kind) {
    case VALUE_NUMBER:
        return write_number(writer, value->number,
                            value->number.category == CATEGORY_COMPLEX    ? DTYPE_COMPLEX128
                            : value->number.category == CATEGORY_FLOATING ? DTYPE_FLOAT64
                                                                          : DTYPE_INT64);
    case VALUE_TENSOR: return write_tensor(writer, value->tensor, depth > 0);
    case VALUE_STRING: return write_text(writer, value->string->text, value->string->length);
    case VALUE_RECORD: fputs("record", writer->output); return write_items(writer, value, depth);
    case VALUE_TUPLE:
    case VALUE_ZIP: return write_items(writer, value, depth);
    default: return write_description(writer, value);
    }
}

bool value_write(Engine *engine, FILE *output, Value value, const FormatSpec *spec)
{
    value = value_unlisted(&engine->graph, value);
    return !engine->context.failed && write_value(&(Writer){engine, output, spec}, &value, 0);
}

/* Stands in for open_memstream(), which knows no limit, and silently drops what it has no memory
 * for. */
typedef struct Collector {
    Context *context;
    Buffer *buffer;
    size_t length;
} Collector;

enum { FIRST_TEXT = 256 };

static ssize_t collect(void *state, const char *bytes, size_t size)
{
    Collector *collector = state;
    size_t length = collector->length + size;
    if (collector->context->failed ||
        (length > collector->buffer->size &&
         !buffer_resize(collector->context, &collector->buffer, length + length / 2)))
        return 0;
    memcpy(collector->buffer->data + collector->length, bytes, size);
    collector->length = length;
    return (ssize_t)size;
}

Value value_format(Engine *engine, Value value, const char *spec_text)
{
    Context *context = &engine->context;
    FormatSpec spec;
    if (value.kind == VALUE_STRING && !*spec_text)
        return value;
    if (context->failed || !format_spec_parse(context, spec_text, &spec))
        return value_none();
    Collector collector = {context, buffer_allocate(context, FIRST_TEXT)};
    FILE *stream = fopencookie(&collector, "w", (cookie_io_functions_t){.write = collect});
    char pending[FIRST_TEXT];
    if (stream) {
        setvbuf(stream, pending, _IOFBF, sizeof pending);
        value_write(engine, stream, value, *spec_text ? &spec : NULL);
        fclose(stream);
    } else {
        context_fail(context, "out of memory");
    }
    Value string = context->failed
                       ? value_none()
                       : value_string(context, collector.buffer->data, collector.length);
    buffer_release(collector.buffer);
    return string;
}
