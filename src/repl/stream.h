/* --each: runs the program once for each row, or block of rows, of standard input. Memory stays
 * constant, and output is flushed whenever input would block, so the input may be endless. */
#pragma once

#include "engine/engine.h"

/* Where the front end's ShowFunction sends values. */
typedef struct Viewer {
    ShowFunction *show;
    void *state;
} Viewer;

typedef struct Scripts {
    int count;
    Script *const *at;
} Scripts;

typedef struct StreamOptions {
    int64_t rows; /* in a block; 0 binds `stdin` to one row at a time */
    Scripts begin, program, end;
    const char *from; /* Null goes by the content */
    const char *to;   /* Null goes by the extension, or is plain; "pretty" is left to the viewer */
    const char *output; /* Null for standard output */
    int precision;
} StreamOptions;

/* Takes the place of *viewer while it runs, and passes on to it what it does not write itself.
 * False if the engine's context has failed, as it does on exit(). */
bool stream_run(Engine *engine, const StreamOptions *options, Viewer *viewer);
