/* What a front end needs: run program text, bind and list variables, and read the built-in table.
 * A function that returns false or null has failed the engine's context. */
#pragma once

#include <stdio.h>

#include "engine/builtins/files.h"
#include "engine/core/number_text.h"
#include "engine/eval/builtin.h"

typedef struct Script Script;

/* Receives the value of each expression statement outside a function, None aside. A tensor may be
 * still to compute. `is_last` marks the last statement of its script. */
typedef bool ShowFunction(void *state, Value value, bool is_last);

typedef struct FrontEnd {
    const Backend *cpu, *gpu;
    const Family *families; /* built-ins of its own; ends with one of zeros; may be null */
    ShowFunction *show;
    void *state;
} FrontEnd;

/* Null if there is no memory for it. */
Engine *engine_new(const FrontEnd *front_end);
void engine_free(Engine *engine);

Context *engine_context(Engine *engine);
Graph *engine_graph(Engine *engine);

/* The front end's state, for its own built-ins. */
void *engine_state(Engine *engine);

/* Significant digits of the floats that print() and f-strings write; 0 for the shortest exact. */
void engine_set_precision(Engine *engine, int precision);

/* Says that the program goes on after an error, as at a prompt. A statement with several targets
 * then changes all or none, which costs a copy of each tensor that it writes into. */
void engine_expect_recovery(Engine *engine);

/* Forbids import, load and save: for fuzzing. */
void engine_forbid_files(Engine *engine);
bool engine_may_use_files(Engine *engine); /* fails if it may not */

typedef struct ScriptText {
    const char *name; /* for messages, and where imports are looked for */
    const char *text; /* copied */
    size_t length;
    int first_line;
} ScriptText;

/* If `unfinished` is given and more lines could complete the text, sets it and returns null with
 * no error. */
Script *engine_compile(Engine *engine, const ScriptText *text, bool *unfinished);
bool engine_run(Engine *engine, const Script *script);
void script_free(Script *script); /* functions that it defined live on */

/* The rounds that the outermost running loop has finished, and how many it has in all: 0 if that is
 * not known. Another thread may ask. */
typedef struct Progress {
    int64_t done, total;
} Progress;

Progress engine_progress(Engine *engine);

/* After a failure: whether it was a call of exit(), and with which status. */
bool engine_exited(Engine *engine, int *status);

/* Prints the error with its source line and chain of calls, and clears it. */
void engine_report(Engine *engine, FILE *output, bool colour);

bool engine_bind(Engine *engine, const char *name, Value value);

/* The same in two steps, for a variable that is bound again and again. Null on failure. */
typedef struct Global Global;
Global *engine_global(Engine *engine, const char *name);
void global_bind(Global *global, Value value);
bool global_holds(const Global *global, const Node *tensor);

/* Has `provide` called for the value of a variable when it is first read while not bound. */
typedef Value Provider(void *state);
bool engine_provide(Engine *engine, const char *name, Provider *provide, void *state);

/* Walks the global variables; start with *cursor = 0. */
bool engine_next_variable(Engine *engine, int *cursor, const char **name, Value *value);

/* The engine's families, then the front end's; null past the last. */
const Family *engine_family(Engine *engine, int index);
const Builtin *engine_find_builtin(Engine *engine, const char *name);

/* Keywords and the names of constants and dtypes; null past the last. */
const char *engine_reserved_word(int index);

/* Writes a value on one line, as print() does, or in the plain format on lines of its own. */
bool engine_write_inline(Engine *engine, FILE *output, Value value);
bool engine_write_plain(Engine *engine, FILE *output, Value value);
