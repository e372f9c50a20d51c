#include "engine/io/table_reader.h"

#include "engine/core/memory.h"
#include "engine/core/resources.h"
#include "engine/io/cells.h"
#include "engine/io/table_survey.h"

enum {
    LONGEST_QUOTE = 1 << 20,
    FIRST_STRETCH = 32 << 10,
    LONGEST_STRETCH = 8 << 20,
    LONGEST_COPIED_STRETCH = 512 << 10, /* of input that is not mapped, and so takes memory */
    MOST_STRETCHES = 256,
    MOST_WARNINGS = 10,
};

/* What a column has held so far. An explicit nan goes with numbers and with words. */
typedef enum Column { COLUMN_EMPTY, COLUMN_NAN, COLUMN_NUMBERS, COLUMN_WORDS } Column;

/* The first word of a column, in case a number follows. */
typedef struct Word {
    int64_t column, line, position;
    Excerpt text;
} Word;

typedef struct Table {
    Input *input;
    Dialect dialect;
    int64_t width;
    Names *names; /* retained, or NULL */
    uint8_t *columns;
    uint8_t *column_marks;
    Marks marks;  /* of all columns */
    Word grouped; /* where a column first had both 7 and 12.000; line 0 if none has */
    Word *words;
    size_t word_count, word_capacity, words_told;
    Cells cells;
    int64_t line;           /* of input->next */
    size_t whole;           /* bytes of whole lines from there */
    const char *line_start; /* while a row is being read */
} Table;

void table_release(void *state)
{
    Table *table = state;
    if (table->names)
        object_release(&table->names->object);
    buffer_release(table->cells.buffer);
    free(table->columns);
    free(table->words);
}

static void advance(Table *table, const char *to)
{
    table->whole -= (size_t)(to - table->input->next);
    table->input->next = to;
}

static bool extend(Table *table)
{
    size_t before = table->whole;
    return (table->whole = lines_extend(table->input, before)) > before;
}

static int64_t position_of(const Table *table, const char *text)
{
    return text - table->line_start + 1;
}

static bool fail_in(const Table *table, const Cell *cell, const char *complaint)
{
    return input_fail_at(table->input, table->line,
                         position_of(table, cell->begin) - cell->is_quoted +
                             (cell->kind == CELL_UNFINISHED),
                         "'%s' %s", excerpt(cell->begin, cell->end).text, complaint);
}

static bool fail_for_fault(const Table *table, const Cell *cell)
{
    return fail_in(table, cell,
                   cell->kind == CELL_UNFINISHED ? "has no closing quote"
                   : cell->kind == CELL_MISQUOTED
                       ? "goes on after its closing quote"
                       : "could be read in more than one way: a number has no grouping, and a "
                         "decimal comma only if ';' separates");
}

static bool fail_for_word(const Table *table, int64_t column)
{
    const Word *word = table->words;
    while (word->column != column)
        word++;
    return input_fail_at(
        table->input, word->line, word->position,
        "'%s' is not a number, but line %lld has one in that column%s", word->text.text,
        (long long)table->line,
        table->names || table->cells.count > 4 * table->width
            ? ""
            : "; load() can skip lines with offset= and take a header with header=True");
}

static Column column_of(const Cell *cell)
{
    if (cell->kind != CELL_NUMBER)
        return cell->kind == CELL_WORD ? COLUMN_WORDS : COLUMN_EMPTY;
    return cell->number.category == CATEGORY_FLOATING && isnan(cell->number.real) ? COLUMN_NAN
                                                                                  : COLUMN_NUMBERS;
}

/* Whether the cell is of a piece with what has been read. */
static inline bool is_expected(const Table *table, int64_t column, const Cell *cell)
{
    Column known = table->columns[column];
    if (cell->kind == CELL_NUMBER && known == COLUMN_NUMBERS)
        return !(cell->marks & ~table->column_marks[column]);
    Column seen = column_of(cell);
    return cell->kind < CELL_AMBIGUOUS && (seen == known || (seen < known && seen <= COLUMN_NAN));
}

