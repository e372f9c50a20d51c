/* What each column turns out to hold, and the complaints about cells that do not fit it. */
#include "engine/core/memory.h"
#include "engine/io/table/table.h"

enum { MOST_WARNINGS = 10 };

static bool fail_in(const Table *table, const Cell *cell, const char *complaint)
{
    return input_fail_at(table->input, table->line,
                         table_position(table, cell->begin) - cell->is_quoted +
                             (cell->kind == CELL_UNFINISHED),
                         "'%s' %s", excerpt(cell->begin, cell->end).text, complaint);
}

bool table_fail_for_fault(const Table *table, const Cell *cell)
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

static Word word_of(const Table *table, int64_t column, const Cell *cell)
{
    return (Word){column, table->line, table_position(table, cell->begin) - cell->is_quoted,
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

bool columns_learn(Table *table, int64_t column, const Cell *cell)
{
    ColumnKind known = table->columns[column], seen = column_kind_of(cell);
    if (cell->kind >= CELL_AMBIGUOUS)
        return table_fail_for_fault(table, cell);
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

void columns_warn_of_words(Table *table)
{
    while (table->words_told < table->word_count) {
        const Word *word = &table->words[table->words_told];
        warn_of_column(table, word->column, word, &table->words_told);
    }
}

void columns_warn_of_empty(Table *table)
{
    for (int64_t column = 0; column < table->width; column++)
        if (table->columns[column] == COLUMN_EMPTY)
            warn_of_column(table, column, nullptr, &table->words_told);
}

bool columns_require_numbers(const Table *table)
{
    if (!table->word_count || memchr(table->columns, COLUMN_NUMBERS, (size_t)table->width) ||
        memchr(table->columns, COLUMN_NAN, (size_t)table->width))
        return true;
    return input_fail_at(table->input, table->words->line, table->words->position,
                         "'%s' is not a number, nor is anything else in the table",
                         table->words->text.text);
}

bool columns_require_plain_points(const Table *table)
{
    const Word *doubt = &table->grouped;
    return !doubt->line || (table->marks & MARK_POINT) ||
           input_fail_at(
               table->input, doubt->line, doubt->position,
               "this column has whole numbers, and others with three digits after a '.', "
               "which may group thousands; if it marks decimals, load() it with sep=\";\"");
}
