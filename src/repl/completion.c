#include "repl/completion.h"

#include <ctype.h>
#include <string.h>

#include "engine/core/memory.h"
#include "repl/help.h"

typedef struct Search {
    Engine *engine;
    const char *word;
    Completions found;
} Search;

static void offer(Search *search, const char *name, size_t length, int suffix)
{
    size_t typed = strlen(search->word);
    if (length < typed || strncmp(name, search->word, typed) != 0)
        return;
    Context *context = engine_context(search->engine);
    Completions *found = &search->found;
    char *copy = nullptr;
    if (memory_reserve(context, &found->at, &found->capacity, found->count + 1, sizeof(char *)))
        copy = strndup(name, length);
    context->failed = false;
    if (!copy)
        return;
    /* A variable that hides a function is found with it, and is then the likelier meaning. */
    found->suffix = found->count == 0 ? suffix : found->suffix;
    found->at[found->count++] = copy;
}

static void offer_builtins(Search *search, int suffix)
{
    const Family *family;
    for (int index = 0; (family = engine_family(search->engine, index)); index++) {
        for (const Builtin *row = family->rows; row->signature; row++) {
            size_t length = (size_t)row_name_length(row);
            offer(search, row->signature, length, help_is_command(row) ? 0 : suffix);
            if (row->alias)
                offer(search, row->alias, strlen(row->alias), suffix);
        }
    }
}

static void offer_variables(Search *search, bool only_functions)
{
    const char *name;
    Value value;
    for (int cursor = 0; engine_next_variable(search->engine, &cursor, &name, &value);)
        if (value_is_callable(value) || !only_functions)
            offer(search, name, strlen(name), value_is_callable(value) ? '(' : 0);
}

static void offer_words(Search *search, const char *(*word_at)(int index))
{
    for (int index = 0; word_at(index); index++)
        offer(search, word_at(index), strlen(word_at(index)), 0);
}

static const char *property(int index)
{
    static const char *const names[] = {"shape", "dtype", "ndim", "device", "real", "imag",
                                        "T",     "mT",    "H",    "mH",     nullptr};
    return names[index];
}

static const char *dtype_word(int index)
{
    return index < DTYPE_COUNT ? dtype_name(index) : nullptr;
}

/* The built-in whose parentheses are open at `end`, or null. */
static const Builtin *enclosing_call(Engine *engine, const char *line, int end)
{
    for (int depth = 0; depth >= 0; depth += !!strchr(")]", line[end]) - !!strchr("([", line[end]))
        if (end-- == 0)
            return nullptr;
    int begin = end;
    while (begin > 0 && (isalnum((unsigned char)line[begin - 1]) || line[begin - 1] == '_'))
        begin--;
    char name[64];
    snprintf(name, sizeof name, "%.*s", end - begin, line + begin);
    return line[end] == '(' ? engine_find_builtin(engine, name) : nullptr;
}

/* Those with defaults, which are the ones that people write by name. */
static void offer_parameters(Search *search, const Builtin *row)
{
    for (const char *sign = row->signature; (sign = strchr(sign + 1, '='));) {
        const char *name = sign;
        while (name[-1] != ' ' && name[-1] != '(')
            name--;
        offer(search, name, (size_t)(sign + 1 - name), 0);
    }
}

Completions completions_find(Engine *engine, const char *line, int start, const char *word)
{
    Search search = {engine, word};
    int before = start;
    while (before > 0 && line[before - 1] == ' ')
        before--;
    char previous = before > 0 ? line[before - 1] : 0;

    if (before == (int)strlen("help") && !strncmp(line, "help ", strlen("help "))) {
        offer_words(&search, help_topic_name);
        offer_builtins(&search, 0);
    } else if (previous == '.') {
        offer_words(&search, property);
        offer_variables(&search, true);
        offer_builtins(&search, '(');
        offer_words(&search, dtype_word);
    } else {
        const Builtin *call =
            previous == ',' || previous == '(' ? enclosing_call(engine, line, start) : nullptr;
        if (call)
            offer_parameters(&search, call);
        if (*word) {
            offer_variables(&search, false);
            offer_builtins(&search, '(');
            offer_words(&search, engine_reserved_word);
        }
    }
    return search.found;
}
