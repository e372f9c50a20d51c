/* imshow(): a matrix as pixels, in the terminal or through gnuplot. */
#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#include "engine/core/memory.h"
#include "repl/plot/plot.h"
#include "repl/plot/thinning.h"
#include "repl/terminal.h"

typedef struct Colour {
    unsigned char red, green, blue;
} Colour;

/* Points along viridis, whose brightness rises evenly. */
static const Colour ramp[] = {
    {68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}};
static const Colour missing = {160, 160, 160};

typedef struct Image {
    const double *values;
    int64_t rows, columns;
    bool is_complex;

    Interval range;  /* of the finite levels */
    double ordinary; /* the level that is least worth showing */
    int height, width;
    int64_t *shown; /* for each pixel, the element that stands for it */
} Image;

/* A real element, or the magnitude of a complex one. */
static double level(const Image *image, int64_t index)
{
    if (!image->is_complex)
        return image->values[index];
    double real = image->values[2 * index], imag = image->values[2 * index + 1];
    double square = real * real + imag * imag;
    return isnormal(square) ? sqrt(square) : hypot(real, imag);
}

static void survey(Image *image)
{
    int64_t count = image->rows * image->columns;
    double mean = 0, weight = 1 / (double)count;
    Interval range = interval_empty();
    for (int64_t index = 0; index < count; index++) {
        double value = level(image, index);
        if (isfinite(value)) {
            range = (Interval){MIN(range.low, value), MAX(range.high, value)};
            mean += value * weight;
        }
    }
    image->range = (Interval){image->is_complex && range.high >= 0 ? 0 : range.low, range.high};
    image->ordinary = image->is_complex ? 0 : mean;
}

/* Of the elements under a pixel, the one that stands out most, so that no peak is lost. */
static int64_t choose_element(const Image *image, int row, int column)
{
    int64_t top = row * image->rows / image->height, left = column * image->columns / image->width;
    int64_t bottom = MAX((row + 1) * image->rows / image->height, top + 1);
    int64_t right = MAX((column + 1) * image->columns / image->width, left + 1);
    int64_t best = top * image->columns + left;
    double farthest = -1;
    for (int64_t start = top * image->columns; start < bottom * image->columns;
         start += image->columns) {
        for (int64_t index = start + left; index < start + right; index++) {
            double distance = fabs(level(image, index) - image->ordinary);
            if (distance > farthest) {
                farthest = distance;
                best = index;
            }
        }
    }
    return best;
}

static bool resample(Context *context, Image *image, int height, int width)
{
    image->height = height;
    image->width = width;
    image->shown = memory_allocate(context, (size_t)height * width, sizeof(int64_t));
    for (int row = 0; image->shown && row < height && !context_interrupted(context); row++)
        for (int column = 0; column < width; column++)
            image->shown[row * width + column] = choose_element(image, row, column);
    return !context->failed;
}

/* From 0 to 1, or nan. */
static double brightness(const Image *image, int pixel)
{
    enum { STEPS = 1 << 16 };
    double value = level(image, image->shown[pixel]);
    if (isnan(value) || isinf(value))
        return isnan(value) ? value : value > 0;
    double share = interval_part(image->range, value, STEPS) / (STEPS - 1.0);
    return image->is_complex ? sqrt(share) : share; /* or most phases would be too dark to see */
}

/* `lag` is how far round the six sectors of the colour wheel this channel is darkest. */
static unsigned char hue_channel(double phase, double lag, double value)
{
    double sector = fmod(lag + 6 + phase * 3 / M_PI, 6);
    return (unsigned char)lround(255 * value * (1 - fmax(0, fmin(1, fmin(sector, 4 - sector)))));
}

static unsigned char blend(unsigned char from, unsigned char to, double share)
{
    return (unsigned char)lround(from + (to - from) * share);
}

static Colour colour_of(const Image *image, int pixel)
{
    double value = brightness(image, pixel);
    if (isnan(value))
        return missing;
    if (image->is_complex) {
        const double *parts = image->values + 2 * image->shown[pixel];
        double phase = atan2(parts[1], parts[0]);
        return (Colour){hue_channel(phase, 5, value), hue_channel(phase, 3, value),
                        hue_channel(phase, 1, value)};
    }
    double place = value * (COUNT_OF(ramp) - 1);
    int stop = MIN((int)place, COUNT_OF(ramp) - 2);
    Colour from = ramp[stop], to = ramp[stop + 1];
    return (Colour){blend(from.red, to.red, place - stop),
                    blend(from.green, to.green, place - stop),
                    blend(from.blue, to.blue, place - stop)};
}

static void print_line(const char *label, const char *text, int width)
{
    if (!text)
        return;
    fputs(label, stdout);
    terminal_put(stdout, text, width);
    putchar('\n');
}

/* Two pixels to a character: the upper half block is drawn over the lower one's colour. */
static void print_pixels(const Image *image)
{
    static const char shades[] = " .:-=+*#%@";
    bool has_colour = terminal_has_colour(STDOUT_FILENO);
    for (int row = 0; row < image->height; row += 2) {
        for (int pixel = row * image->width; pixel < (row + 1) * image->width; pixel++) {
            if (has_colour) {
                Colour upper = colour_of(image, pixel);
                Colour lower = colour_of(image, pixel + image->width);
                printf("\033[38;2;%d;%d;%d;48;2;%d;%d;%dm\u2580", upper.red, upper.green,
                       upper.blue, lower.red, lower.green, lower.blue);
                continue;
            }
            double value = fmax(brightness(image, pixel), brightness(image, pixel + image->width));
            putchar(isnan(value) ? '?' : shades[lround(value * (sizeof shades - 2))]);
        }
        puts(terminal_styles().plain);
    }
}

