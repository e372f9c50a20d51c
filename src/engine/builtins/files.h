/* Values to and from files and streams, for load(), save() and the command line. */
#pragma once

#include <stdio.h>

#include "engine/eval/builtin.h"

/* A format is a name such as "npy"; null goes by the extension and the content. */
bool files_know_format(const char *format);
const char *files_format_name(int index); /* Null past the last */

/* The path "-" is standard input or standard output. */
Value files_load(Engine *engine, const char *path, const char *format);
bool files_save(Engine *engine, Value value, const char *path, const char *format, int precision);

/* Like files_save(), replaces the file only once the new one is whole. */
bool files_save_bytes(Context *context, const char *path, const void *bytes, size_t size);

/* For a signal handler that is about to end the process: removes files that are half written. */
void files_abandon(void);
