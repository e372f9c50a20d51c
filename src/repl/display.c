#include "repl/display.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "engine/core/memory.h"
#include "repl/numeral.h"
#include "repl/terminal.h"

enum {
    USUAL_DIGITS = 6,
    SPARE_LINES = 3,    /* the command, the heading and the next prompt */
    FEWEST_LINES = 8,   /* however low the window */
    ELIDED_LINES = 13,  /* of a tensor that does not fit, more would only be clutter */
    LONGEST_NAME = 24,  /* of a table's column */
    NARROWEST_CELL = 3, /* with its gap */
};

static const char ellipsis[] = "...";

/* The first `head` and the last `tail` of `size` positions. */
typedef struct Window {
    int64_t size, head, tail;
} Window;

static Window window_of(int64_t size, int64_t room)
{
    return size <= room ? (Window){size, size, 0} : (Window){size, room - room / 2, room / 2};
}

static int64_t window_count(Window window)
{
    return window.head + window.tail;
}

static int64_t window_position(Window window, int64_t slot)
{
    return slot < window.head ? slot : window.size - window_count(window) + slot;
}

/* Whether positions are left out just after this slot. */
static bool window_skips(Window window, int64_t slot)
{
    return slot == window.head - 1 && window_count(window) < window.size;
}

/* The slot in `wide` of a slot of a narrower window on the same positions. */
static int64_t window_slot(Window wide, Window narrow, int64_t slot)
{
    return slot < narrow.head ? slot : window_count(wide) - window_count(narrow) + slot;
}

typedef struct Display {
    Graph *graph;
    Node *tensor;
    int precision, width, lines, gap;
    Styles styles;

    Window matrices, rows, columns; /* what has been read, which is all that might fit */
    Number *numbers;                /* row-major in those */
    Column *formats;                /* one for each column that was read */
} Display;

static void read_run(Display *display, Node *vector, int64_t start, int64_t count, Number *into)
{
    Graph *graph = display->graph;
    const Tensor *run =
        count ? graph_read(graph, node_slice(graph, vector, 0, start, count, 1)) : nullptr;
    for (int64_t index = 0; run && index < count; index++)
        into[index] =
            number_read(run->dtype, (char *)tensor_data(run) + index * dtype_size(run->dtype));
}

/* Where a matrix stands in the leading dimensions. */
static Dims matrix_index(const Node *tensor, int64_t matrix)
{
    Dims index = {.count = MAX(tensor->rank - 2, 0)};
    for (int dim = index.count - 1; dim >= 0; dim--) {
        index.at[dim] = matrix % tensor->shape[dim];
        matrix /= tensor->shape[dim];
    }
    return index;
}

static bool read_numbers(Display *display)
{
    Graph *graph = display->graph;
    Window columns = display->columns;
    int64_t rows = window_count(display->rows), lines = window_count(display->matrices) * rows;
    display->numbers =
        memory_allocate(graph->context, lines * window_count(columns), sizeof(Number));
    for (int64_t line = 0; line < lines && !graph_failed(graph); line++) {
        Node *vector = display->tensor;
        Dims index = matrix_index(vector, window_position(display->matrices, line / rows));
        if (vector->rank > 1)
            index.at[index.count++] = window_position(display->rows, line % rows);
        for (int dim = 0; dim < index.count; dim++)
            vector = node_select(graph, vector, 0, index.at[dim]);
        Number *into = display->numbers + line * window_count(columns);
        read_run(display, vector, 0, columns.head, into);
        read_run(display, vector, columns.size - columns.tail, columns.tail, into + columns.head);
    }
    return !graph_failed(graph);
}

static Numeral numeral_at(const Display *display, int64_t line, int64_t slot)
{
    Number number = display->numbers[line * window_count(display->columns) + slot];
    return numeral_of(number, display->tensor->dtype, display->precision);
}

static void print_faint(const Display *display, int width, const char *text)
{
    printf("%s%*s%s", display->styles.faint, width, text, display->styles.plain);
}

static void print_type(const Display *display)
{
    const Node *tensor = display->tensor;
    printf("%s%s", display->styles.faint, dtype_name(tensor->dtype));
    if (tensor->rank > 0)
        printf(" %s", SHAPE_TEXT(tensor));
    if (tensor->device != DEVICE_CPU)
        printf(" on %s", device_text(tensor->device).text);
    printf("%s\n", display->styles.plain);
}

static bool fits_one_line(const Display *display)
{
    int64_t count = display->tensor->count, width = 0;
    for (int64_t slot = 0; slot < window_count(display->columns); slot++) {
        Numeral numeral = numeral_at(display, 0, slot);
        Column own = {};
        column_admit(&own, &numeral);
        width += display->gap + column_width(&own);
    }
    return window_count(display->columns) == count && width <= display->width;
}

