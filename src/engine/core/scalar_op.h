/* The scalar primitives: everything that a fused program can do to one element.
 *
 * A kernel computes in a few lanes only, whatever the dtypes in memory. Each op below exists, for
 * each lane in its last column, as a function of math/ named NAME_LANE: sqrt_f32, mul_c128. */
#pragma once

#include "engine/core/dtype.h"

/* The suffixes are bool, i32, i64, u64, f32, f64, c64 and c128. A boolean is a byte, 0 or 1. */
typedef enum Lane {
    LANE_BOOL,
    LANE_I32,
    LANE_I64,
    LANE_U64,
    LANE_F32,
    LANE_F64,
    LANE_C64,  /* two planes of f32 */
    LANE_C128, /* two planes of f64 */
    LANE_COUNT,
} Lane;

/* What an op takes and gives, where T is its lane. A complex T is two arguments or results. */
typedef enum Form {
    FORM_UNARY,   /* T -> T */
    FORM_BINARY,  /* T, T -> T */
    FORM_COMPARE, /* T, T -> bool */
    FORM_SELECT,  /* bool, T, T -> T */
    FORM_CONVERT, /* T -> the lane in its name; floats truncate and saturate, nan gives 0 */
    FORM_CIS,     /* T -> complex T */
    FORM_POLAR,   /* T, T -> complex T */
    FORM_RANDOM,  /* i64 index, i64 key -> T: the index'th number of the key's stream */
} Form;

/* Lanes are B: bool, I: i32 i64 u64, F: f32 f64, C: c64 c128. Where complex is missing but has a
 * meaning (add, abs, where...), the op splits into real ones before it reaches a kernel.
 * Integer ops wrap and are total: division by zero and negative powers give 0, and programs check
 * for them separately. The cost is in rough multiples of an addition. */
/* clang-format off */
#define SCALAR_OPS(X)                                 \
    X(ADD,          add,          BINARY,   1, IF)    \
    X(SUB,          sub,          BINARY,   1, IF)    \
    X(MUL,          mul,          BINARY,   1, IFC)   \
    X(DIV,          div,          BINARY,   3, FC)    \
    X(FLOOR_DIVIDE, floor_divide, BINARY,  12, IF)    \
    X(REMAINDER,    remainder,    BINARY,  12, IF)    \
    X(FMOD,         fmod,         BINARY,  12, IF)    \
    X(POW,          pow,          BINARY,  40, IFC)   \
    X(NEG,          neg,          UNARY,    1, IF)    \
    X(ABS,          abs,          UNARY,    1, IF)    \
    X(SIGN,         sign,         UNARY,    1, IFC)   \
    X(MAXIMUM,      maximum,      BINARY,   1, IF)    \
    X(MINIMUM,      minimum,      BINARY,   1, IF)    \
    X(EQ,           eq,           COMPARE,  1, BIF)   \
    X(NE,           ne,           COMPARE,  1, BIF)   \
    X(LT,           lt,           COMPARE,  1, BIF)   \
    X(LE,           le,           COMPARE,  1, BIF)   \
    X(AND,          bit_and,      BINARY,   1, BI)    \
    X(OR,           bit_or,       BINARY,   1, BI)    \
    X(XOR,          bit_xor,      BINARY,   1, BI)    \
    X(NOT,          bit_not,      UNARY,    1, BI)    \
    X(SHIFT_LEFT,   shift_left,   BINARY,   1, I)     \
    X(SHIFT_RIGHT,  shift_right,  BINARY,   1, I)     \
    X(GCD,          gcd,          BINARY,  60, I)     \
    X(WHERE,        where,        SELECT,   1, BIF)   \
    X(FLOOR,        floor,        UNARY,    1, F)     \
    X(CEIL,         ceil,         UNARY,    1, F)     \
    X(ROUND,        round,        UNARY,    1, F)     \
    X(TRUNC,        trunc,        UNARY,    1, F)     \
    X(COPYSIGN,     copysign,     BINARY,   1, F)     \
    X(HYPOT,        hypot,        BINARY,   6, F)     \
    X(SQUARED_HYPOT, squared_hypot, BINARY, 1, F)     \
    X(ATAN2,        atan2,        BINARY,  20, F)     \
    X(LOGADDEXP,    logaddexp,    BINARY,  30, FC)    \
    X(SQRT,         sqrt,         UNARY,    4, FC)    \
    X(RSQRT,        rsqrt,        UNARY,    6, FC)    \
    X(EXP,          exp,          UNARY,   10, FC)    \
    X(EXP2,         exp2,         UNARY,   10, FC)    \
    X(EXPM1,        expm1,        UNARY,   20, FC)    \
    X(LOG,          log,          UNARY,   15, FC)    \
    X(LOG2,         log2,         UNARY,   15, FC)    \
    X(LOG10,        log10,        UNARY,   15, FC)    \
    X(LOG1P,        log1p,        UNARY,   15, FC)    \
    X(SIN,          sin,          UNARY,   15, FC)    \
    X(COS,          cos,          UNARY,   15, FC)    \
    X(TAN,          tan,          UNARY,   20, FC)    \
    X(ASIN,         asin,         UNARY,   20, FC)    \
    X(ACOS,         acos,         UNARY,   20, FC)    \
    X(ATAN,         atan,         UNARY,   20, FC)    \
    X(SINH,         sinh,         UNARY,   20, FC)    \
    X(COSH,         cosh,         UNARY,   20, FC)    \
    X(TANH,         tanh,         UNARY,   20, FC)    \
    X(ASINH,        asinh,        UNARY,   30, FC)    \
    X(ACOSH,        acosh,        UNARY,   30, FC)    \
    X(ATANH,        atanh,        UNARY,   30, FC)    \
    X(SIGMOID,      sigmoid,      UNARY,   15, FC)    \
    X(SINC,         sinc,         UNARY,   20, FC)    \
    X(ERF,          erf,          UNARY,   25, F)     \
    X(ERFC,         erfc,         UNARY,   30, F)     \
    X(LGAMMA,       lgamma,       UNARY,   60, F)     \
    X(DIGAMMA,      digamma,      UNARY,   60, F)     \
    X(TRIGAMMA,     trigamma,     UNARY,   60, F)     \
    X(FACTORIAL,    factorial,    UNARY,   60, F)     \
    X(CIS,          cis,          CIS,     20, F)     \
    X(POLAR,        polar,        POLAR,   20, F)     \
    X(RANDOM_BITS,  random_bits,  RANDOM,  10, U64)   \
    X(UNIFORM,      uniform,      RANDOM,  10, F)     \
    X(NORMAL,       normal,       RANDOM,  30, FC)    \
    X(TO_BOOL,      to_bool,      CONVERT,  1, IF)    \
    X(TO_I32,       to_i32,       CONVERT,  1, BIF)   \
    X(TO_I64,       to_i64,       CONVERT,  1, BIF)   \
    X(TO_U64,       to_u64,       CONVERT,  1, BIF)   \
    X(TO_F32,       to_f32,       CONVERT,  1, BIF)   \
    X(TO_F64,       to_f64,       CONVERT,  1, BIF)   \
    X(WRAP_UINT8,   wrap_uint8,   UNARY,    1, I32)   \
    X(WRAP_INT8,    wrap_int8,    UNARY,    1, I32)   \
    X(WRAP_UINT16,  wrap_uint16,  UNARY,    1, I32)   \
    X(WRAP_INT16,   wrap_int16,   UNARY,    1, I32)   \
    X(WRAP_UINT32,  wrap_uint32,  UNARY,    1, I64)   \
    X(ROUND_HALF,   round_half,   UNARY,    1, F32)   \
    X(ROUND_BFLOAT, round_bfloat, UNARY,    1, F32)
