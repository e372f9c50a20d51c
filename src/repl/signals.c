#include "repl/signals.h"

#include <unistd.h>

#include "engine/engine.h"

static volatile sig_atomic_t patient;

/* Without SA_RESTART, so that a read or write that is blocked gives up. */
static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_NODEFER}, nullptr);
}

void signals_die_of_interrupt(void)
{
    files_abandon();
    handle(SIGINT, SIG_DFL);
    raise(SIGINT);
    _exit(128 + SIGINT);
}

static void on_alarm(int)
{
    signals_die_of_interrupt();
}

static void on_interrupt(int)
{
    if (interrupt_requested)
        signals_die_of_interrupt();
    interrupt_requested = 1;
    if (!patient) {
        handle(SIGALRM, on_alarm);
        alarm(1);
    }
}

void signals_install(void)
{
    handle(SIGPIPE, SIG_DFL); /* even if the parent ignores it */
    handle(SIGXFSZ, SIG_IGN); /* a file past its size limit is a failed write like any other */

    /* A shell starts its background jobs with SIGINT ignored, and means it. */
    struct sigaction inherited;
    if (sigaction(SIGINT, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
        handle(SIGINT, on_interrupt);
}

void signals_be_patient(void)
{
    patient = 1;
    handle(SIGINT, on_interrupt);
}
