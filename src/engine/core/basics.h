/* What C lacks and every layer wants. */
#pragma once

#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Makes a copy of a function for each call, in which constant arguments fold away. */
#ifdef __SANITIZE_ADDRESS__ /* each copy would add its own guard zones to the stack */
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE [[gnu::always_inline]] static inline
#endif

/* The address may lie past the array, so it is not made by pointer arithmetic. */
static inline void prefetch_from(const void *base, int64_t bytes)
{
    __builtin_prefetch(
        (const void *)((uintptr_t)base + bytes)); // NOLINT(performance-no-int-to-ptr)
}

#define NEVER_INLINE [[gnu::noinline]] static

static inline int64_t least_of(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static inline int64_t greatest_of(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

static inline int64_t kept_between(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : least_of(value, most);
}

/* How many pieces it takes to cover `count`. */
static inline int64_t pieces_of(int64_t count, int64_t piece)
{
    return (count + piece - 1) / piece;
}
