#include "engine/cpu/indexing/scan.h"

#include <math.h>

#define NAME(name) name##_i64
#define Element int64_t
#define Total int64_t
#define IS_NAN(value) false
#include "engine/cpu/vector/scan_template.h"

#define NAME(name) name##_u64
#define Element uint64_t
#define Total uint64_t
#define ARITHMETIC
#define IS_NAN(value) false
#include "engine/cpu/vector/scan_template.h"

#define NAME(name) name##_f32
#define Element float
#define Total double
#define ARITHMETIC
#define IS_NAN(value) isnan(value)
#include "engine/cpu/vector/scan_template.h"

#define NAME(name) name##_f64
#define Element double
#define Total double
#define ARITHMETIC
#define IS_NAN(value) isnan(value)
#include "engine/cpu/vector/scan_template.h"

#define NAME(name) name##_c64
#define Element float _Complex
#define Total double _Complex
#define ARITHMETIC
#include "engine/cpu/vector/scan_template.h"

#define NAME(name) name##_c128
#define Element double _Complex
#define Total double _Complex
#define ARITHMETIC
#include "engine/cpu/vector/scan_template.h"

/* Signed integers wrap as unsigned ones do. */
static ScanKernel *const kernels[DTYPE_COUNT][SCAN_COUNT] = {
    [DTYPE_INT64] = {sum_u64, prod_u64, max_i64, min_i64},
    [DTYPE_UINT64] = {sum_u64, prod_u64, max_u64, min_u64},
    [DTYPE_FLOAT32] = {sum_f32, prod_f32, max_f32, min_f32},
    [DTYPE_FLOAT64] = {sum_f64, prod_f64, max_f64, min_f64},
    [DTYPE_COMPLEX64] = {sum_c64, prod_c64},
    [DTYPE_COMPLEX128] = {sum_c128, prod_c128},
};

static ScanKernel *find(Dtype dtype, Scan scan)
{
    return kernels[dtype][scan];
}

const ScanTable ISA_NAME(scan_table) = {find};
