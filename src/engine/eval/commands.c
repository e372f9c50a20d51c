/* The commands for which the machine's loop has no short cut. */
#include "engine/eval/frame.h"
#include "engine/eval/operators.h"
#include "engine/eval/text.h"

static void let_go(Value *variable)
{
    release_at(variable);
    variable->kind = VALUE_ABSENT;
}

static void unpack(Frame *frame, const Command *at, const Value *sequence)
{
    Context *context = &frame->engine->context;
    int64_t length = sequence_length(context, sequence);
    if (length != at->count)
        context_fail(context, "cannot unpack %lld value%s into %d variables", (long long)length,
                     length == 1 ? "" : "s", at->count);
    Value *held = slot_value(frame, at->target);
    for (int index = 0; index < at->count && !context->failed; index++) {
        Value item;
        sequence_item_or_element(&frame->engine->graph, sequence, index, &item);
        assign_at(&held[index], &item);
    }
    if (at->flags & FLAG_HELD)
        let_go(slot_value(frame, at->left));
}

/* The second of a loop's two locals is the range of indices that are still to come. */
static void begin_loop(Frame *frame, const Command *at)
{
    Engine *engine = frame->engine;
    Value *held = slot_value(frame, at->target);
    int64_t length = 0;
    if (at->left) {
        assign_at(&held[0], left_of(frame, at));
        length = sequence_length(&engine->context, &held[0]);
        held[1] = (Value){VALUE_RANGE, .range = {0, length, 1}};
        if (held[0].kind != VALUE_RANGE)
            variables_compute(frame, held, 1);
    }
    if (!engine->is_in_loop) {
        engine->is_in_loop = true;
        frame->watched = at->loop;
        store_rounds(&engine->rounds_done, 0);
        store_rounds(&engine->rounds_in_all, length);
    }
}

static void end_loop(Frame *frame, const Command *at)
{
    let_go(slot_value(frame, at->target));
    if (frame->watched == at->loop) {
        frame->engine->is_in_loop = false;
        frame->watched = nullptr;
        store_rounds(&frame->engine->rounds_done, 0);
        store_rounds(&frame->engine->rounds_in_all, 0);
    }
    if (frame->is_lazy && at->flags & FLAG_AT_ONCE)
        variables_compute_loop(frame, at->loop, true);
}

static void fail_assertion(Engine *engine, const Value *reason)
{
    Value text = reason->kind == VALUE_NONE ? *reason : value_format(engine, *reason, "");
    context_fail(&engine->context, "assertion failed%s%s", text.kind == VALUE_STRING ? ": " : "",
                 text.kind == VALUE_STRING ? text.string->text : "");
}

static Value read_outer(Frame *frame, const Command *at)
{
    Value *value = frame_local(frame, at->count, at->left);
    variable_box(&frame->engine->graph, value, at->name);
    if (value->kind == VALUE_ABSENT)
        context_fail(&frame->engine->context, "'%s' has no value yet in the enclosing function",
                     at->name->name);
    return *value;
}

static Value gather(Graph *graph, const Command *at, Value *registers)
{
    elements_box(graph, registers, at->count);
    Value tuple = sequence_gather(graph, registers, at->spreads, at->count);
    if (tuple.kind == VALUE_TUPLE && at->flags & FLAG_LIST)
        tuple.tuple->is_list = true;
    else if (tuple.kind == VALUE_TUPLE && at->spreads)
        tuple_unlist(graph, tuple.tuple);
    return tuple;
}

/* The list grows in a tuple that has room to spare. */
static void collect(Frame *frame, Value *held, const Value *item)
{
    Context *context = &frame->engine->context;
    int64_t length = held->kind ? (int64_t)held[1].number.integer : 0;
    if (!held->kind || length == held->tuple->count) {
        Value larger = value_tuple(context, nullptr, 2 * length + 4);
        for (int64_t index = 0; index < length && !context->failed; index++)
            assign_at(&larger.tuple->items[index], &held->tuple->items[index]);
        assign_at(held, &larger);
    }
    if (context->failed)
        return;
    assign_at(&held->tuple->items[length], item);
    held[1] = value_integer(length + 1);
}