/* gnuplot's text terminal fills an image with one letter, so this is drawn directly. */
static void print_image(const Figure *figure, Image *image)
{
    int room = 2 * (figure->height - 1 - !!figure->title);
    double scale =
        fmin((double)figure->width / (double)image->columns, (double)room / (double)image->rows);
    scale = scale >= 2 ? 2 * fmin(floor(scale / 2), 2) : scale;
    int height = (int)MAX((double)image->rows * scale / 2, MIN(image->rows, 4)) * 2;
    int width = (int)MAX((double)image->columns * scale, MIN(image->columns, 8));
    if (!resample(figure->call->context, image, height, width))
        return;
    print_line("", figure->title, figure->width);
    print_pixels(image);
    Styles styles = terminal_styles();
    printf("%s%" PRId64 " by %" PRId64 ", %s from %g to %g%s%s\n", styles.faint, image->rows,
           image->columns, image->is_complex ? "magnitudes" : "values", image->range.low,
           image->range.high, image->is_complex && *styles.faint ? "; red is phase 0" : "",
           styles.plain);
    print_line("across: ", figure->x_label, figure->width);
    print_line("down: ", figure->y_label, figure->width);
}

/* The pixels come with their colours; the palette only serves the scale beside them. */
static void write_scale(const Figure *figure, const Image *image)
{
    FILE *script = figure->script;
    if (image->is_complex) {
        fprintf(script,
                "set palette defined (0 'cyan', 1 'blue', 2 'magenta', 3 'red', 4 'yellow', 5 "
                "'green', 6 'cyan')\n"
                "set cbrange [-pi:pi]\nset cbtics ('-\u03c0' -pi, '0' 0, '\u03c0' pi)\n"
                "set cblabel 'phase; full brightness is magnitude %g'\n",
                image->range.high);
        return;
    }
    fputs("set palette defined (", script);
    for (int stop = 0; stop < COUNT_OF(ramp); stop++)
        fprintf(script, "%s%d '#%02x%02x%02x'", stop ? ", " : "", stop, ramp[stop].red,
                ramp[stop].green, ramp[stop].blue);
    fputs(")\n", script);
    long double unit = figure_choose_unit(figure, "cb", image->range.low, image->range.high);
    double low = (double)(image->range.low / unit), high = (double)(image->range.high / unit);
    fprintf(script, "set cbrange [%.17g:%.17g]\n", low,
            high > low ? high : low + fmax(1, fabs(low)));
}

/* Fewer pixels than the frame has, or gnuplot would drop some. */
static void write_image(Figure *figure, Image *image)
{
    double rows = (double)image->rows, columns = (double)image->columns;
    double x_scale = fmin(0.7 * figure->width / columns, 1);
    double y_scale = fmin(0.7 * figure->height / rows, 1);
    bool has_square_pixels = rows <= 4 * columns && columns <= 4 * rows;
    if (has_square_pixels)
        x_scale = y_scale = fmin(x_scale, y_scale);
    int height = (int)fmax(rows * y_scale, 2), width = (int)fmax(columns * x_scale, 2);
    if (!resample(figure->call->context, image, height, width) || !figure_begin(figure))
        return;
    FILE *script = figure->script;
    double across = columns / width, down = rows / height;
    write_scale(figure, image);
    fprintf(script, "unset grid\nset xrange [-0.5:%.17g]\nset yrange [%.17g:-0.5]\n", columns - 0.5,
            rows - 0.5);
    fputs(has_square_pixels ? "set size ratio -1\n" : "", script);
    fputs(columns <= 12 ? "set xtics 1\n" : "", script);
    fputs(rows <= 12 ? "set ytics 1\n" : "", script);
    fprintf(script,
            "plot '-' binary array=(%d,%d) dx=%.17g dy=%.17g origin=(%.17g,%.17g) "
            "format='%%uchar' with rgbimage notitle, NaN with lines palette notitle\n",
            width, height, across, down, across / 2 - 0.5, down / 2 - 0.5);
    for (int pixel = 0; pixel < height * width; pixel++) {
        Colour colour = colour_of(image, pixel);
        fwrite(&colour, sizeof colour, 1, script);
    }
}

Value plot_image(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Figure figure;
    if (!figure_read(&figure, call, 1))
        return value_none();
    if (x->rank != 2)
        return call_fail(call, "needs a matrix, not shape %s", SHAPE_TEXT(x));
    Image image = {figure_values(&figure, x), x->shape[0], x->shape[1], node_is_complex(x)};
    if (!image.values)
        return value_none();
    survey(&image);
    if (image.range.low > image.range.high)
        return call_fail(call, "there is no finite value to draw");
    if (figure.medium == MEDIUM_TERMINAL) {
        print_image(&figure, &image);
    } else {
        write_image(&figure, &image);
        figure_finish(&figure);
    }
    free(image.shown);
    return value_none();
}
