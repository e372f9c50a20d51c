#include "engine/eval/compiler.h"
#include "engine/eval/interpreter.h"

static bool is_pattern(const Syntax *target)
{
    return target->kind == SYNTAX_TUPLE || target->kind == SYNTAX_LIST;
}

static bool is_top_level(const Compiler *compiler)
{
    return compiler->level == 0 && !compiler->loop;
}

static void store_name(Compiler *compiler, const Syntax *name, Place place, Input value, int flags)
{
    Command *store = emit(compiler, DO_STORE, place, scope_write(compiler, name), value);
    store->name = name->name;
    store->flags = flags | (is_top_level(compiler) ? FLAG_AT_ONCE : 0);
}

/* x[i].real = value, with the registers from `into` free. */
static Command *store_part(Compiler *compiler, Syntax *target, Place place, Input value, int into)
{
    Syntax *name = target;
    for (; name->kind != SYNTAX_NAME; name = name->left)
        name->left->next = name;
    Input values;
    Path *path = compile_path(compiler, name->next, target, into, &values);
    if (path) {
        path->name = name->name;
        path->name_at = name->place.begin;
        path->loop = compiler->outermost_loop;
        into += path->value_count;
    }
    scope_read(compiler, name, into);
    Command *store = emit(compiler, DO_STORE_PART, place, scope_write(compiler, name), value);
    store->right = values.slot;
    store->right_at = values.at;
    store->path = path;
    return store;
}

static void assign(Compiler *compiler, Syntax *target, Place place, Input value, int flags);

/* All the values are held, and at the top level computed, before any variable changes. */
static void assign_held(Compiler *compiler, const Syntax *pattern, Place place, Slot held)
{
    if (is_top_level(compiler))
        emit(compiler, DO_COMPUTE, place, held, (Input){})->count = pattern->count;
    for (Syntax *target = pattern->list; target; target = target->next, held += sizeof(Value))
        assign(compiler, target, place, (Input){held}, FLAG_HELD);
}

/* `value` may be in register 0. */
static void assign(Compiler *compiler, Syntax *target, Place place, Input value, int flags)
{
    if (target->kind == SYNTAX_NAME) {
        store_name(compiler, target, place, value, flags);
    } else if (!is_pattern(target)) {
        store_part(compiler, target, place, value, 1)->flags = flags;
    } else {
        Slot held = scope_hold(compiler, target->count);
        Command *unpack = emit(compiler, DO_UNPACK, place, held, value);
        unpack->count = target->count;
        unpack->flags = flags;
        assign_held(compiler, target, place, held);
    }
}

/* a, b = b, a needs no tuple. */
static void assign_in_parallel(Compiler *compiler, const Syntax *statement)
{
    Slot held = scope_hold(compiler, statement->right->count), next = held;
    for (Syntax *item = statement->right->list; item; item = item->next, next += sizeof(Value))
        emit(compiler, DO_HOLD, item->place, next, compile_expression(compiler, item, 0));
    assign_held(compiler, statement->list, statement->place, held);
}

static void compile_assignment(Compiler *compiler, const Syntax *statement)
{
    Syntax *target = statement->list, *right = statement->right;
    Place place = statement->place;
    if (!target->next && is_pattern(target) && right->kind == SYNTAX_TUPLE && !right->has_spread &&
        right->count == target->count) {
        assign_in_parallel(compiler, statement);
        return;
    }
    size_t uses = compiler->use_count;
    Input value = is_pattern(target) ? compile_unpacked(compiler, right, 0)
                                     : compile_expression(compiler, right, 0);
    if (!target->next) {
        bool is_update = target->kind == SYNTAX_NAME && scope_was_read(target, uses);
        assign(compiler, target, place, value, is_update ? FLAG_AT_ONCE : 0);
        return;
    }
    Slot held = scope_hold(compiler, 1);
    emit(compiler, DO_HOLD, place, held, value);
    for (; target; target = target->next)
        assign(compiler, target, place, (Input){held}, target->next ? 0 : FLAG_HELD);
}

