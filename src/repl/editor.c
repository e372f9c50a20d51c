#include "repl/editor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <readline/history.h>
#include <readline/readline.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/core/library.h"
#include "engine/core/path.h"
#include "repl/completion.h"

enum { HISTORY_LINES = 10000 };

/* Variables are looked up as functions are, and so are reached through pointers. */
/* clang-format off */
#define READLINE_SYMBOLS(X) \
    X(add_history) X(append_history) X(history_base) X(history_get) X(history_length) \
    X(history_truncate_file) X(read_history) X(rl_attempted_completion_function) \
    X(rl_attempted_completion_over) X(rl_bind_key) X(rl_callback_handler_install) \
    X(rl_callback_handler_remove) X(rl_callback_read_char) X(rl_callback_sigcleanup) \
    X(rl_change_environment) X(rl_check_signals) X(rl_clear_history) X(rl_complete_internal) \
    X(rl_completer_quote_characters) X(rl_completer_word_break_characters) \
    X(rl_completion_append_character) X(rl_completion_matches) X(rl_completion_quote_character) \
    X(rl_free_line_state) X(rl_insert_text) X(rl_line_buffer) X(rl_persistent_signal_handlers) \
    X(rl_echo_signal_char) X(rl_getc_function) X(rl_point) X(rl_readline_name) X(rl_variable_bind)
/* clang-format on */

static struct {
    READLINE_SYMBOLS(LIBRARY_FIELD)
} gnu;

static Library library = {"libreadline.so.8", "libreadline8", READLINE_SYMBOLS(LIBRARY_SYMBOL),
                          &gnu, false};

/* Readline's callbacks take no state. */
static struct {
    Engine *engine;
    char *history_path; /* Null if history cannot be kept */
    Completions completions;
    char *line;
    bool has_line;
} editor;

static char *next_completion(const char *, int)
{
    Completions *found = &editor.completions;
    return found->count > 0 ? found->at[--found->count] : nullptr;
}

static char **complete(const char *word, int start, int)
{
    *gnu.rl_completion_append_character = 0;
    if (*gnu.rl_completion_quote_character)
        return nullptr; /* within a string, readline completes paths */
    *gnu.rl_attempted_completion_over = 1;
    editor.completions = completions_find(editor.engine, *gnu.rl_line_buffer, start, word);
    *gnu.rl_completion_append_character = editor.completions.suffix;
    char **matches = gnu.rl_completion_matches(word, next_completion);
    free(editor.completions.at);
    return matches;
}

/* Where there is nothing to complete, Tab indents, so that a script can be typed or pasted. */
static int on_tab(int, int)
{
    if ((int)strspn(*gnu.rl_line_buffer, " \t") < *gnu.rl_point)
        return gnu.rl_complete_internal('!');
    gnu.rl_insert_text("    ");
    return 0;
}

static void open_history(void)
{
    char *path = path_of_own("XDG_STATE_HOME", ".local/state", "history");
    if (!path)
        return;
    path_make_parents(path);
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        context_warn("history will not be kept: cannot write %s: %s", path, strerror(errno));
        free(path);
        return;
    }
    close(descriptor);
    gnu.read_history(path);
    if (*gnu.history_length > 2 * HISTORY_LINES)
        gnu.history_truncate_file(path, HISTORY_LINES);
    editor.history_path = path;
}

/* Appends at once, so that nothing is lost to a crash or to another tcalc that is running. */
static void remember(const char *line)
{
    const HIST_ENTRY *last = gnu.history_get(*gnu.history_base + *gnu.history_length - 1);
    if (!line[strspn(line, " \t\n")] || (last && !strcmp(last->line, line)))
        return;
    gnu.add_history(line);
    if (editor.history_path)
        gnu.append_history(1, editor.history_path);
}

/* Waits for input, and gives false on Ctrl-C. */
static bool await_key(void)
{
    enum { LONGEST_WAIT = 200 }; /* milliseconds: a signal just before poll() does not wake it */
    do
        gnu.rl_check_signals();
    while (!interrupt_requested &&
           poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, LONGEST_WAIT) <= 0);
    return !interrupt_requested;
}

/* Ctrl-C discards what was typed ahead, perhaps just after poll() saw it, so the read must not
 * block. It gives NUL then, which changes no text. */
static int read_key(FILE *)
{
    while (await_key()) {
        unsigned char key;
        int flags = fcntl(STDIN_FILENO, F_GETFL);
        fcntl(STDIN_FILENO, F_SETFL, flags | O_NONBLOCK);
        ssize_t length = read(STDIN_FILENO, &key, 1);
        bool is_empty = length < 0 && (errno == EAGAIN || errno == EINTR);
        fcntl(STDIN_FILENO, F_SETFL, flags);
        if (!is_empty)
            return length == 1 ? key : EOF;
    }
    return '\0';
}

bool editor_open(Engine *engine)
{
    if (!library_open(engine_context(engine), &library))
        return false;
    editor.engine = engine;
    *gnu.rl_readline_name = "tcalc";
    *gnu.rl_attempted_completion_function = complete;
    *gnu.rl_completer_quote_characters = "\"'";
    *gnu.rl_completer_word_break_characters = " \t\n\"'.,:;=<>!+-*/%@^&|~()[]{}";
    *gnu.rl_persistent_signal_handlers = 1;
    *gnu.rl_change_environment = 0;
    *gnu.rl_getc_function = read_key;
    gnu.rl_bind_key('\t', on_tab);
    gnu.rl_variable_bind("expand-tilde", "on");
    open_history();
    return true;
}

void editor_close(void)
{
    gnu.rl_clear_history();
    free(editor.history_path);
    editor.history_path = nullptr;
}

static void on_line(char *line)
{
    gnu.rl_callback_handler_remove();
    editor.line = line;
    editor.has_line = true;
}

/* readline() itself could be left on Ctrl-C only by longjmp; its callback interface needs none. */
char *editor_read(const char *prompt)
{
    editor.has_line = false;
    /* Readline keeps the other signals. On SIGINT it could free a search that is in use. */
    struct sigaction own;
    sigaction(SIGINT, nullptr, &own);
    gnu.rl_callback_handler_install(prompt, on_line);
    sigaction(SIGINT, &own, nullptr);
    while (!editor.has_line && await_key())
        gnu.rl_callback_read_char();
    if (!editor.has_line) {
        gnu.rl_echo_signal_char(SIGINT);
        gnu.rl_free_line_state();
        gnu.rl_callback_sigcleanup();
        on_line(nullptr);
    }
    clearerr(stdout); /* Ctrl-C may have cut the echo short, which is no fault of the next result */
    if (editor.line)
        remember(editor.line);
    return editor.line;
}
