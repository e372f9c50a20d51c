/* The loop that runs commands. It handles bare numbers and jumps itself, and leaves the rest to
 * functions whose stack frames a chain of calls then does not have to carry. */
#include "engine/eval/arithmetic.h"
#include "engine/eval/call.h"
#include "engine/eval/frame.h"
#include "engine/eval/operators.h"

ALWAYS_INLINE bool has_temporaries(const Frame *frame)
{
    return temporaries_mark(&frame->engine->context) != frame->mark;
}

ALWAYS_INLINE bool has_dimensions(const Value *value)
{
    return value->kind == VALUE_TENSOR && value->tensor->rank > 0;
}

/* The functions below give the command to run next, or null to stop. */

ALWAYS_INLINE const Command *unless_failed(const Frame *frame, const Command *next)
{
    return frame->engine->context.failed ? nullptr : next;
}

ALWAYS_INLINE const Command *execute(Frame *frame, const Command *at)
{
    command_execute(frame, at);
    return unless_failed(frame, at + 1);
}

NEVER_INLINE const Command *operate_fully(Frame *frame, const Command *at)
{
    Graph *graph = &frame->engine->graph;
    const Value *left = bound_at(frame, at, at->left, at->left_at);
    const Value *right = bound_at(frame, at, at->right, at->right_at);
    if (!has_dimensions(left) && !has_dimensions(right) &&
        elements_operate(graph, at->opcode, left, right, slot_value(frame, at->target)))
        return at + 1;
    frame->engine->context.place = at->place;
    left = left->kind == VALUE_ELEMENT ? slot_box(frame, at->left) : left;
    right = right->kind == VALUE_ELEMENT ? slot_box(frame, at->right) : right;
    if (at->flags & FLAG_IN_PLACE)
        operate_in_place(graph, at->operation, left, right, slot_value(frame, at->target));
    else
        operate_binary(graph, at->operation, left, right, slot_value(frame, at->target));
    return unless_failed(frame, at + 1);
}

ALWAYS_INLINE const Command *negate(Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->left);
    if (value->kind != VALUE_NUMBER || value->number.category != CATEGORY_FLOATING ||
        at->operation != TOKEN_MINUS)
        return execute(frame, at);
    set_float(slot_value(frame, at->target), -value->number.real);
    return at + 1;
}

ALWAYS_INLINE const Command *move(Frame *frame, const Command *at, const Value *value)
{
    if (value->kind <= VALUE_ELEMENT)
        return execute(frame, at);
    copy_value(slot_value(frame, at->target), value);
    return at + 1;
}

/* The short cut is for a number over a number, with no temporaries to drop. */
ALWAYS_INLINE const Command *store(Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->left);
    Value *variable = slot_value(frame, at->target);
    if ((value->kind != VALUE_NUMBER && !moves_element(frame, at)) ||
        variable->kind >= VALUE_TENSOR || has_temporaries(frame))
        return execute(frame, at);
    copy_value(variable, value);
    return at + 1;
}

NEVER_INLINE const Command *branch_fully(Frame *frame, const Command *at, bool when)
{
    frame->engine->context.place = at->place;
    bool truth = value_truth(&frame->engine->graph, left_of(frame, at));
    return unless_failed(frame, truth == when ? at + at->count : at + 1);
}

ALWAYS_INLINE const Command *branch(Frame *frame, const Command *at, bool when)
{
    const Value *value = slot_value(frame, at->left);
    if ((value->kind != VALUE_NUMBER && value->kind != VALUE_ELEMENT) ||
        value->number.category != CATEGORY_BOOLEAN)
        return branch_fully(frame, at, when);
    /* As a conditional move, the choice would hold up every later command. */
    if (__builtin_expect_with_probability(halves_of(&value->number)[0] == when, true, 0.01))
        return at + at->count;
    return at + 1;
}

/* These go straight on to the command that most often follows, as a test for it costs less than the
 * switch's indirect jump. */

ALWAYS_INLINE const Command *and_store(Frame *frame, const Command *next)
{
    return next->opcode == DO_STORE ? store(frame, next) : next;
}

ALWAYS_INLINE const Command *operate(Frame *frame, const Command *at, Opcode opcode)
{
    if (!short_cut(opcode, slot_value(frame, at->left), slot_value(frame, at->right),
                   slot_value(frame, at->target)))
        return operate_fully(frame, at);
    if (opcode >= DO_EQUAL)
        return at[1].opcode == DO_JUMP_UNLESS ? branch(frame, at + 1, false) : at + 1;
    return and_store(frame, at + 1);
}

ALWAYS_INLINE const Command *subscript(Frame *frame, const Command *at)
{
    const Value *x = slot_value(frame, at->left);
    if (x->kind == VALUE_TENSOR &&
        element_get(&frame->engine->graph, x->tensor, at->path, slot_value(frame, at->right),
                    slot_value(frame, at->target)))
        return at + 1;
    return execute(frame, at);
}

/* The short cut is for one element, with nothing to let go of. */
ALWAYS_INLINE const Command *store_part(Frame *frame, const Command *at)
{
    const Value *x = slot_value(frame, at->target);
    if (x->kind == VALUE_TENSOR && at->operation == TOKEN_END && !at->flags &&
        !has_temporaries(frame) &&
        element_put(&frame->engine->graph, x->tensor, at->path, slot_value(frame, at->right),
                    slot_value(frame, at->left)))
        return at + 1;
    frame->engine->context.place = at->place;
    variable_store_part(frame, at);
    return unless_failed(frame, at + 1);
}

