#include "engine/graph/element.h"

/* A file that is mapped is left to the general way, which notices if it has changed. */
static inline bool is_at_hand(const Node *x)
{
    return !node_is_pending(x) && x->device == DEVICE_CPU && x->value->buffer->writable;
}

/* Where the element is in the buffer of x; -1 if x is not at hand or has no such element. */
static inline int64_t element_offset(const Node *x, const int64_t *indices)
{
    if (!is_at_hand(x))
        return -1;
    int64_t offset = x->value->offset;
    for (int dim = 0; dim < x->rank; dim++) {
        int64_t size = x->shape[dim], index = indices[dim] + (indices[dim] < 0 ? size : 0);
        if (index < 0 || index >= size)
            return -1;
        offset += index * x->value->strides[dim];
    }
    return offset;
}

static inline void *address_of(const Node *x, int64_t offset)
{
    return x->value->buffer->data + offset * dtype_size(x->dtype);
}

/* The commonest dtype skips the general conversion. */
static inline void read_into(Number *number, Dtype dtype, const void *element)
{
    if (dtype == DTYPE_FLOAT64)
        *number = number_float(*(const double *)element);
    else
        *number = number_read(dtype, element);
}

/* The number of a node with no dimensions, which `spare` may have to hold; or NULL. */
static inline const Number *known_number(const Node *x, Number *spare)
{
    if (x->rank > 0 || x->device != DEVICE_CPU)
        return NULL;
    if (x->kind == NODE_CONSTANT && !x->value)
        return &x->number;
    if (!is_at_hand(x))
        return NULL;
    read_into(spare, x->dtype, tensor_data(x->value));
    return spare;
}

Node *node_element(Graph *graph, const Node *x, const int64_t *indices)
{
    int64_t offset = element_offset(x, indices);
    if (offset < 0 || !graph_allows_short_cuts(graph))
        return NULL;
    Node *element = node_new_number(graph, x->dtype);
    if (element != node_poison)
        read_into(&element->number, x->dtype, address_of(x, offset));
    return element;
}

bool node_write_element(Graph *graph, Node *x, const int64_t *indices, const Node *value)
{
    /* A constant that was stored still answers for its elements by its number. */
    int64_t offset = x->kind == NODE_CONSTANT ? -1 : element_offset(x, indices);
    if (offset < 0 || !graph_allows_short_cuts(graph) || x->object.references > 1 ||
        !tensor_is_contiguous(x->value) ||
        (x->value->buffer->references > 1 && !views_lie_clear(x, (Reach){offset, offset})))
        return false;
    void *address = address_of(x, offset);
    Number spare;
    const Number *number = known_number(value, &spare);
    if (!number || node_category(value) > node_category(x) ||
        (value->dtype != x->dtype && !value->bare))
        return false;
    if (x->dtype == DTYPE_FLOAT64)
        *(double *)address = number_real(*number);
    else if (number_fits(x->dtype, *number))
        number_write(x->dtype, address, *number);
    else
        return false;
    return true;
}

static Node *truth(Graph *graph, ScalarOp op, bool is_less, bool is_equal)
{
    Node *result = node_new_number(graph, DTYPE_BOOL);
    if (result != node_poison)
        result->number = number_boolean(
            op == OP_NE ? !is_equal : (op != OP_EQ && is_less) || (op != OP_LT && is_equal));
    return result;
}

/* Rounding one of these operations to 64 bits and then to 32 is the same as rounding it to 32. */
static Node *fold_floats(Graph *graph, ScalarOp op, Dtype dtype, double left, double right)
{
    if (dtype == DTYPE_FLOAT32) {
        left = (float)left;
        right = (float)right;
    }
    if (op > OP_DIV)
        return truth(graph, op, left < right, left == right);
    double real = op == OP_ADD   ? left + right
                  : op == OP_SUB ? left - right
                  : op == OP_MUL ? left * right
                                 : left / right;
    Node *result = node_new_number(graph, dtype);
    if (result != node_poison)
        result->number = number_float(dtype == DTYPE_FLOAT32 ? (float)real : real);
    return result;
}

static Node *fold_integers(Graph *graph, ScalarOp op, int64_t left, int64_t right)
{
    if (op > OP_DIV)
        return truth(graph, op, left < right, left == right);
    uint64_t one = (uint64_t)left, other = (uint64_t)right;
    Node *result = node_new_number(graph, DTYPE_INT64);
    if (result != node_poison)
        result->number = number_integer((int64_t)(op == OP_ADD   ? one + other
                                                  : op == OP_SUB ? one - other
                                                                 : one * other));
    return result;
}

Node *node_fold(Graph *graph, ScalarOp op, const Node *left, const Node *right)
{
    if (left->bare == right->bare && (left->bare || left->dtype != right->dtype))
        return NULL;
    const Node *tensor = left->bare ? right : left, *other = left->bare ? left : right;
    Number spares[2];
    const Number *first = known_number(left, &spares[0]), *second = known_number(right, &spares[1]);
    if (!first || !second || (op > OP_DIV && (op < OP_EQ || op > OP_LE)) ||
        node_category(other) > node_category(tensor) || !graph_allows_short_cuts(graph))
        return NULL;
    if (tensor->dtype == DTYPE_FLOAT64 || tensor->dtype == DTYPE_FLOAT32)
        return fold_floats(graph, op, tensor->dtype, number_real(*first), number_real(*second));
    if (tensor->dtype == DTYPE_INT64 && op != OP_DIV && first->integer == (int64_t)first->integer &&
        second->integer == (int64_t)second->integer)
        return fold_integers(graph, op, (int64_t)first->integer, (int64_t)second->integer);
    return NULL;
}
