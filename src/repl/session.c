#include "repl/session.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "repl/display.h"
#include "repl/help.h"
#include "repl/plot/plot.h"
#include "repl/progress.h"
#include "repl/repl.h"
#include "repl/scripts.h"
#include "repl/signals.h"
#include "repl/terminal.h"

const Family session_families[] = {{"Plots", plot_builtins}, {"Help", prompt_builtins}, {0}};

static bool check_output(Session *session)
{
    if (!ferror(stdout))
        return true;
    clearerr(stdout);
    return context_fail(session->context, "cannot write to standard output: %s", strerror(errno));
}

bool session_flush(Session *session)
{
    fflush(stdout);
    return check_output(session);
}

void session_report(Session *session)
{
    int status;
    if (!engine_exited(session->engine, &status))
        fflush(stdout); /* after exit(), session_flush() does this and checks it */
    engine_report(session->engine, stderr, terminal_has_colour(STDERR_FILENO));
}

Script *session_compile(Session *session, const ScriptText *text, bool *unfinished)
{
    char call[80];
    ScriptText source = *text;
    if (help_expand_command(session->engine, text, call, sizeof call))
        source = (ScriptText){text->name, call, strlen(call), text->first_line};
    return engine_compile(session->engine, &source, unfinished);
}

bool session_run(Session *session, const ScriptText *text, bool *unfinished)
{
    Script *script = session_compile(session, text, unfinished);
    if (!script)
        return !session->context->failed;
    bool ran = engine_run(session->engine, script);
    script_free(script);
    return ran;
}

static bool write_output(Session *session, Value value)
{
    const Options *options = session->options;
    session->awaits_output = false;
    return session_flush(session) &&
           files_save(session->engine, value, options->output, options->to, options->precision);
}

static bool print_value(Session *session, Value value)
{
    const Options *options = session->options;
    if (session->pretty)
        return display_value(session->engine, value, options->precision);
    bool is_data = value.kind == VALUE_NUMBER || value.kind == VALUE_TENSOR ||
                   value.kind == VALUE_TUPLE || value.kind == VALUE_RECORD;
    if (is_data && options->to && !options->output && !options->each)
        return files_save(session->engine, value, "-", options->to, options->precision);
    return engine_write_plain(session->engine, stdout, value);
}

static bool show(void *state, Value value, bool is_last)
{
    Session *session = state;
    if (session->awaits_output) {
        if (is_last && session->in_last_script)
            return write_output(session, value);
        value_release(session->last_shown);
        session->last_shown = value_retain(value);
    }
    return print_value(session, value) && check_output(session);
}

static bool pass_to_viewer(void *state, Value value, bool is_last)
{
    const Viewer *viewer = &((Session *)state)->viewer;
    return viewer->show(viewer->state, value, is_last);
}

/* The program may end in something other than an expression: an `if`, or a call of print(). */
static bool finish_output(Session *session)
{
    if (!session->awaits_output)
        return true;
    if (session->last_shown.kind == VALUE_ABSENT)
        return context_fail(session->context, "the program gave no value to write to %s",
                            session->options->output);
    return write_output(session, session->last_shown);
}

static Value load_input(void *state)
{
    Session *session = state;
    if (session->input_is_program) {
        context_fail(session->context, "stdin holds no data, as the program is read from it");
        return value_none();
    }
    bool paused = isatty(STDIN_FILENO) && progress_end(); /* while someone types */
    session->input_is_data = true;
    Value value = files_load(session->engine, "-", session->options->from);
    if (paused)
        progress_begin(session->engine);
    return value;
}

static bool bind_item(Session *session, const Item *item)
{
    Context *context = session->context;
    size_t length = strlen(item->text);
    Object *mark = temporaries_mark(context);
    Number number;
    Value value;
    if (item->kind == ITEM_STRING)
        value = value_string(context, item->text, length);
    else if (number_parse(item->text, item->text + length, &number))
        value = value_number(number);
    else if (!strcmp(item->text, "-"))
        value = load_input(session);
    else
        value = files_load(session->engine, item->text, nullptr);
    bool bound = !context->failed && engine_bind(session->engine, item->name, value);
    temporaries_drop(context, mark);
    return bound;
}

static bool configure(Session *session)
{
    const Options *options = session->options;
    Context *context = session->context;
    context->default_dtype = options->default_dtype;
    context->default_device = options->device;
    context->threads = options->threads;
    context->memory_limit = options->memory_limit;
    context->fuse = !options->no_fuse;
    context->seeded = options->seeded;
    context->seed = options->seed;
    engine_set_precision(session->engine, options->precision);

    bool to_output = options->to && !options->output;
    session->pretty = to_output ? !strcmp(options->to, "pretty") : isatty(STDOUT_FILENO);
    session->awaits_output = options->output && !options->each;
    return (options->device == DEVICE_CPU || device_open(context, options->device)) &&
           (options->each || engine_provide(session->engine, "stdin", load_input, session));
}

static bool bind_all(Session *session)
{
    const Options *options = session->options;
    for (int index = 0; index < options->item_count; index++)
        if (options->items[index].name && !bind_item(session, &options->items[index]))
            return false;
    return true;
}

static bool run_programs(Session *session)
{
    const Options *options = session->options;
    if (!options->each || !isatty(STDIN_FILENO))
        progress_begin(session->engine);
    bool ran = bind_all(session) &&
               (options->each ? scripts_run_stream(session) : scripts_run_all(session)) &&
               finish_output(session);
    progress_end();
    session->awaits_output = false;
    return ran;
}

static bool run(Session *session)
{
    const Options *options = session->options;
    if (!configure(session))
        return false;
    if (!options->interactive)
        return run_programs(session);
    signals_be_patient();
    return repl_start_up(session) && (run_programs(session) || repl_recover(session)) &&
           repl_run(session);
}

/* Reports whatever went wrong, in the run or in writing the last of its output. */
static int conclude(Session *session, bool succeeded)
{
    int status = STATUS_OK;
    if (interrupt_requested) {
        fflush(stdout);
        signals_die_of_interrupt();
    }
    if (!succeeded) {
        bool exited = engine_exited(session->engine, &status);
        session_report(session); /* which says nothing of exit() */
        if (!exited)
            return STATUS_ERROR;
    }
    if (session_flush(session))
        return status;
    session_report(session);
    return STATUS_ERROR;
}

int session_main(const Options *options, const Backend *cpu, const Backend *gpu)
{
    Session session = {.options = options, .viewer = {show, &session}};
    session.engine = engine_new(&(FrontEnd){cpu, gpu, session_families, pass_to_viewer, &session});
    if (!session.engine) {
        fputs("tcalc: error: out of memory\n", stderr);
        return STATUS_ERROR;
    }
    session.context = engine_context(session.engine);
    signals_install();
    int status = conclude(&session, run(&session));
    value_release(session.last_shown);
    engine_free(session.engine);
    return status;
}