/* A long vector is wrapped, and each line starts with the index of its first element. */
static void print_wrapped(const Display *display)
{
    Column format = {};
    for (int64_t slot = 0; slot < window_count(display->columns); slot++) {
        Numeral numeral = numeral_at(display, 0, slot);
        column_admit(&format, &numeral);
    }
    int64_t count = display->tensor->count;
    char label[32];
    int label_width = snprintf(label, sizeof label, "[%" PRId64 "]", count - 1);
    int64_t per_line =
        MAX((display->width - label_width) / (display->gap + column_width(&format)), 1);
    int64_t needed = howmany(count, per_line);
    Window lines = window_of(
        needed, needed <= display->lines ? needed : MIN(display->lines, ELIDED_LINES) - 1);

    for (int64_t line = 0; line < window_count(lines); line++) {
        int64_t first = window_position(lines, line) * per_line, end = MIN(first + per_line, count);
        snprintf(label, sizeof label, "[%" PRId64 "]", first);
        print_faint(display, label_width, label);
        int64_t skipped = line < lines.head ? 0 : count - window_count(display->columns);
        for (int64_t index = first; index < end; index++) {
            Numeral numeral = numeral_at(display, 0, index - skipped);
            printf("%*s", display->gap, "");
            numeral_print(&numeral, &format, index + 1 < end);
        }
        putchar('\n');
        if (window_skips(lines, line)) {
            print_faint(display, label_width, ellipsis);
            putchar('\n');
        }
    }
}

static void print_vector(Display *display)
{
    int64_t count = display->tensor->count;
    display->matrices = display->rows = window_of(1, 1);
    display->columns =
        window_of(count, (int64_t)(display->lines + 2) * (display->width / NARROWEST_CELL + 1));
    if (!read_numbers(display))
        return;
    print_type(display);
    if (!fits_one_line(display)) {
        print_wrapped(display);
        return;
    }
    for (int64_t slot = 0; slot < count; slot++) {
        Numeral numeral = numeral_at(display, 0, slot);
        Column own = {};
        column_admit(&own, &numeral);
        printf("%*s", slot ? display->gap : 2, "");
        numeral_print(&numeral, &own, false);
    }
    putchar('\n');
}

static const char *column_name(const Display *display, int64_t slot)
{
    const Names *names = display->tensor->columns;
    int64_t position = window_position(display->columns, slot);
    return names && position < names->count ? names->at[position] : nullptr;
}

static void measure_columns(Display *display)
{
    int64_t lines = window_count(display->matrices) * window_count(display->rows);
    for (int64_t slot = 0; slot < window_count(display->columns); slot++) {
        Column *format = &display->formats[slot];
        for (int64_t line = 0; line < lines; line++) {
            Numeral numeral = numeral_at(display, line, slot);
            column_admit(format, &numeral);
        }
        const char *name = column_name(display, slot);
        if (name)
            format->whole +=
                MAX(terminal_put(nullptr, name, LONGEST_NAME) - column_width(format), 0);
    }
}

/* As many columns as fit, taken from both ends in turn. */
static Window fit_columns(const Display *display)
{
    Window read = display->columns;
    for (int64_t count = window_count(read); count > 1; count--) {
        Window shown = window_of(read.size, count);
        int64_t width = count < read.size ? display->gap + (int)strlen(ellipsis) : 0;
        for (int64_t slot = 0; slot < count; slot++)
            width += display->gap + column_width(&display->formats[window_slot(read, shown, slot)]);
        if (width <= display->width)
            return shown;
    }
    return window_of(read.size, 1);
}

enum { LINE_OF_NAMES = -1, LINE_OF_DOTS = -2 };

static void print_line(const Display *display, Window shown, int64_t line)
{
    for (int64_t index = 0; index < window_count(shown); index++) {
        int64_t slot = window_slot(display->columns, shown, index);
        const Column *format = &display->formats[slot];
        bool more = index + 1 < window_count(shown) || window_skips(shown, index);
        printf("%*s", index ? display->gap : 2, "");
        if (line == LINE_OF_NAMES) {
            const char *name = column_name(display, slot) ? column_name(display, slot) : "";
            printf("%*s%s", column_width(format) - terminal_put(nullptr, name, LONGEST_NAME), "",
                   display->styles.bold);
            terminal_put(stdout, name, LONGEST_NAME);
            fputs(display->styles.plain, stdout);
        } else if (line == LINE_OF_DOTS) {
            print_faint(display, format->whole, ":");
            printf("%*s", more ? column_width(format) - format->whole : 0, "");
        } else {
            Numeral numeral = numeral_at(display, line, slot);
            numeral_print(&numeral, format, more);
        }
        if (window_skips(shown, index))
            print_faint(display, display->gap + (int)strlen(ellipsis), ellipsis);
    }
    putchar('\n');
}

