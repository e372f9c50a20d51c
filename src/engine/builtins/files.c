#include "engine/builtins/files.h"

#include "engine/builtins/families.h"
#include "engine/io/text_writer.h"

bool files_write_plain(Graph *graph, FILE *output, Node *tensor, int precision)
{
    TextStyle style = {.separator = " ", .precision = precision};
    return text_write(graph, output, "the output", tensor, &style);
}

const Builtin file_builtins[] = {{0}};
