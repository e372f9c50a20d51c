/* The cells of a text table: where one ends, and what it holds. Nothing here keeps state or fails,
 * so threads may read different lines at once. */
#pragma once

#include "engine/io/lines.h"
#include "engine/io/scan.h"

typedef struct Dialect {
    char separator; /* a space stands for any run of spaces and tabs */
    bool single;    /* see scan_real() */
} Dialect;

typedef enum CellKind {
    CELL_NUMBER,
    CELL_EMPTY,
    CELL_MISSING, /* NA or null */
    CELL_WORD,
    CELL_AMBIGUOUS,  /* digits with commas or spaces among them; this and those below are faults */
    CELL_MISQUOTED,  /* goes on after its closing quote */
    CELL_UNFINISHED, /* the text ends inside its quotes */
} CellKind;

/* Where ";" separates, both "." and "," may mark decimals or group thousands. */
typedef enum Marks {
    MARK_COMMA = 1,
    MARK_POINT = 2,    /* that cannot be grouping */
    MARK_GROUPING = 4, /* a point that could be, as in 12.000 */
    MARK_NONE = 8,
} Marks;

Marks marks_of(const char *begin, const char *end);

typedef struct Cell {
    Number number;           /* nan unless it is a CELL_NUMBER */
    const char *begin, *end; /* without quotes and padding */
    CellKind kind;
    Marks marks; /* of a number, where ";" separates; else 0 */
    bool is_quoted;
    bool ends_row;
} Cell;

/* Everything beyond ASCII counts. */
static inline bool is_letter(char character)
{
    return ((character | ' ') >= 'a' && (character | ' ') <= 'z') || (character & 0x80);
}

const char *cell_read_any(Dialect dialect, const char *text, const char *end, Cell *cell);

/* Reads the cell at `text`, and returns where the next cell or line begins. A plain number that is
 * plainly ended takes the short way. */
[[gnu::always_inline]] static inline const char *cell_read(Dialect dialect, const char *text,
                                                           const char *end, Cell *cell)
{
    while (text < end && *text == ' ')
        text++;
    const char *after = scan_real(text, end, dialect.single, &cell->number), *next = after + 1;
    if (after == text || after == end)
        return cell_read_any(dialect, text, end, cell);
    cell->ends_row = *after != dialect.separator;
    if (cell->ends_row) {
        next += *after == '\r' && next < end;
        if (next[-1] != '\n')
            return cell_read_any(dialect, text, end, cell);
    } else if (*after == ' ') {
        while (next < end && *next == ' ')
            next++;
        if (end - next < 2 || !is_digit(next[*next == '-']))
            return cell_read_any(dialect, text, end, cell);
    }
    cell->begin = text;
    cell->end = after;
    cell->kind = CELL_NUMBER;
    cell->marks = dialect.separator == ';' ? marks_of(text, after) : 0;
    cell->is_quoted = false;
    return next;
}

const char *line_skip_any(Dialect dialect, const char *text, const char *end);

/* Where the next line begins if this one is blank, a comment or all empty cells; else `text`. */
static inline const char *line_skip(Dialect dialect, const char *text, const char *end)
{
    bool is_numeric = is_digit(*text) | (*text == '-'); /* signs come at random: one branch */
    return is_numeric ? text : line_skip_any(dialect, text, end);
}
