#include "engine/core/buffer.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "engine/core/memory.h"
#include "engine/core/resources.h"

/* Small buffers share one block with their header. Larger ones are mapped, on huge pages, and
 * kept when freed: faulting in and clearing fresh pages costs more than most kernels do. */
enum {
    HEADER_SIZE = POOL_GRAIN,
    SMALLEST_MAPPED = 64 << 10,
    HUGE_PAGE = 2 << 20,
    MOST_SPARE = 32,
    /* Spare buffers may lift the process this far above the most it has needed at once. */
    SPARE_ALLOWANCE = 8 << 20,
    /* Looking up the system's limit would slow the start of every small program. */
    ALWAYS_AVAILABLE = 4 << 20,
};

typedef struct Mapping {
    Buffer buffer;
    size_t length;
} Mapping;

static size_t used, most_used, spare_length;
static Mapping *spare[MOST_SPARE]; /* oldest first */
static int spare_count;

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

static Mapping *take_spare(int index)
{
    Mapping *mapping = spare[index];
    memmove(&spare[index], &spare[index + 1], (size_t)(--spare_count - index) * sizeof *spare);
    spare_length -= mapping->length;
    return mapping;
}

static void unmap_oldest_spare(void)
{
    Mapping *mapping = take_spare(0);
    munmap(mapping->buffer.data, mapping->length);
    free(mapping);
}

void buffer_trim(void)
{
    while (spare_count)
        unmap_oldest_spare();
}

static void destroy_small(Buffer *buffer)
{
    used -= buffer->size;
    pool_give(buffer, HEADER_SIZE + buffer->size);
}

static void destroy_mapped(Buffer *buffer)
{
    used -= buffer->size;
    if (spare_count == MOST_SPARE)
        unmap_oldest_spare();
    spare[spare_count++] = (Mapping *)buffer;
    spare_length += ((Mapping *)buffer)->length;
}

static size_t mapped_length(size_t size)
{
    size_t grain = size >= HUGE_PAGE / 2 ? HUGE_PAGE : SMALLEST_MAPPED;
    return (size + grain - 1) / grain * grain;
}

/* Resizes a mapping, or makes one where `data` is NULL. */
static char *map_pages(Context *context, char *data, size_t old_length, size_t length)
{
    while (spare_count && used + length - old_length + spare_length > most_used + SPARE_ALLOWANCE)
        unmap_oldest_spare();
    void *pages =
        data ? mremap(data, old_length, length, MREMAP_MAYMOVE)
             : mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        context_fail(context, "out of memory: the system refused %s",
                     size_text((double)length).text);
        return NULL;
    }
    if (length >= HUGE_PAGE)
        madvise(pages, length, MADV_HUGEPAGE);
    return pages;
}

/* The smallest spare mapping that fits without wasting half of itself; the warmest of equals. */
static int best_spare(size_t length)
{
    int best = -1;
    for (int index = 0; index < spare_count; index++) {
        size_t offered = spare[index]->length;
        if (offered >= length && offered / 2 < length &&
            (best < 0 || offered <= spare[best]->length))
            best = index;
    }
    return best;
}

static Mapping *obtain_mapping(Context *context, size_t length)
{
    int index = best_spare(length);
    if (index >= 0)
        return take_spare(index);
    Mapping *mapping = memory_allocate(context, 1, sizeof *mapping);
    char *data = mapping ? map_pages(context, NULL, 0, length) : NULL;
    if (!data) {
        free(mapping);
        return NULL;
    }
    *mapping = (Mapping){.buffer.data = data, .length = length};
    return mapping;
}

static void account(size_t size)
{
    used += size;
    if (used > most_used)
        most_used = used;
}

Buffer *buffer_allocate(Context *context, size_t size)
{
    if (!within_limit(context, size))
        return NULL;
    bool small = size < SMALLEST_MAPPED;
    Buffer *buffer = small ? pool_take(context, HEADER_SIZE + size)
                           : (Buffer *)obtain_mapping(context, mapped_length(size));
    if (!buffer)
        return NULL;
    char *data = small ? (char *)buffer + HEADER_SIZE : buffer->data;
    *buffer = (Buffer){1, DEVICE_CPU, true, size, data, small ? destroy_small : destroy_mapped};
    account(size);
    return buffer;
}

static bool resize_mapping(Context *context, Mapping *mapping, size_t size)
{
    Buffer *buffer = &mapping->buffer;
    if (size > buffer->size && !within_limit(context, size - buffer->size))
        return false;
    char *data = map_pages(context, buffer->data, mapping->length, mapped_length(size));
    if (!data)
        return false;
    used -= buffer->size;
    account(size);
    buffer->data = data;
    buffer->size = size;
    mapping->length = mapped_length(size);
    return true;
}

bool buffer_resize(Context *context, Buffer **buffer, size_t size)
{
    Buffer *old = *buffer;
    if (old->destroy == destroy_mapped && size >= SMALLEST_MAPPED)
        return resize_mapping(context, (Mapping *)old, size);
    Buffer *resized = buffer_allocate(context, size);
    if (!resized)
        return false;
    memcpy(resized->data, old->data, size < old->size ? size : old->size);
    buffer_release(old);
    *buffer = resized;
    return true;
}
