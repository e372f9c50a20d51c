/* What a device must do. A backend knows no syntax, no built-in and no promotion rule: it holds
 * memory, runs fused programs and calls libraries. A function that returns false or null has
 * failed the context. */
#pragma once

#include <stdio.h>

#include "engine/core/program.h"
#include "engine/core/routine.h"

typedef struct Backend {
    Buffer *(*allocate)(Context *context, Device device, size_t size);

    /* Returns true also when the program ends in launch->fault, which the caller reports. */
    bool (*launch)(Context *context, Launch *launch);

    /* Null, with no error, if this backend cannot make the call; it then runs on the CPU. Looks at
     * dtypes, shapes and options only: the tensors may have no memory yet. */
    RoutineFunction *(*find_routine)(const RoutineCall *call);

    /* For the host only: what a program would make of one element, for an op on one or two
     * operands whose lanes are all real. */
    Constant (*apply)(ScalarOp op, Lane lane, const Constant operands[2]);

    /* The rest is for devices other than the host. */

    /* Called before anything is placed on the device; the error says what is missing. */
    bool (*open)(Context *context, Device device);

    /* How many devices there are. Never fails: 0 without a driver. */
    int (*count_devices)(void);

    /* Copies between row-major tensors of one size, of which one is on the host. */
    bool (*transfer)(Context *context, Tensor *target, const Tensor *source);

    /* Waits for all work that has been queued. */
    bool (*synchronize)(Context *context);

    /* Gives back everything that open() and later calls took. */
    void (*close)(void);
} Backend;

static inline const Backend *backend_of(const Context *context, Device device)
{
    return device == DEVICE_CPU ? context->cpu : context->gpu;
}

/* Reads "cpu", "cuda" or "cuda:N". No error is raised. */
bool device_parse(const char *name, Device *device);

bool device_open(Context *context, Device device);

typedef struct DeviceText {
    char text[20];
} DeviceText;

DeviceText device_text(Device device);
