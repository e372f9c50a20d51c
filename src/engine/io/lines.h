/* Input as lines of UTF-8 text. A line ends at LF, CR or both. */
#pragma once

#include "engine/io/input.h"

/* Passes the byte-order mark, if there is one. Fails on what is plainly not UTF-8 text. */
bool text_begin(Input *input);

static inline bool is_line_end(const char *text, const char *end)
{
    return text == end || *text == '\n' || *text == '\r';
}

/* Where the next line begins, or `end`. */
const char *line_after(const char *text, const char *end);

/* How many lines end in the text. */
int64_t lines_count(const char *text, const char *end);

/* Widens the window until a line ends past its first `known` bytes, and returns how many bytes of
 * whole lines it holds. That is `known` at the end of the input, and on failure. */
size_t lines_extend(Input *input, size_t known);
