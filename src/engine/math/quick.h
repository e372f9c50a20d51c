/* The quick forms: quick_NAME_LANE is NAME_LANE for ordinary inputs, with no branch and no call, so
 * that a plain loop over it vectorises.
 *
 * A quick form is either right or declines. It declines by giving a nan in some part (an infinity
 * too, for the functions of two complex numbers), and the caller then asks the careful form. A nan
 * on the way declines of its own accord, so quick forms compose. Zeros and purely real values are
 * ordinary.
 *
 * All but those of quick_arithmetic_template.h lean on the fused multiply-add, and are only worth
 * calling under MATH_HAS_FMA. Each then gives the same bits on every instruction set and device. */
#pragma once

#include "engine/math/polynomials.h"

/* The structures that the templates define, once for each width. */
#define REDUCED R(Reduced)
#define FACTORS R(Factors)
#define SPLIT R(Split)
#define OCTANT R(Octant)
#define DIVISION R(Division)
#define NORM C(Norm)
#define ROOTS C(Roots)

#define MATH_TEMPLATE "engine/math/quick_arithmetic_template.h"
#include "engine/math/each_width.h"
#define MATH_TEMPLATE "engine/math/quick_exp_template.h"
#include "engine/math/each_width.h"
#define MATH_TEMPLATE "engine/math/quick_log_template.h"
#include "engine/math/each_width.h"
#define MATH_TEMPLATE "engine/math/quick_trig_template.h"
#include "engine/math/each_width.h"
#define MATH_TEMPLATE "engine/math/quick_complex_template.h"
#include "engine/math/each_width.h"
