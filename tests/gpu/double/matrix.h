/* The libraries' doubles compute in complex128 whatever the type, on copies in host memory. */
#pragma once

#include <complex.h>
#include <library_types.h>

#include "double.h"

typedef double complex Scalar;

/* A column-major matrix in device memory. */
typedef struct Matrix {
    const void *data;
    cudaDataType type;
    int64_t rows, columns, leading;
} Matrix;

size_t type_size(cudaDataType type);
cudaDataType real_type(cudaDataType type);

Scalar read_scalar(const void *element, cudaDataType type);

/* Dense and column-major, from malloc. Both check the leading dimension and the bounds. */
Scalar *matrix_fetch(Matrix matrix);
void matrix_put(Matrix matrix, Scalar *values); /* frees them */

/* Marks an input that the library is free to overwrite. */
void matrix_spoil(Matrix matrix);

void *allocate(int64_t count, size_t size);

/* Checked copies between the host and the device. */
void fetch_bytes(void *host, const void *device, size_t size);
void put_bytes(void *device, const void *host, size_t size);

/* Item `index` of an array of pointers in device memory. */
void *fetch_pointer(const void *list, int index);

/* Every library's handle: it counts as a resource and belongs to one device. */
typedef struct Handle {
    int device, mode;
} Handle;

void *handle_new(void); /* Null if it is to fail */
void handle_free(void *handle);
void handle_use(const void *handle, const char *event);

/* LAPACK's getrf and transposed getrs, with pivots on the host. The first gives its info. */
int factor_lu(Matrix a, int *pivots);
void solve_lu(Matrix a, const int *pivots, Matrix b);
