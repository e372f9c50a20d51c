/* The loop that runs commands. It handles bare numbers and jumps itself, and leaves everything
 * else to execute(), whose stack frame a chain of calls then does not have to carry. */
#include "engine/core/memory.h"
#include "engine/eval/arithmetic.h"
#include "engine/eval/call.h"
#include "engine/eval/operators.h"
#include "engine/eval/text.h"

static size_t frame_size(const Code *code)
{
    return (1 + code->register_count + (code->shares_locals ? 0 : code->local_count)) *
           sizeof(Value);
}

static Value *frame_registers(const Frame *frame)
{
    return slot_value(frame, AREA_REGISTERS);
}

bool frame_open(Frame *frame, Engine *engine, const Code *code, Tuple *outer)
{
    Context *context = &engine->context;
    Value shared = {VALUE_ABSENT, .tuple = NULL};
    if (code->shares_locals &&
        (shared = value_tuple(context, NULL, code->local_count)).kind != VALUE_TUPLE)
        return false;
    Value *registers = pool_take(context, frame_size(code));
    if (!registers)
        return false;
    Value *locals = shared.tuple ? shared.tuple->items : registers + code->register_count;
    for (int index = 0; index < code->local_count; index++)
        locals[index].kind = VALUE_ABSENT;
    if (shared.tuple) {
        value_retain(shared);
        if (outer)
            locals[0] = value_retain((Value){VALUE_TUPLE, .tuple = outer});
    }
    *frame = (Frame){engine,
                     code,
                     {0, (uintptr_t)locals - AREA_LOCALS, (uintptr_t)registers - AREA_REGISTERS},
                     locals,
                     shared.tuple,
                     outer,
                     shared.tuple ? shared.tuple->object.next : temporaries_mark(context)};
    return true;
}

void frame_close(Frame *frame)
{
    const Code *code = frame->code;
    temporaries_drop(&frame->engine->context, frame->mark);
    if (frame->watched)
        frame->engine->is_in_loop = false;
    if (frame->shared)
        shared_locals_close(frame->engine, code, frame->shared);
    else
        for (int index = FIRST_PARAMETER; index < code->local_count; index++)
            if (frame->locals[index].kind >= VALUE_TENSOR)
                object_release(frame->locals[index].object);
    pool_give(frame_registers(frame), frame_size(code));
}

static const Value *left_of(Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->left);
    return value->kind ? value : unbound_value(frame, at, at->left, at->left_at);
}

static const Value *right_of(Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->right);
    return value->kind ? value : unbound_value(frame, at, at->right, at->right_at);
}

static void let_go(Value *variable)
{
    value_release(*variable);
    variable->kind = VALUE_ABSENT;
}

static void hold(Value *local, Value value)
{
    value_retain(value);
    let_go(local);
    *local = value;
}

static void unpack(Frame *frame, const Command *at, const Value *sequence)
{
    Context *context = &frame->engine->context;
    int64_t length = sequence_length(context, sequence);
    if (length != at->count)
        context_fail(context, "cannot unpack %lld value%s into %d variables", (long long)length,
                     length == 1 ? "" : "s", at->count);
    Value *held = slot_value(frame, at->target);
    for (int index = 0; index < at->count && !context->failed; index++)
        hold(&held[index], sequence_item(&frame->engine->graph, sequence, index));
    if (at->flags & FLAG_HELD)
        let_go(slot_value(frame, at->left));
}

static void store_rounds(_Atomic int64_t *counter, int64_t rounds)
{
    atomic_store_explicit(counter, rounds, memory_order_relaxed);
}

