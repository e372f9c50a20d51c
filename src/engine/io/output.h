/* Bytes on their way out, with nothing lost if that goes wrong.
 *
 * A regular file is written without a name, and takes the place of the old one only when it is
 * whole. A failure or a signal therefore leaves the old file and nothing else, and a tensor that is
 * mapped from the old file stays valid. Symbolic links are followed; devices and pipes are written
 * directly. */
#pragma once

#include <stdio.h>

#include "engine/core/context.h"

typedef struct Output {
    Context *context;
    const char *name; /* for messages */
    FILE *file;
    char *target;    /* the file to replace, or null when writing directly */
    char *temporary; /* the name under which it is being written, if it has one */
} Output;

/* The path "-" is the stream stdout. An output must be closed even if opening it failed. */
bool output_open(Output *output, Context *context, const char *path);

/* A file with no name under $TMPDIR, that can be read back. */
bool output_open_scratch(Output *output, Context *context);

bool output_write(Output *output, const void *bytes, size_t size);
bool output_print(Output *output, const char *format, ...) PRINTF_LIKE(2);
bool output_flush(Output *output);

/* Whether what has been written can be written over. */
bool output_is_seekable(const Output *output);

/* Fails with errno's text. */
[[gnu::cold]] bool output_fail(const Output *output);

/* Does all of output_close() but the last step, so that two files can be replaced together. */
void output_finish(Output *output);

/* Puts the new file in place, unless the context has failed. Leaves stdout open and unflushed. */
bool output_close(Output *output);

/* Removes every file that is half written and has a name. Safe in a signal handler. */
void output_abandon_all(void);
