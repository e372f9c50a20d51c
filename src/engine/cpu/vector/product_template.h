/* The product kernels for one type. The including file defines NAME(), Scalar, Vector, FUSED() and
 * PARTS, the number of scalars in an element.
 *
 * Complex elements stay interleaved. The products by the left's real and imaginary parts are summed
 * apart and meet only at the end, so the inner loop shuffles nothing and conjugates are free. */

#define LANES ((int)(VECTOR_SIZE / sizeof(Scalar)))

/* Subtracting zero keeps every value as it is, and so compiles to nothing. */
ALWAYS_INLINE Vector NAME(spread)(const char *scalar)
{
    return *(const Scalar *)scalar - (Vector){0};
}

ALWAYS_INLINE Vector NAME(swap_parts)(Vector vector)
{
    Vector swapped;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        swapped[lane] = vector[lane ^ 1];
    return swapped;
}

ALWAYS_INLINE Vector NAME(alternate)(Scalar even, Scalar odd)
{
    Vector evens, odds;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        evens[lane] = (Scalar)(1 - lane % 2);
        odds[lane] = (Scalar)(lane % 2);
    }
    return even * evens + odd * odds;
}

/* `rows` by `vectors` registers of results, of which the last column is cut to `part`. */
ALWAYS_INLINE void NAME(tile)(const ProductBlock *block, const char *left, const char *right,
                              char *result, int rows, int vectors, Part part, const Vector *signs)
{
    Vector sums[MOST_ROWS][MOST_VECTORS][PARTS];
    UNROLLED
    for (int index = 0; index < rows * vectors * PARTS; index++)
        sums[index / PARTS / vectors][index / PARTS % vectors][index % PARTS] = (Vector){0};

    for (int64_t step = block->depth; step > 0; step--) {
        Vector across[MOST_VECTORS];
        UNROLLED
        for (int at = 0; at < vectors; at++)
            across[at] = (Vector)(at < vectors - 1 ? load_whole(right + at * VECTOR_SIZE)
                                                   : load_part(right + at * VECTOR_SIZE, part));
        UNROLLED
        for (int index = 0; index < rows * PARTS; index++) {
            int row = index / PARTS, half = index % PARTS;
            Vector down = NAME(spread)(left + row * block->left.row_stride + half * sizeof(Scalar));
            UNROLLED
            for (int at = 0; at < vectors; at++)
                sums[row][at][half] = FUSED(down, across[at], sums[row][at][half]);
        }
        left += block->left.column_stride;
        right += block->right.row_stride;
    }

    UNROLLED
    for (int index = 0; index < rows * vectors; index++) {
        int row = index / vectors, at = index % vectors;
        char *target = result + row * block->result.row_stride + at * VECTOR_SIZE;
        Vector sum = sums[row][at][0];
        if (PARTS == 2)
            sum = FUSED(NAME(swap_parts)(sums[row][at][PARTS - 1]), signs[1],
                        FUSED(sum, signs[0], (Vector){0}));
        if (block->accumulate)
            sum += (Vector)(at < vectors - 1 ? load_whole(target) : load_part(target, part));
        if (at < vectors - 1)
            store_whole(target, (Words)sum);
        else
            store_part(target, part, (Words)sum);
    }
}

/* Every row of every matrix, for the `vectors` registers of columns that start at byte `offset`. */
ALWAYS_INLINE void NAME(strip)(const ProductBlock *shared, int64_t offset, int vectors, Part part)
{
    const ProductBlock block = *shared; /* so that stores cannot be taken to change it */
    int fitting = ACCUMULATORS / (vectors * PARTS);
    int most = fitting < MOST_ROWS ? fitting : MOST_ROWS;
    Scalar left_sign = block.left.conjugate ? -1 : 1, right_sign = block.right.conjugate ? -1 : 1;
    Vector signs[2] = {NAME(alternate)(1, right_sign),
                       NAME(alternate)(-left_sign * right_sign, left_sign)};

    for (int64_t matrix = 0; matrix < block.count; matrix++) {
        const char *left = block.left.data + matrix * block.left.batch_stride;
        const char *right = block.right.data + matrix * block.right.batch_stride + offset;
        char *result = block.result.data + matrix * block.result.batch_stride + offset;
        for (int64_t remaining = block.rows, rows; remaining > 0; remaining -= rows) {
            if (remaining >= most)
                NAME(tile)(&block, left, right, result, rows = most, vectors, part, signs);
            else if (most > 4 && remaining >= 4)
                NAME(tile)(&block, left, right, result, rows = 4, vectors, part, signs);
            else if (most > 3 && remaining == 3)
                NAME(tile)(&block, left, right, result, rows = 3, vectors, part, signs);
            else if (remaining >= 2)
                NAME(tile)(&block, left, right, result, rows = 2, vectors, part, signs);
            else
                NAME(tile)(&block, left, right, result, rows = 1, vectors, part, signs);
            left += rows * block.left.row_stride;
            result += rows * block.result.row_stride;
        }
    }
}

