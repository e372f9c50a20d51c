#include "engine/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "engine/core/path.h"

enum { MOST_LINKS = 40, MOST_OPEN = 8 };

/* Where a file system cannot make a file with no name, a fatal signal has these to remove. */
static const char *volatile temporaries[MOST_OPEN];

void output_abandon_all(void)
{
    for (int index = 0; index < MOST_OPEN; index++)
        if (temporaries[index])
            unlink(temporaries[index]);
}

static void remove_temporaries(int number)
{
    output_abandon_all();
    raise(number);
}

static void catch_fatal_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    struct sigaction old, new = {.sa_handler = remove_temporaries, .sa_flags = SA_RESETHAND};
    for (int index = 0; index < COUNT_OF(numbers); index++)
        if (sigaction(numbers[index], nullptr, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[index], &new, nullptr);
}

static void replace_temporary(const char *old, const char *new)
{
    for (int index = 0; index < MOST_OPEN; index++) {
        if (temporaries[index] == old) {
            temporaries[index] = new;
            return;
        }
    }
}

/* Chooses output->temporary, which is removed unless it is renamed. */
static bool name_temporary(Output *output)
{
    static unsigned serial;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char name[64];
    snprintf(name, sizeof name, ".tcalc-%d-%u-%lx", getpid(), serial++, now.tv_nsec);
    output->temporary = path_beside(output->target, name);
    catch_fatal_signals();
    replace_temporary(nullptr, output->temporary);
    return output->temporary != nullptr;
}

/* /dev/stdout and its kin lead to /proc/self/fd, whose links stand for open files, not names. */
static bool is_in_proc(const char *path)
{
    char *folder = path_beside(path, ".");
    struct statfs system;
    bool found = folder && statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
    free(folder);
    return found;
}

/* Unlike realpath(), follows a link to a file that does not exist yet. Null with errno set. */
static char *follow_links(const char *path)
{
    char *current = strdup(path), link[PATH_MAX];
    for (int count = 0; current && count < MOST_LINKS; count++) {
        ssize_t length = readlink(current, link, sizeof link - 1);
        if (length < 0 || is_in_proc(current))
            break;
        link[length] = '\0';
        char *next = path_beside(current, link);
        free(current);
        current = next;
    }
    return current;
}

static int create_beside_target(Output *output, mode_t mode)
{
    char *folder = path_beside(output->target, ".");
    /* Naming it later goes through /proc. */
    int descriptor = folder && is_in_proc("/proc/self")
                         ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode)
                         : -1;
    free(folder);
    if (descriptor < 0 && name_temporary(output))
        descriptor = open(output->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    return descriptor;
}

static int create_replacement(Output *output, const struct stat *old)
{
    if (access(output->target, W_OK) != 0)
        return -1;
    int descriptor = create_beside_target(output, 0600);
    if (descriptor < 0)
        return -1;
    /* Only root may give a file away. If even the group cannot be kept, its rights must not pass
     * to another group. */
    bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    fchmod(descriptor, old->st_mode & (same_group ? 07777 : 0707));
    return descriptor;
}

static bool adopt(Output *output, int descriptor)
{
    output->file = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
    if (output->file)
        return true;
    output_fail(output);
    if (descriptor >= 0)
        close(descriptor);
    return false;
}

static bool is_standard_output(const struct stat *status)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_ino == status->st_ino &&
           standard.st_dev == status->st_dev;
}

bool output_open(Output *output, Context *context, const char *path)
{
    *output = (Output){context, path};
    if (strcmp(path, "-") == 0) {
        *output = (Output){context, "the output", stdout};
        return true;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if ((!exists && errno != ENOENT) || !(output->target = follow_links(path)))
        return output_fail(output);
    if (!exists)
        return adopt(output, create_beside_target(output, 0666));
    if (S_ISREG(old.st_mode) && !is_in_proc(output->target))
        return adopt(output, create_replacement(output, &old));
    free(output->target);
    output->target = nullptr;
    if (!is_standard_output(&old))
        return adopt(output,
                     open(path, O_WRONLY | O_CLOEXEC | (S_ISREG(old.st_mode) ? O_APPEND : 0)));
    output->file = stdout;
    return true;
}

bool output_open_scratch(Output *output, Context *context)
{
    *output = (Output){context, "a temporary file"};
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tcalc-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return adopt(output, descriptor);
}

bool output_fail(const Output *output)
{
    return !context_interrupted(output->context) &&
           context_fail(output->context, "cannot write %s: %s", output->name, strerror(errno));
}

bool output_write(Output *output, const void *bytes, size_t size)
{
    return !output->context->failed &&
           (fwrite(bytes, 1, size, output->file) == size || output_fail(output));
}

bool output_print(Output *output, const char *format, ...)
{
    if (output->context->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(output->file, format, arguments);
    va_end(arguments);
    return length >= 0 || output_fail(output);
}

bool output_flush(Output *output)
{
    return !output->context->failed && (fflush(output->file) == 0 || output_fail(output));
}

bool output_is_seekable(const Output *output)
{
    int descriptor = fileno(output->file);
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
           !(fcntl(descriptor, F_GETFL) & O_APPEND);
}

/* A link cannot replace a file, so the way there is by a temporary name. */
static bool link_temporary(Output *output)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(output->file));
    return name_temporary(output) &&
           linkat(AT_FDCWD, path, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

void output_finish(Output *output)
{
    if (!output->file || output->file == stdout)
        return;
    if (output_flush(output) && !context_interrupted(output->context) && output->target &&
        !output->temporary && !link_temporary(output))
        output_fail(output);
    if (fclose(output->file) != 0)
        output_fail(output);
    output->file = nullptr;
}

bool output_close(Output *output)
{
    Context *context = output->context;
    output_finish(output);
    if (!context->failed && output->temporary && rename(output->temporary, output->target) != 0)
        output_fail(output);
    if (output->temporary && context->failed)
        unlink(output->temporary);
    replace_temporary(output->temporary, nullptr);
    free(output->temporary);
    free(output->target);
    *output = (Output){context, output->name};
    return !context->failed;
}
