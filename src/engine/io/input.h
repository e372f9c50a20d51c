/* Bytes on their way in, seen through a window. Readers look at [next, end), move `next` past what
 * they have used, and ask for more; whether the bytes come from a mapped file, a pipe, a member of
 * an archive or a block of memory is all one to them. Asking for more may move the window. */
#pragma once

#include <sys/types.h>

#include "engine/core/tensor.h"

enum { PIPE_SIZE = 1 << 20 }; /* what is asked for where much data passes */

typedef struct Input Input;

struct Input {
    Context *context;
    const char *name; /* for messages */
    const char *next, *end;
    Buffer *buffer;   /* holds the window */
    int64_t received; /* bytes from the start of the input to `end` */
    int64_t size;     /* of the whole input, or -1 if that is not known beforehand */

    /* Gives up to `size` bytes: 0 at the end, and -1 with the context failed. Null once the window
     * reaches the end. */
    ssize_t (*pull)(Input *input, char *bytes, size_t size);
    int descriptor; /* or -1 */

    bool (*before_waiting)(void *state); /* if set, is called before a read that would block */
    void *state;                         /* for `pull` or `before_waiting` */
};

/* The path "-" is standard input. An input must be closed even if opening it failed. */
bool input_open(Input *input, Context *context, const char *path, bool may_map);
Input input_of_buffer(Context *context, const char *name, Buffer *buffer); /* retains it */
void input_close(Input *input);

static inline size_t input_available(const Input *input)
{
    return (size_t)(input->end - input->next);
}

static inline int64_t input_position(const Input *input)
{
    return input->received - (int64_t)input_available(input);
}

/* Adds at least one byte to the window. False at the end of the input, and on failure. */
bool input_more(Input *input);

/* Widens the window to `size` bytes. False if the input ends first, and on failure. */
static inline bool input_need(Input *input, size_t size)
{
    while (input_available(input) < size)
        if (!input_more(input))
            return false;
    return true;
}

/* Widens the window to the end. */
bool input_need_all(Input *input);

/* False if the input ends first, and on failure. */
bool input_skip(Input *input, int64_t size);

/* Takes up to `most` bytes as a vector of `dtype`, less any last partial element, and puts
 * the number of bytes in *taken. A mapped file is shared unless the caller wants `to_modify` it.
 * Memory is claimed as bytes arrive, so `most` may be a lie. Null on failure. */
Tensor *input_take(Input *input, Dtype dtype, int64_t most, bool to_modify, int64_t *taken);

/* Fail with "NAME: message" and "NAME:LINE:COLUMN: message". */
[[gnu::cold]] bool input_fail(const Input *input, const char *format, ...) PRINTF_LIKE(2);
[[gnu::cold]] bool input_fail_at(const Input *input, int64_t line, int64_t column,
                                 const char *format, ...) PRINTF_LIKE(4);

/* A piece of input for a message: clipped, and with no control characters. */
typedef struct Excerpt {
    char text[48];
} Excerpt;

Excerpt excerpt(const char *begin, const char *end);
