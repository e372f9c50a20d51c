/* What every kernel promises, the integer and converting ones, and the random ones. */
#include "kernel_support.h"

static Block block, single;

/* Raw bits, small whole numbers and ordinary numbers, mixed, so that blocks take every path. */
static void fill_plane(Plane *plane, Lane lane)
{
    static const double special[] = {0, -0.0, 1, -1, 2, -3, 7, INFINITY, NAN};
    for (int i = 0; i < BLOCK_SIZE; i++) {
        uint64_t bits = next_bits(), kind = next_bits() % 4;
        if (lane == LANE_BOOL)
            plane->bytes[i] = bits & 1;
        else if (lane == LANE_I32 || (is_single(lane) && kind == 0))
            plane->i32[i] = (int32_t)bits >> (lane == LANE_I32 ? kind * 10 : 0);
        else if (lane < LANE_F32 || kind == 0)
            plane->i64[i] = (int64_t)bits >> kind * 20;
        else
            set_real(plane, lane, i,
                     kind == 1 ? special[bits % COUNT_OF(special)]
                               : 6 * uniform_of_word_f64(bits) - 3);
    }
}

static Lane input_lane(ScalarOp op, Lane lane, int input)
{
    Form form = scalar_ops[op].form;
    return form == FORM_RANDOM ? LANE_I64 : form == FORM_SELECT && input == 0 ? LANE_BOOL : lane;
}

static bool is_same(const Plane *a, int i, const Plane *b, int j, Lane lane)
{
    size_t size = (size_t)lane_table[lane].plane_size;
    return memcmp(a->bytes + i * size, b->bytes + j * size, size) == 0 ||
           (lane >= LANE_F32 && isnan(get_real(a, lane, i)) && isnan(get_real(b, lane, j)));
}

static void check_alone(Isa isa, ScalarOp op, Lane lane)
{
    Lane result = scalar_op_result(op, lane);
    run_kernel(isa, op, lane, &block, BLOCK_SIZE);
    for (int i = 0; i < BLOCK_SIZE; i++) {
        for (int input = 0; input < 4; input++) {
            size_t size = (size_t)lane_table[input_lane(op, lane, input)].plane_size;
            memcpy(single.in[input].bytes, block.in[input].bytes + i * size, size);
        }
        run_kernel(isa, op, lane, &single, 1);
        for (int part = 0; part <= lane_is_complex(result); part++)
            if (!is_same(&block.out[part], i, &single.out[part], 0, result))
                fail_msg("%s_%s differs at %d", scalar_ops[op].name, lane_table[lane].name, i);
    }
}

static void no_result_depends_on_its_neighbours(void **)
{
    for (ScalarOp op = 0; op < OP_COUNT; op++) {
        for (Lane lane = 0; lane < LANE_COUNT; lane++) {
            if (!scalar_op_has_lane(op, lane))
                continue;
            for (int input = 0; input < 4; input++)
                fill_plane(&block.in[input], input_lane(op, lane, input));
            for (Isa isa = 0; isa <= isa_current(); isa++)
                check_alone(isa, op, lane);
        }
    }
}

static int64_t get_integer(const Plane *plane, Lane lane, int index)
{
    return lane == LANE_I32 ? plane->i32[index] : plane->i64[index];
}

static void set_integer(Plane *plane, Lane lane, int index, int64_t value)
{
    if (lane == LANE_I32)
        plane->i32[index] = (int32_t)value;
    else
        plane->i64[index] = value;
}

