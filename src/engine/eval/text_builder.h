/* Text that is put together from many small pieces, each of which would cost a stdio stream more
 * than its formatting does. It ends either in a file, in few writes, or as a string. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "engine/eval/value.h"

enum { RECENT_TEXT = 512 };

typedef struct TextBuilder {
    Context *context;
    FILE *file;      /* where the text goes; or null, and then */
    Buffer *earlier; /* what `recent` had no more room for */
    size_t earlier_length, length;
    char recent[RECENT_TEXT];
} TextBuilder;

static inline void text_start(TextBuilder *text, Context *context, FILE *file)
{
    text->context = context;
    text->file = file;
    text->earlier = nullptr;
    text->earlier_length = text->length = 0;
}

/* Empties `recent`. This is how text for a file ends. */
void text_flush(TextBuilder *text);

/* How text with no file ends. None if the context has failed. */
Value text_finish(TextBuilder *text);

/* Where to write up to `size` bytes, at most RECENT_TEXT; text_advance() then says how far. */
static inline char *text_room(TextBuilder *text, size_t size)
{
    if (text->length + size > RECENT_TEXT)
        text_flush(text);
    return text->recent + text->length;
}

static inline void text_advance(TextBuilder *text, const char *end)
{
    text->length = (size_t)(end - text->recent);
}

static inline void text_add_character(TextBuilder *text, char character)
{
    *text_room(text, 1) = character;
    text->length++;
}

/* For the few characters of a separator or a sign. */
static inline void text_add_short(TextBuilder *text, const char *string)
{
    while (*string)
        text_add_character(text, *string++);
}

void text_add(TextBuilder *text, const char *bytes, size_t size);
