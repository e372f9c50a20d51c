/* Template: the kernels of linalg/small.h for one element type. See linalg/each_dtype.h. */

#define LANES (VECTOR_SIZE * 8 / BITS)
#define V TYPED(Vector)
#define Mask TYPED(Mask)
#define E TYPED(Element)
#include "engine/cpu/vector/small_elements_template.h"

/* Loads the matrices A, and gives those that are not finite. */
static Mask TYPED(load_a)(E *a, const SmallBatch *batch, int64_t first, int count)
{
    int area = batch->n * batch->n;
    TYPED(load)(a, batch->a, first, area, count);
    return TYPED(not_finite)(a, area);
}

/* Stores matrices, and reports the matrices in `doubt` and those that have overflowed. */
static uint32_t TYPED(finish)(E *x, Mask doubt, const SmallBatch *batch, int64_t first, int count)
{
    int area = batch->n * (batch->b ? batch->r : batch->n);
    doubt |= TYPED(not_finite)(x, area);
    TYPED(store)(x, batch->out[0], first, area, count);
    return TYPED(bits)(doubt);
}

static inline void TYPED(swap_where)(Mask mask, E *one, E *other, int length)
{
    for (int at = 0; at < length; at++) {
        E kept = one[at];
        one[at] = TYPED(select)(mask, other[at], kept);
        other[at] = TYPED(select)(mask, kept, other[at]);
    }
}

static inline void TYPED(subtract_multiple)(E *restrict row, E factor, const E *restrict other,
                                            int length)
{
    for (int at = 0; at < length; at++)
        row[at] = TYPED(sub)(row[at], TYPED(mul)(factor, other[at]));
}

/* Makes `a` upper triangular, with the same row operations on the r columns of `x`. Gives the
 * matrices in which a pivot has all but cancelled, and sets `odd` for an odd number of swaps. */
ALWAYS_INLINE Mask TYPED(eliminate)(E *a, int n, E *x, int r, Mask *odd)
{
    Mask doubt = {};
    for (int k = 0; k < n; k++) {
        E *pivot = &a[k * n + k];
        V best = TYPED(size)(*pivot), above = {};
        for (int row = k + 1; row < n; row++) {
            V size = TYPED(size)(a[row * n + k]);
            Mask better = size > best;
            best = TYPED(choose)(better, size, best);
            *odd ^= better;
            TYPED(swap_where)(better, pivot, &a[row * n + k], n - k);
            TYPED(swap_where)(better, &x[k * r], &x[row * r], r);
        }
        for (int row = 0; row < k; row++)
            above += TYPED(size)(a[row * n + k]);
        doubt |= ~(best > SUSPECT_PIVOT * above) | (best == (REAL)INFINITY);
        E divisor = *pivot;
        for (int row = k + 1; row < n; row++) {
            E factor = TYPED(div)(a[row * n + k], divisor);
            TYPED(subtract_multiple)(&a[row * n + k + 1], factor, pivot + 1, n - k - 1);
            TYPED(subtract_multiple)(&x[row * r], factor, &x[k * r], r);
        }
    }
    return doubt;
}

static Mask TYPED(divide)(E *x, int r, E *a, int n)
{
    Mask odd = {}, doubt = TYPED(eliminate)(a, n, x, r, &odd);
    for (int k = n - 1; k >= 0; k--) {
        E pivot = a[k * n + k];
        for (int column = 0; column < r; column++) {
            E rest = x[k * r + column];
            for (int j = k + 1; j < n; j++)
                rest = TYPED(sub)(rest, TYPED(mul)(a[k * n + j], x[j * r + column]));
            x[k * r + column] = TYPED(add)(TYPED(div)(rest, pivot), (E){}); /* never -0 */
        }
    }
    return doubt;
}

static uint32_t TYPED(solve)(const SmallBatch *batch, int64_t first, int count)
{
    E a[SMALL_AREA], x[SMALL_SIDE * SMALL_WIDTH];
    int area = batch->n * batch->r;
    Mask doubt = TYPED(load_a)(a, batch, first, count);
    TYPED(load)(x, batch->b, first, area, count);
    doubt |= TYPED(divide)(x, batch->r, a, batch->n);
    return TYPED(finish)(x, doubt, batch, first, count);
}

static uint32_t TYPED(inverse)(const SmallBatch *batch, int64_t first, int count)
{
    E a[SMALL_AREA], x[SMALL_AREA];
    int n = batch->n;
    Mask doubt = TYPED(load_a)(a, batch, first, count);
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++)
            x[row * n + column] = TYPED(constant)(row == column);
    doubt |= TYPED(divide)(x, n, a, n);
    return TYPED(finish)(x, doubt, batch, first, count);
}

