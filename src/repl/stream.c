#include "repl/stream.h"

#include <inttypes.h>
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

#include "engine/io/sink.h"
#include "engine/io/source.h"
#include "engine/io/text_writer.h"

/* How the results of blocks become the rows of one tensor. */
typedef enum Joining { JOIN_UNDECIDED, JOIN_AS_ROW, JOIN_AS_ROWS } Joining;

typedef struct Stream {
    Engine *engine;
    Graph *graph;
    const StreamOptions *options;
    Viewer outer;
    Output standard;
    bool is_pretty;
    bool has_sink; /* for -o, or for a format other than plain */
    Sink sink;
    Joining joining;
    Node *block;   /* retained: what `stdin` is; null in --begin and --end */
    Node *spare;   /* retained: the single row before it, or null */
    bool captures; /* the last value of what is running goes to the file */
    Value held;    /* retained: that value, so far */
} Stream;

/* A result that has as many dimensions as its block, or one entry for each of its rows, is itself
 * rows. Any other, such as a mean over the rows, is one row. */
static Joining choose_joining(const Stream *stream, const Node *result)
{
    const Node *block = stream->block;
    if (!block || stream->options->rows == SINGLE_ROW || result->rank == 0)
        return JOIN_AS_ROW;
    if (result->rank >= block->rank)
        return JOIN_AS_ROWS;
    bool is_like_row = shape_equal(result->rank, result->shape, block->rank - 1, block->shape + 1);
    return !is_like_row && result->shape[0] == block->shape[0] ? JOIN_AS_ROWS : JOIN_AS_ROW;
}

static bool join(Stream *stream, Value value)
{
    Graph *graph = stream->graph;
    Node *result = node_settle(graph, value_to_node(graph, value));
    if (stream->joining == JOIN_UNDECIDED)
        stream->joining = choose_joining(stream, result);
    if (stream->joining == JOIN_AS_ROWS && result->rank > 0)
        return sink_append(&stream->sink, result);
    Node *row = node_unsqueeze(graph, result, 0);
    return sink_append(&stream->sink,
                       result->columns ? node_with_columns(graph, row, result->columns) : row);
}

static bool is_several(Value value)
{
    return value.kind == VALUE_TUPLE && !value.tuple->is_shape;
}

static bool is_data(Value value)
{
    return value.kind == VALUE_NUMBER || value.kind == VALUE_TENSOR || is_several(value);
}

/* The commonest result of a row is not worth a tensor writer. */
static bool print_number(Stream *stream, Node *x)
{
    char text[NUMBER_TEXT_SIZE];
    Number number = graph_read_number(stream->graph, x);
    char *end = number_format(text, number, x->dtype, stream->options->precision);
    *end++ = '\n';
    return !graph_failed(stream->graph) &&
           output_write(&stream->standard, text, (size_t)(end - text));
}

static bool print(Stream *stream, Value value)
{
    TextStyle style = {" ", .vector_is_row = true, .precision = stream->options->precision};
    if (value.kind == VALUE_TENSOR && !stream->is_pretty)
        return value.tensor->rank
                   ? text_write(stream->graph, &stream->standard, value.tensor, &style)
                   : print_number(stream, value.tensor);
    if (!is_several(value) || stream->is_pretty)
        return stream->outer.show(stream->outer.state, value, false);
    for (int64_t index = 0; index < value.tuple->count; index++) {
        Value item = value.tuple->items[index];
        if (!(is_several(item) ? stream->outer.show(stream->outer.state, item, false)
                               : print(stream, item)))
            return false;
    }
    return true;
}

/* JSON on standard output is a line for each result, since a list could not be closed. */
static bool send(Stream *stream, Value value)
{
    Graph *graph = stream->graph;
    bool is_whole = stream->options->output ? !stream->block : stream->sink.format == &json_format;
    return is_whole ? sink_write(&stream->sink, node_settle(graph, value_to_node(graph, value)))
                    : join(stream, value);
}

/* Prints or sends the value that is held. */
static bool let_go(Stream *stream, bool (*deliver)(Stream *, Value))
{
    Value value = stream->held;
    stream->held.kind = VALUE_ABSENT;
    if (value.kind == VALUE_ABSENT)
        return true;
    const Object *mark = temporaries_mark(stream->graph->context);
    bool delivered = !graph_failed(stream->graph) && deliver(stream, value);
    temporaries_drop(stream->graph->context, mark);
    value_release(value);
    return delivered;
}

static bool show(void *state, Value value, bool)
{
    Stream *stream = state;
    if (!stream->has_sink || !is_data(value))
        return print(stream, value);
    if (!stream->captures)
        return stream->options->output ? print(stream, value) : send(stream, value);
    /* A value may fail to compute, which must be blamed on its own statement. */
    if (!let_go(stream, print) ||
        (value.kind == VALUE_TENSOR && !graph_compute(stream->graph, &value.tensor, 1)))
        return false;
    stream->held = value_retain(value);
    return true;
}

static bool run(Stream *stream, const Scripts *scripts)
{
    bool ran = true;
    for (int index = 0; ran && index < scripts->count; index++)
        ran = engine_run(stream->engine, scripts->at[index]);
    return (stream->held.kind == VALUE_ABSENT || let_go(stream, send)) && ran;
}

