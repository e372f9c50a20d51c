/* The kernels of the floating lanes. */
#include "engine/cpu/vector/halves.h"
#include "engine/cpu/vector/kernels.h"

/* clang-format off */
#define PLAIN_OPS(X) \
    COMMON_OPS(X) NUMERIC_OPS(X) X(DIV, div, arithmetic) X(COPYSIGN, copysign, binary) \
    X(FLOOR, floor, unary) X(CEIL, ceil, unary) X(ROUND, round, unary) X(TRUNC, trunc, unary) \
    X(SQUARED_HYPOT, squared_hypot, binary) X(SQRT, sqrt, unary) X(RSQRT, rsqrt, unary) \
    X(TRIGAMMA, trigamma, one_by_one) BY_WIDTH(F32_OPS(X), )
#define F32_OPS(X) X(ROUND_BFLOAT, round_bfloat, unary)
#define QUICK_BINARY_OPS(X) \
    X(HYPOT, hypot, quick_binary) X(ATAN2, atan2, fused_binary) X(POW, pow, fused_binary) \
    X(FLOOR_DIVIDE, floor_divide, fused_binary) X(REMAINDER, remainder, fused_binary) \
    X(FMOD, fmod, fused_binary) X(LOGADDEXP, logaddexp, fused_binary)
#define QUICK_UNARY_OPS(X) \
    X(EXP, exp, total) X(EXP2, exp2, total) X(EXPM1, expm1, fused) \
    X(LOG, log, fused) X(LOG2, log2, fused) X(LOG10, log10, fused) X(LOG1P, log1p, fused) \
    X(SIN, sin, fused) X(COS, cos, fused) X(TAN, tan, fused) \
    X(ASIN, asin, fused) X(ACOS, acos, fused) X(ATAN, atan, fused) \
    X(SINH, sinh, fused) X(COSH, cosh, fused) X(TANH, tanh, fused) \
    X(ASINH, asinh, fused) X(ACOSH, acosh, fused) X(ATANH, atanh, fused) \
    X(SIGMOID, sigmoid, fused) X(SINC, sinc, fused) X(ERF, erf, fused) X(ERFC, erfc, fused) \
    X(DIGAMMA, digamma, fused)
#define SLEEF_OPS(X) X(LGAMMA, lgamma, by_vectors) X(FACTORIAL, factorial, by_vectors)
#define CHAINS(X) \
    X(PRODUCT_PLUS) X(PRODUCT_MINUS) X(MINUS_PRODUCT) X(WHERE_EQ) X(WHERE_NE) X(WHERE_LT) X(WHERE_LE)
/* clang-format on */

/* SLEEF's functions are named by the vector function ABI: the instruction set, then the lanes. */
#if defined(__AVX512F__)
#define SLEEF_PREFIX BY_WIDTH("_ZGVeN16v_", "_ZGVeN8v_")
#elif defined(__AVX2__)
#define SLEEF_PREFIX BY_WIDTH("_ZGVdN8v_", "_ZGVdN4v_")
#elif defined(__x86_64__)
#define SLEEF_PREFIX BY_WIDTH("_ZGVbN4v_", "_ZGVbN2v_")
#else
#define SLEEF_PREFIX BY_WIDTH("_ZGVnN4v_", "_ZGVnN2v_")
#endif
#define SLEEF_SYMBOL(name) __asm__(SLEEF_PREFIX name BY_WIDTH("f", ""))

typedef struct Domain {
    double low, high;
} Domain;

static Domain domain_of(ScalarOp op)
{
    switch (op) {
    case OP_LOG:
    case OP_LOG2:
    case OP_LOG10: return (Domain){0, INFINITY};
    case OP_LOG1P: return (Domain){-1, INFINITY};
    case OP_ACOSH: return (Domain){1, INFINITY};
    case OP_ASIN:
    case OP_ACOS:
    case OP_ATANH: return (Domain){-1, 1};
    default: return (Domain){-INFINITY, INFINITY};
    }
}

static void round_half_kernel(KERNEL_PARAMETERS)
{
    for (int at = 0; at < count; at += GROUP_SIZE) {
        uint16_t halves[GROUP_SIZE];
        narrow_to_halves(halves, (const float *)INPUT(0) + at);
        widen_halves((float *)OUTPUT(0) + at, halves);
    }
}

/* With flags half as wide as the elements, GCC takes two vectors a turn, and their long chains of
 * dependent steps overlap. */
#define FLAGS BY_WIDTH(uint16_t, uint32_t)
#define VECTOR BY_WIDTH(Floats, Doubles)
#define MATH_TEMPLATE "engine/cpu/vector/real_kernels_template.h"
#include "engine/math/each_width.h"

Kernel *ISA_NAME(find_chain_kernel)(Chain chain, Lane lane)
{
    return lane == LANE_F32 ? find_chain_f32(chain) : find_chain_f64(chain);
}

Kernel *ISA_NAME(find_real_kernel)(ScalarOp op, Lane lane)
{
    if (op == OP_ROUND_HALF)
        return round_half_kernel;
    return lane == LANE_F32 ? find_f32(op) : find_f64(op);
}
