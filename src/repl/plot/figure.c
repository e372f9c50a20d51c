#include "repl/plot/figure.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/core/memory.h"
#include "repl/terminal.h"

enum { PICTURE_WIDTH = 1000, PICTURE_HEIGHT = 640, LONGEST_LABEL = 400 };

/* Okabe and Ito's, which people with a colour-vision deficiency can tell apart. */
static const char *const line_colours[] = {"0072B2", "D55E00", "009E73", "CC79A7",
                                           "E69F00", "56B4E9", "999999"};

bool figure_read(Figure *figure, const Call *call, int first)
{
    *figure = (Figure){call,
                       argument_string_or_null(call, first),
                       argument_string_or_null(call, first + 1),
                       argument_string_or_null(call, first + 2),
                       argument_string_or_null(call, first + 3),
                       MEDIUM_TERMINAL,
                       PICTURE_WIDTH,
                       PICTURE_HEIGHT,
                       .x_unit = 1,
                       .y_unit = 1};
    if (call->context->failed || !engine_may_use_files(call->engine))
        return false;
    if (!figure->path) {
        TerminalSize size = terminal_size();
        figure->width = MAX(MIN(size.columns - 1, 160), 30);
        figure->height = MAX(MIN(size.rows - 2, 30), 12);
        return true;
    }
    const char *extension = strrchr(figure->path, '.');
    if (extension && !strcasecmp(extension, ".png"))
        figure->medium = MEDIUM_PNG;
    else if (extension && !strcasecmp(extension, ".svg"))
        figure->medium = MEDIUM_SVG;
    else
        call_fail(call, "file must end in .png or .svg, and '%s' does not", figure->path);
    return !call->context->failed;
}

/* What cannot be printed would spoil an SVG file or command a terminal, so it is replaced first. */
void figure_quote(const Figure *figure, const char *text)
{
    fputc('"', figure->script);
    for (int lines = 0; *text && lines < 4; lines++) {
        char line[4 * LONGEST_LABEL], clean[4 * LONGEST_LABEL] = "";
        int length = (int)strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", length, text);
        FILE *sink = fmemopen(clean, sizeof clean - 1, "w");
        if (!sink) {
            call_fail(figure->call, "out of memory");
            break;
        }
        terminal_put(sink, line, figure->medium == MEDIUM_TERMINAL ? figure->width : LONGEST_LABEL);
        fclose(sink);
        fputs(lines ? "\\n" : "", figure->script);
        for (const char *byte = clean; *byte; byte++)
            fprintf(figure->script, "\\%03o", (unsigned char)*byte);
        text += length + (text[length] != '\0');
    }
    fputc('"', figure->script);
}

static void set_label(const Figure *figure, const char *which, const char *text)
{
    if (!text)
        return;
    fprintf(figure->script, "set %s ", which);
    figure_quote(figure, text);
    fputc('\n', figure->script);
}

bool figure_begin(Figure *figure)
{
    if (figure->call->context->failed)
        return false;
    int descriptor = memfd_create("script", MFD_CLOEXEC);
    FILE *script = figure->script = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
    if (!script) {
        call_fail(figure->call, "cannot make a script for gnuplot: %s", strerror(errno));
        close(descriptor);
        return false;
    }
    const char *const terminals[] = {
        [MEDIUM_TERMINAL] =
            terminal_has_colour(STDOUT_FILENO) ? "dumb nofeed ansi" : "dumb nofeed mono",
        [MEDIUM_PNG] = "pngcairo font 'sans,11'",
        [MEDIUM_SVG] = "svg font 'sans,14' background 'white'",
    };
    fprintf(script, "set encoding utf8\nset terminal %s noenhanced size %d,%d\nset tics nomirror\n",
            terminals[figure->medium], figure->width, figure->height);
    if (figure->medium == MEDIUM_TERMINAL) {
        /* Drawn last, the frame would hide the extremes, which often lie on it. */
        fputs("set tics scale 0\nset border back\n", script);
    } else {
        fputs("set tics out\nset grid back linetype 1 linecolor '#e4e4e4'\n", script);
        for (int index = 0; index < COUNT_OF(line_colours); index++)
            fprintf(script, "set linetype %d linecolor '#%s' linewidth 1.5\n", index + 1,
                    line_colours[index]);
        fprintf(script, "set linetype cycle %d\n", COUNT_OF(line_colours));
    }
    set_label(figure, "title", figure->title);
    set_label(figure, "xlabel", figure->x_label);
    set_label(figure, "ylabel", figure->y_label);
    return true;
}

