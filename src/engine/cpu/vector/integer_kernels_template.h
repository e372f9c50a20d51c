/* Template: the kernels of one integer lane, or of the booleans if there are no OWN_OPS. */

#ifndef OWN_OPS
#define PLAIN_OPS(X) COMMON_OPS(X) BITWISE_OPS(X)
#define DIVIDING_OPS NO_OPS
#else
#define PLAIN_OPS(X) COMMON_OPS(X) BITWISE_OPS(X) INTEGER_OPS(X) OWN_OPS(X)
#define DIVIDING_OPS DIVISION_OPS

QUICK bool R(fits_doubles)(const T *a, const T *b, int length)
{
    uint64_t offset = R(is_negative)((T)-1) ? (uint64_t)1 << (EXACT_BITS - 1) : 0, all = 0;
    for (int i = 0; i < length; i++)
        all |= ((uint64_t)a[i] + offset) | ((uint64_t)b[i] + offset);
    return all >> EXACT_BITS == 0;
}

/* Takes a bit of all the exponents at a time, so that no loop's length depends on one element. */
QUICK void R(by_squaring)(KERNEL_PARAMETERS, T (*function)(T, T))
{
    const T *a = INPUT(0), *b = INPUT(1);
    T *out = OUTPUT(0), squares[BLOCK_SIZE], bits = 0;
    for (int i = 0; i < count; i++)
        bits |= b[i];
    if (R(is_negative)(bits)) {
        for (int i = 0; i < count; i++)
            out[i] = function(a[i], b[i]);
        return;
    }
    int length = padded(count, sizeof(T));
    INDEPENDENT
    for (int i = 0; i < length; i++) {
        squares[i] = a[i];
        out[i] = b[i] & 1 ? squares[i] : 1;
    }
    for (int bit = 1; (bits >>= 1) != 0; bit++) {
        INDEPENDENT
        for (int i = 0; i < length; i++) {
            squares[i] = R(mul)(squares[i], squares[i]);
            out[i] = R(mul)(out[i], b[i] >> bit & 1 ? squares[i] : 1);
        }
    }
}

QUICK void R(divide)(KERNEL_PARAMETERS, double (*in_doubles)(double, double), T (*function)(T, T))
{
    const T *a = INPUT(0), *b = INPUT(1);
    T *out = OUTPUT(0);
    int length = padded(count, sizeof(T));
    if (sizeof(T) == 8 && !R(fits_doubles)(a, b, length)) {
        for (int i = 0; i < count; i++)
            out[i] = function(a[i], b[i]);
        return;
    }
    INDEPENDENT
    for (int i = 0; i < length; i++) {
        double divisor = double_of_exact((int64_t)b[i]);
        double result = in_doubles(double_of_exact((int64_t)a[i]), divisor);
        out[i] = (T)exact_of_double(divisor == 0 ? 0 : result);
    }
}
#endif

#include "engine/cpu/vector/kernel_loops_template.h"

#define APPLY(op, name) R(name)
PLAIN_OPS(AS_KERNEL)
#undef APPLY
#define APPLY(op, name) exact_##name, R(name)
DIVIDING_OPS(AS_KERNEL)
#undef APPLY

static Kernel *R(find)(ScalarOp op)
{
    switch (op) {
        PLAIN_OPS(AS_CASE)
        DIVIDING_OPS(AS_CASE)
    default: return nullptr;
    }
}

#undef T
#undef R
#undef OWN_OPS
#undef PLAIN_OPS
#undef DIVIDING_OPS