static Word word_of(const Table *table, int64_t column, const Cell *cell)
{
    return (Word){column, table->line, position_of(table, cell->begin) - cell->is_quoted,
                  excerpt(cell->begin, cell->end)};
}

static bool learn_marks(Table *table, int64_t column, const Cell *cell)
{
    Marks marks = table->column_marks[column] |= cell->marks;
    table->marks |= marks;
    if ((marks & MARK_GROUPING) && (marks & MARK_NONE) && !table->grouped.line)
        table->grouped = word_of(table, column, cell);
    return !(table->marks & MARK_COMMA) || !(table->marks & (MARK_POINT | MARK_GROUPING)) ||
           fail_in(table, cell,
                   "makes both '.' and ',' appear in numbers; one of them may group thousands");
}

static bool learn(Table *table, int64_t column, const Cell *cell)
{
    Column known = table->columns[column], seen = column_of(cell);
    if (cell->kind >= CELL_AMBIGUOUS)
        return fail_for_fault(table, cell);
    if (known == COLUMN_NUMBERS && seen == COLUMN_WORDS)
        return fail_in(table, cell, "is not a number");
    if (known == COLUMN_WORDS)
        return fail_for_word(table, column);
    if (!learn_marks(table, column, cell))
        return false;
    table->columns[column] = (uint8_t)seen;
    if (seen != COLUMN_WORDS)
        return true;
    if (!memory_reserve(table->input->context, &table->words, &table->word_capacity,
                        table->word_count + 1, sizeof(Word)))
        return false;
    table->words[table->word_count++] = word_of(table, column, cell);
    return true;
}

static bool store(Table *table, int64_t column, const Cell *cell)
{
    if (!is_expected(table, column, cell) && !learn(table, column, cell))
        return false;
    if (cells_append(&table->cells, &cell->number))
        return true;
    return !table->input->context->failed &&
           input_fail_at(table->input, table->line, position_of(table, cell->begin),
                         "%s cannot hold '%s'", dtype_name(table->cells.wanted),
                         excerpt(cell->begin, cell->end).text);
}

static bool store_name(Table *table, int64_t column, const Cell *cell)
{
    if (cell->kind > CELL_AMBIGUOUS)
        return fail_for_fault(table, cell);
    char *name = memory_allocate(table->input->context, (size_t)(cell->end - cell->begin) + 1, 1);
    table->names->at[column] = name;
    for (const char *at = cell->begin; name && at < cell->end;
         at += cell->is_quoted && *at == '"' ? 2 : 1)
        *name++ = *at;
    return name != NULL;
}

/* Reads the cell that is `offset` bytes into the row, waiting for more lines if it is in quotes. */
static size_t read_cell(Table *table, size_t offset, Cell *cell)
{
    Input *input = table->input;
    const char *next =
        cell_read(table->dialect, input->next + offset, input->next + table->whole, cell);
    while (cell->kind == CELL_UNFINISHED && table->whole - offset < LONGEST_QUOTE) {
        ptrdiff_t line_start = table->line_start - input->next;
        bool has_more = extend(table);
        table->line_start = input->next + line_start;
        next =
            cell_read_any(table->dialect, input->next + offset, input->next + table->whole, cell);
        if (!has_more)
            break;
    }
    return (size_t)(next - input->next);
}

static void pass_lines_in_quotes(Table *table, size_t from, const Cell *cell)
{
    const char *begin = table->input->next + from, *end = cell->end + 1; /* to the closing quote */
    for (const char *next; (next = line_after(begin, end)) < end; begin = next) {
        table->line++;
        table->line_start = next;
    }
}

/* Passes blank lines; false if there is no row after them. */
static inline bool find_row(Table *table)
{
    while (table->whole || extend(table)) {
        const char *text = table->input->next,
                   *next = line_skip(table->dialect, text, text + table->whole);
        if (next == text)
            return true;
        advance(table, next);
        table->line++;
    }
    return false;
}

