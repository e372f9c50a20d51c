/* Matrix Market, the array and the coordinate form, read as dense. */
#include <strings.h>

#include "engine/io/sink.h"
#include "engine/io/source.h"
#include "engine/io/table/cell.h"
#include "engine/io/text_writer.h"

static const char banner[] = "%%MatrixMarket";

typedef enum Field {
    FIELD_REAL,
    FIELD_DOUBLE,
    FIELD_COMPLEX,
    FIELD_INTEGER,
    FIELD_UNSIGNED,
    FIELD_PATTERN
} Field;
typedef enum Symmetry { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN } Symmetry;

static const char *const objects[] = {"matrix", nullptr};
static const char *const forms[] = {"array", "coordinate", nullptr};
static const char *const fields[] = {"real",    "double", "complex", "integer", "unsigned-integer",
                                     "pattern", nullptr};
static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                         nullptr};

typedef struct Market {
    Input *input;
    int64_t line;
    const char *line_start, *token; /* the last token ends at input->next */
    bool single;
    bool is_coordinate;
    Field field;
    Symmetry symmetry;
    int64_t rows, columns, entries;
    Tensor *matrix;
} Market;

static bool fail_at_token(const Market *market, const char *expected)
{
    const char *token = market->token, *end = market->input->next;
    bool is_missing = token == end;
    return input_fail_at(market->input, market->line, token - market->line_start + 1,
                         "expected %s%s%s%s", expected, is_missing ? "" : ", not '",
                         excerpt(token, end).text, is_missing ? "" : "'");
}

static bool is_among(char character, const char *set)
{
    return character && strchr(set, character);
}

static const char *skip_blanks(const char *text, const char *end)
{
    while (text < end && (*text == ' ' || *text == '\t'))
        text++;
    return text;
}

/* Takes the next token of this line; false if there is none. */
static bool take_token(Market *market)
{
    Input *input = market->input;
    market->token = input->next = skip_blanks(input->next, input->end);
    while (input->next < input->end && !is_among(*input->next, " \t\r\n"))
        input->next++;
    return input->next > market->token;
}

/* Moves to the next line that is not blank or a comment. This one must have nothing left. */
static bool next_line(Market *market)
{
    Input *input = market->input;
    if (take_token(market))
        return fail_at_token(market, "the end of the line");
    for (const char *first = input->next; first < input->end && is_among(*first, "%\r\n");) {
        market->line++;
        market->line_start = line_after(first, input->end);
        first = input->next = skip_blanks(market->line_start, input->end);
    }
    return !context_interrupted(input->context);
}

static int read_choice(Market *market, const char *const *choices, const char *expected)
{
    take_token(market);
    size_t length = (size_t)(market->input->next - market->token);
    for (int index = 0; choices[index]; index++)
        if (strlen(choices[index]) == length &&
            strncasecmp(choices[index], market->token, length) == 0)
            return index;
    return fail_at_token(market, expected);
}

static bool read_number(Market *market, Number *number)
{
    Cell cell;
    if (!take_token(market))
        return false;
    if (scan_real(market->token, market->input->next, market->single, number) ==
        market->input->next)
        return true;
    /* Fortran's exponents. */
    cell_read_any((Dialect){' ', market->single}, market->token, market->input->next, &cell);
    *number = cell.number;
    return cell.kind == CELL_NUMBER && cell.end == market->input->next &&
           number->category != CATEGORY_COMPLEX;
}

static int64_t read_integer(Market *market, int64_t least, int64_t most, const char *expected)
{
    Number number;
    if (read_number(market, &number) && number_is_exact(number) && number.integer >= least &&
        number.integer <= most)
        return (int64_t)number.integer;
    fail_at_token(market, expected);
    return least;
}

static bool read_header(Market *market)
{
    Input *input = market->input;
    read_choice(market, (const char *const[]){banner, nullptr}, banner);
    read_choice(market, objects, "matrix");
    market->is_coordinate = read_choice(market, forms, "array or coordinate");
    market->field = read_choice(market, fields, "real, complex, integer or pattern");
    if (market->field == FIELD_PATTERN && !market->is_coordinate)
        return fail_at_token(market, "values in an array");
    market->symmetry =
        read_choice(market, symmetries, "general, symmetric, skew-symmetric or hermitian");
    next_line(market);
    int64_t rows = market->rows = read_integer(market, 0, INT32_MAX, "the number of rows");
    market->columns = market->symmetry == GENERAL
                          ? read_integer(market, 0, INT32_MAX, "the number of columns")
                          : read_integer(market, rows, rows, "a square matrix");
    market->entries = market->is_coordinate
                          ? read_integer(market, 0, INT64_MAX, "the number of entries")
                      : market->symmetry == GENERAL
                          ? rows * market->columns
                          : rows * (market->symmetry == SKEW_SYMMETRIC ? rows - 1 : rows + 1) / 2;
    if (market->entries > (int64_t)input_available(input) / 2)
        return input_fail_at(input, market->line, 1,
                             "cut short: there is no room for %lld entries in what follows",
                             (long long)market->entries);
    return !input->context->failed;
}

static bool read_value(Market *market, Number *value)
{
    Number imag;
    *value = number_float(1);
    if (market->field == FIELD_PATTERN)
        return true;
    if (!read_number(market, value))
        return fail_at_token(market, "a number");
    if (!dtype_is_inexact(market->matrix->dtype)) {
        if (!number_is_exact(*value) && value->real == 0)
            *value = number_integer(0);
        return (number_is_exact(*value) && number_fits(market->matrix->dtype, *value)) ||
               fail_at_token(market, "an integer of 64 bits");
    }
    if (market->field == FIELD_COMPLEX && !read_number(market, &imag))
        return fail_at_token(market, "an imaginary part");
    *value = market->field == FIELD_COMPLEX ? number_complex(number_real(*value), number_real(imag))
                                            : number_float(number_real(*value));
    return true;
}

