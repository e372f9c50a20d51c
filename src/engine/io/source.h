/* Reading a file in whatever format it has: whole, or a block of rows at a time. */
#pragma once

#include "engine/io/format.h"
#include "engine/io/input.h"

typedef enum HeaderRow { HEADER_IF_ANY, HEADER_PRESENT, HEADER_ABSENT } HeaderRow;

/* The options of load(). */
typedef struct ReadOptions {
    const char *format; /* Null goes by the extension and the content */
    Dtype dtype;
    int64_t offset; /* to skip: lines of a table, bytes of raw samples, else rows */
    int64_t count;  /* rows to read; -1 for all */
    char separator; /* of a table; 0 finds it */
    HeaderRow header;
    int least_rank;
    bool streaming; /* source_next() will be called, not source_read() */
} ReadOptions;

static inline ReadOptions read_options(const char *format)
{
    return (ReadOptions){format, DTYPE_NONE, .count = -1};
}

struct Source {
    Graph *graph;
    ReadOptions options;
    const Format *format;
    Input input;
    Input header;                  /* of a pair of files; source_open_data() opens `input` */
    char *data_path, *header_path; /* of a pair */
    void *state;                   /* the format's own, from malloc */
    Node *whole; /* retained: all the rows of a file that cannot be read in blocks */
    int64_t rows_given;
};

/* A source must be closed even if opening it failed. */
bool source_open(Source *source, Graph *graph, const char *path, const ReadOptions *options);
bool source_of_buffer(Source *source, Graph *graph, Buffer *bytes, const ReadOptions *options);
void source_close(Source *source);

/* For a pair: opens the data, under another `name` in the same folder if that is not null. */
bool source_open_data(Source *source, const char *name);

/* All of a file that is not an archive, with the options applied, on the default device. */
Node *source_read(Source *source);

/* Applies the options to a tensor that was read without them. */
Node *source_apply_options(Graph *graph, Node *tensor, const ReadOptions *options);

/* The next `rows` rows, or SINGLE_ROW. Null at the end and on failure. */
Node *source_next(Source *source, int64_t rows);

/* Reads the next row over `row`, the last SINGLE_ROW, which nothing else may still need. That saves
 * making a tensor for each. False where it is not that simple: source_next() must then be called,
 * and `row` holds nothing of use unless the input has ended. */
bool source_refill(Source *source, Node *row);

/* For a format that turns out to have no choice but to read everything: answers this and all later
 * calls of source_next() from `whole`. */
Node *source_next_from(Source *source, Node *whole, int64_t rows);
