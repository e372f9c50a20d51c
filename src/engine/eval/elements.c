#include "engine/eval/elements.h"

#include "engine/eval/arithmetic.h"
#include "engine/eval/operators.h"
#include "engine/graph/columns.h"
#include "engine/graph/element.h"

void element_box(Graph *graph, Value *element)
{
    Node *node = node_new_number(graph, element->element_dtype);
    if (node != node_poison)
        copy_number_whole(&node->number, &element->number);
    element->kind = VALUE_TENSOR;
    element->tensor = node;
}

/* A single number, in whichever way a value holds it. */
typedef struct Single {
    const Number *number; /* Null if the value is none, or is still to compute */
    Dtype dtype;          /* DTYPE_NONE if it is bare */
} Single;

ALWAYS_INLINE Single single_of(const Value *value, Number *spare)
{
    if (value->kind == VALUE_ELEMENT)
        return (Single){&value->number, value->element_dtype};
    if (value->kind == VALUE_TENSOR && !value->tensor->rank)
        return (Single){node_known_number(value->tensor, spare), value->tensor->dtype};
    return (Single){value->kind == VALUE_NUMBER ? &value->number : nullptr, DTYPE_NONE};
}

bool value_is_known_integer(const Value *value, int64_t *integer)
{
    Number spare;
    const Number *number = single_of(value, &spare).number;
    return number && as_integer(number, integer);
}

/* A table of one column is named as a whole, and not by an index. */
static bool read_column(const Node *x, const char *name, int64_t *index)
{
    return x->columns && x->columns->count > 1 && (*index = column_index(x->columns, name)) >= 0;
}

/* Whether the path has an integer for each dimension, or a column's name for the last. */
ALWAYS_INLINE bool read_indices(const Node *x, const Path *path, const Value *values,
                                int64_t *indices)
{
    if (path->count != x->rank + 1)
        return false;
    for (int dim = 0; dim < x->rank; dim++) {
        const Value *value = &values[dim];
        if (path->steps[dim] != STEP_VALUE ||
            !(value->kind == VALUE_NUMBER ? as_integer(&value->number, &indices[dim])
              : value->kind == VALUE_STRING
                  ? dim == x->rank - 1 && read_column(x, value->string->text, &indices[dim])
                  : value_is_known_integer(value, &indices[dim])))
            return false;
    }
    return true;
}

bool element_get(Graph *graph, const Node *x, const Path *path, const Value *values, Value *result)
{
    int64_t indices[MAX_RANK];
    return read_indices(x, path, values, indices) &&
           element_read(graph, x, indices, &result->number) && mark_element(result, x->dtype);
}

bool element_put(Graph *graph, Node *x, const Path *path, const Value *values, const Value *value)
{
    int64_t indices[MAX_RANK];
    if (!read_indices(x, path, values, indices))
        return false;
    /* On its own, x[i] = sum(y) costs less than as an update. */
    if (value->kind == VALUE_TENSOR && !value->tensor->rank && !node_is_number(value->tensor) &&
        node_is_at_hand(x) && graph_allows_short_cuts(graph))
        graph_compute(graph, &value->tensor, 1);
    Number spare;
    Single single = single_of(value, &spare);
    return single.number && element_write(graph, x, indices, single.number, single.dtype);
}

void sequence_item_or_element(Graph *graph, const Value *sequence, int64_t index, Value *result)
{
    const Node *x = sequence->kind == VALUE_TENSOR ? sequence->tensor : nullptr;
    if (x && x->rank == 1 && element_read(graph, x, &index, &result->number))
        mark_element(result, x->dtype);
    else
        *result = sequence_item(graph, sequence, index);
}

/* Rounding one of these operations to 64 bits and then to 32 is the same as rounding it to 32. */
ALWAYS_INLINE bool on_floats(Opcode opcode, Dtype dtype, const Number *left, const Number *right,
                             Value *result)
{
    double reals[2];
    if (!as_real(left, &reals[0]) || !as_real(right, &reals[1]))
        return false;
    if (dtype == DTYPE_FLOAT64)
        return on_reals(opcode, reals[0], reals[1], result);
    return on_reals(opcode, (float)reals[0], (float)reals[1], result) &&
           (opcode >= DO_EQUAL || set_float(result, (float)result->number.real));
}

ALWAYS_INLINE bool on_dtype(Opcode opcode, Dtype dtype, const Number *left, const Number *right,
                            Value *result)
{
    int64_t integers[2];
    if (dtype == DTYPE_FLOAT64 || dtype == DTYPE_FLOAT32)
        return on_floats(opcode, dtype, left, right, result);
    if (dtype == DTYPE_INT64)
        return as_integer(left, &integers[0]) && as_integer(right, &integers[1]) &&
               on_integers(opcode, integers[0], integers[1], result);
    return dtype == DTYPE_COMPLEX128 && on_complex(opcode, left, right, result);
}

bool elements_operate(const Graph *graph, Opcode opcode, const Value *left, const Value *right,
                      Value *result)
{
    Number spares[2];
    Single first = single_of(left, &spares[0]);
    if (!first.number)
        return false;
    Single second = single_of(right, &spares[1]);
    Dtype dtype = first.dtype == DTYPE_NONE ? second.dtype : first.dtype;
    /* Only a bare exponent turns a power into a product. */
    bool suits = second.dtype == DTYPE_NONE || (second.dtype == dtype && opcode != DO_POWER);
    return second.number && suits && graph_allows_short_cuts(graph) &&
           on_dtype(opcode, dtype, first.number, second.number, result) &&
           mark_element(result, opcode >= DO_EQUAL ? DTYPE_BOOL : dtype);
}
