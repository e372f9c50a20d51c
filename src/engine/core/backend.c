#include "engine/core/backend.h"

#include <stdlib.h>
#include <string.h>

bool device_parse(const char *name, Device *device)
{
    if (strcmp(name, "cpu") == 0 || strcmp(name, "cuda") == 0) {
        *device = strcmp(name, "cpu") == 0 ? DEVICE_CPU : DEVICE_CUDA;
        return true;
    }
    if (strncmp(name, "cuda:", strlen("cuda:")) != 0)
        return false;
    const char *digits = name + strlen("cuda:");
    size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > 3 || digits[length])
        return false;
    *device = DEVICE_CUDA + (int)strtol(digits, nullptr, 10);
    return true;
}

bool device_open(Context *context, Device device)
{
    if (device == DEVICE_CPU)
        return true;
    if (!context->gpu)
        return context_fail(context,
                            "no GPU support: this tcalc was built without the CUDA Toolkit");
    return context->gpu->open(context, device);
}

DeviceText device_text(Device device)
{
    DeviceText result = {"cpu"};
    if (device != DEVICE_CPU)
        snprintf(result.text, sizeof result.text, "cuda:%d", device - DEVICE_CUDA);
    return result;
}
