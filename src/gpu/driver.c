#include "gpu/driver.h"

#include <assert.h>

#include "engine/core/memory.h"

Driver driver;

static Library library = {"libcuda.so.1", "the NVIDIA driver", DRIVER_FUNCTIONS(LIBRARY_SYMBOL),
                          &driver, false};
static Gpu gpus[MAX_GPUS];

static CUdeviceptr address_of(const void *device_memory)
{
    return (CUdeviceptr)(uintptr_t)device_memory;
}

static const char *describe(CUresult result)
{
    const char *text = nullptr;
    driver.cuGetErrorString(result, &text);
    return text ? text : "unknown error";
}

bool job_fail(Job *job, const char *action, const char *reason)
{
    return context_fail(job->context, "%s: cannot %s: %s", device_text(job->device).text, action,
                        reason);
}

bool job_check(Job *job, CUresult result, const char *action)
{
    return result == CUDA_SUCCESS || job_fail(job, action, describe(result));
}

/* The number of devices, or 0 with the context failed. */
static int start_driver(Context *context)
{
    if (!library_open(context, &library))
        return 0;
    int version = 0, count = 0;
    CUresult result = driver.cuInit(0);
    if (result == CUDA_SUCCESS)
        result = driver.cuDriverGetVersion(&version);
    if (result == CUDA_SUCCESS)
        result = driver.cuDeviceGetCount(&count);
    if (result != CUDA_SUCCESS || count == 0)
        context_fail(context, "no GPU: %s", describe(result ? result : CUDA_ERROR_NO_DEVICE));
    else if (version / 1000 < CUDA_VERSION / 1000)
        context_fail(context, "the NVIDIA driver supports CUDA %d.%d, and tcalc needs CUDA %d",
                     version / 1000, version % 1000 / 10, CUDA_VERSION / 1000);
    return context->failed ? 0 : (int)least_of(count, MAX_GPUS);
}

int gpu_count_devices(void)
{
    Context ignored = context_new(nullptr, nullptr);
    return start_driver(&ignored);
}

bool job_wait(Job *job)
{
    return job_check(job, driver.cuStreamSynchronize(nullptr), "finish its work");
}

void job_trim(Job *job)
{
    if (job_wait(job))
        job_check(job, driver.cuMemPoolTrimTo(job->gpu->pool, 0), "release memory");
}

static void *take_memory(Job *job, size_t size)
{
    if (!job->gpu || job_failed(job))
        return nullptr;
    CUdeviceptr address = 0;
    CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
    if (size <= job->gpu->memory)
        result = driver.cuMemAllocAsync(&address, size ? size : 1, nullptr);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        /* The pool keeps what it gathered in the attempt, which other programs may need. */
        job_trim(job);
        size_t available = 0, total = 0;
        driver.cuMemGetInfo(&available, &total);
        context_fail(job->context, "out of memory on %s: %s are needed, and %s of its %s are free",
                     device_text(job->device).text, size_text((double)size).text,
                     size_text((double)available).text, size_text((double)total).text);
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers */
    return job_check(job, result, "allocate memory") ? (void *)(uintptr_t)address : nullptr;
}

static void close_device(Gpu *gpu)
{
    driver.cuCtxSetCurrent(gpu->context);
    if (gpu->flag)
        driver.cuMemFreeAsync(address_of(gpu->flag), nullptr);
    driver.cuStreamSynchronize(nullptr);
    while (gpu->attachments) {
        Attachment *attachment = gpu->attachments;
        gpu->attachments = attachment->next;
        attachment->destroy(attachment);
        free(attachment);
    }
    driver.cuDevicePrimaryCtxRelease(gpu->device);
    *gpu = (Gpu){};
}

static CUresult set_up_device(Gpu *gpu)
{
    int major = 0, minor = 0;
    size_t available = 0;
    cuuint64_t keep_all = UINT64_MAX; /* by default the pool empties whenever the host waits */
    CUresult result = driver.cuCtxSetCurrent(gpu->context);
    if (!result)
        result = driver.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                                             gpu->device);
    if (!result)
        result = driver.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                                             gpu->device);
    if (!result)
        result = driver.cuMemGetInfo(&available, &gpu->memory);
    if (!result)
        result = driver.cuDeviceGetDefaultMemPool(&gpu->pool, gpu->device);
    if (!result)
        result =
            driver.cuMemPoolSetAttribute(gpu->pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_all);
    gpu->architecture = 10 * major + minor;
    return result;
}

