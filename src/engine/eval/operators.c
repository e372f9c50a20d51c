#include "engine/eval/operators.h"

#include <math.h>
#include <string.h>

#include "engine/core/number_text.h"
#include "engine/eval/copy.h"
#include "engine/eval/text.h"
#include "engine/graph/bare.h"
#include "engine/graph/matmul.h"

ValueText value_text(const Value *value)
{
    ValueText result;
    if (value->kind == VALUE_TENSOR)
        snprintf(result.text, sizeof result.text, "a tensor of dtype %s and shape %.100s",
                 dtype_name(value->tensor->dtype), SHAPE_TEXT(value->tensor));
    else if (value->kind == VALUE_NUMBER && value->number.category == CATEGORY_BOOLEAN)
        snprintf(result.text, sizeof result.text, "%s", value->number.integer ? "True" : "False");
    else
        snprintf(result.text, sizeof result.text, "%s",
                 value->kind == VALUE_NUMBER ? number_text(value->number).text
                                             : value_kind_name(*value));
    return result;
}

bool value_read_number(Graph *graph, const Value *value, Number *number)
{
    if (value->kind == VALUE_NUMBER) {
        copy_number_whole(number, &value->number);
        return true;
    }
    if (value->kind != VALUE_TENSOR || value->tensor->rank > 0)
        return false;
    if (node_is_traced(graph, value->tensor) && dtype_is_inexact(value->tensor->dtype))
        return context_fail(graph->context,
                            "a gradient cannot pass through a plain number: keep this value a "
                            "tensor, or detach() it");
    *number = graph_read_number(graph, value->tensor);
    return !graph_failed(graph);
}

bool value_read_integer(Graph *graph, const Value *value, int64_t *integer)
{
    if (value->kind == VALUE_NUMBER && as_integer(&value->number, integer))
        return true;
    Number number;
    if (!value_read_number(graph, value, &number) || number.category == CATEGORY_COMPLEX)
        return false;
    if (number_is_exact(number)) {
        *integer = (int64_t)number.integer;
        return *integer == number.integer;
    }
    if (number.real != trunc(number.real) || fabs(number.real) >= 0x1p63)
        return false;
    *integer = (int64_t)number.real;
    return true;
}

[[gnu::cold]] static bool fail_ambiguous(Context *context, const Node *tensor)
{
    return context_fail(context,
                        "a tensor of shape %s is neither true nor false: use any() or all(), or "
                        "for each element &, | and ~",
                        SHAPE_TEXT(tensor));
}

bool value_truth(Graph *graph, const Value *value)
{
    switch (value->kind) {
    case VALUE_ABSENT:
    case VALUE_NONE: return false;
    case VALUE_NUMBER: return number_truth(value->number);
    case VALUE_TENSOR:
        return value->tensor->count == 1 ? number_truth(graph_read_number(graph, value->tensor))
                                         : fail_ambiguous(graph->context, value->tensor);
    case VALUE_DTYPE:
    case VALUE_BUILTIN:
    case VALUE_FUNCTION: return true;
    default: return sequence_length(graph->context, value) > 0;
    }
}

static bool is_numeric(const Value *value)
{
    return value->kind == VALUE_NUMBER || value->kind == VALUE_TENSOR;
}

Value operate_unary(Graph *graph, TokenKind operation, const Value *operand)
{
    if (operation == TOKEN_NOT)
        return value_boolean(!value_truth(graph, operand));
    if (!is_numeric(operand)) {
        context_fail(graph->context, "cannot apply %s to %s", token_spelling(operation),
                     value_kind_name(*operand));
        return value_none();
    }
    if (operation == TOKEN_PLUS)
        return *operand;
    ScalarOp op = operation == TOKEN_MINUS ? OP_NEG : OP_NOT;
    return operand->kind == VALUE_NUMBER
               ? value_number(bare_unary(graph->context, op, operand->number))
               : value_of_node(node_unary(graph, op, operand->tensor));
}

