/* The fuzz target for every file reader. The first line of an input names the format ("any" goes by
 * the content), perhaps followed by a digit that picks the options; the rest is the file. A pair of
 * files gets the same bytes for both. FUZZ_FORMATS='csv tsv' keeps a run to those formats. */
#include <stdlib.h>
#include <string.h>

#include "engine/cpu/cpu.h"
#include "engine/io/source.h"
#include "fuzz.h"

enum { MOST_BLOCKS = 200, MOST_ELEMENTS = 1 << 20 };

static void free_bytes(Buffer *buffer)
{
    free(buffer->data);
}

static ReadOptions choose_options(const char *format, int variant)
{
    ReadOptions options = read_options(strcmp(format, "any") == 0 ? nullptr : format);
    static const Dtype dtypes[] = {DTYPE_INT8, DTYPE_FLOAT32, DTYPE_COMPLEX64};
    options.streaming = variant == 1 || variant == 2;
    if (variant >= 3 && variant <= 5)
        options.dtype = dtypes[variant - 3];
    if (variant == 6)
        options = (ReadOptions){options.format, DTYPE_NONE, 1, 2, .least_rank = 2};
    if (variant == 7 || variant == 8) {
        options.separator = variant == 7 ? ';' : ' ';
        options.header = variant == 7 ? HEADER_PRESENT : HEADER_ABSENT;
    }
    return options;
}

/* Copies every element, so that a tensor that reaches outside its memory is caught. */
static void touch(Graph *graph, Node *tensor)
{
    if (tensor->count <= MOST_ELEMENTS)
        graph_read(graph, node_is_nan(graph, node_cast(graph, tensor, DTYPE_COMPLEX128)));
}

static void read_all(Source *source, int variant)
{
    Graph *graph = source->graph;
    if (source->options.streaming) {
        Node *block;
        for (int count = 0;
             count < MOST_BLOCKS && (block = source_next(source, variant == 1 ? SINGLE_ROW : 3));
             count++)
            touch(graph, block);
    } else if (source->format->read) {
        touch(graph, source_read(source));
    } else {
        Archive *archive = source->format->read_archive(source);
        for (int64_t index = 0; archive && index < archive->keys->count; index++) {
            touch(graph, archive->member(graph, archive, index));
            graph->context->failed = false;
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char format[16] = "";
    const uint8_t *newline = memchr(data, '\n', size < sizeof format ? size : sizeof format);
    if (!newline)
        return 0;
    memcpy(format, data, (size_t)(newline - data));
    char *space = strchr(format, ' ');
    int variant = space ? space[1] - '0' : 0;
    if (space)
        *space = '\0';
    const char *chosen = getenv("FUZZ_FORMATS");
    if (chosen && !strstr(chosen, format))
        return 0;

    /* Memory of the exact size, for the sanitizer; read-only, as a mapped file is. */
    size -= (size_t)(newline + 1 - data);
    Buffer bytes = {
        .references = 1, .size = size, .data = malloc(size + !size), .destroy = free_bytes};
    Context context = context_new(&cpu_backend, nullptr);
    context.memory_limit = 64 << 20;
    Graph graph;
    if (!bytes.data || !graph_init(&graph, &context))
        abort();
    memcpy(bytes.data, newline + 1, size);
    graph.warned_of_imaginary = true;

    ReadOptions options = choose_options(format, variant);
    Source source;
    if (source_of_buffer(&source, &graph, &bytes, &options))
        read_all(&source, variant);
    source_close(&source);
    temporaries_drop(&context, nullptr);
    graph_destroy(&graph);
    if (bytes.references != 1)
        abort();
    buffer_release(&bytes);
    return 0;
}