static void open_device(Job *job, int number)
{
    int count = start_driver(job->context);
    if (number >= count) {
        context_fail(job->context, "there is no cuda:%d: this machine has %d GPU%s", number, count,
                     count == 1 ? "" : "s");
        return;
    }
    Gpu *gpu = job->gpu = &gpus[number];
    CUcontext context = nullptr;
    if (!job_check(job, driver.cuDeviceGet(&gpu->device, number), "open the device") ||
        !job_check(job, driver.cuDevicePrimaryCtxRetain(&context, gpu->device), "open the device"))
        return;
    gpu->context = context;
    job_check(job, set_up_device(gpu), "set up the device");
    gpu->flag = take_memory(job, sizeof *gpu->flag);
    job_clear(job, gpu->flag, sizeof *gpu->flag);
    if (job_failed(job))
        close_device(gpu);
}

Job job_begin(Context *context, Device device)
{
    Job job = {context, device};
    int number = device - DEVICE_CUDA;
    if (number < MAX_GPUS && gpus[number].context) {
        job.gpu = &gpus[number];
        job_check(&job, driver.cuCtxSetCurrent(job.gpu->context), "use the device");
    } else {
        open_device(&job, number);
    }
    return job;
}

bool job_end(Job *job)
{
    while (job->scratch_count)
        driver.cuMemFreeAsync(address_of(job->scratch[--job->scratch_count]), nullptr);
    return !job_failed(job);
}

void *job_scratch(Job *job, size_t size)
{
    assert(job->scratch_count < MAX_SCRATCH);
    void *memory = take_memory(job, size);
    if (memory)
        job->scratch[job->scratch_count++] = memory;
    return memory;
}

void job_clear(Job *job, void *device_memory, size_t size)
{
    if (!job_failed(job))
        job_check(job, driver.cuMemsetD8Async(address_of(device_memory), 0, size, nullptr),
                  "clear memory");
}

void job_duplicate(Job *job, void *target, const void *source, size_t size)
{
    if (!job_failed(job))
        job_check(job,
                  driver.cuMemcpyDtoDAsync(address_of(target), address_of(source), size, nullptr),
                  "copy memory");
}

bool job_download(Job *job, void *host, const void *device_memory, size_t size)
{
    return !job_failed(job) &&
           job_check(job, driver.cuMemcpyDtoH(host, address_of(device_memory), size),
                     "fetch a result");
}

int job_take_flag(Job *job)
{
    int32_t flag = 0;
    if (job_download(job, &flag, job->gpu->flag, sizeof flag) && flag)
        job_clear(job, job->gpu->flag, sizeof flag);
    return flag;
}

void *job_attachment(Job *job, size_t size, void (*destroy)(Attachment *))
{
    if (job_failed(job))
        return nullptr;
    Attachment *attachment = job->gpu->attachments;
    while (attachment && attachment->destroy != destroy)
        attachment = attachment->next;
    if (attachment)
        return attachment;
    attachment = memory_allocate(job->context, 1, size);
    if (attachment) {
        *attachment = (Attachment){destroy, job->gpu->attachments};
        job->gpu->attachments = attachment;
    }
    return attachment;
}

bool gpu_open(Context *context, Device device)
{
    Job job = job_begin(context, device);
    return job_end(&job);
}

static void destroy_buffer(Buffer *buffer)
{
    CUcontext context = gpus[buffer->device - DEVICE_CUDA].context;
    if (context && driver.cuCtxSetCurrent(context) == CUDA_SUCCESS)
        driver.cuMemFreeAsync(address_of(buffer->data), nullptr);
    pool_give(buffer, sizeof *buffer);
}

Buffer *gpu_allocate(Context *context, Device device, size_t size)
{
    Buffer *buffer = pool_take(context, sizeof *buffer);
    if (!buffer)
        return nullptr;
    Job job = job_begin(context, device);
    *buffer = (Buffer){1, device, true, size, take_memory(&job, size), destroy_buffer};
    if (job_end(&job))
        return buffer;
    pool_give(buffer, sizeof *buffer);
    return nullptr;
}

bool gpu_transfer(Context *context, Tensor *target, const Tensor *source)
{
    size_t size = tensor_bytes(source);
    if (size == 0)
        return true;
    bool upward = source->buffer->device == DEVICE_CPU;
    Job job = job_begin(context, (upward ? target : source)->buffer->device);
    if (!upward)
        job_download(&job, tensor_data(target), tensor_data(source), size);
    else if (!job_failed(&job))
        job_check(&job,
                  driver.cuMemcpyHtoD(address_of(tensor_data(target)), tensor_data(source), size),
                  "receive a tensor");
    return job_end(&job);
}

bool gpu_synchronize(Context *context)
{
    for (int number = 0; number < MAX_GPUS; number++) {
        if (!gpus[number].context)
            continue;
        Job job = job_begin(context, DEVICE_CUDA + number);
        job_wait(&job);
        job_end(&job);
    }
    return !context->failed;
}

void gpu_close(void)
{
    for (int number = 0; library.is_open && number < MAX_GPUS; number++)
        if (gpus[number].context)
            close_device(&gpus[number]);
}
