/* Parameter lists, of users' functions and of built-ins, and matching arguments to them. */
#include <string.h>

#include "engine/eval/call.h"
#include "engine/eval/copy.h"

bool signature_init(Context *context, Arena *arena, Signature *signature, const char *name,
                    const Syntax *parameters)
{
    int count = 0;
    for (const Syntax *parameter = parameters; parameter; parameter = parameter->next)
        count++;
    *signature = (Signature){name, .star = -1, .keywords = -1};
    if (!(signature->names = arena_take(context, arena, count * sizeof(Symbol *))))
        return false;
    bool after_star = false;
    for (const Syntax *parameter = parameters; parameter; parameter = parameter->next) {
        if (parameter->kind != SYNTAX_SPREAD) {
            signature->positional += !after_star;
            signature->names[signature->count++] = parameter->name;
            continue;
        }
        after_star = true;
        if (!parameter->right)
            continue;
        *(parameter->operation == TOKEN_STAR ? &signature->star : &signature->keywords) =
            signature->count;
        signature->names[signature->count++] = parameter->right->name;
    }
    return true;
}

int row_name_length(const Builtin *row)
{
    return (int)strcspn(row->signature, "(");
}

/* A default in a built-in's signature. Variables have no say in what its names mean. */
static Value literal_value(Engine *engine, const Syntax *literal)
{
    Context *context = &engine->context;
    if (literal->kind == SYNTAX_NUMBER)
        return value_number(literal->number);
    if (literal->kind == SYNTAX_STRING)
        return value_string(context, literal->text, literal->length);
    if (literal->kind == SYNTAX_NAME) {
        Global *global = global_of(engine, literal->name);
        return global ? *global_predefined(engine, global) : value_none();
    }
    if (literal->kind != SYNTAX_TUPLE)
        return value_none();
    Value tuple = value_tuple(context, nullptr, literal->count);
    int index = 0;
    for (const Syntax *item = literal->list; item && !context->failed; item = item->next)
        tuple.tuple->items[index++] = value_retain(literal_value(engine, item));
    return tuple;
}

static bool read_signature(Engine *engine, BoundRow *bound, const Syntax *header)
{
    Context *context = &engine->context;
    if (!signature_init(context, &engine->arena, &bound->signature, header->name->name,
                        header->list))
        return false;
    bound->signature.is_builtin = true;
    if (bound->signature.count > MAX_ROW_PARAMETERS)
        return context_fail(context, "%s has too many parameters", header->name->name);
    Value defaults = value_tuple(context, nullptr, bound->signature.count);
    int index = 0;
    for (const Syntax *item = header->list; item && !context->failed; item = item->next)
        if (item->kind == SYNTAX_KEYWORD)
            defaults.tuple->items[index++] = value_retain(literal_value(engine, item->right));
        else if (item->kind == SYNTAX_NAME || item->right)
            defaults.tuple->items[index++] = value_required();
    if (context->failed)
        return false;
    bound->defaults = value_retain(defaults).tuple;
    return true;
}

const BoundRow *row_bind(Engine *engine, const Builtin *row)
{
    for (const BoundRow *bound = engine->rows; bound; bound = bound->next)
        if (bound->row == row)
            return bound;

    Context *context = &engine->context;
    Place place = context->place;
    BoundRow *bound = arena_take(context, &engine->arena, sizeof *bound);
    SourceText *source =
        source_text_add(context, &engine->sources, "", row->signature, strlen(row->signature), 1);
    if (!source)
        return nullptr;
    Arena scratch = {};
    const Syntax *header = parse_signature(&(Parsing){context, &engine->symbols, &scratch, source});
    bool is_read = bound && header && read_signature(engine, bound, header);
    arena_free(&scratch);
    source_text_remove(source);
    context->place = context->error_place = place;
    if (!is_read)
        return nullptr;
    bound->row = row;
    bound->next = engine->rows;
    return engine->rows = bound;
}

void rows_free(Engine *engine)
{
    for (BoundRow *bound = engine->rows; bound; bound = bound->next)
        object_release(&bound->defaults->object);
}

/* As in PyTorch, zeros(2, 3) may be written zeros(size=(2, 3)). */
static bool takes_keyword(const Signature *signature, int index)
{
    return index != signature->keywords &&
           (index != signature->star || (signature->is_builtin && signature->keywords < 0));
}

