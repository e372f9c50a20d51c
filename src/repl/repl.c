#include "repl/repl.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/core/path.h"
#include "repl/editor.h"
#include "repl/progress.h"
#include "repl/scripts.h"
#include "repl/terminal.h"

typedef struct Repl {
    Session *session;
    bool on_terminal;
    Text entry; /* the lines of a statement that is not yet whole */
    int first_line;
} Repl;

bool repl_recover(Session *session)
{
    int status;
    if (engine_exited(session->engine, &status))
        return false;
    if (interrupt_requested && isatty(STDERR_FILENO)) /* which has echoed ^C */
        fputs(terminal_is_capable(STDERR_FILENO) ? "\r\033[K" : "\n", stderr);
    session_report(session);
    clearerr(stdout); /* a write that failed or was interrupted has had its report */
    interrupt_requested = 0;
    return true;
}

bool repl_start_up(Session *session)
{
    engine_expect_recovery(session->engine);
    char *path = path_of_own("XDG_CONFIG_HOME", ".config", "init.tc");
    bool ran = session->options->no_init || !path || access(path, F_OK) != 0 ||
               scripts_run(session, &(Item){.kind = ITEM_FILE, .text = path});
    free(path);
    return ran || repl_recover(session);
}

static char *read_lines(const Repl *repl)
{
    if (repl->on_terminal)
        return editor_read(repl->entry.length ? "  ...> " : "tcalc> ");
    char *line = nullptr;
    ssize_t length = getline(&line, &(size_t){}, stdin);
    if (length <= 0) {
        free(line);
        clearerr(stdin);
        return nullptr;
    }
    line[length - (line[length - 1] == '\n')] = '\0';
    return line;
}

static void drop_entry(Repl *repl)
{
    for (size_t index = 0; index < repl->entry.length; index++)
        repl->first_line += repl->entry.bytes[index] == '\n';
    repl->entry.length = 0;
}

/* With `lines` null there are no more to wait for. False after exit(). */
static bool enter(Repl *repl, const char *lines)
{
    Session *session = repl->session;
    Text *entry = &repl->entry;
    bool unfinished = false;
    bool ran = !lines || (text_append(session->context, entry, lines, strlen(lines)) &&
                          text_append(session->context, entry, "\n", 1));
    if (ran) {
        ScriptText text = {"<repl>", entry->bytes, entry->length, repl->first_line};
        progress_begin(session->engine);
        ran = session_run(session, &text, lines ? &unfinished : nullptr);
        progress_end();
    }
    if (!unfinished)
        drop_entry(repl);
    return (ran && session_flush(session)) || repl_recover(session);
}

static bool read_and_run(Repl *repl)
{
    for (bool goes_on = true; goes_on;) {
        interrupt_requested = 0;
        char *lines = read_lines(repl);
        if (!lines && repl->on_terminal)
            fputc('\n', stderr);
        if (!lines && interrupt_requested)
            drop_entry(repl);
        else if (!lines && repl->entry.length == 0)
            return true;
        else
            goes_on = enter(repl, lines);
        free(lines);
    }
    return false;
}

static void take_keyboard(void)
{
    int keyboard = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    if (keyboard < 0)
        return;
    dup2(keyboard, STDIN_FILENO);
    close(keyboard);
}

bool repl_run(Session *session)
{
    /* As in `seq 9 | tcalc -i -e 'x = stdin'`, where the pipe has nothing more to give. */
    if (session->input_is_data && !isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        take_keyboard();
    Repl repl = {session, isatty(STDIN_FILENO), .first_line = 1};
    if (repl.on_terminal && !editor_open(session->engine))
        return false;
    session->input_is_program = true;
    if (repl.on_terminal && !session->options->quiet) {
        Styles styles = terminal_styles();
        printf("%stcalc " TCALC_VERSION "%s  Type help for an introduction, Ctrl-D to leave.\n",
               styles.bold, styles.plain);
    }
    bool ended = session_flush(session) && read_and_run(&repl);
    interrupt_requested = 0;
    free(repl.entry.bytes);
    if (repl.on_terminal)
        editor_close();
    return ended;
}
