#include "engine/cpu/cpu.h"
#include "engine/cpu/product.h"
#include "engine/cpu/product_kernel.h"

static bool multiply(Context *context, const Product *product)
{
    return product_suits_blas(product) ? product_by_blas(context, product)
                                       : product_by_blocks(context, product);
}

/* A row-major copy of a batch of matrices. */
static Tensor *copy_matrices(Context *context, const Tensor *source)
{
    Tensor *copy = tensor_new(context, DEVICE_CPU, source->dtype, source->rank, source->shape);
    if (!copy)
        return NULL;
    int batch_rank = source->rank - 2;
    int64_t size = dtype_size(source->dtype);
    int64_t rows = source->shape[batch_rank], columns = source->shape[batch_rank + 1];
    Matrices to = {tensor_data(copy), columns * size, size};
    Matrices from = {NULL, source->strides[batch_rank] * size,
                     source->strides[batch_rank + 1] * size};
    for (int64_t index = 0; index < source->count / (rows * columns); index++) {
        from.data =
            (char *)tensor_data(source) + tensor_batch_offset(source, batch_rank, index) * size;
        ISA_SELECT(product_kernels)->of[source->dtype].pack(&to, &from, 1, rows, columns);
        to.data += rows * columns * size;
    }
    return copy;
}

/* A complex matrix with contiguous rows is a real one of twice as many columns, and so is the
 * result of multiplying it by a real matrix. */
static void view_as_real(Product *product)
{
    product->dtype = product->right.dtype = product->left.dtype;
    product->columns *= 2;
    product->right.column_stride = 1;
    product->right.row_stride *= 2;
    for (int dim = 0; dim < product->batch_rank; dim++)
        product->right.batch_strides[dim] *= 2;
}

static bool matmul(Context *context, const RoutineCall *call)
{
    Product product;
    product_describe(&product, call);
    if (product.left.dtype == product.right.dtype)
        return multiply(context, &product);
    if (product.columns == 1 || product.right.column_stride == 1) {
        view_as_real(&product);
        return multiply(context, &product);
    }
    RoutineCall on_copy = *call;
    Tensor *copy = copy_matrices(context, call->inputs[1]);
    on_copy.inputs[1] = copy;
    bool done = copy && matmul(context, &on_copy);
    tensor_free(copy);
    return done;
}

const RoutineRow cpu_product_routines[] = {{ROUTINE_MATMUL, matmul}, {0}};
