/* The stride planner: several operands walked in step over one shape, by as few and as well
 * ordered axes as their strides allow. */
#pragma once

#include "engine/core/shape.h"

typedef struct Operand {
    char *data;                /* the first element; null for positions */
    int64_t origin;            /* for positions, the value of the first element */
    int64_t strides[MAX_RANK]; /* in elements */
} Operand;

typedef struct Layout {
    int rank;
    int64_t shape[MAX_RANK];
    DimSet reduced; /* axes that a reduction runs along; its result has stride 0 on them */
    int operand_count;
    Operand *operands;
} Layout;

/* Drops axes of size 1, puts those with the shortest strides last, and merges neighbours that
 * every operand steps through evenly and that are both reduced or both kept. At least one axis
 * remains. */
void layout_simplify(Layout *layout);
