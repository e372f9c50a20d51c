/* Faults on demand, with no hook in the product: the linker sends its calls into the C library
 * here (see scripts/make/faults.mk). Each allocation, mapping, open, read and write is a point at
 * which a fault can strike. The same wrappers keep account of what is held. */
#pragma once

#include <stdint.h>

typedef enum Strike {
    STRIKE_ONCE,      /* this call fails */
    STRIKE_ONWARD,    /* and every later one too */
    STRIKE_INTERRUPT, /* Ctrl-C arrives during this call */
    STRIKE_KINDS,
} Strike;

void inject_start(void);

/* Points are counted from 0 and from now. */
void inject_at(int64_t point, Strike strike);

/* Stops. Gives the name of the function that was struck, or null if the point was never reached. */
const char *inject_end(void);

typedef struct Holdings {
    int64_t blocks, mapped_bytes, descriptors;
} Holdings;

Holdings inject_holdings(void);
