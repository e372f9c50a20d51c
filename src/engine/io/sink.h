/* Writing a file in any format: one tensor, several with names, or rows block by block. */
#pragma once

#include "engine/io/format.h"
#include "engine/io/output.h"

struct Sink {
    Graph *graph;
    const Format *format;
    int precision;
    Output output;
    Output header;                 /* of a pair of files */
    char *data_path, *header_path; /* of a pair */
    bool is_blank;                 /* nothing has been written yet */

    /* Of the blocks that are being joined. */
    bool has_blocks;
    Dtype dtype;
    Dims shape;           /* of all so far */
    int64_t header_place; /* where a header that settle() must write again begins, or -1 */
    Output spool;         /* keeps the elements, if the format must know them all beforehand */
};

/* `format` may be null, to go by the extension. A sink must be closed even if opening it failed. */
bool sink_open(Sink *sink, Graph *graph, const char *path, const char *format, int precision);

/* Use one of these two, or else the third. */
bool sink_write(Sink *sink, Node *tensor);
bool sink_write_members(Sink *sink, const Member *members, int64_t count);

/* Adds `rows`, which has at least one dimension, along the first. */
bool sink_append(Sink *sink, Node *rows);

bool sink_flush(Sink *sink);

/* Puts the file in place, unless the context has failed. */
bool sink_close(Sink *sink);
