/* Compiles a kernel's text for the host, by compile.sh, and on request with the real NVRTC too. */
#include <dlfcn.h>
#include <limits.h>
#include <nvrtc.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "double.h"

#define REAL(name) ((typeof(name) *)real_function(#name))

struct _nvrtcProgram { /* NOLINT(bugprone-reserved-identifier): nvrtc.h's name */
    char *source;
    nvrtcProgram real;
    ImageHeader *image;
};

static bool uses_real(void)
{
    const char *library = getenv("DOUBLE_NVRTC");
    return library && *library;
}

static void *real_function(const char *name)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the tester names the library
    void *library = dlopen(getenv("DOUBLE_NVRTC"), RTLD_LAZY);
    if (!library)
        refuse("%s", dlerror());
    return dlsym(library, name);
}

typedef struct Path {
    char text[PATH_MAX];
} Path;

/* A file in this library's folder. */
static Path beside_us(const char *name)
{
    Dl_info self;
    REQUIRE(dladdr((void *)beside_us, &self));
    Path path;
    int length = (int)(strrchr(self.dli_fname, '/') - self.dli_fname);
    snprintf(path.text, sizeof path.text, "%.*s/%s", length, self.dli_fname, name);
    return path;
}

/* The backend's cache tells compilers apart by version, so none of these passes for a real one,
 * for an older build of the double, or for one that the real NVRTC has seen. */
nvrtcResult nvrtcVersion(int *major, int *minor)
{
    *major = uses_real() ? -2 : -1;
    struct stat prelude;
    REQUIRE(stat(beside_us("prelude.hpp.gch").text, &prelude) == 0);
    *minor = (int)(prelude.st_mtime % INT32_MAX);
    return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result)
{
    return result ? "NVRTC_ERROR" : "NVRTC_SUCCESS";
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames)
{
    *prog = calloc(1, sizeof **prog);
    REQUIRE(*prog);
    (*prog)->source = strdup(src);
    if (uses_real())
        REQUIRE(!REAL(nvrtcCreateProgram)(&(*prog)->real, src, name, numHeaders, headers,
                                          includeNames));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog)
{
    if ((*prog)->real)
        REAL(nvrtcDestroyProgram)(&(*prog)->real);
    free((*prog)->source);
    free((*prog)->image);
    free(*prog);
    return NVRTC_SUCCESS;
}

static void compile_for_gpu(nvrtcProgram program, int count, const char *const *options)
{
    size_t size = 0;
    if (!REAL(nvrtcCompileProgram)(program->real, count, options) &&
        !REAL(nvrtcGetCUBINSize)(program->real, &size) && size > 0)
        return;
    REAL(nvrtcGetProgramLogSize)(program->real, &size);
    char *log = calloc(size + 1, 1);
    REAL(nvrtcGetProgramLog)(program->real, log);
    refuse("NVRTC rejects this:\n%s\n%s", program->source, log);
}

static ImageHeader *read_image(const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    ImageHeader *image = malloc(sizeof *image + size);
    REQUIRE(image && fseek(file, 0, SEEK_SET) == 0 && fread(image + 1, 1, size, file) == size);
    fclose(file);
    *image = (ImageHeader){IMAGE_MAGIC, size};
    return image;
}

static ImageHeader *compile_for_host(const char *text)
{
    Path draft = beside_us("kernel.XXXXXX"), script = beside_us("compile.sh");
    char *source = draft.text, output[sizeof draft + 3];
    int file = mkstemp(source), status = 0;
    REQUIRE(file >= 0 && dprintf(file, "%s", text) > 0 && close(file) == 0);
    snprintf(output, sizeof output, "%s.so", source);
    char *command[] = {script.text, source, output, nullptr};
    pid_t child = 0;
    REQUIRE(posix_spawn(&child, command[0], nullptr, nullptr, command, environ) == 0);
    if (waitpid(child, &status, 0) != child || status != 0)
        refuse("the host's compiler rejects %s", source);
    ImageHeader *image = read_image(output);
    unlink(source);
    unlink(output);
    return image;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options)
{
    REQUIRE(numOptions > 0 && strcmp(options[0], "--gpu-architecture=sm_90") == 0);
    log_event("compile");
    if (prog->real)
        compile_for_gpu(prog, numOptions, options);
    prog->image = compile_for_host(prog->source);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *logSizeRet)
{
    REQUIRE(prog);
    *logSizeRet = 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log)
{
    REQUIRE(prog);
    *log = '\0';
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSizeRet)
{
    *cubinSizeRet = sizeof *prog->image + prog->image->size;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin)
{
    memcpy(cubin, prog->image, sizeof *prog->image + prog->image->size);
    return NVRTC_SUCCESS;
}
