/* Where tensors live. */
#include <string.h>

#include "engine/builtins/families.h"

static Value to_cuda(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Device preferred = x->device ? x->device : call->context->default_device;
    Device device = preferred ? preferred : DEVICE_CUDA;
    if (call->arguments[1].kind == VALUE_NUMBER) {
        int64_t number = argument_integer(call, 1);
        if (number < 0 || number > INT16_MAX)
            return call_fail(call, "there is no GPU number %lld", (long long)number);
        device = DEVICE_CUDA + (int)number;
    } else if ((device = argument_device(call, 1, device)) == DEVICE_CPU) {
        return call_fail(call, "the device must be a GPU");
    }
    if (!device_open(call->context, device))
        return value_none();
    return value_of_node(node_to_device(call->graph, x, device));
}

static Value to_cpu(const Call *call)
{
    return value_of_node(node_to_device(call->graph, argument_tensor(call, 0), DEVICE_CPU));
}

static Value set_default_device(const Call *call)
{
    Device device = argument_device(call, 0, DEVICE_CPU);
    if (!call->context->failed)
        call->context->default_device = device;
    return value_none();
}

static Value name_device(Context *context, Device device)
{
    DeviceText name = device_text(device);
    return value_string(context, name.text, strlen(name.text));
}

static Value get_default_device(const Call *call)
{
    return name_device(call->context, call->context->default_device);
}

static Value list_devices(const Call *call)
{
    Context *context = call->context;
    int count = 1 + (context->gpu ? context->gpu->count_devices() : 0);
    Value names = value_tuple(context, nullptr, count);
    for (Device device = DEVICE_CPU; device < count && !context->failed; device++)
        names.tuple->items[device] = value_retain(name_device(context, device));
    return names;
}

const Builtin device_builtins[] = {
    {"cuda(x, device=None)", to_cuda,
     "The tensor on a GPU, given by number or name. Whatever is computed from it is computed "
     "there.",
     "x = arange(3); print(cuda(x) if len(devices()) > 1 else x)"},
    {"cpu(x)", to_cpu, "The tensor in the host's memory.", "cpu(arange(3)).device", TAKES_ALL},
    {"set_default_device(device)", set_default_device,
     "Where new tensors are made: \"cpu\", \"cuda\" or \"cuda:N\".",
     "set_default_device(\"cpu\"); zeros(2).device"},
    {"get_default_device()", get_default_device, "Where new tensors are made.",
     "get_default_device()"},
    {"devices()", list_devices,
     "The names of the devices that can be used: the CPU, then each GPU.", "devices()"},
    {},
};
