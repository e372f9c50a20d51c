/* Matrix products. To column-major cuBLAS a row-major matrix is its transpose, so the result is
 * asked for as right^T @ left^T. Integers, which it lacks, and batches of small matrices, which
 * would leave its tiles nearly empty, are fused programs instead. */
#include "gpu/blas.h"
#include "gpu/routines.h"
#include "gpu/sketch.h"

enum { SMALL_SIDE = 8 };

/* The batch's dimensions, followed by `more`. */
static Dims after_batch(const Product *product, const int64_t *batch, int count,
                        const int64_t *more)
{
    Dims dims = dims_of(product->batch_rank, batch);
    for (int index = 0; index < count; index++)
        dims.at[dims.count++] = more[index];
    return dims;
}

static Sketch sketch_over(const Dims *shape)
{
    Sketch sketch = {.layout.rank = shape->count};
    memcpy(sketch.layout.shape, shape->at, (size_t)shape->count * sizeof *shape->at);
    return sketch;
}

/* In elements, for each dimension of the batch. */
static Dims result_strides(const Product *product)
{
    Dims strides = {product->batch_rank};
    int64_t stride = product->rows * product->columns;
    for (int dim = product->batch_rank - 1; dim >= 0; dim--) {
        strides.at[dim] = stride;
        stride *= product->batch_shape[dim];
    }
    return strides;
}

static Planes load_factor(Sketch *sketch, const Product *product, const Factor *factor, int count,
                          const int64_t *strides)
{
    return sketch_load(sketch, factor->dtype, factor->data,
                       after_batch(product, factor->batch_strides, count, strides).at,
                       factor->conjugate);
}

static void multiply_fused(Job *job, const Product *product)
{
    const Factor *left = &product->left, *right = &product->right;
    Dims shape = after_batch(product, product->batch_shape, 3,
                             (int64_t[]){product->rows, product->depth, product->columns});
    Sketch sketch = sketch_over(&shape);
    sketch.layout.reduced = dim_bit(product->batch_rank + 1);
    Planes a = load_factor(&sketch, product, left, 3,
                           (int64_t[]){left->row_stride, left->column_stride, 0});
    Planes b = load_factor(&sketch, product, right, 3,
                           (int64_t[]){0, right->row_stride, right->column_stride});
    Dims strides =
        after_batch(product, result_strides(product).at, 3, (int64_t[]){product->columns, 0, 1});
    sketch_sum(&sketch, sketch_apply(&sketch, OP_MUL, a, &b), product->result, strides.at);
    sketch_run(job, &sketch);
}

/* Replaces a factor by a row-major copy, conjugated if it was to be. Broadcasting is kept. */
static void pack(Job *job, const Product *product, Factor *factor, int64_t rows, int64_t columns)
{
    Factor packed = {factor->dtype, false, nullptr, columns, 1};
    Dims shape = after_batch(product, product->batch_shape, 2, (int64_t[]){rows, columns});
    int64_t count = rows * columns;
    for (int dim = product->batch_rank - 1; dim >= 0; dim--) {
        if (factor->batch_strides[dim] == 0)
            shape.at[dim] = 1;
        packed.batch_strides[dim] = shape.at[dim] == 1 ? 0 : count;
        count *= shape.at[dim];
    }
    packed.data = job_scratch(job, (size_t)count * (size_t)dtype_size(factor->dtype));

    Sketch sketch = sketch_over(&shape);
    Planes value = load_factor(&sketch, product, factor, 2,
                               (int64_t[]){factor->row_stride, factor->column_stride});
    sketch_store(&sketch, value, packed.dtype, packed.data,
                 after_batch(product, packed.batch_strides, 2, (int64_t[]){columns, 1}).at);
    sketch_run(job, &sketch);
    *factor = packed;
}

/* The leading dimension of `lines` lines of `length` elements, or 0 if they cannot have one. */
static int64_t leading(int64_t lines, int64_t line_stride, int64_t length, int64_t stride)
{
    if (length > 1 && stride != 1)
        return 0;
    return lines == 1 ? length : line_stride >= length ? line_stride : 0;
}

typedef struct Operation {
    cublasOperation_t operation;
    int64_t leading;
} Operation;

