/* Program text, kept so that an error can show where it happened. A Place names its source by
 * number rather than by pointer, as a node may outlive the text that built it. */
#pragma once

#include <stdio.h>

#include "engine/core/context.h"

typedef struct SourceText {
    struct SourceText *older, **link; /* `link` is the pointer that leads here */
    uint32_t number, length;
    int first_line;
    const char *name;
    char text[]; /* terminated */
} SourceText;

/* Starts as zeros. */
typedef struct SourceTexts {
    SourceText *newest;
    uint32_t last_number;
} SourceTexts;

/* Copies the name and the text, less any byte-order mark. Null on failure. */
SourceText *source_text_add(Context *context, SourceTexts *sources, const char *name,
                            const char *text, size_t length, int first_line);
void source_text_remove(SourceText *source);

/* Null if it has been removed. */
const SourceText *source_text_find(const SourceTexts *sources, uint32_t number);

/* "rabi.tc:12:7". Columns count characters. */
void source_text_write_position(const SourceText *source, Place place, FILE *output);

/* The line of the place, clipped if long, and under it a line such as "~~^~~" between the escape
 * sequences `highlight` and `normal`. */
void source_text_write_excerpt(const SourceText *source, Place place, FILE *output,
                               const char *highlight, const char *normal);

static inline bool utf8_is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

size_t utf8_count(const char *text, size_t length);
