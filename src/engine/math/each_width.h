/* Includes the file that MATH_TEMPLATE names twice: for doubles, then for floats.
 *
 * In it, T is the real type, Z the complex one, PAIR two Ts that stand for their sum, and BITS the
 * unsigned integer as wide as T. R(name) and C(name) add the real and the complex lane's suffix,
 * LIBM(name) is the C library's function, and BY_WIDTH picks one of two things. */

#define T BY_WIDTH(float, double)
#define Z BY_WIDTH(C64, C128)
#define PAIR BY_WIDTH(Pair32, Pair64)
#define BITS BY_WIDTH(uint32_t, uint64_t)
#define R(name) MATH_PASTE(name, BY_WIDTH(_f32, _f64))
#define C(name) MATH_PASTE(name, BY_WIDTH(_c64, _c128))
#define LIBM(name) BY_WIDTH(name##f, name)
#define OF_BITS BY_WIDTH(f32_of_bits, f64_of_bits)

#define WIDTH BY_WIDTH(32, 64)
#define FRACTION_BITS BY_WIDTH(23, 52)
#define EXPONENT_BIAS BY_WIDTH(127, 1023)
#define SIGN_BIT ((BITS)1 << (WIDTH - 1))
#define EXPONENT_FIELD (SIGN_BIT - ((BITS)1 << FRACTION_BITS))
#define LEAST_NORMAL BY_WIDTH(0x1p-126f, 0x1p-1022)
/* A few of these can be added, and its reciprocal is normal. */
#define NEARLY_HUGE BY_WIDTH(0x1p124f, 0x1p1020)
/* Adding it rounds to a whole number, and leaves that number in the last bits of the sum. */
#define ROUNDER BY_WIDTH(0x1.8p23f, 0x1.8p52)
/* What rounding to T takes from one of portable.h's constants. */
#define LOW_PART(constant) ((T)(constant - (double)(T)constant + constant##_LOW))

#define BY_WIDTH(narrow, wide) wide
#include MATH_TEMPLATE
#undef BY_WIDTH
#define BY_WIDTH(narrow, wide) narrow
#include MATH_TEMPLATE
#undef BY_WIDTH

#undef T
#undef Z
#undef PAIR
#undef BITS
#undef R
#undef C
#undef LIBM
#undef OF_BITS
#undef WIDTH
#undef FRACTION_BITS
#undef EXPONENT_BIAS
#undef SIGN_BIT
#undef EXPONENT_FIELD
#undef LEAST_NORMAL
#undef NEARLY_HUGE
#undef ROUNDER
#undef LOW_PART
#undef MATH_TEMPLATE
