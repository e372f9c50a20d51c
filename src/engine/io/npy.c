#include "engine/io/npy.h"

#include <string.h>
#include <unistd.h>

#include "engine/core/memory.h"
#include "engine/core/number_text.h"
#include "engine/io/elements.h"
#include "engine/io/sink.h"
#include "engine/io/source.h"

static const char magic[] = "\x93NUMPY";

enum { MAGIC_SIZE = sizeof magic - 1, ALIGNMENT = 64, LONGEST_HEADER = 1 << 20, LONGEST_SIZE = 19 };

static const char *const type_codes[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "b1",      [DTYPE_UINT8] = "u1",       [DTYPE_INT8] = "i1",
    [DTYPE_UINT16] = "u2",    [DTYPE_INT16] = "i2",       [DTYPE_UINT32] = "u4",
    [DTYPE_INT32] = "i4",     [DTYPE_UINT64] = "u8",      [DTYPE_INT64] = "i8",
    [DTYPE_FLOAT16] = "f2",   [DTYPE_FLOAT32] = "f4",     [DTYPE_FLOAT64] = "f8",
    [DTYPE_COMPLEX64] = "c8", [DTYPE_COMPLEX128] = "c16",
};

typedef struct Array {
    Encoding encoding;
    Dims shape;
} Array;

/* The header is a Python literal: {'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), } */
typedef struct Literal {
    const char *next, *end;
} Literal;

static bool accept(Literal *literal, const char *token)
{
    while (literal->next < literal->end && *literal->next && strchr(" \t\r\n", *literal->next))
        literal->next++;
    size_t length = strlen(token);
    if ((size_t)(literal->end - literal->next) < length ||
        memcmp(literal->next, token, length) != 0)
        return false;
    literal->next += length;
    return true;
}

static bool accept_string(Literal *literal, Excerpt *string)
{
    if (!accept(literal, "'") && !accept(literal, "\""))
        return false;
    const char *close =
        memchr(literal->next, literal->next[-1], (size_t)(literal->end - literal->next));
    if (!close)
        return false;
    *string = excerpt(literal->next, close);
    literal->next = close + 1;
    return true;
}

static bool parse_type(Input *input, Literal *literal, Encoding *encoding)
{
    Excerpt type;
    if (!accept_string(literal, &type))
        return accept(literal, "[") && input_fail(input, "an array of records is not a tensor");
    const char *code = type.text + (*type.text && strchr("<>|=", *type.text));
    for (Dtype dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        if (type_codes[dtype] && strcmp(type_codes[dtype], code) == 0) {
            encoding->dtype = dtype;
            encoding->big_endian = *type.text == '>';
            return true;
        }
    }
    if (*code == 'O')
        return input_fail(input, "it holds pickled Python objects, which are never loaded");
    return input_fail(input, "NumPy's type '%s' has no dtype here", type.text);
}

static bool parse_shape(Input *input, Literal *literal, Dims *shape)
{
    if (!accept(literal, "("))
        return false;
    for (shape->count = 0; !accept(literal, ")");) {
        const char *digits = literal->next;
        while (literal->next < literal->end && *literal->next >= '0' && *literal->next <= '9')
            literal->next++;
        Number size;
        if (!number_parse(digits, literal->next, &size) || !number_is_exact(size) ||
            size.integer > INT64_MAX || !dims_append(input->context, shape, (int64_t)size.integer))
            return false;
        accept(literal, "L"); /* from Python 2 */
        if (!accept(literal, ","))
            return accept(literal, ")");
    }
    return true;
}

static bool parse_header(Input *input, Literal literal, Array *array)
{
    bool has_type = false, has_order = false, has_shape = false, valid = accept(&literal, "{");
    while (valid && !accept(&literal, "}")) {
        Excerpt key;
        if (!accept_string(&literal, &key) || !accept(&literal, ":"))
            return false;
        if (strcmp(key.text, "descr") == 0)
            valid = has_type = parse_type(input, &literal, &array->encoding);
        else if (strcmp(key.text, "fortran_order") == 0)
            valid = has_order = (array->encoding.column_major = accept(&literal, "True")) ||
                                accept(&literal, "False");
        else
            valid = has_shape =
                strcmp(key.text, "shape") == 0 && parse_shape(input, &literal, &array->shape);
        accept(&literal, ",");
    }
    return valid && has_type && has_order && has_shape;
}

static bool recognize(const char *bytes, size_t size)
{
    return size >= MAGIC_SIZE && memcmp(bytes, magic, MAGIC_SIZE) == 0;
}

