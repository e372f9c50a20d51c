/* Template: a complex lane, for all inputs. See each_width.h.
 *
 * The GPU tries the quick form first. The CPU's kernels have tried it by the time they come here,
 * and bare numbers are better served by the C library, whose last digits are Python's. */

QUICK Z C(unary)(Z z, Z (*quick)(Z), C128 (*careful)(C128))
{
    Z result = MATH_ON_GPU ? quick(z) : C(make)(NAN, NAN);
    return C(has_nan)(result) ? C(narrow)(careful(C(widen)(z))) : result;
}

QUICK Z C(settle)(Z result, Z z, Z w, C128 (*careful)(C128, C128))
{
    return C(is_finite)(result) ? result : C(narrow)(careful(C(widen)(z), C(widen)(w)));
}

static inline Z C(mul)(Z z, Z w)
{
    return C(settle)(C(quick_mul)(z, w), z, w, careful_mul);
}

static inline Z C(div)(Z z, Z w)
{
    return C(settle)(C(quick_div)(z, w), z, w, careful_div);
}

static inline Z C(pow)(Z z, Z w)
{
    Z result =
        MATH_ON_GPU && !is_whole_exponent(C(widen)(w)) ? C(quick_pow)(z, w) : C(make)(NAN, NAN);
    return C(settle)(result, z, w, careful_pow);
}

static inline Z C(logaddexp)(Z z, Z w)
{
    Z result = MATH_ON_GPU ? C(quick_logaddexp)(z, w) : C(make)(NAN, NAN);
    return C(settle)(result, z, w, careful_logaddexp);
}

static inline Z C(sinc)(Z z)
{
    return C(unary)(z, C(quick_sinc), careful_sinc);
}

static inline Z R(polar)(T radius, T angle)
{
    Z result = MATH_ON_GPU ? R(quick_polar)(radius, angle) : C(make)(NAN, NAN);
    return C(has_nan)(result) ? C(narrow)(careful_polar(radius, angle)) : result;
}

static inline Z R(cis)(T angle)
{
    return R(polar)(1, angle);
}

static inline Z C(sign)(Z z)
{
    return C(unary)(z, C(quick_sign), careful_sign);
}

static inline Z C(sqrt)(Z z)
{
    return C(unary)(z, C(quick_sqrt), careful_sqrt);
}

static inline Z C(rsqrt)(Z z)
{
    return C(unary)(z, C(quick_rsqrt), careful_rsqrt);
}

static inline Z C(exp)(Z z)
{
    return C(unary)(z, C(quick_exp), careful_exp);
}

static inline Z C(exp2)(Z z)
{
    return C(unary)(z, C(quick_exp2), careful_exp2);
}

static inline Z C(expm1)(Z z)
{
    return C(unary)(z, C(quick_expm1), careful_expm1);
}

static inline Z C(log)(Z z)
{
    return C(unary)(z, C(quick_log), careful_log);
}

static inline Z C(log2)(Z z)
{
    return C(unary)(z, C(quick_log2), careful_log2);
}

static inline Z C(log10)(Z z)
{
    return C(unary)(z, C(quick_log10), careful_log10);
}

static inline Z C(log1p)(Z z)
{
    return C(unary)(z, C(quick_log1p), careful_log1p);
}

static inline Z C(sin)(Z z)
{
    return C(unary)(z, C(quick_sin), careful_sin);
}

static inline Z C(cos)(Z z)
{
    return C(unary)(z, C(quick_cos), careful_cos);
}

static inline Z C(tan)(Z z)
{
    return C(unary)(z, C(quick_tan), careful_tan);
}

static inline Z C(asin)(Z z)
{
    return C(unary)(z, C(quick_asin), careful_asin);
}

static inline Z C(acos)(Z z)
{
    return C(unary)(z, C(quick_acos), careful_acos);
}

static inline Z C(atan)(Z z)
{
    return C(unary)(z, C(quick_atan), careful_atan);
}

static inline Z C(sinh)(Z z)
{
    return C(unary)(z, C(quick_sinh), careful_sinh);
}

static inline Z C(cosh)(Z z)
{
    return C(unary)(z, C(quick_cosh), careful_cosh);
}

static inline Z C(tanh)(Z z)
{
    return C(unary)(z, C(quick_tanh), careful_tanh);
}

static inline Z C(asinh)(Z z)
{
    return C(unary)(z, C(quick_asinh), careful_asinh);
}

static inline Z C(acosh)(Z z)
{
    return C(unary)(z, C(quick_acosh), careful_acosh);
}

static inline Z C(atanh)(Z z)
{
    return C(unary)(z, C(quick_atanh), careful_atanh);
}

static inline Z C(sigmoid)(Z z)
{
    return C(unary)(z, C(quick_sigmoid), careful_sigmoid);
}
