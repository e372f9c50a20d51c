/* Which variable a name means, and which variables a loop carries from round to round. */
#include "engine/core/memory.h"
#include "engine/eval/compiler.h"
#include "engine/eval/interpreter.h"

static Slot local_at(int index)
{
    return index * sizeof(Value) | AREA_LOCALS;
}

static int add_local(Compiler *compiler, const Symbol *name)
{
    int index = compiler->code->local_count;
    if (!memory_reserve(compiler->context, &compiler->locals, &compiler->local_capacity, index + 1,
                        sizeof(Local)))
        return -1;
    compiler->locals[compiler->code->local_count++] = (Local){name};
    return index;
}

Slot scope_hold(Compiler *compiler, int count)
{
    Slot first = local_at(compiler->code->local_count);
    while (count-- > 0)
        add_local(compiler, nullptr);
    return first;
}

static Binding *bind(Compiler *compiler, Symbol *name, Compiler *owner)
{
    Binding *binding = arena_take(compiler->context, compiler->scratch, sizeof *binding);
    int index = owner ? add_local(compiler, name) : 0;
    if (!binding || index < 0)
        return nullptr;
    *binding = (Binding){name->binding, compiler->bindings, owner, name, index};
    return name->binding = compiler->bindings = binding;
}

bool scope_declare(Compiler *compiler, Symbol *name)
{
    return (!name->binding || name->binding->owner != compiler) && bind(compiler, name, compiler);
}

static void declare_targets(Compiler *compiler, const Syntax *target)
{
    for (; target; target = target->next)
        if (target->kind == SYNTAX_NAME)
            scope_declare(compiler, target->name);
        else if (target->kind == SYNTAX_TUPLE || target->kind == SYNTAX_LIST)
            declare_targets(compiler, target->list);
}

void scope_declare_assigned(Compiler *compiler, const Syntax *statement)
{
    SyntaxKind kind = statement->kind;
    if (kind == SYNTAX_ASSIGN || kind == SYNTAX_FOR)
        declare_targets(compiler, statement->list);
    if (kind == SYNTAX_DEFAULT)
        declare_targets(compiler, statement->left);
    if (kind == SYNTAX_BRANCH || kind == SYNTAX_WHILE || kind == SYNTAX_FOR)
        scope_declare_assigned(compiler, statement->right);
    if (kind == SYNTAX_BLOCK || kind == SYNTAX_IF)
        for (const Syntax *inner = statement->list; inner; inner = inner->next)
            scope_declare_assigned(compiler, inner);
}

void scope_close(Compiler *compiler)
{
    for (Binding *binding = compiler->bindings; binding; binding = binding->previous)
        binding->symbol->binding = binding->shadowed;
}

static void record_use(Compiler *compiler, Binding *binding, bool is_write)
{
    if (!compiler->loop ||
        !memory_reserve(compiler->context, &compiler->uses, &compiler->use_capacity,
                        compiler->use_count + 1, sizeof(Use)) ||
        compiler->context->failed)
        return;
    int depth = binding->written_depth;
    if (depth > compiler->depth || (depth && compiler->blocks[depth] != binding->written_block))
        depth = 0;
    compiler->uses[compiler->use_count++] = (Use){binding, is_write, depth};
    if (!is_write) {
        binding->last_read = compiler->use_count;
    } else if (compiler->depth) {
        binding->written_depth = compiler->depth;
        binding->written_block = compiler->blocks[compiler->depth];
    }
}

static Global *use_global(Compiler *compiler, Symbol *name, bool is_write)
{
    Global *global = global_of(compiler->engine, name);
    if (global && compiler->level > 0)
        global->is_read_by_function = true;
    else if (compiler->loop && (name->binding || bind(compiler, name, nullptr)))
        record_use(compiler, name->binding, is_write);
    return global;
}

static Candidate use_local(Compiler *compiler, Binding *binding, bool is_write)
{
    if (binding->owner == compiler)
        record_use(compiler, binding, is_write);
    else
        binding->owner->locals[binding->index].is_captured = true;
    return (Candidate){compiler->level - binding->owner->level, local_at(binding->index)};
}

