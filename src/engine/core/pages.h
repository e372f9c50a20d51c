/* Large blocks of memory, straight from the system and on huge pages.
 *
 * Faulting in and clearing fresh pages costs more than most kernels do, so freed blocks are kept,
 * and are split, joined and stretched to serve later requests. What is kept never lifts the process
 * more than a few megabytes above the most that it has needed at once. */
#pragma once

#include <stddef.h>

enum { PAGES_GRAIN = 64 << 10 };

typedef struct Pages {
    char *data; /* Null if the system refused */
    size_t length;
} Pages;

Pages pages_take(size_t size);
void pages_give(Pages pages);

/* Keeps the contents, without copying them. False, with nothing changed, if it cannot. */
bool pages_resize(Pages *pages, size_t size);

size_t pages_in_use(void);

/* Returns all that is kept to the system. */
void pages_trim(void);
