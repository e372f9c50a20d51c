/* The floating and complex kernels, against mpmath, the C library's long doubles and Annex G. */
#include "kernel_support.h"

#include <complex.h>
#include <float.h>

typedef struct Case {
    ScalarOp op;
    Lane lane; /* a 64-bit one; the 32-bit one is tried too if it holds the arguments */
    double in[4], out[2];
} Case;

#include "elementary_values.h"

#define INF INFINITY
#define PI MATH_PI

/* Results that must be met to the bit: from CPython's cmath and operators, C99 and PyTorch. */
static const Case exact_cases[] = {
    {OP_SQRT, LANE_C128, {-4, 0}, {0, 2}},
    {OP_SQRT, LANE_C128, {-9, -0.0}, {0, -3}},
    {OP_SQRT, LANE_C128, {-0.0, -0.0}, {0, -0.0}},
    {OP_SQRT, LANE_C128, {NAN, -INF}, {INF, -INF}},
    {OP_SQRT, LANE_C128, {-INF, NAN}, {NAN, INF}},
    {OP_SQRT, LANE_C128, {3, 4}, {2, 1}},
    {OP_EXP, LANE_C128, {0, -0.0}, {1, -0.0}},
    {OP_EXP, LANE_C128, {800, 0}, {INF, 0}},
    {OP_EXP, LANE_C128, {-INF, 3}, {-0.0, 0}},
    {OP_EXP, LANE_C128, {-INF, INF}, {0, 0}},
    {OP_EXP, LANE_C128, {-745, 0.7}, {0, 0}},
    {OP_EXP, LANE_C128, {NAN, 0}, {NAN, 0}},
    {OP_LOG, LANE_C128, {-0.0, -0.0}, {-INF, -PI}},
    {OP_LOG, LANE_C128, {-1, 0}, {0, PI}},
    {OP_LOG, LANE_C128, {NAN, INF}, {INF, NAN}},
    {OP_COSH, LANE_C128, {0, INF}, {NAN, 0}},
    {OP_SINH, LANE_C128, {-INF, 0}, {-INF, 0}},
    {OP_TANH, LANE_C128, {-INF, 2}, {-1, -0.0}},
    {OP_TANH, LANE_C128, {-0.0, NAN}, {-0.0, NAN}},
    {OP_ACOS, LANE_C128, {1, 0}, {0, -0.0}},
    {OP_ACOS, LANE_C128, {-INF, 1}, {PI, -INF}},
    {OP_ACOSH, LANE_C128, {0, NAN}, {NAN, PI / 2}},
    {OP_ASINH, LANE_C128, {-0.0, -1}, {-0.0, -PI / 2}},
    {OP_ATANH, LANE_C128, {-1, 0}, {-INF, 0}},
    {OP_ATANH, LANE_C128, {NAN, INF}, {0, PI / 2}},
    {OP_SIGN, LANE_C128, {0, 0}, {0, 0}},
    {OP_SINC, LANE_C128, {0, 0}, {1, 0}},
    {OP_SINC, LANE_C128, {1, 0}, {0, 0}},
    {OP_SINC, LANE_C128, {0, INF}, {INF, 0}},
    {OP_EXPM1, LANE_C128, {-INF, 1}, {-1, 0}},
    {OP_SIGMOID, LANE_C128, {-900, 0}, {0, 0}},
    {OP_MUL, LANE_C128, {0.1, 0.7, 0.1, -0.7}, {0.1 * 0.1 + 0.7 * 0.7, 0}},
    {OP_MUL, LANE_C128, {INF, NAN, 1, 1}, {INF, INF}},
    {OP_MUL, LANE_C128, {0x1p600, 0x1p600, 0x1p600, 0x1p600}, {0, INF}},
    {OP_MUL, LANE_C128, {0x1p512, 0x1p511, 0x1p512, 0x1p510}, {0x1.cp1023, 0x1.8p1023}},
    {OP_MUL, LANE_C128, {0x1p64, 0x1p63, 0x1p64, 0x1p62}, {0x1.cp127, 0x1.8p127}},
    {OP_DIV, LANE_C128, {-5, 10, 3, 4}, {1, 2}},
    {OP_DIV, LANE_C128, {0.3, -0.7, 0.3, -0.7}, {1, 0}},
    {OP_DIV, LANE_C128, {1, -1, 0, 0}, {INF, -INF}},
    {OP_DIV, LANE_C128, {1, 1, INF, NAN}, {0, 0}},
    {OP_DIV, LANE_C128, {0x1p1023, 0x1p1023, 1, 1}, {0x1p1023, 0}},
    {OP_DIV, LANE_C128, {0x1p-1074, 0x1p-1074, 0x1p-1073, 0}, {0.5, 0.5}},
    {OP_POW, LANE_C128, {0, 0, 0, 0}, {1, 0}},
    {OP_POW, LANE_C128, {0, 0, 2.5, 1}, {0, 0}},
    {OP_POW, LANE_C128, {0, 1, 2, 0}, {-1, 0}},
    {OP_POW, LANE_C128, {1, 2, 5, 0}, {41, -38}},
    {OP_POW, LANE_C128, {1, 1, -3, 0}, {-0.25, -0.25}},
    {OP_POW, LANE_C128, {0, 0x1p600, 2, 0}, {-INF, 0}},
    {OP_POW, LANE_C128, {0, 2, 2000, 0}, {INF, 0}},
    {OP_POW, LANE_C128, {0, 1, 0x1p40 + 1, 0}, {0, 1}},
    {OP_POLAR, LANE_F64, {INF, 0}, {INF, 0}},
    {OP_POLAR, LANE_F64, {0, INF}, {0, 0}},
    {OP_CIS, LANE_F64, {-0.0}, {1, -0.0}},
    {OP_EXP, LANE_F64, {-INF}, {0}},
    {OP_EXP2, LANE_F64, {-149}, {0x1p-149}},
    {OP_EXPM1, LANE_F64, {-0.0}, {-0.0}},
    {OP_LOG, LANE_F64, {-0.0}, {-INF}},
    {OP_LOG, LANE_F64, {-1}, {NAN}},
    {OP_LOG, LANE_F64, {INF}, {INF}},
    {OP_LOG2, LANE_F64, {0x1p-140}, {-140}},
    {OP_LOG10, LANE_F64, {1000}, {3}},
    {OP_LOG1P, LANE_F64, {-1}, {-INF}},
    {OP_ATANH, LANE_F64, {1}, {INF}},
    {OP_ACOSH, LANE_F64, {1}, {0}},
    {OP_ATAN2, LANE_F64, {-0.0, -0.0}, {-PI}},
    {OP_HYPOT, LANE_F64, {NAN, -INF}, {INF}},
    {OP_SQUARED_HYPOT, LANE_F64, {NAN, -INF}, {INF}},
    {OP_POW, LANE_F64, {-3, 5}, {-243}},
    {OP_POW, LANE_F64, {-3, 0.5}, {NAN}},
    {OP_POW, LANE_F64, {-0.0, -1}, {-INF}},
    {OP_POW, LANE_F64, {NAN, 0}, {1}},
    {OP_LOGADDEXP, LANE_F64, {-INF, -INF}, {-INF}},
    {OP_FLOOR_DIVIDE, LANE_F64, {1, 0.1}, {9}},
    {OP_FLOOR_DIVIDE, LANE_F64, {-7, 2}, {-4}},
    {OP_FLOOR_DIVIDE, LANE_F64, {-1, INF}, {-1}},
    {OP_FLOOR_DIVIDE, LANE_F64, {0, -3}, {-0.0}},
    {OP_REMAINDER, LANE_F64, {7.5, -2}, {-0.5}},
    {OP_REMAINDER, LANE_F64, {0x1p100, 3}, {1}},
    {OP_FMOD, LANE_F64, {-7.5, 2}, {-1.5}},
    {OP_ROUND, LANE_F64, {2.5}, {2}},
    {OP_SIGN, LANE_F64, {NAN}, {NAN}},
    {OP_MAXIMUM, LANE_F64, {1, NAN}, {NAN}},
    {OP_MINIMUM, LANE_F64, {NAN, 1}, {NAN}},
    {OP_SINC, LANE_F64, {3}, {0}},
    {OP_FACTORIAL, LANE_F64, {0}, {1}},
    {OP_FACTORIAL, LANE_F64, {12}, {479001600}},
    {OP_FACTORIAL, LANE_F64, {22}, {1124000727777607680000.0}},
    {OP_LGAMMA, LANE_F64, {-3}, {INF}},
    {OP_DIGAMMA, LANE_F64, {0}, {-INF}},
};

