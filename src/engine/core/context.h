/* What every layer shares: the settings, and the statement's first error.
 *
 * Nothing unwinds. A function that fails records why with context_fail() and returns false, null
 * or a poison value; later failures are consequences of the first and are dropped. Code may so run
 * on after an error and check once, where going on would be unsafe or slow. */
#pragma once

#include <signal.h>

#include "engine/core/dtype.h"

enum { MESSAGE_SIZE = 1024 };

/* 0 is the CPU and 1 + N is cuda:N, so operands meet on the greater of their devices. */
typedef int Device;
enum { DEVICE_CPU, DEVICE_CUDA };

/* A stretch of program text, in bytes. Sources are numbered from 1; 0 is nowhere. */
typedef struct Place {
    uint32_t source, begin, caret, end;
} Place;

typedef struct Context {
    Place place; /* what is being worked on; an error is reported there */
    bool failed;
    Place error_place;
    char message[MESSAGE_SIZE];

    Dtype default_dtype; /* a floating dtype */
    Device default_device;
    int threads;         /* 0: the cores this process may use */
    size_t memory_limit; /* for tensors on the host; 0: the memory this process may use */
    bool fuse;

    bool seeded; /* until then, the first draw takes a seed from the system */
    uint64_t seed;
    uint64_t drawn; /* random numbers handed out since seeding */

    const struct Backend *cpu, *gpu; /* gpu is null in a build without CUDA */
    struct Object *temporaries;

    /* While files are mapped: fails if one of them has changed, and so may have been misread. */
    bool (*audit)(struct Context *context);
} Context;

/* Set by the front end's SIGINT handler and cleared by it before the next statement. */
extern volatile sig_atomic_t interrupt_requested;

Context context_new(const struct Backend *cpu, const struct Backend *gpu);

[[gnu::cold]] void context_record(Context *context, const char *format, ...) PRINTF_LIKE(2);

static inline bool failure(void)
{
    return false;
}

/* Records the error at context->place, unless there is one already, and gives false. As a macro it
 * shows that to the compiler and the analyser, which do not look into a variadic function. */
#define context_fail(context, ...) (context_record(context, __VA_ARGS__), failure())

/* The floating or complex dtype that an operation on `dtype` yields if it cannot stay exact. */
static inline Dtype context_inexact(const Context *context, Dtype dtype)
{
    return dtype_is_inexact(dtype) ? dtype : context->default_dtype;
}

/* One line on stderr that does not stop the program. */
void context_warn(const char *format, ...) PRINTF_LIKE(1);

/* Long loops poll this; an interrupt becomes an ordinary error. Not for worker threads, which
 * read interrupt_requested and leave the report to their caller. */
static inline bool context_interrupted(Context *context)
{
    return interrupt_requested && !context_fail(context, "interrupted");
}
