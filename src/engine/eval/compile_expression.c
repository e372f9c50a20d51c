#include <string.h>

#include "engine/eval/compiler.h"
#include "engine/eval/interpreter.h"

static Input in_register(Compiler *compiler, int number)
{
    return (Input){register_at(compiler, number)};
}

static Input move_into(Compiler *compiler, Place place, Input input, int into)
{
    if (input.slot != register_at(compiler, into))
        emit(compiler, DO_MOVE, place, register_at(compiler, into), input);
    return in_register(compiler, into);
}

void compile_into(Compiler *compiler, Syntax *syntax, int into)
{
    move_into(compiler, syntax->place, compile_expression(compiler, syntax, into), into);
}

/* Emits a command that leaves its result in a register. */
static Command *emit_into(Compiler *compiler, Opcode opcode, const Syntax *syntax, int into,
                          Input left)
{
    Command *command = emit(compiler, opcode, syntax->place, register_at(compiler, into), left);
    command->operation = syntax->operation;
    return command;
}

Opcode opcode_of(TokenKind operation)
{
    switch (operation) {
    case TOKEN_PLUS: return DO_ADD;
    case TOKEN_MINUS: return DO_SUBTRACT;
    case TOKEN_STAR: return DO_MULTIPLY;
    case TOKEN_SLASH: return DO_DIVIDE;
    case TOKEN_DOUBLE_SLASH: return DO_FLOOR_DIVIDE;
    case TOKEN_PERCENT: return DO_REMAINDER;
    case TOKEN_POWER:
    case TOKEN_CARET: return DO_POWER;
    case TOKEN_AMPERSAND: return DO_AND;
    case TOKEN_BAR: return DO_OR;
    case TOKEN_SHIFT_LEFT: return DO_SHIFT_LEFT;
    case TOKEN_SHIFT_RIGHT: return DO_SHIFT_RIGHT;
    case TOKEN_EQUAL: return DO_EQUAL;
    case TOKEN_NOT_EQUAL: return DO_NOT_EQUAL;
    case TOKEN_LESS: return DO_LESS;
    case TOKEN_LESS_EQUAL: return DO_LESS_EQUAL;
    case TOKEN_GREATER: return DO_GREATER;
    case TOKEN_GREATER_EQUAL: return DO_GREATER_EQUAL;
    default: return DO_BINARY;
    }
}

Command *emit_operator(Compiler *compiler, const Syntax *syntax, int into, Input left, Input right)
{
    Command *command = emit_into(compiler, opcode_of(syntax->operation), syntax, into, left);
    command->right = right.slot;
    command->right_at = right.at;
    return command;
}

static void compile_logical(Compiler *compiler, const Syntax *syntax, Input left, int into)
{
    int done = emit_jump(compiler, syntax->operation == TOKEN_OR ? DO_JUMP_IF : DO_JUMP_UNLESS,
                         syntax->place, move_into(compiler, syntax->place, left, into), NO_JUMPS);
    compile_into(compiler, syntax->right, into);
    land_jumps(compiler, done);
}

/* a < b < c is a < b and b < c, with b evaluated once. */
static void compile_comparison(Compiler *compiler, const Syntax *syntax, Input left, int into)
{
    int done = NO_JUMPS, spare = into;
    Input result = in_register(compiler, into);
    for (const Syntax *relation = syntax->list; relation; relation = relation->next) {
        Input right = compile_expression(compiler, relation->right, ++spare);
        emit_operator(compiler, relation, into, left, right);
        if (relation->negated)
            emit_into(compiler, DO_UNARY, relation, into, result)->operation = TOKEN_NOT;
        if (relation->next)
            done = emit_jump(compiler, DO_JUMP_UNLESS, relation->place, result, done);
        left = right;
    }
    land_jumps(compiler, done);
}

static void compile_conditional(Compiler *compiler, const Syntax *syntax, int into)
{
    int otherwise = emit_jump(compiler, DO_JUMP_UNLESS, syntax->right->place,
                              compile_expression(compiler, syntax->right, into), NO_JUMPS);
    compile_into(compiler, syntax->list, into);
    int done = emit_jump(compiler, DO_JUMP, syntax->place, (Input){}, NO_JUMPS);
    land_jumps(compiler, otherwise);
    compile_into(compiler, syntax->list->next, into);
    land_jumps(compiler, done);
}

/* A list in a tuple would become a tensor, which depends on the defaults of the moment. */
static bool is_constant(const Syntax *sequence)
{
    for (const Syntax *item = sequence->list; item; item = item->next)
        if (item->kind != SYNTAX_NUMBER && (item->kind != sequence->kind || !is_constant(item)))
            return false;
    return !sequence->right;
}

