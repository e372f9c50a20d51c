#include "engine/core/resources.h"
#include "engine/cpu/products/product.h"

enum { LEAST_BATCH = 256, GROUPS_PER_TASK = 1024 };

/* The bytes from the start of a matrix to the end of the `count`th. */
static int64_t span(const Matrices *matrices, int64_t count, int64_t rows, int64_t columns,
                    int64_t size)
{
    return (count - 1) * matrices->batch_stride + (rows - 1) * matrices->row_stride +
           (columns - 1) * matrices->column_stride + size;
}

static bool runs_forwards(const Matrices *matrices)
{
    return matrices->batch_stride >= 0 && matrices->row_stride >= 0 && matrices->column_stride >= 0;
}

/* Sets the spans for a group of this many matrices, and says whether they fit. */
static bool try_group(Shuffles *shuffles, const ProductBlock *block, int64_t group)
{
    int64_t size = block->result.column_stride;
    int64_t room = 2 * ISA_SELECT(product_kernels)->register_size;
    shuffles->group = group;
    shuffles->left_span = span(&block->left, group, block->rows, block->depth, size);
    shuffles->right_span = span(&block->right, group, block->depth, block->columns, size);
    shuffles->result_span = group * block->result.batch_stride;
    return shuffles->left_span <= room && shuffles->right_span <= room &&
           shuffles->result_span <= room;
}

bool product_suits_shuffles(const Product *product, const ProductBlock *block)
{
    /* Below AVX-512 a shuffle of two registers is three instructions, too many for one matrix. */
    int least_group = isa_current() == ISA_AVX512 ? 1 : 2;
    Shuffles shuffles;
    return block->count >= LEAST_BATCH && block->depth <= MOST_SHUFFLE_STEPS &&
           product->left.dtype == product->dtype && runs_forwards(&block->left) &&
           runs_forwards(&block->right) && try_group(&shuffles, block, least_group);
}

static uint32_t word_at(const Matrices *matrices, int64_t matrix, int64_t row, int64_t column,
                        int64_t byte)
{
    return (uint32_t)((matrices_at(matrices, matrix, row, column) - matrices->data + byte) / 4);
}

static void plan_shuffles(Shuffles *shuffles, const Product *product, const ProductBlock *block)
{
    int64_t group = 1;
    while (try_group(shuffles, block, group + 1))
        group++;
    try_group(shuffles, block, group);
    shuffles->depth = block->depth;

    int64_t size = dtype_size(product->dtype), part = dtype_size(dtype_to_real(product->dtype));
    int64_t register_size = ISA_SELECT(product_kernels)->register_size;
    for (int64_t byte = 0; byte < shuffles->result_span; byte += 4) {
        int64_t element = byte / size, column = element % block->columns;
        int64_t row = element / block->columns % block->rows;
        int64_t matrix = element / block->columns / block->rows, word = byte % register_size / 4;
        for (int step = 0; step < block->depth; step++) {
            ShuffleStep *sources = &shuffles->steps[byte / register_size][step];
            sources->right[word] = word_at(&block->right, matrix, step, column, byte % size);
            sources->left[0][word] = word_at(&block->left, matrix, row, step, byte % part);
            sources->left[1][word] = sources->left[0][word] + (uint32_t)((size - part) / 4);
        }
    }
}

static void run_task(const Product *product, ProductBlock block, const Shuffles *shuffles,
                     int64_t first, int64_t count)
{
    ShuffleKernel *kernel = ISA_SELECT(product_kernels)->of[product->dtype].shuffled;
    block.left.data = product_matrix(product, &product->left, first);
    block.right.data = product_matrix(product, &product->right, first);
    block.result.data = product->result + first * block.result.batch_stride;
    block.count = count - count % shuffles->group;
    kernel(&block, shuffles);
    if (block.count == count)
        return;
    Shuffles rest = *shuffles;
    try_group(&rest, &block, count - block.count);
    run_task(product, block, &rest, first + block.count, rest.group);
}

bool product_by_shuffles(Context *context, const Product *product, const ProductBlock *block)
{
    Shuffles shuffles = {};
    plan_shuffles(&shuffles, product, block);
    int64_t share = GROUPS_PER_TASK * shuffles.group, across = (block->count - 1) / share + 1;
#pragma omp parallel for num_threads(resources_threads(context, product_work(product) / 4))
    for (int64_t task = 0; task < product->count / block->count * across; task++) {
        int64_t start = task % across * share, count = block->count - start;
        run_task(product, *block, &shuffles, task / across * block->count + start,
                 count < share ? count : share);
    }
    return true;
}
