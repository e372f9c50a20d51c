/* Wires the backends to the front end. */
#include "engine/cpu/cpu.h"
#include "repl/session.h"

#ifdef TCALC_CUDA
#include "gpu/gpu.h"
static const Backend *const gpu = &gpu_backend;
#else
static const Backend *const gpu = nullptr;
#endif

int main(int argc, char **argv)
{
    Options options;
    int status;
    if (options_parse(&options, argc, argv, &status)) {
        status = session_main(&options, &cpu_backend, gpu);
        if (gpu)
            gpu->close();
    }
    options_free(&options);
    return status;
}
