/* Numbers to text and back, whatever the locale. */
#pragma once

#include "engine/core/number.h"

/* Holds any number at any precision up to MAX_PRECISION, with its terminator. */
enum { MAX_PRECISION = 40, NUMBER_TEXT_SIZE = 128 };

/* Writes Python's repr without ".0" and parentheses (3, -0, 1e-07, 1.5-2j, nan+infj; booleans as
 * 1 and 0) and a terminator, and returns where that is. `precision` counts significant digits; 0
 * asks for the fewest that read back to the same value of `dtype`. */
char *number_format(char *text, Number number, Dtype dtype, int precision);

/* The same for an integer with no sign, and for a float, with no terminator. */
char *number_format_natural(char *text, unsigned __int128 value);
char *number_format_real(char *text, double value, Dtype dtype, int precision);

/* As printf's %.*f with no terminator, for the usual magnitudes and places; otherwise null. */
char *number_format_places(char *text, double magnitude, int places);

/* A number for a message: number_text(number).text lives to the end of the expression. */
typedef struct NumberText {
    char text[NUMBER_TEXT_SIZE];
} NumberText;

NumberText number_text(Number number);

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Reads the longest decimal float, "inf" or "nan" at `begin`, signed or not, correctly rounded
 * (1e999 is inf). Returns where it ends: `begin` if there is none. */
const char *number_scan_float(const char *begin, const char *end, double *value);

/* Reads all of the text as one integer, float or complex number: -3, 1e-3, 2j, 1+2i. */
bool number_parse(const char *begin, const char *end, Number *number);
