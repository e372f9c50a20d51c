/* The texts of kernels: a fused program printed as CUDA C++, and the few lines that give a
 * hand-written kernel its types. */
#pragma once

#include "engine/core/program.h"

/* How a program's kernel takes its elements. It follows from the program alone. */
typedef struct Packing {
    int width;  /* neighbouring elements in a pack: 16 bytes of the widest operand, if it can be */
    int groups; /* packs that a thread loads before it computes */
    uint8_t sizes[MAX_OPERANDS]; /* of an element, for operands that are loaded or stored; or 0 */
    DimSet stored, walked;       /* a bit for each operand; walked ones are packed or positions */
    bool checks;
    const Instruction *reduction; /* or null */
} Packing;

Packing packing_of(const Program *program);

/* The arguments always have room for one operand and one constant, as C++ has no empty arrays. */
static inline int at_least_one(int count)
{
    return count > 0 ? count : 1;
}

/* The text of the kernel "run_program", for up to `axes` axes. From malloc; null on failure. */
char *kernel_text_of_program(Context *context, const Program *program, const Packing *packing,
                             int axes);

typedef struct KernelText {
    char text[256];
} KernelText;

/* device/FILE.cuh, with Element defined as `dtype` and Reducer as its sum. */
KernelText kernel_text_for(const char *file, Dtype dtype);

/* device/scan.cuh, with totals in the lane of `output`. */
KernelText kernel_text_for_scan(Reduction reduction, Dtype input, Dtype output);

/* The dtype that terms of a lane are combined in. A total never has more than TOTAL_SIZE bytes. */
enum { TOTAL_SIZE = 16 };
Dtype total_dtype(Reduction reduction, Lane lane);
