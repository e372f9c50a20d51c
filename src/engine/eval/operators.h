/* What operators, subscripts and properties mean for each kind of value. On failure these give
 * None, false or -1. */
#pragma once

#include "engine/eval/code.h"

Value operate_unary(Graph *graph, TokenKind operation, const Value *operand);

/* `result` may be either operand. */
void operate_binary(Graph *graph, TokenKind operation, const Value *left, const Value *right,
                    Value *result);

/* left operation= right: a tensor on the left keeps its dtype and shape. */
void operate_in_place(Graph *graph, TokenKind operation, const Value *left, const Value *right,
                      Value *result);

bool value_truth(Graph *graph, const Value *value);

/* The value of a bare number or of a zero-dimensional tensor. False, with no error, for anything
 * else. A traced tensor is an error, as its gradient would be lost. */
bool value_read_number(Graph *graph, const Value *value, Number *number);

/* The same for an integer or a whole float that fits in 64 bits. */
bool value_read_integer(Graph *graph, const Value *value, int64_t *integer);

/* "2.5", "a string", "a float64 tensor of shape (2, 3)": for messages. */
typedef struct ValueText {
    char text[160];
} ValueText;

ValueText value_text(const Value *value);

/* Tuples, ranges, strings, zips, the keys of records and the rows of tensors are sequences. */
int64_t sequence_length(Context *context, const Value *sequence);
Value sequence_item(Graph *graph, const Value *sequence, int64_t index); /* which is in range */

/* A tuple of the values, with those marked in `spreads`, if given, replaced by their items. */
Value sequence_gather(Graph *graph, const Value *values, const bool *spreads, int64_t count);

Value value_property(Graph *graph, const Value *value, const Symbol *name);

/* `values` are those of the path's steps. */
Value value_subscript(Graph *graph, const Value *value, const Path *path, const Value *values);

/* The tensor after x[path] = value. */
Node *tensor_with_part(Graph *graph, Node *x, const Path *path, const Value *values,
                       const Value *value);

/* As value_to_node(), but a bare number is settled, and numbers go to `dtype` without rounding on
 * the way. `dtype` may be DTYPE_NONE. */
Node *value_to_tensor(Graph *graph, Value value, Dtype dtype);

/* Makes tensors of the lists in a tuple that is still being built. */
void tuple_unlist(Graph *graph, Tuple *tuple);

/* A list as a tensor, and anything else as it is. */
static inline Value value_unlisted(Graph *graph, Value value)
{
    bool is_list = value.kind == VALUE_TUPLE && value.tuple->is_list;
    return is_list ? value_of_node(value_to_node(graph, value)) : value;
}
