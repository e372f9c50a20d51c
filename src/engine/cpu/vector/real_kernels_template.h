/* Template: the kernels of one floating lane. See math/each_width.h. */

#include "engine/cpu/vector/kernel_loops_template.h"

QUICK void R(one_by_one)(KERNEL_PARAMETERS, T (*function)(T))
{
    const T *x = INPUT(0);
    T *out = OUTPUT(0);
    for (int i = 0; i < count; i++)
        out[i] = function(x[i]);
}

/* Redoes the elements that a quick form declined. Outside the domain its nan is the answer, and
 * data that is half negative must not make a logarithm crawl. */
RARE void R(mend_unary)(KERNEL_PARAMETERS, T (*careful)(T), ScalarOp op)
{
    const T *x = INPUT(0);
    T *out = OUTPUT(0), low = (T)domain_of(op).low, high = (T)domain_of(op).high;
    BITS remaining = 0;
    for (int i = 0; i < padded(count, sizeof(T)); i++)
        remaining += (out[i] != out[i]) & (x[i] >= low) & (x[i] <= high);
    for (int i = 0; i < count && remaining > 0; i++) {
        if (isnan(out[i]) && x[i] >= low && x[i] <= high) {
            out[i] = careful(x[i]);
            remaining--;
        }
    }
}

RARE void R(mend_binary)(KERNEL_PARAMETERS, T (*careful)(T, T))
{
    const T *a = INPUT(0), *b = INPUT(1);
    T *out = OUTPUT(0);
    for (int i = 0; i < count; i++)
        if (isnan(out[i]))
            out[i] = careful(a[i], b[i]);
}

/* For quick forms that need a fused multiply-add. */
QUICK void R(fused)(KERNEL_PARAMETERS, T (*quick)(T), T (*careful)(T), ScalarOp op)
{
    if (!MATH_HAS_FMA) {
        R(one_by_one)(KERNEL_ARGUMENTS, careful);
        return;
    }
    const T *x = INPUT(0);
    T *out = OUTPUT(0);
    FLAGS declined = 0;
    INDEPENDENT
    for (int i = 0; i < padded(count, sizeof(FLAGS)); i++) {
        out[i] = quick(x[i]);
        declined |= out[i] != out[i] ? (FLAGS)-1 : 0;
    }
    if (declined)
        R(mend_unary)(KERNEL_ARGUMENTS, careful, op);
}

/* For those of them that decline nothing. */
QUICK void R(total)(KERNEL_PARAMETERS, T (*quick)(T), T (*careful)(T), ScalarOp)
{
    if (MATH_HAS_FMA)
        R(unary)(KERNEL_ARGUMENTS, quick);
    else
        R(one_by_one)(KERNEL_ARGUMENTS, careful);
}

QUICK void R(quick_binary)(KERNEL_PARAMETERS, T (*quick)(T, T), T (*careful)(T, T))
{
    const T *a = INPUT(0), *b = INPUT(1);
    T *out = OUTPUT(0);
    FLAGS declined = 0;
    INDEPENDENT
    for (int i = 0; i < padded(count, sizeof(FLAGS)); i++) {
        out[i] = quick ? quick(a[i], b[i]) : NAN;
        declined |= out[i] != out[i] ? (FLAGS)-1 : 0;
    }
    if (declined)
        R(mend_binary)(KERNEL_ARGUMENTS, careful);
}

QUICK void R(fused_binary)(KERNEL_PARAMETERS, T (*quick)(T, T), T (*careful)(T, T))
{
    R(quick_binary)(KERNEL_ARGUMENTS, MATH_HAS_FMA ? quick : nullptr, careful);
}

VECTOR R(sleef_lgamma)(VECTOR x) SLEEF_SYMBOL("lgamma");
VECTOR R(sleef_tgamma)(VECTOR x) SLEEF_SYMBOL("tgamma");

