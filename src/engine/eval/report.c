/* An error, as the user sees it. */
#include "engine/eval/interpreter.h"

void trail_add(Engine *engine, Place place, const char *name)
{
    TrailEntry *last = engine->trail_length ? &engine->trail[engine->trail_length - 1] : nullptr;
    if (last && last->place.source == place.source && last->place.caret == place.caret &&
        last->name == name) {
        last->repeats++;
        return;
    }
    if (engine->trail_length == TRAIL_LENGTH)
        engine->trail_omitted += engine->trail[--engine->trail_length].repeats;
    engine->trail[engine->trail_length++] = (TrailEntry){place, name, 1};
}

typedef struct Palette {
    const char *bold, *error, *note, *normal;
} Palette;

/* Writes "file:1:2: LABEL: ", and gives the source if it is known. */
static const SourceText *write_heading(const Engine *engine, FILE *output, const Palette *palette,
                                       Place place, bool is_error)
{
    const SourceText *source = source_text_find(&engine->sources, place.source);
    fputs(palette->bold, output);
    if (source)
        source_text_write_position(source, place, output);
    fprintf(output, "%s: %s%s:%s ", source ? "" : "tcalc",
            is_error ? palette->error : palette->note, is_error ? "error" : "note",
            palette->normal);
    return source;
}

static void write_trail(const Engine *engine, FILE *output, const Palette *palette)
{
    for (int index = 0; index < engine->trail_length; index++) {
        const TrailEntry *entry = &engine->trail[index];
        if (index == TRAIL_LENGTH - 1 && engine->trail_omitted)
            fprintf(output, "  ... %d more call%s\n", engine->trail_omitted,
                    engine->trail_omitted == 1 ? "" : "s");
        const SourceText *source = write_heading(engine, output, palette, entry->place, false);
        if (entry->name)
            fprintf(output, "in %s, called here", entry->name);
        else
            fputs("imported here", output);
        if (entry->repeats > 1)
            fprintf(output, " %d times", entry->repeats);
        fputc('\n', output);
        if (source)
            source_text_write_excerpt(source, entry->place, output, palette->note, palette->normal);
    }
}

void report_write(Engine *engine, FILE *output, bool colour)
{
    const Context *context = &engine->context;
    Palette palette = colour ? (Palette){"\033[1m", "\033[31m", "\033[36m", "\033[0m"}
                             : (Palette){"", "", "", ""};
    const SourceText *source = write_heading(engine, output, &palette, context->error_place, true);
    fprintf(output, "%s\n", context->message);
    if (source)
        source_text_write_excerpt(source, context->error_place, output, palette.error,
                                  palette.normal);
    write_trail(engine, output, &palette);
}
