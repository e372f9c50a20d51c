/* The built-ins that Python has too, and checks. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "engine/builtins/families.h"
#include "engine/core/number_text.h"
#include "engine/eval/interpreter.h"
#include "engine/eval/operators.h"
#include "engine/eval/text.h"

static Value print(const Call *call)
{
    const Tuple *values = call->arguments[0].tuple;
    const char *separator = argument_string(call, 1), *end = argument_string(call, 2);
    bool flush = argument_flag(call, 3);
    if (!values_print(call->engine, stdout, values, separator, end))
        return value_none();
    if ((flush && fflush(stdout) != 0) || ferror(stdout))
        return call_fail(call, "cannot write to standard output: %s", strerror(errno));
    return value_none();
}

static Value str(const Call *call)
{
    return value_format(call->engine, call->arguments[0], "");
}

static Value format(const Call *call)
{
    return value_format(call->engine, call->arguments[0], argument_string(call, 1));
}

static Value length(const Call *call)
{
    return value_integer(sequence_length(call->context, &call->arguments[0]));
}

static Value item(const Call *call)
{
    Node *x = argument_operand(call, 0);
    if (x->bare)
        return value_of_node(x);
    if (x->count != 1)
        return call_fail(call, "needs a tensor of one element, not one of shape %s", SHAPE_TEXT(x));
    if (node_is_traced(call->graph, x) && dtype_is_inexact(x->dtype))
        return call_fail(call, "a gradient cannot pass through a plain number: keep this value a "
                               "tensor, or detach() it");
    return value_number(graph_read_number(call->graph, x));
}

static Value range(const Call *call)
{
    bool has_start = argument_given(call, 1);
    int64_t start = has_start ? argument_integer(call, 0) : 0;
    int64_t stop = argument_integer(call, has_start), step = argument_integer(call, 2);
    if (step == 0)
        return call_fail(call, "the step cannot be 0");
    return (Value){VALUE_RANGE, .range = {start, stop, step}};
}

/* A zip within a zip is walked at once, so that no chain of them can grow without limit. */
static Value as_sequence(Graph *graph, Value value)
{
    if (value.kind == VALUE_ZIP && value.tuple->count > 0)
        for (int64_t index = 0; index < value.tuple->count; index++)
            if (value.tuple->items[index].kind == VALUE_ZIP)
                return sequence_gather(graph, &value, (const bool[]){true}, 1);
    value = value_unlisted(graph, value);
    sequence_length(graph->context, &value);
    return value;
}

static Value zip_of(const Call *call, const Value *sequences, int64_t count)
{
    Value zip = value_tuple(call->context, nullptr, count);
    for (int64_t index = 0; index < count && !call->context->failed; index++)
        zip.tuple->items[index] = value_retain(as_sequence(call->graph, sequences[index]));
    return call->context->failed ? value_none() : (Value){VALUE_ZIP, .tuple = zip.tuple};
}

static Value zip(const Call *call)
{
    return zip_of(call, call->arguments[0].tuple->items, call->arguments[0].tuple->count);
}

static Value enumerate(const Call *call)
{
    Value both[] = {{VALUE_RANGE, .range = {argument_integer(call, 1), INT64_MAX, 1}},
                    call->arguments[0]};
    return zip_of(call, both, 2);
}

static Value tuple(const Call *call)
{
    const Value *items = &call->arguments[0];
    Value result = sequence_gather(call->graph, items, (const bool[]){true}, 1);
    if (result.kind == VALUE_TUPLE)
        tuple_unlist(call->graph, result.tuple);
    return result;
}

static Value keys(const Call *call)
{
    Value of = call->arguments[0];
    if (of.kind == VALUE_RECORD)
        return value_tuple(call->context, of.record->keys->items, of.record->keys->count);
    if (of.kind == VALUE_TENSOR && of.tensor->columns)
        return value_tuple_of_strings(call->context, (const char *const *)of.tensor->columns->at,
                                      of.tensor->columns->count);
    return call_fail(call, "needs a record or a table with a header, not %s", value_text(&of).text);
}

static Value leave(const Call *call)
{
    int64_t status = argument_integer(call, 0);
    if (status < 0 || status > 255)
        return call_fail(call, "the status must be from 0 to 255, not %lld", (long long)status);
    if (call->context->failed)
        return value_none();
    call->engine->exited = true;
    call->engine->exit_status = (int)status;
    return call_fail(call, "the program has ended");
}

typedef struct Tolerance {
    double relative, absolute;
} Tolerance;

/* Those of torch.testing.assert_close. */
static Tolerance tolerance_of(const Node *x)
{
    if (!dtype_is_inexact(x->dtype))
        return (Tolerance){0, 0};
    switch (x->bare ? DTYPE_FLOAT64 : dtype_to_real(x->dtype)) {
    case DTYPE_FLOAT16: return (Tolerance){1e-3, 1e-5};
    case DTYPE_BFLOAT16: return (Tolerance){1.6e-2, 1e-5};
    case DTYPE_FLOAT32: return (Tolerance){1.3e-6, 1e-5};
    default: return (Tolerance){1e-7, 1e-7};
    }
}

