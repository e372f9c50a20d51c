/* Twice the precision from the same hardware: a pair stands for the exact sum of its two numbers.
 *
 * The rounding error of a sum or a product is itself a floating-point number, and a few operations
 * find it. Carrying it through the one step where it would be magnified is what keeps the
 * elementary functions within their bounds. */
#pragma once

#include "engine/math/portable.h"

typedef struct {
    float high, low;
} Pair32;

typedef struct {
    double high, low;
} Pair64;

#define MATH_TEMPLATE "engine/math/pair_template.h"
#include "engine/math/each_width.h"
