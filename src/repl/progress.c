#include "repl/progress.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "repl/terminal.h"

enum { TICKS_A_SECOND = 5, NANOSECONDS = 1000000000, BAR_WIDTH = 20 };

static const char erase[] = "\r\033[K";

static struct {
    pthread_mutex_t lock;
    pthread_cond_t stop;
    pthread_t thread;
    Engine *engine; /* Null when there is no thread */
    bool stopping, shares_terminal;
} watch = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

/* When a loop was first seen, and how far it had got: the ground for the time that is left. */
typedef struct Sighting {
    Progress progress;
    double seconds;
} Sighting;

static void describe(char *line, size_t size, double seconds, Sighting *first)
{
    static const char bar[] = "====================";
    Progress now = engine_progress(watch.engine);
    if (now.total != first->progress.total || now.done < first->progress.done)
        *first = (Sighting){now, seconds};

    if (interrupt_requested) {
        snprintf(line, size, "waiting for a library call; Ctrl-C again ends tcalc");
    } else if (now.total > 0 && now.done <= now.total) {
        double share = (double)now.done / (double)now.total;
        int length = snprintf(line, size, "%.0f s [%-*.*s] %" PRId64 " of %" PRId64, seconds,
                              BAR_WIDTH, (int)(share * BAR_WIDTH), bar, now.done, now.total);
        double rounds = (double)(now.done - first->progress.done);
        if (rounds > 0)
            snprintf(line + length, size - length, ", %.0f s left",
                     (double)(now.total - now.done) * (seconds - first->seconds) / rounds);
    } else if (now.done > 0) {
        snprintf(line, size, "%.0f s, round %" PRId64, seconds, now.done);
    } else {
        snprintf(line, size, "%.0f s, working", seconds);
    }
}

/* Whether the stream has printed nothing since the last tick. If it has, and is at the start of a
 * line, the eraser is laid ready for the next. */
static bool is_quiet(FILE *stream, bool *armed)
{
    size_t waiting = __fpending(stream);
    if (*armed && waiting == strlen(erase))
        return true;
    *armed = waiting == 0;
    if (*armed)
        fputs(erase, stream);
    return false;
}

static void draw(const char *text, bool armed[2])
{
    if (ftrylockfile(stdout) != 0)
        return;
    flockfile(stderr);
    bool quiet = !watch.shares_terminal || is_quiet(stdout, &armed[0]);
    if (is_quiet(stderr, &armed[1]) && quiet && text)
        dprintf(STDERR_FILENO, "\r%.*s\033[K", terminal_size().columns - 1, text);
    funlockfile(stderr);
    funlockfile(stdout);
}

static void *keep_watch(void *unused)
{
    Sighting first = {};
    bool armed[2] = {false, false};
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    pthread_mutex_lock(&watch.lock);
    for (int64_t tick = TICKS_A_SECOND - 1; !watch.stopping; tick++) {
        int64_t delay = start.tv_nsec + tick * (NANOSECONDS / TICKS_A_SECOND);
        struct timespec next = {start.tv_sec + delay / NANOSECONDS, delay % NANOSECONDS};
        while (!watch.stopping &&
               pthread_cond_clockwait(&watch.stop, &watch.lock, CLOCK_MONOTONIC, &next) == 0)
            continue;
        char text[160];
        describe(text, sizeof text, (double)tick / TICKS_A_SECOND, &first);
        if (!watch.stopping && tcgetpgrp(STDERR_FILENO) == getpgrp())
            draw(tick >= TICKS_A_SECOND ? text : nullptr, armed);
    }
    pthread_mutex_unlock(&watch.lock);
    return unused;
}

static bool has_terminal_to_itself(void)
{
    struct stat output;
    return terminal_is_capable(STDERR_FILENO) && fstat(STDOUT_FILENO, &output) == 0 &&
           !S_ISFIFO(output.st_mode) && !S_ISSOCK(output.st_mode);
}

void progress_begin(Engine *engine)
{
    static char error_buffer[BUFSIZ];
    if (!has_terminal_to_itself())
        return;
    setvbuf(stderr, error_buffer, _IOLBF, sizeof error_buffer);
    watch.engine = engine;
    watch.stopping = false;
    watch.shares_terminal = isatty(STDOUT_FILENO);

    /* Signals must reach the thread that they can wake from a read. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&watch.thread, nullptr, keep_watch, nullptr) != 0)
        watch.engine = nullptr;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

bool progress_end(void)
{
    if (!watch.engine)
        return false;
    pthread_mutex_lock(&watch.lock);
    watch.stopping = true;
    pthread_cond_signal(&watch.stop);
    pthread_mutex_unlock(&watch.lock);
    pthread_join(watch.thread, nullptr);
    watch.engine = nullptr;
    fflush(stderr);
    if (watch.shares_terminal)
        fflush(stdout);
    return true;
}
