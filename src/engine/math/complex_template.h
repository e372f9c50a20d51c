/* Template: a complex lane, for all inputs. See each_width.h. */

static inline Z C(narrow)(C128 z)
{
    Z narrow = {(T)z.re, (T)z.im};
    return narrow;
}

static inline C128 C(widen)(Z z)
{
    return complex_of(z.re, z.im);
}

static inline Z C(sign)(Z z)
{
    return C(narrow)(careful_sign(C(widen)(z)));
}

static inline Z C(sqrt)(Z z)
{
    return C(narrow)(careful_sqrt(C(widen)(z)));
}

static inline Z C(rsqrt)(Z z)
{
    return C(narrow)(careful_rsqrt(C(widen)(z)));
}

static inline Z C(exp)(Z z)
{
    return C(narrow)(careful_exp(C(widen)(z)));
}

static inline Z C(exp2)(Z z)
{
    return C(narrow)(careful_exp2(C(widen)(z)));
}

static inline Z C(expm1)(Z z)
{
    return C(narrow)(careful_expm1(C(widen)(z)));
}

static inline Z C(log)(Z z)
{
    return C(narrow)(careful_log(C(widen)(z)));
}

static inline Z C(log2)(Z z)
{
    return C(narrow)(careful_log2(C(widen)(z)));
}

static inline Z C(log10)(Z z)
{
    return C(narrow)(careful_log10(C(widen)(z)));
}

static inline Z C(log1p)(Z z)
{
    return C(narrow)(careful_log1p(C(widen)(z)));
}

static inline Z C(sin)(Z z)
{
    return C(narrow)(careful_sin(C(widen)(z)));
}

static inline Z C(cos)(Z z)
{
    return C(narrow)(careful_cos(C(widen)(z)));
}

static inline Z C(tan)(Z z)
{
    return C(narrow)(careful_tan(C(widen)(z)));
}

static inline Z C(asin)(Z z)
{
    return C(narrow)(careful_asin(C(widen)(z)));
}

static inline Z C(acos)(Z z)
{
    return C(narrow)(careful_acos(C(widen)(z)));
}

static inline Z C(atan)(Z z)
{
    return C(narrow)(careful_atan(C(widen)(z)));
}

static inline Z C(sinh)(Z z)
{
    return C(narrow)(careful_sinh(C(widen)(z)));
}

static inline Z C(cosh)(Z z)
{
    return C(narrow)(careful_cosh(C(widen)(z)));
}

static inline Z C(tanh)(Z z)
{
    return C(narrow)(careful_tanh(C(widen)(z)));
}

static inline Z C(asinh)(Z z)
{
    return C(narrow)(careful_asinh(C(widen)(z)));
}

static inline Z C(acosh)(Z z)
{
    return C(narrow)(careful_acosh(C(widen)(z)));
}

static inline Z C(atanh)(Z z)
{
    return C(narrow)(careful_atanh(C(widen)(z)));
}

static inline Z C(sigmoid)(Z z)
{
    return C(narrow)(careful_sigmoid(C(widen)(z)));
}

static inline Z C(sinc)(Z z)
{
    return C(narrow)(careful_sinc(C(widen)(z)));
}

static inline Z C(mul)(Z z, Z w)
{
    return C(narrow)(careful_mul(C(widen)(z), C(widen)(w)));
}

static inline Z C(div)(Z z, Z w)
{
    return C(narrow)(careful_div(C(widen)(z), C(widen)(w)));
}

static inline Z C(pow)(Z z, Z w)
{
    return C(narrow)(careful_pow(C(widen)(z), C(widen)(w)));
}

static inline Z C(logaddexp)(Z z, Z w)
{
    return C(narrow)(careful_logaddexp(C(widen)(z), C(widen)(w)));
}

static inline Z R(polar)(T radius, T angle)
{
    return C(narrow)(careful_polar(radius, angle));
}

static inline Z R(cis)(T angle)
{
    return R(polar)(1, angle);
}
