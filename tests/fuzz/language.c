/* The fuzz target for the parser and the evaluator. An input is a program, with no files and no
 * plots, little memory, and an interrupt if it runs long. Whatever it did, its variables must then
 * be readable and the next statement must work. */
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "engine/cpu/cpu.h"
#include "engine/engine.h"
#include "fuzz.h"

enum { MEMORY_LIMIT = 8 << 20, MICROSECONDS = 50000 };

static FILE *nowhere;

static void request_interrupt(int)
{
    interrupt_requested = true;
}

/* Counts time on the processor, so that a busy machine changes little. 0 cancels. */
static void interrupt_after(int microseconds)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = microseconds}, nullptr);
    interrupt_requested = false;
}

static bool show(void *state, Value value, bool)
{
    return engine_write_plain(*(Engine **)state, nowhere, value);
}

static bool run(Engine *engine, const char *text, size_t length)
{
    Context *context = engine_context(engine);
    Script *script = engine_compile(engine, &(ScriptText){"fuzz", text, length, 1}, nullptr);
    bool succeeded = script && engine_run(engine, script);
    script_free(script);
    int status;
    if (succeeded == context->failed ||
        (!succeeded && !*context->message && !engine_exited(engine, &status)))
        abort();
    engine_report(engine, nowhere, false);
    return succeeded;
}

static void read_variables(Engine *engine)
{
    const char *name;
    Value value;
    for (int cursor = 0; engine_next_variable(engine, &cursor, &name, &value);) {
        engine_write_plain(engine, nowhere, value);
        engine_report(engine, nowhere, false);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!nowhere) {
        nowhere = fopen("/dev/null", "we");
        sigaction(SIGVTALRM,
                  &(struct sigaction){.sa_handler = request_interrupt, .sa_flags = SA_RESTART},
                  nullptr);
    }
    Engine *engine = engine_new(&(FrontEnd){&cpu_backend, .show = show, .state = &engine});
    if (!nowhere || !engine)
        abort();
    engine_forbid_files(engine);
    if (size % 2)
        engine_expect_recovery(engine);
    Context *context = engine_context(engine);
    context->memory_limit = MEMORY_LIMIT;
    context->threads = 1;
    context->seeded = true;

    interrupt_after(MICROSECONDS);
    run(engine, (const char *)data, size);
    read_variables(engine);
    interrupt_after(0);

    static const char next[] = "assert ([1, 2] * 2)[1] == 4";
    context->memory_limit *= 2;
    if (!run(engine, next, strlen(next)))
        abort();
    engine_free(engine);
    return 0;
}
