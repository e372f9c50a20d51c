/* explain() and timeit(), which receive their expression unevaluated. */
#include <stdlib.h>
#include <time.h>

#include "engine/builtins/families.h"
#include "engine/core/memory.h"
#include "engine/eval/operators.h"

/* Its value, retained, and with no temporaries left for the planner to mind. */
static Value evaluate(const Call *call)
{
    if (call->arguments[0].kind != VALUE_FUNCTION)
        return call_fail(call, "must be called by its own name, with the expression first");
    const Object *mark = temporaries_mark(call->context);
    Value value = value_retain(call_value(call->engine, call->arguments[0], nullptr, 0));
    temporaries_drop(call->context, mark);
    return value;
}

/* The value itself, or the items of a tuple. */
static const Value *results_of(const Value *value, int64_t *count)
{
    *count = value->kind == VALUE_TUPLE ? value->tuple->count : 1;
    return value->kind == VALUE_TUPLE ? value->tuple->items : value;
}

static Value explain(const Call *call)
{
    bool was_explaining = call->graph->explaining;
    call->graph->explaining = true;
    Value value = evaluate(call);
    call->graph->explaining = was_explaining;
    int64_t count;
    const Value *results = results_of(&value, &count);
    for (int64_t index = 0; index < count && !call->context->failed; index++)
        if (results[index].kind == VALUE_TENSOR)
            graph_explain(call->graph, results[index].tensor, stdout);
        else
            printf("%s: %s, with no tensor to compute\n", value_text(&results[index]).text,
                   results[index].kind == VALUE_NUMBER ? "a bare number" : "a plain value");
    value_release(value);
    return value_none();
}

[[gnu::noinline]] static void compute(const Call *call, const Value *value)
{
    enum { TOGETHER = 16 };
    Node *nodes[TOGETHER];
    int pending = 0;
    int64_t count;
    const Value *results = results_of(value, &count);
    for (int64_t index = 0; index < count && !call->context->failed; index++) {
        if (results[index].kind == VALUE_TENSOR)
            nodes[pending++] = results[index].tensor;
        if (pending == TOGETHER || (pending && index == count - 1)) {
            graph_compute(call->graph, nodes, pending);
            pending = 0;
        }
    }
}

static bool is_on_gpu(const Value *value)
{
    int64_t count;
    const Value *results = results_of(value, &count);
    for (int64_t index = 0; index < count; index++)
        if (results[index].kind == VALUE_TENSOR && results[index].tensor->device != DEVICE_CPU)
            return true;
    return false;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_for(const Call *call, int64_t runs)
{
    Context *context = call->context;
    bool used_gpu = false;
    double start = now();
    for (int64_t run = 0; run < runs && !context->failed; run++) {
        const Object *mark = temporaries_mark(context);
        Value value = evaluate(call);
        compute(call, &value);
        used_gpu = used_gpu || is_on_gpu(&value);
        temporaries_drop(context, mark);
        value_release(value);
    }
    if (used_gpu && !context->failed)
        context->gpu->synchronize(context);
    return now() - start;
}

static int compare_seconds(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* A sample is as many runs as make the clock's own cost negligible. The first run, which fills
 * caches and makes plans, is not counted. */
static Value timeit(const Call *call)
{
    enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 255 };
    const double shortest_sample = 5e-4;
    double budget = argument_real(call, 1);
    double *samples = memory_allocate(call->context, MOST_SAMPLES, sizeof *samples);
    seconds_for(call, 1);
    int64_t runs = 1;
    int count = 0;
    for (double spent = 0; count < FEWEST_SAMPLES || (spent < budget && count < MOST_SAMPLES);) {
        double seconds = seconds_for(call, runs);
        if (call->context->failed) {
            free(samples);
            return value_none();
        }
        spent += seconds;
        if (seconds < shortest_sample && count == 0)
            runs *= 2;
        else
            samples[count++] = seconds / (double)runs;
    }
    qsort(samples, count, sizeof *samples, compare_seconds);
    double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
    free(samples);
    return value_number(number_float(median));
}

const Builtin inspection_builtins[] = {
    {"explain(expression)", explain,
     "Prints an expression's op tree, with the rule behind each promotion, and the plan that would "
     "compute it. Computes nothing.",
     "z = cfloat([1, 2j]); explain(sum(abs(z - 1)^2))", .deferred = true},
    {"timeit(expression, seconds=0.2)", timeit,
     "The median time, in seconds, that an expression takes to compute. It is run once to warm up, "
     "then at least three times and for about this many seconds.",
     "x = randn(1000); timeit(exp(x), seconds=0.01) < 1", .deferred = true},
    {},
};
