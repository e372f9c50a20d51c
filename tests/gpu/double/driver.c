/* Devices, contexts and memory. Addresses are never reused and have gaps between them. */
#include <cuda.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "double.h"

enum { MOST_DEVICES = 4, GRAIN = 256, PAGE = 4096, MOST_BLOCKS = 1 << 20, REFUSED = 99 };
#define ARENA_SIZE ((size_t)1 << 38)

typedef struct Block {
    char *start;
    size_t size;
    int device;
} Block;

struct CUctx_st {
    bool is_retained;
    size_t used;
};

static struct CUctx_st contexts[MOST_DEVICES], *current;
static char *arena, *top;
static Block blocks[MOST_BLOCKS]; /* by address */
static size_t block_count;
static long resources, requests;

static long setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text ? strtol(text, nullptr, 10) : otherwise;
}

static size_t capacity(void)
{
    return (size_t)setting("DOUBLE_MEMORY", 4L << 30);
}

void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("double: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    _exit(REFUSED);
}

void log_event(const char *event)
{
    const char *path = getenv("DOUBLE_LOG");
    FILE *log = path ? fopen(path, "a") : nullptr;
    if (log) {
        fprintf(log, "%s\n", event);
        fclose(log);
    }
}

bool resource_take(void)
{
    current_device();
    if (++requests == setting("DOUBLE_FAIL_AT", 0)) {
        log_event("failure");
        return false;
    }
    resources++;
    return true;
}

void resource_give(void)
{
    current_device();
    REQUIRE(resources-- > 0);
}

int current_device(void)
{
    REQUIRE(current && current->is_retained);
    return (int)(current - contexts);
}

void device_unlock(void)
{
    REQUIRE(mprotect(arena, (size_t)(top - arena), PROT_READ | PROT_WRITE) == 0);
}

void device_lock(void)
{
    REQUIRE(mprotect(arena, (size_t)(top - arena), PROT_NONE) == 0);
}

bool is_device_address(const void *address)
{
    return (uintptr_t)address - (uintptr_t)arena < ARENA_SIZE;
}

static int locate(const void *address, const void *entry)
{
    const Block *block = entry;
    return (const char *)address < block->start
               ? -1
               : (const char *)address >= block->start + block->size;
}

static Block *find_block(const void *address)
{
    return bsearch(address, blocks, block_count, sizeof *blocks, locate);
}

void check_device(const void *address, size_t size, size_t alignment)
{
    const Block *block = find_block(address);
    if (!block || size > (size_t)(block->start + block->size - (const char *)address))
        refuse("an access of %zu bytes is out of bounds", size);
    if (block->device != current_device())
        refuse("an access goes to another device");
    if ((uintptr_t)address % alignment)
        refuse("an access of %zu bytes is misaligned", size);
}

void spoil(void *address, size_t size)
{
    check_device(address, size, 1);
    memset(address, 0xff, size);
}

static void *pointer_to(CUdeviceptr address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

CUresult cuInit(unsigned Flags)
{
    REQUIRE(Flags == 0);
    if (!arena)
        top = arena = mmap(nullptr, ARENA_SIZE, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(arena != MAP_FAILED);
    return setting("DOUBLE_DEVICES", 1) ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_NO_DEVICE       ? "no CUDA-capable device is detected"
            : error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
                                                : "some other error";
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    *driverVersion = CUDA_VERSION;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = (int)setting("DOUBLE_DEVICES", 1);
    REQUIRE(arena && *count <= MOST_DEVICES);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    REQUIRE(ordinal >= 0 && ordinal < setting("DOUBLE_DEVICES", 1));
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    bool is_major = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
    REQUIRE(dev >= 0 && (is_major || attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    *pi = is_major ? 9 : 0;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    REQUIRE(!contexts[dev].is_retained);
    contexts[dev].is_retained = true;
    *pctx = &contexts[dev];
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev)
{
    REQUIRE(contexts[dev].is_retained);
    contexts[dev].is_retained = false;
    bool is_last = true;
    for (int device = 0; device < MOST_DEVICES; device++)
        is_last &= !contexts[device].is_retained;
    if (is_last && resources)
        refuse("leaked: %ld allocations, modules, handles or plans", resources);
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext ctx)
{
    current = ctx;
    current_device();
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    REQUIRE(!hStream && current_device() >= 0);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool_out, CUdevice dev)
{
    *pool_out = (CUmemoryPool)&contexts[dev];
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attr, void *value)
{
    REQUIRE(pool && attr == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD && value);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t minBytesToKeep)
{
    REQUIRE(pool == (CUmemoryPool)current && minBytesToKeep == 0);
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free, size_t *total)
{
    *total = capacity();
    *free = *total - contexts[current_device()].used;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocAsync(CUdeviceptr *dptr, size_t bytesize, CUstream hStream)
{
    REQUIRE(!hStream && bytesize > 0 && block_count < MOST_BLOCKS);
    if (bytesize > capacity() - contexts[current_device()].used || !resource_take())
        return CUDA_ERROR_OUT_OF_MEMORY;
    char *start = top + GRAIN;
    top = start + (bytesize + GRAIN - 1) / GRAIN * GRAIN;
    REQUIRE(is_device_address(top));
    blocks[block_count++] = (Block){start, bytesize, current_device()};
    current->used += bytesize;
    device_unlock();
    spoil(start, bytesize);
    device_lock();
    *dptr = (uintptr_t)start;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr dptr, CUstream hStream)
{
    Block *block = find_block(pointer_to(dptr));
    REQUIRE(!hStream && block && block->start == pointer_to(dptr));
    REQUIRE(block->device == current_device());
    size_t skipped = -dptr % PAGE;
    if (block->size >= skipped + PAGE)
        madvise(block->start + skipped, (block->size - skipped) / PAGE * PAGE, MADV_DONTNEED);
    current->used -= block->size;
    memmove(block, block + 1, (size_t)(&blocks[--block_count] - block) * sizeof *block);
    resource_give();
    return CUDA_SUCCESS;
}

static CUresult copy(const char *event, void *target, const void *source, size_t size)
{
    log_event(event);
    device_unlock();
    memcpy(target, source, size);
    device_lock();
    return CUDA_SUCCESS;
}

static void *checked(CUdeviceptr address, size_t size)
{
    check_device(pointer_to(address), size, 1);
    return pointer_to(address);
}

CUresult cuMemcpyHtoD(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount)
{
    REQUIRE(!is_device_address(srcHost));
    return copy("upload", checked(dstDevice, ByteCount), srcHost, ByteCount);
}

CUresult cuMemcpyDtoH(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount)
{
    REQUIRE(!is_device_address(dstHost));
    return copy("download", dstHost, checked(srcDevice, ByteCount), ByteCount);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream)
{
    REQUIRE(!hStream);
    return copy("copy", checked(dstDevice, ByteCount), checked(srcDevice, ByteCount), ByteCount);
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
{
    REQUIRE(!hStream);
    device_unlock();
    memset(checked(dstDevice, N), uc, N);
    device_lock();
    return CUDA_SUCCESS;
}
