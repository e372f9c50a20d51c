/* Includes the file that MATH_TEMPLATE names twice: for doubles, then for floats.
 *
 * In it, T is the real type and Z the complex one. R(name) and C(name) add the real and the complex
 * lane's suffix, LIBM(name) is the C library's function, and BY_WIDTH picks a constant. */

#define T double
#define Z C128
#define T_BITS uint64_t
#define R(name) MATH_PASTE(name, _f64)
#define C(name) MATH_PASTE(name, _c128)
#define LIBM(name) name
#define T_OF_BITS f64_of_bits
#define WIDTH 64
#define BY_WIDTH(single, twice) (twice)
#include MATH_TEMPLATE
#undef T
#undef Z
#undef T_BITS
#undef R
#undef C
#undef LIBM
#undef T_OF_BITS
#undef WIDTH
#undef BY_WIDTH

#define T float
#define Z C64
#define T_BITS uint32_t
#define R(name) MATH_PASTE(name, _f32)
#define C(name) MATH_PASTE(name, _c64)
#define LIBM(name) name##f
#define T_OF_BITS f32_of_bits
#define WIDTH 32
#define BY_WIDTH(single, twice) (single)
#include MATH_TEMPLATE
#undef T
#undef Z
#undef T_BITS
#undef R
#undef C
#undef LIBM
#undef T_OF_BITS
#undef WIDTH
#undef BY_WIDTH

#undef MATH_TEMPLATE
