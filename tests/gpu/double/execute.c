/* Modules and launches. Each thread of a block is a coroutine that runs until it ends or meets a
 * barrier or a shuffle, where all of the block must meet. Threads and blocks go from last to first,
 * to upset code that counts on their order. */
#include <cuda.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "double.h"
#include "threads.h"

enum { THREADS = 256, WARP = 32, STACK_SIZE = 256 << 10, MOST_ARGUMENTS = 32764 };

typedef void Kernel(const void *arguments);

typedef struct CUfunc_st {
    CUmodule module;
    Kernel *kernel;
} Function;

struct CUmod_st {
    void *library;
    uintptr_t start, size; /* of its code and statics */
    int device;
    Function functions[16];
};

typedef enum Wait { WAIT_END, WAIT_BARRIER, WAIT_SHUFFLE, WAIT_BALLOT } Wait;

typedef struct Thread {
    void *resume[5]; /* for __builtin_setjmp, which unlike swapcontext makes no system call */
    Wait wait;
    unsigned offered, bit, received;
} Thread;

static Thread threads[THREADS], scheduler;
static char *stacks;

static struct {
    const Function *function;
    const void *arguments;
    unsigned thread, block, blocks;
} running;

[[gnu::noinline]] static void jump_to(Thread *thread)
{
    __builtin_longjmp(thread->resume, 1);
}

[[gnu::noinline]] static void switch_to(Thread *next, Thread *self)
{
    if (!__builtin_setjmp(self->resume))
        jump_to(next);
}

static void wait_at(Wait wait)
{
    threads[running.thread].wait = wait;
    switch_to(&scheduler, &threads[running.thread]);
}

static void thread_main(void)
{
    for (;;) {
        wait_at(WAIT_END);
        running.function->kernel(running.arguments);
    }
}

[[gnu::noinline]] static void start_thread(char *stack)
{
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    makecontext(&context, thread_main, 0);
    if (!__builtin_setjmp(scheduler.resume))
        setcontext(&context);
}

static void start_threads(void)
{
    stacks = mmap(nullptr, (size_t)THREADS * STACK_SIZE, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    REQUIRE(stacks != MAP_FAILED);
    for (running.thread = 0; running.thread < THREADS; running.thread++)
        start_thread(stacks + (size_t)running.thread * STACK_SIZE);
}

static void run_block(void)
{
    do {
        for (running.thread = THREADS; running.thread-- > 0;)
            switch_to(&threads[running.thread], &scheduler);
        unsigned votes[THREADS / WARP] = {};
        for (unsigned number = 0; number < THREADS; number++)
            votes[number / WARP] |= (threads[number].offered & 1) << number % WARP;
        for (unsigned number = 0; number < THREADS; number++) {
            Thread *thread = &threads[number];
            if (thread->wait != threads[0].wait)
                refuse("the threads of a block do not meet at one barrier");
            thread->received = thread->wait == WAIT_BALLOT ? votes[number / WARP]
                                                           : threads[number ^ thread->bit].offered;
        }
    } while (threads[0].wait != WAIT_END);
}

Coordinate double_thread(void)
{
    return (Coordinate){running.thread};
}

Coordinate double_block(void)
{
    return (Coordinate){running.block};
}

Coordinate double_grid(void)
{
    return (Coordinate){running.blocks};
}

void double_barrier(void)
{
    wait_at(WAIT_BARRIER);
}

unsigned double_shuffle(unsigned mask, unsigned word, unsigned bit)
{
    REQUIRE(mask == 0xffffffff && bit < WARP);
    Thread *self = &threads[running.thread];
    self->offered = word;
    self->bit = bit;
    wait_at(WAIT_SHUFFLE);
    return self->received;
}

unsigned double_ballot(unsigned mask, bool vote)
{
    REQUIRE(mask == 0xffffffff);
    Thread *self = &threads[running.thread];
    self->offered = vote;
    wait_at(WAIT_BALLOT);
    return self->received;
}

static void check_access(const void *pointer, size_t size)
{
    uintptr_t address = (uintptr_t)pointer;
    if (address - (uintptr_t)stacks < (size_t)THREADS * STACK_SIZE ||
        address - (uintptr_t)running.arguments < MOST_ARGUMENTS ||
        address - running.function->module->start < running.function->module->size)
        return;
    if (!is_device_address(pointer))
        refuse("a kernel touches host memory");
    size_t alignment = size & -size;
    check_device(pointer, size, alignment < 16 ? alignment : 16);
}

static void check_1(const void *address)
{
    check_access(address, 1);
}

static void check_2(const void *address)
{
    check_access(address, 2);
}

static void check_4(const void *address)
{
    check_access(address, 4);
}

static void check_8(const void *address)
{
    check_access(address, 8);
}

static void check_16(const void *address)
{
    check_access(address, 16);
}

/* The calls that compile.sh has the compiler put before each access. */
#define HOOK(kind, size, check)                                               \
    typeof(check) kind##size __asm__("__wrap___asan_" #kind #size "_noabort") \
        __attribute__((alias(#check)))
HOOK(load, 1, check_1);
HOOK(load, 2, check_2);
HOOK(load, 4, check_4);
HOOK(load, 8, check_8);
HOOK(load, 16, check_16);
HOOK(load, N, check_access);
HOOK(store, 1, check_1);
HOOK(store, 2, check_2);
HOOK(store, 4, check_4);
HOOK(store, 8, check_8);
HOOK(store, 16, check_16);
HOOK(store, N, check_access);

/* Descriptors stay open, so that each module has a name of its own. */
static void *open_image(const ImageHeader *header)
{
    REQUIRE(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL));
    int file = memfd_create("kernel", MFD_CLOEXEC);
    REQUIRE(file >= 0 && write(file, header + 1, header->size) == (ssize_t)header->size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        refuse("%s", dlerror());
    return library;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    enum { STATICS = 128 << 10 };
    const ImageHeader *header = image;
    REQUIRE(memcmp(header->magic, IMAGE_MAGIC, sizeof header->magic) == 0);
    if (!resource_take())
        return CUDA_ERROR_OUT_OF_MEMORY;
    void *library = open_image(header);
    struct link_map *map = nullptr;
    *module = malloc(sizeof **module);
    REQUIRE(*module && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0);
    **module = (struct CUmod_st){library, map->l_addr, header->size + STATICS, current_device()};
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule hmod)
{
    dlclose(hmod->library);
    free(hmod);
    resource_give();
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    Kernel *kernel = (Kernel *)dlsym(hmod->library, name);
    REQUIRE(kernel);
    Function *function = hmod->functions;
    while (function->kernel && function->kernel != kernel)
        function++;
    *function = (Function){hmod, kernel};
    *hfunc = function;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra)
{
    REQUIRE(gridDimX > 0 && gridDimX <= INT32_MAX && gridDimY == 1 && gridDimZ == 1);
    REQUIRE(blockDimX == THREADS && blockDimY == 1 && blockDimZ == 1);
    REQUIRE(!sharedMemBytes && !hStream && !extra && f->module->device == current_device());
    log_event("launch");
    if (!stacks)
        start_threads();
    running.function = f;
    running.arguments = kernelParams[0];
    device_unlock();
    for (running.block = running.blocks = gridDimX; running.block-- > 0;)
        run_block();
    device_lock();
    return CUDA_SUCCESS;
}
