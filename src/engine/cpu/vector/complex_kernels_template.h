/* Template: the kernels with complex results of one width. See math/each_width.h.
 *
 * Each tries a quick form on all of the block, or with null for one declines it all, and then
 * redoes the elements that were declined. */

RARE void R(mend_unary)(KERNEL_PARAMETERS, Z (*careful)(Z))
{
    const T *x = INPUT(0), *y = INPUT(1);
    T *re = OUTPUT(0), *im = OUTPUT(1);
    for (int i = 0; i < count; i++) {
        if (C(has_nan)(C(make)(re[i], im[i]))) {
            Z result = careful(C(make)(x[i], y[i]));
            re[i] = result.re, im[i] = result.im;
        }
    }
}

RARE void R(mend_binary)(KERNEL_PARAMETERS, Z (*careful)(Z, Z))
{
    const T *a = INPUT(0), *b = INPUT(1), *c = INPUT(2), *d = INPUT(3);
    T *re = OUTPUT(0), *im = OUTPUT(1);
    for (int i = 0; i < count; i++) {
        if (!C(is_finite)(C(make)(re[i], im[i]))) {
            Z result = careful(C(make)(a[i], b[i]), C(make)(c[i], d[i]));
            re[i] = result.re, im[i] = result.im;
        }
    }
}

QUICK void R(quick_unary)(KERNEL_PARAMETERS, Z (*quick)(Z), Z (*careful)(Z))
{
    const T *x = INPUT(0), *y = INPUT(1);
    T *re = OUTPUT(0), *im = OUTPUT(1);
    BITS declined = 0;
    INDEPENDENT
    for (int i = 0; i < padded(count, sizeof(T)); i++) {
        Z result = quick ? quick(C(make)(x[i], y[i])) : C(make)(NAN, NAN);
        re[i] = result.re, im[i] = result.im;
        declined |= C(has_nan)(result) ? (BITS)-1 : 0;
    }
    if (declined)
        R(mend_unary)(KERNEL_ARGUMENTS, careful);
}

/* For quick forms that need a fused multiply-add. */
QUICK void R(fused)(KERNEL_PARAMETERS, Z (*quick)(Z), Z (*careful)(Z))
{
    R(quick_unary)(KERNEL_ARGUMENTS, MATH_HAS_FMA ? quick : nullptr, careful);
}

/* Gives whether any result may not be finite: only then can a sum less itself be other than +0. */
QUICK bool R(try_binary)(KERNEL_PARAMETERS, Z (*quick)(Z, Z))
{
    const T *a = INPUT(0), *b = INPUT(1), *c = INPUT(2), *d = INPUT(3);
    T *re = OUTPUT(0), *im = OUTPUT(1);
    BITS declined = 0;
    INDEPENDENT
    for (int i = 0; i < padded(count, sizeof(T)); i++) {
        Z result = quick ? quick(C(make)(a[i], b[i]), C(make)(c[i], d[i])) : C(make)(NAN, NAN);
        T sum = result.re + result.im;
        re[i] = result.re, im[i] = result.im;
        declined |= R(bits_of)(R(sub)(sum, sum));
    }
    return declined != 0;
}

QUICK void R(quick_binary)(KERNEL_PARAMETERS, Z (*quick)(Z, Z), Z (*careful)(Z, Z))
{
    if (R(try_binary)(KERNEL_ARGUMENTS, quick))
        R(mend_binary)(KERNEL_ARGUMENTS, careful);
}

QUICK void R(fused_binary)(KERNEL_PARAMETERS, Z (*quick)(Z, Z), Z (*careful)(Z, Z))
{
    R(quick_binary)(KERNEL_ARGUMENTS, MATH_HAS_FMA ? quick : nullptr, careful);
}