static void integers_follow_pytorch(void **)
{
    static const struct {
        ScalarOp op;
        Lane lane;
        int64_t a, b, wanted;
    } rows[] = {
        {OP_ADD, LANE_I32, INT32_MAX, 1, INT32_MIN},
        {OP_ABS, LANE_I64, INT64_MIN, 0, INT64_MIN},
        {OP_SIGN, LANE_U64, -1, 0, 1},
        {OP_MAXIMUM, LANE_U64, -1, 1, -1},
        {OP_FLOOR_DIVIDE, LANE_I32, INT32_MIN, -1, INT32_MIN},
        {OP_FLOOR_DIVIDE, LANE_I64, INT64_MIN, -1, INT64_MIN},
        {OP_FLOOR_DIVIDE, LANE_I64, -7, 2, -4},
        {OP_FLOOR_DIVIDE, LANE_I32, 7, 0, 0},
        {OP_FLOOR_DIVIDE, LANE_U64, -2, -1, 0},
        {OP_REMAINDER, LANE_I64, INT64_MIN, -1, 0},
        {OP_REMAINDER, LANE_I32, 7, -2, -1},
        {OP_FMOD, LANE_I32, -7, 2, -1},
        {OP_POW, LANE_I64, 99999999, 2, 9999999800000001},
        {OP_POW, LANE_I32, 3, 21, 1870418611},
        {OP_POW, LANE_I32, 2, -1, 0},
        {OP_GCD, LANE_I64, -12, -18, 6},
        {OP_SHIFT_LEFT, LANE_I32, 1, 32, 0},
        {OP_SHIFT_LEFT, LANE_I64, 1, -1, 0},
        {OP_SHIFT_RIGHT, LANE_I32, -8, 40, -1},
        {OP_SHIFT_RIGHT, LANE_U64, -8, 64, 0},
        {OP_WRAP_INT8, LANE_I32, 200, 0, -56},
        {OP_WRAP_UINT32, LANE_I64, -1, 0, UINT32_MAX},
    };
    for (int row = 0; row < COUNT_OF(rows); row++) {
        set_integer(&single.in[0], rows[row].lane, 0, rows[row].a);
        set_integer(&single.in[1], rows[row].lane, 0, rows[row].b);
        for (Isa isa = 0; isa <= isa_current(); isa++) {
            run_kernel(isa, rows[row].op, rows[row].lane, &single, 1);
            assert_int_equal(get_integer(single.out, rows[row].lane, 0), rows[row].wanted);
        }
    }
}

static void check_division(Isa isa, Lane lane)
{
    run_kernel(isa, OP_FLOOR_DIVIDE, lane, &block, BLOCK_SIZE);
    Plane quotients = block.out[0];
    run_kernel(isa, OP_REMAINDER, lane, &block, BLOCK_SIZE);
    for (int i = 0; i < BLOCK_SIZE; i++) {
        __int128 b = get_integer(&block.in[1], lane, i), rest = get_integer(block.out, lane, i);
        assert_true(get_integer(&quotients, lane, i) * b + rest == get_integer(block.in, lane, i));
        assert_true(b > 0 ? rest >= 0 && rest < b : rest <= 0 && rest > b);
    }
}

/* Numbers of every width, so on both sides of where the kernels give up on doubles. */
static void integer_division_is_exact(void **)
{
    for (int shift = 1; shift < 63; shift++) {
        Lane lane = shift < 32 || shift % 2 ? LANE_I64 : LANE_I32;
        for (int i = 0; i < BLOCK_SIZE; i++) {
            int64_t divisor = (int64_t)next_bits() >> (shift + i % (64 - shift));
            set_integer(&block.in[0], lane, i, (int64_t)next_bits() >> shift);
            set_integer(&block.in[1], lane, i, divisor ? divisor : 1);
        }
        for (Isa isa = 0; isa <= isa_current(); isa++)
            check_division(isa, lane);
    }
}

static void floats_saturate_as_integers(void **)
{
    static const double values[] = {NAN, -1.9, 0x1p31, -0x1p40, 0x1p63, INFINITY};
    static const int32_t as_i32[] = {0, -1, INT32_MAX, INT32_MIN, INT32_MAX, INT32_MAX};
    static const int64_t as_i64[] = {0, -1, 1LL << 31, -(1LL << 40), INT64_MAX, INT64_MAX};
    static const uint64_t as_u64[] = {0, 0, 1ULL << 31, 0, 1ULL << 63, UINT64_MAX};
    for (Lane lane = LANE_F32; lane <= LANE_F64; lane++) {
        for (int i = 0; i < COUNT_OF(values); i++)
            set_real(block.in, lane, i, values[i]);
        for (Isa isa = 0; isa <= isa_current(); isa++) {
            run_kernel(isa, OP_TO_I32, lane, &block, COUNT_OF(values));
            assert_memory_equal(block.out, as_i32, sizeof as_i32);
            run_kernel(isa, OP_TO_I64, lane, &block, COUNT_OF(values));
            assert_memory_equal(block.out, as_i64, sizeof as_i64);
            run_kernel(isa, OP_TO_U64, lane, &block, COUNT_OF(values));
            assert_memory_equal(block.out, as_u64, sizeof as_u64);
        }
    }
}

static void philox_gives_the_known_answers_of_random123(void **)
{
    static const struct {
        Bits128 counter;
        uint64_t key;
        Bits128 wanted;
    } rows[] = {
        {{0, 0}, 0, {0xe169c58d6627e8d5, 0x9b00dbd8bc57ac4c}},
        {{UINT64_MAX, UINT64_MAX}, UINT64_MAX, {0x41c83b0e408f276d, 0x6d5451fda20bc7c6}},
        {{0x85a308d3243f6a88, 0x0370734413198a2e},
         0x299f31d0a4093822,
         {0x94fdccebd16cfe09, 0x24126ea15001e420}},
    };
    for (int row = 0; row < COUNT_OF(rows); row++) {
        Bits128 bits = philox(rows[row].counter, rows[row].key);
        assert_memory_equal(&bits, &rows[row].wanted, sizeof bits);
    }
}

