#include "engine/io/mapping.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

typedef struct Mapping {
    Buffer buffer;
    struct Mapping *next;
    struct stat status;
    char head[256]; /* tells a file that was appended to from one rewritten larger */
    bool condemned; /* it has changed, and now faults wherever it is read */
    volatile sig_atomic_t faulted;
    char path[];
} Mapping;

static Mapping *mappings;
static volatile sig_atomic_t has_news; /* of a fault or a change */
static char changed_path[PATH_MAX];    /* of a change that is still to be reported */

static void cover(const Mapping *mapping, int flags, int descriptor)
{
    // NOLINTNEXTLINE(bugprone-unused-return-value): a signal handler has no other remedy
    mmap(mapping->buffer.data, mapping->buffer.size, PROT_READ, MAP_FIXED | MAP_PRIVATE | flags,
         descriptor, 0);
}

static void on_bus_error(int number, siginfo_t *information, void *)
{
    for (Mapping *mapping = mappings; mapping; mapping = mapping->next) {
        if ((uintptr_t)information->si_addr - (uintptr_t)mapping->buffer.data <
            mapping->buffer.size) {
            mapping->faulted = true;
            has_news = true;
            cover(mapping, MAP_ANONYMOUS, -1);
            return;
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

static bool has_changed(const Mapping *mapping)
{
    const struct stat *then = &mapping->status;
    struct stat now;
    if (stat(mapping->path, &now) != 0 || now.st_ino != then->st_ino || now.st_dev != then->st_dev)
        return false;
    if (now.st_size > then->st_size)
        return memcmp(mapping->head, mapping->buffer.data, sizeof mapping->head) != 0;
    return now.st_size < then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
}

static void inspect(Mapping *mapping)
{
    if (!mapping->faulted && (mapping->condemned || !has_changed(mapping)))
        return;
    snprintf(changed_path, sizeof changed_path, "%s", mapping->path);
    int empty = memfd_create("changed", MFD_CLOEXEC);
    mapping->condemned = true;
    has_news = true;
    mapping->faulted = empty < 0;
    if (empty >= 0) {
        cover(mapping, 0, empty);
        close(empty);
    }
}

bool mappings_intact(Context *context)
{
    for (Mapping *mapping = mappings; mapping; mapping = mapping->next)
        inspect(mapping);
    has_news = false;
    if (!*changed_path)
        return true;
    context_fail(context, "%s changed while it was in use; load it again", changed_path);
    *changed_path = '\0';
    return false;
}

/* Runs after every computation, however small, so it asks the system once a clock tick at most. */
static bool audit(Context *context)
{
    static struct timespec last;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (!has_news && now.tv_sec == last.tv_sec && now.tv_nsec == last.tv_nsec)
        return true;
    last = now;
    if (!mappings)
        context->audit = nullptr;
    return mappings_intact(context);
}

static void destroy_mapping(Buffer *buffer)
{
    Mapping *mapping = (Mapping *)buffer, **link = &mappings;
    inspect(mapping);
    while (*link != mapping)
        link = &(*link)->next;
    *link = mapping->next;
    munmap(buffer->data, buffer->size);
    free(mapping);
}

Buffer *mapping_open(Context *context, int descriptor, const char *path, const struct stat *status)
{
    size_t size = (size_t)status->st_size;
    Mapping *mapping = calloc(1, sizeof *mapping + strlen(path) + 1);
    bool ready = mapping &&
                 pread(descriptor, mapping->head, sizeof mapping->head, 0) == sizeof mapping->head;
    char *data = ready ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    if (data == MAP_FAILED) {
        free(mapping);
        return nullptr;
    }
    mapping->buffer =
        (Buffer){.references = 1, .size = size, .data = data, .destroy = destroy_mapping};
    mapping->status = *status;
    mapping->next = mappings;
    memcpy(mapping->path, path, strlen(path) + 1);
    mappings = mapping;
    context->audit = audit;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              nullptr);
    return &mapping->buffer;
}
