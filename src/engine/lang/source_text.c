#include "engine/lang/source_text.h"

#include <string.h>

#include "engine/core/memory.h"

/* How much of a long line is shown, in bytes. */
enum { EXCERPT_WIDTH = 100 };

SourceText *source_text_add(Context *context, SourceTexts *sources, const char *name,
                            const char *text, size_t length, int first_line)
{
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        length -= 3;
    }
    if (length > INT32_MAX) {
        context_fail(context, "%s is too long for a program: the limit is 2 GiB", name);
        return nullptr;
    }
    size_t name_size = strlen(name) + 1;
    SourceText *source =
        memory_resize(context, nullptr, 1, sizeof *source + length + 1 + name_size);
    if (!source)
        return nullptr;
    *source =
        (SourceText){sources->newest, &sources->newest, ++sources->last_number, length, first_line};
    memcpy(source->text, text, length);
    source->text[length] = '\0';
    /* A CR alone ends a line too, or a first comment would swallow the whole program. */
    for (char *at = source->text; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    source->name = memcpy(source->text + length + 1, name, name_size);
    if (source->older)
        source->older->link = &source->older;
    sources->newest = source;
    return source;
}

void source_text_remove(SourceText *source)
{
    *source->link = source->older;
    if (source->older)
        source->older->link = source->link;
    free(source);
}

const SourceText *source_text_find(const SourceTexts *sources, uint32_t number)
{
    const SourceText *source = sources->newest;
    while (source && source->number != number)
        source = source->older;
    return source;
}

size_t utf8_count(const char *text, size_t length)
{
    size_t count = 0;
    for (size_t index = 0; index < length; index++)
        count += !utf8_is_continuation(text[index]);
    return count;
}

static uint32_t line_start(const SourceText *source, uint32_t offset)
{
    const char *newline = memrchr(source->text, '\n', offset);
    return newline ? newline + 1 - source->text : 0;
}

void source_text_write_position(const SourceText *source, Place place, FILE *output)
{
    long line = source->first_line;
    uint32_t start = line_start(source, place.caret);
    for (uint32_t offset = 0; offset < start; offset++)
        line += source->text[offset] == '\n';
    fprintf(output, "%s:%ld:%zu", source->name, line,
            utf8_count(source->text + start, place.caret - start) + 1);
}

/* Narrows a line to a window around the caret that splits no character. */
static void clip(const char *text, uint32_t caret, uint32_t *from, uint32_t *to)
{
    if (*to - *from <= EXCERPT_WIDTH)
        return;
    if (caret - *from > EXCERPT_WIDTH / 2)
        *from = *to - caret < EXCERPT_WIDTH / 2 ? *to - EXCERPT_WIDTH : caret - EXCERPT_WIDTH / 2;
    *to = *from + EXCERPT_WIDTH;
    while (*from < caret && utf8_is_continuation(text[*from]))
        ++*from;
    while (*to > caret && utf8_is_continuation(text[*to]))
        --*to;
}

void source_text_write_excerpt(const SourceText *source, Place place, FILE *output,
                               const char *highlight, const char *normal)
{
    const char *text = source->text;
    uint32_t start = line_start(source, place.caret);
    uint32_t stop = place.caret + strcspn(text + place.caret, "\r\n");
    while (start < place.caret && (text[start] == ' ' || text[start] == '\t'))
        start++;
    uint32_t from = start, to = stop;
    clip(text, place.caret, &from, &to);

    fputs(from > start ? "  ..." : "  ", output);
    for (uint32_t offset = from; offset < to; offset++)
        fputc((uint8_t)text[offset] < ' ' ? ' ' : text[offset], output);
    fprintf(output, "%s\n%s%s", to < stop ? "..." : "", from > start ? "     " : "  ", highlight);
    for (uint32_t offset = from; offset <= place.caret || (offset < place.end && offset < to);
         offset++)
        if (offset == place.caret)
            fputc('^', output);
        else if (!utf8_is_continuation(text[offset]))
            fputc(offset < place.begin ? ' ' : '~', output);
    fprintf(output, "%s\n", normal);
}
