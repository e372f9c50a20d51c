#include "inject.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/core/buffer.h"
#include "engine/core/memory.h"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the linker's names

#define DECLARE(name) typeof(name) __real_##name, __wrap_##name
DECLARE(malloc);
DECLARE(calloc);
DECLARE(reallocarray);
DECLARE(aligned_alloc);
DECLARE(strdup);
DECLARE(asprintf);
DECLARE(free);
DECLARE(mmap);
DECLARE(mremap);
DECLARE(munmap);
DECLARE(open);
DECLARE(fstat);
DECLARE(read);
DECLARE(pread);
DECLARE(pwrite);
DECLARE(linkat);
DECLARE(rename);
DECLARE(fopen);
DECLARE(fdopen);
DECLARE(fopencookie);
DECLARE(getdelim);
DECLARE(fwrite);
DECLARE(vfprintf);
DECLARE(fseeko);
DECLARE(fflush);
DECLARE(fclose);

enum { MOST_BLOCKS = 1 << 16, MOST_DESCRIPTORS = 12 };

static struct {
    bool armed, renamed;
    int64_t countdown;
    Strike strike;
    const char *struck;
} plan;

static void *blocks[MOST_BLOCKS];
static Holdings held;

void inject_start(void)
{
    /* Pools that can be granted no room keep nothing, so every request reaches the wrappers. */
    for (int class = 0; class < POOL_CLASSES; class++)
        pool_lists[class].granted = INT32_MAX;
}

void inject_at(int64_t point, Strike strike)
{
    buffer_trim();
    plan = (typeof(plan)){.armed = true, .countdown = point, .strike = strike};
}

const char *inject_end(void)
{
    plan.armed = false;
    interrupt_requested = false;
    return plan.struck;
}

Holdings inject_holdings(void)
{
    buffer_trim();
    held.descriptors = 0;
    for (int descriptor = 0; descriptor < MOST_DESCRIPTORS; descriptor++)
        held.descriptors += fcntl(descriptor, F_GETFD) >= 0;
    return held;
}

static bool fails(const char *function, int error)
{
    if (!plan.armed || plan.countdown-- > 0 || (plan.struck && plan.strike != STRIKE_ONWARD))
        return false;
    if (!plan.struck)
        plan.struck = function + strlen("__wrap_");
    if (plan.strike == STRIKE_INTERRUPT) {
        interrupt_requested = true;
        return false;
    }
    errno = error;
    return true;
}

static void *remember(void *block)
{
    if (held.blocks == MOST_BLOCKS)
        abort();
    if (block)
        blocks[held.blocks++] = block;
    return block;
}

/* A block that the C library allocated for its caller is not found. */
static void forget(const void *block)
{
    for (int64_t index = held.blocks - 1; block && index >= 0; index--) {
        if (blocks[index] == block) {
            blocks[index] = blocks[--held.blocks];
            blocks[held.blocks] = nullptr;
            return;
        }
    }
}

void *__wrap_malloc(size_t size)
{
    return fails(__func__, ENOMEM) ? nullptr : remember(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails(__func__, ENOMEM) ? nullptr : remember(__real_calloc(count, size));
}

void *__wrap_reallocarray(void *block, size_t count, size_t size)
{
    if (fails(__func__, ENOMEM))
        return nullptr;
    forget(block);
    return remember(__real_reallocarray(block, count, size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return fails(__func__, ENOMEM) ? nullptr : remember(__real_aligned_alloc(alignment, size));
}

char *__wrap_strdup(const char *text)
{
    return fails(__func__, ENOMEM) ? nullptr : remember(__real_strdup(text));
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = fails(__func__, ENOMEM) ? -1 : vasprintf(text, format, arguments);
    va_end(arguments);
    if (length >= 0)
        remember(*text);
    return length;
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    if (fails(__func__, ENOMEM))
        return MAP_FAILED;
    held.mapped_bytes += flags & MAP_FIXED ? 0 : (int64_t)size;
    return __real_mmap(address, size, protection, flags, file, offset);
}

void *__wrap_mremap(void *address, size_t old_size, size_t size, int flags, ...)
{
    address = fails(__func__, ENOMEM) ? MAP_FAILED : __real_mremap(address, old_size, size, flags);
    held.mapped_bytes += address == MAP_FAILED ? 0 : (int64_t)(size - old_size);
    return address;
}

int __wrap_munmap(void *address, size_t size)
{
    held.mapped_bytes -= (int64_t)size;
    return __real_munmap(address, size);
}

int __wrap_open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = creates ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return fails(__func__, EIO) ? -1 : __real_open(path, flags, mode);
}

int __wrap_fstat(int file, struct stat *status)
{
    return fails(__func__, EIO) ? -1 : __real_fstat(file, status);
}

/* Reads are cut short, so that a small file can fail in its header as well as in its data. */
ssize_t __wrap_read(int file, void *bytes, size_t size)
{
    size_t most = plan.armed ? 48 + 2 * (size_t)lseek(file, 0, SEEK_CUR) : size;
    return fails(__func__, EIO) ? -1 : __real_read(file, bytes, size < most ? size : most);
}

ssize_t __wrap_pread(int file, void *bytes, size_t size, off_t offset)
{
    return fails(__func__, EIO) ? -1 : __real_pread(file, bytes, size, offset);
}

ssize_t __wrap_pwrite(int file, const void *bytes, size_t size, off_t offset)
{
    return fails(__func__, EIO) ? -1 : __real_pwrite(file, bytes, size, offset);
}

int __wrap_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return fails(__func__, EIO) ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
}

/* No system call replaces two files at once, so the second of a pair is spared. */
int __wrap_rename(const char *from, const char *to)
{
    if (!plan.renamed && fails(__func__, EIO))
        return -1;
    plan.renamed = true;
    return __real_rename(from, to);
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    return fails(__func__, EIO) ? nullptr : __real_fopen(path, mode);
}

FILE *__wrap_fdopen(int file, const char *mode)
{
    return fails(__func__, ENOMEM) ? nullptr : __real_fdopen(file, mode);
}

FILE *__wrap_fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions)
{
    return fails(__func__, ENOMEM) ? nullptr : __real_fopencookie(cookie, mode, functions);
}

/* The standard streams are the front end's to check. */
static bool stream_fails(const char *function, FILE *file)
{
    if (fileno(file) <= STDERR_FILENO || !fails(function, EIO))
        return false;
    file->_flags |= _IO_ERR_SEEN;
    return true;
}

ssize_t __wrap_getdelim(char **text, size_t *capacity, int delimiter, FILE *file)
{
    return stream_fails(__func__, file) ? -1 : __real_getdelim(text, capacity, delimiter, file);
}

size_t __wrap_fwrite(const void *items, size_t size, size_t count, FILE *file)
{
    bool is_cut = size && count && stream_fails(__func__, file);
    return __real_fwrite(items, size, is_cut ? count / 2 : count, file);
}

int __wrap_vfprintf(FILE *file, const char *format, va_list arguments)
{
    return stream_fails(__func__, file) ? -1 : __real_vfprintf(file, format, arguments);
}

int __wrap_fseeko(FILE *file, off_t offset, int whence)
{
    return stream_fails(__func__, file) ? -1 : __real_fseeko(file, offset, whence);
}

int __wrap_fflush(FILE *file)
{
    return stream_fails(__func__, file) ? EOF : __real_fflush(file);
}

int __wrap_fclose(FILE *file)
{
    bool is_lost = stream_fails(__func__, file);
    int error = errno, result = __real_fclose(file);
    errno = is_lost ? error : errno;
    return is_lost ? EOF : result;
}

// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
