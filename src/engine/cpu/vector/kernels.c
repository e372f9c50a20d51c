#include "engine/cpu/vector/kernels.h"

static Kernel *find(ScalarOp op, Lane lane)
{
    if (scalar_ops[op].form == FORM_RANDOM)
        return ISA_NAME(find_random_kernel)(op, lane);
    if (lane_is_complex(scalar_op_result(op, lane)))
        return ISA_NAME(find_complex_kernel)(op, lane);
    if (LANES_F >> lane & 1)
        return ISA_NAME(find_real_kernel)(op, lane);
    return ISA_NAME(find_integer_kernel)(op, lane);
}

const KernelTable ISA_NAME(kernel_table) = {find, ISA_NAME(find_chain_kernel),
                                            ISA_NAME(find_paired_kernel)};
