/* A file format is one row of functions, beside its code. Whatever the formats share (finding
 * the format, opening, the options of load(), cutting into blocks and joining them) is done once,
 * in source.c and sink.c. */
#pragma once

#include "engine/io/archive.h"

typedef struct Source Source;
typedef struct Sink Sink;

/* As a number of rows to read: one, without a dimension that counts them. */
enum { SINGLE_ROW = 0 };

typedef struct Format {
    const char *name;
    const char *extensions; /* each begins with a dot, as in ".txt.dat" */
    const char *header;     /* for a pair of files: the extension of the one that is not the data */

    /* Whether a file that begins so is of this format. */
    bool (*recognize)(const char *bytes, size_t size);

    bool is_text;
    bool is_raw;     /* any bytes are valid, so a magic number means nothing */
    bool selects;    /* read() sees to offset= and count= itself */
    const void *own; /* tells apart the rows that share functions */

    /* A format has one of these two. */
    Node *(*read)(Source *source);
    Archive *(*read_archive)(Source *source);

    /* Optional: the next `rows` rows or those that are left, without reading further than it must.
     * null at the end and on failure. */
    Node *(*read_rows)(Source *source, int64_t rows);

    /* Optional: see source_refill(). */
    bool (*refill)(Source *source, double *row);
    void (*release_state)(void *state); /* of source->state, if free() is not enough */

    /* And one of these two. */
    bool (*write)(Sink *sink, Node *tensor);
    bool (*write_archive)(Sink *sink, const Member *members, int64_t count);

    /* Optional: writes the next block of rows; sink->has_blocks tells whether it is a later one. */
    bool (*append)(Sink *sink, Node *rows);

    /* Optional: brings the header up to date with what has been appended. */
    bool (*settle)(Sink *sink);
} Format;

extern const Format plain_format, csv_format, tsv_format, json_format, jsonl_format, npy_format,
    npz_format, safetensors_format, mtx_format, sigmf_format, cfl_format;

enum { RAW_FORMAT_COUNT = 8 };
extern const Format raw_formats[RAW_FORMAT_COUNT];

/* These return null, with no error, if there is none. */
const Format *format_at(int index);
const Format *format_named(const char *name);
const Format *format_of_extension(const char *extension);
const Format *format_of_content(const char *bytes, size_t size);

/* Fails with a list of the names. */
bool format_fail_unknown(Context *context, const char *what, const char *name);

/* From the last dot of a path's last part, or its empty end. */
const char *path_extension(const char *path);

/* The path of the header or the data of a pair, given either or their common stem. From malloc. */
char *format_pair_path(Context *context, const Format *format, const char *path, bool of_header);