/* The second of a loop's two locals is the range of indices that are still to come. */
static void begin_loop(Frame *frame, const Command *at)
{
    Engine *engine = frame->engine;
    Value *held = slot_value(frame, at->target);
    int64_t length = 0;
    if (at->left) {
        hold(&held[0], *left_of(frame, at));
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
        frame->watched = NULL;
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
    const Value *value = frame_local(frame, at->count, at->left);
    if (value->kind == VALUE_ABSENT)
        context_fail(&frame->engine->context, "'%s' has no value yet in the enclosing function",
                     at->name->name);
    return *value;
}

static Value gather(Graph *graph, const Command *at, const Value *registers)
{
    Value tuple = sequence_gather(graph, registers, at->spreads, at->count);
    if (tuple.kind == VALUE_TUPLE)
        tuple.tuple->is_list = at->flags & FLAG_LIST;
    return tuple;
}

static Value format_field(Frame *frame, const Command *at)
{
    const Value *spec = slot_value(frame, at->right);
    return value_format(frame->engine, *left_of(frame, at),
                        spec->kind == VALUE_STRING ? spec->string->text : "");
}

static Value apply_operator(Frame *frame, const Command *at)
{
    Graph *graph = &frame->engine->graph;
    const Value *left = left_of(frame, at), *right = right_of(frame, at);
    return at->flags & FLAG_IN_PLACE ? operate_in_place(graph, at->operation, left, right)
                                     : operate_binary(graph, at->operation, left, right);
}

static Value evaluate(Frame *frame, const Command *at)
{
    Graph *graph = &frame->engine->graph;
    Value *target = slot_value(frame, at->target), *held;
    switch (at->opcode) {
    case DO_MOVE: return *left_of(frame, at);
    case DO_OUTER: return read_outer(frame, at);
    case DO_UNARY: return operate_unary(graph, at->operation, left_of(frame, at));
    case DO_PROPERTY: return value_property(graph, left_of(frame, at), at->name);
    case DO_INDEX:
        return value_subscript(graph, left_of(frame, at), at->path, slot_value(frame, at->right));
    case DO_TUPLE: return gather(graph, at, target);
    case DO_TENSOR: return value_unlisted(graph, *left_of(frame, at));
    case DO_FORMAT: return format_field(frame, at);
    case DO_JOIN: return strings_join(graph->context, target, at->count);
    case DO_FUNCTION: return function_new(frame, at->code, *left_of(frame, at));
    case DO_LOOP_NEXT:
        held = slot_value(frame, at->left);
        return sequence_item(graph, held, held[1].range.start++);
    default: return apply_operator(frame, at);
    }
}

static void delete_variable(Frame *frame, const Command *at)
{
    Value *variable = slot_value(frame, at->target);
    if (variable->kind == VALUE_ABSENT)
        context_fail(&frame->engine->context, "cannot delete '%s': there is no such variable",
                     at->name->name);
    let_go(variable);
}

static __attribute__((noinline)) void execute(Frame *frame, const Command *at)
{
    Engine *engine = frame->engine;
    Value *target = slot_value(frame, at->target);
    engine->context.place = at->place;
    switch (at->opcode) {
    case DO_LOOP_BEGIN: begin_loop(frame, at); break;
    case DO_LOOP_END: end_loop(frame, at); break;
    case DO_LOOP_AGAIN:
        if (!context_interrupted(&engine->context))
            variables_compute_loop(frame, at->loop, false);
        break;
    case DO_HOLD: hold(target, *left_of(frame, at)); break;
    case DO_UNPACK: unpack(frame, at, left_of(frame, at)); break;
    case DO_COMPUTE: variables_compute(frame, target, at->count); break;
    case DO_STORE: variable_store(frame, at, *left_of(frame, at)); break;
    case DO_STORE_PART: variable_store_part(frame, at, *left_of(frame, at)); break;
    case DO_DELETE: delete_variable(frame, at); break;
    case DO_SHOW: value_show(frame, *left_of(frame, at), at->flags & FLAG_LAST); break;
    case DO_DISCARD:
        left_of(frame, at);
        temporaries_drop(&engine->context, frame->mark);
        break;
    case DO_FAIL: fail_assertion(engine, left_of(frame, at)); break;
    default: *target = evaluate(frame, at); break;
    }
}

static __attribute__((noinline)) bool test(Frame *frame, const Command *at)
{
    frame->engine->context.place = at->place;
    return value_truth(&frame->engine->graph, left_of(frame, at));
}

static void import(Frame *frame, const Command *at)
{
    const Value *name = left_of(frame, at);
    frame->engine->context.place = at->place;
    script_import(frame->engine, frame->code->script, name->string->text);
}

/* Each of these returns whether its short cut served. */

ALWAYS_INLINE bool try_operator(const Frame *frame, const Command *at, Opcode opcode)
{
    return short_cut(opcode, slot_value(frame, at->left), slot_value(frame, at->right),
                     slot_value(frame, at->target));
}

ALWAYS_INLINE bool try_move(const Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->left);
    if (value->kind == VALUE_ABSENT)
        return false;
    copy_value(slot_value(frame, at->target), value);
    return true;
}

