/* Template: the random kernels of one width. See math/each_width.h. */

RARE void R(one_by_one)(KERNEL_PARAMETERS, T (*function)(int64_t, int64_t))
{
    const int64_t *index = INPUT(0), *key = INPUT(1);
    T *out = OUTPUT(0);
    for (int i = 0; i < count; i++)
        out[i] = function(index[i], key[i]);
}

static void R(uniform_kernel)(KERNEL_PARAMETERS)
{
    const int64_t *index = INPUT(0), *key = INPUT(1);
    if (!is_run(index, key, count)) {
        R(one_by_one)(KERNEL_ARGUMENTS, R(uniform));
        return;
    }
    T *out = OUTPUT(0);
    Stretch stretch;
    int length = padded(count, sizeof(T));
    int skipped = fill(&stretch, key[0], (uint64_t)index[0], length, sizeof(T));
    for (int i = 0; i < length; i++)
        out[i] = R(uniform_of_word)(stretch.R(words)[skipped + i]);
}

/* Writes pairs of normal numbers to re and im, whose elements are `stride` apart. */
QUICK void R(normal_run)(T *re, T *im, int stride, int64_t key, uint64_t first, int count,
                         T variance)
{
    Stretch stretch;
    int length = padded(count, sizeof(T));
    int skipped = fill(&stretch, key, 2 * first, 2 * length, sizeof(T));
    const BITS *words = stretch.R(words) + skipped;
    INDEPENDENT
    for (int i = 0; i < length; i++) {
        Z pair = R(normals_of_words)(words[2 * i], words[2 * i + 1], variance);
        re[i * stride] = pair.re, im[i * stride] = pair.im;
    }
}

static void R(normal_kernel)(KERNEL_PARAMETERS)
{
    const int64_t *index = INPUT(0), *key = INPUT(1);
    if (!is_run(index, key, count)) {
        R(one_by_one)(KERNEL_ARGUMENTS, R(normal));
        return;
    }
    alignas(64) T numbers[BLOCK_SIZE + 2 * GROUP_SIZE];
    int skipped = (int)(index[0] % 2);
    R(normal_run)(numbers, numbers + 1, 2, key[0], (uint64_t)index[0] / 2,
                  (skipped + count + 1) / 2, 1);
    memcpy(OUTPUT(0), numbers + skipped, (size_t)count * sizeof(T));
}

static void C(normal_kernel)(KERNEL_PARAMETERS)
{
    const int64_t *index = INPUT(0), *key = INPUT(1);
    T *re = OUTPUT(0), *im = OUTPUT(1);
    if (is_run(index, key, count)) {
        R(normal_run)(re, im, 1, key[0], (uint64_t)index[0], count, (T)0.5);
        return;
    }
    for (int i = 0; i < count; i++) {
        Z z = C(normal)(index[i], key[i]);
        re[i] = z.re, im[i] = z.im;
    }
}
