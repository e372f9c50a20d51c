/* Expected texts are Python's repr, and NumPy's for the narrower floats. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/core/number_text.h"
#include "engine/io/scan.h"

static void assert_text(Number number, Dtype dtype, int precision, const char *expected)
{
    char text[NUMBER_TEXT_SIZE];
    number_format(text, dtype == DTYPE_NONE ? number : number_cast(dtype, number), dtype,
                  precision);
    assert_string_equal(text, expected);
}

static void formats_as_python_does(void **)
{
    assert_text(number_integer((__int128)((unsigned __int128)1 << 127)), DTYPE_NONE, 0,
                "-170141183460469231731687303715884105728");
    assert_text(number_integer(100000000), DTYPE_INT64, 3, "100000000");
    assert_text(number_float(0.1 + 0.2), DTYPE_FLOAT64, 0, "0.30000000000000004");
    assert_text(number_float(1e-4), DTYPE_FLOAT64, 0, "0.0001");
    assert_text(number_float(9.9e-5), DTYPE_FLOAT64, 0, "9.9e-05");
    assert_text(number_float(1e16), DTYPE_FLOAT64, 0, "1e+16");
    assert_text(number_float(-1234.5), DTYPE_FLOAT64, 3, "-1.23e+03");
    assert_text(number_float(123456789012.0), DTYPE_FLOAT32, 0, "123456790000");
    assert_text(number_float(65504), DTYPE_FLOAT16, 0, "65500");
    assert_text(number_float(0x1p-24), DTYPE_FLOAT16, 0, "6e-08");
    assert_text(number_complex(-0.0, 1), DTYPE_COMPLEX64, 0, "-0+1j");
    assert_text(number_complex(NAN, -INFINITY), DTYPE_COMPLEX32, 0, "nan-infj");
}

static void every_half_reads_back(void **)
{
    for (Dtype dtype = DTYPE_FLOAT16; dtype <= DTYPE_BFLOAT16; dtype++) {
        for (uint16_t bits = 0, back; isfinite(number_read(dtype, &bits).real); bits++) {
            char text[NUMBER_TEXT_SIZE];
            number_format(text, number_read(dtype, &bits), dtype, 0);
            number_write(dtype, &back, number_float(strtod(text, nullptr)));
            assert_int_equal(back, bits);
        }
    }
}

/* The short ways, in and out, against the C library, on both sides of their limits. */
static void decimals_agree_with_strtod(void **)
{
    unsigned short seed[3] = {1, 2, 3};
    for (int round = 0; round < 100000; round++) {
        char text[64] = "", back[NUMBER_TEXT_SIZE];
        int length = snprintf(text, sizeof text, "%.*f", round % 11,
                              (erand48(seed) - 0.5) * pow(10, round % 13 - 2));
        double expected = strtod(text, nullptr);
        Number number;
        assert_ptr_equal(scan_real(text, text + sizeof text, false, &number), text + length);
        double real = number_real(number);
        assert_memory_equal(&real, &expected, sizeof real);
        char *end = number_format(back, number_float(real), DTYPE_FLOAT64, 0);
        assert_true(strtod(back, nullptr) == expected);
        assert_true(end - back <= length || fabs(real) < 1e-4);
    }
}

static void parses_whole_numbers_only(void **)
{
    static const char *const valid[][2] = {{"-3", "-3"},    {"+1e-3", "0.001"}, {"1_000", "1000"},
                                           {"0x1f", "31"},  {"2i", "2j"},       {"1-2j", "1-2j"},
                                           {"1e999", "inf"}};
    static const char *const invalid[] = {"",    "-",   "j",     "1e",   "--1",
                                          "1+j", "1+2", "1.npy", "info", "_1"};
    Number number;
    for (int index = 0; index < COUNT_OF(valid); index++) {
        assert_true(number_parse(valid[index][0], strchr(valid[index][0], '\0'), &number));
        assert_text(number, DTYPE_NONE, 0, valid[index][1]);
    }
    for (int index = 0; index < COUNT_OF(invalid); index++)
        assert_false(number_parse(invalid[index], strchr(invalid[index], '\0'), &number));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_as_python_does),
        cmocka_unit_test(every_half_reads_back),
        cmocka_unit_test(decimals_agree_with_strtod),
        cmocka_unit_test(parses_whole_numbers_only),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