/* Entries at one place add up, as in SciPy. */
static bool enter(Market *market, int64_t row, int64_t column, Number value)
{
    Dtype dtype = market->matrix->dtype;
    char *element =
        (char *)tensor_data(market->matrix) + (row * market->columns + column) * dtype_size(dtype);
    Number old = market->is_coordinate ? number_read(dtype, element) : number_integer(0);
    if (number_truth(old))
        value = number_is_exact(old) ? number_integer(old.integer + value.integer)
                                     : number_complex(old.real + value.real, old.imag + value.imag);
    number_write(dtype, element, value);
    return number_fits(dtype, value) ||
           fail_at_token(market, "a value whose sum or negative fits 64 bits");
}

static bool read_entry(Market *market, int64_t row, int64_t column)
{
    Number value;
    if (!read_value(market, &value) || !enter(market, row, column, value))
        return false;
    if (market->symmetry == GENERAL || row == column)
        return market->symmetry != SKEW_SYMMETRIC || !number_truth(value) ||
               fail_at_token(market, "0 on the diagonal of a skew-symmetric matrix");
    if (market->symmetry == SKEW_SYMMETRIC)
        value = number_is_exact(value) ? number_integer(-value.integer)
                                       : number_complex(-value.real, -value.imag);
    else if (market->symmetry == HERMITIAN && !number_is_exact(value))
        value.imag = -value.imag;
    return enter(market, column, row, value);
}

static bool read_coordinates(Market *market)
{
    bool below = false, above = false;
    for (int64_t entry = 0; entry < market->entries; entry++) {
        next_line(market);
        int64_t row = read_integer(market, 1, market->rows, "a row, from 1 to their number") - 1;
        int64_t column =
            read_integer(market, 1, market->columns, "a column, from 1 to their number") - 1;
        below |= row > column;
        above |= row < column;
        if (market->symmetry != GENERAL && below && above)
            fail_at_token(market, "entries on one side of the diagonal only");
        if (market->input->context->failed || !read_entry(market, row, column))
            return false;
    }
    return true;
}

static bool read_array(Market *market)
{
    for (int64_t column = 0; market->entries && column < market->columns; column++) {
        int64_t first =
            market->symmetry == GENERAL ? 0 : column + (market->symmetry == SKEW_SYMMETRIC);
        for (int64_t row = first; row < market->rows; row++)
            if (!next_line(market) || !read_entry(market, row, column))
                return false;
    }
    return true;
}

static Dtype dtype_of_field(Field field, Dtype real)
{
    switch (field) {
    case FIELD_COMPLEX: return dtype_to_complex(real);
    case FIELD_INTEGER: return DTYPE_INT64;
    case FIELD_UNSIGNED: return DTYPE_UINT64;
    default: return real;
    }
}

static Node *read_file(Source *source)
{
    Input *input = &source->input;
    Context *context = input->context;
    Dtype wanted = source->options.dtype;
    Dtype real = wanted == DTYPE_NONE       ? context->default_dtype
                 : dtype_is_inexact(wanted) ? dtype_to_real(wanted)
                                            : DTYPE_FLOAT64;
    if (!text_begin(input) || !input_need_all(input))
        return node_poison;
    Market market = {input, 1, input->next, .single = real == DTYPE_FLOAT32};
    if (!read_header(&market))
        return node_poison;
    market.matrix = tensor_new(context, DEVICE_CPU, dtype_of_field(market.field, real), 2,
                               (int64_t[]){market.rows, market.columns});
    if (!market.matrix)
        return node_poison;
    memset(tensor_data(market.matrix), 0, tensor_bytes(market.matrix));
    if ((market.is_coordinate ? read_coordinates(&market) : read_array(&market)) &&
        next_line(&market) && take_token(&market))
        fail_at_token(&market, "no more entries than the header says");
    return node_of_tensor(source->graph, market.matrix);
}

static bool recognize(const char *bytes, size_t size)
{
    return size >= strlen(banner) && strncasecmp(bytes, banner, strlen(banner)) == 0;
}

static char *spell_complex(char *text, Number number, Dtype dtype, int precision)
{
    text = number_format(text, number_float(number.real), dtype_to_real(dtype), precision);
    *text = ' ';
    return number_format(text + 1, number_float(number.imag), dtype_to_real(dtype), precision);
}

/* A vector is written as a column. */
static bool write_file(Sink *sink, Node *tensor)
{
    if (tensor->rank > 2)
        return context_fail(sink->graph->context,
                            "mtx holds a matrix, not the shape %s; reshape it, or use npy",
                            SHAPE_TEXT(tensor));
    Field field = node_is_complex(tensor)           ? FIELD_COMPLEX
                  : dtype_is_inexact(tensor->dtype) ? FIELD_REAL
                  : tensor->dtype == DTYPE_UINT64   ? FIELD_UNSIGNED
                                                    : FIELD_INTEGER;
    output_print(&sink->output, "%s matrix array %s general\n%lld %lld\n", banner, fields[field],
                 tensor->rank > 0 ? (long long)tensor->shape[0] : 1,
                 tensor->rank > 1 ? (long long)tensor->shape[1] : 1);
    TextStyle style = {"\n", .precision = sink->precision,
                       .spell = field == FIELD_COMPLEX ? spell_complex : nullptr};
    return text_write(sink->graph, &sink->output,
                      tensor->rank == 2 ? node_matrix_transpose(sink->graph, tensor) : tensor,
                      &style);
}

const Format mtx_format = {
    "mtx",           ".mtx.mm",         .recognize = recognize,
    .is_text = true, .read = read_file, .write = write_file,
};