static void compile_augmented(Compiler *compiler, const Syntax *statement)
{
    Syntax *target = statement->left;
    Input right = compile_expression(compiler, statement->right, 0);
    if (target->kind != SYNTAX_NAME) {
        Command *store = store_part(compiler, target, statement->place, right, 1);
        store->operation = statement->operation;
        store->count = opcode_of(statement->operation);
        return;
    }
    Command *update = emit_operator(compiler, statement, 0, scope_read(compiler, target, 1), right);
    update->flags = FLAG_IN_PLACE;
    store_name(compiler, target, statement->place, (Input){update->target}, FLAG_AT_ONCE);
}

static void compile_default(Compiler *compiler, const Syntax *statement)
{
    int done = emit_jump(compiler, DO_JUMP_IF_BOUND, statement->place,
                         scope_read(compiler, statement->left, 0), NO_JUMPS);
    store_name(compiler, statement->left, statement->place,
               compile_expression(compiler, statement->right, 0), 0);
    land_jumps(compiler, done);
}

static void compile_delete(Compiler *compiler, const Syntax *statement)
{
    for (const Syntax *name = statement->list; name; name = name->next)
        emit(compiler, DO_DELETE, name->place, scope_write(compiler, name), (Input){})->name =
            name->name;
}

/* Gives the number of variables, which are kept in consecutive locals. */
static int keep_targets(Compiler *compiler, const Syntax *target)
{
    int count = 0;
    for (; target; target = target->next) {
        if (is_pattern(target)) {
            count += keep_targets(compiler, target->list);
            continue;
        }
        const Syntax *name = target;
        while (name->kind != SYNTAX_NAME)
            name = name->left;
        emit(compiler, DO_KEEP, name->place, scope_hold(compiler, 1),
             (Input){scope_write(compiler, name)});
        count++;
    }
    return count;
}

/* At a prompt, `x[0], x[9] = 1, 2` must not be left half done. */
static void compile_whole(Compiler *compiler, const Syntax *statement,
                          void (*compile)(Compiler *, const Syntax *))
{
    const Syntax *targets = statement->list;
    bool keeps = compiler->engine->recovers && is_top_level(compiler) &&
                 (targets->next || is_pattern(targets));
    Slot kept = scope_hold(compiler, 0);
    int count = keeps ? keep_targets(compiler, targets) : 0;
    compile(compiler, statement);
    if (count)
        emit(compiler, DO_COMMIT, statement->place, kept, (Input){})->count = count;
}

static int jump_unless(Compiler *compiler, Syntax *condition, int jumps)
{
    return emit_jump(compiler, DO_JUMP_UNLESS, condition->place,
                     compile_expression(compiler, condition, 0), jumps);
}

static void compile_if(Compiler *compiler, const Syntax *statement)
{
    int done = NO_JUMPS;
    for (const Syntax *branch = statement->list; branch; branch = branch->next) {
        int skip = branch->left ? jump_unless(compiler, branch->left, NO_JUMPS) : NO_JUMPS;
        scope_enter_block(compiler);
        compile_statement(compiler, branch->right);
        scope_leave_block(compiler);
        if (branch->next)
            done = emit_jump(compiler, DO_JUMP, branch->place, (Input){}, done);
        land_jumps(compiler, skip);
    }
    land_jumps(compiler, done);
}

/* Starts a round, or adds a jump to the list of those that leave the loop. */
static void compile_loop_test(Compiler *compiler, const Syntax *statement, Slot held)
{
    OpenLoop *loop = compiler->loop;
    if (statement->kind == SYNTAX_WHILE) {
        loop->breaks = jump_unless(compiler, statement->left, NO_JUMPS);
        return;
    }
    Input item = {register_at(compiler, 0)};
    emit(compiler, DO_LOOP_NEXT, statement->left->place, item.slot, (Input){held})->count =
        NO_JUMPS;
    loop->breaks = (int)compiler->count - 1;
    assign(compiler, statement->list, statement->list->place, item, 0);
}

