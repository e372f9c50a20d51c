/* What the terminal can show. */
#pragma once

#include <stdbool.h>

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