/* How cuBLAS is to read a factor, which is copied if there is no way. */
static Operation prepare(Job *job, const Product *product, Factor *factor, int64_t rows,
                         int64_t columns)
{
    bool forward = true;
    for (int dim = 0; dim < product->batch_rank; dim++)
        forward &= factor->batch_strides[dim] >= 0;
    int64_t plain = leading(rows, factor->row_stride, columns, factor->column_stride);
    int64_t transposed = leading(columns, factor->column_stride, rows, factor->row_stride);
    if (forward && plain && !factor->conjugate)
        return (Operation){CUBLAS_OP_N, plain};
    if (forward && transposed)
        return (Operation){factor->conjugate ? CUBLAS_OP_C : CUBLAS_OP_T, transposed};
    pack(job, product, factor, rows, columns);
    return (Operation){CUBLAS_OP_N, columns};
}

/* Sees the complex right factor and result as real matrices with twice the columns. */
static void make_real(Job *job, Product *product)
{
    Factor *right = &product->right;
    if (right->conjugate || (product->columns > 1 && right->column_stride != 1))
        pack(job, product, right, product->depth, product->columns);
    product->dtype = right->dtype = product->left.dtype;
    product->columns *= 2;
    right->row_stride *= 2;
    right->column_stride = 1;
    for (int dim = 0; dim < product->batch_rank; dim++)
        right->batch_strides[dim] *= 2;
}

/* One call takes the batch dimension `along` whole; with -1 there is a single product. */
static cublasStatus_t call_gemm(cublasHandle_t handle, const Product *product, Operation of_left,
                                Operation of_right, int64_t index, int along)
{
    static const cuDoubleComplex zero = {0, 0};
    bool is_double = dtype_to_real(product->dtype) == DTYPE_FLOAT64;
    const void *one = library_one(product->dtype);
    cublasComputeType_t compute = is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    cudaDataType type = library_type(product->left.dtype), result = library_type(product->dtype);
    int64_t m = product->columns, n = product->rows, k = product->depth;
    const char *a = product_matrix(product, &product->right, index);
    const char *b = product_matrix(product, &product->left, index);
    char *c = product->result + index * m * n * dtype_size(product->dtype);
    if (along < 0)
        return cublas.cublasGemmEx_64(handle, of_right.operation, of_left.operation, m, n, k, one,
                                      a, type, of_right.leading, b, type, of_left.leading, &zero, c,
                                      result, m, compute, CUBLAS_GEMM_DEFAULT);
    return cublas.cublasGemmStridedBatchedEx_64(
        handle, of_right.operation, of_left.operation, m, n, k, one, a, type, of_right.leading,
        product->right.batch_strides[along], b, type, of_left.leading,
        product->left.batch_strides[along], &zero, c, result, m, result_strides(product).at[along],
        product->batch_shape[along], compute, CUBLAS_GEMM_DEFAULT);
}

static void multiply_by_library(Job *job, Product *product)
{
    Operation of_left = prepare(job, product, &product->left, product->rows, product->depth);
    Operation of_right = prepare(job, product, &product->right, product->depth, product->columns);
    cublasHandle_t handle = cublas_handle(job);

    int along = product->batch_rank - 1;
    for (int dim = 0; dim < product->batch_rank; dim++)
        if (product->batch_shape[dim] > product->batch_shape[along])
            along = dim;
    int64_t inner = 1, length = along < 0 ? 1 : product->batch_shape[along];
    for (int dim = along + 1; dim < product->batch_rank; dim++)
        inner *= product->batch_shape[dim];
    for (int64_t turn = 0; turn < product->count / length; turn++) {
        if (job_failed(job) || context_interrupted(job->context))
            return;
        int64_t index = turn / inner * inner * length + turn % inner;
        cublas_check(job, call_gemm(handle, product, of_left, of_right, index, along));
    }
}

void gpu_matmul(Job *job, const RoutineCall *call)
{
    Product product;
    product_describe(&product, call);
    if (product.left.dtype != product.right.dtype)
        make_real(job, &product);
    bool small_batch = product.count > 1 && product.rows <= SMALL_SIDE &&
                       product.columns <= SMALL_SIDE && product.depth <= SMALL_SIDE;
    if (small_batch || !dtype_is_inexact(product.dtype))
        multiply_fused(job, &product);
    else
        multiply_by_library(job, &product);
}