static bool flush(void *state)
{
    Stream *stream = state;
    return (!stream->has_sink || sink_flush(&stream->sink)) && output_flush(&stream->standard);
}

/* The error has its place in the program, but the cause is as often in the data. */
static void name_rows(const Stream *stream, int64_t first, int64_t last)
{
    char *message = stream->graph->context->message;
    size_t used = strlen(message);
    if (first == last)
        snprintf(message + used, MESSAGE_SIZE - used, " (at row %" PRId64 " of the input)", first);
    else
        snprintf(message + used, MESSAGE_SIZE - used,
                 " (at rows %" PRId64 " to %" PRId64 " of the input)", first, last);
}

static void drop(Node **block)
{
    if (*block)
        node_release(*block);
    *block = nullptr;
}

/* Reads into the memory of a row that nothing else refers to. `ans` may well hold the last one, and
 * so two take turns. */
static bool refill_row(Stream *stream, Source *source, Global *input)
{
    Node *last = stream->block, *spare = stream->spare;
    if (last->object.references == 2 && global_holds(input, last))
        return source_refill(source, last);
    if (!spare || spare->object.references > 1 || !source_refill(source, spare))
        return false;
    global_bind(input, value_of_node(spare));
    stream->block = spare;
    stream->spare = last;
    return true;
}

/* False at the end of the input, and on failure. */
static bool bind_next_block(Stream *stream, Source *source, Global *input)
{
    Context *context = stream->graph->context;
    int64_t rows = stream->options->rows;
    context->place = (Place){};
    if (stream->block && rows == SINGLE_ROW) {
        if (refill_row(stream, source, input))
            return true;
        drop(&stream->spare);
        stream->spare = node_retain(stream->block);
    }
    drop(&stream->block);
    const Object *mark = temporaries_mark(context);
    Node *block = source_next(source, rows);
    if (block) {
        global_bind(input, value_of_node(block));
        stream->block = node_retain(block);
    }
    temporaries_drop(context, mark);
    return block;
}

static bool run_blocks(Stream *stream, Source *source)
{
    Context *context = stream->graph->context;
    Global *input = engine_global(stream->engine, "stdin");
    source->input.before_waiting = flush;
    source->input.state = stream;
    stream->captures = stream->options->output;
    int64_t done = 0;
    while (!context->failed && !context_interrupted(context) &&
           bind_next_block(stream, source, input)) {
        int64_t rows = stream->options->rows == SINGLE_ROW ? 1 : stream->block->shape[0];
        if (!run(stream, &stream->options->program) && !ferror(stdout))
            name_rows(stream, done + 1, done + rows);
        done += rows;
    }
    drop(&stream->block);
    drop(&stream->spare);
    return !context->failed;
}

static bool run_input(Stream *stream)
{
    ReadOptions options = read_options(stream->options->from);
    options.streaming = true;
    if (!flush(stream))
        return false;
    Source source;
    stream->graph->context->place = (Place){};
    bool ran = source_open(&source, stream->graph, "-", &options) && run_blocks(stream, &source);
    source_close(&source);
    return ran;
}

/* The file takes the value of --end only if the blocks gave it none. */
static bool run_end(Stream *stream)
{
    stream->captures = stream->options->output && !stream->sink.has_blocks;
    return run(stream, &stream->options->end);
}

/* exit(0) is a way to stop reading, and keeps what has been written. */
static bool close_sink(Stream *stream)
{
    Context *context = stream->graph->context;
    int status;
    bool stopped = context->failed && engine_exited(stream->engine, &status) && status == 0;
    if (stopped)
        engine_report(stream->engine, stderr, false);
    if (!context->failed && stream->sink.is_blank && stream->options->output)
        sink_write(&stream->sink, node_full(stream->graph, number_integer(0),
                                            context->default_dtype, DEVICE_CPU, &(Dims){1}));
    return sink_close(&stream->sink);
}

/* Few writes, where stdio would make one for each page, and no lock for each row. A reader does not
 * wait on the buffer: see flush(). */
static void quicken_output(void)
{
    static char buffer[64 << 10];
    if (isatty(STDOUT_FILENO) || fflush(stdout) != 0)
        return;
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    __fsetlocking(stdout, FSETLOCKING_BYCALLER);
}

bool stream_run(Engine *engine, const StreamOptions *options, Viewer *viewer)
{
    Stream stream = {engine, engine_graph(engine), options, *viewer};
    const char *to = options->to ? options->to : "plain";
    stream.is_pretty = strcmp(to, "pretty") == 0;
    stream.has_sink = options->output || (!stream.is_pretty && strcmp(to, "plain") != 0);
    quicken_output();
    *viewer = (Viewer){show, &stream};
    bool ran = output_open(&stream.standard, engine_context(engine), "-") &&
               (!stream.has_sink ||
                sink_open(&stream.sink, stream.graph, options->output ? options->output : "-",
                          options->to, options->precision)) &&
               run(&stream, &options->begin) && run_input(&stream) && run_end(&stream);
    *viewer = stream.outer;
    return stream.has_sink ? close_sink(&stream) : ran;
}
