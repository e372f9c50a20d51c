#include "repl/plot/plot.h"

#include <float.h>
#include <inttypes.h>
#include <sys/param.h>

#include "engine/core/memory.h"
#include "repl/plot/thinning.h"

enum { MOST_SERIES = 200, MOST_IN_KEY = 16, MOST_BINS = 10000, MANY_DOTS = 2000 };
enum { STYLE_LINES, STYLE_DOTS };

/* One series for each column of a matrix, or two if it is complex. */
typedef struct Chart {
    Series first; /* the others follow it in memory, a double apart */
    int count;
    bool is_complex, is_matrix;
    const Names *names;
} Chart;

static Series chart_series(const Chart *chart, int index)
{
    Series series = chart->first;
    series.y.at += index;
    return series;
}

static bool read_ordinates(const Figure *figure, Chart *chart, Node *y)
{
    if (y->rank > 2)
        call_fail(figure->call,
                  "needs a vector, or a matrix with a series in each column, not shape %s",
                  SHAPE_TEXT(y));
    int64_t count = (y->rank == 2 ? y->shape[1] : 1) * (node_is_complex(y) ? 2 : 1);
    if (count > MOST_SERIES)
        call_fail(figure->call, "shape %s has too many columns to draw each; try .T, or imshow",
                  SHAPE_TEXT(y));
    Series first = {y->rank ? y->shape[0] : 1, .y = {figure_values(figure, y), count}};
    *chart = (Chart){first, (int)count, node_is_complex(y), y->rank == 2, y->columns};
    return first.y.at;
}

static bool read_abscissas(const Figure *figure, Chart *chart, Node *x, const Node *y)
{
    if (node_is_complex(x))
        call_fail(figure->call, "x must be real when y is given, not %s", dtype_name(x->dtype));
    else if (x->rank > 1 || x->count != chart->first.count)
        call_fail(figure->call,
                  "x must have one value for each row of y, but their shapes are %s and %s",
                  SHAPE_TEXT(x), SHAPE_TEXT(y));
    chart->first.x = (Samples){figure_values(figure, x), 1};
    return chart->first.x.at;
}

static void write_legend(const Figure *figure, const Chart *chart, int index)
{
    if (chart->count == 1 || chart->count > MOST_IN_KEY) {
        fputs(" notitle", figure->script);
        return;
    }
    int column = chart->is_complex ? index / 2 : index;
    const char *part = !chart->is_complex ? "" : index % 2 ? " imag" : " real";
    char text[80];
    if (chart->names && column < chart->names->count && chart->names->at[column])
        snprintf(text, sizeof text, "%.40s%s", chart->names->at[column], part);
    else if (chart->is_matrix)
        snprintf(text, sizeof text, "column %d%s", column, part);
    else
        snprintf(text, sizeof text, "%s", part + 1);
    fputs(" title ", figure->script);
    figure_quote(figure, text);
}

/* The legend stands below the frame, where it can hide no peak. */
static void write_command(const Figure *figure, const Chart *chart, const char *style)
{
    fputs("set key outside bottom center horizontal Left reverse samplen 2\nplot", figure->script);
    for (int index = 0; index < chart->count; index++) {
        fprintf(figure->script, "%s '-' using 1:2 with %s", index ? "," : "", style);
        write_legend(figure, chart, index);
    }
    fputc('\n', figure->script);
}

static bool has_finite_point(const Chart *chart)
{
    for (int index = 0; index < chart->count; index++) {
        Series series = chart_series(chart, index);
        for (int64_t point = 0; point < series.count; point++)
            if (is_drawn(&series, point))
                return true;
    }
    return false;
}

static void choose_units(Figure *figure, const Chart *chart)
{
    int64_t count = chart->first.count;
    Interval across = interval_cover(interval_empty(), chart->first.x, count);
    Interval up = interval_empty();
    for (int index = 0; index < chart->count; index++)
        up = interval_cover(up, chart_series(chart, index).y, count);
    figure->x_unit = figure_choose_unit(figure, "x", across.low, across.high);
    figure->y_unit = figure_choose_unit(figure, "y", up.low, up.high);
}

static const char *style_of(const Figure *figure, const Chart *chart, bool dots)
{
    if (!dots && chart->first.count > 1)
        return "lines";
    if (figure->medium == MEDIUM_TERMINAL)
        return chart->count == 1 ? "points pointtype '*'" : "points";
    return chart->first.count > MANY_DOTS ? "points pointtype 7 pointsize 0.5"
                                          : "points pointtype 7 pointsize 0.8";
}

