/* One call of a function, or one run of a script: its registers and its local variables. */
#pragma once

#include "engine/core/memory.h"
#include "engine/eval/copy.h"
#include "engine/eval/interpreter.h"

static inline size_t frame_size(const Code *code)
{
    return (1 + code->register_count + code->local_count) * sizeof(Value);
}

/* Its locals start unbound. */
ALWAYS_INLINE bool frame_open(Frame *frame, Engine *engine, const Code *code, Tuple *outer)
{
    Value *registers = pool_take(&engine->context, frame_size(code));
    if (!registers)
        return false;
    frame->mark = temporaries_mark(&engine->context);
    frame->shared = NULL;
    if (code->shares_locals &&
        !(frame->shared = shared_locals_new(&engine->context, code, outer))) {
        pool_give(registers, frame_size(code));
        return false;
    }
    Value *locals = frame->shared ? frame->shared->items : registers + code->register_count;
    for (int index = FIRST_PARAMETER; index < code->local_count; index++)
        locals[index].kind = VALUE_ABSENT;
    frame->engine = engine;
    frame->code = code;
    frame->areas[AREA_FIXED] = 0;
    frame->areas[AREA_LOCALS] = (uintptr_t)locals - AREA_LOCALS;
    frame->areas[AREA_REGISTERS] = (uintptr_t)registers - AREA_REGISTERS;
    frame->locals = locals;
    frame->outer = outer;
    frame->watched = NULL;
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
    pool_give(slot_value(frame, AREA_REGISTERS), frame_size(code));
}

static inline const Value *left_of(Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->left);
    return value->kind ? value : unbound_value(frame, at, at->left, at->left_at);
}

static inline const Value *right_of(Frame *frame, const Command *at)
{
    const Value *value = slot_value(frame, at->right);
    return value->kind ? value : unbound_value(frame, at, at->right, at->right_at);
}

static inline void store_rounds(_Atomic int64_t *counter, int64_t rounds)
{
    atomic_store_explicit(counter, rounds, memory_order_relaxed);
}

/* Retains the result. */
bool frame_run(Frame *frame, Value *result);

void command_execute(Frame *frame, const Command *at);