static Block block;

static bool goes_by_magnitude(ScalarOp op)
{
    return op == OP_MUL || op == OP_DIV || op == OP_POW || op == OP_EXPM1 || op == OP_EXP2 ||
           op == OP_SIGMOID || op == OP_SINC;
}

static bool is_within(double got, long double wanted, long double size, Lane lane, double ulps)
{
    double rounded = is_single(lane) ? (float)wanted : (double)wanted;
    if (isnan(wanted) || isnan(got))
        return isnan(wanted) && isnan(got);
    if (got == rounded || ulps == 0)
        return bits_of_f64(got) == bits_of_f64(rounded) || ulps > 0;
    int exponent = ilogbl(fmaxl(size, is_single(lane) ? FLT_MIN : DBL_MIN));
    return fabsl(got - wanted) <= ldexpl(ulps, exponent - (is_single(lane) ? 23 : 52));
}

/* Checks one element of the block's result. */
static void check(ScalarOp op, Lane lane, int index, const long double wanted[2], bool exactly)
{
    bool is_complex = lane_is_complex(scalar_op_result(op, lane));
    for (int part = 0; part <= is_complex; part++) {
        double got = get_real(&block.out[part], lane, index), ulps = is_complex ? 8 : 2;
        long double size =
            goes_by_magnitude(op) ? hypotl(wanted[0], wanted[1]) : fabsl(wanted[part]);
        if (!is_within(got, wanted[part], size, lane, exactly ? 0 : ulps))
            fail_msg("%s_%s(%a, %a...) has %a, not %La", scalar_ops[op].name, lane_table[lane].name,
                     get_real(&block.in[0], lane, index), get_real(&block.in[1], lane, index), got,
                     wanted[part]);
    }
}

