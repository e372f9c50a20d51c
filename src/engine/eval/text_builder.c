#include "engine/eval/text_builder.h"

static void pass_on(TextBuilder *text, const char *bytes, size_t size)
{
    if (text->file) {
        fwrite(bytes, 1, size, text->file);
        return;
    }
    Context *context = text->context;
    size_t length = text->earlier_length + size;
    if (!context->failed && !text->earlier)
        text->earlier = buffer_allocate(context, length);
    else if (!context->failed && length > text->earlier->size)
        buffer_resize(context, &text->earlier, length + length / 2);
    if (context->failed)
        return;
    memcpy(text->earlier->data + text->earlier_length, bytes, size);
    text->earlier_length = length;
}

void text_flush(TextBuilder *text)
{
    pass_on(text, text->recent, text->length);
    text->length = 0;
}

void text_add(TextBuilder *text, const char *bytes, size_t size)
{
    if (size <= RECENT_TEXT) {
        text_advance(text, mempcpy(text_room(text, size), bytes, size));
        return;
    }
    text_flush(text);
    pass_on(text, bytes, size);
}

Value text_finish(TextBuilder *text)
{
    if (!text->earlier)
        return value_string(text->context, text->recent, text->length);
    text_flush(text);
    Value string = value_string(text->context, text->earlier->data, text->earlier_length);
    buffer_release(text->earlier);
    return string;
}
