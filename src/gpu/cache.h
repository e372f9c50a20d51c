/* Compiled kernels on disk, under $XDG_CACHE_HOME/tcalc/cuda.
 *
 * An entry holds its whole key and a checksum, so neither a clash of file names nor a damaged file
 * can pass for a kernel. The cache only saves time: nothing here reports an error. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Machine code, from malloc. */
typedef struct Image {
    char *bytes;
    size_t size;
} Image;

/* The bytes are null if there is no sound entry. */
Image cache_read(const char *key);

void cache_write(const char *key, Image image);

/* Continues the hash `so_far`, which starts at 0. */
uint64_t hash_bytes(uint64_t so_far, const void *bytes, size_t size);
