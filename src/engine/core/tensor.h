/* A strided window on a buffer. Tensors are not shared: a view is another Tensor on the same
 * Buffer, so a buffer with one reference has one owner. */
#pragma once

#include "engine/core/buffer.h"
#include "engine/core/shape.h"

typedef struct Tensor {
    Dtype dtype;
    int rank;
    int64_t count;
    Buffer *buffer;   /* Null for positions: int64 elements that each equal their own offset */
    int64_t offset;   /* of the first element in the buffer, in elements */
    int64_t *strides; /* in elements; 0 broadcasts and negative runs backwards */
    int64_t shape[];
} Tensor;

/* Row-major and not cleared. Null, with the context failed, if there is no room. */
Tensor *tensor_new(Context *context, Device device, Dtype dtype, int rank, const int64_t *shape);

/* Row-major from the start of `buffer`, which it retains. The caller may then change the offset
 * and strides. Elements are aligned to their size, or to that of their parts. */
Tensor *tensor_wrap(Context *context, Buffer *buffer, Dtype dtype, int rank, const int64_t *shape);

/* Another window on the same elements. */
Tensor *tensor_share(Context *context, const Tensor *tensor);

void tensor_free(Tensor *tensor);

/* The first element, on the tensor's device. */
static inline void *tensor_data(const Tensor *tensor)
{
    return tensor->buffer->data + tensor->offset * dtype_size(tensor->dtype);
}

static inline size_t tensor_bytes(const Tensor *tensor)
{
    return (size_t)tensor->count * (size_t)dtype_size(tensor->dtype);
}

static inline bool tensor_is_contiguous(const Tensor *tensor)
{
    int64_t expected = 1;
    for (int dim = tensor->rank - 1; dim >= 0; dim--) {
        if (tensor->shape[dim] != 1 && tensor->strides[dim] != expected)
            return tensor->count == 0;
        expected *= tensor->shape[dim];
    }
    return true;
}

/* True only if no element repeats: each stride clears all that the shorter ones can reach. */
bool tensor_is_distinct(const Tensor *tensor);

/* Gives a new tensor its dims in the order in which those of `model`, of the same rank, lie in
 * memory; unless the model is broadcast, and so has no such order. */
void tensor_order_like(Tensor *tensor, const Tensor *model);

/* The offset, from the first element, of the `index`th position of the first `rank` dimensions:
 * how a routine finds one matrix or one row of a batch. */
int64_t tensor_batch_offset(const Tensor *tensor, int rank, int64_t index);
