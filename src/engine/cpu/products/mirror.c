#include <string.h>

#include "engine/cpu/products/product.h"

/* Copies an element, and negates the imaginary part of one of the two. Subtracting from zero
 * leaves no negative zeros, as the full product would not. */
static inline void reflect(Dtype dtype, void *lower, void *upper, bool conjugated)
{
    void *negated = conjugated ? lower : upper;
    if (dtype == DTYPE_FLOAT32 || dtype == DTYPE_INT32)
        memcpy(upper, lower, sizeof(float));
    else if (dtype == DTYPE_COMPLEX128)
        memcpy(upper, lower, 2 * sizeof(double));
    else
        memcpy(upper, lower, sizeof(double));
    if (dtype == DTYPE_COMPLEX64)
        ((float *)negated)[1] = 0 - ((float *)negated)[1];
    if (dtype == DTYPE_COMPLEX128)
        ((double *)negated)[1] = 0 - ((double *)negated)[1];
}

void product_mirror(const Product *product, int64_t index, bool conjugated, int threads)
{
    enum { BAND = 8 };
    Dtype dtype = product->dtype;
    int64_t size = dtype_size(dtype), side = product->rows;
    char *matrix = product->result + index * side * side * size;
#pragma omp parallel for num_threads(threads) schedule(static, 8)
    for (int64_t first = 0; first < side; first += BAND)
        for (int64_t row = first + 1; row < side; row++)
            for (int64_t column = first; column < first + BAND && column < row; column++)
                reflect(dtype, matrix + (row * side + column) * size,
                        matrix + (column * side + row) * size, conjugated);
}
