#include "engine/io/table/survey.h"

enum { MOST_LINES = 100, FEWEST_LINES = 4, ENOUGH_BYTES = 1 << 16 };

/* In order of precedence: a comma may be a decimal mark, and anything may be padded with spaces. */
static const char separators[] = ";\t, ";

/* One line that is not blank, under one separator. */
typedef struct Line {
    const char *text;
    int64_t width;
    int64_t filled; /* up to the last cell that is not empty */
    int64_t numbers, faults, empties;
    bool starts_with_word;
} Line;

typedef struct Reading {
    Dialect dialect;
    const char *end;
    int count;
    int anchor; /* -1 if no line holds a number */
    Line lines[MOST_LINES];
} Reading;

/* False if the text ends inside quotes. */
static bool measure_line(Dialect dialect, const char **text, const char *end, Line *line)
{
    *line = (Line){*text};
    Cell cell;
    do {
        *text = cell_read(dialect, *text, end, &cell);
        bool is_word = cell.kind == CELL_WORD || cell.kind == CELL_MISQUOTED;
        if (line->width++ == 0)
            line->starts_with_word = is_word && cell.begin < cell.end && !is_digit(*cell.begin) &&
                                     !strchr("+-.", *cell.begin);
        line->filled = cell.kind == CELL_EMPTY ? line->filled : line->width;
        line->numbers += cell.kind == CELL_NUMBER;
        line->empties += cell.kind == CELL_EMPTY;
        line->faults += cell.kind >= CELL_AMBIGUOUS;
    } while (!cell.ends_row);
    return cell.kind != CELL_UNFINISHED;
}

static bool is_surely_row(const Line *line)
{
    return !line->starts_with_word && line->numbers + line->faults > 0;
}

static void read_lines(Reading *reading, char separator, const char *text, const char *end,
                       bool is_all)
{
    reading->dialect = (Dialect){separator, false};
    reading->end = end;
    reading->count = 0;
    reading->anchor = -1;
    while (text < end && reading->count < MOST_LINES) {
        const char *next = line_skip(reading->dialect, text, end);
        Line *line = &reading->lines[reading->count];
        if (next == text && (measure_line(reading->dialect, &next, end, line) || is_all)) {
            if ((line->numbers || is_surely_row(line)) &&
                (reading->anchor < 0 || !is_surely_row(&reading->lines[reading->anchor])))
                reading->anchor = reading->count;
            reading->count++;
        }
        text = next;
    }
}

/* The line that says how wide the table is. There must be some line. */
static const Line *model_line(const Reading *reading)
{
    return &reading->lines[reading->anchor < 0 ? reading->count - 1 : reading->anchor];
}

/* Whether tabs only indent or trail a table that has one column. */
static bool tabs_are_padding(const Reading *reading)
{
    for (const Line *line = reading->lines; line < reading->lines + reading->count; line++)
        if (line->width - line->empties > 1 || line->filled != model_line(reading)->filled)
            return false;
    return true;
}

static bool splits(const Reading *reading, const Format *format)
{
    return reading->count && model_line(reading)->width > 1 &&
           !(reading->dialect.separator == '\t' && format != &tsv_format &&
             tabs_are_padding(reading));
}

static bool is_clean(const Reading *reading)
{
    if (reading->anchor < 0)
        return false;
    const Line *anchor = model_line(reading);
    return !anchor->faults &&
           (is_surely_row(anchor) || anchor->width == reading->lines[reading->count - 1].width);
}

static void choose_reading(Reading *reading, const Source *source, size_t size, bool is_all)
{
    const char *text = source->input.next, *end = text + size;
    char chosen = source->options.separator;
    for (const char *separator = separators; !source->options.separator && *separator;
         separator++) {
        if (*separator != ' ' && !memchr(text, *separator, size))
            continue;
        read_lines(reading, *separator, text, end, is_all);
        bool applies = *separator == ' ' || splits(reading, source->format);
        if (applies && is_clean(reading)) {
            chosen = *separator;
            break;
        }
        if (applies && !chosen)
            chosen = *separator;
    }
    if (reading->dialect.separator != chosen || reading->end != end)
        read_lines(reading, chosen, text, end, is_all);

    /* In CSV and TSV, the name of a lone column may have spaces. */
    if (source->format->own && !source->options.separator && chosen == ' ' &&
        reading->anchor == 1 && model_line(reading)->width == 1 && reading->lines[0].width > 1)
        read_lines(reading, *(const char *)source->format->own, text, end, is_all);
}

/* Whether more lines could not change the mind of a stream. */
static bool is_decisive(const Reading *reading)
{
    if (reading->anchor < 0)
        return false;
    const Line *anchor = model_line(reading);
    return is_surely_row(anchor) ||
           (reading->anchor > 0 && anchor[-1].width == anchor->width && is_clean(reading));
}

/* Moves *size past the next line; false if there is none. *whole is the bytes of whole lines. */
static bool take_line(Input *input, size_t *size, size_t *whole)
{
    if (*size == *whole && (*whole = lines_extend(input, *whole)) == *size)
        return false;
    *size = (size_t)(line_after(input->next + *size, input->next + *whole) - input->next);
    return true;
}

/* Excel's "sep=;". */
static bool is_separator_line(const char *text, size_t size)
{
    return size > 5 && memcmp(text, "sep=", 4) == 0 && (text[5] == '\n' || text[5] == '\r');
}

