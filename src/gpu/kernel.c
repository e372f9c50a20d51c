#include "gpu/kernel.h"

#include <inttypes.h>
#include <nvrtc.h>

#include "engine/core/memory.h"
#include "gpu/cache.h"

/* clang-format off */
#define NVRTC_FUNCTIONS(X)                                                                 \
    X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcCreateProgram) X(nvrtcDestroyProgram)    \
    X(nvrtcCompileProgram) X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog)                 \
    X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)
/* clang-format on */

static struct {
    NVRTC_FUNCTIONS(LIBRARY_FIELD)
} nvrtc;

static Library library = {"libnvrtc.so.13", "the CUDA Toolkit 13", NVRTC_FUNCTIONS(LIBRARY_SYMBOL),
                          &nvrtc, false};

/* Contracting to FMA would round differently from the CPU. One cache, tcalc's, is enough. */
#define COMPILER_OPTIONS \
    "--std=c++20", "--device-as-default-execution-space", "--fmad=false", "--no-cache"

enum { BUCKETS = 256 };

typedef struct Module Module;

struct Module {
    Module *next;
    CUmodule handle;
    char text[];
};

typedef struct Modules {
    Attachment attachment;
    Module *buckets[BUCKETS];
} Modules;

static void destroy_modules(Attachment *attachment)
{
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        Module *next = ((Modules *)attachment)->buckets[bucket];
        for (Module *module; (module = next);) {
            next = module->next;
            driver.cuModuleUnload(module->handle);
            free(module);
        }
    }
}

static void report_failure(Job *job, nvrtcProgram program, nvrtcResult result)
{
    size_t size = 0;
    char *log = nullptr;
    if (program && nvrtc.nvrtcGetProgramLogSize(program, &size) == NVRTC_SUCCESS && size > 1 &&
        (log = calloc(size, 1)))
        nvrtc.nvrtcGetProgramLog(program, log);
    job_fail(job, "compile a kernel", log ? log : nvrtc.nvrtcGetErrorString(result));
    free(log);
}

static Image compile(Job *job, const char *text)
{
    char target[40];
    snprintf(target, sizeof target, "--gpu-architecture=sm_%d", job->gpu->architecture);
    const char *options[] = {target, COMPILER_OPTIONS};
    nvrtcProgram program = nullptr;
    Image image = {};
    nvrtcResult result = nvrtc.nvrtcCreateProgram(&program, text, "kernel.cu", header_count,
                                                  header_texts, header_names);
    if (!result)
        result = nvrtc.nvrtcCompileProgram(program, COUNT_OF(options), options);
    if (!result)
        result = nvrtc.nvrtcGetCUBINSize(program, &image.size);
    if (!result && (image.bytes = memory_allocate(job->context, image.size, 1)))
        result = nvrtc.nvrtcGetCUBIN(program, image.bytes);
    if (result)
        report_failure(job, program, result);
    if (program)
        nvrtc.nvrtcDestroyProgram(&program);
    return image;
}

static uint64_t hash_texts(uint64_t hash, const char *const *texts, int count)
{
    for (int index = 0; index < count; index++)
        hash = hash_bytes(hash, texts[index], strlen(texts[index]) + 1);
    return hash;
}

/* Everything that the machine code depends on. From malloc. */
static char *cache_key(Job *job, const char *text)
{
    static const char *const options[] = {COMPILER_OPTIONS};
    static uint64_t surroundings;
    if (!surroundings)
        surroundings =
            hash_texts(hash_texts(0, options, COUNT_OF(options)), header_texts, header_count);
    int major = 0, minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    char *key = nullptr;
    if (asprintf(&key, "NVRTC %d.%d, sm_%d, %016" PRIx64 "\n%s", major, minor,
                 job->gpu->architecture, surroundings, text) >= 0)
        return key;
    context_fail(job->context, "out of memory");
    return nullptr;
}

static CUmodule load(Job *job, const char *text)
{
    char *key = library_open(job->context, &library) ? cache_key(job, text) : nullptr;
    if (!key)
        return nullptr;
    CUmodule handle = nullptr;
    Image image = cache_read(key);
    bool is_new = !image.bytes;
    if (is_new)
        image = compile(job, text);
    if (!job_failed(job) &&
        job_check(job, driver.cuModuleLoadData(&handle, image.bytes), "load a kernel") && is_new)
        cache_write(key, image);
    free(image.bytes);
    free(key);
    return handle;
}

static Module *find_module(Job *job, const char *text)
{
    Modules *modules = job_attachment(job, sizeof *modules, destroy_modules);
    if (!modules)
        return nullptr;
    size_t size = strlen(text) + 1;
    Module **bucket = &modules->buckets[hash_bytes(0, text, size) % BUCKETS];
    for (Module *module = *bucket; module; module = module->next)
        if (strcmp(module->text, text) == 0)
            return module;

    Module *module = memory_allocate(job->context, 1, sizeof *module + size);
    if (!module)
        return nullptr;
    *module = (Module){*bucket, load(job, text)};
    if (job_failed(job)) {
        free(module);
        return nullptr;
    }
    memcpy(module->text, text, size);
    return *bucket = module;
}

CUfunction kernel_find(Job *job, const char *text, const char *name)
{
    CUfunction kernel = nullptr;
    Module *module = find_module(job, text);
    if (module)
        job_check(job, driver.cuModuleGetFunction(&kernel, module->handle, name), "load a kernel");
    return job_failed(job) ? nullptr : kernel;
}

void kernel_launch(Job *job, CUfunction kernel, int64_t blocks, const void *arguments)
{
    if (blocks > INT32_MAX)
        job_fail(job, "launch a kernel", "there are too many elements");
    void *parameters[] = {(void *)arguments};
    if (!job_failed(job) && blocks > 0)
        job_check(job,
                  driver.cuLaunchKernel(kernel, (unsigned)blocks, 1, 1, BLOCK, 1, 1, 0, nullptr,
                                        parameters, nullptr),
                  "launch a kernel");
}

void kernel_run(Job *job, const char *text, const char *name, int64_t threads,
                const void *arguments)
{
    kernel_launch(job, kernel_find(job, text, name), pieces_of(threads, BLOCK), arguments);
}

/* Granlund and Montgomery's method, with the multiplier's top bit left out. */
Divisor divisor_of(int64_t value)
{
    uint64_t divisor = (uint64_t)value;
    uint32_t shift = bits_for(value);
    unsigned __int128 excess = ((uint64_t)1 << shift) - divisor;
    return (Divisor){divisor, (uint64_t)((excess << 64) / divisor) + 1, shift};
}

Team team_for(int64_t results, int64_t terms, int at_once, bool adjacent)
{
    /* Teams are as small as keeps a warp's accesses together and the device busy, since pooling
     * costs time. Results that lie side by side keep at least NEIGHBOURS to a block. */
    enum { NEIGHBOURS = 16 };
    Team team = {1, 1};
    while (team.size < BLOCK && (int64_t)team.size * at_once < terms) {
        bool has_idle_half = results <= BLOCK / team.size / 2;
        bool too_few_blocks = team_blocks(team, results) < ENOUGH_BLOCKS;
        if (adjacent ? team.size >= WARP && !too_few_blocks
                     : !has_idle_half && (team.size >= BLOCK / NEIGHBOURS || !too_few_blocks))
            break;
        team.size *= 2;
    }
    if (!adjacent)
        team.first = BLOCK / team.size;
    return team;
}
