/* A stand-in for the CUDA driver, NVRTC, cuBLAS, cuFFT and cuSOLVER, found by LD_LIBRARY_PATH.
 *
 * It runs the backend's real kernels on the host and is stricter than a GPU: whatever would be an
 * error or undefined there ends the process with status 99. The environment steers it:
 *
 *     DOUBLE_DEVICES=N      how many GPUs there are (1)
 *     DOUBLE_MEMORY=BYTES   of each (4 GiB)
 *     DOUBLE_FAIL_AT=N      the Nth allocation of memory, a module, a handle or a plan fails
 *     DOUBLE_LOG=FILE       gets a line for each compilation, launch, transfer and library call
 *     DOUBLE_NVRTC=LIBRARY  the real NVRTC must also compile each kernel to a cubin */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define REQUIRE(condition) ((condition) ? (void)0 : refuse("%s: needs %s", __func__, #condition))

[[noreturn]] void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

void log_event(const char *event);

/* Counts a resource that must be given back; false if this is the allocation that is to fail. */
bool resource_take(void);
void resource_give(void);

/* The ordinal of the current context's device, of which there must be one. */
int current_device(void);

/* The host faults on device memory, except between these two. */
void device_unlock(void);
void device_lock(void);

bool is_device_address(const void *address);

/* Requires that the bytes are aligned and lie within one allocation on the current device. */
void check_device(const void *address, size_t size, size_t alignment);

/* Fills checked device memory with bytes that read as nan or as a wild index. */
void spoil(void *address, size_t size);

/* What a "cubin" is: this header, then a shared object. */
typedef struct ImageHeader {
    [[gnu::nonstring]] char magic[8];
    uint64_t size;
} ImageHeader;

#define IMAGE_MAGIC "hostcode"
