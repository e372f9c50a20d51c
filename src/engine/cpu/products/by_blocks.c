#include <stdlib.h>

#include "engine/core/resources.h"
#include "engine/cpu/products/product.h"

/* Sizes in bytes. A panel of the right factor stays in L1 while the left's block, in L2, passes
 * over it. */
enum {
    CACHE_LINE = 64,
    STRIP = 256,
    PANEL = 32 << 10,
    LEFT_BLOCK = 256 << 10,
    TASK_WIDTH = 8 << 10
};

/* A factor that is read only once is read where it lies, in this many runs at a time. */
enum { STREAMS = 16 };

/* Mirroring half of a smaller Gram matrix costs more than computing it. */
enum { LEAST_TRIANGLE = 192 };

/* How a product is cut up. Only `depth` and `by_dots` bear on the rounding, so they never depend
 * on the number of threads. */
typedef struct Blocking {
    const Product *product;
    const ProductKernels *kernels;
    int64_t size;       /* of an element of the result */
    ProductBlock whole; /* the last dimension of the batch */
    bool swapped;       /* the right factor is on the left of `whole` */
    bool triangular;    /* the upper triangle is left to be mirrored */
    bool by_dots, packs_left, packs_right;
    int64_t count, rows, columns; /* of one task */
    int64_t depth, panel;         /* of one call of a kernel */
} Blocking;

static int64_t round_up(int64_t value, int64_t grain)
{
    return pieces_of(value, grain) * grain;
}

static void choose_kernel(Blocking *blocking)
{
    const ProductBlock *whole = &blocking->whole;
    int64_t size = blocking->size, stored = dtype_size(blocking->product->left.dtype);
    bool along_left = whole->left.column_stride == stored;
    bool across_right = whole->right.column_stride == stored;
    bool down_right = whole->right.row_stride == stored;
    bool thin = whole->columns == 1 || (down_right && (whole->rows <= 4 || whole->columns <= 4));
    blocking->by_dots =
        thin && (along_left || whole->rows == 1) && whole->depth * size >= STRIP / 2;

    bool right_is_reused = whole->rows > 32 && whole->depth > 32 && whole->columns * size > STRIP;
    blocking->packs_left =
        stored != size || (!along_left && (blocking->by_dots || right_is_reused));
    blocking->packs_right =
        stored != size || (blocking->by_dots ? !down_right : !across_right || right_is_reused);

    bool streams_left = !along_left && !right_is_reused &&
                        llabs(whole->left.column_stride) > STRIP && whole->rows > 32;
    bool streams_right = across_right && !right_is_reused && whole->columns * size > STRIP &&
                         whole->depth * whole->columns * size > LEFT_BLOCK;
    /* A narrow panel can be deep, so that the left's rows are read in long runs. */
    int64_t width =
        along_left ? least_of(STRIP, round_up(whole->columns * size, CACHE_LINE)) : STRIP;
    int64_t dot_length = blocking->packs_left ? PANEL / 8 : PANEL / 2;
    blocking->depth = least_of(whole->depth, blocking->by_dots               ? dot_length / size
                                             : streams_left || streams_right ? STREAMS
                                                                             : PANEL / width);
}

static void choose_sizes(Blocking *blocking)
{
    const ProductBlock *whole = &blocking->whole;
    int64_t size = blocking->size, length = blocking->depth * size;
    int64_t grain = blocking->by_dots ? 1 : STRIP / size;
    int64_t fitting = PANEL / length;
    blocking->panel = fitting >= whole->columns ? whole->columns : fitting / grain * grain;
    blocking->columns = least_of(whole->columns, TASK_WIDTH / size);

    /* Many rows repay packing. Otherwise few are better, for each is a stream of its own. */
    int64_t rows = blocking->packs_right && !blocking->by_dots ? 240
                   : whole->left.row_stride == size            ? PANEL / size / blocking->columns
                                                               : 0;
    rows += 24 + PANEL / (length + blocking->columns * size);
    if (blocking->by_dots && blocking->packs_left) /* read back at once, so best kept in L1 */
        rows = greatest_of(DOT_ROWS, PANEL / length);
    blocking->rows =
        least_of(whole->rows, least_of(rows, LEFT_BLOCK / length) / DOT_ROWS * DOT_ROWS);

    int64_t footprint =
        (whole->rows + whole->columns) * whole->depth + whole->rows * whole->columns;
    blocking->count = least_of(whole->count, pieces_of(PANEL / 2, footprint * size));
}

static int64_t count_tasks(const Blocking *blocking)
{
    const ProductBlock *whole = &blocking->whole;
    return blocking->product->count / whole->count * pieces_of(whole->count, blocking->count) *
           pieces_of(whole->rows, blocking->rows) * pieces_of(whole->columns, blocking->columns);
}

/* The size, in whole grains, of each of `parts` equal pieces. */
static int64_t equal_piece(int64_t total, int64_t parts, int64_t grain)
{
    return least_of(total, round_up(pieces_of(total, parts), grain));
}

/* Makes the tasks equal, and either many or as many for each thread. */
static void share_out(Blocking *blocking, int threads)
{
    const ProductBlock *whole = &blocking->whole;
    int64_t strip = STRIP / blocking->size;
    int64_t down = pieces_of(whole->rows, blocking->rows);
    int64_t across = pieces_of(whole->columns, blocking->columns);
    for (;;) {
        blocking->rows = equal_piece(whole->rows, down, DOT_ROWS);
        blocking->columns = equal_piece(whole->columns, across, strip);
        int64_t tasks = count_tasks(blocking);
        if (tasks >= 8 * threads || (tasks % threads == 0 && !blocking->triangular))
            return;
        if (blocking->columns > strip && blocking->columns > blocking->rows)
            across++;
        else if (blocking->rows > 2 * DOT_ROWS)
            down++;
        else
            return;
    }
}

