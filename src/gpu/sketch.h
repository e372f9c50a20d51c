/* Short fused programs that routines make for their own use, to copy, transpose and multiply. */
#pragma once

#include "gpu/driver.h"

enum { SKETCH_OPERANDS = 3, SKETCH_LENGTH = 8 };

typedef struct Sketch {
    Layout layout; /* the caller sets its rank, shape and reduced axes */
    Operand operands[SKETCH_OPERANDS];
    int length;
    Instruction code[SKETCH_LENGTH];
} Sketch;

typedef struct Planes {
    Lane lane;
    int16_t re, im;
} Planes;

/* Strides are in elements, one for each axis of the layout. */
Planes sketch_load(Sketch *sketch, Dtype dtype, const void *data, const int64_t *strides,
                   bool conjugate);
Planes sketch_apply(Sketch *sketch, ScalarOp op, Planes left, const Planes *right);
void sketch_store(Sketch *sketch, Planes value, Dtype dtype, void *data, const int64_t *strides);
void sketch_sum(Sketch *sketch, Planes value, void *data, const int64_t *strides);
void sketch_run(Job *job, Sketch *sketch);
