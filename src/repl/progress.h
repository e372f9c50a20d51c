/* A line on the terminal that shows how work is going once it has taken a second.
 *
 * A thread draws it, so the engine pays nothing and a long library call shows too. Whoever prints
 * next must first erase the line, and need not know of it: the sequence that erases it is left
 * waiting in the line buffers of stdout and stderr, and goes out ahead of their next text. */
#pragma once

#include "engine/engine.h"

/* Does nothing unless stderr is a terminal that no later stage of a pipeline may be writing to. */
void progress_begin(Engine *engine);

/* Leaves the line clear. May be called when nothing was begun; says whether something was. */
bool progress_end(void);
