/* Program text, kept so that an error can show where it happened. A Place names its source by
 * number rather than by pointer, as a node may outlive the text that built it. */
#pragma once

#include <stdio.h>

#include "engine/core/context.h"

typedef struct Source {
    struct Source *older, **link; /* `link` is the pointer that leads here */
    uint32_t number, length;
    int first_line;
    const char *name;
    char text[]; /* terminated */
} Source;

/* Starts as zeros. */
typedef struct Sources {
    Source *newest;
    uint32_t last_number;
} Sources;

/* Copies the name and the text, less any byte-order mark. NULL on failure. */
Source *source_add(Context *context, Sources *sources, const char *name, const char *text,
                   size_t length, int first_line);
void source_remove(Source *source);

/* NULL if it has been removed. */
const Source *source_find(const Sources *sources, uint32_t number);

/* "rabi.tc:12:7". Columns count characters. */
void source_write_position(const Source *source, Place place, FILE *output);

/* The line of the place, clipped if long, and under it a line such as "~~^~~" between the escape
 * sequences `highlight` and `normal`. */
void source_write_excerpt(const Source *source, Place place, FILE *output, const char *highlight,
                          const char *normal);

static inline bool utf8_is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

size_t utf8_count(const char *text, size_t length);
