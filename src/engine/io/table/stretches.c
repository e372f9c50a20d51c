/* Rows on all threads. Each reads its lines into room of its own, and the gaps are then closed. */
#include "engine/io/table/table.h"

/* Whole lines for one thread. */
typedef struct Stretch {
    const char *begin, *end;
    const char *reached;
    int64_t lines;
    int64_t first, count; /* its cells, counted from the end of the table's */
    bool has_fraction;
} Stretch;

static void read_stretch_quickly(const Table *shared, Stretch *stretch)
{
    const Table table = *shared; /* which stores of cells cannot be thought to change */
    int64_t size = dtype_size(table.cells.stored), count = 0;
    char *first = cells_end(&table.cells) + stretch->first * size;
    const char *text = stretch->begin, *end = stretch->end;
    Traits traits = {};
    for (const char *next; text < end; text = next) {
        if ((next = line_skip(table.dialect, text, end)) > text)
            continue;
        if (!(next = read_row_quickly(&table, text, end, first + count * size, &traits)))
            break;
        count += table.width;
    }
    stretch->reached = text;
    stretch->count = count;
    stretch->has_fraction = traits.has_fraction;
}

/* Cuts the next lines into stretches of about `size` bytes, and counts the lines of each. */
static void cut_stretches(Table *table, Stretch *stretches, int count, size_t size)
{
    const char *text = table->input->next, *end = text + table->whole;
    size = size < table->whole / (size_t)count ? size : table->whole / (size_t)count + 1;
    for (Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        *stretch =
            (Stretch){text, (size_t)(end - text) > size ? line_after(text + size, end) : end};
        text = stretch->end;
    }
#pragma omp parallel for num_threads(count)
    for (int index = 0; index < count; index++)
        stretches[index].lines = lines_count(stretches[index].begin, stretches[index].end);
}

size_t stretches_read(Table *table, int count, size_t size)
{
    Stretch stretches[MOST_STRETCHES];
    cut_stretches(table, stretches, count, size);
    int64_t room = 0;
    for (Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        /* A cell takes a byte at least, which bounds what blank lines can claim. */
        int64_t lines = stretch->lines + (stretch->end == table->input->end);
        int64_t bytes = stretch->end - stretch->begin + 1;
        stretch->first = room;
        room += lines < bytes / table->width + 1 ? lines * table->width : bytes;
    }
    Cells *cells = &table->cells;
    if (!cells_reserve(cells, room))
        return 0;
#pragma omp parallel for num_threads(count)
    for (int index = 0; index < count; index++)
        read_stretch_quickly(table, &stretches[index]);

    const char *base = cells_end(cells);
    int64_t cell_size = dtype_size(cells->stored);
    for (const Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        if (base + stretch->first * cell_size != cells_end(cells))
            memmove(cells_end(cells), base + stretch->first * cell_size,
                    (size_t)(stretch->count * cell_size));
        cells->count += stretch->count;
        cells->has_fraction |= stretch->has_fraction;
        table_advance(table, stretch->reached);
        if (stretch->reached < stretch->end) {
            table->line += lines_count(stretch->begin, stretch->reached);
            return (size_t)(stretch->end - stretch->reached);
        }
        table->line += stretch->lines;
    }
    return 0;
}
