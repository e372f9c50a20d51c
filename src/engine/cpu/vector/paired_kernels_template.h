/* Template: the paired kernels of one width. See math/each_width.h. */

enum { R(LANES) = VECTOR_SIZE / sizeof(T) };

/* A vector of copies of one complex number. */
QUICK VECTOR R(copies_of)(T real, T imag)
{
    VECTOR copies = {};
    UNROLLED
    for (int lane = 0; lane < R(LANES); lane++)
        copies[lane] = lane % 2 ? imag : real;
    return copies;
}

QUICK VECTOR R(parts_of)(VECTOR z, int first, int second)
{
    return (VECTOR)pick_parts((Words)z, sizeof(T), first, second);
}

static void R(spread)(KERNEL_PARAMETERS)
{
    const T *real = INPUT(0), *imag = INPUT(1);
    T *out = OUTPUT(0);
    Words copies = (Words)R(copies_of)(*real, *imag);
    for (int i = 0; i < padded(count, sizeof(T)); i += R(LANES))
        store_whole(out + i, copies);
}

static void R(conjugate)(KERNEL_PARAMETERS)
{
    const T *z = INPUT(0);
    T *out = OUTPUT(0);
    Words signs = (Words)R(copies_of)(0, (T)-0.0);
    for (int i = 0; i < count; i += R(LANES))
        store_whole(out + i, load_whole(z + i) ^ signs);
}

RARE void R(mend_products)(KERNEL_PARAMETERS)
{
    T *out = OUTPUT(0);
    for (int i = 0; i < count; i += 2) {
        const T *z = (const T *)INPUT(0) + (ADVANCE(0) ? i : 0);
        const T *w = (const T *)INPUT(1) + (ADVANCE(1) ? i : 0);
        Z product = C(mul)(C(make)(z[0], z[1]), C(make)(w[0], w[1]));
        out[i] = product.re, out[i + 1] = product.im;
    }
}

/* The same roundings as quick_mul. Only a part that is not finite differs from itself by other
 * than +0. */
static void R(multiply)(KERNEL_PARAMETERS)
{
    const T *left = INPUT(0), *right = INPUT(1);
    T *out = OUTPUT(0);
    int64_t left_step = ADVANCE(0) ? R(LANES) : 0, right_step = ADVANCE(1) ? R(LANES) : 0;
    Words signs = (Words)R(copies_of)((T)-0.0, 0), doubts = {};
    for (int i = 0; i < count; i += R(LANES), left += left_step, right += right_step) {
        VECTOR z = (VECTOR)load_whole(left), w = (VECTOR)load_whole(right);
        VECTOR crossed = R(parts_of)(z, 1, 1) * R(parts_of)(w, 1, 0);
        VECTOR product = R(parts_of)(z, 0, 0) * w + (VECTOR)((Words)crossed ^ signs);
        store_whole(out + i, (Words)product);
        doubts |= (Words)(product - product);
    }
    uint32_t doubt = 0;
    for (int word = 0; word < VECTOR_SIZE / 4; word++)
        doubt |= doubts[word];
    if (doubt)
        R(mend_products)(KERNEL_ARGUMENTS);
}

static Kernel *R(find)(Paired paired)
{
    return paired == PAIRED_SPREAD ? R(spread) : paired == PAIRED_CONJ ? R(conjugate) : R(multiply);
}