static Value plot(const Call *call)
{
    bool dots = call->builtin->variant == STYLE_DOTS, has_x = argument_given(call, 1);
    Node *x = argument_tensor(call, 0), *y = has_x ? argument_tensor(call, 1) : x;
    Figure figure;
    Chart chart;
    if (!figure_read(&figure, call, 2) || !read_ordinates(&figure, &chart, y) ||
        (has_x && !read_abscissas(&figure, &chart, x, y)))
        return value_none();

    bool in_plane = dots && !has_x && chart.is_complex;
    if (in_plane) {
        const double *parts = chart.first.y.at;
        chart = (Chart){{y->count, {parts, 2}, {parts + 1, 2}}, 1};
        figure.x_label = figure.x_label ? figure.x_label : "real";
        figure.y_label = figure.y_label ? figure.y_label : "imag";
    }
    if (!has_finite_point(&chart))
        return call_fail(call, "there is no finite point to draw");
    if (!figure_begin(&figure))
        return value_none();
    choose_units(&figure, &chart);
    if (in_plane && figure.medium != MEDIUM_TERMINAL && figure.x_unit == figure.y_unit)
        fputs("set size ratio -1\n", figure.script);
    if (!dots)
        fputs("set autoscale xfix\n", figure.script);
    write_command(&figure, &chart, style_of(&figure, &chart, dots));
    for (int index = 0; index < chart.count && !call->context->failed; index++) {
        Series series = chart_series(&chart, index);
        (dots ? thin_cloud : thin_line)(&figure, &series);
        fputs("e\n", figure.script);
    }
    return figure_finish(&figure);
}

/* Unless the user chose, there are about the root of the count, and integers get whole bins. */
static int choose_bins(const Figure *figure, const Node *x, Interval *range)
{
    const Call *call = figure->call;
    int64_t bins = argument_given(call, 1) ? argument_integer(call, 1) : 0;
    if (argument_given(call, 1) && (bins < 1 || bins > MOST_BINS))
        call_fail(call, "bins must be from 1 to %d, not %" PRId64, MOST_BINS, bins);
    if (range->low == range->high) {
        double margin = fmax(0.5, fabs(range->low) / 16);
        *range =
            (Interval){fmax(range->low - margin, -DBL_MAX), fmin(range->high + margin, DBL_MAX)};
        return (int)MAX(bins, 1);
    }
    if (bins > 0)
        return (int)bins;
    double most = figure->medium == MEDIUM_TERMINAL ? (figure->width - 14) / 3 : 100;
    if (dtype_is_inexact(x->dtype))
        return (int)fmin(ceil(sqrt((double)x->count)), most);
    double values = range->high - range->low + 1, width = ceil(values / most);
    bins = (int64_t)ceil(values / width);
    *range = (Interval){range->low - 0.5, range->low - 0.5 + (double)bins * width};
    return (int)bins;
}

/* As the outline of the bars, which leaves the other part of a complex tensor visible. */
static void write_bins(const Figure *figure, const Series *series, Interval range, int bins)
{
    int64_t *counts = memory_allocate(figure->call->context, (size_t)bins + 1, sizeof *counts);
    if (!counts)
        return;
    for (int64_t index = 0; index < series->count; index++)
        if (isfinite(sample(series->y, index)))
            counts[interval_part(range, sample(series->y, index), bins)]++;
    for (int bin = 0; bin <= bins; bin++) {
        double share = (double)bin / bins, edge = range.low * (1 - share) + range.high * share;
        figure_add_point(figure, edge, bin ? (double)counts[bin - 1] : 0);
        figure_add_point(figure, edge, (double)counts[bin]);
    }
    fputs("e\n", figure->script);
    free(counts);
}

static Value hist(const Call *call)
{
    Node *x = node_flatten(call->graph, argument_tensor(call, 0));
    Figure figure;
    Chart chart;
    if (!figure_read(&figure, call, 2) || !read_ordinates(&figure, &chart, x))
        return value_none();
    Samples all = {chart.first.y.at, 1};
    Interval range = interval_cover(interval_empty(), all, x->count * chart.count);
    if (range.low > range.high)
        return call_fail(call, "there is no finite value to count");
    int bins = choose_bins(&figure, x, &range);
    if (!figure_begin(&figure))
        return value_none();
    figure.x_unit = figure_choose_unit(&figure, "x", range.low, range.high);
    fputs("set yrange [0:*]\nset style fill transparent solid 0.4 border\n", figure.script);
    write_command(&figure, &chart,
                  figure.medium == MEDIUM_TERMINAL ? "lines" : "filledcurves closed");
    for (int index = 0; index < chart.count; index++) {
        Series series = chart_series(&chart, index);
        write_bins(&figure, &series, range, bins);
    }
    return figure_finish(&figure);
}

const Builtin plot_builtins[] = {
    {"plot(x, y=None, " FIGURE_PARAMETERS ")", plot,
     "Draws y against x as a line, or x alone against its indices. A matrix gives a line for each "
     "column, and complex values one for each part.",
     "t = linspace(0, 4*pi, 200); plot(t, exp((1j - 0.2) * t))", .variant = STYLE_LINES},
    {"scatter(x, y=None, " FIGURE_PARAMETERS ")", plot,
     "Draws y against x as dots. Complex values alone are drawn in the complex plane.",
     "scatter(cis(linspace(0, tau, 40)), title=\"the unit circle\")", .variant = STYLE_DOTS},
    {"hist(x, bins=None, " FIGURE_PARAMETERS ")", hist,
     "Draws a histogram of the finite elements, or one for each part of complex ones.",
     "hist(randn(10000))"},
    {"imshow(x, " FIGURE_PARAMETERS ")", plot_image,
     "Draws a matrix as an image, with row 0 at the top. For a complex one, hue shows the phase "
     "and brightness the magnitude.",
     "x = linspace(-1, 1, 200); imshow((x - 1j * x[:, None])^3 - 0.2)"},
    {},
};
