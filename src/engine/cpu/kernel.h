/* The loops that apply one scalar op to one block of planes. */
#pragma once

#include "engine/core/scalar_op.h"
#include "engine/cpu/isa.h"

/* A block holds at most BLOCK_SIZE elements: fewer unless its planes are few or narrow. Planes
 * are padded with zeros or ordinary values to a whole GROUP_SIZE, so loops need no tail. */
enum { BLOCK_SIZE = 2048, GROUP_SIZE = 16 };

/* Where a step finds its planes, as indices, real before imaginary. */
typedef struct Wiring {
    int16_t in[4], out[2];
} Wiring;

/* Computes `count` elements, at least one, and may compute on to the end of their last group.
 * Outputs overlap nothing. Planes are aligned only to their elements: they may lie in a tensor. An
 * element's result depends on its own inputs alone, never on its neighbours or its place. */
typedef void Kernel(void *const *planes, const Wiring *wiring, int count);

typedef struct KernelTable {
    Kernel *(*find)(ScalarOp op, Lane lane); /* for every lane that scalar_ops lists */
} KernelTable;

ISA_DECLARE(KernelTable, kernel_table);
