#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "engine/core/memory.h"
#include "engine/core/path.h"
#include "engine/eval/interpreter.h"

/* A file that is being imported. */
typedef struct Import {
    const struct Import *outer;
    dev_t device;
    ino_t inode;
} Import;

static bool is_under_way(const Import *import)
{
    for (const Import *other = import->outer; other; other = other->outer)
        if (other->device == import->device && other->inode == import->inode)
            return true;
    return false;
}

/* Reading stops after a zero byte, which the lexer refuses, so an endless device does no harm. */
static SourceText *read_source(Engine *engine, const char *path, Import *import)
{
    FILE *file = fopen(path, "re");
    struct stat status;
    char *text = nullptr;
    size_t capacity = 0;
    ssize_t length = file ? getdelim(&text, &capacity, '\0', file) : -1;
    SourceText *source = nullptr;
    if (file && (length >= 0 || (feof(file) && !ferror(file))) &&
        fstat(fileno(file), &status) == 0) {
        *import = (Import){engine->import, status.st_dev, status.st_ino};
        source = source_text_add(&engine->context, &engine->sources, path, length < 0 ? "" : text,
                                 length < 0 ? 0 : length, 1);
    } else {
        context_fail(&engine->context, "cannot import %s: %s", path, strerror(errno));
    }
    free(text);
    if (file)
        fclose(file);
    return source;
}

bool script_import(Engine *engine, const Script *from, const char *name)
{
    Context *context = &engine->context;
    Place place = context->place;
    if (!engine_allows_files(engine))
        return false;
    if (engine->call_depth == MAX_CALLS)
        return context_fail(context, "imports too deep: the limit is %d nested calls", MAX_CALLS);
    Import import;
    char *path = path_beside(from->source->name, name);
    if (!path)
        return context_fail(context, "out of memory");
    SourceText *source = read_source(engine, path, &import);
    free(path);
    if (!source)
        return false;
    if (is_under_way(&import)) { /* as in Python, files may import each other */
        source_text_remove(source);
        return true;
    }

    Script *script = script_compile(engine, source, true, nullptr);
    if (script) {
        engine->import = &import;
        engine->call_depth++;
        script_run(engine, script);
        engine->call_depth--;
        engine->import = import.outer;
        object_release(&script->object);
    }
    if (context->failed)
        trail_add(engine, place, nullptr);
    return !context->failed;
}