static ScalarOp op_of(TokenKind operation)
{
    switch (operation) {
    case TOKEN_PLUS: return OP_ADD;
    case TOKEN_MINUS: return OP_SUB;
    case TOKEN_STAR: return OP_MUL;
    case TOKEN_SLASH: return OP_DIV;
    case TOKEN_DOUBLE_SLASH: return OP_FLOOR_DIVIDE;
    case TOKEN_PERCENT: return OP_REMAINDER;
    case TOKEN_AMPERSAND: return OP_AND;
    case TOKEN_BAR: return OP_OR;
    case TOKEN_SHIFT_LEFT: return OP_SHIFT_LEFT;
    case TOKEN_SHIFT_RIGHT: return OP_SHIFT_RIGHT;
    case TOKEN_EQUAL: return OP_EQ;
    case TOKEN_NOT_EQUAL: return OP_NE;
    case TOKEN_LESS:
    case TOKEN_GREATER: return OP_LT;
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER_EQUAL: return OP_LE;
    default: return OP_POW;
    }
}

static bool is_boolean(const Value *value)
{
    return value->kind == VALUE_NUMBER ? value->number.category == CATEGORY_BOOLEAN
                                       : value->tensor->dtype == DTYPE_BOOL;
}

/* node_bare(), with no copy of the number on the way. */
static inline Node *bare_node(Graph *graph, const Number *number)
{
    Node *node = node_new_bare(graph, number->category);
    if (node != node_poison)
        copy_number_whole(&node->number, number);
    return node;
}

static inline Node *operand_node(Graph *graph, const Value *value)
{
    return value->kind == VALUE_TENSOR ? value->tensor : bare_node(graph, &value->number);
}

static inline void on_numbers(Graph *graph, TokenKind operation, const Value *left,
                              const Value *right, Value *result)
{
    if (operation == TOKEN_CARET && is_boolean(left) && is_boolean(right))
        context_fail(graph->context, "^ raises to a power; for booleans use logical_xor(a, b)");
    bool is_swapped = operation == TOKEN_GREATER || operation == TOKEN_GREATER_EQUAL;
    const Value *first = is_swapped ? right : left, *second = is_swapped ? left : right;
    if (left->kind == VALUE_NUMBER && right->kind == VALUE_NUMBER && operation != TOKEN_AT) {
        Number a, b;
        copy_number_whole(&a, &first->number);
        copy_number_whole(&b, &second->number);
        Number number = bare_binary(graph->context, op_of(operation), a, b);
        set_number(result, &number);
        return;
    }
    Node *a = operand_node(graph, first), *b = operand_node(graph, second);
    result->tensor = operation == TOKEN_AT ? node_matmul(graph, a, b)
                                           : node_binary(graph, op_of(operation), a, b);
    result->kind = VALUE_TENSOR;
}

static Value fail_operands(Context *context, TokenKind operation, const Value *left,
                           const Value *right)
{
    const char *hint = "";
    if (left->kind == VALUE_STRING || right->kind == VALUE_STRING)
        hint = "; to put a value in text, use an f-string: f\"x = {x:.3f}\"";
    else if (left->kind == VALUE_TUPLE || right->kind == VALUE_TUPLE)
        hint = "; (a, b) is a tuple, and [a, b] a tensor";
    context_fail(context, "cannot apply %s to %s and %s%s", token_spelling(operation),
                 value_kind_name(*left), value_kind_name(*right), hint);
    return value_none();
}

static bool is_identical(const Value *left, const Value *right)
{
    if (left->kind != right->kind)
        return false;
    switch (left->kind) {
    case VALUE_NONE: return true;
    case VALUE_NUMBER:
        return left->number.category == right->number.category &&
               left->number.integer == right->number.integer;
    case VALUE_DTYPE: return left->dtype == right->dtype;
    case VALUE_BUILTIN: return left->builtin == right->builtin;
    case VALUE_RANGE: return memcmp(&left->range, &right->range, sizeof left->range) == 0;
    default: return left->object == right->object;
    }
}

