#include "repl/help.h"

#include <ctype.h>
#include <string.h>

#include "repl/terminal.h"
#include "repl/variables.h"

enum { INDENT = 4, FAMILY_COLUMN = 22, LONGEST_WORD = 48 };

static const char help_topics[] = {
#embed "topics.txt" suffix(, '\0')
};

static const char topic_mark[] = "\n== ";

/* Points at "name: Title"; null past the last. */
static const char *topic_at(int index)
{
    const char *topic = help_topics;
    for (; index >= 0 && (topic = strstr(topic, topic_mark)); index--)
        topic += strlen(topic_mark);
    return topic;
}

const char *help_topic_name(int index)
{
    static char name[LONGEST_WORD];
    const char *topic = topic_at(index);
    if (!topic)
        return nullptr;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(topic, ":"), topic);
    return name;
}

/* Indented blocks stand as they are; other paragraphs are wrapped. */
static void print_topic(const char *topic)
{
    Styles styles = terminal_styles();
    const char *title = strchr(topic, ' ') + 1, *text = strchr(title, '\n');
    const char *end = strstr(text, topic_mark) ? strstr(text, topic_mark) : strchr(text, '\0');
    printf("%s%.*s%s\n", styles.bold, (int)(text - title), title, styles.plain);
    while ((text += strspn(text, "\n")) < end) {
        const char *stop = strstr(text, "\n\n") ? strstr(text, "\n\n") : end - 1;
        putchar('\n');
        if (*text == ' ')
            fwrite(text, 1, (size_t)(stop - text), stdout);
        else
            terminal_wrap(text, (size_t)(stop - text), 0, 0);
        putchar('\n');
        text = stop;
    }
}

static void print_paragraph(const char *text, int indent)
{
    terminal_wrap(text, strlen(text), 0, indent);
    putchar('\n');
}

static void print_builtin(const Builtin *row)
{
    Styles styles = terminal_styles();
    int name = row_name_length(row);
    printf("%s%.*s%s%s\n", styles.bold, name, row->signature, styles.plain, row->signature + name);
    print_paragraph(row->summary, INDENT);
    if (row->alias)
        printf("%*sAlso called %s.\n", INDENT, "", row->alias);
    for (const char *line = row->example; line && *line;) {
        int length = (int)strcspn(line, "\n");
        printf("%*s%s%-9s%s%.*s\n", INDENT, "", styles.faint,
               line == row->example ? "Example:" : "", styles.plain, length, line);
        line += length + (line[length] != '\0');
    }
}

/* The name and the first sentence of the summary. */
static void print_entry(const Builtin *row)
{
    Styles styles = terminal_styles();
    const char *stop = strstr(row->summary, ". ");
    int length = stop ? (int)(stop + 1 - row->summary) : (int)strlen(row->summary);
    printf("%s%-*.*s%s", styles.accent, FAMILY_COLUMN, row_name_length(row), row->signature,
           styles.plain);
    terminal_wrap(row->summary, (size_t)length, FAMILY_COLUMN, FAMILY_COLUMN);
    putchar('\n');
}

static void print_all_names(Engine *engine)
{
    Styles styles = terminal_styles();
    const Family *family;
    for (int index = 0; (family = engine_family(engine, index)); index++) {
        printf("%s%-*s%s", styles.bold, FAMILY_COLUMN, family->title, styles.plain);
        int column = FAMILY_COLUMN;
        for (const Builtin *row = family->rows; row->signature; row++)
            column =
                terminal_wrap(row->signature, (size_t)row_name_length(row), column, FAMILY_COLUMN);
        putchar('\n');
    }
}

static void print_introduction(void)
{
    print_topic(topic_at(0));
    fputs("\nTopics:", stdout);
    int column = (int)strlen("Topics:");
    for (int index = 1; help_topic_name(index); index++)
        column = terminal_wrap(help_topic_name(index), strlen(help_topic_name(index)), column, 0);
    putchar('\n');
}

static bool print_topic_named(const char *name)
{
    for (int index = 0; help_topic_name(index); index++) {
        if (!strcasecmp(name, help_topic_name(index))) {
            print_topic(topic_at(index));
            return true;
        }
    }
    return false;
}

/* A family goes by its title or the first word of it. */
static bool print_family_named(Engine *engine, const char *name, bool after_text)
{
    const Family *family;
    size_t length = strlen(name);
    for (int index = 0; (family = engine_family(engine, index)); index++) {
        if (strncasecmp(name, family->title, length) != 0 || isalpha(family->title[length]))
            continue;
        fputs(after_text ? "\n" : "", stdout);
        for (const Builtin *row = family->rows; row->signature; row++)
            print_entry(row);
        return true;
    }
    return false;
}

