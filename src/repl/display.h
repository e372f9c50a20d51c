/* Values laid out for a person: aligned, labelled with dtype and shape, and cut to the window.
 *
 * Only the elements that are shown are read, so a huge tensor, or one on a GPU, appears at once. */
#pragma once

#include "engine/engine.h"

/* `precision` counts significant digits; 0 asks for all of a scalar's and six of the rest. */
bool display_value(Engine *engine, Value value, int precision);
