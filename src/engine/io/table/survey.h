/* Working out, from its first lines, how a text table is laid out.
 *
 * The lines are read once for each separator that might be meant. Each reading has an anchor: the
 * first line that holds a number and cannot be a title, or failing that the last line that holds
 * one. The first separator that splits its anchor cleanly wins, the anchor gives the width, and the
 * lines above it are titles, a header or rows. Whatever does not fit is left for the reader of rows
 * to report, so a wrong choice here ends in an error and not in wrong values. */
#pragma once

#include "engine/io/source.h"
#include "engine/io/table/cell.h"

typedef struct Survey {
    Dialect dialect;
    int64_t width; /* 0 if there is no table */
    bool has_header;
    int64_t line; /* the number of the first line */
} Survey;

/* Leaves the input at the table's first line. Of a stream, waits for no more lines than it must. */
bool table_survey(Source *source, Survey *survey);
