#include "engine/io/table/reader.h"

#include "engine/core/memory.h"
#include "engine/core/resources.h"
#include "engine/io/table/survey.h"
#include "engine/io/table/table.h"

enum {
    LONGEST_QUOTE = 1 << 20,
    FIRST_STRETCH = 32 << 10,
    LONGEST_STRETCH = 8 << 20,
    LONGEST_COPIED_STRETCH = 512 << 10, /* of input that is not mapped, and so takes memory */
};

void table_release(void *state)
{
    Table *table = state;
    if (table->names)
        object_release(&table->names->object);
    buffer_release(table->cells.buffer);
    free(table->columns);
    free(table->words);
}

static bool extend(Table *table)
{
    size_t before = table->whole;
    return (table->whole = lines_extend(table->input, before)) > before;
}

static bool store(Table *table, int64_t column, const Cell *cell)
{
    if (!columns_expect(table, column, cell) && !columns_learn(table, column, cell))
        return false;
    if (cells_append(&table->cells, &cell->number))
        return true;
    return !table->input->context->failed &&
           input_fail_at(table->input, table->line, table_position(table, cell->begin),
                         "%s cannot hold '%s'", dtype_name(table->cells.wanted),
                         excerpt(cell->begin, cell->end).text);
}

static bool store_name(Table *table, int64_t column, const Cell *cell)
{
    if (cell->kind > CELL_AMBIGUOUS)
        return table_fail_for_fault(table, cell);
    char *name = memory_allocate(table->input->context, (size_t)(cell->end - cell->begin) + 1, 1);
    table->names->at[column] = name;
    for (const char *at = cell->begin; name && at < cell->end;
         at += cell->is_quoted && *at == '"' ? 2 : 1)
        *name++ = *at;
    return name != nullptr;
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
        const char *text = table->input->next;
        const char *next = line_skip(table->dialect, text, text + table->whole);
        if (next == text)
            return true;
        table_advance(table, next);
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
                                 table_position(table, cell.end) + cell.is_quoted,
                                 "this row %s %lld cell%s, and the table's width is %lld",
                                 cell.ends_row ? "ends after" : "goes on past",
                                 (long long)column + 1, column ? "s" : "", (long long)table->width);
    }
    table_advance(table, table->input->next + offset);
    table->line++;
    return true;
}

/* The next row, by the quick way or not at all. */
ALWAYS_INLINE bool take_row_quickly(Table *table, char *slot, Traits *traits)
{
    const char *text = table->input->next;
    const char *next = read_row_quickly(table, text, text + table->whole, slot, traits);
    if (!next || traits->has_quotes) /* which may hold further lines */
        return false;
    table_advance(table, next);
    table->line++;
    return true;
}

static bool read_row(Table *table)
{
    Cells *cells = &table->cells;
    Traits traits = {};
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

/* Stretches grow only while all goes well, so that little work is ever thrown away. */
static void read_to_the_end(Table *table)
{
    Input *input = table->input;
    size_t size = FIRST_STRETCH, careful = FIRST_STRETCH;
    while (read_rows(table, INT64_MAX, (int64_t)careful) && find_row(table) &&
           !context_interrupted(input->context)) {
        int threads = resources_threads(input->context, (double)size * MOST_STRETCHES);
        threads = (int)least_of(threads, MOST_STRETCHES);
        input_need(input, size * (size_t)threads);
        if (table->whole < input_available(input) && !input->context->failed)
            table->whole = lines_extend(input, 0);
        if (input->context->failed)
            return;
        careful = stretches_read(table, threads, size);
        size_t longest = input->pull ? LONGEST_COPIED_STRETCH : LONGEST_STRETCH;
        size = careful ? FIRST_STRETCH : size < longest ? 2 * size : size;
    }
}

static Table *open_table(Source *source)
{
    Context *context = source->graph->context;
    Survey survey;
    Table *table =
        table_survey(source, &survey) ? memory_allocate(context, 1, sizeof *table) : nullptr;
    if (!table)
        return nullptr;
    source->state = table;
    *table = (Table){&source->input, survey.dialect, survey.width, .line = survey.line,
                     .cells = cells_new(context, source->options.dtype)};
    table->dialect.single = table->cells.single;
    /* Without a table in the sample, there may yet be one after it. */
    table->width += table->width == 0;
    table->columns = memory_allocate(context, (size_t)table->width, 2);
    table->column_marks = table->columns ? table->columns + table->width : nullptr;
    if (survey.has_header && (table->names = names_new(context, table->width))) {
        object_retain(&table->names->object);
        if (!context->failed && find_row(table))
            read_row_carefully(table, true);
    }
    return context->failed ? nullptr : table;
}

static Node *finish(Source *source, int rank, const int64_t *shape)
{
    Table *table = source->state;
    Graph *graph = source->graph;
    if (!source->options.separator)
        columns_require_plain_points(table);
    Node *tensor = cells_finish(&table->cells, graph, rank, shape, table->input->name);
    if (!graph_failed(graph))
        columns_warn_of_words(table);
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
        columns_require_numbers(table);

    int64_t rows = table->cells.count / table->width, shape[] = {rows, table->width};
    bool keeps_rows = rows != 1 || table->names, keeps_columns = table->width > 1;
    if (source->options.least_rank > 1)
        keeps_rows = keeps_columns = true;
    Node *tensor = finish(source, keeps_rows + keeps_columns, shape + !keeps_rows);
    if (!rows && table->names && source->options.count && !graph_failed(source->graph))
        context_warn("%s: there is a header, and no rows", source->input.name);
    if (rows && !graph_failed(source->graph))
        columns_warn_of_empty(table);
    return tensor;
}

Node *table_read_rows(Source *source, int64_t rows)
{
    Table *table = source->state ? source->state : open_table(source);
    if (!table || !find_row(table) || !cells_reserve(&table->cells, table->width))
        return nullptr;
    if (read_row(table) && rows > 1)
        read_rows(table, rows - 1, INT64_MAX);
    if (graph_failed(source->graph) ||
        (table->words_told < table->word_count && !columns_require_numbers(table)))
        return nullptr;
    bool keeps_rows = rows != SINGLE_ROW, keeps_columns = table->width > 1;
    int64_t shape[] = {keeps_rows ? table->cells.count / table->width : 1, table->width};
    return finish(source, keeps_rows + keeps_columns, shape + !keeps_rows);
}

bool table_refill(Source *source, double *row)
{
    return find_row(source->state) && take_row_quickly(source->state, (char *)row, &(Traits){});
}