static Value constant_sequence(Context *context, const Syntax *sequence)
{
    Value tuple = value_tuple(context, nullptr, sequence->count);
    if (context->failed)
        return tuple;
    tuple.tuple->is_list = sequence->kind == SYNTAX_LIST;
    Value *slot = tuple.tuple->items;
    for (const Syntax *item = sequence->list; item; item = item->next)
        *slot++ = item->kind == SYNTAX_NUMBER ? value_number(item->number)
                                              : value_retain(constant_sequence(context, item));
    return tuple;
}

static Input compile_list(Compiler *compiler, Syntax *list, int into);

/* A list stays a list where a built-in or an enclosing list is to decide what it means. */
Input compile_element(Compiler *compiler, Syntax *syntax, int into)
{
    return syntax->kind == SYNTAX_LIST ? compile_list(compiler, syntax, into)
                                       : compile_expression(compiler, syntax, into);
}

static void compile_item(Compiler *compiler, Syntax *item, bool keeps_lists, int into)
{
    bool is_spread = item->kind == SYNTAX_SPREAD;
    item = is_spread ? item->right : item;
    if (is_spread || keeps_lists)
        move_into(compiler, item->place, compile_element(compiler, item, into), into);
    else
        compile_into(compiler, item, into);
}

/* Gathers the owner's items up to its first keyword, after `skipped` that are in place already. */
static Command *compile_tuple(Compiler *compiler, const Syntax *owner, int skipped, int into)
{
    bool *spreads =
        owner->has_spread ? compiler_take(compiler, skipped + owner->count, sizeof(bool)) : nullptr;
    int count = skipped;
    for (Syntax *item = owner->list; item && item->kind != SYNTAX_KEYWORD; item = item->next) {
        if (spreads)
            spreads[count] = item->kind == SYNTAX_SPREAD;
        compile_item(compiler, item, owner->kind != SYNTAX_TUPLE, into + count++);
    }
    Command *tuple = emit_into(compiler, DO_TUPLE, owner, into, (Input){});
    tuple->count = count;
    tuple->spreads = spreads;
    return tuple;
}

/* The code as a function of no parameters. */
static void compile_deferred(Compiler *compiler, Syntax *argument, int into)
{
    const Code *code = compile_function(compiler, nullptr, nullptr, argument);
    emit_into(compiler, DO_FUNCTION, argument, into, constant_of(compiler, value_none()))->code =
        code;
}

static Input compile_list(Compiler *compiler, Syntax *list, int into)
{
    if (is_constant(list))
        return constant_of(compiler, constant_sequence(compiler->context, list));
    if (list->right) { /* a function of its own keeps its variables to itself */
        compile_deferred(compiler, list->right, into);
        CallSite *site = compiler_take(compiler, 1, sizeof *site);
        emit_into(compiler, DO_CALL, list, into, in_register(compiler, into))->site = site;
    } else {
        compile_tuple(compiler, list, 0, into)->flags = FLAG_LIST;
    }
    return in_register(compiler, into);
}

static void compile_format(Compiler *compiler, const Syntax *format, int into)
{
    if (format->count == 1 && format->list->kind == SYNTAX_STRING) {
        compile_into(compiler, format->list, into);
        return;
    }
    Field *fields = compiler_take(compiler, format->count, sizeof *fields), *field = fields;
    int next = into;
    for (Syntax *part = format->list; part && fields; part = part->next) {
        bool is_literal = part->kind == SYNTAX_STRING;
        Input value = compile_expression(compiler, is_literal ? part : part->left, next);
        next += value.slot == register_at(compiler, next);
        Input spec = !is_literal && part->right ? compile_expression(compiler, part->right, next)
                                                : constant_of(compiler, value_none());
        next += spec.slot == register_at(compiler, next);
        *field++ = (Field){value.slot, spec.slot, value.at, part->place};
    }
    Command *command = emit_into(compiler, DO_FORMAT, format, into, (Input){});
    command->count = format->count;
    command->fields = fields;
}

/* The defaults go in a tuple with one item for each parameter. */
static void compile_closure(Compiler *compiler, const Syntax *function, int into)
{
    bool has_defaults = false;
    for (const Syntax *parameter = function->list; parameter; parameter = parameter->next)
        has_defaults |= parameter->kind == SYNTAX_KEYWORD;
    Input defaults = constant_of(compiler, value_none());
    if (has_defaults) {
        int count = 0;
        for (const Syntax *parameter = function->list; parameter; parameter = parameter->next)
            if (parameter->kind == SYNTAX_KEYWORD)
                compile_into(compiler, parameter->right, into + count++);
            else if (parameter->kind == SYNTAX_NAME || parameter->right)
                move_into(compiler, parameter->place, constant_of(compiler, value_required()),
                          into + count++);
        emit_into(compiler, DO_TUPLE, function, into, (Input){})->count = count;
        defaults = in_register(compiler, into);
    }
    const Code *code = compile_function(compiler, function->list, function->name, function->right);
    emit_into(compiler, DO_FUNCTION, function, into, defaults)->code = code;
}