static bool read_row_carefully(Table *table, bool is_header)
{
    size_t offset = 0;
    Cell cell;
    table->line_start = table->input->next;
    for (int64_t column = 0; column < table->width; column++) {
        size_t start = offset;
        offset = read_cell(table, offset, &cell);
        if (!(is_header ? store_name(table, column, &cell) : store(table, column, &cell)))
            return false;
        if (cell.is_quoted)
            pass_lines_in_quotes(table, start, &cell);
        if (cell.ends_row != (column + 1 == table->width))
            return input_fail_at(table->input, table->line,
                                 position_of(table, cell.end) + cell.is_quoted,
                                 "this row %s %lld cell%s, and the table's width is %lld",
                                 cell.ends_row ? "ends after" : "goes on past",
                                 (long long)column + 1, column ? "s" : "", (long long)table->width);
    }
    advance(table, table->input->next + offset);
    table->line++;
    return true;
}

/* Whole lines for one thread. */
typedef struct Stretch {
    const char *begin, *end;
    const char *reached;
    int64_t lines;
    int64_t first, count; /* its cells, counted from the end of the table's */
    bool has_fraction;
} Stretch;

/* What read_row_quickly() has come across. */
typedef struct Traits {
    bool has_fraction, has_quotes;
} Traits;

/* Reads a row that has nothing to teach about the table into `slot`, and returns where it ends.
 * Gives NULL for any other row. Changes nothing in the table, so threads may call it. */
ALWAYS_INLINE const char *read_row_quickly(const Table *table, const char *text, const char *end,
                                           char *slot, Traits *traits)
{
    size_t size = (size_t)dtype_size(table->cells.stored);
    for (int64_t column = 0; column < table->width; column++, slot += size) {
        Cell cell;
        text = cell_read(table->dialect, text, end, &cell);
        if (cell.ends_row != (column + 1 == table->width) || !is_expected(table, column, &cell) ||
            !cells_put(&table->cells, slot, &cell.number))
            return NULL;
        traits->has_fraction |= cell.number.category > CATEGORY_INTEGRAL;
        traits->has_quotes |= cell.is_quoted;
    }
    return text;
}

static void read_stretch_quickly(const Table *shared, Stretch *stretch)
{
    const Table table = *shared; /* which stores of cells cannot be thought to change */
    int64_t size = dtype_size(table.cells.stored), count = 0;
    char *first = cells_end(&table.cells) + stretch->first * size;
    const char *text = stretch->begin, *end = stretch->end;
    Traits traits = {0};
    for (const char *next; text < end; text = next) {
        if ((next = line_skip(table.dialect, text, end)) > text)
            continue;
        if (!(next = read_row_quickly(&table, text, end, first + count * size, &traits)))
            break;
        count += table.width;
    }
    stretch->reached = text;
    stretch->count = count;
    stretch->has_fraction = traits.has_fraction;
}

/* Cuts the next lines into stretches of about `size` bytes, and counts the lines of each. */
static void cut_stretches(Table *table, Stretch *stretches, int count, size_t size)
{
    const char *text = table->input->next, *end = text + table->whole;
    size = size < table->whole / (size_t)count ? size : table->whole / (size_t)count + 1;
    for (Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        *stretch =
            (Stretch){text, (size_t)(end - text) > size ? line_after(text + size, end) : end};
        text = stretch->end;
    }
#pragma omp parallel for num_threads(count)
    for (int index = 0; index < count; index++)
        stretches[index].lines = lines_count(stretches[index].begin, stretches[index].end);
}

