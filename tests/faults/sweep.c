/* Strikes a statement at each point in turn (see inject.h), in a fresh engine each time.
 *
 * It must then either succeed as if nothing had happened, or fail with an error that names the
 * cause, leave every variable and file as it was, and succeed when it is run again. Either way
 * nothing may leak. The statements are those of a file, then the example of every built-in.
 *
 *     sweep STATEMENTS [TEXT]     in an empty folder; TEXT keeps to the statements that hold it */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/cpu/cpu.h"
#include "engine/engine.h"
#include "inject.h"

typedef struct Case {
    const char *setup, *statement;
    bool is_example;        /* may be several statements, and so be left half done */
    uint64_t before, after; /* digests of the state */
} Case;

static char *report;
static int64_t trial_count;

static uint64_t mix(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        digest = (digest ^ digest >> 29 ^ word) * 0x9e3779b97f4a7c15 + size;
    }
    return digest;
}

static uint64_t mix_value(uint64_t digest, Engine *engine, Value value)
{
    const Tensor *tensor =
        value.kind == VALUE_TENSOR ? graph_read(engine_graph(engine), value.tensor) : nullptr;
    if (tensor) {
        digest = mix(digest + tensor->dtype, tensor->shape, tensor->rank * sizeof(int64_t));
        return mix(digest, tensor_data(tensor), tensor_bytes(tensor));
    }
    char text[4096] = "";
    FILE *file = fmemopen(text, sizeof text - 1, "w");
    engine_write_plain(engine, file, value);
    fclose(file);
    return mix(digest, text, strlen(text));
}

/* Of the names and contents of the files in the folder. */
static uint64_t visit_files(bool removing)
{
    uint64_t sum = 0;
    DIR *folder = opendir(".");
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        bool is_file = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
        FILE *file = is_file && !removing ? fopen(entry->d_name, "re") : nullptr;
        if (is_file && removing)
            unlink(entry->d_name);
        if (!file)
            continue;
        uint64_t digest = mix(0, entry->d_name, strlen(entry->d_name));
        char bytes[1 << 14];
        while (!feof(file) && !ferror(file))
            digest = mix(digest, bytes, fread(bytes, 1, sizeof bytes, file));
        fclose(file);
        sum += digest;
    }
    if (folder)
        closedir(folder);
    return sum;
}

static uint64_t digest_state(Engine *engine)
{
    uint64_t sum = visit_files(false);
    const char *name;
    Value value;
    for (int cursor = 0; engine_next_variable(engine, &cursor, &name, &value);)
        sum += mix_value(mix(0, name, strlen(name)), engine, value);
    temporaries_drop(engine_context(engine), nullptr);
    return sum + engine_context(engine)->failed;
}

/* The last value that was shown becomes a part of the state. */
static bool show(void *state, Value value, bool)
{
    Engine *engine = *(Engine **)state;
    return engine_write_plain(engine, stdout, value) && engine_bind(engine, "shown", value);
}

/* Each run draws the same random numbers. */
static bool run(Engine *engine, const char *text)
{
    engine_context(engine)->drawn = 0;
    Script *script = engine_compile(engine, &(ScriptText){"sweep", text, strlen(text), 1}, nullptr);
    bool succeeded = script && engine_run(engine, script);
    script_free(script);
    return succeeded;
}

static void take_report(Engine *engine)
{
    size_t size;
    free(report);
    FILE *file = open_memstream(&report, &size);
    engine_report(engine, file, false);
    fclose(file);
}

static bool prepare(Engine **engine, const Case *test)
{
    visit_files(true);
    *engine = engine_new(&(FrontEnd){&cpu_backend, .show = show, .state = engine});
    if (!*engine)
        abort();
    engine_expect_recovery(*engine);
    Context *context = engine_context(*engine);
    context->threads = 1;
    context->memory_limit = 1 << 30;
    context->seeded = true;
    engine_graph(*engine)->warned_of_imaginary = true;
    return run(*engine, test->setup);
}

static bool names_cause(Strike strike)
{
    if (strike == STRIKE_INTERRUPT)
        return strstr(report, "interrupted");
    return strstr(report, "out of memory") || strstr(report, strerror(ENOMEM)) ||
           strstr(report, strerror(EIO));
}

