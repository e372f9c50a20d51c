#include "engine/io/sink.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/io/elements.h"
#include "engine/io/mapping.h"

static const Format *choose_format(Context *context, const char *path, const char *name)
{
    const char *extension = path_extension(path);
    const Format *format = name         ? format_named(name)
                           : *extension ? format_of_extension(extension)
                                        : &plain_format;
    if (!format)
        format_fail_unknown(context, name ? "format" : "extension", name ? name : extension);
    return format;
}

bool sink_open(Sink *sink, Graph *graph, const char *path, const char *format, int precision)
{
    Context *context = graph->context;
    *sink = (Sink){graph, choose_format(context, path, format), precision, .is_blank = true,
                   .header_place = -1};
    sink->output = sink->header = sink->spool = (Output){context};
    if (!sink->format)
        return false;
    if (sink->format->header) {
        sink->data_path = format_pair_path(context, sink->format, path, false);
        sink->header_path = format_pair_path(context, sink->format, path, true);
        return !context->failed && output_open(&sink->output, context, sink->data_path) &&
               output_open(&sink->header, context, sink->header_path);
    }
    if (!output_open(&sink->output, context, path))
        return false;
    int descriptor = sink->output.file == stdout ? STDOUT_FILENO : fileno(sink->output.file);
    if (!sink->format->is_text && isatty(descriptor))
        return context_fail(context, "%s is binary: send it to a file or a pipe, not a terminal",
                            sink->format->name);
    if (!sink->format->is_text)
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE); /* if it is one */
    return true;
}

bool sink_write(Sink *sink, Node *tensor)
{
    if (graph_failed(sink->graph))
        return false;
    sink->is_blank = false;
    return sink->format->write ? sink->format->write(sink, tensor)
                               : sink_write_members(sink, &(Member){"arr_0", tensor}, 1);
}

bool sink_write_members(Sink *sink, const Member *members, int64_t count)
{
    if (!sink->format->write_archive)
        return context_fail(sink->graph->context,
                            "%s holds one tensor; npz and safetensors hold several, with names",
                            sink->format->name);
    return !graph_failed(sink->graph) && sink->format->write_archive(sink, members, count);
}

/* Text takes any dtype at any time. A binary file has one, which later blocks must fit. */
static Node *conform(Sink *sink, Node *rows)
{
    const Dims *shape = &sink->shape;
    if (!shape_equal(rows->rank - 1, rows->shape + 1, shape->count - 1, shape->at + 1))
        return node_fail(sink->graph, "cannot join rows of shape %s to rows of shape %s",
                         shape_text(rows->rank - 1, rows->shape + 1).text,
                         shape_text(shape->count - 1, shape->at + 1).text);
    if (rows->dtype == sink->dtype || (sink->format->is_text && sink->format->append))
        return rows;
    if (dtype_promote(rows->dtype, sink->dtype) != sink->dtype)
        return node_fail(sink->graph,
                         "cannot join %s to the %s written so far; convert each result",
                         dtype_name(rows->dtype), dtype_name(sink->dtype));
    return node_cast(sink->graph, rows, sink->dtype);
}

bool sink_append(Sink *sink, Node *rows)
{
    Graph *graph = sink->graph;
    if (graph_failed(graph))
        return false;
    if (sink->has_blocks) {
        rows = conform(sink, rows);
    } else {
        sink->dtype = rows->dtype;
        sink->shape = node_dims(rows);
        sink->shape.at[0] = 0;
        if (!sink->format->append)
            output_open_scratch(&sink->spool, graph->context);
    }
    if (graph_failed(graph) || !(sink->format->append ? sink->format->append(sink, rows)
                                                      : elements_write(graph, &sink->spool, rows)))
        return false;
    sink->shape.at[0] += rows->shape[0];
    sink->is_blank = false;
    return sink->has_blocks = true;
}

bool sink_flush(Sink *sink)
{
    return output_flush(&sink->output) && (sink->header_place < 0 || sink->format->settle(sink));
}

static void write_spool(Sink *sink)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(sink->spool.file));
    Input input;
    if (input_open(&input, sink->graph->context, path, true))
        sink_write(sink, elements_read(sink->graph, &input, (Encoding){sink->dtype}, &sink->shape));
    input_close(&input);
}

bool sink_close(Sink *sink)
{
    if (sink->spool.file && output_flush(&sink->spool))
        write_spool(sink);
    output_close(&sink->spool);
    if (sink->header_place >= 0)
        sink_flush(sink);
    mappings_intact(sink->graph->context);
    /* Neither file of a pair is replaced until both are whole. */
    output_finish(&sink->header);
    output_close(&sink->output);
    output_close(&sink->header);
    free(sink->data_path);
    free(sink->header_path);
    return !graph_failed(sink->graph);
}