/* Returns how many bytes are left of the stretch in which a thread gave up, or 0. */
static size_t read_in_parallel(Table *table, int count, size_t size)
{
    Stretch stretches[MOST_STRETCHES];
    cut_stretches(table, stretches, count, size);
    int64_t room = 0;
    for (Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        /* A cell takes a byte at least, which bounds what blank lines can claim. */
        int64_t lines = stretch->lines + (stretch->end == table->input->end);
        int64_t bytes = stretch->end - stretch->begin + 1;
        stretch->first = room;
        room += lines < bytes / table->width + 1 ? lines * table->width : bytes;
    }
    Cells *cells = &table->cells;
    if (!cells_reserve(cells, room))
        return 0;
#pragma omp parallel for num_threads(count)
    for (int index = 0; index < count; index++)
        read_stretch_quickly(table, &stretches[index]);

    const char *base = cells_end(cells);
    int64_t cell_size = dtype_size(cells->stored);
    for (const Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        if (base + stretch->first * cell_size != cells_end(cells))
            memmove(cells_end(cells), base + stretch->first * cell_size,
                    (size_t)(stretch->count * cell_size));
        cells->count += stretch->count;
        cells->has_fraction |= stretch->has_fraction;
        advance(table, stretch->reached);
        if (stretch->reached < stretch->end) {
            table->line += lines_count(stretch->begin, stretch->reached);
            return (size_t)(stretch->end - stretch->reached);
        }
        table->line += stretch->lines;
    }
    return 0;
}

/* The next row, by the quick way or not at all. */
static bool take_row_quickly(Table *table, char *slot, Traits *traits)
{
    const char *text = table->input->next;
    const char *next = read_row_quickly(table, text, text + table->whole, slot, traits);
    if (!next || traits->has_quotes) /* which may hold further lines */
        return false;
    advance(table, next);
    table->line++;
    return true;
}

static bool read_row(Table *table)
{
    Cells *cells = &table->cells;
    Traits traits = {0};
    if (!cells_have_room(cells, table->width) ||
        !take_row_quickly(table, cells_end(cells), &traits))
        return read_row_carefully(table, false);
    cells->count += table->width;
    cells->has_fraction |= traits.has_fraction;
    return true;
}

/* Reads up to `most` rows, or until `bytes` have been passed. False if no row may follow. */
static bool read_rows(Table *table, int64_t most, int64_t bytes)
{
    int64_t start = input_position(table->input);
    for (int64_t row = 0; row < most && input_position(table->input) - start < bytes; row++)
        if (context_interrupted(table->input->context) || !find_row(table) || !read_row(table))
            return false;
    return true;
}

/* Stretches grow while all goes well, so that little work is thrown away where it often does not.
 */
static void read_to_the_end(Table *table)
{
    Input *input = table->input;
    size_t size = FIRST_STRETCH, careful = FIRST_STRETCH;
    while (read_rows(table, INT64_MAX, (int64_t)careful) && find_row(table) &&
           !context_interrupted(input->context)) {
        int threads = resources_threads(input->context, (double)size * MOST_STRETCHES);
        threads = threads < MOST_STRETCHES ? threads : MOST_STRETCHES;
        input_need(input, size * (size_t)threads);
        if (table->whole < input_available(input) && !input->context->failed)
            table->whole = lines_extend(input, 0);
        if (input->context->failed)
            return;
        careful = read_in_parallel(table, threads, size);
        size_t longest = input->pull ? LONGEST_COPIED_STRETCH : LONGEST_STRETCH;
        size = careful ? FIRST_STRETCH : size < longest ? 2 * size : size;
    }
}

static Table *open_table(Source *source)
{
    Context *context = source->graph->context;
    Survey survey;
    Table *table =
        table_survey(source, &survey) ? memory_allocate(context, 1, sizeof *table) : NULL;
    if (!table)
        return NULL;
    source->state = table;
    *table = (Table){&source->input, survey.dialect, survey.width, .line = survey.line,
                     .cells = cells_new(context, source->options.dtype)};
    table->dialect.single = table->cells.single;
    /* Without a table in the sample, there may yet be one after it. */
    table->width += table->width == 0;
    table->columns = memory_allocate(context, (size_t)table->width, 2);
    table->column_marks = table->columns ? table->columns + table->width : NULL;
    if (survey.has_header && (table->names = names_new(context, table->width))) {
        object_retain(&table->names->object);
        if (!context->failed && find_row(table))
            read_row_carefully(table, true);
    }
    return context->failed ? NULL : table;
}

