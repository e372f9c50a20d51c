#include "matrix.h"

#include <lapacke.h>
#include <stdlib.h>

#include "engine/math/half.h"

size_t type_size(cudaDataType type)
{
    switch (type) {
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F: return 4;
    case CUDA_R_64F:
    case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: refuse("unknown type %d", type);
    }
}

cudaDataType real_type(cudaDataType type)
{
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

Scalar read_scalar(const void *element, cudaDataType type)
{
    switch (type) {
    case CUDA_R_16F: return half_to_float(*(const uint16_t *)element);
    case CUDA_R_16BF: return bfloat_to_float(*(const uint16_t *)element);
    case CUDA_R_32F: return *(const float *)element;
    case CUDA_R_64F: return *(const double *)element;
    case CUDA_C_32F: return *(const float complex *)element;
    default: return *(const Scalar *)element;
    }
}

static void write_scalar(void *element, cudaDataType type, Scalar value)
{
    switch (type) {
    case CUDA_R_32F: *(float *)element = (float)creal(value); break;
    case CUDA_R_64F: *(double *)element = creal(value); break;
    case CUDA_C_32F: *(float complex *)element = (float complex)value; break;
    case CUDA_C_64F: *(Scalar *)element = value; break;
    default: refuse("a result in 16 bits would be rounded twice");
    }
}

void *allocate(int64_t count, size_t size)
{
    void *block = calloc((size_t)count, size);
    REQUIRE(block);
    return block;
}

static size_t checked_size(Matrix matrix)
{
    REQUIRE(matrix.rows > 0 && matrix.columns > 0 && matrix.leading >= matrix.rows);
    size_t size = type_size(matrix.type);
    size_t extent = (size_t)((matrix.columns - 1) * matrix.leading + matrix.rows) * size;
    check_device(matrix.data, extent, size);
    return extent;
}

static char *element_of(Matrix matrix, int64_t index)
{
    int64_t offset = index / matrix.rows * matrix.leading + index % matrix.rows;
    return (char *)matrix.data + (size_t)offset * type_size(matrix.type);
}

Scalar *matrix_fetch(Matrix matrix)
{
    checked_size(matrix);
    Scalar *values = allocate(matrix.rows * matrix.columns, sizeof *values);
    device_unlock();
    for (int64_t index = 0; index < matrix.rows * matrix.columns; index++)
        values[index] = read_scalar(element_of(matrix, index), matrix.type);
    device_lock();
    return values;
}

void matrix_put(Matrix matrix, Scalar *values)
{
    checked_size(matrix);
    device_unlock();
    for (int64_t index = 0; index < matrix.rows * matrix.columns; index++)
        write_scalar(element_of(matrix, index), matrix.type, values[index]);
    device_lock();
    free(values);
}

void matrix_spoil(Matrix matrix)
{
    device_unlock();
    spoil((void *)matrix.data, checked_size(matrix));
    device_lock();
}

static void copy_bytes(void *target, const void *source, size_t size)
{
    device_unlock();
    memcpy(target, source, size);
    device_lock();
}

void fetch_bytes(void *host, const void *device, size_t size)
{
    check_device(device, size, sizeof(int));
    copy_bytes(host, device, size);
}

void put_bytes(void *device, const void *host, size_t size)
{
    check_device(device, size, sizeof(int));
    copy_bytes(device, host, size);
}

void *fetch_pointer(const void *list, int index)
{
    void *pointer = nullptr;
    fetch_bytes(&pointer, (void *const *)list + index, sizeof pointer);
    return pointer;
}

void *handle_new(void)
{
    if (!resource_take())
        return nullptr;
    Handle *handle = allocate(1, sizeof *handle);
    handle->device = current_device();
    return handle;
}

void handle_free(void *handle)
{
    REQUIRE(handle);
    resource_give();
    free(handle);
}

void handle_use(const void *handle, const char *event)
{
    REQUIRE(handle && ((const Handle *)handle)->device == current_device());
    log_event(event);
}

int factor_lu(Matrix a, int *pivots)
{
    int n = (int)a.rows;
    Scalar *values = matrix_fetch(a);
    int info = LAPACKE_zgetrf(LAPACK_COL_MAJOR, n, n, values, n, pivots);
    matrix_put(a, values);
    return info;
}

void solve_lu(Matrix a, const int *pivots, Matrix b)
{
    int n = (int)a.rows;
    Scalar *factors = matrix_fetch(a), *sides = matrix_fetch(b);
    LAPACKE_zgetrs(LAPACK_COL_MAJOR, 'T', n, (int)b.columns, factors, n, pivots, sides, n);
    matrix_put(b, sides);
    free(factors);
}