static bool read_header(Input *input, Array *array)
{
    bool is_long_enough = input_need(input, MAGIC_SIZE + 6);
    if (!recognize(input->next, input_available(input)))
        return input_fail(input, input_position(input) ? "there is more data than its header says"
                                                       : "not an npy file");
    int version = is_long_enough ? (unsigned char)input->next[MAGIC_SIZE] : 1;
    if (version < 1 || version > 3)
        return input_fail(input, "npy version %d is unknown", version);
    size_t length = 0, start = MAGIC_SIZE + (version == 1 ? 4 : 6);
    if (is_long_enough)
        memcpy(&length, input->next + MAGIC_SIZE + 2, version == 1 ? 2 : 4);
    if (!is_long_enough || length > LONGEST_HEADER || !input_need(input, start + length) ||
        !parse_header(input, (Literal){input->next + start, input->next + start + length}, array))
        return input_fail(input, "the npy header is damaged or cut short");
    input->next += start + length;
    return true;
}

/* Reads the header of an array that is to be joined to `array`, and puts its rows there. */
static bool read_continuation(Input *input, Array *array)
{
    Array next = {};
    if (!read_header(input, &next))
        return false;
    const Dims *old = &array->shape, *new = &next.shape;
    if (next.encoding.dtype != array->encoding.dtype || old->count != new->count ||
        (old->count && !shape_equal(old->count - 1, old->at + 1, new->count - 1, new->at + 1)))
        return input_fail(input, "an array of %s and shape %s follows one of %s and shape %s",
                          dtype_name(next.encoding.dtype), shape_text(new->count, new->at).text,
                          dtype_name(array->encoding.dtype), shape_text(old->count, old->at).text);
    *array = next;
    return true;
}

/* Rows that are gathered from several arrays. */
typedef struct Pile {
    Context *context;
    Buffer *buffer;
    size_t size, element_size;
    int64_t rows;
} Pile;

static bool pile_up(void *state, const void *elements, int64_t count)
{
    Pile *pile = state;
    size_t size = pile->size + (size_t)count * pile->element_size;
    if (size > pile->buffer->size && !buffer_resize(pile->context, &pile->buffer, size + size / 4))
        return false;
    memcpy(pile->buffer->data + pile->size, elements, size - pile->size);
    pile->size = size;
    return true;
}

typedef struct NpyReader {
    Input *input;
    Array array;
    int64_t rows_left; /* of that array */
    Node *transposed;  /* retained: all of it, if its rows are not one after another */
} NpyReader;

static void release_reader(void *state)
{
    NpyReader *reader = state;
    if (reader->transposed)
        node_release(reader->transposed);
    reader->transposed = nullptr;
}

static void begin_array(NpyReader *reader)
{
    release_reader(reader);
    reader->rows_left = reader->array.shape.count ? reader->array.shape.at[0] : 1;
}

/* Moves on to an array that has rows left, if there is one. */
static bool find_rows(NpyReader *reader)
{
    while (!reader->rows_left) {
        if (!input_need(reader->input, 1) || !read_continuation(reader->input, &reader->array))
            return false;
        begin_array(reader);
    }
    return true;
}

/* Up to `most` rows of the current array. */
static Node *take_rows(Graph *graph, NpyReader *reader, int64_t most)
{
    Array *array = &reader->array;
    int64_t count = most < reader->rows_left ? most : reader->rows_left;
    reader->rows_left -= count;
    Dims shape = dims_of(array->shape.count, array->shape.at);
    shape.count += shape.count == 0;
    shape.at[0] = count;
    if (!array->encoding.column_major || shape.count == 1)
        return elements_read(graph, reader->input, array->encoding, &shape);
    if (!reader->transposed)
        reader->transposed =
            node_retain(elements_read(graph, reader->input, array->encoding, &array->shape));
    return node_slice(graph, reader->transposed, 0, array->shape.at[0] - reader->rows_left - count,
                      count, 1);
}

