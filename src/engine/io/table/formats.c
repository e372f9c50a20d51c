/* Text tables: plain, csv and tsv. They are all read alike, and differ in how they are written. */
#include <string.h>

#include "engine/io/sink.h"
#include "engine/io/table/reader.h"
#include "engine/io/text_writer.h"

static bool write_name(Output *output, const char *name, char after)
{
    if (*name && !strpbrk(name, ",;\t \r\n\"#("))
        return output_print(output, "%s%c", name, after);
    output_write(output, "\"", 1);
    for (; *name; name++)
        output_write(output, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    return output_print(output, "\"%c", after);
}

static bool write_plain(Sink *sink, Node *tensor)
{
    TextStyle style = {.separator = " ", .precision = sink->precision};
    return text_write(sink->graph, &sink->output, tensor, &style);
}

static bool append_plain(Sink *sink, Node *rows)
{
    bool parts_matrices = rows->rank > 2 && rows->count && sink->shape.at[0];
    return output_write(&sink->output, "\n", parts_matrices) && write_plain(sink, rows);
}

static bool write_delimited(Sink *sink, Node *tensor)
{
    const char *separator = sink->format->own;
    if (tensor->rank > 2)
        return context_fail(
            sink->graph->context,
            "%s has rows and columns, and cannot hold the shape %s; reshape it, or use npy or json",
            sink->format->name, SHAPE_TEXT(tensor));
    const Names *names = tensor->columns;
    for (int64_t column = 0; names && !sink->has_blocks && column < names->count; column++)
        write_name(&sink->output, names->at[column], column + 1 < names->count ? *separator : '\n');
    TextStyle style = {separator, .vector_is_row = names && names->count > 1,
                       .precision = sink->precision};
    return text_write(sink->graph, &sink->output, tensor, &style);
}

#define READS_TABLES                                                                    \
    .is_text = true, .selects = true, .read = table_read, .read_rows = table_read_rows, \
    .refill = table_refill, .release_state = table_release

const Format plain_format = {"plain", ".txt.dat.text.asc.out.log", READS_TABLES,
                             .write = write_plain, .append = append_plain};
const Format csv_format = {
    "csv", ".csv", READS_TABLES, .own = ",", .write = write_delimited, .append = write_delimited};
const Format tsv_format = {"tsv",
                           ".tsv.tab",
                           READS_TABLES,
                           .own = "\t",
                           .write = write_delimited,
                           .append = write_delimited};
