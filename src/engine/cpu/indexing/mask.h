/* Moving rows between a whole tensor and a packed one, as a mask says.
 *
 * The mask is read as words of 64 bits, so an empty or a full stretch costs one test, and a mixed
 * one a step for each true element, with no branch to guess but the last. */
#pragma once

#include "engine/core/basics.h"
#include "engine/cpu/isa.h"

enum { WORD_BITS = 64 };

typedef enum Direction { PACK, UNPACK, LIST_POSITIONS } Direction;

typedef struct MaskJob {
    const uint8_t *mask;
    int64_t length;
    Direction direction;
    char *whole, *packed;
    size_t width; /* of a row, in bytes */
} MaskJob;

typedef struct MaskKernels {
    int64_t (*count)(const uint8_t *mask, int64_t begin, int64_t end);

    /* `before` is how many elements are true ahead of the stretch. */
    void (*move)(const MaskJob *job, int64_t begin, int64_t end, int64_t before);
} MaskKernels;

ISA_DECLARE(MaskKernels, mask_kernels);
