/* One call of a function, or one run of a script: its registers and its local variables. */
#pragma once

#include "engine/core/memory.h"
#include "engine/eval/copy.h"
#include "engine/eval/elements.h"
#include "engine/eval/interpreter.h"

/* Its locals start unbound. */
ALWAYS_INLINE bool frame_open(Frame *frame, Engine *engine, const Code *code, Tuple *outer)
{
    size_t count = (size_t)code->local_count + code->register_count;
    Value *storage = frame->nearby, *locals = storage;
    frame->mark = temporaries_mark(&engine->context);
    frame->shared = nullptr;
    if (__builtin_expect(code->shares_locals, false)) {
        if (!(frame->shared = shared_locals_new(&engine->context, code, outer)))
            return false;
        locals = frame->shared->items;
    }
    if (__builtin_expect(count > NEARBY_VALUES, false)) {
        if (!(storage = pool_take(&engine->context, count * sizeof(Value)))) {
            if (frame->shared)
                object_release(&frame->shared->object);
            return false;
        }
        locals = frame->shared ? locals : storage;
    }
    for (int index = FIRST_PARAMETER; index < code->local_count; index++)
        locals[index].kind = VALUE_ABSENT;
    frame->engine = engine;
    frame->code = code;
    frame->areas[AREA_FIXED] = 0;
    frame->areas[AREA_LOCALS] = (uintptr_t)locals - AREA_LOCALS;
    frame->areas[AREA_REGISTERS] = (uintptr_t)(storage + code->local_count) - AREA_REGISTERS;
    frame->locals = locals;
    frame->storage = storage;
    frame->outer = outer;
    frame->watched = nullptr;
    frame->is_lazy = false;
    return true;
}

/* Releases its locals and its temporaries. */
ALWAYS_INLINE void frame_close(Frame *frame)
{
    const Code *code = frame->code;
    temporaries_drop(&frame->engine->context, frame->mark);
    if (frame->watched)
        frame->engine->is_in_loop = false;
    if (frame->shared)
        shared_locals_close(frame->engine, code, frame->shared);
    else
        for (int index = FIRST_PARAMETER; index < code->local_count; index++)
            release_at(&frame->locals[index]);
    if (frame->storage != frame->nearby)
        pool_give(frame->storage,
                  ((size_t)code->local_count + code->register_count) * sizeof(Value));
}

static inline const Value *bound_at(Frame *frame, const Command *command, Slot slot, uint32_t at)
{
    const Value *value = slot_value(frame, slot);
    return value->kind ? value : unbound_value(frame, command, slot, at);
}

/* An operand as any code may take it: bound, and not an element. */
static inline const Value *operand_at(Frame *frame, const Command *command, Slot slot, uint32_t at)
{
    const Value *value = slot_value(frame, slot);
    if (value->kind > VALUE_ELEMENT)
        return value;
    return value->kind ? slot_box(frame, slot) : unbound_value(frame, command, slot, at);
}

static inline const Value *left_of(Frame *frame, const Command *at)
{
    return operand_at(frame, at, at->left, at->left_at);
}

static inline const Value *right_of(Frame *frame, const Command *at)
{
    return operand_at(frame, at, at->right, at->right_at);
}

/* The same for the values of the command's path. */
static inline const Value *path_values(Frame *frame, const Command *at)
{
    if (at->path->value_count == 1)
        return right_of(frame, at);
    elements_box(&frame->engine->graph, slot_value(frame, at->right), at->path->value_count);
    return slot_value(frame, at->right);
}

/* Whether a store may copy an element. Two variables must share its node, to be the same for `is`.
 */
static inline bool moves_element(const Frame *frame, const Command *at)
{
    return slot_value(frame, at->left)->kind == VALUE_ELEMENT &&
           ((at->left & AREA_MASK) == AREA_REGISTERS || at->flags & FLAG_HELD);
}

static inline void store_rounds(_Atomic int64_t *counter, int64_t rounds)
{
    atomic_store_explicit(counter, rounds, memory_order_relaxed);
}

/* Retains the result. */
bool frame_run(Frame *frame, Value *result);

void command_execute(Frame *frame, const Command *at);

/* Puts back the variables that the statement of a failed command has kept. */
void command_undo(Frame *frame, const Command *failed);
