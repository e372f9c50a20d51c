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
    default: return NULL;
    }
}

#undef T
#undef R
#undef OWN_OPS
#undef PLAIN_OPS
#undef DIVIDING_OPS
