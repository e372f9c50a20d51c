/* Program text from the command line, from files and from standard input. */
#pragma once

#include "repl/session.h"

typedef struct Text {
    char *bytes; /* from malloc; not terminated */
    size_t length, capacity;
} Text;

bool text_append(Context *context, Text *text, const char *bytes, size_t length);

/* Of an item that holds program text or names a file. NULL on failure. */
Script *scripts_compile(Session *session, const Item *item);

bool scripts_run(Session *session, const Item *item);

/* Runs each -e and -f in turn, until one fails. */
bool scripts_run_all(Session *session);

/* Runs each statement on standard input as soon as it is whole, until one fails. */
bool scripts_run_input(Session *session);
