#include "engine/io/format.h"

#include <string.h>

#include "engine/core/memory.h"

static const Format *const formats[] = {
    &plain_format, &csv_format,         &tsv_format, &json_format,  &jsonl_format, &npy_format,
    &npz_format,   &safetensors_format, &mtx_format, &sigmf_format, &cfl_format,
};

const Format *format_at(int index)
{
    if (index < COUNT_OF(formats))
        return formats[index];
    index -= COUNT_OF(formats);
    return index < RAW_FORMAT_COUNT ? &raw_formats[index] : nullptr;
}

const Format *format_named(const char *name)
{
    const Format *format;
    for (int index = 0; (format = format_at(index)); index++)
        if (strcmp(format->name, name) == 0)
            break;
    return format;
}

static size_t first_extension_length(const char *extensions)
{
    return 1 + strcspn(extensions + 1, ".");
}

static bool has_extension(const Format *format, const char *extension)
{
    for (const char *own = format->extensions; *own; own += first_extension_length(own))
        if (first_extension_length(own) == strlen(extension) &&
            strncasecmp(own, extension, strlen(extension)) == 0)
            return true;
    return format->header && strcasecmp(format->header, extension) == 0;
}

const Format *format_of_extension(const char *extension)
{
    const Format *format;
    for (int index = 0; (format = format_at(index)); index++)
        if (has_extension(format, extension))
            break;
    return format;
}

const Format *format_of_content(const char *bytes, size_t size)
{
    /* Backwards, so that a magic number comes before the look of JSON. */
    for (int index = COUNT_OF(formats) - 1; index >= 0; index--)
        if (formats[index]->recognize && formats[index]->recognize(bytes, size))
            return formats[index];
    return nullptr;
}

bool format_fail_unknown(Context *context, const char *what, const char *name)
{
    char names[256], *end = names;
    for (int index = 0; format_at(index); index++)
        end = stpcpy(stpcpy(end, index ? ", " : ""), format_at(index)->name);
    return context_fail(context, "unknown %s '%s'; the formats are %s", what, name, names);
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && dot > path && dot[-1] != '/' && !strchr(dot, '/') ? dot : path + strlen(path);
}

char *format_pair_path(Context *context, const Format *format, const char *path, bool of_header)
{
    if (strcmp(path, "-") == 0) {
        context_fail(context, "%s is a pair of files, and cannot go through a pipe", format->name);
        return nullptr;
    }
    const char *extension = path_extension(path);
    const char *new = of_header ? format->header : format->extensions;
    size_t stem = has_extension(format, extension) ? (size_t)(extension - path) : strlen(path);
    char *result = memory_allocate(context, stem + strlen(new) + 1, 1);
    if (result)
        memcpy(mempcpy(result, path, stem), new, first_extension_length(new));
    return result;
}
