/* Files mapped as read-only buffers, which do not count against the memory limit.
 *
 * Another process can cut such a file short or write over it at any time. Touching the lost part
 * raises SIGBUS, which is caught and answered with zeros so that the kernel at work can finish;
 * mappings_intact(), which becomes the context's audit, then turns the result into an error before
 * anyone sees it. */
#pragma once

#include <sys/stat.h>

#include "engine/core/buffer.h"

/* All of the open file that `path` leads to. Null, with no error, if it cannot be mapped. */
Buffer *mapping_open(Context *context, int descriptor, const char *path, const struct stat *status);

/* Fails if a mapped file has changed since the last call, or one that changed before that has
 * been read again. Appending to a file, replacing it by renaming, and deleting it do no harm. */
bool mappings_intact(Context *context);
