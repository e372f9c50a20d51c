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
    X(ASINH, asinh, fused) X(ACOSH, acosh, fused) X(ATANH, atanh, fused) \
    X(SINC, sinc, fused) X(LOGADDEXP, logaddexp, fused_binary)
/* clang-format on */

/* Whole powers are raised as by whole_power(), but a step at a time over a chunk of elements. */
enum { POWER_CHUNK = 128 };

typedef struct Powers {
    alignas(64) double re[POWER_CHUNK], im[POWER_CHUNK]; /* the bases */
    uint64_t exponents[POWER_CHUNK];
    double parts[4][POWER_CHUNK];
} Powers;

QUICK ComplexPair get_power(const Powers *powers, int i)
{
    return complex_pair(pair_f64(powers->parts[0][i], powers->parts[1][i]),
                        pair_f64(powers->parts[2][i], powers->parts[3][i]));
}

QUICK void set_power(Powers *powers, int i, bool wanted, ComplexPair power)
{
    powers->parts[0][i] = where_f64(wanted, power.re.high, powers->parts[0][i]);
    powers->parts[1][i] = where_f64(wanted, power.re.low, powers->parts[1][i]);
    powers->parts[2][i] = where_f64(wanted, power.im.high, powers->parts[2][i]);
    powers->parts[3][i] = where_f64(wanted, power.im.low, powers->parts[3][i]);
}

static void raise_powers(Powers *powers, int count)
{
    int length = padded(count, sizeof(double));
    uint64_t bits = 0;
    for (int i = 0; i < length; i++) {
        bits |= powers->exponents[i];
        set_power(powers, i, true, complex_pair_of(make_c128(1, 0)));
    }
    for (uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(bits | 1)); bit > 0; bit >>= 1) {
        for (int i = 0; bits & bit && i < length; i++) {
            ComplexPair base = complex_pair_of(make_c128(powers->re[i], powers->im[i]));
            set_power(powers, i, powers->exponents[i] & bit,
                      complex_pair_mul(get_power(powers, i), base));
        }
        for (int i = 0; bit > 1 && i < length; i++)
            set_power(powers, i, true,
                      complex_pair_mul(get_power(powers, i), get_power(powers, i)));
    }
}

#define MATH_TEMPLATE "engine/cpu/vector/complex_kernels_template.h"
#include "engine/math/each_width.h"

Kernel *ISA_NAME(find_complex_kernel)(ScalarOp op, Lane lane)
{
    return lane_table[lane].plane == LANE_F32 ? find_f32(op) : find_f64(op);
}