static bool defers_argument(Compiler *compiler, const Syntax *call, Global *global)
{
    if (!global || call->has_spread)
        return false;
    const Value *meaning = global_predefined(compiler->engine, global);
    return meaning->kind == VALUE_BUILTIN && meaning->builtin->deferred;
}

static void compile_arguments(Compiler *compiler, const Syntax *call, CallSite *site, int into)
{
    site->positional = site->is_method;
    site->is_spread = call->has_spread;
    if (site->is_spread) {
        compile_tuple(compiler, call, site->positional, into)->flags = FLAG_LIST;
        site->positional = 1;
    }
    for (Syntax *item = call->list; item && site->keywords; item = item->next) {
        Syntax *value = item->kind == SYNTAX_KEYWORD ? item->right : item;
        int next = into + site->positional + site->keyword_count;
        if (item == value && site->keyword_count) {
            compiler->context->place = item->place;
            context_fail(compiler->context, "an argument with no name follows a named one");
        }
        site->has_lists |= value->kind == SYNTAX_LIST;
        if (item != value)
            site->keywords[site->keyword_count++] = item->name;
        else if (site->is_spread)
            continue;
        else
            site->positional++;
        if (next == into && item == value && defers_argument(compiler, call, site->global)) {
            site->is_deferred = true;
            compile_deferred(compiler, value, next);
        } else {
            compile_item(compiler, value, true, next);
        }
    }
}

static bool is_picked_by(const Syntax *user)
{
    if (user && user->kind == SYNTAX_PROPERTY)
        return strcmp(user->name->name, "indices") == 0;
    return user && user->kind == SYNTAX_SUBSCRIPT && user->count == 1 &&
           user->list->kind == SYNTAX_NUMBER && user->list->number.category == CATEGORY_INTEGRAL &&
           (user->list->number.integer == 0 || user->list->number.integer == 1);
}

/* `left` is the receiver of a method, or a callee that has no name. */
static void compile_call(Compiler *compiler, const Syntax *call, Input left, bool is_picked,
                         int into)
{
    CallSite *site = compiler_take(compiler, 1, sizeof *site);
    if (!site)
        return;
    site->keywords = compiler_take(compiler, call->count, sizeof(Symbol *));
    site->is_method = call->kind == SYNTAX_METHOD;
    site->is_picked = is_picked;
    if (site->is_method) {
        site->has_lists = call->left->kind == SYNTAX_LIST;
        move_into(compiler, call->place, left, into);
    }
    if (call->name) {
        scope_find_callee(compiler, call->name, site);
        site->gives_bare = !site->is_method && (strcmp(call->name->name, "float") == 0 ||
                                                strcmp(call->name->name, "int") == 0);
    }
    int first = call->name ? into : into + 1;
    compile_arguments(compiler, call, site, first);
    site->is_plain = !site->is_spread && !site->has_lists && !site->is_deferred &&
                     !site->is_picked && !site->keyword_count;
    Slot arguments = register_at(compiler, first);
    Command *command = emit_into(compiler, DO_CALL, call, into, left);
    command->right = arguments;
    command->site = site;
}

static void compile_step(Compiler *compiler, Syntax *index, Path *path, int into)
{
    Step step = index->kind == SYNTAX_ELLIPSIS ? STEP_ELLIPSIS
                : index->kind == SYNTAX_SLICE  ? STEP_SLICE
                                               : STEP_VALUE;
    path->steps[path->count++] = step;
    if (step == STEP_VALUE)
        compile_into(compiler, index, into + path->value_count++);
    for (Syntax *bound = step == STEP_SLICE ? index->list : nullptr; bound; bound = bound->next)
        compile_into(compiler, bound, into + path->value_count++);
}

/* Takes back the commands after the first `since` if they are one move into the register. */
static Input unmoved(Compiler *compiler, size_t since, int into)
{
    const Command *last = compiler->count == since + 1 ? &compiler->commands[since] : nullptr;
    if (!last || last->opcode != DO_MOVE)
        return in_register(compiler, into);
    compiler->count--;
    return (Input){last->left, last->left_at};
}

