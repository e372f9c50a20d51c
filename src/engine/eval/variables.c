/* Assignment, and when tensors are computed.
 *
 * The longer a tensor stays lazy, the more the planner can fuse. So an assignment computes only
 *  - at the top level, where its error must be reported in its place and its variable left whole;
 *  - where it updates a variable from itself, which can then be done in place;
 *  - where the data may turn out to be in error.
 * A loop computes what it carries at the end of each round, so that its memory stays flat, and one
 * at the top level computes the rest when it is over. Whatever a gradient needs stays lazy. */
#include "engine/eval/frame.h"
#include "engine/eval/operators.h"

enum { BATCH_SIZE = 64, DEEPEST_TUPLE = 16 };

static const Value none = {VALUE_NONE};

/* Tensors that are computed together, and so share their work. */
typedef struct Batch {
    Graph *graph;
    int count;
    Node *nodes[BATCH_SIZE];
} Batch;

static void batch_compute(Batch *batch)
{
    if (batch->count && !graph_failed(batch->graph))
        graph_compute(batch->graph, batch->nodes, batch->count);
    batch->count = 0;
}

static inline bool can_wait(const Graph *graph, const Node *node)
{
    return !node_is_pending(node) || node_is_number(node) || node->decodes ||
           (!node->may_fail && node_is_traced(graph, node));
}

static void batch_add(Batch *batch, const Value *value, int depth)
{
    if (value->kind == VALUE_TENSOR && !can_wait(batch->graph, value->tensor)) {
        if (batch->count == BATCH_SIZE)
            batch_compute(batch);
        batch->nodes[batch->count++] = value->tensor;
    }
    if ((value->kind == VALUE_TUPLE || value->kind == VALUE_ZIP) && !value->tuple->is_computed &&
        depth < DEEPEST_TUPLE) {
        value->tuple->is_computed = true;
        for (int64_t index = 0; index < value->tuple->count; index++)
            batch_add(batch, &value->tuple->items[index], depth + 1);
    }
}

/* The planner reads reference counts, so the temporaries go first. */
static void batch_begin(Batch *batch, Frame *frame)
{
    temporaries_drop(&frame->engine->context, frame->mark);
    batch->graph = &frame->engine->graph;
    batch->count = 0;
}

void variables_compute(Frame *frame, const Value *values, int count)
{
    Batch batch;
    batch_begin(&batch, frame);
    for (int index = 0; index < count; index++)
        batch_add(&batch, &values[index], 0);
    batch_compute(&batch);
}

/* A function that the loop calls may read a variable at any time. */
static bool is_carried(const Frame *frame, const LoopVariable *variable)
{
    return variable->is_carried ||
           (variable->global ? variable->global->is_read_by_function
                             : frame->code->locals[variable->slot / sizeof(Value)].is_captured);
}

void variables_compute_loop(Frame *frame, const Loop *loop, bool all)
{
    Batch batch;
    batch_begin(&batch, frame);
    for (int index = 0; frame->is_lazy && index < loop->count; index++)
        if (all || is_carried(frame, &loop->variables[index]))
            batch_add(&batch, slot_value(frame, loop->variables[index].slot), 0);
    batch_compute(&batch);
}

static bool may_fail(const Value *value)
{
    const Value *items = value->kind == VALUE_TUPLE ? value->tuple->items : value;
    int64_t count = value->kind == VALUE_TUPLE ? value->tuple->count : 1;
    for (int64_t index = 0; index < count && index < BATCH_SIZE; index++)
        if (items[index].kind == VALUE_TENSOR && items[index].tensor->may_fail)
            return true;
    return false;
}

void value_check(Frame *frame, const Value *value)
{
    if (may_fail(value) && !frame->engine->graph.explaining)
        variables_compute(frame, value, 1);
}

void value_discard(Frame *frame, const Value *value)
{
    Value kept = value_retain(*value);
    temporaries_drop(&frame->engine->context, frame->mark);
    value_check(frame, &kept);
    value_release(kept);
}

void variable_box(Graph *graph, Value *variable, const Symbol *name)
{
    if (variable->kind != VALUE_ELEMENT)
        return;
    Value boxed = *variable;
    element_box(graph, &boxed);
    if (graph_failed(graph))
        return;
    boxed.tensor->name = name ? name->name : nullptr;
    *variable = value_retain(boxed);
}

const Value *slot_box(Frame *frame, Slot slot)
{
    Graph *graph = &frame->engine->graph;
    Value *value = slot_value(frame, slot);
    if ((slot & AREA_MASK) == AREA_REGISTERS)
        element_box(graph, value);
    else
        variable_box(graph, value, variable_name(frame, slot));
    return graph_failed(graph) ? &none : value;
}

/* Takes over the caller's reference to the value. */
static void replace(Frame *frame, Value *variable, const Value *value, bool at_once)
{
    Graph *graph = &frame->engine->graph;
    if (value->kind == VALUE_TENSOR) {
        Node *node = value->tensor;
        if (can_wait(graph, node) || !(at_once || node->may_fail) || graph->explaining)
            frame->is_lazy |= node_is_pending(node);
        else if (variable->kind == VALUE_TENSOR && variable->tensor != node)
            graph_compute_replacing(graph, node, variable->tensor);
        else
            graph_compute(graph, &node, 1);
    } else if (value->kind == VALUE_TUPLE || value->kind == VALUE_ZIP) {
        if ((at_once || may_fail(value)) && !graph->explaining)
            variables_compute(frame, value, 1);
        else
            frame->is_lazy = true;
    }
    release_at(graph_failed(graph) ? value : variable);
    if (!graph_failed(graph))
        copy_value(variable, value);
}

