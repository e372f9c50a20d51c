#include "engine/core/digits.h"

#include <charconv>

/* The code behind libstdc++'s from_chars, without the C++ run time that that one would start. */
#include <fast_float/fast_float.h>

using std::chars_format;

char *digits_shortest(char *text, double value, bool single, bool scientific)
{
    chars_format format = scientific ? chars_format::scientific : chars_format::fixed;
    char *end = text + DIGITS_SIZE;
    return single ? std::to_chars(text, end, static_cast<float>(value), format).ptr
                  : std::to_chars(text, end, value, format).ptr;
}

char *digits_rounded(char *text, double value, int significant, bool scientific)
{
    return digits_printed(text, text + DIGITS_SIZE, value, scientific ? 'e' : 'g',
                          significant - scientific);
}

char *digits_printed(char *text, char *end, double value, char notation, int precision)
{
    chars_format format = notation == 'e'   ? chars_format::scientific
                          : notation == 'f' ? chars_format::fixed
                                            : chars_format::general;
    return std::to_chars(text, end, value, format, precision).ptr;
}

const char *digits_read_double(const char *begin, const char *end, double *value)
{
    return fast_float::from_chars(begin, end, *value).ptr;
}

const char *digits_read_float(const char *begin, const char *end, float *value)
{
    return fast_float::from_chars(begin, end, *value).ptr;
}