ALWAYS_INLINE const Command *show(Frame *frame, const Command *at)
{
    frame->engine->context.place = at->place;
    value_show(frame, left_of(frame, at), at->flags & FLAG_LAST);
    return unless_failed(frame, at + 1);
}

ALWAYS_INLINE const Command *next_item(Frame *frame, const Command *at)
{
    Value *held = slot_value(frame, at->left);
    if (held[1].range.start == held[1].range.stop)
        return at + at->count;
    if (held->kind != VALUE_RANGE)
        return execute(frame, at);
    set_integer(slot_value(frame, at->target),
                (int64_t)(held->range.start + (uint64_t)held[1].range.start++ * held->range.step));
    return and_store(frame, at + 1);
}

ALWAYS_INLINE const Command *end_round(Frame *frame, const Command *at)
{
    Engine *engine = frame->engine;
    if (frame->watched == at->loop)
        store_rounds(&engine->rounds_done,
                     atomic_load_explicit(&engine->rounds_done, memory_order_relaxed) + 1);
    if ((frame->is_lazy || interrupt_requested || has_temporaries(frame)) && !execute(frame, at))
        return nullptr;
    return at + at->count;
}

ALWAYS_INLINE const Command *call(Frame *frame, const Command *at)
{
    call_at_site(frame, at);
    return unless_failed(frame, at + 1);
}

NEVER_INLINE const Command *import(Frame *frame, const Command *at)
{
    frame->engine->context.place = at->place;
    script_import(frame->engine, frame->code->script, left_of(frame, at)->string->text);
    return unless_failed(frame, at + 1);
}

ALWAYS_INLINE const Command *step(Frame *frame, const Command *at)
{
    switch ((Opcode)at->opcode) {
    case DO_ADD: return operate(frame, at, DO_ADD);
    case DO_SUBTRACT: return operate(frame, at, DO_SUBTRACT);
    case DO_MULTIPLY: return operate(frame, at, DO_MULTIPLY);
    case DO_DIVIDE: return operate(frame, at, DO_DIVIDE);
    case DO_FLOOR_DIVIDE: return operate(frame, at, DO_FLOOR_DIVIDE);
    case DO_REMAINDER: return operate(frame, at, DO_REMAINDER);
    case DO_POWER: return operate(frame, at, DO_POWER);
    case DO_AND: return operate(frame, at, DO_AND);
    case DO_OR: return operate(frame, at, DO_OR);
    case DO_SHIFT_LEFT: return operate(frame, at, DO_SHIFT_LEFT);
    case DO_SHIFT_RIGHT: return operate(frame, at, DO_SHIFT_RIGHT);
    case DO_EQUAL: return operate(frame, at, DO_EQUAL);
    case DO_NOT_EQUAL: return operate(frame, at, DO_NOT_EQUAL);
    case DO_LESS: return operate(frame, at, DO_LESS);
    case DO_LESS_EQUAL: return operate(frame, at, DO_LESS_EQUAL);
    case DO_GREATER: return operate(frame, at, DO_GREATER);
    case DO_GREATER_EQUAL: return operate(frame, at, DO_GREATER_EQUAL);
    case DO_BINARY: return operate_fully(frame, at);
    case DO_UNARY: return negate(frame, at);
    case DO_MOVE: return move(frame, at, slot_value(frame, at->left));
    case DO_OUTER: return move(frame, at, frame_local(frame, at->count, at->left));
    case DO_INDEX: return subscript(frame, at);
    case DO_STORE_PART: return store_part(frame, at);
    case DO_HOLD:
    case DO_STORE: return store(frame, at);
    case DO_JUMP: return at + at->count;
    case DO_JUMP_IF: return branch(frame, at, true);
    case DO_JUMP_UNLESS: return branch(frame, at, false);
    case DO_JUMP_IF_BOUND: return slot_value(frame, at->left)->kind ? at + at->count : at + 1;
    case DO_LOOP_NEXT: return next_item(frame, at);
    case DO_LOOP_AGAIN: return end_round(frame, at);
    case DO_CALL: return call(frame, at);
    case DO_SHOW: return show(frame, at);
    case DO_IMPORT: return import(frame, at);
    case DO_RETURN: return nullptr;
    default: return execute(frame, at);
    }
}

bool frame_run(Frame *frame, Value *result)
{
    const Context *context = &frame->engine->context;
    const Command *at = frame->code->commands;
    for (const Command *next; (next = step(frame, at));)
        at = next;
    const Value *value = context->failed ? nullptr : left_of(frame, at);
    if (context->failed) {
        if (frame->engine->recovers)
            command_undo(frame, at);
        return false;
    }
    retain_at(value);
    copy_value(result, value);
    if (result->kind < VALUE_TENSOR)
        return true;
    value_check(frame, result);
    if (context->failed)
        release_at(result);
    return !context->failed;
}

bool script_run(Engine *engine, const Script *script)
{
    Frame frame;
    Value none;
    if (engine->context.failed || !frame_open(&frame, engine, script->code, nullptr))
        return false;
    frame_run(&frame, &none);
    frame_close(&frame);
    return !engine->context.failed;
}