static bool order_satisfies(TokenKind relation, int64_t order)
{
    switch (relation) {
    case TOKEN_EQUAL: return order == 0;
    case TOKEN_NOT_EQUAL: return order != 0;
    case TOKEN_LESS: return order < 0;
    case TOKEN_LESS_EQUAL: return order <= 0;
    case TOKEN_GREATER: return order > 0;
    default: return order >= 0;
    }
}

static bool holds(Graph *graph, TokenKind relation, const Value *left, const Value *right,
                  int depth);

/* As in a dictionary: by the first items that differ, or else by length. */
static bool tuples_hold(Graph *graph, TokenKind relation, const Tuple *left, const Tuple *right,
                        int depth)
{
    if (depth > MAX_NESTING)
        return context_fail(graph->context, "these tuples are nested too deeply to compare");
    for (int64_t index = 0; index < left->count && index < right->count; index++) {
        const Value *first = &left->items[index], *second = &right->items[index];
        if (is_identical(first, second) || holds(graph, TOKEN_EQUAL, first, second, depth + 1))
            continue;
        if (relation == TOKEN_EQUAL || relation == TOKEN_NOT_EQUAL)
            return relation == TOKEN_NOT_EQUAL;
        return holds(graph, relation, first, second, depth + 1);
    }
    return order_satisfies(relation, left->count - right->count);
}

static bool holds(Graph *graph, TokenKind relation, const Value *left, const Value *right,
                  int depth)
{
    if (graph_failed(graph) || context_interrupted(graph->context))
        return false;
    if (is_numeric(left) && is_numeric(right)) {
        Value result;
        on_numbers(graph, relation, left, right, &result);
        return value_truth(graph, &result);
    }
    if (left->kind == VALUE_STRING && right->kind == VALUE_STRING)
        return order_satisfies(relation, strcmp(left->string->text, right->string->text));
    if (left->kind == VALUE_TUPLE && right->kind == VALUE_TUPLE)
        return tuples_hold(graph, relation, left->tuple, right->tuple, depth);

    /* x.shape == [2, 3] would be quietly false. */
    bool misleads = (left->kind == VALUE_TUPLE && right->kind == VALUE_TENSOR) ||
                    (left->kind == VALUE_TENSOR && right->kind == VALUE_TUPLE);
    if (misleads || (relation != TOKEN_EQUAL && relation != TOKEN_NOT_EQUAL))
        fail_operands(graph->context, relation, left, right);
    return is_identical(left, right) == (relation == TOKEN_EQUAL);
}

static bool contains(Graph *graph, const Value *whole, const Value *part)
{
    if (whole->kind == VALUE_STRING && part->kind == VALUE_STRING)
        return strstr(whole->string->text, part->string->text);
    if (whole->kind == VALUE_TENSOR && is_numeric(part))
        return node_any_now(graph,
                            node_binary(graph, OP_EQ, whole->tensor, operand_node(graph, part)));
    int64_t length = sequence_length(graph->context, whole);
    for (int64_t index = 0; index < length && !graph_failed(graph); index++) {
        Value item = sequence_item(graph, whole, index);
        if (holds(graph, TOKEN_EQUAL, part, &item, 0))
            return true;
    }
    return false;
}

static Value repeat(Context *context, const Value *pattern, int64_t times)
{
    bool is_string = pattern->kind == VALUE_STRING;
    int64_t length = is_string ? (int64_t)pattern->string->length : pattern->tuple->count, total;
    if (ckd_mul(&total, length, times < 0 ? 0 : times))
        total = INT64_MAX;
    Value result = is_string ? string_new(context, total) : value_tuple(context, nullptr, total);
    if (context->failed)
        return result;
    for (int64_t index = 0; index < total; index++)
        if (is_string)
            result.string->text[index] = pattern->string->text[index % length];
        else
            result.tuple->items[index] = value_retain(pattern->tuple->items[index % length]);
    if (!is_string)
        result.tuple->is_shape = pattern->tuple->is_shape;
    return result;
}

