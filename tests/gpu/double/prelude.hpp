/* As much of CUDA C++ as the kernels use, for a host compiler. Precompiled, with what they all
 * include. */
#include <math.h>

extern "C" {
#include "threads.h"
}

#define __CUDACC_RTC__
#define __global__ __attribute__((visibility("default")))
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__ inline /* so that what is not used is not compiled */
#define __shared__ static
/* The struct of arguments stays where the launch was given it. */
#define __grid_constant__ &

#define threadIdx double_thread()
#define blockIdx double_block()
#define gridDim double_grid()
#define __syncthreads double_barrier
#define __syncwarp double_barrier
#define __shfl_xor_sync double_shuffle
#define __ballot_sync double_ballot
#define memcpy __builtin_memcpy

inline unsigned long long __umul64hi(unsigned long long left, unsigned long long right)
{
    return (unsigned __int128)left * right >> 64;
}

inline int __popc(unsigned word)
{
    return word ? 1 + __popc(word & (word - 1)) : 0;
}

/* Threads take turns, so every step is atomic. */
template <typename T> void atomicAdd(T *target, T value)
{
    *target += value;
}

template <typename T> void atomicMax(T *target, T value)
{
    if (value > *target)
        *target = value;
}

#include "gpu/device/reducers.cuh"
