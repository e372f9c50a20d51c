/* Direct convolution, with a thread for each output. The text that includes this defines Element.
 * Neighbouring threads read nearly the same samples, which the cache holds for them. */

template <typename T> __forceinline__ T add_product(T sum, T sample, T tap)
{
    if constexpr (T(0.5) != 0)
        return fma(sample, tap, sum);
    else
        return (uint64_t)sum + (uint64_t)sample * (uint64_t)tap;
}

template <typename T> __forceinline__ Pair<T> add_product(Pair<T> sum, Pair<T> sample, T tap)
{
    return {add_product(sum.re, sample.re, tap), add_product(sum.im, sample.im, tap)};
}

template <typename T> __forceinline__ Pair<T> add_product(Pair<T> sum, Pair<T> sample, Pair<T> tap)
{
    return add_product(add_product(sum, sample, tap.re), Pair<T>(-sample.im, sample.re), tap.im);
}

template <typename Tap> __forceinline__ void convolve_one(const ConvolveArguments &arguments)
{
    if (thread_number() >= arguments.count)
        return;
    Element *output = (Element *)arguments.output + thread_number();
    if (arguments.repairs && is_finite(*output))
        return;
    Division at = divide(thread_number(), arguments.outputs);
    int64_t centre = arguments.start + at.remainder;
    const Element *signal = (const Element *)arguments.signal + at.quotient * arguments.length;
    const Tap *taps = (const Tap *)arguments.taps + at.quotient * arguments.tap_pitch;
    int64_t end = smaller(arguments.tap_count, centre + 1);
    Element sum = Element(0);
#pragma unroll 4
    for (int64_t j = centre < arguments.length ? 0 : centre + 1 - arguments.length; j < end; j++)
        sum = add_product(sum, signal[centre - j], taps[j]);
    *output = sum;
}

template <typename T> T part_of(T);
template <typename T> T part_of(Pair<T>);

KERNEL convolve(const ConvolveArguments __grid_constant__ arguments)
{
    convolve_one<Element>(arguments);
}

KERNEL convolve_by_reals(const ConvolveArguments __grid_constant__ arguments)
{
    convolve_one<decltype(part_of(Element()))>(arguments);
}