static bool print_mentions(Engine *engine, const char *word)
{
    bool found = false;
    const Family *family;
    for (int index = 0; (family = engine_family(engine, index)); index++) {
        for (const Builtin *row = family->rows; row->signature; row++) {
            if (strcasestr(row->signature, word) || strcasestr(row->summary, word)) {
                print_entry(row);
                found = true;
            }
        }
    }
    return found;
}

static bool is_keyword(const char *name)
{
    for (int index = 0; engine_reserved_word(index); index++)
        if (!strcmp(name, engine_reserved_word(index)))
            return true;
    return false;
}

static bool is_word(const char *begin, const char *end, const char *word)
{
    return (size_t)(end - begin) == strlen(word) && !memcmp(begin, word, strlen(word));
}

/* VALUE_ABSENT if there is no such variable. */
static Value variable_named(Engine *engine, const char *begin, const char *end)
{
    const char *name;
    Value value;
    for (int cursor = 0; engine_next_variable(engine, &cursor, &name, &value);)
        if (is_word(begin, end, name))
            return value;
    return (Value){VALUE_ABSENT};
}

static bool explain_word(Engine *engine, const char *word)
{
    if (!strcmp(word, "functions")) {
        print_all_names(engine);
        return true;
    }
    const Builtin *row = engine_find_builtin(engine, word);
    if (row)
        print_builtin(row);
    bool found = row || print_topic_named(dtype_find(word) == DTYPE_NONE ? word : "dtypes");
    if (print_family_named(engine, word, found) || found)
        return true;
    if (is_keyword(word) || !isalnum((unsigned char)word[0]))
        return print_topic_named("syntax");
    Value variable = variable_named(engine, word, strchr(word, '\0'));
    if (variable.kind == VALUE_ABSENT)
        return print_mentions(engine, word);
    printf("%s is a variable that holds %s; `vars` lists them all.\n", word,
           value_kind_name(variable));
    return true;
}

static Value help(const Call *call)
{
    Value subject = call->arguments[0];
    if (subject.kind == VALUE_BUILTIN)
        print_builtin(subject.builtin);
    else if (subject.kind == VALUE_DTYPE)
        print_topic_named("dtypes");
    else if (!argument_given(call, 0) || (subject.kind == VALUE_STRING && !subject.string->length))
        print_introduction();
    else if (subject.kind != VALUE_STRING)
        return call_fail(call, "needs a built-in function or a word, not %s",
                         value_kind_name(subject));
    else if (!explain_word(call->engine, subject.string->text))
        return call_fail(call, "nothing is known of '%.*s'; `help functions` lists every function",
                         LONGEST_WORD, subject.string->text);
    return value_none();
}

static Value vars(const Call *call)
{
    variables_print(call->engine);
    return value_none();
}

const Builtin prompt_builtins[] = {
    {"help(name=None)", help,
     "Describes a function, a topic or a family of functions, or lists the functions that mention "
     "a word. On a line of its own it needs no parentheses or quotes.",
     "help(\"polar\")"},
    {"vars()", vars,
     "Lists the variables with their dtypes, shapes, devices and sizes. On a line of its own it "
     "needs no parentheses.",
     "z = zeros(64, 64, dtype=cfloat); vars()"},
    {},
};

bool help_is_command(const Builtin *row)
{
    return row->function == help || row->function == vars;
}

bool help_expand_command(Engine *engine, const ScriptText *text, char *call, size_t size)
{
    const char *begin = text->text, *end = begin + text->length;
    while (begin < end && isblank((unsigned char)*begin))
        begin++;
    while (begin < end && isspace((unsigned char)end[-1]))
        end--;
    if (end - begin > LONGEST_WORD)
        return false;
    const char *word_end = begin;
    while (word_end < end && !isblank((unsigned char)*word_end))
        word_end++;
    const char *rest = word_end;
    while (rest < end && isblank((unsigned char)*rest))
        rest++;

    if (is_word(begin, word_end, "help")) {
        if (rest < end && strchr("\"'", *rest) && end - rest >= 2 && end[-1] == *rest)
            rest++, end--;
        for (const char *at = rest; at < end; at++)
            if (strchr("\"\\(=;#\n", *at))
                return false;
        snprintf(call, size, "help(\"%.*s\")", (int)(end - rest), rest);
    } else if (is_word(begin, end, "vars")) {
        snprintf(call, size, "vars()");
    } else if (is_word(begin, end, "exit") || is_word(begin, end, "quit") ||
               is_word(begin, end, "quit()")) {
        snprintf(call, size, "exit(0)");
    } else {
        return false;
    }
    return variable_named(engine, begin, word_end).kind == VALUE_ABSENT;
}
