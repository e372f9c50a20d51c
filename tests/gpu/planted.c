/* planted BUG: commits one mistake that the double must catch. See double.txt. */
#include <string.h>

#include "gpu/blas.h"
#include "gpu/gpu.h"
#include "gpu/kernel.h"

static const char text[] =
    "#include \"gpu/device/common.cuh\"\n"
    "KERNEL fill(const ListArguments __grid_constant__ arguments) {\n"
    "    if (thread_number() < arguments.count) arguments.list[thread_number()] = 0;\n"
    "}\n"
    "KERNEL diverge(const ListArguments __grid_constant__ arguments) {\n"
    "    if (thread_number() < arguments.count) __syncthreads();\n"
    "}\n";

enum { COUNT = 6 };

static void multiply(Job *job, void *memory, int64_t leading)
{
    double one = 1, zero = 0;
    cublasHandle_t handle = cublas_handle(job);
    cublas.cublasGemmEx_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, 3, 1, 2, &one, memory, CUDA_R_64F,
                           leading, memory, CUDA_R_64F, 2, &zero, job_scratch(job, 3 * sizeof one),
                           CUDA_R_64F, 3, CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT);
}

int main(int argc, char **argv)
{
    const char *bug = argc > 1 ? argv[1] : "";
    Context context = context_new(nullptr, &gpu_backend);
    Job job = job_begin(&context, DEVICE_CUDA);
    char *memory = job_scratch(&job, COUNT * sizeof(char *));
    static char *on_host[COUNT];
    ListArguments arguments = {(char **)memory, .count = COUNT + (strcmp(bug, "overrun") == 0)};
    if (strcmp(bug, "misaligned") == 0)
        arguments = (ListArguments){(char **)(memory + 4), .count = 1};
    if (strcmp(bug, "host-memory") == 0)
        arguments.list = on_host;
    if (strcmp(bug, "freed") == 0)
        job_end(&job);
    kernel_run(&job, text, strcmp(bug, "barrier") == 0 ? "diverge" : "fill", COUNT, &arguments);
    multiply(&job, memory, strcmp(bug, "row-major") == 0 ? 2 : 3);
    if (strcmp(bug, "dereference") == 0)
        return *memory;
    if (strcmp(bug, "leak") != 0)
        job_end(&job);
    gpu_backend.close();
    return context.failed;
}
