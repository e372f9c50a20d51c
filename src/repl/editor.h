/* Line editing and history, by GNU readline, which is opened only when there is someone to type. */
#pragma once

#include "engine/engine.h"

bool editor_open(Engine *engine);
void editor_close(void);

/* What was entered, from malloc and without its last newline; a paste may hold many lines. Null at
 * the end of the input, and after Ctrl-C, which leaves interrupt_requested set. */
char *editor_read(const char *prompt);
