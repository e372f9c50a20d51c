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

/* Whole powers are raised as by whole_power(), but a step at a time over a chunk of elements. They
 * are `fine` if they are kept as pairs. Plain doubles have bits to spare for powers of floats. */
enum { POWER_CHUNK = 128, PLAIN_EXPONENTS = 1 << 20 };

typedef struct Powers {
    alignas(64) double re[POWER_CHUNK], im[POWER_CHUNK]; /* the bases */
    uint64_t exponents[POWER_CHUNK];
    double parts[4][POWER_CHUNK];
} Powers;

QUICK ComplexPair get_power(const Powers *powers, int i, bool fine)
{
    return complex_pair(pair_f64(powers->parts[0][i], fine ? powers->parts[1][i] : 0),
                        pair_f64(powers->parts[2][i], fine ? powers->parts[3][i] : 0));
}

QUICK void set_power(Powers *powers, int i, bool fine, ComplexPair power)
{
    powers->parts[0][i] = power.re.high, powers->parts[2][i] = power.im.high;
    if (fine)
        powers->parts[1][i] = power.re.low, powers->parts[3][i] = power.im.low;
}

QUICK ComplexPair multiply_powers(ComplexPair z, ComplexPair w, bool fine)
{
    if (fine)
        return complex_pair_mul(z, w);
    return complex_pair_of(
        quick_mul_c128(make_c128(z.re.high, z.im.high), make_c128(w.re.high, w.im.high)));
}

/* The base if the exponent has this bit, and otherwise 1. */
QUICK ComplexPair factor_for(const Powers *powers, int i, uint64_t bit)
{
    bool wanted = (powers->exponents[i] & bit) != 0;
    return complex_pair_of(
        make_c128(where_f64(wanted, powers->re[i], 1), where_f64(wanted, powers->im[i], 0)));
}

QUICK void raise_powers(Powers *powers, int count, bool fine)
{
    int length = padded(count, sizeof(double));
    uint64_t bits = 0;
    for (int i = 0; i < length; i++)
        bits |= powers->exponents[i];
    uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(bits | 2));
    for (int i = 0; i < length; i++)
        set_power(powers, i, fine, factor_for(powers, i, bit));
    while (bit >>= 1) {
        for (int i = 0; i < length; i++) {
            ComplexPair power = get_power(powers, i, fine);
            set_power(powers, i, fine, multiply_powers(power, power, fine));
        }
        for (int i = 0; bits & bit && i < length; i++)
            set_power(
                powers, i, fine,
                multiply_powers(get_power(powers, i, fine), factor_for(powers, i, bit), fine));
    }
}

#define MATH_TEMPLATE "engine/cpu/vector/complex_kernels_template.h"
#include "engine/math/each_width.h"

Kernel *ISA_NAME(find_complex_kernel)(ScalarOp op, Lane lane)
{
    return lane_table[lane].plane == LANE_F32 ? find_f32(op) : find_f64(op);
}