long double figure_choose_unit(const Figure *figure, const char *axis, double low, double high)
{
    double largest = fmax(fabs(low), fabs(high));
    if (low > high || largest == 0 || (largest > 1e-290 && largest < 1e290))
        return 1;
    int exponent = (int)floor(log10(largest));
    fprintf(figure->script, "set format %s '%%ge%+d'\n", axis, exponent);
    return powl(10, exponent);
}

void figure_add_point(const Figure *figure, double x, double y)
{
    fprintf(figure->script, "%s %s\n", number_text(number_float((double)(x / figure->x_unit))).text,
            number_text(number_float((double)(y / figure->y_unit))).text);
}

/* With these as its standard input, output and error. Returns 0 or an errno. */
static int run_gnuplot(const int descriptors[3], int *status)
{
    char *arguments[] = {"gnuplot", "--default-settings", nullptr};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int index = 0; index < 3 && !error; index++)
        error = posix_spawn_file_actions_adddup2(&actions, descriptors[index], index);
    pid_t child = 0;
    if (!error)
        error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, status, 0) < 0 && errno == EINTR)
        if (interrupt_requested)
            kill(child, SIGKILL);
    return error;
}

/* All of a file in memory, terminated. Null on failure. */
static char *read_back(Context *context, int descriptor, size_t *size)
{
    *size = (size_t)MAX(lseek(descriptor, 0, SEEK_END), 0);
    char *bytes = memory_allocate(context, *size + 1, 1);
    if (bytes && pread(descriptor, bytes, *size, 0) != (ssize_t)*size)
        context_fail(context, "cannot read what gnuplot wrote: %s", strerror(errno));
    return bytes;
}

/* gnuplot ends a complaint with 'line N: reason'. */
static void relay_complaint(const Call *call, int descriptor)
{
    size_t size;
    char *text = read_back(call->context, descriptor, &size);
    if (!text)
        return;
    while (size > 0 && strchr(" \n", text[size - 1]))
        text[--size] = '\0';
    const char *last = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    call_fail(call, "gnuplot failed: %s", strstr(last, ": ") ? strstr(last, ": ") + 2 : last);
    free(text);
}

/* A blank line may still hold escape sequences, each of which ends in 'm'. */
static bool is_blank(const char *line, int length)
{
    for (int index = 0; index < length; index++) {
        if (line[index] == '\033')
            index += (int)strcspn(line + index, "m");
        else if (line[index] != ' ')
            return false;
    }
    return true;
}

static void print_without_padding(const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, "\n"), used = length;
        while (used > 0 && text[used - 1] == ' ')
            used--;
        if (!is_blank(text, used))
            printf("%.*s\n", used, text);
        text += length + (text[length] != '\0');
    }
    fputs(terminal_styles().plain, stdout);
}

static void deliver(const Figure *figure, int descriptor)
{
    Context *context = figure->call->context;
    size_t size;
    char *picture = read_back(context, descriptor, &size);
    if (!context->failed && figure->path)
        files_save_bytes(context, figure->path, picture, size);
    else if (!context->failed)
        print_without_padding(picture);
    free(picture);
}

static void draw(const Figure *figure)
{
    const Call *call = figure->call;
    int descriptors[3] = {fileno(figure->script), memfd_create("picture", MFD_CLOEXEC),
                          memfd_create("complaints", MFD_CLOEXEC)};
    int status = 0;
    bool ready = descriptors[1] >= 0 && descriptors[2] >= 0 && !ferror(figure->script) &&
                 fseek(figure->script, 0, SEEK_SET) == 0;
    int error = ready ? run_gnuplot(descriptors, &status) : errno;
    if (error == ENOENT)
        call_fail(call, "needs the program gnuplot; on Debian or Ubuntu, install gnuplot-nox");
    else if (error || !ready)
        call_fail(call, "cannot run gnuplot: %s", strerror(error));
    else if (!context_interrupted(call->context) && status != 0)
        relay_complaint(call, descriptors[2]);
    else if (!call->context->failed)
        deliver(figure, descriptors[1]);
    close(descriptors[1]);
    close(descriptors[2]);
}

Value figure_finish(Figure *figure)
{
    if (!figure->call->context->failed)
        draw(figure);
    if (figure->script)
        fclose(figure->script);
    return value_none();
}

const double *figure_values(const Figure *figure, Node *x)
{
    Graph *graph = figure->call->graph;
    if (!graph_failed(graph) && x->count == 0)
        call_fail(figure->call, "there is nothing to draw in a tensor of shape %s", SHAPE_TEXT(x));
    Dtype dtype = node_is_complex(x) ? DTYPE_COMPLEX128 : DTYPE_FLOAT64;
    const Tensor *tensor =
        graph_failed(graph) ? nullptr : graph_read(graph, node_cast(graph, x, dtype));
    return tensor ? tensor_data(tensor) : nullptr;
}
