/* Any value in the plain format, which a statement prints anywhere but on a terminal. A tensor is
 * a text table, a tuple is its items in turn, and all else is a line as print() writes it. */
#pragma once

#include <stdio.h>

#include "engine/eval/builtin.h"

bool plain_write(Engine *engine, FILE *output, Value value);
