#include "repl/scripts.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "engine/core/memory.h"
#include "repl/progress.h"

enum { READ_SIZE = 1 << 16 };

static const char input_name[] = "<stdin>";

bool text_append(Context *context, Text *text, const char *bytes, size_t length)
{
    if (!memory_reserve(context, &text->bytes, &text->capacity, text->length + length + 1, 1))
        return false;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    return true;
}

/* False at the end of the file, and on failure. */
static bool read_more(Context *context, Text *text, int descriptor, const char *name)
{
    char block[READ_SIZE];
    ssize_t count;
    do
        count = read(descriptor, block, sizeof block);
    while (!context_interrupted(context) && count < 0 && errno == EINTR);
    if (count < 0)
        return context_fail(context, "cannot read %s: %s", name, strerror(errno));
    if (memchr(block, '\0', (size_t)count))
        return context_fail(context, "%s is not a program: it holds binary data", name);
    return !context->failed && text_append(context, text, block, (size_t)count) && count > 0;
}

static Script *compile_file(Session *session, const char *path)
{
    bool is_input = !strcmp(path, "-");
    int descriptor = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        context_fail(session->context, "cannot open %s: %s", path, strerror(errno));
        return nullptr;
    }
    const char *name = is_input ? input_name : path;
    Text text = {};
    while (read_more(session->context, &text, descriptor, name))
        continue;
    if (!is_input)
        close(descriptor);
    ScriptText source = {name, text.bytes, text.length, 1};
    Script *script =
        session->context->failed ? nullptr : session_compile(session, &source, nullptr);
    free(text.bytes);
    return script;
}

static Script *compile_item(Session *session, const Item *item)
{
    if (item->kind == ITEM_FILE)
        return compile_file(session, item->text);
    const char *name = item->kind == ITEM_BEGIN ? "<begin>"
                       : item->kind == ITEM_END ? "<end>"
                                                : "<program>";
    ScriptText source = {name, item->text, strlen(item->text), 1};
    return session_compile(session, &source, nullptr);
}

bool scripts_run(Session *session, const Item *item)
{
    Script *script = compile_item(session, item);
    if (!script)
        return false;
    bool ran = engine_run(session->engine, script);
    script_free(script);
    return ran;
}

/* Finds the line ends at which a statement might be whole. Asking the parser at every line would
 * take time that is quadratic in the length of a long literal or function. */
typedef struct Splitter {
    int64_t depth;
    char quote;
    bool in_comment, escaped;
} Splitter;

static bool may_end_statement(Splitter *splitter, char character)
{
    if (splitter->escaped) {
        splitter->escaped = character == '\r';
    } else if (character == '\n') {
        splitter->quote = 0;
        splitter->in_comment = false;
        return splitter->depth <= 0;
    } else if (splitter->in_comment) {
        return false;
    } else if (character == '\\') {
        splitter->escaped = true;
    } else if (splitter->quote) {
        splitter->quote = character == splitter->quote ? 0 : splitter->quote;
    } else if (character == '"' || character == '\'') {
        splitter->quote = character;
    } else {
        splitter->in_comment = character == '#';
        splitter->depth += !!strchr("([{", character) - !!strchr(")]}", character);
    }
    return false;
}

/* Whoever writes the program may be waiting for the answers so far; and waiting is not work. */
static bool await_input(Session *session, Text *text)
{
    bool paused = progress_end();
    bool has_more =
        session_flush(session) && read_more(session->context, text, STDIN_FILENO, input_name);
    if (paused)
        progress_begin(session->engine);
    return has_more;
}

static bool run_as_it_arrives(Session *session)
{
    Context *context = session->context;
    Text text = {};
    Splitter splitter = {};
    int line = 1, first_line = 1;
    size_t scanned = 0;
    while (!context->failed && await_input(session, &text)) {
        size_t begin = 0;
        while (scanned < text.length && !context->failed) {
            char character = text.bytes[scanned++];
            line += character == '\n' && line < INT32_MAX;
            if (!may_end_statement(&splitter, character))
                continue;
            ScriptText source = {input_name, text.bytes + begin, scanned - begin, first_line};
            bool unfinished = false;
            if (session_run(session, &source, &unfinished) && !unfinished) {
                begin = scanned;
                first_line = line;
                splitter.depth = 0;
            }
        }
        if (begin > 0)
            memmove(text.bytes, text.bytes + begin, text.length - begin);
        text.length -= begin;
        scanned = text.length;
    }
    if (!context->failed && text.length > 0)
        session_run(session, &(ScriptText){input_name, text.bytes, text.length, first_line},
                    nullptr);
    free(text.bytes);
    return !context->failed;
}

bool scripts_run_all(Session *session)
{
    const Options *options = session->options;
    const Item *last = options_last_program(options);
    for (const Item *item = options->items; last && item <= last; item++) {
        if (!item_is_program(item))
            continue;
        session->in_last_script = item == last;
        session->input_is_program |= item_is_input(item);

        /* For -o, only the end of the input tells which statement is the last. */
        bool is_gradual = item_is_input(item) && !options->output;
        if (!(is_gradual ? run_as_it_arrives(session) : scripts_run(session, item)))
            return false;
    }
    return true;
}

/* Compiles the items of one or two kinds into the array at *next, and moves that on. */
static Scripts compile_kinds(Session *session, ItemKind kind, ItemKind other, Script ***next)
{
    Script **first = *next;
    const Options *options = session->options;
    for (int index = 0; index < options->item_count && !session->context->failed; index++) {
        const Item *item = &options->items[index];
        if ((item->kind == kind || item->kind == other) && (**next = compile_item(session, item)))
            ++*next;
    }
    return (Scripts){(int)(*next - first), first};
}

bool scripts_run_stream(Session *session)
{
    const Options *options = session->options;
    Script **scripts = memory_allocate(session->context, options->item_count, sizeof(Script *));
    if (!scripts)
        return false;
    StreamOptions stream = {options->block_rows, .from = options->from, .to = options->to,
                            .output = options->output, .precision = options->precision};
    Script **end = scripts;
    stream.begin = compile_kinds(session, ITEM_BEGIN, ITEM_BEGIN, &end);
    stream.program = compile_kinds(session, ITEM_TEXT, ITEM_FILE, &end);
    stream.end = compile_kinds(session, ITEM_END, ITEM_END, &end);
    bool ran = !session->context->failed && stream_run(session->engine, &stream, &session->viewer);
    while (end > scripts)
        script_free(*--end);
    free(scripts);
    return ran;
}
