/* The one body of scalar maths, for the CPU's kernels, the GPU's and bare numbers.
 *
 * Every op of core/scalar_op.h has here, for each of its lanes, a function NAME_LANE that is right
 * for all inputs: sqrt_c128, polar_f32, lt_i32, to_f32_i64. The code is in the common part of C and
 * C++ and uses no standard header but through portable.h, so that NVRTC compiles it too. */
#pragma once

#include "engine/math/portable.h"

#include "engine/math/boolean.h"
#include "engine/math/complex.h"
#include "engine/math/complex_inverse.h"
#include "engine/math/complex_pow.h"
#include "engine/math/narrow.h"
#include "engine/math/random.h"
#include "engine/math/special.h"

#define LANE_BITS 32
#define LANE_SIGNED 1
#include "engine/math/integer_template.h"
#define LANE_BITS 64
#define LANE_SIGNED 1
#include "engine/math/integer_template.h"
#define LANE_BITS 64
#define LANE_SIGNED 0
#include "engine/math/integer_template.h"

#define MATH_TEMPLATE "engine/math/real_template.h"
#include "engine/math/each_width.h"
#define MATH_TEMPLATE "engine/math/complex_template.h"
#include "engine/math/each_width.h"
