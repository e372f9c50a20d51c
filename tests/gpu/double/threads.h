/* What a kernel that runs on the host calls, in place of the GPU's registers and instructions. */
#pragma once

typedef struct {
    unsigned x;
} Coordinate;

Coordinate double_thread(void), double_block(void), double_grid(void);
void double_barrier(void);
unsigned double_shuffle(unsigned mask, unsigned word, unsigned bit);
unsigned double_ballot(unsigned mask, bool vote);
