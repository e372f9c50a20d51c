/* BART's pair of files: sizes in NAME.hdr, and column-major complex64 in NAME.cfl. */
#include "engine/io/elements.h"
#include "engine/io/sink.h"
#include "engine/io/source.h"
#include "engine/io/table/cell.h"

static const char keyword[] = "# Dimensions";

/* The header is sections, each a line that begins with "#" and the lines after it. */
static bool read_sizes(Input *header, Dims *shape)
{
    const char *start = header->next, *end = header->end, *text = start;
    while (text < end &&
           ((size_t)(end - text) < strlen(keyword) || memcmp(text, keyword, strlen(keyword)) != 0))
        text = line_after(text, end);
    const char *line = text = line_after(text, end);
    if (text == end)
        return input_fail(header, "there are no sizes under a line \"%s\"", keyword);
    Cell cell;
    shape->count = 0;
    do {
        text = cell_read((Dialect){' '}, text, end, &cell);
        if (!number_is_exact(cell.number) || cell.number.integer < 0 ||
            cell.number.integer > INT64_MAX)
            return input_fail_at(header, lines_count(start, line) + 1, cell.begin - line + 1,
                                 "'%s' is not a size", excerpt(cell.begin, cell.end).text);
        if (!dims_append(header->context, shape, (int64_t)cell.number.integer))
            return false;
    } while (!cell.ends_row);
    /* BART pads every shape with ones. */
    while (shape->count > 1 && shape->at[shape->count - 1] == 1)
        shape->count--;
    return true;
}

static Node *read_file(Source *source)
{
    Dims shape;
    if (!input_need_all(&source->header) || !read_sizes(&source->header, &shape) ||
        !source_open_data(source, nullptr))
        return node_poison;
    Encoding encoding = {DTYPE_COMPLEX64, .column_major = true};
    Node *tensor = elements_read(source->graph, &source->input, encoding, &shape);
    if (input_need(&source->input, 1))
        input_fail(&source->input, "there is more data than its header says");
    return tensor;
}

static bool write_file(Sink *sink, Node *tensor)
{
    Dims backwards = {tensor->rank};
    output_print(&sink->header, "%s\n%s", keyword, tensor->rank ? "" : "1\n");
    for (int dim = 0; dim < tensor->rank; dim++) {
        output_print(&sink->header, "%lld%c", (long long)tensor->shape[dim],
                     dim + 1 < tensor->rank ? ' ' : '\n');
        backwards.at[dim] = tensor->rank - 1 - dim;
    }
    return elements_write(
        sink->graph, &sink->output,
        node_cast(sink->graph, node_permute(sink->graph, tensor, &backwards), DTYPE_COMPLEX64));
}

const Format cfl_format = {"cfl", ".cfl", ".hdr", .read = read_file, .write = write_file};
