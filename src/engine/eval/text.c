#include "engine/eval/text.h"

#include <string.h>

#include "engine/core/number_text.h"
#include "engine/eval/call.h"
#include "engine/eval/operators.h"

typedef struct Writer {
    Engine *engine;
    TextBuilder *output;
    const FormatSpec *spec; /* or null */
} Writer;

static bool write_number(const Writer *writer, const Number *number, Dtype dtype)
{
    Engine *engine = writer->engine;
    if (writer->spec)
        return format_number(writer->output, writer->spec, *number, dtype, engine->precision);
    char *room = text_room(writer->output, NUMBER_TEXT_SIZE);
    text_advance(writer->output, number_format(room, *number, dtype, engine->precision));
    return true;
}

static bool write_text(const Writer *writer, const char *text, size_t length)
{
    if (writer->spec)
        return format_text(writer->output, writer->spec, text, length);
    text_add(writer->output, text, length);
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

static void write_repeated(TextBuilder *output, char character, int count)
{
    while (count-- > 0)
        text_add_character(output, character);
}

/* On its own a tensor is its values alone, with a line for each row, so that shell tools can read
 * them. In a tuple it needs brackets. */
static bool write_tensor(const Writer *writer, Node *node, bool in_brackets)
{
    TextBuilder *output = writer->output;
    Context *context = &writer->engine->context;
    if (node->rank == 0) {
        Number number = graph_read_number(&writer->engine->graph, node);
        return !context->failed && write_number(writer, &number, node->dtype);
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
            text_add_short(output, ", ");
            write_repeated(output, '[', begun);
        } else if (position) {
            text_add_short(output, begun > 1 ? "\n\n" : begun ? "\n" : " ");
        }
        const char *element = (char *)tensor_data(tensor) + position * dtype_size(tensor->dtype);
        Number number = number_read(tensor->dtype, element);
        if (!write_number(writer, &number, tensor->dtype) || context->failed ||
            context_interrupted(context))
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
    text_add_character(writer->output, '(');
    for (int64_t index = 0; index < count; index++) {
        Value item = sequence_item(graph, sequence, index);
        text_add_short(writer->output, index ? ", " : "");
        if (graph_failed(graph) || context_interrupted(graph->context) ||
            !write_value(writer, &item, depth + 1))
            return false;
    }
    text_add_short(writer->output, count == 1 ? ",)" : ")");
    return true;
}

NEVER_INLINE bool write_description(const Writer *writer, const Value *value)
{
    char text[128] = "None";
    const Builtin *row = value->kind == VALUE_BUILTIN    ? value->builtin
                         : value->kind == VALUE_FUNCTION ? value->function->row
                                                         : nullptr;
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
        return write_number(writer, &value->number,
                            value->number.category == CATEGORY_COMPLEX    ? DTYPE_COMPLEX128
                            : value->number.category == CATEGORY_FLOATING ? DTYPE_FLOAT64
                                                                          : DTYPE_INT64);
    case VALUE_TENSOR: return write_tensor(writer, value->tensor, depth > 0);
    case VALUE_STRING: return write_text(writer, value->string->text, value->string->length);
    case VALUE_RECORD:
        text_add_short(writer->output, "record");
        return write_items(writer, value, depth);
    case VALUE_TUPLE:
    case VALUE_ZIP: return write_items(writer, value, depth);
    default: return write_description(writer, value);
    }
}

/* The commonest values first, clear of the large frame that writing any other takes. */
static inline bool write_whole(const Writer *writer, const Value *value)
{
    if (value->kind == VALUE_ELEMENT)
        return write_number(writer, &value->number, value->element_dtype);
    if (value->kind == VALUE_TENSOR && node_is_number(value->tensor))
        return write_number(writer, &value->tensor->number, value->tensor->dtype);
    if (value->kind == VALUE_STRING)
        return write_text(writer, value->string->text, value->string->length);
    Value unlisted = value_unlisted(&writer->engine->graph, *value);
    return !writer->engine->context.failed && write_value(writer, &unlisted, 0);
}

bool value_write(Engine *engine, FILE *output, Value value)
{
    TextBuilder text;
    text_start(&text, &engine->context, output);
    bool written = !engine->context.failed && write_whole(&(Writer){engine, &text}, &value);
    text_flush(&text);
    return written;
}

bool values_print(Engine *engine, FILE *output, const Tuple *values, const char *separator,
                  const char *end)
{
    const Context *context = &engine->context;
    const Value *first = values->items, *last = first + values->count;
    /* What can fail does so before the line is begun. */
    for (const Value *value = first; value < last; value++)
        if (value->kind == VALUE_TENSOR && !node_is_number(value->tensor))
            graph_compute(&engine->graph, &value->tensor, 1);
    TextBuilder text;
    text_start(&text, &engine->context, output);
    for (const Value *value = first; value < last && !context->failed; value++) {
        text_add_short(&text, value > first ? separator : "");
        write_whole(&(Writer){engine, &text}, value);
    }
    text_add_short(&text, context->failed ? "" : end);
    text_flush(&text);
    return !context->failed;
}

void value_append(Engine *engine, TextBuilder *text, const Value *value, const char *spec_text)
{
    FormatSpec spec;
    if (!*spec_text || format_spec_parse(&engine->context, spec_text, &spec))
        write_whole(&(Writer){engine, text, *spec_text ? &spec : nullptr}, value);
}

Value value_format(Engine *engine, Value value, const char *spec)
{
    if (value.kind == VALUE_STRING && !*spec)
        return value;
    TextBuilder text;
    text_start(&text, &engine->context, nullptr);
    value_append(engine, &text, &value, spec);
    return text_finish(&text);
}
