/* The table that `vars` prints. */
#pragma once

#include "engine/engine.h"

void variables_print(Engine *engine);
