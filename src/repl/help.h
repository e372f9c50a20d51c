/* help, vars and quit. Help on a function comes from its row of the built-in table, and help on a
 * topic from topics.txt, which is also the first half of the manual page tcalc-language(7). */
#pragma once

#include "engine/engine.h"

extern const Builtin prompt_builtins[];

/* Null past the last. The name lasts until the next call. */
const char *help_topic_name(int index);

/* Whether the function may be written without parentheses. */
bool help_is_command(const Builtin *row);

/* If the text is just `help`, `help WORD`, `vars`, `exit` or `quit`, and no variable has that name,
 * writes the call that it stands for and returns true. */
bool help_expand_command(Engine *engine, const ScriptText *text, char *call, size_t size);
