#include "engine/core/buffer.h"

#include <stdio.h>
#include <string.h>

#include "engine/core/memory.h"
#include "engine/core/pages.h"
#include "engine/core/resources.h"

enum {
    HEADER_SIZE = POOL_GRAIN, /* small buffers share one block with their header */
    /* Looking up the system's limit would slow the start of every small program. */
    ALWAYS_AVAILABLE = 4 << 20,
};

typedef struct LargeBuffer {
    Buffer buffer;
    Pages pages;
} LargeBuffer;

static size_t used;

SizeText size_text(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    SizeText result;
    snprintf(result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
    return result;
}

static bool within_limit(Context *context, size_t more)
{
    if (!context->memory_limit && more < ALWAYS_AVAILABLE && used < ALWAYS_AVAILABLE)
        return true;
    size_t limit = resources_memory(context);
    if (more <= limit && used <= limit - more)
        return true;
    return context_fail(
        context, "out of memory: %s are needed, and %s of the %s allowed are in use",
        size_text((double)more).text, size_text((double)used).text, size_text((double)limit).text);
}

void buffer_trim(void)
{
    pages_trim();
}

static void destroy_small(Buffer *buffer)
{
    used -= buffer->size;
    pool_give(buffer, HEADER_SIZE + buffer->size);
}

static void destroy_large(Buffer *buffer)
{
    used -= buffer->size;
    pages_give(((LargeBuffer *)buffer)->pages);
    pool_give(buffer, sizeof(LargeBuffer));
}

static Buffer *allocate_large(Context *context, size_t size)
{
    LargeBuffer *large =
        pool_leaves_room(context, size) ? pool_take(context, sizeof *large) : nullptr;
    if (!large)
        return nullptr;
    large->pages = pages_take(size);
    if (!large->pages.data) {
        pool_give(large, sizeof *large);
        context_fail(context, "out of memory: the system refused %s", size_text((double)size).text);
        return nullptr;
    }
    large->buffer = (Buffer){1, DEVICE_CPU, true, size, large->pages.data, destroy_large};
    used += size;
    return &large->buffer;
}

Buffer *buffer_allocate(Context *context, size_t size)
{
    if (!within_limit(context, size))
        return nullptr;
    if (size >= PAGES_GRAIN)
        return allocate_large(context, size);
    Buffer *buffer = pool_take(context, HEADER_SIZE + size);
    if (buffer) {
        *buffer = (Buffer){1, DEVICE_CPU, true, size, (char *)buffer + HEADER_SIZE, destroy_small};
        used += size;
    }
    return buffer;
}

bool buffer_resize(Context *context, Buffer **buffer, size_t size)
{
    Buffer *old = *buffer;
    if (size > old->size && !within_limit(context, size - old->size))
        return false;
    if (old->destroy == destroy_large && size >= PAGES_GRAIN &&
        pages_resize(&((LargeBuffer *)old)->pages, size)) {
        used += size - old->size;
        old->size = size;
        old->data = ((LargeBuffer *)old)->pages.data;
        return true;
    }
    Buffer *resized = buffer_allocate(context, size);
    if (!resized)
        return false;
    memcpy(resized->data, old->data, size < old->size ? size : old->size);
    buffer_release(old);
    *buffer = resized;
    return true;
}