static void ask_for_run(int64_t first, int64_t step)
{
    for (int i = 0; i < BLOCK_SIZE; i++) {
        block.in[0].i64[i] = first + i * step;
        block.in[1].i64[i] = -77;
    }
}

/* Backwards, the indices are no run, so each number is made alone. The counter crosses 2^32. */
static void check_run(Isa isa, ScalarOp op, Lane lane, int count)
{
    int64_t first = ((int64_t)1 << 34) - count;
    ask_for_run(first + count - 1, -1);
    run_kernel(isa, op, lane, &block, BLOCK_SIZE);
    memcpy(single.out, block.out, sizeof block.out);
    ask_for_run(first, 1);
    run_kernel(isa, op, lane, &block, count);
    for (int i = 0; i < count; i++)
        for (int part = 0; part <= lane_is_complex(lane); part++)
            assert_true(is_same(&block.out[part], i, &single.out[part], count - 1 - i, lane));
}

static void a_run_is_the_numbers_one_by_one(void **)
{
    for (ScalarOp op = OP_RANDOM_BITS; op <= OP_NORMAL; op++)
        for (Lane lane = 0; lane < LANE_COUNT; lane++)
            for (int count = BLOCK_SIZE; count > 0 && scalar_op_has_lane(op, lane); count -= 73)
                for (Isa isa = 0; isa <= isa_current(); isa++)
                    check_run(isa, op, lane, count);
}

/* The first four moments, and the product of neighbours, to five standard errors or better. */
static void check_moments(ScalarOp op, Lane lane, int part, const double wanted[5])
{
    enum { BLOCKS = 1000 };
    double means[5] = {};
    for (int64_t turn = 0; turn < BLOCKS; turn++) {
        ask_for_run(turn * BLOCK_SIZE, 1);
        run_kernel(isa_current(), op, lane, &block, BLOCK_SIZE);
        for (int i = 0; i < BLOCK_SIZE; i++) {
            double x = get_real(&block.out[part], lane, i);
            double other = lane_is_complex(lane) ? get_real(&block.out[!part], lane, i)
                                                 : get_real(block.out, lane, i ^ 1);
            double terms[] = {x, x * x, x * other, x * x * x / 2, x * x * x * x / 6};
            for (int k = 0; k < 5; k++)
                means[k] += terms[k] / (BLOCKS * BLOCK_SIZE);
        }
    }
    for (int k = 0; k < 5; k++)
        assert_true(fabs(means[k] - wanted[k]) < (op == OP_UNIFORM ? 0.002 : 0.01));
}

static void random_numbers_have_their_distributions(void **)
{
    for (Lane lane = LANE_F32; lane <= LANE_F64; lane++) {
        check_moments(OP_UNIFORM, lane, 0, (double[]){0.5, 1.0 / 3, 0.25, 0.125, 1.0 / 30});
        check_moments(OP_NORMAL, lane, 0, (double[]){0, 1, 0, 0, 0.5});
    }
    for (Lane lane = LANE_C64; lane <= LANE_C128; lane++)
        for (int part = 0; part < 2; part++)
            check_moments(OP_NORMAL, lane, part, (double[]){0, 0.5, 0, 0, 0.125});
}

static void extreme_words_give_numbers_in_range(void **)
{
    assert_true(uniform_of_word_f32(UINT32_MAX) < 1 && uniform_of_word_f64(UINT64_MAX) < 1);
    for (int64_t word = -1; word <= 0; word++) {
        assert_true(is_finite_c64(normals_of_words_f32((uint32_t)word, (uint32_t)word, 1)));
        assert_true(is_finite_c128(normals_of_words_f64((uint64_t)word, (uint64_t)word, 1)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_result_depends_on_its_neighbours),
        cmocka_unit_test(integers_follow_pytorch),
        cmocka_unit_test(integer_division_is_exact),
        cmocka_unit_test(floats_saturate_as_integers),
        cmocka_unit_test(philox_gives_the_known_answers_of_random123),
        cmocka_unit_test(a_run_is_the_numbers_one_by_one),
        cmocka_unit_test(random_numbers_have_their_distributions),
        cmocka_unit_test(extreme_words_give_numbers_in_range),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