static Matrices pack(const Blocking *blocking, char *space, Matrices source, int64_t count,
                     int64_t rows, int64_t columns)
{
    int64_t width = columns * blocking->size;
    width = width > CACHE_LINE ? round_up(width, CACHE_LINE) : width;
    count = source.batch_stride ? count : 1;
    Matrices packed = {space, width, blocking->size, count > 1 ? rows * width : 0,
                       source.conjugate};
    matrices_pack(blocking->product->left.dtype, &packed, &source, count, rows, columns);
    return packed;
}

static void multiply_panel(const Blocking *blocking, ProductBlock block)
{
    alignas(64) char space[2 * PANEL]; /* padding its rows less than doubles it */
    if (blocking->packs_right && blocking->by_dots)
        block.right = matrices_transposed(pack(blocking, space, matrices_transposed(block.right),
                                               block.count, block.columns, block.depth));
    else if (blocking->packs_right)
        block.right = pack(blocking, space, block.right, block.count, block.depth, block.columns);
    (blocking->by_dots ? blocking->kernels->dots : blocking->kernels->tiles)(&block);
}

/* `diagonal` is the column of the task at which its first row may stop. */
static void multiply_task(const Blocking *blocking, const ProductBlock *task, int64_t diagonal)
{
    alignas(64) char space[2 * LEFT_BLOCK];
    ProductBlock block = *task;
    block.left_is_packed = blocking->packs_left;
    int64_t columns = least_of(task->columns, diagonal + task->rows);
    for (int64_t step = 0; step < task->depth && !interrupt_requested; step += blocking->depth) {
        block.depth = least_of(blocking->depth, task->depth - step);
        block.accumulate = step > 0;
        Matrices left = task->left;
        left.data = matrices_at(&task->left, 0, 0, step);
        if (blocking->packs_left)
            left = pack(blocking, space, left, task->count, task->rows, block.depth);
        for (int64_t column = 0; column < columns; column += blocking->panel) {
            int64_t row = column > diagonal ? column - diagonal : 0;
            block.rows = task->rows - row;
            block.columns = least_of(blocking->panel, task->columns - column);
            block.left = left;
            block.left.data = matrices_at(&left, 0, row, 0);
            block.right.data = matrices_at(&task->right, 0, step, column);
            block.result.data = matrices_at(&task->result, 0, row, column);
            multiply_panel(blocking, block);
        }
    }
}

/* Takes the next digit off a task's number: which piece of `*extent` it has, to which that is cut.
 * Gives where the piece starts. */
static int64_t take_piece(int64_t *number, int64_t *extent, int64_t piece)
{
    if (*extent == piece)
        return 0;
    int64_t choices = pieces_of(*extent, piece), start = *number % choices * piece;
    *number /= choices;
    *extent = least_of(piece, *extent - start);
    return start;
}

static void run_task(const Blocking *blocking, int64_t number)
{
    bool swapped = blocking->swapped;
    const Product *product = blocking->product;
    ProductBlock task = blocking->whole;
    int64_t column = take_piece(&number, &task.columns, blocking->columns);
    int64_t row = take_piece(&number, &task.rows, blocking->rows);
    int64_t matrix = take_piece(&number, &task.count, blocking->count);
    matrix += number * blocking->whole.count;

    task.left.data = product_matrix(product, swapped ? &product->right : &product->left, matrix);
    task.right.data = product_matrix(product, swapped ? &product->left : &product->right, matrix);
    task.left.data = matrices_at(&task.left, 0, row, 0);
    task.right.data = matrices_at(&task.right, 0, 0, column);
    task.result.data = matrices_at(&task.result, matrix, row, column);
    int64_t diagonal = blocking->triangular ? row - column : task.columns;
    if (diagonal + task.rows > 0)
        multiply_task(blocking, &task, diagonal);
}

/* A result that is a vector is its own transpose, so a transposed matrix can change sides and be
 * read along its memory. */
static bool swap_sides(ProductBlock *block, int64_t stored)
{
    bool swaps = block->columns == 1 ? block->left.column_stride != stored && block->rows > 1
                                     : block->rows == 1 && block->right.column_stride != stored;
    if (swaps) {
        ProductBlock old = *block;
        block->rows = old.columns;
        block->columns = old.rows;
        block->left = matrices_transposed(old.right);
        block->right = matrices_transposed(old.left);
        block->result.row_stride = block->result.column_stride;
    }
    return swaps;
}

bool product_by_blocks(Context *context, const Product *product, const ProductBlock *block)
{
    Blocking blocking = {product, &ISA_SELECT(product_kernels)->of[product->dtype],
                         dtype_size(product->dtype), *block};
    blocking.swapped = swap_sides(&blocking.whole, dtype_size(product->left.dtype));
    blocking.triangular = product->rows >= LEAST_TRIANGLE && product->depth >= LEAST_TRIANGLE / 2 &&
                          product_is_gram(product);
    choose_kernel(&blocking);
    int threads = resources_threads(context, product_work(product));

    choose_sizes(&blocking);
    if (threads > 1)
        share_out(&blocking, threads);
    int64_t tasks = count_tasks(&blocking);
    if (threads == 1) {
        for (int64_t number = 0; number < tasks; number++)
            run_task(&blocking, number);
    } else {
        /* In a triangle the last tasks are the longest, so they go first. */
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1 + tasks / threads / 16)
        for (int64_t number = 0; number < tasks; number++)
            run_task(&blocking, blocking.triangular ? tasks - 1 - number : number);
    }
    for (int64_t index = 0; blocking.triangular && index < product->count; index++)
        product_mirror(product, index, false, threads);
    return !context_interrupted(context);
}