static Number element_at(Graph *graph, Node *x, int64_t position)
{
    if (x->bare)
        return x->number;
    return graph_read_number(graph, node_select(graph, node_flatten(graph, x), 0, position));
}

static Value fail_not_close(const Call *call, Node *actual, Node *expected, Node *differs,
                            Tolerance tolerance)
{
    Graph *graph = call->graph;
    Number count = node_reduce_now(graph, REDUCE_SUM, differs);
    Number first = node_reduce_now(graph, REDUCE_ARGMAX, node_cast(graph, differs, DTYPE_UINT8));
    int64_t position = (int64_t)first.integer;
    Number got = element_at(graph, actual, position);
    Number wanted = element_at(graph, expected, position);
    Dims index = node_dims(differs);
    for (int dim = index.count - 1; dim >= 0; position /= differs->shape[dim--])
        index.at[dim] = position % differs->shape[dim];
    if (differs->rank == 0)
        return call_fail(call, "%s is not close to %s (rtol=%g, atol=%g)", number_text(got).text,
                         number_text(wanted).text, tolerance.relative, tolerance.absolute);
    return call_fail(call,
                     "%lld of %lld elements differ (rtol=%g, atol=%g); the first, at %s, is %s "
                     "and not %s",
                     (long long)count.integer, (long long)differs->count, tolerance.relative,
                     tolerance.absolute, shape_text(index.count, index.at).text,
                     number_text(got).text, number_text(wanted).text);
}

static Value assert_close(const Call *call)
{
    Graph *graph = call->graph;
    Node *actual = argument_operand(call, 0), *expected = argument_operand(call, 1);
    Tolerance first = tolerance_of(actual), second = tolerance_of(expected);
    Tolerance tolerance = {
        argument_given(call, 2) ? argument_real(call, 2) : fmax(first.relative, second.relative),
        argument_given(call, 3) ? argument_real(call, 3) : fmax(first.absolute, second.absolute)};
    if (!node_same_shape(actual, expected))
        return call_fail(call, "the shapes differ: %s and %s", SHAPE_TEXT(actual),
                         SHAPE_TEXT(expected));
    bool equal_nan = argument_flag(call, 4);
    bool is_exact = tolerance.relative == 0 && tolerance.absolute == 0 && !equal_nan;
    Node *close = is_exact ? node_equal(graph, actual, expected)
                           : node_is_close(graph, actual, expected, tolerance.relative,
                                           tolerance.absolute, equal_nan);
    Node *differs = node_unary(graph, OP_NOT, node_settle(graph, close));
    if (node_any_now(graph, differs))
        return fail_not_close(call, actual, expected, differs, tolerance);
    return value_none();
}

const Builtin language_builtins[] = {
    {"print(*values, sep=\" \", end=\"\\n\", flush=False)", print,
     "Writes its arguments on one line. A vector is its values between spaces, and a matrix has a "
     "line for each row.",
     "print(\"area\", pi * 2^2)"},
    {"str(value)", str, "The text that print() would write.", "\"run\" + str(3) + \".npy\""},
    {"format(value, spec=\"\")", format,
     "The text of a value under one of Python's format specifications, as in an f-string. It "
     "applies to each element of a tensor.",
     "format([pi, e], \".3f\")"},
    {"len(value)", length,
     "The size of a tensor's first dimension, or the number of items in a tuple, range or string.",
     "len(zeros(3, 2))"},
    {"item(x)", item, "The one element of a tensor, as a bare number.", "item([-4.0])^0.5"},
    {"range(start, stop=None, step=1)", range,
     "The integers from start up to, but not including, stop; range(n) counts from 0.",
     "for i in range(3) { print(i, i^2) }"},
    {"enumerate(items, start=0)", enumerate, "Pairs of a count and an item, for a loop.",
     "for i, row in enumerate(eye(2)) { print(i, row) }"},
    {"zip(*sequences)", zip,
     "Tuples with one item of each sequence, for a loop; as many as the shortest has.",
     "for a, b in zip([1, 2], [3, 4]) { print(a * b) }"},
    {"tuple(items)", tuple, "The items of a sequence, or the rows of a tensor, as a tuple.",
     "print(tuple(range(3)))"},
    {"keys(record)", keys, "The names of a record's members, or of a table's columns.",
     "print(keys(iinfo(int8)))"},
    {"assert_close(actual, expected, *, rtol=None, atol=None, equal_nan=False)", assert_close,
     "Fails unless the shapes agree and |actual - expected| <= atol + rtol * |expected| "
     "throughout. The tolerances default to PyTorch's for the less precise dtype.",
     "assert_close(cos(pi), -1); print(\"close\")"},
    {"exit(status=0)", leave, "Ends the program with this status.",
     "print(\"done\"); exit(0); print(\"not reached\")"},
    {},
};
