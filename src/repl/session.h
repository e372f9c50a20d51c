/* One run of tcalc: an engine set up as the options ask, and where its values go.
 *
 * The batch runner, the stream runner and the REPL differ only in where they get text from and in
 * what they do about a failure. A function that returns false has failed the context. */
#pragma once

#include "repl/options.h"

typedef struct Session {
    const Options *options;
    Engine *engine;
    Context *context;

    bool pretty;           /* values are laid out for a person */
    bool input_is_program; /* so it cannot also be the variable stdin */
    bool in_last_script;   /* whose last value goes to -o */
    bool output_written;
    Value last_shown; /* retained while -o waits for a value */
} Session;

/* Does all that the options ask, and gives the exit status. `gpu` may be NULL. */
int session_main(const Options *options, const Backend *cpu, const Backend *gpu);

/* `unfinished` is as for engine_compile(); such text is not run, and counts as success. */
bool session_run(Session *session, const ScriptText *text, bool *unfinished);

/* Flushes standard output, and fails if anything written to it was lost. */
bool session_flush(Session *session);

/* Prints and clears the error. */
void session_report(Session *session);

static inline Session *session_of(const Call *call)
{
    return engine_state(call->engine);
}
