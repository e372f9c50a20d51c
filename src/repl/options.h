/* The command line, checked and taken apart before anything runs.
 *
 * getopt is not used: an option must match a whole argument, so that -1+2 and -pi are programs. */
#pragma once

#include <string.h>

#include "engine/engine.h"

enum { STATUS_OK, STATUS_ERROR, STATUS_USAGE };

typedef enum ItemKind {
    ITEM_TEXT,   /* program text */
    ITEM_FILE,   /* a script; "-" is standard input */
    ITEM_BEGIN,  /* text to run before a stream */
    ITEM_END,    /* and after it */
    ITEM_VALUE,  /* NAME=VALUE */
    ITEM_STRING, /* --arg NAME TEXT */
} ItemKind;

typedef struct Item {
    ItemKind kind;
    const char *name; /* of a binding */
    const char *text;
} Item;

typedef struct Options {
    Item *items; /* in the order given; strings point into argv */
    int item_count;

    const char *output, *from, *to; /* each may be null */
    bool each;
    int64_t block_rows; /* of --each=N; 0 for single rows */
    int precision;

    Device device;
    Dtype default_dtype;
    int threads;
    size_t memory_limit;
    bool seeded, no_fuse;
    uint64_t seed;

    bool interactive; /* by -i, or for want of a program on a terminal */
    bool quiet, no_init;
} Options;

/* False if there is nothing to run: after --help, --version or a mistake, which it has reported.
 * The exit status is then in *status. Changes argv. Call options_free() either way. */
bool options_parse(Options *options, int argc, char **argv, int *status);
void options_free(Options *options);

static inline bool item_is_program(const Item *item)
{
    return item->kind == ITEM_TEXT || item->kind == ITEM_FILE;
}

static inline bool item_is_input(const Item *item)
{
    return item->kind == ITEM_FILE && !strcmp(item->text, "-");
}

/* The last -e, -f or program operand; null if there is none. */
const Item *options_last_program(const Options *options);