static bool is_local(const Binding *binding)
{
    return binding && binding->owner;
}

Input scope_read(Compiler *compiler, const Syntax *name, int into)
{
    Binding *binding = name->name->binding;
    if (!is_local(binding))
        return (Input){(Slot)use_global(compiler, name->name, false), name->place.begin};
    Candidate local = use_local(compiler, binding, false);
    if (local.levels == 0)
        return (Input){local.slot, name->place.begin};
    Command *outer =
        emit(compiler, DO_OUTER, name->place, register_at(compiler, into), (Input){local.slot});
    outer->count = local.levels;
    outer->name = name->name;
    return (Input){outer->target};
}

Slot scope_write(Compiler *compiler, const Syntax *name)
{
    Binding *binding = name->name->binding;
    if (compiler->level == 0)
        return (Slot)use_global(compiler, name->name, true);
    if (binding && binding->owner == compiler)
        return use_local(compiler, binding, true).slot;
    compiler_fail(compiler, name,
                  "a function cannot change the outer variable '%s': pass it in, and return the "
                  "new value",
                  name->name);
    return 0;
}

void scope_find_callee(Compiler *compiler, Symbol *name, CallSite *site)
{
    int count = 0;
    for (const Binding *binding = name->binding; is_local(binding); binding = binding->shadowed)
        count++;
    Candidate *candidates = compiler_take(compiler, count, sizeof *candidates);
    for (Binding *binding = name->binding; candidates && is_local(binding);
         binding = binding->shadowed)
        candidates[site->candidate_count++] = use_local(compiler, binding, false);
    site->candidates = candidates;
    site->global = global_of(compiler->engine, name);
}

bool scope_was_read(const Syntax *name, size_t since)
{
    return name->name->binding && name->name->binding->last_read > since;
}

void scope_enter_block(Compiler *compiler)
{
    if (memory_reserve(compiler->context, &compiler->blocks, &compiler->block_capacity,
                       ++compiler->depth + 1, sizeof(int)))
        compiler->blocks[compiler->depth] = ++compiler->last_block;
}

void scope_leave_block(Compiler *compiler)
{
    compiler->depth--;
}

void scope_enter_loop(Compiler *compiler, OpenLoop *loop)
{
    scope_enter_block(compiler);
    *loop = (OpenLoop){compiler->loop,
                       compiler_take(compiler, 1, sizeof(Loop)),
                       compiler->use_count,
                       compiler->depth,
                       NO_JUMPS,
                       NO_JUMPS};
    if (!compiler->loop)
        compiler->outermost_loop = loop->loop;
    compiler->loop = loop;
}

static void list_variables(Compiler *compiler, const OpenLoop *open)
{
    Loop *loop = open->loop;
    const Use *first = compiler->uses + open->first_use,
              *end = compiler->uses + compiler->use_count;
    for (const Use *use = first; use < end; use++)
        if (use->is_write && use->binding->listed_in != loop) {
            use->binding->listed_in = loop;
            use->binding->listed_at = loop->count++;
        }
    loop->variables = compiler_take(compiler, loop->count, sizeof(LoopVariable));
    for (const Use *use = first; loop->variables && use < end; use++) {
        const Binding *binding = use->binding;
        if (binding->listed_in != loop)
            continue;
        LoopVariable *variable = &loop->variables[binding->listed_at];
        variable->global = binding->owner ? nullptr : binding->symbol->global;
        variable->slot = binding->owner ? local_at(binding->index) : (Slot)variable->global;
        variable->is_carried |= !use->is_write && use->depth < open->depth;
    }
}

void scope_leave_loop(Compiler *compiler)
{
    if (!compiler->context->failed && compiler->uses)
        list_variables(compiler, compiler->loop);
    compiler->loop = compiler->loop->outer;
    if (!compiler->loop)
        compiler->outermost_loop = nullptr;
    scope_leave_block(compiler);
}
