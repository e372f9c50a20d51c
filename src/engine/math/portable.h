/* What the maths needs from its surroundings, under a C compiler and under NVRTC, which has no
 * standard headers. */
#pragma once

#ifdef __CUDACC_RTC__
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
#else
#include <math.h>
#include <stdint.h>
#include <string.h>
#endif

/* QUICK marks what must be inlined for a loop to vectorise, and RARE what should stay out of a
 * kernel's way. Wide is the widest real type. */
#ifdef __CUDACC_RTC__
#define MATH_ON_GPU 1
#define QUICK static __forceinline__
#define RARE static __noinline__
#define MATH_UNROLLED _Pragma("unroll")
#define WIDE_LIBM(name) name
typedef double Wide;
#else
#define MATH_ON_GPU 0
#ifdef __OPTIMIZE__
#define QUICK [[gnu::always_inline]] static inline
#else
#define QUICK static inline
#endif
#define RARE [[gnu::noinline, maybe_unused]] static
#define MATH_UNROLLED _Pragma("GCC unroll 16")
#define WIDE_LIBM(name) name##l
typedef long double Wide;
#endif

/* Elsewhere fma() is right too, but is a slow call. */
#if MATH_ON_GPU || defined(__FMA__) || defined(__ARM_FEATURE_FMA) || defined(__FP_FAST_FMA)
#define MATH_HAS_FMA 1
#else
#define MATH_HAS_FMA 0
#endif

/* Templates name their functions by pasting a lane's suffix on. */
#define MATH_PASTE_NOW(left, right) left##right
#define MATH_PASTE(left, right) MATH_PASTE_NOW(left, right)

/* A _LOW constant is what rounding to a double took from its namesake. */
#define MATH_PI 3.141592653589793
#define MATH_PI_LOW 1.2246467991473532e-16
#define MATH_LN2 0.6931471805599453
#define MATH_LN2_LOW 2.3190468138462996e-17
#define MATH_LOG2_E 1.4426950408889634
#define MATH_LOG2_E_LOW 2.0355273740931033e-17
#define MATH_LOG10_E 0.4342944819032518
#define MATH_LOG10_E_LOW 1.098319650216765e-17
#define MATH_LOG10_2 0.3010299956639812
#define MATH_LOG10_2_LOW (-2.8037281277851704e-18)
#define MATH_THIRD 0.3333333333333333
#define MATH_THIRD_LOW 1.850371707708594e-17
#define MATH_SQRT_HALF 0.7071067811865476

typedef struct {
    float re, im;
} C64;

typedef struct {
    double re, im;
} C128;

static inline uint32_t bits_of_f32(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float f32_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t bits_of_f64(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double f64_of_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
