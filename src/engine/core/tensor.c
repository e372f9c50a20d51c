#include "engine/core/tensor.h"

#include <stdlib.h>

#include "engine/core/backend.h"
#include "engine/core/memory.h"

static size_t header_size(int rank)
{
    return sizeof(Tensor) + 2 * (size_t)rank * sizeof(int64_t);
}

/* With its shape and strides still to set. */
static inline Tensor *take(Context *context, Buffer *buffer, Dtype dtype, int rank, int64_t count)
{
    Tensor *tensor = pool_take(context, header_size(rank));
    if (tensor)
        *tensor = (Tensor){dtype, rank, count, buffer_retain(buffer), 0, tensor->shape + rank};
    return tensor;
}

Tensor *tensor_wrap(Context *context, Buffer *buffer, Dtype dtype, int rank, const int64_t *shape)
{
    int64_t count = shape_count(context, rank, shape);
    Tensor *tensor = count < 0 ? nullptr : take(context, buffer, dtype, rank, count);
    if (!tensor)
        return nullptr;
    int64_t stride = 1;
    for (int dim = rank - 1; dim >= 0; dim--) {
        tensor->shape[dim] = shape[dim];
        tensor->strides[dim] = stride;
        stride *= shape[dim];
    }
    return tensor;
}

Tensor *tensor_new(Context *context, Device device, Dtype dtype, int rank, const int64_t *shape)
{
    Tensor *tensor = tensor_wrap(context, nullptr, dtype, rank, shape);
    if (!tensor)
        return nullptr;
    tensor->buffer = backend_of(context, device)->allocate(context, device, tensor_bytes(tensor));
    if (tensor->buffer)
        return tensor;
    tensor_free(tensor);
    return nullptr;
}

Tensor *tensor_share(Context *context, const Tensor *tensor)
{
    Tensor *copy = take(context, tensor->buffer, tensor->dtype, tensor->rank, tensor->count);
    if (!copy)
        return nullptr;
    copy->offset = tensor->offset;
    for (int dim = 0; dim < tensor->rank; dim++) {
        copy->shape[dim] = tensor->shape[dim];
        copy->strides[dim] = tensor->strides[dim];
    }
    return copy;
}

void tensor_free(Tensor *tensor)
{
    if (!tensor)
        return;
    buffer_release(tensor->buffer);
    pool_give(tensor, header_size(tensor->rank));
}

bool tensor_is_distinct(const Tensor *tensor)
{
    for (int dim = 0; dim < tensor->rank; dim++) {
        int64_t stride = llabs(tensor->strides[dim]), reach = 0;
        for (int other = 0; other < tensor->rank; other++)
            if (other != dim && llabs(tensor->strides[other]) <= stride)
                reach += llabs(tensor->strides[other]) * (tensor->shape[other] - 1);
        if (tensor->shape[dim] > 1 && stride <= reach)
            return false;
    }
    return true;
}

int64_t tensor_batch_offset(const Tensor *tensor, int rank, int64_t index)
{
    int64_t offset = 0;
    for (int dim = rank - 1; dim > 0; dim--) {
        offset += index % tensor->shape[dim] * tensor->strides[dim];
        index /= tensor->shape[dim];
    }
    return rank ? offset + index * tensor->strides[0] : 0;
}

void tensor_order_like(Tensor *tensor, const Tensor *model)
{
    for (int dim = 0; dim < tensor->rank; dim++)
        if (model->shape[dim] > 1 && model->strides[dim] == 0)
            return;
    for (int dim = 0; dim < tensor->rank; dim++) {
        tensor->strides[dim] = 1;
        for (int other = 0; other < tensor->rank; other++) {
            int64_t gap = llabs(model->strides[dim]) - llabs(model->strides[other]);
            if (gap > 0 || (gap == 0 && other > dim))
                tensor->strides[dim] *= tensor->shape[other];
        }
    }
}