/* Alone, and in the middle of a block of ordinary numbers. */
static void check_case(const Case *row, Lane lane, bool exactly)
{
    for (int place = 0; place < 100; place += 37) {
        for (int plane = 0; plane < 4; plane++) {
            for (int i = 0; i < 128; i++)
                set_real(&block.in[plane], lane, i, i == place ? row->in[plane] : 0.5);
            if (get_real(&block.in[plane], lane, place) != row->in[plane] && !isnan(row->in[plane]))
                return;
        }
        for (Isa isa = 0; isa <= isa_current(); isa++) {
            run_kernel(isa, row->op, lane, &block, place == 0 ? 1 : 100);
            check(row->op, lane, place, (long double[]){row->out[0], row->out[1]}, exactly);
        }
    }
}

static void check_cases(const Case *rows, int count, bool exactly)
{
    for (const Case *row = rows; row < rows + count; row++) {
        check_case(row, row->lane, exactly);
        check_case(row, row->lane == LANE_F64 ? LANE_F32 : LANE_C64, exactly);
    }
}

static void agrees_with_mpmath(void **)
{
    check_cases(rounded_cases, COUNT_OF(rounded_cases), false);
}

static void meets_special_values(void **)
{
    check_cases(exact_cases, COUNT_OF(exact_cases), true);
}

static void polygammas_have_their_known_values(void **)
{
    double euler = 0.5772156649015329;
    assert_true(fabs(digamma_f64(1) + euler) < 1e-15);
    assert_true(fabs(digamma_f64(-0.5) - (2 - euler - 2 * MATH_LN2)) < 2e-15);
    assert_true(fabs(trigamma_f64(1) - PI * PI / 6) < 1e-15);
    assert_true(fabs(trigamma_f64(-0.5) - (4 + PI * PI / 2)) < 1e-14);
}

static const struct {
    ScalarOp op;
    long double (*of_real)(long double);
    long double complex (*of_complex)(long double complex);
} references[] = {
    {OP_SQRT, sqrtl, csqrtl},
    {OP_EXP, expl, cexpl},
    {OP_LOG, logl, clogl},
    {OP_SIN, sinl, csinl},
    {OP_COS, cosl, ccosl},
    {OP_TAN, tanl, ctanl},
    {OP_ASIN, asinl, casinl},
    {OP_ACOS, acosl, cacosl},
    {OP_ATAN, atanl, catanl},
    {OP_SINH, sinhl, csinhl},
    {OP_COSH, coshl, ccoshl},
    {OP_TANH, tanhl, ctanhl},
    {OP_ASINH, asinhl, casinhl},
    {OP_ACOSH, acoshl, cacoshl},
    {OP_ATANH, atanhl, catanhl},
    {OP_EXP2, exp2l},
    {OP_EXPM1, expm1l},
    {OP_LOG2, log2l},
    {OP_LOG10, log10l},
    {OP_LOG1P, log1pl},
    {OP_ERF, erfl},
    {OP_ERFC, erfcl},
};

/* A quarter of the points lie on the unit circle, and a quarter anywhere in the range. */
static void fill_at_random(Lane lane)
{
    for (int i = 0; i < BLOCK_SIZE; i++) {
        double angle = uniform_of_word_f64(next_bits()) * 2 * PI;
        int spread = i % 4 == 0 ? 0 : i % 4 > 1 ? 5 : is_single(lane) ? 127 : 1023;
        for (int part = 0; part < 2; part++) {
            int exponent = (int)(next_bits() % (2 * spread + 1)) - spread;
            set_real(&block.in[part], lane, i, ldexp(part ? sin(angle) : cos(angle), exponent));
        }
    }
}

static void check_against_reference(int row, Lane lane)
{
    fill_at_random(lane);
    for (Isa isa = 0; isa <= isa_current(); isa++) {
        run_kernel(isa, references[row].op, lane, &block, BLOCK_SIZE);
        for (int i = 0; i < BLOCK_SIZE; i++) {
            long double x = get_real(&block.in[0], lane, i), y = get_real(&block.in[1], lane, i);
            long double complex z = lane_is_complex(lane)
                                        ? references[row].of_complex(__builtin_complex(x, y))
                                        : references[row].of_real(x);
            check(references[row].op, lane, i, (long double[]){creall(z), cimagl(z)}, false);
        }
    }
}

static void agrees_with_long_doubles(void **)
{
    for (int row = 0; row < COUNT_OF(references); row++)
        for (Lane lane = LANE_F32; lane < (references[row].of_complex ? LANE_COUNT : LANE_C64);
             lane++)
            for (int turn = 0; turn < 4; turn++)
                check_against_reference(row, lane);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_mpmath),
        cmocka_unit_test(meets_special_values),
        cmocka_unit_test(polygammas_have_their_known_values),
        cmocka_unit_test(agrees_with_long_doubles),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
