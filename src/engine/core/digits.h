/* C++'s to_chars() and from_chars(), for C: correctly rounded, free of the locale, and
 * several times as fast as strtod() and printf(). The writers return where the text ends, and
 * write no terminator. */
#pragma once

#ifdef __cplusplus
extern "C" {
#else
#endif

enum { DIGITS_SIZE = 56 }; /* the room that a writer may use */

/* The fewest digits that read back as the same double, or float: "123.25" or "1.2325e+02". */
char *digits_shortest(char *text, double value, bool single, bool scientific);

/* As printf's %.*g, or with `scientific`, %.*e with one digit fewer. */
char *digits_rounded(char *text, double value, int significant, bool scientific);

/* As printf's %.*e, %.*f or %.*g, whose letter `notation` is. The text must fit before `end`. */
char *digits_printed(char *text, char *end, double value, char notation, int precision);

/* Take no "+", and return `begin` if there is no number. Out of range gives 0 or infinity. */
const char *digits_read_double(const char *begin, const char *end, double *value);
const char *digits_read_float(const char *begin, const char *end, float *value);

#ifdef __cplusplus
}
#endif
