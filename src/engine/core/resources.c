#include "engine/core/resources.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/core/headroom.h"

/* Below this, waking a thread costs more than it saves. */
static constexpr double least_shared_work = 1 << 17;
static constexpr double least_work_per_thread = 1 << 13;

/* More threads than this only cost time, but some more than the cores serve to test with. */
enum { MOST_THREADS_PER_CORE = 16 };

/* Left for the program itself, where going past the limit means being killed. */
static constexpr double least_margin = 16 << 20;
static constexpr double margin_share = 1.0 / 16;

/* A control file holds "max" or -1, an amount, or an amount and the period that it is for. */
static double read_limit(const char *root, const char *group, const char *name)
{
    char path[PATH_MAX + 64], line[64] = "", *end = line;
    snprintf(path, sizeof path, "/sys/fs/cgroup%s%s/%s", root, group, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    double amount = fgets(line, sizeof line, file) ? strtod(line, &end) : 0;
    fclose(file);
    double period = amount > 0 ? strtod(end, nullptr) : 0;
    return period > 0 ? amount / period : amount > 0 ? amount : INFINITY;
}

/* Each version of control groups has its own files. The first has a tree for each resource. */
static double memory_limit_of(const char *group)
{
    return fmin(read_limit("", group, "memory.max"),
                read_limit("/memory", group, "memory.limit_in_bytes"));
}

static double core_limit_of(const char *group)
{
    double quota = read_limit("/cpu", group, "cpu.cfs_quota_us");
    return isfinite(quota) ? quota / read_limit("/cpu", group, "cpu.cfs_period_us")
                           : read_limit("", group, "cpu.max");
}

/* Of a line "ID:CONTROLLERS:GROUP", the group, if it is the one for `controller` or for all. */
static char *group_in(char *line, const char *controller)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    bool matches = controllers && !*controllers;
    while (controllers && !matches)
        matches = strcmp(strsep(&controllers, ","), controller) == 0;
    return matches ? line : nullptr;
}

/* The tightest limit on this process's control group and those above it. */
static double group_limit(const char *controller, double (*limit_of)(const char *group))
{
    double limit = limit_of("");
    FILE *file = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
        char *group = group_in(line, controller), *end = group ? strchr(group, '\n') : nullptr;
        for (; end && end > group + 1; end = strrchr(group, '/')) {
            *end = '\0';
            limit = fmin(limit, limit_of(group));
        }
    }
    if (file)
        fclose(file);
    return limit;
}

size_t resources_system_memory(void)
{
    double limit = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                        group_limit("memory", memory_limit_of));
    limit -= fmin(limit / 2, fmax(least_margin, margin_share * limit));
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        limit = fmin(limit, (double)address_space.rlim_cur);
    return (size_t)limit;
}

size_t resources_memory(Context *context)
{
    if (!context->memory_limit)
        context->memory_limit = resources_system_memory();
    return context->memory_limit;
}

static int count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static int allowed_threads(Context *context)
{
    static int cores;
    if (!cores)
        cores = count_cores();
    if (!context->threads)
        context->threads = (int)fmax(1, fmin(cores, ceil(group_limit("cpu", core_limit_of))));
    return (int)fmin(context->threads, MOST_THREADS_PER_CORE * cores);
}

/* A worker that has slept is often woken on its caller's core, above all in a virtual machine, and
 * the two then take turns for many kernels. So workers are kept off that one core. */
static void keep_workers_apart(int threads)
{
    static int avoided = -1, steered;
    int core = sched_getcpu();
    if (core < 0 || (core == avoided && threads == steered) || omp_in_parallel())
        return;
    avoided = core;
    steered = threads;
    cpu_set_t others;
    if (omp_get_proc_bind() != omp_proc_bind_false ||
        sched_getaffinity(0, sizeof others, &others) != 0 || CPU_COUNT(&others) < threads)
        return;
    CPU_CLR(core, &others);
#pragma omp parallel num_threads(threads)
    if (omp_get_thread_num() != 0)
        sched_setaffinity(0, sizeof others, &others);
}

/* All or one, since libgomp ends the threads that a smaller team leaves out. */
int resources_threads(Context *context, double work)
{
    if (work < least_shared_work)
        return 1;
    int threads = allowed_threads(context);
    if (threads == 1 || work < least_work_per_thread * fmin(threads, 32))
        return 1;
    threads = headroom_threads(threads);
    if (threads > 1 && isfinite(work))
        keep_workers_apart(threads);
    return threads;
}
