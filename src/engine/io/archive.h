/* Named tensors in one file, each read when it is asked for. A format embeds an Archive at the
 * start of its own state. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/io/input.h"

typedef struct Archive Archive;

struct Archive {
    Object object;
    char *name; /* of the file */
    Buffer *bytes;
    Names *keys; /* retained */
    Node *(*member)(Graph *graph, Archive *archive, int64_t index);
};

typedef struct Member {
    const char *key;
    Node *tensor;
} Member;

/* A temporary of `size` bytes that holds on to the input's window and has room for `most_keys`.
 * Null on failure. A format that has more to release replaces object.destroy. */
Archive *archive_new(Input *input, size_t size, int64_t most_keys);
void archive_destroy(Object *object);

bool archive_add_key(Context *context, Archive *archive, const char *key, size_t length);
