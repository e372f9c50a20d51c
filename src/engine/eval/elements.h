/* Tensors of no dimensions, kept in the machine's registers and variables as a dtype and a number.
 * A loop over single elements, such as x[i] = x[i - 1] + 1, then allocates nothing.
 *
 * Subscripts, arithmetic, tests and assignments take a VALUE_ELEMENT as it is. Before anything else
 * sees one, the machine boxes it: it becomes a VALUE_TENSOR with a constant node.
 *
 * Each short cut below gives what nodes would, or returns false, having changed nothing. */
#pragma once

#include "engine/eval/code.h"

/* The node is a temporary. */
void element_box(Graph *graph, Value *element);

static inline void elements_box(Graph *graph, Value *values, int count)
{
    for (int index = 0; index < count; index++)
        if (values[index].kind == VALUE_ELEMENT)
            element_box(graph, &values[index]);
}

/* Whether it is an integer of at most 64 bits, bare or not, that needs no computing. */
bool value_is_known_integer(const Value *value, int64_t *integer);

/* result = x[path], where that names one element. `values` are those of the path's steps. */
bool element_get(Graph *graph, const Node *x, const Path *path, const Value *values, Value *result);

/* x[path] = value, for a caller that holds the only reference to x. */
bool element_put(Graph *graph, Node *x, const Path *path, const Value *values, const Value *value);

/* As sequence_item(), but the item of a vector may come as an element. */
void sequence_item_or_element(Graph *graph, const Value *sequence, int64_t index, Value *result);

/* An operator on single numbers that are not both bare. `result` may be either operand. */
bool elements_operate(const Graph *graph, Opcode opcode, const Value *left, const Value *right,
                      Value *result);
