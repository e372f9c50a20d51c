/* The kernels for complex numbers whose parts alternate in one plane. */
#include "engine/cpu/vector/kernels.h"
#include "engine/cpu/vector/simd.h"

#define VECTOR BY_WIDTH(Floats, Doubles)
#define MATH_TEMPLATE "engine/cpu/vector/paired_kernels_template.h"
#include "engine/math/each_width.h"

Kernel *ISA_NAME(find_paired_kernel)(Paired paired, Lane lane)
{
    return lane == LANE_F32 ? find_f32(paired) : find_f64(paired);
}
