/* What the terminal can show. */
#pragma once

#include <stdio.h>

typedef struct TerminalSize {
    int columns, rows;
} TerminalSize;

/* Of the window on standard output; failing that, $COLUMNS and $LINES, or 80 by 24. */
TerminalSize terminal_size(void);

/* Whether the descriptor is a terminal that understands escape sequences. */
bool terminal_is_capable(int descriptor);

/* The same, unless $NO_COLOR is set. */
bool terminal_has_colour(int descriptor);

/* Escape sequences for standard output, all empty where there is no colour. */
typedef struct Styles {
    const char *bold, *faint, *accent, *plain;
} Styles;

Styles terminal_styles(void);

/* Writes as much of a UTF-8 text from a user or a file as fits in `room` columns, with '?' for what
 * cannot be printed, and returns the columns taken. With `output` null it only measures. */
int terminal_put(FILE *output, const char *text, int room);

/* Writes words as a paragraph that fits the window, starting at `column` and continuing at
 * `indent`. Returns the column that it ends at. */
int terminal_wrap(const char *text, size_t length, int column, int indent);