/* What is wrong, or null. */
static const char *judge(Engine *engine, const Case *test, Strike strike, bool succeeded)
{
    if (succeeded == engine_context(engine)->failed)
        return "the result and the context disagree";
    take_report(engine);
    if (!succeeded && !names_cause(strike))
        return "the error does not name the cause";
    if (!succeeded && !test->is_example && digest_state(engine) != test->before)
        return "a variable or a file has changed";
    if (!succeeded && !run(engine, test->statement))
        return take_report(engine), "it fails when it is run again";
    return digest_state(engine) == test->after ? nullptr : "the result is wrong";
}

static bool sweep(const Case *test, Strike strike)
{
    const char *struck = "";
    for (int64_t point = 0; struck; point++, trial_count++) {
        Holdings before = inject_holdings();
        Engine *engine;
        prepare(&engine, test);
        inject_at(point, strike);
        bool succeeded = run(engine, test->statement);
        struck = inject_end();
        const char *fault = judge(engine, test, strike, succeeded);
        engine_free(engine);

        /* Scratch space that is kept between statements may have been given up. */
        Holdings after = inject_holdings();
        if (!fault && (after.blocks > before.blocks || after.mapped_bytes != before.mapped_bytes ||
                       after.descriptors != before.descriptors))
            fault = "something has leaked";
        if (fault) {
            static const char *const verbs[] = {"fails", "fails for good", "is interrupted"};
            fprintf(stderr, "FAILED: %s\n  when %s %s at point %lld, %s\n%s", test->statement,
                    struck ? struck : "nothing", verbs[strike], (long long)point, fault, report);
            return false;
        }
    }
    return true;
}

static bool rehearse(Case *test)
{
    Engine *engine;
    bool works = prepare(&engine, test);
    test->before = digest_state(engine);
    works = works && run(engine, test->statement);
    take_report(engine);
    test->after = digest_state(engine);
    engine_free(engine);
    return works;
}

static bool check(Case test, const char *wanted)
{
    if (!strstr(test.statement, wanted))
        return true;
    printf("\nsweeping: %s\n", test.statement); /* in case it crashes */
    fflush(stdout);
    bool works = rehearse(&test);
    uint64_t first = test.after;
    works = works && rehearse(&test) && test.after == first;
    if (!works && !test.is_example)
        fprintf(stderr, "FAILED without a fault: %s\n%s", test.statement, report);
    if (!works)
        return test.is_example; /* it may need a GPU */
    for (Strike strike = 0; strike < (test.is_example ? 1 : STRIKE_KINDS); strike++)
        if (!sweep(&test, strike))
            return false;
    return true;
}

static int check_file(FILE *file, const char *wanted)
{
    int failures = 0;
    char line[1024], setup[sizeof line] = "";
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        if (*line == ' ')
            failures += !check((Case){setup, line + strspn(line, " ")}, wanted);
        else if (*line && *line != '#')
            memcpy(setup, line, sizeof line);
    }
    return failures;
}

static int check_examples(const char *wanted)
{
    int failures = 0;
    Engine *engine = engine_new(&(FrontEnd){&cpu_backend});
    const Family *family;
    for (int index = 0; engine && (family = engine_family(engine, index)); index++)
        for (const Builtin *row = family->rows; row->signature; row++)
            if (row->example && !strstr(row->example, "timeit"))
                failures += !check((Case){"", row->example, true}, wanted);
    engine_free(engine);
    return failures + !engine;
}

int main(int count, char **arguments)
{
    FILE *file = count > 1 && visit_files(false) == 0 ? fopen(arguments[1], "re") : nullptr;
    if (!file) {
        fputs("usage, in an empty folder: sweep STATEMENTS [TEXT]\n", stderr);
        return 2;
    }
    const char *wanted = count > 2 ? arguments[2] : "";
    inject_start();
    int failures = check_file(file, wanted) + check_examples(wanted);
    visit_files(true);
    fclose(file);
    free(report);
    fprintf(stderr, "faults: %lld struck, %d statements failed\n", (long long)trial_count,
            failures);
    return failures > 0 || trial_count == 0;
}
