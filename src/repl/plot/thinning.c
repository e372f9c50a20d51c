#include "repl/plot/thinning.h"

#include "engine/core/memory.h"

enum {
    RUNS_PER_PIXEL = 20, /* a curve that turns back and forth is drawn exactly up to here */
    DOT_SPACING = 3,     /* pixels; a dot is wider */
    POLL_MASK = (1 << 20) - 1,
};

Interval interval_cover(Interval interval, Samples samples, int64_t count)
{
    for (int64_t index = 0; index < count; index++) {
        double value = sample(samples, index);
        if (isfinite(value)) {
            interval.low = value < interval.low ? value : interval.low;
            interval.high = value > interval.high ? value : interval.high;
        }
    }
    return interval;
}

static void write_point(const Figure *figure, const Series *series, int64_t index)
{
    figure_add_point(figure, sample(series->x, index), sample(series->y, index));
}

enum { FIRST, LAST, LEFT, RIGHT, BOTTOM, TOP, MARKS };

typedef struct Run {
    int64_t length;
    int64_t marks[MARKS]; /* indices of points */
} Run;

static void run_extend(Run *run, const Series *series, int64_t index)
{
    int64_t *marks = run->marks;
    if (run->length++ == 0)
        for (int mark = 0; mark < MARKS; mark++)
            marks[mark] = index;
    double x = sample(series->x, index), y = sample(series->y, index);
    marks[LAST] = index;
    if (x < sample(series->x, marks[LEFT]))
        marks[LEFT] = index;
    if (x > sample(series->x, marks[RIGHT]))
        marks[RIGHT] = index;
    if (y < sample(series->y, marks[BOTTOM]))
        marks[BOTTOM] = index;
    if (y > sample(series->y, marks[TOP]))
        marks[TOP] = index;
}

/* Writes the marked points once each, in their order, and empties the run. */
static void run_write(Run *run, const Figure *figure, const Series *series)
{
    for (int64_t index = run->marks[FIRST]; run->length > 0;) {
        write_point(figure, series, index);
        int64_t next = run->marks[LAST];
        for (int mark = 0; mark < MARKS; mark++)
            if (run->marks[mark] > index && run->marks[mark] < next)
                next = run->marks[mark];
        if (next == index)
            run->length = 0;
        index = next;
    }
}

/* How often the line moves to another column or breaks off. */
static int64_t count_runs(const Series *series, Interval across, int columns)
{
    int64_t runs = 0;
    int column = -1;
    for (int64_t index = 0; index < series->count; index++) {
        int next =
            is_drawn(series, index) ? interval_part(across, sample(series->x, index), columns) : -1;
        runs += next != column;
        column = next;
    }
    return runs;
}

void thin_line(const Figure *figure, const Series *series)
{
    Interval across = interval_cover(interval_empty(), series->x, series->count);
    int columns = 2 * figure->width, column = -1;
    int64_t most_runs = (int64_t)RUNS_PER_PIXEL * figure->width;
    bool is_tangled = series->count > most_runs && count_runs(series, across, columns) > most_runs;
    int64_t shortest = is_tangled ? series->count / most_runs * MARKS : 1;
    Run run = {};
    bool is_broken = false;
    for (int64_t index = 0; index < series->count; index++) {
        if (!(index & POLL_MASK) && context_interrupted(figure->call->context))
            return;
        if (!is_drawn(series, index)) {
            is_broken = true;
            continue;
        }
        int next = interval_part(across, sample(series->x, index), columns);
        if ((next != column || is_broken) && run.length >= shortest) {
            run_write(&run, figure, series);
            fputs(is_broken ? "\n" : "", figure->script);
        }
        run_extend(&run, series, index);
        column = next;
        is_broken = false;
    }
    run_write(&run, figure, series);
}

void thin_cloud(const Figure *figure, const Series *series)
{
    Interval across = interval_cover(interval_empty(), series->x, series->count);
    Interval up = interval_cover(interval_empty(), series->y, series->count);
    bool is_text = figure->medium == MEDIUM_TERMINAL;
    int columns = is_text ? 3 * figure->width : figure->width / DOT_SPACING;
    int rows = is_text ? 3 * figure->height : figure->height / DOT_SPACING;
    bool *taken = memory_allocate(figure->call->context, (size_t)columns * rows, sizeof(bool));
    for (int64_t index = 0; taken && index < series->count; index++) {
        if (!(index & POLL_MASK) && context_interrupted(figure->call->context))
            break;
        if (!is_drawn(series, index))
            continue;
        bool *square = &taken[interval_part(up, sample(series->y, index), rows) * columns +
                              interval_part(across, sample(series->x, index), columns)];
        if (!*square)
            write_point(figure, series, index);
        *square = true;
    }
    free(taken);
}
