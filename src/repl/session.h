/* One run of tcalc: an engine set up as the options ask, and where its values go.
 *
 * The batch runner, the stream runner and the REPL differ only in where they get text from and in
 * what they do about a failure. A function that returns false has failed the context. */
#pragma once

#include "repl/options.h"
#include "repl/stream.h"

typedef struct Session {
    const Options *options;
    Engine *engine;
    Context *context;
    Viewer viewer; /* where values go; the stream runner puts its own here */

    bool pretty;           /* values are laid out for a person */
    bool input_is_program; /* so it cannot also be the variable stdin */
    bool input_is_data;    /* it has been read as that */
    bool in_last_script;   /* whose last value goes to -o */
    bool awaits_output;    /* -o has not been written yet */
    Value last_shown;      /* retained while -o waits for a value */
} Session;

/* The built-in functions that the front end adds to the engine's. */
extern const Family session_families[];

/* Does all that the options ask, and gives the exit status. `gpu` may be null. */
int session_main(const Options *options, const Backend *cpu, const Backend *gpu);

/* As engine_compile(), but knows the commands that need no parentheses. */
Script *session_compile(Session *session, const ScriptText *text, bool *unfinished);

/* `unfinished` is as for engine_compile(); such text is not run, and counts as success. */
bool session_run(Session *session, const ScriptText *text, bool *unfinished);

/* Flushes standard output, and fails if anything written to it was lost. */
bool session_flush(Session *session);

/* Prints and clears the error. */
void session_report(Session *session);
