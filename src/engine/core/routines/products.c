#include "engine/core/routines/products.h"

#include "engine/core/routine.h"

static int batch_rank(const Tensor *tensor)
{
    return tensor->rank > 2 ? tensor->rank - 2 : 0;
}

/* The stride along dimension `dim` of a broadcast batch of `rank` dimensions. */
static int64_t batch_stride(const Tensor *tensor, int rank, int dim)
{
    int own = dim - rank + batch_rank(tensor);
    return own < 0 || tensor->shape[own] == 1 ? 0 : tensor->strides[own];
}

static void describe_factor(Factor *factor, const Tensor *tensor, bool conjugate)
{
    factor->dtype = tensor->dtype;
    factor->conjugate = conjugate;
    factor->data = tensor_data(tensor);
    factor->row_stride = tensor->strides[batch_rank(tensor)];
    factor->column_stride = tensor->strides[tensor->rank - 1];
}

static void append_batch(Product *product, int64_t size, int64_t left_stride, int64_t right_stride)
{
    int last = product->batch_rank - 1;
    if (last < 0 || product->left.batch_strides[last] != size * left_stride ||
        product->right.batch_strides[last] != size * right_stride) {
        last = product->batch_rank++;
        product->batch_shape[last] = 1;
    }
    product->count *= size;
    product->batch_shape[last] *= size;
    product->left.batch_strides[last] = left_stride;
    product->right.batch_strides[last] = right_stride;
}

static void fold_batch(Product *product)
{
    int last = product->batch_rank - 1;
    if (last < 0 || product->right.batch_strides[last] != 0)
        return;
    Factor *left = &product->left;
    if (product->rows == 1)
        left->row_stride = left->batch_strides[last];
    if (left->batch_strides[last] != product->rows * left->row_stride)
        return;
    product->rows *= product->batch_shape[last];
    product->count /= product->batch_shape[last];
    product->batch_rank--;
}

void product_describe(Product *product, const RoutineCall *call)
{
    const Tensor *left = call->inputs[0], *right = call->inputs[1], *result = call->outputs[0];
    const MatmulOptions *options = call->options;
    product->rows = left->rank > 1 ? left->shape[left->rank - 2] : 1;
    product->depth = left->shape[left->rank - 1];
    product->columns = right->rank > 1 ? right->shape[right->rank - 1] : 1;
    product->count = 1;
    product->dtype = result->dtype;
    product->result = tensor_data(result);
    product->batch_rank = 0;
    describe_factor(&product->left, left, options->conjugate_left);
    describe_factor(&product->right, right, options->conjugate_right);

    int rank = batch_rank(left->rank > right->rank ? left : right);
    for (int dim = 0; dim < rank; dim++)
        if (result->shape[dim] != 1)
            append_batch(product, result->shape[dim], batch_stride(left, rank, dim),
                         batch_stride(right, rank, dim));
    fold_batch(product);
}

char *product_matrix(const Product *product, const Factor *factor, int64_t index)
{
    int64_t offset = 0;
    for (int dim = product->batch_rank - 1; dim > 0; dim--) {
        offset += index % product->batch_shape[dim] * factor->batch_strides[dim];
        index /= product->batch_shape[dim];
    }
    if (product->batch_rank)
        offset += index * factor->batch_strides[0];
    return factor->data + offset * dtype_size(factor->dtype);
}

bool product_is_gram(const Product *product)
{
    const Factor *left = &product->left, *right = &product->right;
    bool mirrored = left->data == right->data && left->dtype == right->dtype &&
                    product->rows == product->columns && left->row_stride == right->column_stride &&
                    left->column_stride == right->row_stride;
    for (int dim = 0; mirrored && dim < product->batch_rank; dim++)
        mirrored = left->batch_strides[dim] == right->batch_strides[dim];
    return mirrored && (!dtype_is_complex(left->dtype) || left->conjugate != right->conjugate);
}
