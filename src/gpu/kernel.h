/* From the text of a kernel to its launch. A text is a few lines around the headers in device/. It
 * is looked for among the loaded modules, then on disk, and only then compiled by NVRTC. */
#pragma once

#include "gpu/device/arguments.h"
#include "gpu/driver.h"

/* Enough blocks to fill any GPU a few times over. Work is shared out by this and not by the card at
 * hand, so that rounding is the same on all of them. */
enum { ENOUGH_BLOCKS = 2048 };

/* The embedded files, which the build generates. */
extern const char *const header_names[], *const header_texts[];
extern const int header_count;

/* Lasts until the device is closed. */
CUfunction kernel_find(Job *job, const char *text, const char *name);

void kernel_launch(Job *job, CUfunction kernel, int64_t blocks, const void *arguments);

/* Finds the kernel and launches at least `threads` of it. */
void kernel_run(Job *job, const char *text, const char *name, int64_t threads,
                const void *arguments);

/* How many bits it takes to number so many things. */
static inline uint32_t bits_for(int64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

Divisor divisor_of(int64_t value);

/* The team that shares each of `results`, whose `terms` a thread takes `at_once`. With `adjacent`,
 * the terms of a result lie side by side in memory; otherwise the results do. */
Team team_for(int64_t results, int64_t terms, int at_once, bool adjacent);

static inline int64_t team_blocks(Team team, int64_t results)
{
    return pieces_of(results, BLOCK / team.size);
}
