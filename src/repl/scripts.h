/* Program text from the command line, from files and from standard input. */
#pragma once

#include "repl/session.h"

typedef struct Text {
    char *bytes; /* from malloc; not terminated */
    size_t length, capacity;
} Text;

bool text_append(Context *context, Text *text, const char *bytes, size_t length);

/* Of an item that holds program text or names a file. */
bool scripts_run(Session *session, const Item *item);

/* Runs each -e and -f in turn, until one fails. A program on standard input is run statement by
 * statement, as it arrives. */
bool scripts_run_all(Session *session);

/* Runs them for each row or block of standard input, between --begin and --end. */
bool scripts_run_stream(Session *session);
