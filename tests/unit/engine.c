/* The engine as a front end sees it, and the machine's short cuts against the full arithmetic. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/cpu/cpu.h"
#include "engine/engine.h"
#include "engine/eval/arithmetic.h"
#include "engine/graph/bare.h"

static bool show_nothing(void *, Value, bool)
{
    return true;
}

static int open_engine(void **state)
{
    *state = engine_new(&(FrontEnd){&cpu_backend, .show = show_nothing});
    return !*state;
}

static int close_engine(void **state)
{
    engine_free(*state);
    return 0;
}

static Script *compile(Engine *engine, const char *text, bool *unfinished)
{
    return engine_compile(engine, &(ScriptText){"test", text, strlen(text), 1}, unfinished);
}

static bool run(Engine *engine, const char *text)
{
    Script *script = compile(engine, text, nullptr);
    bool succeeded = script && engine_run(engine, script);
    script_free(script);
    FILE *nowhere = fopen("/dev/null", "we");
    if (!nowhere)
        abort();
    engine_report(engine, nowhere, false);
    fclose(nowhere);
    return succeeded;
}

static void failure_keeps_variables(void **state)
{
    static const char *const failing[] = {
        "x = x // 0",       "x //= x - 4000",          "x[:] = 7 // (x - 4000)",
        "x[[0, 9999]] = 1", "y, x = 2, x // (x - 10)", "for i in range(3) { x = x // (x - 9) }",
    };
    assert_true(run(*state, "x = arange(5000) + 0; y = 1"));
    for (int index = 0; index < COUNT_OF(failing); index++) {
        assert_false(run(*state, failing[index]));
        assert_true(run(*state, "assert equal(x, arange(5000)) and y == 1"));
    }
}

static void interrupt_stops_loops_and_calls(void **state)
{
    assert_true(run(*state, "x = ones(5000); f(n) = n and f(n - 1) + f(n - 1)"));
    interrupt_requested = true;
    assert_false(run(*state, "while True { }"));
    assert_false(run(*state, "f(100)"));
    assert_false(run(*state, "x *= 2"));
    assert_false(run(*state, "polyval(zeros(2^40), 1)"));
    assert_string_equal(engine_context(*state)->message, "interrupted");
    interrupt_requested = false;
    assert_true(run(*state, "assert sum(x) == 5000"));
}

static void functions_outlive_their_script(void **state)
{
    assert_true(run(*state, "label(n, unit=\"Hz\") = f\"{n} {unit}\""));
    assert_true(run(*state, "assert label(50) == \"50 Hz\""));
}

static void unfinished_text_is_told_from_wrong_text(void **state)
{
    static const char *const unfinished_texts[] = {"f(1,",      "[1\n",     "if x {",
                                                   "def f()\n", "1 + \\\n", "'''a\n"};
    static const char *const wrong_texts[] = {"1 +", "f(1,]", "if x {\n1 +\n", "'a", "(f'{1', }"};
    Context *context = engine_context(*state);
    bool unfinished;
    for (int index = 0; index < COUNT_OF(unfinished_texts); index++) {
        assert_null(compile(*state, unfinished_texts[index], &unfinished));
        assert_true(unfinished && !context->failed);
    }
    for (int index = 0; index < COUNT_OF(wrong_texts); index++) {
        assert_null(compile(*state, wrong_texts[index], &unfinished));
        assert_true(!unfinished && context->failed);
        context->failed = false;
    }
}

static bool same_part(double got, double wanted)
{
    return isnan(wanted) ? isnan(got) : got == wanted && signbit(got) == signbit(wanted);
}

/* Returns whether the short cut served. */
static bool check_short_cut(Context *context, Opcode opcode, Number left, Number right)
{
    static const ScalarOp ops[] = {OP_ADD,         OP_SUB, OP_MUL, OP_DIV, OP_FLOOR_DIVIDE,
                                   OP_REMAINDER,   OP_POW, OP_AND, OP_OR,  OP_SHIFT_LEFT,
                                   OP_SHIFT_RIGHT, OP_EQ,  OP_NE,  OP_LT,  OP_LE,
                                   OP_LT,          OP_LE};
    Value operands[] = {value_number(left), value_number(right)}, got;
    if (!short_cut(opcode, &operands[0], &operands[1], &got))
        return false;
    Number wanted = opcode >= DO_GREATER ? bare_binary(context, ops[opcode], right, left)
                                         : bare_binary(context, ops[opcode], left, right);
    assert_false(context->failed);
    assert_int_equal(got.number.category, wanted.category);
    assert_true(number_is_exact(wanted) ? got.number.integer == wanted.integer
                                        : same_part(got.number.real, wanted.real) &&
                                              same_part(got.number.imag, wanted.imag));
    return true;
}

static void short_cuts_agree_with_full_arithmetic(void **state)
{
    const __int128 integers[] = {0,
                                 1,
                                 2,
                                 -1,
                                 -7,
                                 62,
                                 63,
                                 64,
                                 1LL << 32,
                                 (1LL << 53) + 1,
                                 INT64_MAX,
                                 INT64_MIN,
                                 (__int128)1 << 64};
    const double reals[] = {0.0, -0.0, 2, -1.5, 0x1p53, 1e300, 5e-324, INFINITY, NAN};
    Number numbers[COUNT_OF(integers) + 2 * COUNT_OF(reals) + 1];
    int count = 0;
    numbers[count++] = number_boolean(true);
    for (int index = 0; index < COUNT_OF(integers); index++)
        numbers[count++] = number_integer(integers[index]);
    for (int index = 0; index < COUNT_OF(reals); index++) {
        numbers[count++] = number_float(reals[index]);
        numbers[count++] = number_complex(reals[index], reals[COUNT_OF(reals) - 1 - index]);
    }
    for (Opcode opcode = DO_ADD; opcode < DO_BINARY; opcode++) {
        int served = 0;
        for (int pair = 0; pair < count * count; pair++)
            served += check_short_cut(engine_context(*state), opcode, numbers[pair / count],
                                      numbers[pair % count]);
        assert_true(served > 0);
    }
}

#define ENGINE_TEST(test) cmocka_unit_test_setup_teardown(test, open_engine, close_engine)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(failure_keeps_variables),
        ENGINE_TEST(interrupt_stops_loops_and_calls),
        ENGINE_TEST(functions_outlive_their_script),
        ENGINE_TEST(unfinished_text_is_told_from_wrong_text),
        ENGINE_TEST(short_cuts_agree_with_full_arithmetic),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