/* Retains the value, and leaves that as the statement's only reference to anything. */
static void end_statement(Frame *frame, const Command *command, const Value *value)
{
    retain_at(value);
    if (command->flags & FLAG_HELD) {
        Value *held = slot_value(frame, command->left);
        release_at(held);
        held->kind = VALUE_ABSENT;
    }
    temporaries_drop(&frame->engine->context, frame->mark);
}

void variable_store(Frame *frame, const Command *command, const Value *source)
{
    Value value;
    if (frame->engine->context.failed)
        return;
    copy_value(&value, source);
    end_statement(frame, command, &value);
    if (value.kind == VALUE_TENSOR && !value.tensor->name)
        value.tensor->name = command->name->name;
    replace(frame, slot_value(frame, command->target), &value, command->flags & FLAG_AT_ONCE);
}

/* After `total = sum(x)`, which is lazy, writing to x would copy all of x to spare it. It is
 * cheaper to compute the total. (Views that are computed already are the planner's concern.) */
static inline void detach_from(Graph *graph, const Node *x, const Value *other)
{
    if (other->kind == VALUE_TENSOR && other->tensor->count <= x->count / 8 &&
        !can_wait(graph, other->tensor))
        graph_compute(graph, &other->tensor, 1);
}

static void detach_neighbours(Frame *frame, const Loop *loop, const Node *x)
{
    Engine *engine = frame->engine;
    for (int index = FIRST_PARAMETER; index < frame->code->local_count; index++)
        if (frame->locals[index].kind == VALUE_TENSOR && !frame->code->locals[index].name)
            detach_from(&engine->graph, x, &frame->locals[index]);
    for (int index = 0; index < loop->count; index++)
        detach_from(&engine->graph, x, slot_value(frame, loop->variables[index].slot));
    detach_from(&engine->graph, x, &engine->answers[0]->predefined);
}

/* Whether anything but its variable and the update itself may need the tensor's memory. */
static bool is_shared(const Node *x)
{
    enum { CHEAP_TO_COPY = 2048 };
    return x->count > CHEAP_TO_COPY && !node_is_pending(x) &&
           (x->object.references > 2 || x->value->buffer->references > 1);
}

/* The value for x[path] operation= left, in `result`. */
NEVER_INLINE const Value *updated_part(Frame *frame, const Command *command, const Value *x,
                                       Value *result)
{
    Graph *graph = &frame->engine->graph;
    if (!element_get(graph, x->tensor, command->path, slot_value(frame, command->right), result))
        *result = value_subscript(graph, x, command->path, path_values(frame, command));
    if (!elements_operate(graph, command->count, result, slot_value(frame, command->left),
                          result)) {
        elements_box(graph, result, 1);
        operate_in_place(graph, command->operation, result, left_of(frame, command), result);
    }
    return result;
}

NEVER_INLINE void update(Frame *frame, const Command *command, const Value *x, const Value *source)
{
    Graph *graph = &frame->engine->graph;
    const Path *path = command->path;
    Value *variable = slot_value(frame, command->target);
    const Value *values = path_values(frame, command);
    Value value;
    copy_value(&value, source);
    elements_box(graph, &value, 1);
    Node *old = x->tensor, *updated = tensor_with_part(graph, old, path, values, &value);
    if (graph_failed(graph))
        return;
    Value whole = {VALUE_TENSOR, .tensor = updated};
    end_statement(frame, command, &whole);
    if (updated == old && x == variable) { /* the part was empty */
        node_release(updated);
        return;
    }
    updated->name = path->name->name;
    if (path->loop && x == variable && is_shared(old) && !node_is_traced(graph, updated))
        detach_neighbours(frame, path->loop, old);
    if (graph_failed(graph))
        node_release(updated);
    else
        replace(frame, variable, &whole, true);
}

void variable_store_part(Frame *frame, const Command *command)
{
    Graph *graph = &frame->engine->graph;
    const Value *value = bound_at(frame, command, command->left, command->left_at);
    const Value *x = operand_at(frame, command, command->target, command->path->name_at);
    if (x->kind != VALUE_TENSOR)
        context_fail(graph->context, "cannot assign to a part of '%s': it is %s, not a tensor",
                     command->path->name->name, value_kind_name(*x));
    if (graph_failed(graph))
        return;
    Value part;
    if (command->operation != TOKEN_END)
        value = updated_part(frame, command, x, &part);
    if (x == slot_value(frame, command->target) &&
        element_put(graph, x->tensor, command->path, slot_value(frame, command->right), value))
        end_statement(frame, command, &none);
    else
        update(frame, command, x, value);
}

static void remember_answer(Engine *engine, const Value *value)
{
    for (int index = 0; index < COUNT_OF(engine->answers); index++)
        assign_at(&engine->answers[index]->predefined, value);
}

void value_show(Frame *frame, const Value *source, bool is_last)
{
    Engine *engine = frame->engine;
    Value value = *source;
    retain_at(&value);
    temporaries_drop(&engine->context, frame->mark);
    if (value.kind != VALUE_NONE && !engine->context.failed &&
        engine->show(engine->state, value, is_last))
        remember_answer(engine, &value);
    temporaries_drop(&engine->context, frame->mark);
    release_at(&value);
}
