#include "engine/cpu/headroom.h"

#include <sys/mman.h>

#include "engine/core/buffer.h"

static bool can_map(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages != MAP_FAILED && munmap(pages, size) == 0;
}

bool headroom_exists(size_t size)
{
    if (can_map(size))
        return true;
    buffer_trim();
    return can_map(size);
}

bool headroom_require(Context *context, size_t size, const char *library)
{
    return headroom_exists(size) ||
           context_fail(context, "out of memory: the system refused the %s that %s needs",
                        size_text((double)size).text, library);
}
