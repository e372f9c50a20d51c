/* Jansson, opened on first use, for the JSON that describes a tensor. */
#pragma once

#include <jansson.h>

#include "engine/core/library.h"
#include "engine/io/input.h"

/* clang-format off */
#define JANSSON_FUNCTIONS(X) \
    X(json_loadb) X(json_dumps) X(json_delete) X(json_pack) X(json_unpack_ex) X(json_object) \
    X(json_object_size) X(json_object_set_new) X(json_object_iter) X(json_object_iter_next) \
    X(json_object_iter_key) X(json_object_iter_value) X(json_array) X(json_array_size) \
    X(json_array_get) X(json_array_append_new) X(json_integer) X(json_integer_value)
/* clang-format on */

typedef struct Jansson {
    JANSSON_FUNCTIONS(LIBRARY_FIELD)
} Jansson;

extern Jansson jansson;

bool jansson_open(Context *context);

/* Parses the next `size` bytes, which must be in the window, as an object. Null on failure; release
 * it with jansson.json_delete(). */
json_t *jansson_read(Input *input, size_t size);
