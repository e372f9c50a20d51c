/* The names of a table's columns, which label its last dimension. What gives names gives a
 * temporary, or null on failure. */
#pragma once

#include "engine/graph/node.h"

/* The index of x's column of that name; fails and gives 0 if there is not exactly one. */
int64_t column_find(Graph *graph, const Node *x, const char *name);

/* The same, with -1 in place of an error. */
int64_t column_index(const Names *names, const char *name);

Names *columns_sliced(Graph *graph, Names *names, int64_t start, int64_t count, int64_t step);

/* The names at a vector of checked indices, which it computes. */
Names *columns_at(Graph *graph, const Names *names, Node *indices);
