/* Arithmetic on bare numbers: 128-bit integers that overflow into floats, and floats that leave
 * the real line when they must. */
#pragma once

#include "engine/core/context.h"
#include "engine/core/number.h"
#include "engine/core/scalar_op.h"

/* The same ops as node_unary() and node_binary(). On failure the result is 0. */
Number bare_unary(Context *context, ScalarOp op, Number x);
Number bare_binary(Context *context, ScalarOp op, Number left, Number right);
