/* JSON: nested arrays of numbers, or several such values one after another (JSON Lines), which are
 * stacked. The data never becomes a tree: each number goes straight to its place in the tensor. */
#include "engine/core/memory.h"
#include "engine/io/cells.h"
#include "engine/io/lines.h"
#include "engine/io/scan.h"
#include "engine/io/sink.h"
#include "engine/io/source.h"
#include "engine/io/text_writer.h"

enum { END = -1, LONGEST_TOKEN = 1 << 16 };

typedef struct JsonReader {
    Input *input;
    Cells cells;
    int64_t line, line_start; /* the latter is a position in the input */
    Dims shape;               /* of one value; a size is -1 while its first array is open */
    bool knows_rank;
    int64_t booleans; /* among the cells */
    int64_t values;   /* read so far */
} JsonReader;

static void release_reader(void *state)
{
    buffer_release(((JsonReader *)state)->cells.buffer);
}

/* The next character that is not white space, or END. */
static int peek(JsonReader *reader)
{
    for (Input *input = reader->input; input_need(input, 1); input->next++) {
        char character = *input->next;
        if (character == '\n') {
            reader->line++;
            reader->line_start = input_position(input) + 1;
        } else if (character != ' ' && character != '\t' && character != '\r') {
            return (unsigned char)character;
        }
    }
    return END;
}

static bool fail_here(const JsonReader *reader, const char *complaint)
{
    return input_fail_at(reader->input, reader->line,
                         input_position(reader->input) - reader->line_start + 1, "%s", complaint);
}

static bool accept(JsonReader *reader, char character)
{
    bool found = peek(reader) == character;
    reader->input->next += found;
    return found;
}

static bool ends_token(char character)
{
    return (unsigned char)character <= ' ' || character == ',' || character == ']' ||
           character == '}' || character == ':';
}

/* Brings the number, word or simple string that comes next into the window; returns its length. */
static size_t token_length(JsonReader *reader)
{
    peek(reader);
    size_t length = 0;
    while (length < LONGEST_TOKEN && input_need(reader->input, length + 1) &&
           !ends_token(reader->input->next[length]))
        length++;
    return length;
}

static bool token_is(const JsonReader *reader, size_t length, const char *text)
{
    return strlen(text) == length && memcmp(reader->input->next, text, length) == 0;
}

static bool fail_for_token(JsonReader *reader, size_t length, const char *expected)
{
    Input *input = reader->input;
    char complaint[160];
    if (peek(reader) == END)
        snprintf(complaint, sizeof complaint, "expected %s, but the input ends", expected);
    else
        snprintf(complaint, sizeof complaint, "expected %s, not '%s'", expected,
                 excerpt(input->next, input->next + (length ? length : 1)).text);
    return fail_here(reader, complaint);
}

/* Also takes NaN and Infinity without quotes, as Python writes them. */
static bool read_real(JsonReader *reader, Number *number)
{
    Input *input = reader->input;
    const char *after = scan_real(input->next, input->end, reader->cells.single, number);
    if (after > input->next && after < input->end && ends_token(*after)) {
        input->next = after;
        return true;
    }
    size_t length = token_length(reader);
    const char *text = input->next, *end = text + length;
    bool is_quoted = length > 2 && *text == '"' && end[-1] == '"';
    if (token_is(reader, length, "null"))
        *number = number_float(NAN);
    else if (token_is(reader, length, "true") || token_is(reader, length, "false"))
        *number = number_boolean(*text == 't');
    else if (!length || length == LONGEST_TOKEN ||
             scan_real(text + is_quoted, end - is_quoted, reader->cells.single, number) !=
                 end - is_quoted ||
             (is_quoted && is_digit(end[-2])))
        return fail_for_token(reader, length, "a number");
    input->next = end;
    return true;
}

