/* The limits of a control group, read from files that exist only here, on a machine of 64 cores. */
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "engine/core/buffer.h"
#include "engine/core/resources.h"

enum { CORES = 64, MEBI = 1 << 20 };

static const char *const *files; /* paths and contents in turn, then null */
static int threads_left = CORES;

#define SHOW_FILES(...) (files = (const char *const[]){"/proc/self/cgroup", __VA_ARGS__, nullptr})
#define GROUPS "/sys/fs/cgroup/"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the linker's names
typeof(fopen) __wrap_fopen;
typeof(sched_getaffinity) __wrap_sched_getaffinity;
typeof(pthread_create) __wrap_pthread_create, __real_pthread_create;

FILE *__wrap_fopen(const char *path, const char *mode)
{
    for (const char *const *file = files; *file; file += 2)
        if (strcmp(*file, path) == 0)
            return fmemopen((void *)file[1], strlen(file[1]), mode);
    return nullptr;
}

int __wrap_sched_getaffinity(pid_t, size_t size, cpu_set_t *cores)
{
    CPU_ZERO_S(size, cores);
    for (int core = 0; core < CORES; core++)
        CPU_SET_S(core, size, cores);
    return 0;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument)
{
    return threads_left-- > 0 ? __real_pthread_create(thread, attributes, function, argument)
                              : EAGAIN;
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

static size_t memory(void)
{
    return resources_memory(&(Context){});
}

static int threads(void)
{
    return resources_threads(&(Context){}, INFINITY);
}

static void tightest_limit_counts(void **)
{
    SHOW_FILES("0::/a/b/c\n", GROUPS "a/b/c/memory.max", "max\n", GROUPS "a/b/memory.max",
               "536870912\n", GROUPS "a/memory.max", "1073741824\n", GROUPS "a/b/c/cpu.max",
               "max 100000\n", GROUPS "a/cpu.max", "250000 100000\n");
    assert_int_equal(memory(), 480 * MEBI); /* a sixteenth is left over */
    assert_int_equal(threads(), 3);
}

static void container_sees_its_group_as_the_root(void **)
{
    SHOW_FILES("0::/\n", GROUPS "memory.max", "67108864\n", GROUPS "cpu.max", "10000 100000\n");
    assert_int_equal(threads(), 1);
    Context context = {};
    assert_null(buffer_allocate(&context, 60 * MEBI));
    assert_string_equal(context.message, "out of memory: 60 MiB are needed, and 0 bytes of the "
                                         "48 MiB allowed are in use");
}

static void first_version_is_read(void **)
{
    SHOW_FILES("5:cpuset:/other\n4:memory:/job\n3:cpu,cpuacct:/job\n0::/\n",
               GROUPS "memory/job/memory.limit_in_bytes", "536870912\n",
               GROUPS "memory/memory.limit_in_bytes", "9223372036854771712\n",
               GROUPS "cpu/cpu.cfs_quota_us", "-1\n", GROUPS "cpu/other/cpu.cfs_quota_us", "1\n",
               GROUPS "cpu/job/cpu.cfs_quota_us", "200000\n", GROUPS "cpu/job/cpu.cfs_period_us",
               "50000\n");
    assert_int_equal(memory(), 480 * MEBI);
    assert_int_equal(threads(), 4);
}

static void nonsense_is_no_limit(void **)
{
    SHOW_FILES("0::/\n");
    size_t whole = memory();
    // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): a folder and a name are joined on purpose
    SHOW_FILES("\n:\nmemory\n0::a\n", GROUPS "memory.max", "\n");
    assert_int_equal(memory(), whole);
}

/* As under pids.max or ulimit -u. */
static void scarce_threads_are_not_all_taken(void **)
{
    SHOW_FILES("0::/\n");
    threads_left = 11;
    assert_int_equal(threads(), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tightest_limit_counts),
        cmocka_unit_test(container_sees_its_group_as_the_root),
        cmocka_unit_test(first_version_is_read),
        cmocka_unit_test(nonsense_is_no_limit),
        cmocka_unit_test(scarce_threads_are_not_all_taken),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
