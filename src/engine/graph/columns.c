#include "engine/graph/columns.h"

#include <inttypes.h>
#include <string.h>

#include "engine/core/memory.h"
#include "engine/graph/graph.h"

static void fail_unknown(Graph *graph, const Names *names, const char *name)
{
    char list[MESSAGE_SIZE / 2] = "";
    size_t length = 0;
    for (int64_t index = 0; index < names->count && length < sizeof list; index++)
        length += (size_t)snprintf(list + length, sizeof list - length, "%s\"%s\"",
                                   index ? ", " : "", names->at[index]);
    node_fail(graph, "no column is named \"%s\"; there are %s%s", name, list,
              length < sizeof list ? "" : "...");
}

/* The first column of that name from `start` on, or -1. */
static int64_t search(const Names *names, const char *name, int64_t start)
{
    for (int64_t index = start; index < names->count; index++)
        if (*names->at[index] == *name && strcmp(names->at[index], name) == 0)
            return index;
    return -1;
}

int64_t column_index(const Names *names, const char *name)
{
    int64_t first = search(names, name, 0);
    return first >= 0 && search(names, name, first + 1) < 0 ? first : -1;
}

int64_t column_find(Graph *graph, const Node *x, const char *name)
{
    const Names *names = x->columns;
    if (!names) {
        node_fail(graph, "no column is named \"%s\": this tensor has no column names", name);
        return 0;
    }
    int64_t first = search(names, name, 0), second = search(names, name, first + 1);
    if (first < 0)
        fail_unknown(graph, names, name);
    else if (second >= 0)
        node_fail(graph, "columns %" PRId64 " and %" PRId64 " are both named \"%s\"", first, second,
                  name);
    return graph_failed(graph) ? 0 : first;
}

static bool copy_name(Context *context, char **target, const char *name)
{
    *target = memory_allocate(context, strlen(name) + 1, 1);
    if (*target)
        memcpy(*target, name, strlen(name));
    return *target;
}

Names *columns_sliced(Graph *graph, Names *names, int64_t start, int64_t count, int64_t step)
{
    if (count == names->count && step == 1)
        return names;
    Names *chosen = names_new(graph->context, count);
    for (int64_t index = 0; chosen && index < count; index++)
        if (!copy_name(graph->context, &chosen->at[index], names->at[start + index * step]))
            return nullptr;
    return chosen;
}

Names *columns_at(Graph *graph, const Names *names, Node *indices)
{
    const Tensor *tensor = graph_read(graph, indices);
    Names *chosen = tensor ? names_new(graph->context, tensor->count) : nullptr;
    for (int64_t at = 0; chosen && at < chosen->count; at++) {
        int64_t index = ((const int64_t *)tensor_data(tensor))[at];
        if (!copy_name(graph->context, &chosen->at[at], names->at[index]))
            return nullptr;
    }
    return chosen;
}
