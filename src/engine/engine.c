#include "engine/engine.h"

#include "engine/builtins/families.h"
#include "engine/builtins/plain.h"
#include "engine/core/memory.h"
#include "engine/eval/call.h"
#include "engine/eval/text.h"

Engine *engine_new(const FrontEnd *front_end)
{
    Engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return nullptr;
    engine->context = context_new(front_end->cpu, front_end->gpu);
    engine->families = builtin_families;
    engine->front_families = front_end->families;
    engine->show = front_end->show;
    engine->state = front_end->state;
    if (!graph_init(&engine->graph, &engine->context)) {
        free(engine);
        return nullptr;
    }
    engine->answers[0] = global_named(engine, "ans");
    engine->answers[1] = global_named(engine, "_");
    if (engine->context.failed) {
        engine_free(engine);
        return nullptr;
    }
    engine->answers[0]->is_looked_up = engine->answers[1]->is_looked_up = true;
    return engine;
}

void engine_free(Engine *engine)
{
    if (!engine)
        return;
    temporaries_drop(&engine->context, nullptr);
    for (size_t index = 0; index < engine->global_count; index++) {
        value_release(engine->globals[index]->value);
        value_release(engine->globals[index]->predefined);
    }
    cycles_break_all(engine);
    rows_free(engine);
    graph_destroy(&engine->graph);
    while (engine->sources.newest)
        source_text_remove(engine->sources.newest);
    symbol_table_free(&engine->symbols);
    arena_free(&engine->arena);
    free(engine->globals);
    free(engine);
}

Context *engine_context(Engine *engine)
{
    return &engine->context;
}

Graph *engine_graph(Engine *engine)
{
    return &engine->graph;
}

void *engine_state(Engine *engine)
{
    return engine->state;
}

void engine_set_precision(Engine *engine, int precision)
{
    engine->precision = precision;
}

void engine_expect_recovery(Engine *engine)
{
    engine->recovers = true;
}

void engine_forbid_files(Engine *engine)
{
    engine->forbids_files = true;
}

bool engine_may_use_files(Engine *engine)
{
    return engine_allows_files(engine);
}

Script *engine_compile(Engine *engine, const ScriptText *text, bool *unfinished)
{
    if (unfinished)
        *unfinished = false;
    engine->context.place = (Place){};
    SourceText *source = source_text_add(&engine->context, &engine->sources, text->name, text->text,
                                         text->length, text->first_line ? text->first_line : 1);
    Script *script = source ? script_compile(engine, source, false, unfinished) : nullptr;
    engine->context.place = (Place){};
    return script;
}

bool engine_run(Engine *engine, const Script *script)
{
    bool succeeded = script_run(engine, script);
    engine->context.place = (Place){};
    return succeeded;
}

void script_free(Script *script)
{
    if (script)
        object_release(&script->object);
}

Progress engine_progress(Engine *engine)
{
    return (Progress){atomic_load_explicit(&engine->rounds_done, memory_order_relaxed),
                      atomic_load_explicit(&engine->rounds_in_all, memory_order_relaxed)};
}

bool engine_exited(Engine *engine, int *status)
{
    if (engine->exited)
        *status = engine->exit_status;
    return engine->exited;
}

void engine_report(Engine *engine, FILE *output, bool colour)
{
    if (engine->context.failed && !engine->exited)
        report_write(engine, output, colour);
    engine->context.failed = engine->exited = false;
    engine->trail_length = engine->trail_omitted = 0;
}

Global *engine_global(Engine *engine, const char *name)
{
    return global_named(engine, name);
}

void global_bind(Global *global, Value value)
{
    Value old = global->value;
    global->value = value_retain(value);
    value_release(old);
}

bool global_holds(const Global *global, const Node *tensor)
{
    return global->value.kind == VALUE_TENSOR && global->value.tensor == tensor;
}

bool engine_bind(Engine *engine, const char *name, Value value)
{
    Global *global = engine->context.failed ? nullptr : global_named(engine, name);
    if (!global)
        return false;
    if (value.kind == VALUE_TENSOR && !value.tensor->name)
        value.tensor->name = global->symbol->name;
    global_bind(global, value);
    return true;
}

bool engine_provide(Engine *engine, const char *name, Provider *provide, void *state)
{
    Global *global = global_named(engine, name);
    if (global) {
        global->provide = provide;
        global->state = state;
    }
    return global;
}

bool engine_next_variable(Engine *engine, int *cursor, const char **name, Value *value)
{
    while ((size_t)*cursor < engine->global_count) {
        Global *global = engine->globals[(*cursor)++];
        variable_box(&engine->graph, &global->value, global->symbol);
        if (global->value.kind > VALUE_ELEMENT) {
            *name = global->symbol->name;
            *value = global->value;
            return true;
        }
    }
    return false;
}

const Family *engine_family(Engine *engine, int index)
{
    return family_at(engine, index);
}

const Builtin *engine_find_builtin(Engine *engine, const char *name)
{
    return builtin_named(engine, name);
}

const char *engine_reserved_word(int index)
{
    return reserved_word(index);
}

bool engine_write_inline(Engine *engine, FILE *output, Value value)
{
    return value_write(engine, output, value);
}

bool engine_write_plain(Engine *engine, FILE *output, Value value)
{
    return plain_write(engine, output, value);
}