static void compile_loop(Compiler *compiler, const Syntax *statement)
{
    bool is_for = statement->kind == SYNTAX_FOR, ends_statement = is_top_level(compiler);
    Input sequence = is_for ? compile_expression(compiler, statement->left, 0) : (Input){};
    Slot held = scope_hold(compiler, 2);
    OpenLoop loop;
    scope_enter_loop(compiler, &loop);
    emit(compiler, DO_LOOP_BEGIN, statement->left->place, held, sequence)->loop = loop.loop;

    int start = (int)compiler->count;
    compile_loop_test(compiler, statement, held);
    compile_statement(compiler, statement->right);
    land_jumps(compiler, loop.continues);
    int distance = start - (int)compiler->count;
    Command *again = emit(compiler, DO_LOOP_AGAIN, statement->place, 0, (Input){});
    again->count = distance;
    again->loop = loop.loop;

    land_jumps(compiler, loop.breaks);
    Command *end = emit(compiler, DO_LOOP_END, statement->place, held, (Input){});
    end->flags = ends_statement ? FLAG_AT_ONCE : 0;
    end->loop = loop.loop;
    scope_leave_loop(compiler);
}

static void compile_assertion(Compiler *compiler, const Syntax *statement)
{
    Place place = statement->left->place;
    int done = emit_jump(compiler, DO_JUMP_IF, place,
                         compile_expression(compiler, statement->left, 0), NO_JUMPS);
    emit(compiler, DO_FAIL, place, 0, compile_expression(compiler, statement->right, 0));
    land_jumps(compiler, done);
    emit(compiler, DO_DISCARD, place, 0, constant_of(compiler, value_none()));
}

static void jump_within_loop(Compiler *compiler, const Syntax *statement)
{
    int *jumps =
        statement->kind == SYNTAX_BREAK ? &compiler->loop->breaks : &compiler->loop->continues;
    *jumps = emit_jump(compiler, DO_JUMP, statement->place, (Input){}, *jumps);
}

static void emit_with_value(Compiler *compiler, Opcode opcode, Place place, Syntax *value)
{
    emit(compiler, opcode, place, 0, compile_expression(compiler, value, 0));
}

void compile_statement(Compiler *compiler, Syntax *statement)
{
    Place place = statement->place;
    switch (statement->kind) {
    case SYNTAX_BLOCK:
        for (Syntax *inner = statement->list; inner; inner = inner->next)
            compile_statement(compiler, inner);
        break;
    case SYNTAX_ASSIGN: compile_whole(compiler, statement, compile_assignment); break;
    case SYNTAX_AUGMENTED: compile_augmented(compiler, statement); break;
    case SYNTAX_DEFAULT: compile_default(compiler, statement); break;
    case SYNTAX_DELETE: compile_whole(compiler, statement, compile_delete); break;
    case SYNTAX_IF: compile_if(compiler, statement); break;
    case SYNTAX_WHILE:
    case SYNTAX_FOR: compile_loop(compiler, statement); break;
    case SYNTAX_BREAK:
    case SYNTAX_CONTINUE: jump_within_loop(compiler, statement); break;
    case SYNTAX_ASSERT: compile_assertion(compiler, statement); break;
    case SYNTAX_COLLECT:
        emit(compiler, DO_COLLECT, statement->right->place, compiler->collected,
             compile_element(compiler, statement->right, 0));
        break;
    case SYNTAX_RETURN: emit_with_value(compiler, DO_RETURN, place, statement->right); break;
    case SYNTAX_IMPORT: emit_with_value(compiler, DO_IMPORT, place, statement->right); break;
    default: emit_with_value(compiler, compiler->level ? DO_DISCARD : DO_SHOW, place, statement);
    }
}