static bool can_be_shape(const Tuple *tuple)
{
    for (int64_t index = 0; index < tuple->count; index++)
        if (tuple->items[index].kind != VALUE_NUMBER ||
            tuple->items[index].number.category != CATEGORY_INTEGRAL)
            return false;
    return true;
}

static Value concatenate(Graph *graph, const Value *left, const Value *right)
{
    Value both[] = {*left, *right};
    if (left->kind == VALUE_STRING)
        return strings_join(graph->context, both, 2);
    Value joined = sequence_gather(graph, both, (const bool[]){true, true}, 2);
    if (joined.kind == VALUE_TUPLE && (left->tuple->is_shape || right->tuple->is_shape))
        joined.tuple->is_shape = can_be_shape(joined.tuple);
    return joined;
}

static bool is_text_or_tuple(const Value *value)
{
    return value->kind == VALUE_STRING || value->kind == VALUE_TUPLE;
}

NEVER_INLINE Value on_others(Graph *graph, TokenKind operation, const Value *left,
                             const Value *right)
{
    int64_t times;
    if (operation == TOKEN_IS)
        return value_boolean(is_identical(left, right));
    if (operation == TOKEN_IN)
        return value_boolean(contains(graph, right, left));
    if (operation != TOKEN_AT && scalar_ops[op_of(operation)].form == FORM_COMPARE)
        return value_boolean(holds(graph, operation, left, right, 0));
    if (operation == TOKEN_PLUS && is_text_or_tuple(left) && left->kind == right->kind)
        return concatenate(graph, left, right);
    if (operation == TOKEN_STAR && is_text_or_tuple(left) &&
        value_read_integer(graph, right, &times))
        return repeat(graph->context, left, times);
    if (operation == TOKEN_STAR && is_text_or_tuple(right) &&
        value_read_integer(graph, left, &times))
        return repeat(graph->context, right, times);
    return fail_operands(graph->context, operation, left, right);
}

void operate_binary(Graph *graph, TokenKind operation, const Value *left, const Value *right,
                    Value *result)
{
    if (is_numeric(left) && is_numeric(right) && operation != TOKEN_IS && operation != TOKEN_IN) {
        on_numbers(graph, operation, left, right, result);
        return;
    }
    Value value = on_others(graph, operation, left, right);
    copy_value(result, &value);
}

[[gnu::cold]] static Node *fail_in_place(Graph *graph, TokenKind operation, const Node *x,
                                         const Node *result)
{
    const char *symbol = token_spelling(operation);
    if (node_same_shape(x, result))
        return node_fail(graph,
                         "%s= cannot put a result of dtype %s in a tensor of dtype %s; to promote, "
                         "write x = x %s y",
                         symbol, dtype_name(result->dtype), dtype_name(x->dtype), symbol);
    return node_fail(graph,
                     "%s= cannot put a result of shape %s in a tensor of shape %s; to change the "
                     "shape, write x = x %s y",
                     symbol, SHAPE_TEXT(result), SHAPE_TEXT(x), symbol);
}

void operate_in_place(Graph *graph, TokenKind operation, const Value *left, const Value *right,
                      Value *result)
{
    const Node *x = left->kind == VALUE_TENSOR ? left->tensor : nullptr;
    operate_binary(graph, operation, left, right, result);
    if (!x || result->kind != VALUE_TENSOR || graph_failed(graph))
        return;
    if (node_category(result->tensor) > node_category(x) || !node_same_shape(result->tensor, x))
        result->tensor = fail_in_place(graph, operation, x, result->tensor);
    else if (result->tensor->dtype != x->dtype)
        result->tensor = node_cast(graph, result->tensor, x->dtype);
}
