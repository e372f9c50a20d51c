/* The memory behind tensors, shared by views and counted against the memory limit. */
#pragma once

#include "engine/core/context.h"

typedef struct Buffer Buffer;

/* A file mapping or a device allocation embeds this at its start and brings its own destroy. */
struct Buffer {
    int references;
    Device device;
    bool writable; /* a sole owner may update it in place */
    size_t size;
    char *data;
    void (*destroy)(Buffer *self);
};

/* Host memory, aligned to a cache line and not cleared; also the place to get large scratch
 * space. Null, with the context failed, past the limit. */
Buffer *buffer_allocate(Context *context, size_t size);

/* Changes the size of a host buffer that has one owner, keeping its contents, for readers that
 * cannot know how much will come. On failure the old buffer stands. */
bool buffer_resize(Context *context, Buffer **buffer, size_t size);

static inline Buffer *buffer_retain(Buffer *buffer)
{
    if (buffer)
        buffer->references++;
    return buffer;
}

static inline void buffer_release(Buffer *buffer)
{
    if (buffer && --buffer->references == 0)
        buffer->destroy(buffer);
}

/* Returns the memory that is kept for reuse to the system. */
void buffer_trim(void);

/* "1.5 GiB", for messages. */
typedef struct SizeText {
    char text[24];
} SizeText;

SizeText size_text(double bytes);