static bool read_complex(JsonReader *reader, Number *number)
{
    Number parts[2] = {};
    bool seen[2] = {false, false};
    for (int count = 0; count < 2; count++) {
        size_t length = token_length(reader);
        int part = token_is(reader, length, "\"im\"");
        if (seen[part] || (!part && !token_is(reader, length, "\"re\"")))
            return fail_for_token(
                reader, length,
                "\"re\" and \"im\" in an object (pick numbers from others with jq)");
        seen[part] = true;
        reader->input->next += length;
        if (!accept(reader, ':'))
            return fail_for_token(reader, 0, "':'");
        if (!read_real(reader, &parts[part]))
            return false;
        if (!accept(reader, count ? '}' : ','))
            return fail_for_token(reader, 0, count ? "'}'" : "',' and the other part");
    }
    *number = number_complex(number_real(parts[0]), number_real(parts[1]));
    return true;
}

static bool read_element(JsonReader *reader, int depth)
{
    if (depth != reader->shape.count)
        return fail_for_token(reader, token_length(reader), "an array like those before");
    reader->knows_rank = true;
    Number number = number_integer(0);
    if (!(accept(reader, '{') ? read_complex(reader, &number) : read_real(reader, &number)))
        return false;
    if (number.category == CATEGORY_BOOLEAN) {
        reader->booleans++;
        number.category = CATEGORY_INTEGRAL;
    }
    if (cells_append(&reader->cells, &number) || reader->input->context->failed)
        return !reader->input->context->failed;
    char complaint[NUMBER_TEXT_SIZE + 32];
    snprintf(complaint, sizeof complaint, "%s cannot hold %s", dtype_name(reader->cells.wanted),
             number_text(number).text);
    return fail_here(reader, complaint);
}

static bool read_value(JsonReader *reader, int depth)
{
    Dims *shape = &reader->shape;
    if (peek(reader) != '[')
        return read_element(reader, depth);
    if (depth == shape->count && reader->knows_rank)
        return fail_here(reader, "expected a number like those before, not an array");
    if (depth == shape->count && !dims_append(reader->input->context, shape, -1))
        return false;
    reader->input->next++;
    int64_t length = 0;
    if (peek(reader) != ']') {
        do {
            if (context_interrupted(reader->input->context) || !read_value(reader, depth + 1))
                return false;
            length++;
        } while (accept(reader, ','));
    }
    if (peek(reader) != ']')
        return fail_for_token(reader, token_length(reader), "',' or ']'");
    if (shape->at[depth] >= 0 && shape->at[depth] != length) {
        char complaint[128];
        snprintf(complaint, sizeof complaint,
                 "this array has length %lld, and those before have %lld", (long long)length,
                 (long long)shape->at[depth]);
        return fail_here(reader, complaint);
    }
    reader->input->next++;
    reader->knows_rank = true;
    shape->at[depth] = length;
    return true;
}

static JsonReader *open_reader(Source *source)
{
    Context *context = source->graph->context;
    JsonReader *reader =
        text_begin(&source->input) ? memory_allocate(context, 1, sizeof *reader) : nullptr;
    if (reader)
        *reader = (JsonReader){&source->input, cells_new(context, source->options.dtype), 1};
    return source->state = reader;
}

/* Reads up to `most` values, and returns how many there were. */
static int64_t read_values(JsonReader *reader, int64_t most)
{
    int64_t count = 0;
    while (count < most && !context_interrupted(reader->input->context) && peek(reader) != END &&
           read_value(reader, 0))
        count++;
    reader->values += count;
    return count;
}

/* With a negative `count`, one value and no dimension to count it. */
static Node *finish(JsonReader *reader, Graph *graph, int64_t count)
{
    Dims shape = dims_of(reader->shape.count, reader->shape.at);
    if (count >= 0)
        dims_insert(graph->context, &shape, 0, count);
    Cells *cells = &reader->cells;
    bool is_boolean =
        reader->booleans && reader->booleans == cells->count && cells->wanted == DTYPE_NONE;
    reader->booleans = 0;
    Node *tensor = cells_finish(cells, graph, shape.count, shape.at, reader->input->name);
    return is_boolean ? node_cast(graph, tensor, DTYPE_BOOL) : tensor;
}

