#include "engine/eval/compiler.h"

#include <string.h>

#include "engine/core/memory.h"
#include "engine/eval/call.h"

void *compiler_take(Compiler *compiler, size_t count, size_t size)
{
    return arena_take(compiler->context, &compiler->script->arena, count * size);
}

void compiler_fail(Compiler *compiler, const Syntax *syntax, const char *format, const Symbol *name)
{
    const char *gap = strstr(format, "%s");
    compiler->context->place = syntax->place;
    context_fail(compiler->context, "%.*s%s%s", (int)(gap - format), format, name->name, gap + 2);
}

Slot register_at(Compiler *compiler, int number)
{
    if (number >= compiler->code->register_count)
        compiler->code->register_count = number + 1;
    return number * sizeof(Value) | AREA_REGISTERS;
}

Input constant_of(Compiler *compiler, Value value)
{
    Script *script = compiler->script;
    Value *constant = compiler_take(compiler, 1, sizeof *constant);
    if (constant)
        *constant = value;
    if (value.kind >= VALUE_TENSOR &&
        memory_reserve(compiler->context, &script->constants, &script->constant_capacity,
                       script->constant_count + 1, sizeof value))
        script->constants[script->constant_count++] = value_retain(value);
    return (Input){(Slot)constant};
}

Command *emit(Compiler *compiler, Opcode opcode, Place place, Slot target, Input left)
{
    bool has_room = !compiler->context->failed &&
                    memory_reserve(compiler->context, &compiler->commands, &compiler->capacity,
                                   compiler->count + 1, sizeof(Command));
    Command *command = has_room ? &compiler->commands[compiler->count++] : &compiler->spare;
    *command =
        (Command){opcode, .target = target, .left = left.slot, .place = place, .left_at = left.at};
    return command;
}

int emit_jump(Compiler *compiler, Opcode opcode, Place place, Input condition, int jumps)
{
    emit(compiler, opcode, place, 0, condition)->count = jumps;
    return (int)compiler->count - 1;
}

void land_jumps(Compiler *compiler, int jumps)
{
    while (jumps != NO_JUMPS && !compiler->context->failed) {
        Command *jump = &compiler->commands[jumps];
        int distance = (int)compiler->count - jumps;
        jumps = jump->count;
        jump->count = distance;
    }
}

static void *keep(Compiler *compiler, const void *items, size_t count, size_t size)
{
    void *copy = compiler->context->failed ? nullptr : compiler_take(compiler, count, size);
    return copy ? memcpy(copy, items, count * size) : nullptr;
}

static bool begin_code(Compiler *compiler)
{
    Code *code = compiler->code = compiler_take(compiler, 1, sizeof *code);
    if (!code)
        return false;
    code->script = compiler->script;
    scope_hold(compiler, FIRST_PARAMETER);
    return true;
}

static const Code *finish_code(Compiler *compiler, Place place, Input result)
{
    Code *code = compiler->code;
    emit(compiler, DO_RETURN, place, 0, result);
    code->commands = keep(compiler, compiler->commands, compiler->count, sizeof(Command));
    code->locals = keep(compiler, compiler->locals, code->local_count, sizeof(Local));
    scope_close(compiler);
    free(compiler->commands);
    free(compiler->locals);
    free(compiler->uses);
    free(compiler->blocks);
    return compiler->context->failed ? nullptr : code;
}

static void declare_parameters(Compiler *compiler, const Syntax *parameter)
{
    for (; parameter; parameter = parameter->next) {
        const Syntax *name = parameter->kind == SYNTAX_SPREAD ? parameter->right : parameter;
        if (name && !scope_declare(compiler, name->name))
            compiler_fail(compiler, name, "there are two parameters called '%s'", name->name);
    }
}

static Input compile_comprehension(Compiler *compiler, Syntax *loop)
{
    Input collected = {compiler->collected = scope_hold(compiler, 2)};
    compiler->code->signature.name = nullptr;
    compile_statement(compiler, loop);
    return (Input){
        emit(compiler, DO_COLLECTED, loop->place, register_at(compiler, 0), collected)->target};
}

const Code *compile_function(Compiler *outer, const Syntax *parameters, const Symbol *name,
                             Syntax *body)
{
    /* Not on the stack, as functions may nest a thousand deep. */
    Compiler *compiler = arena_take(outer->context, outer->scratch, sizeof *compiler);
    if (!compiler)
        return nullptr;
    *compiler = (Compiler){outer->engine,  outer->context, outer->script,
                           outer->scratch, outer,          outer->level + 1};
    if (!begin_code(compiler))
        return nullptr;
    outer->code->shares_locals = outer->level > 0;
    signature_init(compiler->context, &compiler->script->arena, &compiler->code->signature,
                   name ? name->name : "lambda", parameters);
    declare_parameters(compiler, parameters);
    if (body->kind < SYNTAX_BLOCK)
        return finish_code(compiler, body->place, compile_expression(compiler, body, 0));
    scope_declare_assigned(compiler, body);
    if (body->kind == SYNTAX_FOR)
        return finish_code(compiler, body->place, compile_comprehension(compiler, body));
    compile_statement(compiler, body);
    return finish_code(compiler, body->place, constant_of(compiler, value_none()));
}

static const Code *compile_program(Compiler *compiler, Syntax *program, bool is_import)
{
    if (!begin_code(compiler))
        return nullptr;
    compile_statement(compiler, program);
    const Syntax *last = program->list;
    while (last && last->next)
        last = last->next;
    if (last && last->kind < SYNTAX_BLOCK && !is_import && !compiler->context->failed)
        compiler->commands[compiler->count - 1].flags |= FLAG_LAST;
    return finish_code(compiler, program->place, constant_of(compiler, value_none()));
}

static void destroy_script(Object *object)
{
    Script *script = (Script *)object;
    for (size_t index = 0; index < script->constant_count; index++)
        value_release(script->constants[index]);
    free(script->constants);
    arena_free(&script->arena);
    if (!script->context->failed) /* or else the report may quote it */
        source_text_remove(script->source);
    free(script);
}

Script *script_compile(Engine *engine, SourceText *source, bool is_import, bool *unfinished)
{
    Context *context = &engine->context;
    Script *script = memory_allocate(context, 1, sizeof *script);
    if (!script)
        return nullptr;
    *script = (Script){{.references = 1, .destroy = destroy_script}, context, source};

    Arena scratch = {};
    const Object *mark = temporaries_mark(context);
    Parsing parsing = {context, &engine->symbols, &scratch, source};
    Syntax *program = parse_program(&parsing);
    if (program)
        script->code =
            compile_program(&(Compiler){engine, context, script, &scratch}, program, is_import);
    temporaries_drop(context, mark);
    arena_free(&scratch);

    if (unfinished && (*unfinished = parsing.unfinished))
        context->failed = false;
    if (script->code)
        return script;
    object_release(&script->object);
    return nullptr;
}
