/* The kernels of the boolean and integer lanes. */
#include "engine/cpu/vector/kernels.h"

/* clang-format off */
#define BITWISE_OPS(X) \
    X(AND, bit_and, binary) X(OR, bit_or, binary) X(XOR, bit_xor, binary) X(NOT, bit_not, unary)
#define INTEGER_OPS(X) \
    NUMERIC_OPS(X) X(POW, pow, by_squaring) X(GCD, gcd, binary) \
    X(SHIFT_LEFT, shift_left, binary) X(SHIFT_RIGHT, shift_right, binary)
#define DIVISION_OPS(X) \
    X(FLOOR_DIVIDE, floor_divide, divide) X(REMAINDER, remainder, divide) X(FMOD, fmod, divide)
#define I32_OPS(X) \
    X(WRAP_UINT8, wrap_uint8, unary) X(WRAP_INT8, wrap_int8, unary) \
    X(WRAP_UINT16, wrap_uint16, unary) X(WRAP_INT16, wrap_int16, unary)
#define I64_OPS(X) X(WRAP_UINT32, wrap_uint32, unary)
#define NO_OPS(X)
/* clang-format on */

/* No instruction set divides vectors of integers, but doubles divide those of up to 51 bits
 * exactly: the quotient never rounds as far as the next whole number. */
enum { EXACT_BITS = 51 };

QUICK double exact_floor_divide(double a, double b)
{
    return floor(a / b);
}

QUICK double exact_remainder(double a, double b)
{
    return a - b * floor(a / b);
}

QUICK double exact_fmod(double a, double b)
{
    return a - b * trunc(a / b);
}

/* Conversions of such integers by way of their bits, which vectorise even below AVX-512. */
QUICK double double_of_exact(int64_t x)
{
    return f64_of_bits((uint64_t)x + bits_of_f64(0x1.8p52)) - 0x1.8p52;
}

QUICK uint64_t exact_of_double(double x)
{
    return bits_of_f64(x + 0x1.8p52) - bits_of_f64(0x1.8p52);
}

/* Booleans go as bytes, since the vectoriser does poorly with bool. */
QUICK uint8_t bit_not_byte(uint8_t x)
{
    return x ^ 1;
}

#define T uint8_t
#define R(name) MATH_PASTE(name, _byte)
#include "engine/math/bitwise_template.h"

#include "engine/cpu/vector/integer_kernels_template.h"

#define T int32_t
#define R(name) MATH_PASTE(name, _i32)
#define OWN_OPS I32_OPS
#include "engine/cpu/vector/integer_kernels_template.h"

#define T int64_t
#define R(name) MATH_PASTE(name, _i64)
#define OWN_OPS I64_OPS
#include "engine/cpu/vector/integer_kernels_template.h"

#define T uint64_t
#define R(name) MATH_PASTE(name, _u64)
#define OWN_OPS NO_OPS
#include "engine/cpu/vector/integer_kernels_template.h"

Kernel *ISA_NAME(find_integer_kernel)(ScalarOp op, Lane lane)
{
    switch (lane) {
    case LANE_BOOL: return find_byte(op);
    case LANE_I32: return find_i32(op);
    case LANE_I64: return find_i64(op);
    default: return find_u64(op);
    }
}