/* NumPy's names for PyTorch's parameters, and PyTorch's name for a built-in's main operand. */
static int find_by_alias(const Signature *signature, const char *name)
{
    static const struct {
        const char *given, *meant;
        bool is_for_builtins;
    } aliases[] = {
        {"axis", "dim"},         {"axis", "dims"},     {"axes", "dim"},
        {"axes", "dims"},        {"dim", "dims"},      {"keepdims", "keepdim"},
        {"shape", "size", true}, {"input", "y", true}, {"input", "x", true},
        {"input", "z", true},    {"input", "A", true},
    };
    for (int alias = 0; alias < COUNT_OF(aliases); alias++) {
        if (strcmp(name, aliases[alias].given) != 0 ||
            (aliases[alias].is_for_builtins && !signature->is_builtin))
            continue;
        for (int index = 0; index < signature->count; index++)
            if (takes_keyword(signature, index) &&
                strcmp(signature->names[index]->name, aliases[alias].meant) == 0)
                return index;
    }
    return -1;
}

static int find_parameter(const Signature *signature, const Symbol *name)
{
    for (int index = 0; index < signature->count; index++)
        if (signature->names[index] == name && takes_keyword(signature, index))
            return index;
    return find_by_alias(signature, name->name);
}

[[gnu::cold]] static bool fail_keyword(Context *context, const Signature *signature,
                                       const Symbol *name)
{
    Suggestion suggestion = {name->name};
    for (int index = 0; index < signature->count; index++)
        if (takes_keyword(signature, index))
            suggestion_consider(&suggestion, signature->names[index]->name,
                                signature->names[index]->length);
    return context_fail(context, "%s: has no parameter '%s'%s", signature->name, name->name,
                        suggestion_text(&suggestion).text);
}

/* Those that match no parameter go to the ** one as (name, value) pairs. */
NEVER_INLINE bool bind_keywords(Context *context, const Signature *signature,
                                const Arguments *arguments, Value *parameters)
{
    const Value *values = arguments->at + arguments->positional;
    Value *pair = nullptr;
    if (signature->keywords >= 0) {
        int unmatched = 0;
        for (int keyword = 0; keyword < arguments->keyword_count; keyword++)
            unmatched += find_parameter(signature, arguments->keywords[keyword]) < 0;
        parameters[signature->keywords] = value_tuple(context, nullptr, unmatched);
        if (context->failed)
            return false;
        pair = parameters[signature->keywords].tuple->items;
    }
    for (int keyword = 0; keyword < arguments->keyword_count; keyword++) {
        const Symbol *name = arguments->keywords[keyword];
        int index = find_parameter(signature, name);
        if (index < 0 && !pair)
            return fail_keyword(context, signature, name);
        if (index < 0) {
            Value both[] = {value_string(context, name->name, name->length), values[keyword]};
            *pair++ = value_retain(value_tuple(context, both, 2));
        } else if (index == signature->star && parameters[index].kind == VALUE_TUPLE &&
                   parameters[index].tuple->count == 0) {
            parameters[index] = value_tuple(context, &values[keyword], 1);
        } else if (parameters[index].kind != VALUE_ABSENT) {
            return context_fail(context, "%s: '%s' is given twice", signature->name,
                                signature->names[index]->name);
        } else {
            parameters[index] = values[keyword];
        }
    }
    return !context->failed;
}

bool signature_bind(Context *context, const Signature *signature, const Tuple *defaults,
                    const Arguments *arguments, Value *parameters)
{
    int given = arguments->positional;
    int direct = given < signature->positional ? given : signature->positional;
    if (given > direct && signature->star < 0)
        return context_fail(
            context, "%s: takes %s%d argument%s%s, but %d %s given", signature->name,
            defaults && direct ? "at most " : "", direct, direct == 1 ? "" : "s",
            direct < signature->count ? " with no name" : "", given, given == 1 ? "was" : "were");
    for (int index = 0; index < direct; index++)
        copy_value(&parameters[index], &arguments->at[index]);
    for (int index = direct; index < signature->count; index++)
        parameters[index].kind = VALUE_ABSENT;
    if (signature->star >= 0)
        parameters[signature->star] =
            value_tuple(context, given > direct ? arguments->at + direct : nullptr, given - direct);
    if ((arguments->keyword_count || signature->keywords >= 0) &&
        !bind_keywords(context, signature, arguments, parameters))
        return false;

    for (int index = direct, count = signature->count; index < count; index++) {
        if (parameters[index].kind != VALUE_ABSENT)
            continue;
        const Value *preset = defaults ? &defaults->items[index] : nullptr;
        if (!preset || (preset->kind == VALUE_BUILTIN && !preset->builtin))
            return context_fail(context, "%s: needs the argument '%s'", signature->name,
                                signature->names[index]->name);
        copy_value(&parameters[index], preset);
    }
    return !context->failed;
}