/* Overwrites the results whose exponent is whole. Gives whether it declined any. */
QUICK bool R(finish_powers)(KERNEL_PARAMETERS, int start, const Powers *powers, bool may_invert)
{
    const T *x = INPUT(0), *y = INPUT(1), *n = INPUT(2), *other = INPUT(3);
    T *re = OUTPUT(0), *im = OUTPUT(1);
    x += start, y += start, n += start, other += start, re += start, im += start;
    BITS declined = 0;
    INDEPENDENT
    for (int i = 0; i < padded(count, sizeof(T)); i++) {
        Z power =
            C(narrow)(finish_whole_power(get_power(powers, i, WIDTH == 64), may_invert ? n[i] : 0));
        power.re = R(only_if)(WIDTH == 64 || R(abs)(n[i]) < PLAIN_EXPONENTS, power.re);
        bool is_whole = is_whole_exponent(make_c128(n[i], other[i]));
        re[i] = R(where)(is_whole, R(where)(n[i] == 1, x[i], power.re), re[i]);
        im[i] = R(where)(is_whole, R(where)(n[i] == 1, y[i], power.im), im[i]);
        declined |= C(is_finite)(power) ? 0 : (BITS)-1;
    }
    return declined != 0;
}

static bool R(raise_chunk)(KERNEL_PARAMETERS, int start)
{
    const T *x = INPUT(0), *y = INPUT(1), *n = INPUT(2), *other = INPUT(3);
    x += start, y += start, n += start, other += start;
    Powers powers;
    BITS signs = 0;
    for (int i = 0; i < padded(count, sizeof(T)); i++) {
        double size = is_whole_exponent(make_c128(n[i], other[i])) ? R(abs)(n[i]) : 0;
        powers.exponents[i] = bits_of_f64(size + 0x1p52) & UINT32_MAX;
        powers.re[i] = x[i], powers.im[i] = y[i];
        signs |= R(bits_of)(n[i]);
    }
    raise_powers(&powers, padded(count, sizeof(T)), WIDTH == 64);
    return signs & SIGN_BIT ? R(finish_powers)(KERNEL_ARGUMENTS, start, &powers, true)
                            : R(finish_powers)(KERNEL_ARGUMENTS, start, &powers, false);
}

QUICK void R(power)(KERNEL_PARAMETERS, Z (*quick)(Z, Z), Z (*careful)(Z, Z))
{
    if (!MATH_HAS_FMA) {
        R(quick_binary)(KERNEL_ARGUMENTS, nullptr, careful);
        return;
    }
    const T *n = INPUT(2), *other = INPUT(3);
    BITS wholes = 0;
    for (int i = 0; i < count; i++)
        wholes += is_whole_exponent(make_c128(n[i], other[i]));
    bool declined = wholes < (BITS)count && R(try_binary)(KERNEL_ARGUMENTS, quick);
    for (int start = 0; wholes > 0 && start < count; start += POWER_CHUNK)
        declined |= R(raise_chunk)(planes, wiring, minimum_i32(count - start, POWER_CHUNK), start);
    if (declined)
        R(mend_binary)(KERNEL_ARGUMENTS, careful);
}

#define APPLY(op, name) C(quick_##name), C(name)
QUICK_OPS(AS_KERNEL)
#undef APPLY

/* A radius and an angle are wired as the parts of a complex number are. */
QUICK Z R(quick_polar_of_parts)(Z z)
{
    return R(quick_polar)(z.re, z.im);
}

static Z R(polar_of_parts)(Z z)
{
    return R(polar)(z.re, z.im);
}

static void R(polar_kernel)(KERNEL_PARAMETERS)
{
    R(fused)(KERNEL_ARGUMENTS, R(quick_polar_of_parts), R(polar_of_parts));
}

QUICK Z R(quick_cis_of_part)(Z z)
{
    return R(quick_cis)(z.re);
}

static Z R(cis_of_part)(Z z)
{
    return R(cis)(z.re);
}

static void R(cis_kernel)(KERNEL_PARAMETERS)
{
    Wiring twice = *wiring;
    twice.in[1] = twice.in[0];
    R(fused)(planes, &twice, count, R(quick_cis_of_part), R(cis_of_part));
}

static Kernel *R(find)(ScalarOp op)
{
    switch (op) {
        QUICK_OPS(AS_CASE)
    case OP_POLAR: return R(polar_kernel);
    case OP_CIS: return R(cis_kernel);
    default: return nullptr;
    }
}
