#include "engine/io/text_writer.h"

#include <errno.h>
#include <string.h>

#include "engine/core/memory.h"
#include "engine/core/resources.h"

enum {
    PIECE = 16384,     /* elements that a thread formats at a time */
    SMALL_TEXT = 8192, /* so much needs no allocation */
    SLOTS_PER_THREAD = 4,
    WORK_PER_ELEMENT = 16,
};

typedef struct TextWriter {
    Context *context;
    Output *output;
    const TextStyle *style;
    const Node *tensor;
    int64_t row_length;
    int64_t written;
} TextWriter;

static char *repeat(char *text, char character, int count)
{
    while (count-- > 0)
        *text++ = character;
    return text;
}

/* How many dimensions end once `done` elements, a whole number of rows, have been written. */
static int dimensions_ended(const Node *tensor, int64_t done)
{
    int ended = 0;
    for (int dim = tensor->rank - 1; dim >= 0 && done % tensor->shape[dim] == 0; dim--) {
        done /= tensor->shape[dim];
        ended++;
    }
    return ended;
}

static char *end_row(const TextWriter *writer, char *text, int64_t done)
{
    const TextStyle *style = writer->style;
    const Node *tensor = writer->tensor;
    bool is_last = done == tensor->count;
    if (!style->brackets)
        return repeat(text, '\n',
                      tensor->rank > 2 && !is_last && dimensions_ended(tensor, done) > 1 ? 2 : 1);
    int ended = dimensions_ended(tensor, done);
    bool ends_line = ended >= style->brackets;
    ended = ends_line ? style->brackets : ended;
    text = stpcpy(repeat(text, ']', ended), ends_line ? "\n" : style->separator);
    return is_last ? text : repeat(text, '[', ended);
}

static char *format_element(const TextStyle *style, char *text, Dtype dtype, const void *element)
{
    if (style->spell)
        return style->spell(text, number_read(dtype, element), dtype, style->precision);
    if (dtype == DTYPE_FLOAT64)
        return number_format_real(text, *(const double *)element, dtype, style->precision);
    return number_format(text, number_read(dtype, element), dtype, style->precision);
}

/* Formats `count` elements, of which the first is the tensor's `first`th. */
static char *format_elements(const TextWriter *writer, char *text, const char *elements,
                             int64_t first, int64_t count)
{
    const TextStyle *style = writer->style;
    Dtype dtype = writer->tensor->dtype;
    size_t separator_length = strlen(style->separator);
    int64_t left_in_row = writer->row_length - (first ? first % writer->row_length : 0);
    if (first == 0)
        text = repeat(text, '[', style->brackets);
    for (int64_t index = 0; index < count; index++) {
        text = format_element(style, text, dtype, elements + index * dtype_size(dtype));
        if (--left_in_row) {
            memcpy(text, style->separator, 2);
            text += separator_length;
        } else {
            text = end_row(writer, text, first + index + 1);
            left_in_row = writer->row_length;
        }
    }
    return text;
}

/* 0, or the error. */
static int put(FILE *file, const char *text, const char *end)
{
    size_t length = (size_t)(end - text);
    return fwrite(text, 1, length, file) == length ? 0 : errno;
}

/* Pieces are formatted in any order into a ring of slots, and written in theirs. No thread waits
 * for a turn, so one that has lost its core holds the others up only once the ring is full. */
static int write_pieces(const TextWriter *writer, const char *elements, int64_t count, size_t room)
{
    int threads = resources_threads(writer->context, (double)count * WORK_PER_ELEMENT), error = 0;
    int slots = threads > 1 ? threads * SLOTS_PER_THREAD : 1;
    size_t slot_size = sizeof(char *) + (size_t)(count < PIECE ? count : PIECE) * room;
    /* Room for the longest text, of which little is touched: not to be counted as a tensor is. */
    char **ends = memory_resize(writer->context, nullptr, (size_t)slots, slot_size);
    if (!ends)
        return ENOMEM;
#pragma omp parallel num_threads(threads)
#pragma omp single nowait
    for (int64_t first = 0; first < count; first += PIECE) {
        size_t slot = (size_t)(first / PIECE % slots);
        char *text = (char *)(ends + slots) + slot * PIECE * room;
#pragma omp task depend(out : ends[slot])
        ends[slot] =
            format_elements(writer, text, elements + first * dtype_size(writer->tensor->dtype),
                            writer->written + first, count - first < PIECE ? count - first : PIECE);
#pragma omp task depend(inout : ends[slot], error)
        if (!error)
            error = put(writer->output->file, text, ends[slot]);
    }
    free(ends);
    return error;
}

static bool write_block(void *state, const void *elements, int64_t count)
{
    TextWriter *writer = state;
    size_t room = ELEMENT_TEXT_SIZE + 3 * (size_t)writer->tensor->rank + 2;
    char text[SMALL_TEXT];
    int error = (size_t)count * room <= sizeof text
                    ? put(writer->output->file, text,
                          format_elements(writer, text, elements, writer->written, count))
                    : write_pieces(writer, elements, count, room);
    writer->written += count;
    errno = error;
    return error ? output_fail(writer->output) : !context_interrupted(writer->context);
}

bool text_write(Graph *graph, Output *output, Node *tensor, const TextStyle *style)
{
    bool has_rows = tensor->rank > (style->vector_is_row || style->brackets ? 0 : 1);
    TextWriter writer = {
        graph->context, output, style, tensor, has_rows ? tensor->shape[tensor->rank - 1] : 1, 0};
    if (graph_failed(graph) || tensor->count == 0)
        return !graph_failed(graph);
    return graph_stream(graph, tensor, write_block, &writer);
}