static Value collected(Context *context, const Value *held)
{
    Value list = held->kind
                     ? value_tuple(context, held->tuple->items, (int64_t)held[1].number.integer)
                     : value_tuple(context, nullptr, 0);
    if (list.kind == VALUE_TUPLE)
        list.tuple->is_list = true;
    return list;
}

static Value format_fields(Frame *frame, const Command *at)
{
    Context *context = &frame->engine->context;
    TextBuilder text;
    text_start(&text, context, nullptr);
    for (const Field *field = at->fields; field < at->fields + at->count && !context->failed;
         field++) {
        const Value *spec = slot_value(frame, field->spec);
        context->place = field->place;
        value_append(frame->engine, &text, bound_at(frame, at, field->value, field->value_at),
                     spec->kind == VALUE_STRING ? spec->string->text : "");
    }
    return text_finish(&text);
}

static Value evaluate(Frame *frame, const Command *at)
{
    Graph *graph = &frame->engine->graph;
    Value *target = slot_value(frame, at->target);
    switch (at->opcode) {
    case DO_MOVE: return *left_of(frame, at);
    case DO_OUTER: return read_outer(frame, at);
    case DO_UNARY: return operate_unary(graph, at->operation, left_of(frame, at));
    case DO_PROPERTY: return value_property(graph, left_of(frame, at), at->name);
    case DO_INDEX:
        return value_subscript(graph, left_of(frame, at), at->path, path_values(frame, at));
    case DO_TUPLE: return gather(graph, at, target);
    case DO_TENSOR: return value_unlisted(graph, *left_of(frame, at));
    case DO_FORMAT: return format_fields(frame, at);
    case DO_COLLECTED: return collected(graph->context, slot_value(frame, at->left));
    default: return function_new(frame, at->code, left_of(frame, at));
    }
}

static const Value *stored_value(Frame *frame, const Command *at)
{
    return moves_element(frame, at) ? slot_value(frame, at->left) : left_of(frame, at);
}

static void delete_variable(Frame *frame, const Command *at)
{
    Value *variable = slot_value(frame, at->target);
    if (variable->kind == VALUE_ABSENT)
        context_fail(&frame->engine->context, "cannot delete '%s': there is no such variable",
                     at->name->name);
    let_go(variable);
}

void command_execute(Frame *frame, const Command *at)
{
    Engine *engine = frame->engine;
    Value *target = slot_value(frame, at->target);
    engine->context.place = at->place;
    switch (at->opcode) {
    case DO_LOOP_BEGIN: begin_loop(frame, at); break;
    case DO_LOOP_END: end_loop(frame, at); break;
    case DO_LOOP_NEXT: {
        Value *held = slot_value(frame, at->left);
        sequence_item_or_element(&engine->graph, held, held[1].range.start++, target);
        break;
    }
    case DO_LOOP_AGAIN:
        if (!context_interrupted(&engine->context))
            variables_compute_loop(frame, at->loop, false);
        break;
    case DO_HOLD: assign_at(target, stored_value(frame, at)); break;
    case DO_UNPACK: unpack(frame, at, left_of(frame, at)); break;
    case DO_COLLECT: collect(frame, target, left_of(frame, at)); break;
    case DO_COMPUTE: variables_compute(frame, target, at->count); break;
    case DO_STORE: variable_store(frame, at, stored_value(frame, at)); break;
    case DO_KEEP: assign_at(target, slot_value(frame, at->left)); break;
    case DO_COMMIT:
        for (int index = 0; index < at->count; index++)
            let_go(&target[index]);
        break;
    case DO_DELETE: delete_variable(frame, at); break;
    case DO_DISCARD: value_discard(frame, left_of(frame, at)); break;
    case DO_FAIL: fail_assertion(engine, left_of(frame, at)); break;
    default: {
        Value result = evaluate(frame, at);
        copy_value(target, &result);
    }
    }
}

void command_undo(Frame *frame, const Command *failed)
{
    for (const Command *at = failed; at > frame->code->commands && at[-1].opcode != DO_COMMIT;) {
        at--;
        if (at->opcode == DO_KEEP)
            assign_at(slot_value(frame, at->left), slot_value(frame, at->target));
    }
}
