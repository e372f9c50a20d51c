/* The kernels with complex results. */
#include "engine/cpu/vector/kernels.h"

/* clang-format off */
#define QUICK_OPS(X) \
    X(MUL, mul, quick_binary) X(DIV, div, quick_binary) X(POW, pow, power) \
    X(SIGN, sign, quick_unary) X(SQRT, sqrt, quick_unary) X(RSQRT, rsqrt, quick_unary) \
    X(EXP, exp, fused) X(EXP2, exp2, fused) X(EXPM1, expm1, fused) X(SIGMOID, sigmoid, fused) \
    X(LOG, log, fused) X(LOG2, log2, fused) X(LOG10, log10, fused) X(LOG1P, log1p, fused) \
    X(SIN, sin, fused) X(COS, cos, fused) X(TAN, tan, fused) \
    X(ASIN, asin, fused) X(ACOS, acos, fused) X(ATAN, atan, fused) \
    X(SINH, sinh, fused) X(COSH, cosh, fused) X(TANH, tanh, fused) \
    X(ASINH, asinh, fused) X(ACOSH, acosh, fused) X(ATANH, atanh, fused)
#define CAREFUL_OPS(X) X(SINC, sinc, quick_unary) X(LOGADDEXP, logaddexp, quick_binary)
/* clang-format on */

/* Whole powers go a bit of the exponent at a time, over this many elements. */
enum { POWER_CHUNK = 64 };

#define MATH_TEMPLATE "engine/cpu/vector/complex_kernels_template.h"
#include "engine/math/each_width.h"

Kernel *ISA_NAME(find_complex_kernel)(ScalarOp op, Lane lane)
{
    return lane_table[lane].plane == LANE_F32 ? find_f32(op) : find_f64(op);
}
