#include "engine/cpu/signals/kernel.h"
#include "engine/cpu/vector/simd.h"

static inline Root root_product(Root left, Root right)
{
    return (Root){left.real * right.real - left.imag * right.imag,
                  left.real * right.imag + left.imag * right.real};
}

static inline Root root_power(const Roots *roots, int64_t power)
{
    int64_t block = power >> roots->shift;
    return root_product(roots->coarse[block], roots->fine[power - (block << roots->shift)]);
}

#define NAME(name) name##_f32
#define Scalar float
#include "engine/cpu/vector/signal_template.h"

#define NAME(name) name##_f64
#define Scalar double
#include "engine/cpu/vector/signal_template.h"

const SignalKernelTable ISA_NAME(signal_kernels) = {
    {scale_f32, twiddle_f32, untangle_f32, recur_f32},
    {scale_f64, twiddle_f64, untangle_f64, recur_f64},
};