QUICK VECTOR R(sleef_factorial)(VECTOR x)
{
    return x * R(sleef_tgamma)(x);
}

/* Where SLEEF keeps within its bounds. */
QUICK bool R(suits_lgamma)(T x)
{
    return (R(abs)(x) > LEAST_NORMAL) & (x > -1000) & (x < BY_WIDTH(1e30f, 1e300));
}

QUICK bool R(suits_factorial)(T x)
{
    return (R(abs)(x) > (T)1e-20) & (R(abs)(x) < BY_WIDTH(30, 160)) &
           ((x > 0) | (x != R(round)(x)));
}

QUICK void R(by_vectors)(KERNEL_PARAMETERS, VECTOR (*function)(VECTOR), bool (*suits)(T),
                         T (*careful)(T))
{
    const T *x = INPUT(0);
    T *out = OUTPUT(0);
    for (int i = 0; i < count; i += VECTOR_SIZE / sizeof(T))
        store_whole(out + i, (Words)function((VECTOR)load_whole(x + i)));
    BITS unsuited = 0;
    for (int i = 0; i < count; i++)
        unsuited += !suits(x[i]);
    for (int i = 0; i < count && unsuited; i++)
        if (!suits(x[i]))
            out[i] = careful(x[i]);
}

#define APPLY(op, name) R(name)
PLAIN_OPS(AS_KERNEL)
#undef APPLY
#define APPLY(op, name) R(quick_##name), R(name), op
QUICK_UNARY_OPS(AS_KERNEL)
#undef APPLY
#define APPLY(op, name) R(quick_##name), R(name)
QUICK_BINARY_OPS(AS_KERNEL)
#undef APPLY
#define APPLY(op, name) R(sleef_##name), R(suits_##name), R(name)
SLEEF_OPS(AS_KERNEL)
#undef APPLY

QUICK T R(chained)(Chain chain, T a, T b, T c, T d)
{
    switch (chain) {
    case CHAIN_PRODUCT_PLUS: return a * b + c;
    case CHAIN_PRODUCT_MINUS: return a * b - c;
    case CHAIN_MINUS_PRODUCT: return c - a * b;
    case CHAIN_WHERE_EQ: return a == b ? c : d;
    case CHAIN_WHERE_NE: return a != b ? c : d;
    case CHAIN_WHERE_LT: return a < b ? c : d;
    default: return a <= b ? c : d;
    }
}

QUICK void R(chain)(KERNEL_PARAMETERS, Chain chain)
{
    int last = chain >= CHAIN_WHERE_EQ ? 3 : 2;
    const T *a = INPUT(0), *b = INPUT(1), *c = INPUT(2), *d = INPUT(last);
    T *out = OUTPUT(0), *end = out + count;
    int64_t a_step = ADVANCE(0), b_step = ADVANCE(1), c_step = ADVANCE(2), d_step = ADVANCE(last);
    do {
#pragma omp simd
        for (int i = 0; i < LINE_LENGTH; i++)
            out[i] = R(chained)(chain, a[i], b[i], c[i], d[i]);
        a += a_step, b += b_step, c += c_step, d += d_step, out += LINE_LENGTH;
    } while (out < end);
}

#define APPLY(op, name) CHAIN_##name
#define AS_CHAIN(name) AS_KERNEL(name, name, chain)
CHAINS(AS_CHAIN)
#undef APPLY

static Kernel *R(find_chain)(Chain chain)
{
#define AS_CHAIN_CASE(name) \
    case CHAIN_##name: return R(name##_kernel);
    switch (chain) {
        CHAINS(AS_CHAIN_CASE)
    default: return nullptr;
    }
}

static Kernel *R(find)(ScalarOp op)
{
    switch (op) {
        PLAIN_OPS(AS_CASE)
        QUICK_UNARY_OPS(AS_CASE)
        QUICK_BINARY_OPS(AS_CASE)
        SLEEF_OPS(AS_CASE)
    default: return nullptr;
    }
}