/* Drops the lines that offset= skips, and the blank lines and comments after them. */
static void skip_preamble(Source *source, Survey *survey)
{
    Input *input = &source->input;
    for (size_t size = 0, whole = 0; take_line(input, &size, &whole); size = 0) {
        if (survey->line > source->options.offset && !is_separator_line(input->next, size) &&
            line_skip((Dialect){' '}, input->next, input->next + size) == input->next)
            break;
        input->next += size;
        whole -= size;
        survey->line++;
    }
}

static void sample(Source *source, Reading *reading)
{
    Input *input = &source->input;
    size_t size = 0, whole = 0;
    for (int count = 0; count < MOST_LINES && (count < FEWEST_LINES || size < ENOUGH_BYTES);) {
        size_t start = size;
        if (!take_line(input, &size, &whole)) {
            choose_reading(reading, source, size, true);
            return;
        }
        if (line_skip((Dialect){' '}, input->next + start, input->next + size) >
            input->next + start)
            continue;
        count++;
        if (source->options.streaming) {
            reading->end = nullptr;
            choose_reading(reading, source, size, false);
            if (is_decisive(reading))
                return;
        }
    }
    choose_reading(reading, source, size, false);
    if (!reading->count)
        choose_reading(reading, source, size, true);
}

/* Not a spreadsheet's "#N/A"; and when it stands alone, "1O" or "$5" is more likely a slip. */
static bool can_be_name(const Cell *cell, bool is_alone)
{
    if (cell->kind != CELL_WORD || (*cell->begin == '#' && !cell->is_quoted))
        return false;
    const char *at = cell->begin;
    while (at < cell->end && !is_digit(*at) && !is_letter(*at))
        at++;
    return !is_alone || at == cell->end || is_letter(*at);
}

/* A header holds no number, and names some column that is not of labels: "ab,NA" above "cd,3" is a
 * row. */
static bool is_header(const Reading *reading, const Line *line)
{
    const Line *row = model_line(reading);
    Cell name = {}, value = {.kind = CELL_EMPTY, .ends_row = row == line};
    for (const char *above = line->text, *below = row->text; !line->numbers && !name.ends_row;) {
        above = cell_read(reading->dialect, above, reading->end, &name);
        if (!value.ends_row)
            below = cell_read(reading->dialect, below, reading->end, &value);
        if (can_be_name(&name, line->width == 1) && value.kind != CELL_WORD)
            return true;
    }
    return false;
}

/* A spreadsheet pads a title with empty cells; only a fuller header below gives it away. */
static bool is_padded_title(const Reading *reading, const Line *line)
{
    for (const Line *later = line + 1; later < model_line(reading); later++)
        if (later->filled > line->filled && is_header(reading, later))
            return true;
    return false;
}

/* Whether the line is a header as wide as some row below: the other rows are then at fault. */
static bool heads_later_row(const Reading *reading, const Line *line)
{
    for (const Line *later = line + 1; later < reading->lines + reading->count; later++)
        if (later->width == line->width && later >= model_line(reading))
            return line + 1 == model_line(reading) && !line->numbers;
    return false;
}

static const Line *find_start(const Reading *reading)
{
    const Line *model = model_line(reading), *start = reading->lines, *first_doubtful = nullptr;
    int doubtful = 0;
    for (; start < model && start->starts_with_word && !heads_later_row(reading, start) &&
           (start->width != model->width || is_padded_title(reading, start));
         start++) {
        first_doubtful = first_doubtful || !start->numbers ? first_doubtful : start;
        doubtful += start->numbers > 0;
    }
    /* Titles that hold numbers might be rows of the wrong width, unless a header parts them from
     * the table, or there is one and the rows look nothing like it. */
    bool are_titles = is_header(reading, start) || (doubtful == 1 && !start->starts_with_word);
    return doubtful && !are_titles ? first_doubtful : start;
}

bool table_survey(Source *source, Survey *survey)
{
    Input *input = &source->input;
    *survey = (Survey){.dialect.separator = ' ', .line = 1};
    if (!text_begin(input))
        return false;
    skip_preamble(source, survey);
    Reading reading;
    reading.dialect.separator = 0;
    reading.end = nullptr;
    sample(source, &reading);
    if (input->context->failed)
        return false;
    if (memchr(input->next, '\0', (size_t)(reading.end - input->next)))
        return input_fail(input, "it is not text, nor in a format known by its first bytes; name "
                                 "the format with format= or --from");
    if (!reading.count) {
        survey->dialect = reading.dialect;
        return true;
    }
    const Line *start = find_start(&reading);
    HeaderRow header = source->options.header;
    *survey =
        (Survey){reading.dialect, start->width,
                 header == HEADER_IF_ANY ? is_header(&reading, start) : header == HEADER_PRESENT,
                 survey->line + lines_count(input->next, start->text)};
    if (start > reading.lines && !survey->has_header && reading.dialect.separator != ' ' &&
        line_after(start[-1].text, start->text) == start->text)
        context_warn("%s:%lld: taken for a title, as its width is %lld and the table's is %lld",
                     input->name, (long long)survey->line - 1, (long long)start[-1].width,
                     (long long)start->width);
    input->next = start->text;
    return true;
}