/* A constant n unrolls the loops, whose counting would take longer than their arithmetic. */
ALWAYS_INLINE Mask TYPED(multiply_pivots)(E *result, const SmallBatch *batch, int64_t first,
                                          int count, int n)
{
    const REAL safe = BITS == 64 ? (REAL)0x1p+500 : 0x1p+100f;
    E a[SMALL_AREA];
    TYPED(load_sized)(a, batch->a, first, n * n, count);
    Mask odd = {}, doubt = TYPED(not_finite)(a, n * n);
    doubt |= TYPED(eliminate)(a, n, a, 0, &odd);
    E product = TYPED(select)(odd, TYPED(constant)(-1), TYPED(constant)(1));
    for (int k = 0; k < n; k++) {
        product = TYPED(mul)(product, a[k * n + k]);
        doubt |= ~((TYPED(size)(product) > 1 / safe) & (TYPED(size)(product) < safe));
    }
    *result = TYPED(add)(product, (E){});
    return doubt;
}

/* The determinant, or its sign and logarithm. */
static uint32_t TYPED(determinant)(const SmallBatch *batch, int64_t first, int count)
{
    E product;
    Mask doubt = batch->n == 2   ? TYPED(multiply_pivots)(&product, batch, first, count, 2)
                 : batch->n == 3 ? TYPED(multiply_pivots)(&product, batch, first, count, 3)
                                 : TYPED(multiply_pivots)(&product, batch, first, count, batch->n);
    for (int lane = 0; batch->out[1] && lane < count; lane++) {
        V *parts = (V *)&product;
        double real = parts[0][lane], imag = PARTS == 2 ? parts[PARTS - 1][lane] : 0;
        double size = PARTS == 2 ? sqrt(real * real + imag * imag) : fabs(real);
        ((REAL *)batch->out[1])[first + lane] = (REAL)log(size);
        for (int part = 0; part < PARTS; part++)
            parts[part][lane] /= (REAL)size;
    }
    TYPED(store)(&product, batch->out[0], first, 1, count);
    return TYPED(bits)(doubt);
}

static uint32_t TYPED(cholesky)(const SmallBatch *batch, int64_t first, int count)
{
    E a[SMALL_AREA];
    int n = batch->n;
    Mask doubt = TYPED(load_a)(a, batch, first, count);
    V asymmetry = {}, largest = {};
    for (int k = 0; k < n; k++) {
        V root = {};
        largest = TYPED(larger)(largest, a[k * n + k].re);
        for (int row = k; row < n; row++) {
            E rest = a[row * n + k], gap = TYPED(sub)(rest, TYPED(conj)(a[k * n + row]));
            asymmetry = TYPED(larger)(asymmetry, TYPED(size)(gap));
            for (int j = 0; j < k; j++)
                rest = TYPED(sub)(rest, TYPED(mul)(a[row * n + j], TYPED(conj)(a[k * n + j])));
            if (row == k) {
                doubt |= ~(rest.re > 0);
                for (int lane = 0; lane < LANES; lane++)
                    root[lane] = sqrt(rest.re[lane]);
            }
            a[k * n + row] = (E){};
            a[row * n + k] = row == k ? (E){.re = root} : TYPED(over)(rest, root);
        }
    }
    doubt |= asymmetry > (REAL)batch->tolerance * largest;
    return TYPED(finish)(a, doubt, batch, first, count);
}

/* c = a b + base, where `base` may be c or null. A constant n keeps a row of c in registers. */
ALWAYS_INLINE void TYPED(multiply_sized)(E *c, const E *a, const E *b, const E *base, int n)
{
    for (int row = 0; row < n; row++) {
        E sums[TINY_SIDE];
        for (int column = 0; column < n; column++)
            sums[column] = TYPED(mul)(a[row * n], b[column]);
#pragma GCC unroll 1
        for (int k = 1; k < n; k++)
            for (int column = 0; column < n; column++)
                sums[column] =
                    TYPED(add)(sums[column], TYPED(mul)(a[row * n + k], b[k * n + column]));
        for (int column = 0; column < n; column++)
            c[row * n + column] = TYPED(add)(sums[column], base ? base[row * n + column] : (E){});
    }
}

static void TYPED(multiply)(E *c, const E *a, const E *b, const E *base, int n)
{
    switch (n) {
    case 1: TYPED(multiply_sized)(c, a, b, base, 1); break;
    case 2: TYPED(multiply_sized)(c, a, b, base, 2); break;
    case 3: TYPED(multiply_sized)(c, a, b, base, 3); break;
    case 4: TYPED(multiply_sized)(c, a, b, base, 4); break;
    case 5: TYPED(multiply_sized)(c, a, b, base, 5); break;
    case 6: TYPED(multiply_sized)(c, a, b, base, 6); break;
    case 7: TYPED(multiply_sized)(c, a, b, base, 7); break;
    default: TYPED(multiply_sized)(c, a, b, base, TINY_SIDE); break;
    }
}

