/* Template: the loops and kernels that every real lane has. T is its type, and R(name) adds its
 * suffix.
 *
 * A vector of booleans is longer than a group, so loops that meet them keep to the count. */

QUICK void R(unary)(KERNEL_PARAMETERS, T (*function)(T))
{
    const T *x = INPUT(0);
    T *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < padded(count, sizeof(T)); i++)
        out[i] = function(x[i]);
}

QUICK void R(binary)(KERNEL_PARAMETERS, T (*function)(T, T))
{
    const T *a = INPUT(0), *b = INPUT(1);
    T *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < padded(count, sizeof(T)); i++)
        out[i] = function(a[i], b[i]);
}

QUICK void R(arithmetic)(KERNEL_PARAMETERS, T (*function)(T, T))
{
    const T *a = INPUT(0), *b = INPUT(1);
    T *out = OUTPUT(0), *end = out + count;
    int64_t a_step = ADVANCE(0), b_step = ADVANCE(1);
    do {
#pragma omp simd
        for (int i = 0; i < LINE_LENGTH; i++)
            out[i] = function(a[i], b[i]);
        a += a_step, b += b_step, out += LINE_LENGTH;
    } while (out < end);
}

/* Loops that meet booleans take several lines at once, so a still input is read as one number. */
QUICK void R(compare_as)(KERNEL_PARAMETERS, bool (*function)(T, T), int still)
{
    const T *a = INPUT(0), *b = INPUT(1), first_a = *a, first_b = *b;
    uint8_t *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = function(still & 1 ? first_a : a[i], still & 2 ? first_b : b[i]);
}

QUICK void R(compare)(KERNEL_PARAMETERS, bool (*function)(T, T))
{
    switch (wiring->still) {
    case 1: R(compare_as)(KERNEL_ARGUMENTS, function, 1); break;
    case 2: R(compare_as)(KERNEL_ARGUMENTS, function, 2); break;
    default: R(compare_as)(KERNEL_ARGUMENTS, function, 0);
    }
}

QUICK void R(choose_as)(KERNEL_PARAMETERS, T (*function)(bool, T, T), int still)
{
    const uint8_t *condition = INPUT(0);
    const T *a = INPUT(1), *b = INPUT(2), first_a = *a, first_b = *b;
    T *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = function(condition[i], still & 2 ? first_a : a[i], still & 4 ? first_b : b[i]);
}

QUICK void R(choose)(KERNEL_PARAMETERS, T (*function)(bool, T, T))
{
    switch (wiring->still) {
    case 2: R(choose_as)(KERNEL_ARGUMENTS, function, 2); break;
    case 4: R(choose_as)(KERNEL_ARGUMENTS, function, 4); break;
    case 2 | 4: R(choose_as)(KERNEL_ARGUMENTS, function, 2 | 4); break;
    default: R(choose_as)(KERNEL_ARGUMENTS, function, 0);
    }
}

QUICK void R(into_bool)(KERNEL_PARAMETERS, bool (*function)(T))
{
    const T *x = INPUT(0);
    uint8_t *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = function(x[i]);
}

QUICK void R(into_i32)(KERNEL_PARAMETERS, int32_t (*function)(T))
{
    const T *x = INPUT(0);
    int32_t *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = function(x[i]);
}

QUICK void R(into_i64)(KERNEL_PARAMETERS, int64_t (*function)(T))
{
    const T *x = INPUT(0);
    int64_t *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = function(x[i]);
}

QUICK void R(into_u64)(KERNEL_PARAMETERS, uint64_t (*function)(T))
{
    const T *x = INPUT(0);
    uint64_t *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = function(x[i]);
}

QUICK void R(into_f32)(KERNEL_PARAMETERS, float (*function)(T))
{
    const T *x = INPUT(0);
    float *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = function(x[i]);
}

QUICK void R(into_f64)(KERNEL_PARAMETERS, double (*function)(T))
{
    const T *x = INPUT(0);
    double *out = OUTPUT(0);
    INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = function(x[i]);
}

/* clang-format off */
#define COMMON_OPS(X) \
    X(EQ, eq, compare) X(NE, ne, compare) X(LT, lt, compare) X(LE, le, compare) \
    X(WHERE, where, choose) X(TO_BOOL, to_bool, into_bool) \
    X(TO_I32, to_i32, into_i32) X(TO_I64, to_i64, into_i64) X(TO_U64, to_u64, into_u64) \
    X(TO_F32, to_f32, into_f32) X(TO_F64, to_f64, into_f64)
#define NUMERIC_OPS(X) \
    X(ADD, add, arithmetic) X(SUB, sub, arithmetic) X(MUL, mul, arithmetic) \
    X(NEG, neg, unary) X(ABS, abs, unary) X(SIGN, sign, unary) \
    X(MAXIMUM, maximum, arithmetic) X(MINIMUM, minimum, arithmetic)
/* clang-format on */
