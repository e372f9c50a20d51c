/* The ways to combine terms, for reductions, scans and scatters. Each has a type for its running
 * total, to which a term is cast and from which the result is. */
#pragma once

#include "gpu/device/common.cuh"

template <typename T> __forceinline__ T plus(T left, T right)
{
    return left + right;
}

template <typename T> __forceinline__ Pair<T> plus(Pair<T> left, Pair<T> right)
{
    return {left.re + right.re, left.im + right.im};
}

template <typename T> __forceinline__ T times(T left, T right)
{
    return left * right;
}

__forceinline__ Pair<double> times(Pair<double> left, Pair<double> right)
{
    C128 product = mul_c128({left.re, left.im}, {right.re, right.im});
    return {product.re, product.im};
}

/* Integers are summed and multiplied as uint64_t, which wraps. */
template <typename T> struct Sum {
    typedef T Total;

    static __forceinline__ T identity()
    {
        return T(0);
    }

    static __forceinline__ T combine(T left, T right)
    {
        return plus(left, right);
    }
};

template <typename T> struct Product {
    typedef T Total;

    static __forceinline__ T identity()
    {
        return T(1);
    }

    static __forceinline__ T combine(T left, T right)
    {
        return times(left, right);
    }
};

template <typename T> __forceinline__ T bound(bool upper)
{
    if constexpr (sizeof(T) == 1) {
        return upper;
    } else if constexpr (T(0.5) != 0) {
        return upper ? INFINITY : -INFINITY;
    } else {
        uint64_t lowest = T(-1) < T(1) ? (uint64_t)1 << (8 * sizeof(T) - 1) : 0;
        return T(upper ? ~lowest : lowest);
    }
}

template <typename T, bool greatest> struct Extreme {
    typedef T Total;

    static __forceinline__ T identity()
    {
        return bound<T>(!greatest);
    }

    static __forceinline__ bool beats(T challenger, T holder)
    {
        bool beyond = greatest ? challenger > holder : challenger < holder;
        return beyond || (challenger != challenger && holder == holder);
    }

    static __forceinline__ T combine(T left, T right)
    {
        return beats(right, left) ? right : left;
    }
};

template <typename T, bool greatest> struct PlaceOfExtreme {
    typedef Extreme<T, greatest> Order;

    struct Total {
        T value;
        int64_t position;

        __forceinline__ operator int64_t() const
        {
            return position;
        }
    };

    static __forceinline__ Total identity()
    {
        return {Order::identity(), bound<int64_t>(true)};
    }

    static __forceinline__ Total combine(Total left, Total right)
    {
        bool replace = right.position < left.position ? !Order::beats(left.value, right.value)
                                                      : Order::beats(right.value, left.value);
        return replace ? right : left;
    }
};

/* Gives the total of the members before this one, and leaves that of the whole team in `total`. */
template <typename Reducer, typename Total>
__forceinline__ Total scan_team(Team team, Total &total)
{
    Total before = Reducer::identity();
    for (uint32_t bit = team.first; bit < team.first * team.size; bit *= 2) {
        Total other = exchange(total, bit);
        if (threadIdx.x & bit) {
            before = Reducer::combine(other, before);
            total = Reducer::combine(other, total);
        } else {
            total = Reducer::combine(total, other);
        }
    }
    return before;
}
