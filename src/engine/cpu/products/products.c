#include "engine/cpu/cpu.h"
#include "engine/cpu/products/product.h"

static void describe_matrices(Matrices *matrices, const Product *product, const Factor *factor,
                              int64_t rows, int64_t columns)
{
    int64_t size = dtype_size(factor->dtype);
    int64_t batch_stride = product->batch_rank ? factor->batch_strides[product->batch_rank - 1] : 0;
    *matrices = (Matrices){factor->data, (rows > 1 ? factor->row_stride : 1) * size,
                           (columns > 1 ? factor->column_stride : 1) * size, batch_stride * size,
                           factor->conjugate};
}

static void product_block(const Product *product, ProductBlock *block)
{
    int64_t size = dtype_size(product->dtype), width = product->columns * size;
    block->rows = product->rows;
    block->depth = product->depth;
    block->columns = product->columns;
    block->count = product->batch_rank ? product->batch_shape[product->batch_rank - 1] : 1;
    block->accumulate = block->left_is_packed = false;
    describe_matrices(&block->left, product, &product->left, product->rows, product->depth);
    describe_matrices(&block->right, product, &product->right, product->depth, product->columns);
    block->result = (Matrices){product->result, width, size, product->rows * width, false};
}

/* The small products of a loop should cost their arithmetic and nothing else. */
static bool is_small_and_plain(const Product *product, const ProductBlock *block)
{
    return product->batch_rank <= 1 && block->count <= 32 && block->count * block->rows <= 64 &&
           block->depth <= (block->columns > 1 ? 32 : 8) && block->columns <= 32 &&
           block->right.column_stride == block->result.column_stride &&
           product->left.dtype == product->dtype;
}

static bool multiply(Context *context, const Product *product)
{
    ProductBlock block;
    product_block(product, &block);
    const ProductKernelTable *table = ISA_SELECT(product_kernels);
    if (is_small_and_plain(product, &block)) {
        table->of[product->dtype].tiles(&block);
        return true;
    }
    if (product_suits_blas(product))
        return product_by_blas(context, product);
    if (product_suits_shuffles(product, &block))
        return product_by_shuffles(context, product, &block);
    return product_by_blocks(context, product, &block);
}

/* A row-major copy of a batch of matrices. */
static Tensor *copy_matrices(Context *context, const Tensor *source)
{
    Tensor *copy = tensor_new(context, DEVICE_CPU, source->dtype, source->rank, source->shape);
    if (!copy)
        return nullptr;
    int batch_rank = source->rank - 2;
    int64_t size = dtype_size(source->dtype);
    int64_t rows = source->shape[batch_rank], columns = source->shape[batch_rank + 1];
    Matrices to = {tensor_data(copy), columns * size, size};
    Matrices from = {nullptr, source->strides[batch_rank] * size,
                     source->strides[batch_rank + 1] * size};
    for (int64_t index = 0; index < source->count / (rows * columns); index++) {
        from.data =
            (char *)tensor_data(source) + tensor_batch_offset(source, batch_rank, index) * size;
        matrices_pack(source->dtype, &to, &from, 1, rows, columns);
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
