/* The signal kernels for one precision. The including file defines NAME() and Scalar. */

static void NAME(scale)(void *values, int64_t count, double factor)
{
    for (int64_t index = 0; index < count; index++)
        ((Scalar *)values)[index] *= (Scalar)factor;
}

static void NAME(twiddle)(void *line, int64_t length, const Roots *roots, int64_t step)
{
    enum { GROUP = 32 };
    Scalar near_real[GROUP], near_imag[GROUP];
    for (int index = 0; index < GROUP && index < length; index++) {
        Root root = root_power(roots, index * step);
        near_real[index] = (Scalar)root.real;
        near_imag[index] = (Scalar)root.imag;
    }
    for (int64_t first = 0; first < length; first += GROUP) {
        Root far = root_power(roots, first * step);
        Scalar *values = (Scalar *)line + 2 * first;
        int count = length - first < GROUP ? (int)(length - first) : GROUP;
        for (int index = 0; index < count; index++) {
            Scalar cosine =
                (Scalar)far.real * near_real[index] - (Scalar)far.imag * near_imag[index];
            Scalar sine = (Scalar)far.real * near_imag[index] + (Scalar)far.imag * near_real[index];
            Scalar real = values[2 * index], imag = values[2 * index + 1];
            values[2 * index] = real * cosine - imag * sine;
            values[2 * index + 1] = real * sine + imag * cosine;
        }
    }
}

/* Terms 0 and `half` are both real, and together make term 0 of the complex transform. */
static void NAME(untangle_ends)(Scalar *target, const Scalar *source, int64_t half, bool forward,
                                Scalar factor)
{
    Scalar first = source[0], second = source[forward ? 1 : 2 * half];
    target[0] = (first + second) * factor;
    target[1] = 0;
    if (forward)
        target[2 * half + 1] = 0;
    target[forward ? 2 * half : 1] = (first - second) * factor;
}

static void NAME(untangle)(void *target, const void *source, int64_t half, const Roots *roots,
                           int64_t block, double factor)
{
    enum { GROUP = 64 };
    if (block == 0)
        NAME(untangle_ends)(target, source, half, roots->sign < 0, (Scalar)factor);
    Scalar weight = (Scalar)(roots->sign < 0 ? factor / 2 : factor);
    Root coarse = roots->coarse[block];
    Root turned = {-roots->sign * coarse.imag, roots->sign * coarse.real};
    int64_t start = block << roots->shift, end = (block + 1) << roots->shift;
    end = end < half / 2 + 1 ? end : half / 2 + 1;

    /* The upper terms run backwards, so they are turned round in a buffer for the vectoriser. */
    for (int64_t first = block ? start : 1; first < end; first += GROUP) {
        int count = end - first < GROUP ? (int)(end - first) : GROUP;
        Scalar low[GROUP][2], high[GROUP][2];
        memcpy(low, (const Scalar *)source + 2 * first, (size_t)count * sizeof *low);
        for (int index = 0; index < count; index++)
            memcpy(high[index], (const Scalar *)source + 2 * (half - first - index), sizeof *high);
        for (int index = 0; index < count; index++) {
            Root root = root_product(turned, roots->fine[first - start + index]);
            Scalar even[] = {low[index][0] + high[index][0], low[index][1] - high[index][1]};
            Scalar odd[] = {low[index][0] - high[index][0], low[index][1] + high[index][1]};
            Scalar real = odd[0] * (Scalar)root.real - odd[1] * (Scalar)root.imag;
            Scalar imag = odd[0] * (Scalar)root.imag + odd[1] * (Scalar)root.real;
            low[index][0] = (even[0] + real) * weight;
            low[index][1] = (even[1] + imag) * weight;
            high[index][0] = (even[0] - real) * weight;
            high[index][1] = (imag - even[1]) * weight;
        }
        for (int index = 0; index < count; index++)
            memcpy((Scalar *)target + 2 * (half - first - index), high[index], sizeof *high);
        memcpy((Scalar *)target + 2 * first, low, (size_t)count * sizeof *low);
    }
}

ALWAYS_INLINE void NAME(feed_back)(Scalar *sum, const Scalar *past, int parts, const Scalar *weight,
                                   int weight_parts)
{
    for (int part = 0; part < parts; part++)
        sum[part] -= weight[0] * past[part];
    if (weight_parts == 2) {
        sum[0] += weight[1] * past[1];
        sum[1] -= weight[1] * past[0];
    }
}

/* Each output waits for the one before, so that one is kept in a register and comes in last. */
ALWAYS_INLINE void NAME(recur_as)(Scalar *line, int parts, const Scalar *feedback,
                                  int feedback_parts, int64_t order, int64_t first, int64_t last)
{
    first = first ? first : 1;
    Scalar previous[] = {line[(first - 1) * parts], line[first * parts - 1]};
    for (int64_t index = first; index < last; index++) {
        Scalar sum[] = {line[index * parts], line[(index + 1) * parts - 1]};
        for (int64_t lag = order < index ? order : index; lag > 1; lag--) {
            const Scalar *weight = feedback + (lag - 1) * feedback_parts;
            NAME(feed_back)(sum, line + (index - lag) * parts, parts, weight, feedback_parts);
            __asm__(""); /* vector loads would stall on the outputs just stored */
        }
        NAME(feed_back)(sum, previous, parts, feedback, feedback_parts);
        for (int part = 0; part < parts; part++)
            line[index * parts + part] = previous[part] = sum[part];
    }
}

static void NAME(recur)(void *line, int parts, const void *feedback, int feedback_parts,
                        int64_t order, int64_t first, int64_t last)
{
    if (parts == 1)
        NAME(recur_as)(line, 1, feedback, 1, order, first, last);
    else if (feedback_parts == 1)
        NAME(recur_as)(line, 2, feedback, 1, order, first, last);
    else
        NAME(recur_as)(line, 2, feedback, 2, order, first, last);
}

#undef NAME
#undef Scalar