/* A number over a number, with no temporaries to drop. */
ALWAYS_INLINE bool try_store(const Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->left);
    Value *variable = slot_value(frame, at->target);
    if (value->kind != VALUE_NUMBER || variable->kind >= VALUE_TENSOR ||
        temporaries_mark(&frame->engine->context) != frame->mark)
        return false;
    copy_value(variable, value);
    return true;
}

ALWAYS_INLINE bool try_next(const Frame *frame, const Command *at, Value *held)
{
    return held->kind == VALUE_RANGE &&
           set_exact(slot_value(frame, at->target), CATEGORY_INTEGRAL,
                     held->range.start + (__int128)held[1].range.start++ * held->range.step);
}

ALWAYS_INLINE bool try_again(const Frame *frame, const Command *at)
{
    Engine *engine = frame->engine;
    if (frame->watched == at->loop)
        store_rounds(&engine->rounds_done,
                     atomic_load_explicit(&engine->rounds_done, memory_order_relaxed) + 1);
    return !frame->is_lazy && !interrupt_requested &&
           temporaries_mark(&engine->context) == frame->mark;
}

ALWAYS_INLINE bool is_true(Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->left);
    if (value->kind == VALUE_NUMBER && value->number.category == CATEGORY_BOOLEAN)
        return (int64_t)value->number.integer;
    return test(frame, at);
}

/* Gives the command to run next. */
ALWAYS_INLINE const Command *step(Frame *frame, const Command *at)
{
    const Command *next = at + 1;
    Value *held;
    bool done = true;
    switch ((Opcode)at->opcode) {
    case DO_ADD: done = try_operator(frame, at, DO_ADD); break;
    case DO_SUBTRACT: done = try_operator(frame, at, DO_SUBTRACT); break;
    case DO_MULTIPLY: done = try_operator(frame, at, DO_MULTIPLY); break;
    case DO_DIVIDE: done = try_operator(frame, at, DO_DIVIDE); break;
    case DO_FLOOR_DIVIDE: done = try_operator(frame, at, DO_FLOOR_DIVIDE); break;
    case DO_REMAINDER: done = try_operator(frame, at, DO_REMAINDER); break;
    case DO_EQUAL: done = try_operator(frame, at, DO_EQUAL); break;
    case DO_NOT_EQUAL: done = try_operator(frame, at, DO_NOT_EQUAL); break;
    case DO_LESS: done = try_operator(frame, at, DO_LESS); break;
    case DO_LESS_EQUAL: done = try_operator(frame, at, DO_LESS_EQUAL); break;
    case DO_GREATER: done = try_operator(frame, at, DO_GREATER); break;
    case DO_GREATER_EQUAL: done = try_operator(frame, at, DO_GREATER_EQUAL); break;
    case DO_MOVE: done = try_move(frame, at); break;
    case DO_HOLD:
    case DO_STORE: done = try_store(frame, at); break;
    case DO_JUMP: return at + at->count;
    case DO_JUMP_IF: return is_true(frame, at) ? at + at->count : next;
    case DO_JUMP_UNLESS: return is_true(frame, at) ? next : at + at->count;
    case DO_JUMP_IF_BOUND: return slot_value(frame, at->left)->kind ? at + at->count : next;
    case DO_LOOP_NEXT:
        held = slot_value(frame, at->left);
        if (held[1].range.start == held[1].range.stop)
            return at + at->count;
        done = try_next(frame, at, held);
        break;
    case DO_LOOP_AGAIN:
        done = try_again(frame, at);
        next = at + at->count;
        break;
    case DO_CALL: call_at_site(frame, at, at->site->global ? NULL : left_of(frame, at)); break;
    case DO_IMPORT: import(frame, at); break;
    default: done = false; break;
    }
    if (!done)
        execute(frame, at);
    return next;
}

bool frame_run(Frame *frame, Value *result)
{
    Context *context = &frame->engine->context;
    const Command *at = frame->code->commands;
    while (at->opcode != DO_RETURN && !context->failed)
        at = step(frame, at);
    const Value *value = context->failed ? NULL : left_of(frame, at);
    if (context->failed)
        return false;
    copy_value(result, value);
    if (result->kind >= VALUE_TENSOR)
        object_retain(result->object);
    return true;
}

bool script_run(Engine *engine, const Script *script)
{
    Frame frame;
    Value none;
    if (!frame_open(&frame, engine, script->code, NULL))
        return false;
    frame_run(&frame, &none);
    frame_close(&frame);
    return !engine->context.failed;
}