/* `first`, which it took from the reader, with more rows to make `most`. */
static Node *gather_rows(Graph *graph, NpyReader *reader, Node *first, int64_t most)
{
    if (graph_failed(graph) || first->shape[0] == most || !find_rows(reader))
        return first;
    Context *context = graph->context;
    Pile pile = {context, buffer_allocate(context, 0), 0, (size_t)dtype_size(first->dtype),
                 first->shape[0]};
    bool going = pile.buffer && graph_stream(graph, first, pile_up, &pile);
    while (going && pile.rows < most && find_rows(reader)) {
        const Object *mark = temporaries_mark(context);
        Node *rows = take_rows(graph, reader, most - pile.rows);
        going = !graph_failed(graph) && graph_stream(graph, rows, pile_up, &pile);
        pile.rows += going ? rows->shape[0] : 0;
        temporaries_drop(context, mark);
    }
    Dims shape = node_dims(first);
    shape.at[0] = pile.rows;
    Tensor *tensor = context->failed
                         ? nullptr
                         : tensor_wrap(context, pile.buffer, first->dtype, shape.count, shape.at);
    buffer_release(pile.buffer);
    return node_of_tensor(graph, tensor);
}

Node *npy_read(Graph *graph, Input *input)
{
    NpyReader reader = {input};
    if (!read_header(input, &reader.array))
        return node_poison;
    Node *tensor = elements_read(graph, input, reader.array.encoding, &reader.array.shape);
    if (!graph_failed(graph) && input_need(input, 1))
        tensor = gather_rows(graph, &reader, tensor->rank ? tensor : node_flatten(graph, tensor),
                             INT64_MAX);
    release_reader(&reader);
    return graph_failed(graph) ? node_poison : tensor;
}

static Node *read_file(Source *source)
{
    return npy_read(source->graph, &source->input);
}

static Node *read_rows(Source *source, int64_t rows)
{
    Graph *graph = source->graph;
    NpyReader *reader = source->state;
    if (!reader) {
        if (!input_need(&source->input, 1))
            return nullptr;
        source->state = reader = memory_allocate(graph->context, 1, sizeof *reader);
        if (!reader || !read_header(reader->input = &source->input, &reader->array))
            return nullptr;
        begin_array(reader);
    }
    if (!find_rows(reader))
        return nullptr;
    if (rows == SINGLE_ROW)
        return node_select(graph, take_rows(graph, reader, 1), 0, 0);
    return gather_rows(graph, reader, take_rows(graph, reader, rows), rows);
}

static Dtype stored_dtype(Dtype dtype)
{
    return type_codes[dtype] ? dtype : dtype_widened(dtype);
}

Node *npy_widen(Graph *graph, Node *tensor)
{
    return node_cast(graph, tensor, stored_dtype(tensor->dtype));
}

NpyHeader npy_header(Dtype dtype, int rank, const int64_t *shape)
{
    NpyHeader header;
    size_t start = MAGIC_SIZE + 4;
    int length = snprintf(header.bytes + start, sizeof header.bytes - start,
                          "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
                          dtype_size(dtype) == 1 ? '|' : '<', type_codes[dtype],
                          shape_text(rank, shape).text);
    size_t used = start + (size_t)length;
    size_t spare = rank ? LONGEST_SIZE - strlen(number_text(number_integer(shape[0])).text) : 0;
    header.length = (used + spare + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
    memset(header.bytes + used, ' ', header.length - used);
    header.bytes[header.length - 1] = '\n';
    uint16_t version_and_length[2] = {1, (uint16_t)(header.length - start)};
    memcpy(mempcpy(header.bytes, magic, MAGIC_SIZE), version_and_length, sizeof version_and_length);
    return header;
}

static bool write_file(Sink *sink, Node *tensor)
{
    NpyHeader header = npy_header(stored_dtype(tensor->dtype), tensor->rank, tensor->shape);
    return output_write(&sink->output, header.bytes, header.length) &&
           elements_write(sink->graph, &sink->output, npy_widen(sink->graph, tensor));
}

static bool append(Sink *sink, Node *rows)
{
    if (sink->header_place >= 0)
        return elements_write(sink->graph, &sink->output, npy_widen(sink->graph, rows));
    if (!sink->has_blocks && output_is_seekable(&sink->output))
        sink->header_place = ftello(sink->output.file);
    return write_file(sink, rows);
}

static bool settle(Sink *sink)
{
    NpyHeader header = npy_header(stored_dtype(sink->dtype), sink->shape.count, sink->shape.at);
    return pwrite(fileno(sink->output.file), header.bytes, header.length, sink->header_place) ==
               (ssize_t)header.length ||
           output_fail(&sink->output);
}

const Format npy_format = {
    "npy",
    ".npy",
    .recognize = recognize,
    .read = read_file,
    .read_rows = read_rows,
    .release_state = release_reader,
    .write = write_file,
    .append = append,
    .settle = settle,
};
