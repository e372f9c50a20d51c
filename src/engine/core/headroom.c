#include "engine/core/headroom.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "engine/core/buffer.h"

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

bool headroom_is_limited(void)
{
    static int answer = -1;
    if (answer < 0)
        answer = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
    return answer;
}

static bool can_map(size_t size)
{
    if (size == 0)
        return true;
    void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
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

static void *pass_gate(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return nullptr;
}

/* Starts threads, all alive at once, until there are enough or the system refuses. */
static int try_threads(int wanted)
{
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_t *others = calloc((size_t)wanted, sizeof *others);
    int count = 0;
    pthread_mutex_lock(&gate);
    while (others && count + 1 < wanted &&
           !pthread_create(&others[count], nullptr, pass_gate, &gate))
        count++;
    pthread_mutex_unlock(&gate);
    for (int index = 0; index < count; index++)
        pthread_join(others[index], nullptr);
    free(others);
    return count + 1;
}

static size_t stack_size(void)
{
    size_t size = 0;
    pthread_attr_t attributes;
    if (pthread_getattr_default_np(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    return size;
}

int headroom_threads(int wanted)
{
    static int tried = 1, granted = 1;
    if (omp_in_parallel())
        return 1;
    /* Stacks may have a quarter of what is left, and half of the threads that are scarce. */
    if (wanted > tried) {
        int fitting = tried = wanted;
        while (headroom_is_limited() && fitting > 1 && !can_map(4 * (fitting - 1) * stack_size()))
            fitting /= 2;
        granted = try_threads(fitting);
        granted = granted < fitting ? (granted + 1) / 2 : granted;
    }
    int threads = wanted < granted ? wanted : granted;
    if (threads == 1 || !headroom_is_limited())
        return threads;

    /* libgomp may have ended some since the last region. They start before the room is taken. */
    if (!headroom_exists((size_t)threads * stack_size()))
        return 1;
#pragma omp parallel num_threads(threads)
    __asm__ volatile(""); /* an empty region would be optimised away */
    return threads;
}
