/* Chooses, in a pass or two over millions of points, the few thousand that draw the same picture,
 * and writes them to a figure's script as lines of "x y". Only finite points are drawn. */
#pragma once

#include <math.h>

#include "repl/plot/figure.h"

/* Evenly spaced doubles. With `at` null, they are 0, 1, 2... */
typedef struct Samples {
    const double *at;
    int64_t stride;
} Samples;

typedef struct Series {
    int64_t count;
    Samples x, y;
} Series;

typedef struct Interval {
    double low, high; /* low > high when it is empty */
} Interval;

static inline double sample(Samples samples, int64_t index)
{
    return samples.at ? samples.at[index * samples.stride] : (double)index;
}

static inline bool is_drawn(const Series *series, int64_t index)
{
    return isfinite(sample(series->x, index)) && isfinite(sample(series->y, index));
}

/* Widens `interval` to hold the finite samples. */
Interval interval_cover(Interval interval, Samples samples, int64_t count);

static inline Interval interval_empty(void)
{
    return (Interval){INFINITY, -INFINITY};
}

/* Which of `count` equal parts of the interval holds a value that lies within it. Halves are
 * subtracted, as the whole difference could overflow. */
static inline int interval_part(Interval interval, double value, int count)
{
    double part = (value / 2 - interval.low / 2) / (interval.high / 2 - interval.low / 2) * count;
    return part >= count ? count - 1 : part > 0 ? (int)part : 0;
}

/* Of each run of points in one column of pixels, keeps the ends and the extremes. */
void thin_line(const Figure *figure, const Series *series);

/* Keeps one point for each small square of the picture. */
void thin_cloud(const Figure *figure, const Series *series);
