/* Prints the table of built-in functions as JSON, for the manual and for the sweeps in tests/. */
#include <jansson.h>
#include <string.h>

#include "engine/cpu/cpu.h"
#include "repl/session.h"

static json_t *categories(Takes takes)
{
    static const char *const names[] = {"boolean", "integral", "floating", "complex"};
    json_t *list = json_array();
    for (int category = 0; category < COUNT_OF(names); category++)
        if (takes & 1 << category)
            json_array_append_new(list, json_string(names[category]));
    return list;
}

/* Whether the second parameter is positional and has no default. */
static bool needs_two_arguments(const Builtin *row)
{
    const char *next = row->signature + strcspn(row->signature, ",=*");
    return *next == ',' && strchr(",)", next[1 + strcspn(next + 1, ",)=*")]);
}

static json_t *probe(const Builtin *row)
{
    if (row->probe || !row->takes)
        return json_pack("s?", row->probe);
    return json_sprintf("%.*s(%s)", row_name_length(row), row->signature,
                        needs_two_arguments(row) ? "x, y" : "x");
}

static json_t *describe(const Family *family, const Builtin *row)
{
    return json_pack("{s:s#, s:s?, s:s, s:s, s:s?, s:s?, s:o, s:o?}", "name", row->signature,
                     row_name_length(row), "alias", row->alias, "family", family->title,
                     "signature", row->signature, "summary", row->summary, "example", row->example,
                     "takes", categories(row->takes), "probe", probe(row));
}

int main(void)
{
    Engine *engine = engine_new(&(FrontEnd){.cpu = &cpu_backend, .families = session_families});
    if (!engine)
        return 1;
    json_t *rows = json_array();
    int failed = 0;
    const Family *family;
    for (int index = 0; (family = engine_family(engine, index)); index++)
        for (const Builtin *row = family->rows; row->signature; row++)
            failed |= json_array_append_new(rows, describe(family, row));
    failed |= json_dumpf(rows, stdout, JSON_INDENT(1)) | fflush(stdout);
    json_decref(rows);
    engine_free(engine);
    return failed != 0;
}
