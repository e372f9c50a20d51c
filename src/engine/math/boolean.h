/* The boolean lane. */
#pragma once

#include "engine/math/portable.h"

#define T bool
#define R(name) name##_bool
#include "engine/math/bitwise_template.h"
#undef T
#undef R

static inline bool bit_not_bool(bool x)
{
    return !x;
}
