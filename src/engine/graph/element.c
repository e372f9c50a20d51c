#include "engine/graph/element.h"

/* Where the element is in the buffer of x; -1 if x is not at hand or has no such element. */
static inline int64_t element_offset(const Node *x, const int64_t *indices)
{
    if (!node_is_at_hand(x))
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

/* The commonest dtype skips the general conversions. */

static inline void read_into(Number *number, Dtype dtype, const void *element)
{
    if (dtype == DTYPE_FLOAT64)
        *number = number_float(*(const double *)element);
    else
        *number = number_read(dtype, element);
}

static inline void write_from(const Number *number, Dtype dtype, void *element)
{
    if (dtype == DTYPE_FLOAT64)
        *(double *)element = number_real(*number);
    else
        number_write(dtype, element, *number);
}

const Number *node_known_number(const Node *x, Number *spare)
{
    if (x->rank > 0 || x->device != DEVICE_CPU)
        return NULL;
    if (x->kind == NODE_CONSTANT)
        return &x->number;
    if (!node_is_at_hand(x))
        return NULL;
    read_into(spare, x->dtype, tensor_data(x->value));
    return spare;
}

bool element_read(const Graph *graph, const Node *x, const int64_t *indices, Number *number)
{
    int64_t offset = element_offset(x, indices);
    if (offset < 0 || !graph_allows_short_cuts(graph))
        return false;
    read_into(number, x->dtype, address_of(x, offset));
    return true;
}

/* Whether writing the number as `target` is what an assignment's checks and casts come to. */
static inline bool converts_plainly(const Number *number, Dtype dtype, Dtype target)
{
    if (target == DTYPE_FLOAT64)
        return number->category != CATEGORY_COMPLEX;
    return dtype == target || (dtype == DTYPE_NONE && number->category <= dtype_category(target) &&
                               number_fits(target, *number));
}

bool element_write(const Graph *graph, Node *x, const int64_t *indices, const Number *number,
                   Dtype dtype)
{
    /* A constant that was stored still answers for its elements by its number. */
    int64_t offset = x->kind == NODE_CONSTANT ? -1 : element_offset(x, indices);
    if (offset < 0 || !graph_allows_short_cuts(graph) || x->object.references > 1 ||
        !tensor_is_contiguous(x->value) || !converts_plainly(number, dtype, x->dtype) ||
        (x->value->buffer->references > 1 && !views_lie_clear(x, (Reach){offset, offset})))
        return false;
    write_from(number, x->dtype, address_of(x, offset));
    return true;
}

/* Any other dtype takes a program of several instructions: to round it, or for its two parts. */
static bool is_one_plane(Dtype dtype)
{
    return dtype == dtype_widened(dtype) && !dtype_is_complex(dtype);
}

Node *node_fold(Graph *graph, ScalarOp op, Dtype dtype, Node *const *inputs, int count)
{
    Dtype given = inputs[0]->dtype;
    if (scalar_ops[op].form > FORM_COMPARE || !is_one_plane(given) || !is_one_plane(dtype) ||
        !graph_allows_short_cuts(graph))
        return NULL;
    Constant operands[2] = {{.u64 = 0}, {.u64 = 0}};
    for (int index = 0; index < count; index++) {
        Number spare;
        const Number *number = node_known_number(inputs[index], &spare);
        if (!number || inputs[index]->dtype != given ||
            (index == 1 && op_can_fault(op, dtype) && number_real(*number) <= 0))
            return NULL;
        write_from(number, given, &operands[index]);
    }
    Constant result = graph->context->cpu->apply(op, lane_of(given), operands);
    Node *node = node_new_number(graph, dtype);
    if (node != node_poison)
        read_into(&node->number, dtype, &result);
    return node;
}