static void warn_of_column(const Table *table, int64_t column, const Word *word, size_t *warnings)
{
    const char *name = table->names ? table->names->at[column] : "";
    if (++*warnings <= MOST_WARNINGS)
        context_warn("%s: column %lld%s%s%s holds no numbers%s%s%s and reads as nan",
                     table->input->name, (long long)column + 1, *name ? " (" : "",
                     excerpt(name, name + strlen(name)).text, *name ? ")" : "",
                     word ? ", but text such as '" : "", word ? word->text.text : "",
                     word ? "'," : "");
    else if (*warnings == MOST_WARNINGS + 1)
        context_warn("%s: so do further columns", table->input->name);
}

static void warn_of_words(Table *table)
{
    while (table->words_told < table->word_count) {
        const Word *word = &table->words[table->words_told];
        warn_of_column(table, word->column, word, &table->words_told);
    }
}

static bool require_numbers(const Table *table)
{
    if (!table->word_count || memchr(table->columns, COLUMN_NUMBERS, (size_t)table->width) ||
        memchr(table->columns, COLUMN_NAN, (size_t)table->width))
        return true;
    return input_fail_at(table->input, table->words->line, table->words->position,
                         "'%s' is not a number, nor is anything else in the table",
                         table->words->text.text);
}

static Node *finish(Source *source, int rank, const int64_t *shape)
{
    Table *table = source->state;
    Graph *graph = source->graph;
    const Word *doubt = &table->grouped;
    if (doubt->line && !(table->marks & MARK_POINT) && !source->options.separator)
        input_fail_at(table->input, doubt->line, doubt->position,
                      "this column has whole numbers, and others with three digits after a '.', "
                      "which may group thousands; if it marks decimals, load() it with sep=\";\"");
    Node *tensor = cells_finish(&table->cells, graph, rank, shape, table->input->name);
    if (!graph_failed(graph))
        warn_of_words(table);
    return table->names ? node_with_columns(graph, tensor, table->names) : tensor;
}

Node *table_read(Source *source)
{
    Table *table = open_table(source);
    if (!table)
        return node_poison;
    if (source->options.count < 0)
        read_to_the_end(table);
    else
        read_rows(table, source->options.count, INT64_MAX);
    if (!graph_failed(source->graph))
        require_numbers(table);

    int64_t rows = table->cells.count / table->width, shape[] = {rows, table->width};
    bool keeps_rows = rows != 1 || table->names, keeps_columns = table->width > 1;
    if (source->options.least_rank > 1)
        keeps_rows = keeps_columns = true;
    Node *tensor = finish(source, keeps_rows + keeps_columns, shape + !keeps_rows);
    if (!rows && table->names && source->options.count && !graph_failed(source->graph))
        context_warn("%s: there is a header, and no rows", source->input.name);
    for (int64_t column = 0; rows && column < table->width && !graph_failed(source->graph);
         column++)
        if (table->columns[column] == COLUMN_EMPTY)
            warn_of_column(table, column, NULL, &table->words_told);
    return tensor;
}

Node *table_read_rows(Source *source, int64_t rows)
{
    Table *table = source->state ? source->state : open_table(source);
    if (!table || !find_row(table) || !cells_reserve(&table->cells, table->width))
        return NULL;
    if (read_row(table) && rows > 1)
        read_rows(table, rows - 1, INT64_MAX);
    if (graph_failed(source->graph) ||
        (table->words_told < table->word_count && !require_numbers(table)))
        return NULL;
    bool keeps_rows = rows != SINGLE_ROW, keeps_columns = table->width > 1;
    int64_t shape[] = {keeps_rows ? table->cells.count / table->width : 1, table->width};
    return finish(source, keeps_rows + keeps_columns, shape + !keeps_rows);
}

bool table_refill(Source *source, double *row)
{
    return find_row(source->state) && take_row_quickly(source->state, (char *)row, &(Traits){0});
}
