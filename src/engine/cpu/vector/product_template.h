/* The product kernels for one type. The including file defines NAME(), Scalar, Vector, FUSED() and
 * PARTS, the number of scalars in an element.
 *
 * Complex elements stay interleaved. The products by the left's real and imaginary parts are summed
 * apart and meet only at the end, so the inner loop shuffles nothing and conjugates are free. */

#define LANES ((int)(VECTOR_SIZE / sizeof(Scalar)))

/* Subtracting zero keeps every value as it is, and so compiles to nothing. */
ALWAYS_INLINE Vector NAME(spread)(const char *scalar)
{
    return *(const Scalar *)scalar - (Vector){};
}

ALWAYS_INLINE Vector NAME(swap_parts)(Vector vector)
{
    return (Vector)pick_parts((Words)vector, sizeof(Scalar), 1, 0);
}

ALWAYS_INLINE Vector NAME(alternate)(Scalar even, Scalar odd)
{
    Vector evens = {}, odds = {};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        evens[lane] = (Scalar)(1 - lane % 2);
        odds[lane] = (Scalar)(lane % 2);
    }
    return even * evens + odd * odds;
}

/* The factors that join a sum by real parts and one by imaginary parts, with its parts swapped. */
ALWAYS_INLINE void NAME(make_signs)(Vector *signs, bool conjugate_left, bool conjugate_right)
{
    Scalar left = conjugate_left ? -1 : 1, right = conjugate_right ? -1 : 1;
    signs[0] = NAME(alternate)(1, right);
    signs[1] = NAME(alternate)(-left * right, left);
}

ALWAYS_INLINE Vector NAME(join)(const Vector *sums, const Vector *signs)
{
    if (PARTS == 1)
        return sums[0];
    return FUSED(NAME(swap_parts)(sums[PARTS - 1]), signs[1], FUSED(sums[0], signs[0], (Vector){}));
}

/* `rows` by `vectors` registers of results, of which the last column is cut to `part`. */
ALWAYS_INLINE void NAME(tile)(const ProductBlock *block, const char *left, const char *right,
                              char *result, int rows, int vectors, Part part, const Vector *signs)
{
    Vector sums[MOST_ROWS][ROW_VECTORS][PARTS];
    UNROLLED
    for (int index = 0; index < rows * vectors * PARTS; index++)
        sums[index / PARTS / vectors][index / PARTS % vectors][index % PARTS] = (Vector){};

    int fetched = rows == 1 && vectors >= MOST_VECTORS ? vectors * VECTOR_SIZE : 0;
    int ahead = block->rows == 1 ? BYTES_AHEAD : 0;
    for (int64_t step = block->depth; step > 0; step--) {
        Vector across[ROW_VECTORS];
        UNROLLED
        for (int at = 0; at < vectors; at++)
            across[at] = (Vector)(at < vectors - 1 ? load_whole(right + at * VECTOR_SIZE)
                                                   : load_part(right + at * VECTOR_SIZE, part));
        UNROLLED
        for (int byte = 0; byte < fetched; byte += CACHE_LINE)
            prefetch_from(right, byte + ahead);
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
        Vector sum = NAME(join)(sums[row][at], signs);
        if (block->accumulate)
            sum += (Vector)(at < vectors - 1 ? load_whole(target) : load_part(target, part));
        if (at < vectors - 1)
            store_whole(target, (Words)sum);
        else
            store_part(target, part, (Words)sum);
    }
}

/* Every row of one matrix, for `vectors` registers of columns. */
ALWAYS_INLINE void NAME(strip)(const ProductBlock *block, const char *left, const char *right,
                               char *result, int vectors, Part part, const Vector *signs)
{
    int fitting = ACCUMULATORS / (vectors * PARTS);
    int most = fitting < MOST_ROWS ? fitting : MOST_ROWS;
    for (int64_t remaining = block->rows, rows; remaining > 0; remaining -= rows) {
        if (remaining >= most)
            NAME(tile)(block, left, right, result, rows = most, vectors, part, signs);
        else if (most > 4 && remaining >= 4)
            NAME(tile)(block, left, right, result, rows = 4, vectors, part, signs);
        else if (most > 3 && remaining == 3)
            NAME(tile)(block, left, right, result, rows = 3, vectors, part, signs);
        else if (remaining >= 2)
            NAME(tile)(block, left, right, result, rows = 2, vectors, part, signs);
        else
            NAME(tile)(block, left, right, result, rows = 1, vectors, part, signs);
        left += rows * block->left.row_stride;
        result += rows * block->result.row_stride;
    }
}

/* The columns of every matrix from byte `start` up to `end`, in strips of equal width. */
ALWAYS_INLINE void NAME(strips)(const ProductBlock *restrict block, int64_t start, int64_t end,
                                int vectors)
{
    int64_t last = (end - 1) % VECTOR_SIZE + 1;
    Vector signs[2];
    NAME(make_signs)(signs, block->left.conjugate, block->right.conjugate);
    for (int64_t matrix = 0; matrix < block->count; matrix++) {
        const char *left = matrices_at(&block->left, matrix, 0, 0);
        const char *right = matrices_at(&block->right, matrix, 0, 0);
        char *result = matrices_at(&block->result, matrix, 0, 0);
        if (block->count > 1)
            fetch_later_product(block, matrix);
        for (int64_t offset = start; offset < end; offset += vectors * VECTOR_SIZE) {
            Part part = part_of(offset + vectors * VECTOR_SIZE < end ? VECTOR_SIZE : last);
            NAME(strip)(block, left, right + offset, result + offset, vectors, part, signs);
        }
    }
}

