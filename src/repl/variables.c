#include "repl/variables.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "engine/core/memory.h"
#include "repl/terminal.h"

enum { FIELD_NAME, FIELD_DTYPE, FIELD_SHAPE, FIELD_DEVICE, FIELD_SIZE, FIELD_VALUE, FIELD_COUNT };
enum { FIELD_ROOM = 40 };

typedef struct Row {
    char fields[FIELD_COUNT][2 * NUMBER_TEXT_SIZE];
} Row;

#define SET(row, field, ...) snprintf((row)->fields[field], sizeof(row)->fields[field], __VA_ARGS__)

static void describe_tensor(Row *row, const Node *tensor)
{
    SET(row, FIELD_DTYPE, "%s", dtype_name(tensor->dtype));
    SET(row, FIELD_SHAPE, "%.*s", FIELD_ROOM, SHAPE_TEXT(tensor));
    SET(row, FIELD_DEVICE, "%s", device_text(tensor->device).text);
    SET(row, FIELD_SIZE, "%s", size_text((double)tensor->count * dtype_size(tensor->dtype)).text);
}

static Row describe(const char *name, Value value)
{
    Row row = {};
    SET(&row, FIELD_NAME, "%s", name);
    if (value.kind == VALUE_TENSOR) {
        describe_tensor(&row, value.tensor);
        return row;
    }
    const char *kind = value_kind_name(value), *article_end = strchr(kind, ' ');
    SET(&row, FIELD_DTYPE, "%s", article_end ? article_end + 1 : kind);
    if (value.kind == VALUE_NUMBER)
        SET(&row, FIELD_VALUE, "%s", number_text(value.number).text);
    else if (value.kind == VALUE_STRING)
        SET(&row, FIELD_VALUE, "\"%.*s%s\"", FIELD_ROOM / 2, value.string->text,
            value.string->length > FIELD_ROOM / 2 ? "..." : "");
    else if (value.kind == VALUE_DTYPE)
        SET(&row, FIELD_VALUE, "%s", dtype_name(value.dtype));
    else if (value.kind == VALUE_TUPLE)
        SET(&row, FIELD_VALUE, "length %" PRId64, value.tuple->count);
    return row;
}

static void print_row(const Row *row, const int *widths)
{
    int owed = 0;
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (row->fields[field][0]) {
            printf("%*s", owed, "");
            owed = -terminal_put(stdout, row->fields[field], widths[field]);
        }
        owed += widths[field] + 2;
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const Row *)left)->fields[FIELD_NAME],
                  ((const Row *)right)->fields[FIELD_NAME]);
}

void variables_print(Engine *engine)
{
    Row *rows = nullptr, heading = {{"name", "dtype", "shape", "device", "size", ""}};
    size_t count = 0, capacity = 0;
    const char *name;
    Value value;
    for (int cursor = 0; engine_next_variable(engine, &cursor, &name, &value);) {
        if (!memory_reserve(engine_context(engine), &rows, &capacity, count + 1, sizeof(Row)))
            break;
        rows[count++] = describe(name, value);
        if (rows[count - 1].fields[FIELD_VALUE][0])
            SET(&heading, FIELD_VALUE, "value");
    }
    if (count == 0) {
        puts("no variables");
        return;
    }
    qsort(rows, count, sizeof(Row), compare_names);

    int widths[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++) {
        widths[field] = (int)strlen(heading.fields[field]);
        for (size_t index = 0; index < count; index++) {
            int width = terminal_put(nullptr, rows[index].fields[field], NUMBER_TEXT_SIZE);
            widths[field] = MAX(widths[field], width);
        }
    }
    Styles styles = terminal_styles();
    fputs(styles.faint, stdout);
    print_row(&heading, widths);
    puts(styles.plain);
    for (size_t index = 0; index < count; index++) {
        print_row(&rows[index], widths);
        putchar('\n');
    }
    free(rows);
}
