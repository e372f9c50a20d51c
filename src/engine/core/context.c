#include "engine/core/context.h"

#include <stdarg.h>
#include <stdio.h>

volatile sig_atomic_t interrupt_requested;

Context context_new(const struct Backend *cpu, const struct Backend *gpu)
{
    return (Context){.default_dtype = DTYPE_FLOAT64, .fuse = true, .cpu = cpu, .gpu = gpu};
}

void context_record(Context *context, const char *format, ...)
{
    if (context->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    context->failed = true;
    context->error_place = context->place;
}

void context_warn(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tcalc: warning: %s\n", message);
}