/* A lone row needs wider tiles to keep as many sums in flight. Gives the bytes that they cover. */
ALWAYS_INLINE int64_t NAME(wide_tiles)(const ProductBlock *restrict block, int64_t width)
{
    enum { VECTORS = ROW_VECTORS / PARTS, BYTES = VECTORS * VECTOR_SIZE };
    if (VECTORS <= (int)MOST_VECTORS || block->rows > 1 || block->count > 1)
        return 0;
    Vector signs[2];
    NAME(make_signs)(signs, block->left.conjugate, block->right.conjugate);
    for (int64_t offset = 0; offset + BYTES <= width; offset += BYTES)
        NAME(tile)(block, block->left.data, block->right.data + offset, block->result.data + offset,
                   1, VECTORS, part_of(VECTOR_SIZE), signs);
    return width - width % BYTES;
}

static void NAME(tiles)(const ProductBlock *restrict block)
{
    int64_t width = block->columns * PARTS * (int64_t)sizeof(Scalar);
    for (int64_t start = NAME(wide_tiles)(block, width), end; start < width; start = end) {
        int64_t needed = (width - start + VECTOR_SIZE - 1) / VECTOR_SIZE;
        int64_t taken = needed >= MOST_VECTORS ? needed & -MOST_VECTORS : needed >= 2 ? 2 : 1;
        end = taken == needed ? width : start + taken * VECTOR_SIZE;
        if (taken >= MOST_VECTORS)
            NAME(strips)(block, start, end, MOST_VECTORS);
        else if (taken == 2)
            NAME(strips)(block, start, end, 2);
        else
            NAME(strips)(block, start, end, 1);
    }
}

/* One register of the results of a group, from two of each factor. */
ALWAYS_INLINE Words NAME(shuffle_product)(const Shuffles *shuffles, int half, const Words *left,
                                          const Words *right, const Vector *signs)
{
    Vector sums[PARTS] = {};
    for (int step = 0; step < shuffles->depth; step++) {
        const ShuffleStep *sources = &shuffles->steps[half][step];
        Vector across = (Vector)shuffle_words(right, sources->right);
        UNROLLED
        for (int part = 0; part < PARTS; part++)
            sums[part] =
                FUSED((Vector)shuffle_words(left, sources->left[part]), across, sums[part]);
    }
    return (Words)NAME(join)(sums, signs);
}

static void NAME(shuffled)(const ProductBlock *restrict block, const Shuffles *restrict shuffles)
{
    Vector signs[2];
    NAME(make_signs)(signs, block->left.conjugate, block->right.conjugate);
    Part left_parts[2], right_parts[2], result_parts[2];
    split_span(left_parts, shuffles->left_span);
    split_span(right_parts, shuffles->right_span);
    split_span(result_parts, shuffles->result_span);
    for (int64_t matrix = 0; matrix < block->count; matrix += shuffles->group) {
        const char *from_left = matrices_at(&block->left, matrix, 0, 0);
        const char *from_right = matrices_at(&block->right, matrix, 0, 0);
        char *result = matrices_at(&block->result, matrix, 0, 0);
        fetch_later_group(from_left, from_right, result);
        Words left[2], right[2];
        UNROLLED
        for (int half = 0; half < 2; half++) {
            left[half] = load_part(from_left + half * VECTOR_SIZE, left_parts[half]);
            right[half] = load_part(from_right + half * VECTOR_SIZE, right_parts[half]);
        }
        UNROLLED
        for (int half = 0; half < 2; half++)
            if (half * VECTOR_SIZE < shuffles->result_span)
                store_part(result + half * VECTOR_SIZE, result_parts[half],
                           NAME(shuffle_product)(shuffles, half, left, right, signs));
    }
}

/* The sums of the even lanes and of the odd ones. */
ALWAYS_INLINE void NAME(fold)(Vector vector, Scalar *totals)
{
    typedef Scalar Quarter __attribute__((vector_size(16)));
    Quarter quarters[VECTOR_SIZE / 16], sum = {};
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
    Vector sums[DOT_ROWS][PARTS] = {};
    int64_t length = block->depth * PARTS * (int64_t)sizeof(Scalar), at = 0;
    int64_t stride = block->left.row_stride, step = DOT_ROWS / rows * VECTOR_SIZE;
    int64_t ahead = block->left_is_packed ? 0 : rows == 1 ? BYTES_AHEAD : rows * stride;
    for (; at + step <= length; at += step) {
        UNROLLED
        for (int index = 0; index < DOT_ROWS; index++) {
            int64_t place = at + index / rows * VECTOR_SIZE;
            prefetch_from(left + index % rows * stride + place, ahead);
            NAME(dot_step)(sums[index], load_whole(left + index % rows * stride + place),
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
