/* A table that is being read: what reader.c, columns.c and stretches.c share.
 *
 * One careful function reads a row and does all that a row can call for: it learns what kind each
 * column is, changes the form of the cells, and reports errors. Once those have settled, threads
 * read stretches of lines with a quick one, which changes nothing and gives up at any row that
 * needs more; the careful one then carries on from there. Both use the same cell_read(), so the
 * result does not depend on which of them ran. */
#pragma once

#include "engine/io/cells.h"
#include "engine/io/table/cell.h"

/* What a column has held so far. An explicit nan goes with numbers and with words. */
typedef enum ColumnKind { COLUMN_EMPTY, COLUMN_NAN, COLUMN_NUMBERS, COLUMN_WORDS } ColumnKind;

/* The first word of a column, in case a number follows. */
typedef struct Word {
    int64_t column, line, position;
    Excerpt text;
} Word;

typedef struct Table {
    Input *input;
    Dialect dialect;
    int64_t width;
    Names *names; /* retained, or null */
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

static inline void table_advance(Table *table, const char *to)
{
    table->whole -= (size_t)(to - table->input->next);
    table->input->next = to;
}

static inline int64_t table_position(const Table *table, const char *text)
{
    return text - table->line_start + 1;
}

static inline ColumnKind column_kind_of(const Cell *cell)
{
    if (cell->kind != CELL_NUMBER)
        return cell->kind == CELL_WORD ? COLUMN_WORDS : COLUMN_EMPTY;
    return cell->number.category == CATEGORY_FLOATING && isnan(cell->number.real) ? COLUMN_NAN
                                                                                  : COLUMN_NUMBERS;
}

/* Whether the cell is of a piece with what has been read. */
static inline bool columns_expect(const Table *table, int64_t column, const Cell *cell)
{
    ColumnKind known = table->columns[column];
    if (cell->kind == CELL_NUMBER && known == COLUMN_NUMBERS)
        return !(cell->marks & ~table->column_marks[column]);
    ColumnKind seen = column_kind_of(cell);
    return cell->kind < CELL_AMBIGUOUS && (seen == known || (seen < known && seen <= COLUMN_NAN));
}

/* What read_row_quickly() has come across. */
typedef struct Traits {
    bool has_fraction, has_quotes;
} Traits;

/* Reads a row that has nothing to teach about the table into `slot`, and returns where it ends.
 * Gives null for any other row. Changes nothing in the table, so threads may call it. */
ALWAYS_INLINE const char *read_row_quickly(const Table *table, const char *text, const char *end,
                                           char *slot, Traits *traits)
{
    size_t size = (size_t)dtype_size(table->cells.stored);
    for (int64_t column = 0; column < table->width; column++, slot += size) {
        Cell cell;
        text = cell_read(table->dialect, text, end, &cell);
        if (cell.ends_row != (column + 1 == table->width) ||
            !columns_expect(table, column, &cell) || !cells_put(&table->cells, slot, &cell.number))
            return nullptr;
        traits->has_fraction |= cell.number.category > CATEGORY_INTEGRAL;
        traits->has_quotes |= cell.is_quoted;
    }
    return text;
}

/* columns.c */

/* Takes in a cell that was not expected, or fails if it cannot belong to its column. */
bool columns_learn(Table *table, int64_t column, const Cell *cell);

/* For a cell of CELL_AMBIGUOUS or beyond. */
bool table_fail_for_fault(const Table *table, const Cell *cell);

/* Fail if the table is all words, or if the points in a column may be grouping thousands. */
bool columns_require_numbers(const Table *table);
bool columns_require_plain_points(const Table *table);

/* Name the columns that read as nan; the first, only those that it has not named before. */
void columns_warn_of_words(Table *table);
void columns_warn_of_empty(Table *table);

/* stretches.c */

enum { MOST_STRETCHES = 256 };

/* Reads `count` stretches of about `size` bytes of whole lines, a thread to each. Returns how many
 * bytes are left of the one in which a thread gave up, or 0. */
size_t stretches_read(Table *table, int count, size_t size);
