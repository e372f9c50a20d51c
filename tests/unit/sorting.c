/* The sorting kernels of each instruction set, and the SORT routine, against qsort. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/cpu/indexing/indexing.h"
#include "engine/cpu/indexing/sort.h"

enum { LONGEST = 70001, PATTERNS = 7 };

static uint64_t random_word(void)
{
    return (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();
}

static int64_t patterned(int pattern, int64_t index, int64_t count)
{
    switch (pattern) {
    case 0: return index;
    case 1: return -index;
    case 2: return index < count / 2 ? index : count - index;
    case 3: return (int64_t)(random_word() % 3);
    case 4: return (int64_t[]){INT64_MIN, INT64_MAX, INT32_MIN, INT32_MAX}[random_word() % 4];
    case 5: return INT64_MIN;
    default: return (int64_t)random_word();
    }
}

static int compare_integers(const void *one, const void *other)
{
    return (*(const int64_t *)one > *(const int64_t *)other) -
           (*(const int64_t *)one < *(const int64_t *)other);
}

/* Sorts a stretch, and then all the keys, to see that none was lost. */
static void check_kernel(const KeyKernels *kernels, Dtype dtype, int pattern, int64_t count)
{
    static int64_t expected[LONGEST];
    size_t size = (size_t)dtype_size(dtype);
    void *keys = malloc((size_t)count * size);
    assert_non_null(keys);
    for (int64_t index = 0; index < count; index++) {
        int64_t key = patterned(pattern, index, count);
        expected[index] = dtype == DTYPE_INT32 ? (int32_t)key : key;
        memcpy((char *)keys + (size_t)index * size, &key, size);
    }
    qsort(expected, (size_t)count, sizeof *expected, compare_integers);
    int64_t begin = lrand48() % count, end = begin + 1 + lrand48() % least_of(count - begin, 50);
    for (int turn = 0; turn < 2; turn++, begin = 0, end = count) {
        kernels->sort(keys, count, begin, end, false);
        for (int64_t index = begin; index < end; index++)
            if (memcmp((char *)keys + (size_t)index * size, &expected[index], size) != 0)
                fail_msg("%s, pattern %d, key %ld of %ld", dtype_name(dtype), pattern, index,
                         count);
    }
    free(keys);
}

static void check_kernels(const KeyKernels *narrow, const KeyKernels *wide)
{
    for (int64_t count = 1; count <= LONGEST; count += count < 300 ? 1 : count) {
        for (int pattern = 0; pattern < PATTERNS; pattern++) {
            check_kernel(narrow, DTYPE_INT32, pattern, count);
            check_kernel(wide, DTYPE_INT64, pattern, count);
        }
    }
}

static void every_instruction_set_sorts(void **)
{
    check_kernels(&keys_32_baseline, &keys_64_baseline);
#ifdef __x86_64__
    if (isa_current() >= ISA_AVX2)
        check_kernels(&keys_32_avx2, &keys_64_avx2);
    if (isa_current() >= ISA_AVX512)
        check_kernels(&keys_32_avx512, &keys_64_avx512);
#endif
}

typedef struct Ranked {
    double value;
    int64_t index;
} Ranked;

static int compare_ranked(const void *first, const void *second, void *descending)
{
    const Ranked *one = first, *other = second;
    int order = isnan(one->value) || isnan(other->value)
                    ? !isnan(other->value) - !isnan(one->value)
                    : (one->value > other->value) - (one->value < other->value);
    return order ? (*(bool *)descending ? -order : order)
                 : compare_integers(&one->index, &other->index);
}

/* Values that differ in their last bits alone, among others that span the whole range. */
static double awkward_value(void)
{
    static const double special[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 5e-324, -1e308};
    if (lrand48() % 16 == 0)
        return special[lrand48() % COUNT_OF(special)];
    return lrand48() % 2 ? 1 + (double)(lrand48() % 3000) * 0x1p-52 : drand48() * 2;
}

static Tensor *vector_of(Context *context, Dtype dtype, int64_t count)
{
    Buffer *buffer = buffer_allocate(context, (size_t)(count * dtype_size(dtype)));
    Tensor *tensor = tensor_wrap(context, buffer, dtype, 1, &count);
    buffer_release(buffer);
    return tensor;
}

static void check_routine(int threads, int64_t length, SortOptions options, int64_t wanted)
{
    static Ranked expected[LONGEST];
    Context context = context_new(nullptr, nullptr);
    context.threads = threads;
    Tensor *source = vector_of(&context, DTYPE_FLOAT64, length);
    Tensor *target = vector_of(&context, options.indices ? DTYPE_INT64 : DTYPE_FLOAT64, wanted);
    for (int64_t index = 0; index < length; index++)
        expected[index] = (Ranked){((double *)tensor_data(source))[index] = awkward_value(), index};
    qsort_r(expected, (size_t)length, sizeof *expected, compare_ranked, &options.descending);

    assert_true(
        cpu_sort(&context, &(RoutineCall){ROUTINE_SORT, DEVICE_CPU, {source}, {target}, &options}));
    for (int64_t place = 0; place < wanted; place++) {
        Ranked right = expected[options.first + place];
        double value = ((double *)tensor_data(target))[place];
        if (options.indices)
            assert_int_equal(((int64_t *)tensor_data(target))[place], right.index);
        else
            assert_true(value == right.value || (isnan(value) && isnan(right.value)));
    }
    tensor_free(source);
    tensor_free(target);
}

static void stretches_are_stable_on_any_number_of_threads(void **)
{
    static const int64_t lengths[] = {1, 2, 9, 130, 1000, LONGEST};
    for (int kind = 0; kind < 4 * COUNT_OF(lengths); kind++) {
        int64_t length = lengths[kind / 4];
        SortOptions options = {.descending = kind & 1, .indices = kind & 2};
        check_routine(1 + kind % 3, length, options, length);
        check_routine(3, length, options, 1 + length / 100);
        check_routine(2, length, options, least_of(length, 7));
        options.first = length / 2;
        check_routine(1, length, options, 1 + length / 50);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_sorts),
        cmocka_unit_test(stretches_are_stable_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