static void NAME(tiles)(const ProductBlock *block)
{
    int64_t width = block->columns * PARTS * (int64_t)sizeof(Scalar);
    for (int64_t offset = 0; offset < width;) {
        int64_t needed = (width - offset + VECTOR_SIZE - 1) / VECTOR_SIZE;
        int vectors = needed >= MOST_VECTORS ? MOST_VECTORS : needed >= 2 ? 2 : 1;
        int64_t last = width - offset - (vectors - 1) * VECTOR_SIZE;
        Part part = part_of(last < VECTOR_SIZE ? last : VECTOR_SIZE);
        if (vectors == 1)
            NAME(strip)(block, offset, 1, part);
        else if (vectors == 2)
            NAME(strip)(block, offset, 2, part);
        else
            NAME(strip)(block, offset, MOST_VECTORS, part);
        offset += vectors * VECTOR_SIZE;
    }
}

/* The sums of the even lanes and of the odd ones. */
ALWAYS_INLINE void NAME(fold)(Vector vector, Scalar *totals)
{
    typedef Scalar Quarter __attribute__((vector_size(16)));
    Quarter quarters[VECTOR_SIZE / 16], sum = {0};
    memcpy(quarters, &vector, sizeof vector);
    UNROLLED
    for (int index = 0; index < VECTOR_SIZE / 16; index++)
        sum += quarters[index];
    totals[0] = totals[1] = 0;
    UNROLLED
    for (int lane = 0; lane < (int)(16 / sizeof(Scalar)); lane++)
        totals[lane % 2] += sum[lane];
}

ALWAYS_INLINE void NAME(finish_dot)(const ProductBlock *block, const Vector *sums, Scalar *result)
{
    Scalar straight[2], crossed[2];
    NAME(fold)(sums[0], straight);
    NAME(fold)(sums[PARTS - 1], crossed);
    Scalar left_sign = block->left.conjugate ? -1 : 1, right_sign = block->right.conjugate ? -1 : 1;
    Scalar total[2] = {straight[0] + (PARTS == 1 ? 1 : -left_sign * right_sign) * straight[1],
                       right_sign * crossed[0] + left_sign * crossed[1]};
    for (int half = 0; half < PARTS; half++)
        result[half] = total[half] + (block->accumulate ? result[half] : 0);
}

ALWAYS_INLINE void NAME(dot_step)(Vector *sums, Words left, Words right)
{
    sums[0] = FUSED((Vector)left, (Vector)right, sums[0]);
    if (PARTS == 2)
        sums[PARTS - 1] = FUSED((Vector)left, NAME(swap_parts)((Vector)right), sums[PARTS - 1]);
}

/* `rows` rows against one column. A lone row is read in several interleaved runs instead, to keep
 * as many sums in flight. */
ALWAYS_INLINE void NAME(dot)(const ProductBlock *block, const char *left, const char *right,
                             char *result, int rows)
{
    Vector sums[DOT_ROWS][PARTS] = {0};
    int64_t length = block->depth * PARTS * (int64_t)sizeof(Scalar), at = 0;
    int64_t stride = block->left.row_stride, step = DOT_ROWS / rows * VECTOR_SIZE;
    for (; at + step <= length; at += step) {
        UNROLLED
        for (int index = 0; index < DOT_ROWS; index++) {
            int64_t place = at + index / rows * VECTOR_SIZE;
            NAME(dot_step)
            (sums[index], load_whole(left + index % rows * stride + place),
             load_whole(right + place));
        }
    }
    for (; at < length; at += VECTOR_SIZE) {
        Part part = part_of(length - at < VECTOR_SIZE ? length - at : VECTOR_SIZE);
        Words column = load_part(right + at, part);
        UNROLLED
        for (int row = 0; row < rows; row++)
            NAME(dot_step)(sums[row], load_part(left + row * stride + at, part), column);
    }
    UNROLLED
    for (int index = rows * PARTS; index < DOT_ROWS * PARTS; index++)
        sums[0][index % PARTS] += sums[index / PARTS][index % PARTS];
    UNROLLED
    for (int row = 0; row < rows; row++)
        NAME(finish_dot)(block, sums[row], (Scalar *)(result + row * block->result.row_stride));
}

static void NAME(dots)(const ProductBlock *block)
{
    for (int64_t matrix = 0; matrix < block->count; matrix++) {
        for (int64_t row = 0, rows; row < block->rows; row += rows) {
            rows = block->rows - row >= DOT_ROWS ? DOT_ROWS : 1;
            for (int64_t column = 0; column < block->columns; column++) {
                const char *left = matrices_at(&block->left, matrix, row, 0);
                const char *right = matrices_at(&block->right, matrix, 0, column);
                char *result = matrices_at(&block->result, matrix, row, column);
                if (rows == 1)
                    NAME(dot)(block, left, right, result, 1);
                else
                    NAME(dot)(block, left, right, result, DOT_ROWS);
            }
        }
    }
}

#undef LANES
#undef NAME
#undef PARTS
