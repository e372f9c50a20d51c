/* What the files of kernels share.
 *
 * A kernel is one of a few loops, inlined around one function of math/ and left to the compiler's
 * vectoriser. Each file lists its ops, and finds them with a switch: a table of pointers would have
 * to be relocated at every start. */
#pragma once

#include "engine/cpu/kernel.h"
#include "engine/math/scalar.h"

#define KERNEL_PARAMETERS void *const *planes, const Wiring *wiring, int count
#define KERNEL_ARGUMENTS planes, wiring, count
#define INPUT(index) planes[wiring->in[index]]
#define OUTPUT(index) planes[wiring->out[index]]

/* Elements from one line of an input to the next: see Wiring. */
#define LINE_LENGTH ((int)(64 / sizeof(T)))
#define ADVANCE(index) (wiring->still >> (index) & 1 ? 0 : LINE_LENGTH)

/* A list of ops has rows X(CONSTANT, name, loop). AS_KERNEL names the loop's instance for a row,
 * with APPLY(op, name) as the functions to give it, and AS_CASE finds that instance. */
#define AS_KERNEL(constant, name, loop)                        \
    static void R(name##_kernel)(KERNEL_PARAMETERS)            \
    {                                                          \
        R(loop)(KERNEL_ARGUMENTS, APPLY(OP_##constant, name)); \
    }
#define AS_CASE(constant, name, loop) \
    case OP_##constant: return R(name##_kernel);

/* Outputs overlap nothing. Clang finds that out for itself, with a test before the loop. */
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* The count rounded up to whole vectors. GCC sees that an int like this leaves a loop no tail. */
QUICK int padded(int count, size_t element_size)
{
    int step = element_size < 8 ? GROUP_SIZE : GROUP_SIZE / 2;
    return (count + step - 1) & -step;
}

Kernel *ISA_NAME(find_integer_kernel)(ScalarOp op, Lane lane);
Kernel *ISA_NAME(find_real_kernel)(ScalarOp op, Lane lane);
Kernel *ISA_NAME(find_chain_kernel)(Chain chain, Lane lane);
Kernel *ISA_NAME(find_paired_kernel)(Paired paired, Lane lane);
Kernel *ISA_NAME(find_complex_kernel)(ScalarOp op, Lane lane);
Kernel *ISA_NAME(find_random_kernel)(ScalarOp op, Lane lane);