static V TYPED(norm)(const E *a, int n)
{
    V norm = {};
    for (int row = 0; row < n; row++) {
        V sum = {};
        for (int column = 0; column < n; column++)
            sum += TYPED(size)(a[row * n + column]);
        norm = TYPED(larger)(norm, sum);
    }
    return norm;
}

/* The power of two by which each matrix must be scaled, given its powers 1, 2, 3 and 6. Those that
 * need very many halvings are left in doubt, so that they do not hold up the others. */
static V TYPED(scaling)(E powers[][TINY_AREA], int n, Mask *doubt)
{
    enum { MOST_HALVINGS = BITS / 2 - 2 };
    V size = TYPED(norm)(powers[0], n);
    V square = TYPED(norm)(powers[1], n) / size, cube = TYPED(norm)(powers[2], n) / size;
    V sixth = TYPED(norm)(powers[3], n), scale = (V){} + 1;
    for (int halvings = 0;; halvings++) {
        Mask large = (square > (REAL)TAYLOR_BOUNDS[0]) | (cube > (REAL)TAYLOR_BOUNDS[1]) |
                     (sixth > (REAL)TAYLOR_BOUNDS[2]);
        if (halvings == MOST_HALVINGS || !TYPED(bits)(large)) {
            *doubt |= large;
            return scale;
        }
        scale = TYPED(choose)(large, scale / 2, scale);
        square /= 2;
        cube /= 4;
        sixth /= 64;
    }
}

/* See linalg/taylor.h. */
static uint32_t TYPED(exponential)(const SmallBatch *batch, int64_t first, int count)
{
    E terms[TAYLOR_TERMS][TINY_AREA];
    int n = batch->n;
    Mask doubt = TYPED(load_a)(terms[0], batch, first, count);
    TYPED(multiply)(terms[1], terms[0], terms[0], nullptr, n);
    TYPED(multiply)(terms[2], terms[1], terms[0], nullptr, n);
    TYPED(multiply)(terms[3], terms[2], terms[2], nullptr, n);

    V scale = TYPED(scaling)(terms, n, &doubt), cube = scale * scale * scale;
    V scales[4] = {scale, scale * scale, cube, cube * cube};
    for (int at = 0; at < n * n; at++) {
        E sums[TAYLOR_TERMS] = {};
        for (int power = 3; power >= 0; power--) {
            E scaled = TYPED(scale)(terms[power][at], scales[power]);
            for (int term = 0; term < TAYLOR_TERMS; term++) {
                V weight = TYPED(constant)(taylor_weights[term][power]).re;
                sums[term] = TYPED(add)(sums[term], TYPED(scale)(scaled, weight));
            }
        }
        for (int term = 0; term < TAYLOR_TERMS; term++)
            terms[term][at] = sums[term];
    }
    for (int k = 0; k < n; k++)
        for (int term = TAYLOR_FOURTH; term < TAYLOR_TERMS; term++)
            terms[term][k * n + k].re += (REAL)taylor_identity[term];

    E *inner = terms[TAYLOR_THIRD], *outer = terms[TAYLOR_FOURTH], *result = terms[TAYLOR_FIFTH];
    TYPED(multiply)(inner, terms[TAYLOR_FIRST], terms[TAYLOR_SECOND], inner, n);
    for (int at = 0; at < n * n; at++)
        outer[at] = TYPED(add)(outer[at], inner[at]);
    TYPED(multiply)(result, outer, inner, result, n);

    for (; TYPED(bits)(scale < 1); scale *= 2) {
        TYPED(multiply)(outer, result, result, nullptr, n);
        for (int at = 0; at < n * n; at++)
            result[at] = TYPED(select)(scale < 1, outer[at], result[at]);
    }
    return TYPED(finish)(result, doubt, batch, first, count);
}

static SmallKernel *const TYPED(kernels)[ROUTINE_COUNT] = {
    [ROUTINE_SOLVE] = TYPED(solve),
    [ROUTINE_INVERSE] = TYPED(inverse),
    [ROUTINE_DETERMINANT] = TYPED(determinant),
    [ROUTINE_LOG_DETERMINANT] = TYPED(determinant),
    [ROUTINE_CHOLESKY] = TYPED(cholesky),
    [ROUTINE_MATRIX_EXP] = TYPED(exponential),
};

#undef LANES
#undef V
#undef Mask
#undef E
