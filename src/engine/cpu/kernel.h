/* The loops that apply one scalar op to one block of planes. */
#pragma once

#include "engine/core/program.h"
#include "engine/cpu/isa.h"

/* A block holds at most BLOCK_SIZE elements: fewer unless its planes are few or narrow. Planes
 * are padded, with zeros or other elements, to a whole GROUP_SIZE, so loops need no tail. */
enum { BLOCK_SIZE = 2048, GROUP_SIZE = 16 };

/* Where a step finds its planes, as indices, real before imaginary. */
typedef struct Wiring {
    int16_t in[4], out[2];
    uint8_t still; /* a bit for each input that is one group long, to be read over and over */
} Wiring;

/* Computes `count` elements, at least one, and may compute on to the end of their last group.
 * Outputs overlap nothing. Planes are aligned only to their elements: they may lie in a tensor. An
 * element's result depends on its own inputs alone, never on its neighbours or its place. */
typedef void Kernel(void *const *planes, const Wiring *wiring, int count);

/* Two ops in one loop, on the inputs a, b, c and d. */
typedef enum Chain {
    CHAIN_PRODUCT_PLUS,  /* a * b + c, rounded twice */
    CHAIN_PRODUCT_MINUS, /* a * b - c */
    CHAIN_MINUS_PRODUCT, /* c - a * b */
    CHAIN_WHERE_EQ,      /* a == b ? c : d, and so on in the order of the ops */
    CHAIN_WHERE_NE,
    CHAIN_WHERE_LT,
    CHAIN_WHERE_LE,
} Chain;

/* The inputs that may be still, as in Wiring. For a chain or a paired op, all may. */
static inline int kernel_still_inputs(ScalarOp op, Lane lane)
{
    if (!(LANES_IF >> lane & 1))
        return 0;
    bool is_arithmetic = op <= OP_DIV || op == OP_MAXIMUM || op == OP_MINIMUM;
    return op == OP_WHERE                                         ? 2 | 4
           : is_arithmetic || scalar_ops[op].form == FORM_COMPARE ? 1 | 2
                                                                  : 0;
}

typedef struct KernelTable {
    Kernel *(*find)(ScalarOp op, Lane lane);          /* for every lane that scalar_ops lists */
    Kernel *(*find_chain)(Chain chain, Lane lane);    /* for the floating lanes */
    Kernel *(*find_paired)(Paired paired, Lane lane); /* likewise */
} KernelTable;

ISA_DECLARE(KernelTable, kernel_table);
