/* Global names: what they mean when no variable has them, and what to say when they mean nothing.
 * There is no table of built-ins to build at start-up; a name is searched for once, if it is used.
 */
#include <math.h>
#include <string.h>

#include "engine/core/memory.h"
#include "engine/eval/call.h"

static const struct {
    char name[4];
    double value;
} constants[] = {{"pi", M_PI}, {"e", M_E}, {"tau", 2 * M_PI}, {"inf", INFINITY}, {"nan", NAN}};

Global *global_of(Engine *engine, Symbol *name)
{
    if (name->global)
        return name->global;
    Global *global = arena_take(&engine->context, &engine->arena, sizeof *global);
    if (!global || !memory_reserve(&engine->context, &engine->globals, &engine->global_capacity,
                                   engine->global_count + 1, sizeof global))
        return nullptr;
    global->symbol = name;
    return name->global = engine->globals[engine->global_count++] = global;
}

Global *global_named(Engine *engine, const char *name)
{
    Symbol *symbol = symbol_intern(&engine->context, &engine->symbols, name, strlen(name));
    return symbol ? global_of(engine, symbol) : nullptr;
}

const Family *family_at(const Engine *engine, int index)
{
    const Family *lists[] = {engine->families, engine->front_families};
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (const Family *family = lists[list]; family && family->rows; family++)
            if (index-- == 0)
                return family;
    return nullptr;
}

const Builtin *builtin_named(const Engine *engine, const char *name)
{
    size_t length = strlen(name);
    const Family *family;
    for (int index = 0; (family = family_at(engine, index)); index++)
        for (const Builtin *row = family->rows; row->signature; row++)
            if ((*row->signature == *name && strncmp(row->signature, name, length) == 0 &&
                 row->signature[length] == '(') ||
                (row->alias && strcmp(row->alias, name) == 0))
                return row;
    return nullptr;
}

static Value meaning_of(const Engine *engine, const char *name)
{
    for (int index = 0; index < COUNT_OF(constants); index++)
        if (strcmp(name, constants[index].name) == 0)
            return value_number(number_float(constants[index].value));
    Dtype dtype = dtype_find(name);
    if (dtype != DTYPE_NONE)
        return value_dtype(dtype);
    const Builtin *row = builtin_named(engine, name);
    return (Value){row ? VALUE_BUILTIN : VALUE_ABSENT, .builtin = row};
}

const Value *global_predefined(Engine *engine, Global *global)
{
    if (!global->is_looked_up)
        global->predefined = meaning_of(engine, global->symbol->name);
    global->is_looked_up = true;
    return &global->predefined;
}

const char *reserved_word(int index)
{
    if (index < TOKEN_AUGMENTED - TOKEN_AND)
        return token_spelling(TOKEN_AND + index);
    index -= TOKEN_AUGMENTED - TOKEN_AND;
    if (index < COUNT_OF(constants))
        return constants[index].name;
    index -= COUNT_OF(constants);
    for (Dtype dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        if (index-- == 0)
            return dtype_name(dtype);
        if (dtype_table[dtype].alias && index-- == 0)
            return dtype_table[dtype].alias;
    }
    return index == 0 ? "default" : nullptr;
}

static const Value *unbound_global(Frame *frame, Global *global)
{
    Engine *engine = frame->engine;
    if (global->provide && !engine->context.failed) {
        Value provided = global->provide(global->state);
        if (!engine->context.failed)
            global->value = value_retain(provided);
        return &global->value;
    }
    const Value *predefined = global_predefined(engine, global);
    if (predefined->kind == VALUE_ABSENT)
        fail_unknown_name(frame, global->symbol->name, false);
    return predefined;
}

const Symbol *variable_name(const Frame *frame, Slot slot)
{
    return (slot & AREA_MASK) == AREA_FIXED ? ((Global *)slot_value(frame, slot))->symbol
                                            : frame->code->locals[slot / sizeof(Value)].name;
}

const Value *unbound_value(Frame *frame, const Command *command, Slot slot, uint32_t at)
{
    static const Value none = {VALUE_NONE};
    Context *context = &frame->engine->context;
    Global *global = (slot & AREA_MASK) == AREA_FIXED ? (Global *)slot_value(frame, slot) : nullptr;
    if (global && global->predefined.kind != VALUE_ABSENT && !global->provide)
        return &global->predefined;

    Place place = context->place;
    const Symbol *name = variable_name(frame, slot);
    context->place = (Place){command->place.source, at, at, at + name->length};
    const Value *value = global ? unbound_global(frame, global) : &none;
    if (!global)
        context_fail(context, "'%s' has no value yet: it is local, as this function assigns to it",
                     name->name);
    context->place = place;
    return context->failed ? &none : value;
}

enum { LONGEST_SUGGESTION = 40 };

static int least(int first, int second)
{
    return first < second ? first : second;
}

/* In halves of an edit: a change of case costs one; an insertion, a deletion, another letter or a
 * swap of neighbours two. */
