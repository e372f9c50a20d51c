#include "gpu/blas.h"

Cublas cublas;

static Library library = {"libcublas.so.13", "the CUDA Toolkit 13",
                          CUBLAS_FUNCTIONS(LIBRARY_SYMBOL), &cublas, false};

typedef struct Handle {
    Attachment attachment;
    cublasHandle_t handle;
} Handle;

static void destroy_handle(Attachment *attachment)
{
    Handle *kept = (Handle *)attachment;
    if (kept->handle)
        cublas.cublasDestroy(kept->handle);
}

bool cublas_check(Job *job, cublasStatus_t status)
{
    return status == CUBLAS_STATUS_SUCCESS ||
           job_fail(job, "run cuBLAS", cublas.cublasGetStatusString(status));
}

cublasHandle_t cublas_handle(Job *job)
{
    Handle *kept = job_attachment(job, sizeof *kept, destroy_handle);
    if (!kept || !library_open(job->context, &library))
        return nullptr;
    if (kept->handle)
        return kept->handle;

    /* The default mode uses no TF32; the flag keeps partial sums of 16-bit floats in 32 bits. */
    int mode = CUBLAS_DEFAULT_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    cublasHandle_t handle = nullptr;
    job_trim(job);
    if (!cublas_check(job, cublas.cublasCreate(&handle)))
        return nullptr;
    if (cublas_check(job, cublas.cublasSetMathMode(handle, (cublasMath_t)mode)))
        kept->handle = handle;
    else
        cublas.cublasDestroy(handle);
    return job_failed(job) ? nullptr : handle;
}

cudaDataType library_type(Dtype dtype)
{
    switch (dtype) {
    case DTYPE_FLOAT16: return CUDA_R_16F;
    case DTYPE_BFLOAT16: return CUDA_R_16BF;
    case DTYPE_FLOAT32: return CUDA_R_32F;
    case DTYPE_FLOAT64: return CUDA_R_64F;
    case DTYPE_COMPLEX64: return CUDA_C_32F;
    default: return CUDA_C_64F;
    }
}

const void *library_one(Dtype dtype)
{
    /* Aligned as complex numbers, whose first parts serve as the real ones. */
    static const cuComplex one32 = {1, 0};
    static const cuDoubleComplex one64 = {1, 0};
    return dtype_to_real(dtype) == DTYPE_FLOAT64 ? (const void *)&one64 : &one32;
}
