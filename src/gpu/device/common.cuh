/* What every kernel uses: the types of elements in memory, and how threads find their work and
 * talk to each other. A cast converts between any two real types, or any two pairs. */
#pragma once

#include "engine/math/scalar.h"
#include "gpu/device/arguments.h"

#define KERNEL extern "C" __global__ void __launch_bounds__(BLOCK)

constexpr uint32_t ALL_LANES = 0xffffffff;

struct Half {
    uint16_t bits;

    Half() = default;

    __forceinline__ Half(float value)
    {
#ifdef __CUDA_ARCH__
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
        bits = half_from_float(value);
#endif
    }

    __forceinline__ operator float() const
    {
#ifdef __CUDA_ARCH__
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
#else
        return half_to_float(bits);
#endif
    }
};

struct Bfloat {
    uint16_t bits;

    Bfloat() = default;

    __forceinline__ Bfloat(float value) : bits(bfloat_from_float(value))
    {
    }

    __forceinline__ operator float() const
    {
        return bfloat_to_float(bits);
    }
};

/* A complex number, aligned so that it is one access. */
template <typename Part> struct alignas(2 * sizeof(Part)) Pair {
    Part re, im;

    Pair() = default;

    __forceinline__ Pair(Part real, Part imaginary = Part(0)) : re(real), im(imaginary)
    {
    }

    template <typename Other>
    __forceinline__ Pair(Pair<Other> other) : re((Part)other.re), im((Part)other.im)
    {
    }
};

template <typename T> __forceinline__ bool is_finite(T x)
{
    return x - x == 0;
}

template <typename Part> __forceinline__ bool is_finite(Pair<Part> z)
{
    return is_finite(z.re) && is_finite(z.im);
}

template <int size> struct Unsigned {
    typedef uint32_t Type;
};

template <> struct Unsigned<8> {
    typedef uint64_t Type;
};

template <typename T, int count> struct Run {
    T at[count];
};

/* Runs cross the bus as words: the compiler would not merge narrower accesses up to 16 bytes. */
template <int size> struct alignas(size < 16 ? size : 16) Words {
    uint32_t at[size / 4];
};

template <> struct Words<2> {
    uint16_t at;
};

template <> struct Words<1> {
    uint8_t at;
};

template <typename T, int count>
__forceinline__ void load_wide(Run<T, count> &run, const T *aligned)
{
    Words<sizeof run> words = *(const Words<sizeof run> *)aligned;
    memcpy(&run, &words, sizeof run);
}

template <typename T, int count>
__forceinline__ void store_wide(const Run<T, count> &run, T *aligned)
{
    Words<sizeof run> words;
    memcpy(&words, &run, sizeof run);
    *(Words<sizeof run> *)aligned = words;
}

__forceinline__ int64_t thread_number()
{
    return (int64_t)blockIdx.x * BLOCK + threadIdx.x;
}

__forceinline__ int64_t smaller(int64_t left, int64_t right)
{
    return left < right ? left : right;
}

struct Division {
    int64_t quotient, remainder;
};

__forceinline__ Division divide(uint64_t n, const Divisor &divisor)
{
    uint64_t quotient = (__umul64hi(n, divisor.multiplier) + n) >> (uint32_t)divisor.shift;
    return {(int64_t)quotient, (int64_t)(n - quotient * divisor.value)};
}

/* Which of its team the thread is. */
__forceinline__ uint32_t team_member(Team team)
{
    return threadIdx.x / team.first & (team.size - 1);
}

/* Which of the block's teams it is in. */
__forceinline__ uint32_t team_number(Team team)
{
    return (threadIdx.x & (team.first - 1)) + threadIdx.x / (team.first * team.size) * team.first;
}

/* The value of the thread whose number differs in `bit`. The whole block must call it. */
template <typename T> __forceinline__ T exchange(T value, uint32_t bit)
{
    enum { COUNT = (sizeof value + 3) / 4 };
    __shared__ uint32_t board[COUNT][BLOCK];
    uint32_t words[COUNT] = {};
    memcpy(words, &value, sizeof value);
    if (bit < WARP) {
        for (int word = 0; word < COUNT; word++)
            words[word] = __shfl_xor_sync(ALL_LANES, words[word], bit);
    } else {
        for (int word = 0; word < COUNT; word++)
            board[word][threadIdx.x] = words[word];
        __syncthreads();
        for (int word = 0; word < COUNT; word++)
            words[word] = board[word][threadIdx.x ^ bit];
        __syncthreads();
    }
    memcpy(&value, words, sizeof value);
    return value;
}
