/* Short cuts for loops that work on one element at a time, where planning and launching a program
 * would cost many times the work. Each declines whatever is not plainly its case, errors included,
 * and the caller then goes the general way, with the same result. */
#pragma once

#include "engine/graph/graph.h"

static inline bool graph_allows_short_cuts(const Graph *graph)
{
    return graph->context->fuse && !graph->explaining && !graph->trace_count &&
           !graph_failed(graph);
}

/* A file that is mapped is left to the general way, which notices if it has changed. */
static inline bool node_is_at_hand(const Node *x)
{
    return !node_is_pending(x) && x->device == DEVICE_CPU && x->value->buffer->writable;
}

/* Where the element is in the buffer of x; -1 if x is not at hand or has no such element. */
ALWAYS_INLINE int64_t element_offset(const Node *x, const int64_t *indices)
{
    if (!node_is_at_hand(x))
        return -1;
    int64_t offset = x->value->offset;
    for (int dim = 0; dim < x->rank; dim++) {
        int64_t size = x->shape[dim], index = indices[dim] + (indices[dim] < 0 ? size : 0);
        if ((uint64_t)index >= (uint64_t)size)
            return -1;
        offset += index * x->value->strides[dim];
    }
    return offset;
}

ALWAYS_INLINE void *element_address(const Node *x, int64_t offset)
{
    return x->value->buffer->data + offset * dtype_size(x->dtype);
}

/* The commonest dtype skips the general conversions. */

ALWAYS_INLINE void element_load(Number *number, Dtype dtype, const void *element)
{
    if (dtype == DTYPE_FLOAT64)
        *number = number_float(*(const double *)element);
    else
        *number = number_read(dtype, element);
}

ALWAYS_INLINE void element_store(const Number *number, Dtype dtype, void *element)
{
    if (dtype == DTYPE_FLOAT64)
        *(double *)element = number_real(*number);
    else
        number_write(dtype, element, *number);
}

/* The value of a node with no dimensions, which `spare` may have to hold; null if not at hand. */
ALWAYS_INLINE const Number *node_known_number(const Node *x, Number *spare)
{
    if (x->rank > 0 || x->device != DEVICE_CPU)
        return nullptr;
    if (x->kind == NODE_CONSTANT)
        return &x->number;
    if (!node_is_at_hand(x))
        return nullptr;
    element_load(spare, x->dtype, tensor_data(x->value));
    return spare;
}

/* Reads x[i, j, ...], with an index for each dimension. */
ALWAYS_INLINE bool element_read(const Graph *graph, const Node *x, const int64_t *indices,
                                Number *number)
{
    int64_t offset = element_offset(x, indices);
    if (offset < 0 || !graph_allows_short_cuts(graph))
        return false;
    element_load(number, x->dtype, element_address(x, offset));
    return true;
}

/* Whether writing the number as `target` is what an assignment's checks and casts come to. */
ALWAYS_INLINE bool converts_plainly(const Number *number, Dtype dtype, Dtype target)
{
    if (target == DTYPE_FLOAT64)
        return number->category != CATEGORY_COMPLEX;
    return dtype == target || (dtype == DTYPE_NONE && number->category <= dtype_category(target) &&
                               number_fits(target, *number));
}

/* Makes x[i, j, ...] = number in x's own memory, for a caller that holds the only reference to x.
 * `dtype` is the number's, or DTYPE_NONE if it is bare. */
ALWAYS_INLINE bool element_write(const Graph *graph, Node *x, const int64_t *indices,
                                 const Number *number, Dtype dtype)
{
    /* A constant that was stored still answers for its elements by its number. */
    int64_t offset = x->kind == NODE_CONSTANT ? -1 : element_offset(x, indices);
    if (offset < 0 || !graph_allows_short_cuts(graph) || x->object.references > 1 ||
        !tensor_is_contiguous(x->value) || !converts_plainly(number, dtype, x->dtype) ||
        (x->value->buffer->references > 1 && !views_lie_clear(x, (Reach){offset, offset})))
        return false;
    element_store(number, x->dtype, element_address(x, offset));
    return true;
}

/* What a NODE_APPLY of `dtype` on single numbers would compute, as a constant; otherwise null. */
Node *node_fold(Graph *graph, ScalarOp op, Dtype dtype, Node *const *inputs, int count);
