/* Includes the file that LINALG_TEMPLATE names once for each of LAPACK's four types.
 *
 * In it, PARTS is 1 for a real type and 2 for a complex one, BITS is the width of one part, which
 * is a REAL, and LETTER is LAPACK's prefix. TYPED(name) is a name for this type. A type comes after
 * those that it can be widened to, whose functions it calls as AS_COMPLEX(name) and
 * AS_WIDE(name). */

#define LINALG_PASTE_NOW(name, parts, bits) name##_##parts##x##bits
#define LINALG_PASTE(name, parts, bits) LINALG_PASTE_NOW(name, parts, bits)
#define TYPED(name) LINALG_PASTE(name, PARTS, BITS)
#define AS_COMPLEX(name) LINALG_PASTE(name, 2, BITS)
#define AS_WIDE(name) LINALG_PASTE(name, PARTS, 64)

#define BITS 64
#define REAL double
#define INTEGER int64_t
#define EPSILON DBL_EPSILON
#define PARTS 2
#define LETTER z
#include LINALG_TEMPLATE
#undef PARTS
#undef LETTER
#define PARTS 1
#define LETTER d
#include LINALG_TEMPLATE
#undef PARTS
#undef LETTER
#undef BITS
#undef REAL
#undef INTEGER
#undef EPSILON

#define BITS 32
#define REAL float
#define INTEGER int32_t
#define EPSILON FLT_EPSILON
#define PARTS 2
#define LETTER c
#include LINALG_TEMPLATE
#undef PARTS
#undef LETTER
#define PARTS 1
#define LETTER s
#include LINALG_TEMPLATE
#undef PARTS
#undef LETTER
#undef BITS
#undef REAL
#undef INTEGER
#undef EPSILON

/* The four instances of a name, by dtype. */
#define FOR_DTYPE(name, dtype)                                \
    ((dtype) == DTYPE_FLOAT32     ? LINALG_PASTE(name, 1, 32) \
     : (dtype) == DTYPE_FLOAT64   ? LINALG_PASTE(name, 1, 64) \
     : (dtype) == DTYPE_COMPLEX64 ? LINALG_PASTE(name, 2, 32) \
                                  : LINALG_PASTE(name, 2, 64))
