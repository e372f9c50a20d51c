/* apply_kernel OP LANE COUNT INPUTS OUTPUTS: runs a floating or complex kernel for the accuracy
 * sweep. It reads INPUTS planes of COUNT raw numbers and writes OUTPUTS planes. TCALC_ISA picks the
 * instruction set. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/cpu/kernel.h"

enum { MAX_PLANES = 6 };

static bool apply(Kernel *kernel, size_t size, size_t count, int inputs, int outputs)
{
    size_t plane_size = (count + GROUP_SIZE) * size;
    char *data = calloc(MAX_PLANES, plane_size);
    bool ok = data != nullptr;
    for (int plane = 0; ok && plane < inputs; plane++)
        ok = fread(data + plane * plane_size, size, count, stdin) == count;
    for (size_t start = 0; ok && start < count; start += BLOCK_SIZE) {
        void *planes[MAX_PLANES];
        for (int plane = 0; plane < MAX_PLANES; plane++)
            planes[plane] = data + plane * plane_size + start * size;
        Wiring wiring = {{0, 1, 2, 3}, {4, 5}};
        kernel(planes, &wiring, count - start < BLOCK_SIZE ? (int)(count - start) : BLOCK_SIZE);
    }
    for (int plane = 4; ok && plane < 4 + outputs; plane++)
        ok = fwrite(data + plane * plane_size, size, count, stdout) == count;
    free(data);
    return ok;
}

int main(int argc, char **argv)
{
    for (ScalarOp op = 0; argc == 6 && op < OP_COUNT; op++) {
        for (Lane lane = LANE_F32; lane < LANE_COUNT; lane++) {
            if (strcmp(argv[1], scalar_ops[op].name) != 0 ||
                strcmp(argv[2], lane_table[lane].name) != 0 || !scalar_op_has_lane(op, lane))
                continue;
            return !apply(ISA_SELECT(kernel_table)->find(op, lane),
                          (size_t)lane_table[lane].plane_size, strtoul(argv[3], nullptr, 10),
                          (int)strtol(argv[4], nullptr, 10), (int)strtol(argv[5], nullptr, 10));
        }
    }
    fputs("usage: apply_kernel OP LANE COUNT INPUTS OUTPUTS\n", stderr);
    return 2;
}
