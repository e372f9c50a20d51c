#include "engine/io/source.h"

#include <string.h>

#include "engine/core/memory.h"
#include "engine/core/path.h"
#include "engine/io/mapping.h"

enum { LONGEST_MAGIC = 16 };

/* Waits for no more than a line, which may be all that a live stream has to give. */
static const Format *identify(Input *input, const Format *by_extension)
{
    if (by_extension && by_extension->is_raw)
        return by_extension;
    while (input_available(input) < LONGEST_MAGIC &&
           !(input->next && memchr(input->next, '\n', input_available(input))))
        if (!input_more(input))
            break;
    const Format *by_content = format_of_content(input->next, input_available(input));
    if (by_content == &json_format && by_extension && by_extension != &plain_format)
        return by_extension;
    return by_content ? by_content : by_extension ? by_extension : &plain_format;
}

static bool begin(Source *source, Graph *graph, const ReadOptions *options)
{
    *source = (Source){graph, *options, .input.descriptor = -1, .header.descriptor = -1};
    return !options->format || (source->format = format_named(options->format)) ||
           format_fail_unknown(graph->context, "format", options->format);
}

static bool open_pair(Source *source, const char *path)
{
    Context *context = source->graph->context;
    source->data_path = format_pair_path(context, source->format, path, false);
    source->header_path = format_pair_path(context, source->format, path, true);
    return !context->failed && input_open(&source->header, context, source->header_path, false);
}

bool source_open(Source *source, Graph *graph, const char *path, const ReadOptions *options)
{
    if (!begin(source, graph, options))
        return false;
    const Format *expected =
        source->format ? source->format : format_of_extension(path_extension(path));
    if (expected && expected->header) {
        source->format = expected;
        return open_pair(source, path);
    }
    /* A mapping would grow with what has been read. */
    if (input_open(&source->input, graph->context, path, !options->streaming) && !source->format)
        source->format = identify(&source->input, expected);
    return !graph_failed(graph);
}

bool source_of_buffer(Source *source, Graph *graph, Buffer *bytes, const ReadOptions *options)
{
    if (!begin(source, graph, options))
        return false;
    source->input = input_of_buffer(graph->context, "<memory>", bytes);
    source->header = input_of_buffer(graph->context, "<memory>", bytes);
    if (!source->format)
        source->format = identify(&source->input, nullptr);
    return true;
}

bool source_open_data(Source *source, const char *name)
{
    Context *context = source->graph->context;
    if (source->input.buffer)
        return true;
    if (name) {
        free(source->data_path);
        if (!(source->data_path = path_beside(source->header_path, name)))
            return context_fail(context, "out of memory");
    }
    return input_open(&source->input, context, source->data_path, true);
}

void source_close(Source *source)
{
    if (source->state && source->format->release_state)
        source->format->release_state(source->state);
    free(source->state);
    if (source->whole)
        node_release(source->whole);
    input_close(&source->input);
    input_close(&source->header);
    free(source->data_path);
    free(source->header_path);
}

static Node *select_rows(Graph *graph, Node *tensor, int64_t offset, int64_t count)
{
    if (graph_failed(graph) || (offset == 0 && count < 0))
        return tensor;
    if (tensor->rank == 0)
        tensor = node_flatten(graph, tensor);
    int64_t left =
        graph_failed(graph) || offset >= tensor->shape[0] ? 0 : tensor->shape[0] - offset;
    return node_slice(graph, tensor, 0, left ? offset : 0,
                      count >= 0 && count < left ? count : left, 1);
}

static Node *deliver(Graph *graph, Node *tensor, Dtype dtype)
{
    Names *columns = tensor->columns;
    if (dtype != DTYPE_NONE && tensor->dtype != dtype)
        tensor = node_cast(graph, tensor, dtype);
    if (tensor->device != graph->context->default_device)
        tensor = node_to_device(graph, tensor, graph->context->default_device);
    return columns && !tensor->columns ? node_with_columns(graph, tensor, columns) : tensor;
}

Node *source_apply_options(Graph *graph, Node *tensor, const ReadOptions *options)
{
    tensor = select_rows(graph, tensor, options->offset, options->count);
    while (tensor->rank < options->least_rank && !graph_failed(graph))
        tensor = node_unsqueeze(graph, tensor, 0);
    return mappings_intact(graph->context) ? deliver(graph, tensor, options->dtype) : node_poison;
}

static bool is_mapped(const Input *input)
{
    return input->buffer && !input->buffer->writable;
}

Node *source_read(Source *source)
{
    ReadOptions rest = source->options;
    if (source->format->selects) {
        rest.offset = 0;
        rest.count = -1;
    }
    Node *tensor = source_apply_options(source->graph, source->format->read(source), &rest);
    /* Scaled samples and converted dtypes then take no more memory than the mapping does. */
    if (!graph_failed(source->graph) && !source->format->is_text && is_mapped(&source->input) &&
        node_is_fusable(tensor))
        tensor->decodes = true;
    return tensor;
}

Node *source_next_from(Source *source, Node *whole, int64_t rows)
{
    Graph *graph = source->graph;
    if (!source->whole) {
        whole = whole->rank ? whole : node_flatten(graph, whole);
        if (graph_failed(graph) || !graph_compute(graph, &whole, 1))
            return nullptr;
        source->whole = node_retain(whole);
    }
    int64_t first = source->rows_given;
    if (first >= source->whole->shape[0])
        return nullptr;
    Node *block = rows == SINGLE_ROW ? node_select(graph, source->whole, 0, first)
                                     : select_rows(graph, source->whole, first, rows);
    source->rows_given += rows == SINGLE_ROW || graph_failed(graph) ? 1 : block->shape[0];
    return block;
}

Node *source_next(Source *source, int64_t rows)
{
    const Format *format = source->format;
    Node *block = nullptr;
    if (source->whole)
        block = source_next_from(source, source->whole, rows);
    else if (format->read_rows)
        block = format->read_rows(source, rows);
    else if (format->read)
        block = source_next_from(source, format->read(source), rows);
    else
        input_fail(&source->input, "%s holds named tensors, not rows", format->name);
    block = block ? deliver(source->graph, block, source->options.dtype) : nullptr;
    return graph_failed(source->graph) ? nullptr : block;
}

bool source_refill(Source *source, Node *row)
{
    const Context *context = source->graph->context;
    return source->format->refill && row->dtype == DTYPE_FLOAT64 &&
           context->default_dtype == DTYPE_FLOAT64 && context->default_device == DEVICE_CPU &&
           row->device == DEVICE_CPU && row->value && row->value->buffer->references == 1 &&
           source->format->refill(source, tensor_data(row->value));
}
