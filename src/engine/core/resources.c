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

/* Below this, waking a thread costs more than it saves. */
static const double least_shared_work = 1 << 16, least_work_per_thread = 1 << 13;

static bool read_line(const char *path, const char *prefix, char *line, int size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, size, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    fclose(file);
    return found;
}

/* A control file holds "max", an amount, or an amount and the period that it is for. */
static double read_limit(const char *group, const char *name)
{
    char path[PATH_MAX + 64], line[64], *end;
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, name);
    if (!read_line(path, "", line, sizeof line))
        return INFINITY;
    double amount = strtod(line, &end), period = strtod(end, NULL);
    return end == line ? INFINITY : period > 0 ? amount / period : amount;
}

/* The tightest limit on this process's control group and those above it. */
static double group_limit(const char *name)
{
    char line[PATH_MAX];
    if (!read_line("/proc/self/cgroup", "0::", line, sizeof line))
        return INFINITY;
    char *group = line + strlen("0::");
    double limit = read_limit("", name);
    for (char *end = strchr(group, '\n'); end && end > group; end = strrchr(group, '/')) {
        *end = '\0';
        limit = fmin(limit, read_limit(group, name));
    }
    return limit;
}

size_t resources_memory(Context *context)
{
    if (!context->memory_limit) {
        double limit = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
        struct rlimit address_space;
        if (getrlimit(RLIMIT_AS, &address_space) == 0)
            limit = fmin(limit, (double)address_space.rlim_cur);
        context->memory_limit = (size_t)fmin(limit, group_limit("memory.max"));
    }
    return context->memory_limit;
}

static int usable_cores(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return (int)fmin(count, ceil(group_limit("cpu.max")));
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
    if (!context->threads)
        context->threads = usable_cores();
    if (context->threads == 1 || work < least_work_per_thread * fmin(context->threads, 32))
        return 1;
    if (isfinite(work))
        keep_workers_apart(context->threads);
    return context->threads;
}
