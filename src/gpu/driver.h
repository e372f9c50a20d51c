/* The CUDA driver: devices, their memory, and the job that each call of the backend is.
 *
 * All work goes in order onto a device's default stream, and memory comes from the driver's
 * stream-ordered pool, so scratch space may be freed as soon as the work on it has been queued.
 * The host waits only when it needs a value.
 *
 * A job's functions do nothing once its context has failed. A routine is therefore a plain list of
 * steps, with a check only before it calls a library or reads a result. */
#pragma once

#include <cuda.h>

#include "engine/core/backend.h"
#include "engine/core/library.h"

/* clang-format off */
#define DRIVER_FUNCTIONS(X)                                                                      \
    X(cuInit) X(cuGetErrorString) X(cuDriverGetVersion) X(cuDeviceGetCount) X(cuDeviceGet)       \
    X(cuDeviceGetAttribute) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease)             \
    X(cuCtxSetCurrent) X(cuStreamSynchronize) X(cuDeviceGetDefaultMemPool)                       \
    X(cuMemPoolSetAttribute) X(cuMemPoolTrimTo) X(cuMemGetInfo) X(cuMemAllocAsync)               \
    X(cuMemFreeAsync) X(cuMemcpyHtoD) X(cuMemcpyDtoH) X(cuMemcpyDtoDAsync) X(cuMemsetD8Async)    \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuLaunchKernel)
/* clang-format on */

typedef struct Driver {
    DRIVER_FUNCTIONS(LIBRARY_FIELD)
} Driver;

extern Driver driver;

enum { MAX_GPUS = 64, MAX_SCRATCH = 16 };

typedef struct Gpu Gpu;

/* What another file keeps for a device, such as a library's handle. It is at the start of that
 * file's own struct. */
typedef struct Attachment Attachment;

struct Attachment {
    void (*destroy)(Attachment *self); /* releases what it holds; also tells the kinds apart */
    Attachment *next;
};

struct Gpu {
    CUdevice device;
    CUcontext context; /* Null unless it is open */
    CUmemoryPool pool;
    int architecture; /* 90 for sm_90 */
    size_t memory;
    int32_t *flag; /* on the device; 0 between jobs */
    Attachment *attachments;
};

typedef struct Job {
    Context *context;
    Device device;
    Gpu *gpu;
    int scratch_count;
    void *scratch[MAX_SCRATCH];
} Job;

/* Opens the device if need be. Whatever happens, the job must be ended. */
Job job_begin(Context *context, Device device);

/* Frees the scratch space, and tells whether all went well. */
bool job_end(Job *job);

static inline bool job_failed(const Job *job)
{
    return job->context->failed;
}

/* Fails the job with "cuda:N: cannot ACTION: REASON". Returns false. */
bool job_fail(Job *job, const char *action, const char *reason);
bool job_check(Job *job, CUresult result, const char *action);

/* Device memory that lasts to the end of the job and is not cleared. */
void *job_scratch(Job *job, size_t size);

void job_clear(Job *job, void *device_memory, size_t size);
void job_duplicate(Job *job, void *target, const void *source, size_t size);
bool job_download(Job *job, void *host, const void *device_memory, size_t size);

/* Waits for all that has been queued, even if the job has failed. */
bool job_wait(Job *job);

/* Waits for the kernels, and takes what they left in the device's flag. */
int job_take_flag(Job *job);

/* The device's attachment with this `destroy`, which starts as `size` bytes of zeros. */
void *job_attachment(Job *job, size_t size, void (*destroy)(Attachment *));

/* Hands the pool's idle memory back, for a library that allocates by itself. */
void job_trim(Job *job);

/* The backend's functions of these names. */
bool gpu_open(Context *context, Device device);
int gpu_count_devices(void);
Buffer *gpu_allocate(Context *context, Device device, size_t size);
bool gpu_transfer(Context *context, Tensor *target, const Tensor *source);
bool gpu_synchronize(Context *context);
void gpu_close(void);
