/* The built-in functions that draw. */
#pragma once

#include "engine/engine.h"

extern const Builtin plot_builtins[];

Value plot_image(const Call *call);