static void print_matrix(const Display *display, Window shown, int64_t matrix)
{
    Dims index = matrix_index(display->tensor, window_position(display->matrices, matrix));
    if (index.count > 0) {
        printf("%s[", display->styles.accent);
        for (int dim = 0; dim < index.count; dim++)
            printf("%" PRId64 ", ", index.at[dim]);
        printf(":, :]%s\n", display->styles.plain);
    }
    if (display->tensor->columns)
        print_line(display, shown, LINE_OF_NAMES);
    for (int64_t row = 0; row < window_count(display->rows); row++) {
        print_line(display, shown, matrix * window_count(display->rows) + row);
        if (window_skips(display->rows, row))
            print_line(display, shown, LINE_OF_DOTS);
    }
}

/* Shares the window's height among matrices, each with its label, and their rows. */
static void choose_rows(Display *display)
{
    const Node *tensor = display->tensor;
    int64_t rows = tensor->shape[tensor->rank - 2], columns = tensor->shape[tensor->rank - 1];
    int64_t matrices = tensor->count / rows / columns, labels = tensor->rank > 2 || tensor->columns;
    int64_t room = display->lines;
    if (matrices * (rows + labels) > room)
        room = MIN(room, ELIDED_LINES) - 1;
    display->matrices = window_of(matrices, MAX(room / (rows + labels), 2));
    room = room / window_count(display->matrices) - labels;
    display->rows = window_of(rows, rows <= room ? rows : MAX(room - (matrices > 1), 2));
    display->columns = window_of(columns, display->width / NARROWEST_CELL + 1);
}

static void print_matrices(Display *display)
{
    choose_rows(display);
    display->formats =
        memory_allocate(display->graph->context, window_count(display->columns), sizeof(Column));
    if (!display->formats || !read_numbers(display))
        return;
    measure_columns(display);
    Window shown = fit_columns(display);
    print_type(display);
    for (int64_t matrix = 0; matrix < window_count(display->matrices); matrix++) {
        print_matrix(display, shown, matrix);
        if (window_skips(display->matrices, matrix))
            printf("%s%s %" PRId64 " more%s\n", display->styles.faint, ellipsis,
                   display->matrices.size - window_count(display->matrices), display->styles.plain);
    }
}

/* A scalar is written as it would be typed. */
static void print_scalar(Number number, Dtype dtype, int precision)
{
    Numeral numeral = numeral_of(number, dtype, precision);
    if (!numeral.imag[0])
        fputs(numeral.real, stdout);
    else if (strcmp(numeral.real, "0") != 0)
        printf("%s%sj", numeral.real, numeral.imag);
    else
        printf("%sj", numeral.imag + (numeral.imag[0] == '+'));
}

static bool display_tensor(Graph *graph, Node *tensor, int precision)
{
    if (!graph_compute(graph, &tensor, 1))
        return false;
    TerminalSize size = terminal_size();
    Display display = {graph,
                       tensor,
                       precision ? precision : USUAL_DIGITS,
                       size.columns - 1,
                       MAX(size.rows - SPARE_LINES, FEWEST_LINES),
                       node_is_complex(tensor) ? 3 : 2,
                       terminal_styles()};
    if (tensor->count == 0) {
        print_type(&display);
    } else if (tensor->rank == 0) {
        Number number = graph_read_number(graph, tensor);
        if (graph_failed(graph))
            return false;
        print_scalar(number, tensor->dtype, precision);
        fputs("  ", stdout);
        print_type(&display);
    } else if (tensor->rank == 1) {
        print_vector(&display);
    } else {
        print_matrices(&display);
    }
    free(display.numbers);
    free(display.formats);
    return !graph_failed(graph);
}

static bool display_item(Engine *engine, Value value, int precision)
{
    if (value.kind == VALUE_TENSOR)
        return display_tensor(engine_graph(engine), value.tensor, precision);
    if (value.kind == VALUE_RECORD)
        return engine_write_plain(engine, stdout, value);
    if (value.kind == VALUE_NUMBER)
        print_scalar(value.number, DTYPE_FLOAT64, precision);
    else if (!engine_write_inline(engine, stdout, value))
        return false;
    putchar('\n');
    return true;
}

static bool holds_tensor(const Tuple *tuple)
{
    for (int64_t index = 0; index < tuple->count; index++) {
        Value item = tuple->items[index];
        if (item.kind == VALUE_TENSOR)
            return true;
        for (int64_t inner = 0; item.kind == VALUE_TUPLE && inner < item.tuple->count; inner++)
            if (item.tuple->items[inner].kind == VALUE_TENSOR)
                return true;
    }
    return false;
}

/* Tuples are opened two deep, as for the ((gradients...), value) of grad_and_value(). */
static bool display_nested(Engine *engine, Value value, int precision, int levels)
{
    if (levels == 0 || value.kind != VALUE_TUPLE || !holds_tensor(value.tuple))
        return display_item(engine, value, precision);
    for (int64_t index = 0; index < value.tuple->count; index++)
        if (context_interrupted(engine_context(engine)) ||
            !display_nested(engine, value.tuple->items[index], precision, levels - 1))
            return false;
    return true;
}

bool display_value(Engine *engine, Value value, int precision)
{
    return display_nested(engine, value, precision, 2);
}