/* clang-format on */

/* The last column, as sets with one bit for each lane. */
enum {
    LANES_B = 1 << LANE_BOOL,
    LANES_I32 = 1 << LANE_I32,
    LANES_I64 = 1 << LANE_I64,
    LANES_U64 = 1 << LANE_U64,
    LANES_F32 = 1 << LANE_F32,
    LANES_I = LANES_I32 | LANES_I64 | LANES_U64,
    LANES_F = LANES_F32 | 1 << LANE_F64,
    LANES_C = 1 << LANE_C64 | 1 << LANE_C128,
    LANES_BI = LANES_B | LANES_I,
    LANES_IF = LANES_I | LANES_F,
    LANES_FC = LANES_F | LANES_C,
    LANES_BIF = LANES_B | LANES_IF,
    LANES_IFC = LANES_I | LANES_FC,
};

typedef enum ScalarOp {
#define AS_CONSTANT(constant, name, form, cost, lanes) OP_##constant,
    SCALAR_OPS(AS_CONSTANT)
#undef AS_CONSTANT
        OP_COUNT
} ScalarOp;

typedef struct ScalarOpInfo {
    const char *name;
    Form form;
    int cost;
    int lanes;
} ScalarOpInfo;

extern const ScalarOpInfo scalar_ops[OP_COUNT];

typedef struct LaneInfo {
    const char *name;
    Dtype dtype;
    Lane plane;     /* the lane of one plane: itself, unless it is complex */
    int plane_size; /* bytes of one element of one plane */
} LaneInfo;

extern const LaneInfo lane_table[LANE_COUNT];

Lane lane_of(Dtype dtype);

/* The lane of what `op` gives when it works in `lane`. */
Lane scalar_op_result(ScalarOp op, Lane lane);

static inline int scalar_op_arity(ScalarOp op)
{
    Form form = scalar_ops[op].form;
    return form == FORM_SELECT ? 3 : form == FORM_UNARY || form == FORM_CIS ? 1 : 2;
}

static inline bool lane_is_complex(Lane lane)
{
    return lane >= LANE_C64;
}

static inline bool scalar_op_has_lane(ScalarOp op, Lane lane)
{
    return scalar_ops[op].lanes >> lane & 1;
}
