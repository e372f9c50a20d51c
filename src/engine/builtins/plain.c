#include "engine/builtins/plain.h"

#include "engine/eval/interpreter.h"
#include "engine/eval/operators.h"
#include "engine/eval/text.h"
#include "engine/io/mapping.h"
#include "engine/io/text_writer.h"

/* A line for each member: its name, and its value or, for a tensor, its dtype and shape. */
static bool write_record(Engine *engine, FILE *output, Record *record)
{
    for (int64_t index = 0; index < record->keys->count; index++) {
        Value member = record->member(&engine->graph, record, index);
        fputs(record->keys->items[index].string->text, output);
        if (engine->context.failed) { /* it fails only when it is asked for by name */
            engine->context.failed = false;
        } else if (member.kind == VALUE_TENSOR) {
            fprintf(output, " %s %s", dtype_name(member.tensor->dtype), SHAPE_TEXT(member.tensor));
        } else {
            fputc(' ', output);
            value_write(engine, output, member);
        }
        fputc('\n', output);
        if (context_interrupted(&engine->context))
            return false;
    }
    return true;
}

/* It is computed whole first, so that a slip such as ones(10^6, 10^6) fails for want of memory, and
 * does not print for days. */
static bool write_tensor(Engine *engine, FILE *output, Node *tensor)
{
    Graph *graph = &engine->graph;
    TextStyle style = {.separator = " ", .precision = engine->precision};
    return graph_compute(graph, &tensor, 1) &&
           text_write(graph, &(Output){graph->context, "the output", output}, tensor, &style) &&
           mappings_intact(graph->context);
}

static bool write_value(Engine *engine, FILE *output, const Value *value, int depth)
{
    Context *context = &engine->context;
    if (value->kind == VALUE_TENSOR)
        return write_tensor(engine, output, value->tensor);
    if (value->kind == VALUE_RECORD)
        return write_record(engine, output, value->record);
    if ((value->kind != VALUE_TUPLE || value->tuple->is_shape) && value->kind != VALUE_ZIP) {
        if (!value_write(engine, output, *value))
            return false;
        fputc('\n', output);
        return true;
    }
    if (depth > MAX_NESTING)
        return context_fail(context, "this tuple is nested too deeply to print");
    int64_t count = sequence_length(context, value);
    for (int64_t index = 0; index < count; index++) {
        Value item = sequence_item(&engine->graph, value, index);
        if (context->failed || context_interrupted(context) ||
            !write_value(engine, output, &item, depth + 1))
            return false;
    }
    return true;
}

bool plain_write(Engine *engine, FILE *output, Value value)
{
    return write_value(engine, output, &value, 0);
}
