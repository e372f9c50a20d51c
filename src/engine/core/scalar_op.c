#include "engine/core/scalar_op.h"

const ScalarOpInfo scalar_ops[OP_COUNT] = {
#define AS_ROW(constant, name, form, cost, lanes) {#name, FORM_##form, cost, LANES_##lanes},
    SCALAR_OPS(AS_ROW)
#undef AS_ROW
};

const LaneInfo lane_table[LANE_COUNT] = {
    [LANE_BOOL] = {"bool", DTYPE_BOOL, LANE_BOOL, 1},
    [LANE_I32] = {"i32", DTYPE_INT32, LANE_I32, 4},
    [LANE_I64] = {"i64", DTYPE_INT64, LANE_I64, 8},
    [LANE_U64] = {"u64", DTYPE_UINT64, LANE_U64, 8},
    [LANE_F32] = {"f32", DTYPE_FLOAT32, LANE_F32, 4},
    [LANE_F64] = {"f64", DTYPE_FLOAT64, LANE_F64, 8},
    [LANE_C64] = {"c64", DTYPE_COMPLEX64, LANE_F32, 4},
    [LANE_C128] = {"c128", DTYPE_COMPLEX128, LANE_F64, 8},
};

Lane lane_of(Dtype dtype)
{
    switch (dtype_widened(dtype)) {
    case DTYPE_BOOL: return LANE_BOOL;
    case DTYPE_INT32: return LANE_I32;
    case DTYPE_INT64: return LANE_I64;
    case DTYPE_UINT64: return LANE_U64;
    case DTYPE_FLOAT32: return LANE_F32;
    case DTYPE_FLOAT64: return LANE_F64;
    case DTYPE_COMPLEX64: return LANE_C64;
    default: return LANE_C128;
    }
}

Lane scalar_op_result(ScalarOp op, Lane lane)
{
    switch (scalar_ops[op].form) {
    case FORM_COMPARE: return LANE_BOOL;
    case FORM_CONVERT: return (Lane)(op - OP_TO_BOOL); /* both lists are in one order */
    case FORM_CIS:
    case FORM_POLAR: return lane == LANE_F32 ? LANE_C64 : LANE_C128;
    default: return lane;
    }
}