Path *compile_path(Compiler *compiler, const Syntax *first, const Syntax *last, int into,
                   Input *values)
{
    size_t count = last->count + 2, since = compiler->count;
    for (const Syntax *part = first; part != last; part = part->next)
        count += part->count + 2;
    Path *path = compiler_take(compiler, 1, sizeof *path + count);
    for (const Syntax *part = first; path; part = part->next) {
        if (part->kind == SYNTAX_PROPERTY)
            path->steps[path->count++] = *part->name->name == 'r' ? STEP_REAL : STEP_IMAG;
        for (Syntax *index = part->list; index; index = index->next)
            compile_step(compiler, index, path, into);
        path->steps[path->count++] = STEP_NEXT;
        if (part == last)
            break;
    }
    *values = unmoved(compiler, since, into);
    return path;
}

static void compile_subscript(Compiler *compiler, const Syntax *subscript, Input left, int into)
{
    Input values;
    const Path *path = compile_path(compiler, subscript, subscript, into + 1, &values);
    Command *index = emit_into(compiler, DO_INDEX, subscript, into, left);
    index->right = values.slot;
    index->right_at = values.at;
    index->path = path;
}

/* The kinds that apply to a left operand. They leave their value in the register. */
static void compile_applied(Compiler *compiler, const Syntax *syntax, Input left, bool is_picked,
                            int into)
{
    switch (syntax->kind) {
    case SYNTAX_BINARY:
        emit_operator(compiler, syntax, into, left,
                      compile_expression(compiler, syntax->right, into + 1));
        break;
    case SYNTAX_LOGICAL: compile_logical(compiler, syntax, left, into); break;
    case SYNTAX_COMPARISON: compile_comparison(compiler, syntax, left, into); break;
    case SYNTAX_PROPERTY:
        emit_into(compiler, DO_PROPERTY, syntax, into, left)->name = syntax->name;
        break;
    case SYNTAX_SUBSCRIPT: compile_subscript(compiler, syntax, left, into); break;
    default: compile_call(compiler, syntax, left, is_picked, into); break;
    }
}

static Input compile_constant(Compiler *compiler, const Syntax *syntax)
{
    switch (syntax->kind) {
    case SYNTAX_NUMBER: return constant_of(compiler, value_number(syntax->number));
    case SYNTAX_STRING:
        return constant_of(compiler, value_string(compiler->context, syntax->text, syntax->length));
    default: return constant_of(compiler, value_none());
    }
}

static Input compile_primary(Compiler *compiler, Syntax *syntax, bool is_picked, int into)
{
    switch (syntax->kind) {
    case SYNTAX_NAME: return scope_read(compiler, syntax, into);
    case SYNTAX_UNARY:
        emit_into(compiler, DO_UNARY, syntax, into,
                  compile_expression(compiler, syntax->right, into));
        break;
    case SYNTAX_LIST:
        emit_into(compiler, DO_TENSOR, syntax, into, compile_list(compiler, syntax, into));
        break;
    case SYNTAX_CONDITIONAL: compile_conditional(compiler, syntax, into); break;
    case SYNTAX_TUPLE:
        if (is_constant(syntax))
            return constant_of(compiler, constant_sequence(compiler->context, syntax));
        compile_tuple(compiler, syntax, 0, into);
        break;
    case SYNTAX_FORMAT: compile_format(compiler, syntax, into); break;
    case SYNTAX_FUNCTION: compile_closure(compiler, syntax, into); break;
    case SYNTAX_CALL: compile_call(compiler, syntax, (Input){}, is_picked, into); break;
    default: return compile_constant(compiler, syntax);
    }
    return in_register(compiler, into);
}

/* Goes down the left side and works back up, along `next`, which a left operand has no use for. */
static Input compile_chain(Compiler *compiler, Syntax *whole, bool is_unpacked, int into)
{
    Syntax *syntax = whole;
    for (; syntax_applies_to_left(syntax); syntax = syntax->left)
        syntax->left->next = syntax;
    Input value =
        syntax->kind == SYNTAX_LIST && syntax != whole && syntax->next->kind == SYNTAX_METHOD
            ? compile_list(compiler, syntax, into)
            : compile_primary(compiler, syntax,
                              syntax == whole ? is_unpacked : is_picked_by(syntax->next), into);
    while (syntax != whole) {
        syntax = syntax->next;
        compile_applied(compiler, syntax, value,
                        syntax == whole ? is_unpacked : is_picked_by(syntax->next), into);
        value = in_register(compiler, into);
    }
    return value;
}

Input compile_expression(Compiler *compiler, Syntax *syntax, int into)
{
    return compile_chain(compiler, syntax, false, into);
}

Input compile_unpacked(Compiler *compiler, Syntax *syntax, int into)
{
    return compile_chain(compiler, syntax, true, into);
}