static int distance(const char *typed, size_t typed_length, const char *word, size_t length)
{
    int costs[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= typed_length; i++)
        for (size_t j = 0; j <= length; j++) {
            int cost = 2 * (int)(i + j);
            if (i && j) {
                int difference = typed[i - 1] ^ word[j - 1];
                cost = least(costs[i - 1][j - 1] + (difference == 0x20 ? 1
                                                    : difference       ? 2
                                                                       : 0),
                             least(costs[i - 1][j], costs[i][j - 1]) + 2);
            }
            if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1])
                cost = least(cost, costs[i - 2][j - 2] + 2);
            costs[i][j] = cost;
        }
    return costs[typed_length][length];
}

void suggestion_consider(Suggestion *suggestion, const char *word, size_t length)
{
    size_t typed_length = strlen(suggestion->typed);
    if (typed_length > LONGEST_SUGGESTION || length > LONGEST_SUGGESTION)
        return;
    int cost = distance(suggestion->typed, typed_length, word, length);
    int allowed = typed_length < 3 ? 1 : typed_length < 6 ? 2 : 4;

    /* Among equals, a word that was only cut short wins. */
    int rank =
        2 * cost - (length > typed_length && !strncmp(word, suggestion->typed, typed_length));
    if (cost > 0 && cost <= allowed && (!suggestion->best || rank < suggestion->best_distance))
        *suggestion = (Suggestion){suggestion->typed, word, length, rank};
}

SuggestionText suggestion_text(const Suggestion *suggestion)
{
    SuggestionText result = {""};
    if (suggestion->best)
        snprintf(result.text, sizeof result.text, "; did you mean '%.*s'?",
                 (int)suggestion->best_length, suggestion->best);
    return result;
}

static void consider_variables(const Frame *frame, Suggestion *suggestion)
{
    for (int index = FIRST_PARAMETER; index < frame->code->local_count; index++) {
        const Symbol *name = frame->code->locals[index].name;
        if (name)
            suggestion_consider(suggestion, name->name, name->length);
    }
    for (size_t index = 0; index < frame->engine->global_count; index++) {
        const Global *global = frame->engine->globals[index];
        if (global->value.kind != VALUE_ABSENT || global->provide)
            suggestion_consider(suggestion, global->symbol->name, global->symbol->length);
    }
}

static void consider_predefined(const Engine *engine, Suggestion *suggestion)
{
    const Family *family;
    for (int index = 0; (family = family_at(engine, index)); index++)
        for (const Builtin *row = family->rows; row->signature; row++)
            suggestion_consider(suggestion, row->signature, row_name_length(row));
    const char *word;
    for (int index = 0; (word = reserved_word(index)); index++)
        suggestion_consider(suggestion, word, strlen(word));
}

/* What users of Python's libraries type from habit. */
static const char *habit_hint(const char *name)
{
    static const char no_prefix[] = "functions need no prefix, so write sqrt(x) and fft(x)";
    static const char *const habits[][2] = {
        {"torch", no_prefix},
        {"np", no_prefix},
        {"numpy", no_prefix},
        {"jnp", no_prefix},
        {"scipy", no_prefix},
        {"math", no_prefix},
        {"cmath", no_prefix},
        {"linalg", no_prefix},
        {"array", "write a list, [1, 2], or tensor(x)"},
        {"asarray", "write a list, [1, 2], or tensor(x)"},
        {"astype", "write x.to(dtype)"},
        {"concat", "use cat"},
        {"type_as", "write x.to(other)"},
        {"swapaxes", "use transpose"},
        {"clamp_min", "write clamp(x, min=...)"},
        {"clamp_max", "write clamp(x, max=...)"},
        {"empty", "use zeros"},
        {"empty_like", "use zeros_like"},
        {"tolist", "a tensor prints, unpacks and loops as a list would"},
        {"conjugate", "use conj"},
        {"expand_dims", "use unsqueeze"},
        {"reversed", "write items[::-1]"},
        {"append", "collect tensors in a tuple, t += (x,), and stack(t) them"},
        {"backward", "take gradients of a function: grad(f)(x)"},
        {"j", "the imaginary unit is 1j"},
        {"i", "the imaginary unit is 1i or 1j"},
    };
    for (int index = 0; index < COUNT_OF(habits); index++)
        if (strcmp(name, habits[index][0]) == 0)
            return habits[index][1];
    return nullptr;
}

void fail_unknown_name(const Frame *frame, const char *name, bool is_called)
{
    Context *context = &frame->engine->context;
    const char *what = is_called ? "function" : "name", *hint = habit_hint(name);
    if (is_called && strcmp(name, "t") == 0)
        hint = "write x.T";
    if (hint) {
        context_fail(context, "unknown %s '%s'; %s", what, name, hint);
        return;
    }
    Suggestion suggestion = {name};
    consider_variables(frame, &suggestion);
    consider_predefined(frame->engine, &suggestion);
    context_fail(context, "unknown %s '%.200s'%s", what, name, suggestion_text(&suggestion).text);
}