static Node *read_file(Source *source)
{
    JsonReader *reader = open_reader(source);
    if (!reader)
        return node_poison;
    int64_t count = read_values(reader, INT64_MAX);
    return finish(reader, source->graph, count == 1 && source->format == &json_format ? -1 : count);
}

/* Values are rows; but the rows of a lone array are its own. */
static Node *read_rows(Source *source, int64_t rows)
{
    JsonReader *reader = source->state ? source->state : open_reader(source);
    int64_t count = reader ? read_values(reader, rows == SINGLE_ROW ? 1 : rows) : 0;
    if (!count)
        return nullptr;
    if (reader->values == 1 && source->format == &json_format && reader->shape.count &&
        peek(reader) == END)
        return source_next_from(source, finish(reader, source->graph, -1), rows);
    return finish(reader, source->graph, rows == SINGLE_ROW ? -1 : count);
}

/* Not by "[" alone, which may begin a title such as "[Data]". */
static bool recognize(const char *bytes, size_t size)
{
    size_t index = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    int opened = 0;
    for (; index < size && bytes[index] && strchr("[{ \t\r\n", bytes[index]); index++)
        opened += bytes[index] == '[' || bytes[index] == '{';
    static const char *const words[] = {"true", "false", "null", "NaN", "Infinity"};
    for (int word = 0; opened && word < COUNT_OF(words); word++)
        if (size - index >= strlen(words[word]) &&
            memcmp(bytes + index, words[word], strlen(words[word])) == 0)
            return true;
    return opened && (index == size || is_digit(bytes[index]) || strchr("-]\"", bytes[index]));
}

static char *spell_real(char *text, double value, Dtype dtype, int precision)
{
    if (isfinite(value))
        return number_format(text, number_float(value), dtype, precision);
    return stpcpy(text, isnan(value) ? "\"nan\"" : value > 0 ? "\"inf\"" : "\"-inf\"");
}

static char *spell(char *text, Number number, Dtype dtype, int precision)
{
    switch (number.category) {
    case CATEGORY_BOOLEAN: return stpcpy(text, number.integer ? "true" : "false");
    case CATEGORY_INTEGRAL: return number_format(text, number, dtype, precision);
    case CATEGORY_FLOATING: return spell_real(text, number.real, dtype, precision);
    default:
        text = spell_real(stpcpy(text, "{\"re\": "), number.real, dtype_to_real(dtype), precision);
        text = spell_real(stpcpy(text, ", \"im\": "), number.imag, dtype_to_real(dtype), precision);
        return stpcpy(text, "}");
    }
}

/* The arrays of a tensor that has no elements. */
static bool write_hollow(Output *output, const int64_t *shape)
{
    bool going = output_write(output, "[", 1);
    for (int64_t index = 0; going && index < *shape; index++)
        going = !context_interrupted(output->context) &&
                output_write(output, ", ", index ? 2 : 0) && write_hollow(output, shape + 1);
    return going && output_write(output, "]", 1);
}

static bool write_file(Sink *sink, Node *tensor)
{
    int outer = sink->format == &jsonl_format && tensor->rank > 0;
    TextStyle style = {", ", .brackets = tensor->rank - outer, .precision = sink->precision,
                       .spell = spell};
    bool going = true;
    for (int64_t line = 0; going && !tensor->count && line < (outer ? tensor->shape[0] : 1); line++)
        going = write_hollow(&sink->output, tensor->shape + outer) &&
                output_write(&sink->output, "\n", 1);
    return going && text_write(sink->graph, &sink->output, tensor, &style);
}

const Format json_format = {
    "json",
    ".json",
    .recognize = recognize,
    .is_text = true,
    .read = read_file,
    .read_rows = read_rows,
    .release_state = release_reader,
    .write = write_file,
};

const Format jsonl_format = {
    "jsonl",
    ".jsonl.ndjson",
    .is_text = true,
    .read = read_file,
    .read_rows = read_rows,
    .release_state = release_reader,
    .write = write_file,
    .append = write_file,
};
