/* One picture, drawn by gnuplot.
 *
 * Commands and data go to gnuplot as one script, and the picture comes back as bytes that tcalc
 * writes itself. gnuplot, which would run a backquoted title or a file name that starts with '|',
 * so never sees a file name, and sees other text only as octal escapes. */
#pragma once

#include "engine/engine.h"

typedef enum Medium { MEDIUM_TERMINAL, MEDIUM_PNG, MEDIUM_SVG } Medium;

/* Every plotting function's parameters end with these. */
#define FIGURE_PARAMETERS "*, title=None, xlabel=None, ylabel=None, file=None"

typedef struct Figure {
    const Call *call;
    const char *title, *x_label, *y_label, *path; /* each may be null */
    Medium medium;
    int width, height; /* in pixels, or in characters */
    FILE *script;
    long double x_unit, y_unit; /* what coordinates are divided by; see figure_choose_unit() */
} Figure;

/* Reads FIGURE_PARAMETERS, of which the first is argument number `first`. */
bool figure_read(Figure *figure, const Call *call, int first);

/* Starts the script, for the caller to add a plot command and its data. */
bool figure_begin(Figure *figure);

/* gnuplot leaves out, without a word, what lies near the ends of a double's range. So an axis whose
 * values run from `low` to `high` there is given a power of ten as its unit, which its numbers then
 * show. Returns the unit: usually 1. */
long double figure_choose_unit(const Figure *figure, const char *axis, double low, double high);

/* Adds a line of data to the script. */
void figure_add_point(const Figure *figure, double x, double y);

/* Adds a text to the script as a string that means nothing else. */
void figure_quote(const Figure *figure, const char *text);

/* Draws the figure, unless something has failed, and frees it. Returns None. */
Value figure_finish(Figure *figure);

/* The elements as row-major doubles, in pairs if they are complex. Null on failure. */
const double *figure_values(const Figure *figure, Node *x);
