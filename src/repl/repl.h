/* The prompt. An error or Ctrl-C drops one entry and keeps every variable. */
#pragma once

#include "repl/session.h"

/* After a failure: reports it and goes on, unless it was a call of exit(). */
bool repl_recover(Session *session);

/* Runs the start-up file, if there is one, and only reports its errors. False after exit(). */
bool repl_start_up(Session *session);

/* Runs to the end of the input. False after exit(), or if it cannot start. */
bool repl_run(Session *session);
