#include "engine/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "engine/io/mapping.h"

enum {
    FIRST_WINDOW = 8 << 10,
    USUAL_WINDOW = 128 << 10,
    SMALLEST_MAPPED = 1 << 20,
    FIRST_CLAIM = 16 << 20,
    LARGEST_READ = 64 << 20, /* between two looks for an interrupt */
};

static bool would_block(int descriptor)
{
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, 0) == 0;
}

static ssize_t pull_from_descriptor(Input *input, char *bytes, size_t size)
{
    if (input->before_waiting && would_block(input->descriptor) &&
        !input->before_waiting(input->state))
        return -1;
    while (!context_interrupted(input->context)) {
        ssize_t count = read(input->descriptor, bytes, size < LARGEST_READ ? size : LARGEST_READ);
        /* Much is coming. If this is a pipe, a larger one makes both ends switch less often. */
        if (input->received < PIPE_SIZE && input->received + count >= PIPE_SIZE)
            fcntl(input->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
        if (count >= 0)
            return count;
        if (errno == EAGAIN) {
            poll(&(struct pollfd){input->descriptor, POLLIN, 0}, 1, -1);
        } else if (errno != EINTR) {
            context_fail(input->context, "cannot read %s: %s", input->name, strerror(errno));
            break;
        }
    }
    return -1;
}

static void show_whole(Input *input, Buffer *buffer, int64_t start)
{
    input->buffer = buffer;
    input->next = buffer->data + start;
    input->end = buffer->data + buffer->size;
    input->size = input->received = (int64_t)input_available(input);
    input->pull = nullptr;
}

bool input_open(Input *input, Context *context, const char *path, bool may_map)
{
    bool is_standard = strcmp(path, "-") == 0;
    *input =
        (Input){context, is_standard ? "<stdin>" : path, .size = -1, .pull = pull_from_descriptor};
    input->next = input->end = "";
    input->descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (input->descriptor < 0 || fstat(input->descriptor, &status) != 0)
        return context_fail(context, "cannot open %s: %s", input->name, strerror(errno));
    /* Files in /proc and /sys do not know their size, and are small. */
    if (!S_ISREG(status.st_mode) || status.st_size < SMALLEST_MAPPED || !may_map)
        return true;
    off_t start = lseek(input->descriptor, 0, SEEK_CUR);
    if (start < 0 || start > status.st_size)
        return true;
    input->size = status.st_size - start;
    Buffer *mapping =
        mapping_open(context, input->descriptor, is_standard ? "/dev/stdin" : path, &status);
    if (mapping)
        show_whole(input, mapping, start);
    return true;
}

Input input_of_buffer(Context *context, const char *name, Buffer *buffer)
{
    Input input = {context, name, .descriptor = -1};
    show_whole(&input, buffer_retain(buffer), 0);
    return input;
}

void input_close(Input *input)
{
    if (input->descriptor > STDIN_FILENO)
        close(input->descriptor);
    buffer_release(input->buffer);
    *input = (Input){input->context, input->name, .descriptor = -1};
}

static size_t pull(Input *input, char *bytes, size_t size)
{
    ssize_t count = input->pull ? input->pull(input, bytes, size) : 0;
    if (count <= 0) {
        input->pull = nullptr;
        return 0;
    }
    input->received += count;
    return (size_t)count;
}

/* Leaves room after the window. What is kept moves only when the buffer is full and at most half of
 * it is kept, or when it doubles, so a long line costs linear time. */
static bool make_room(Input *input)
{
    if (!input->buffer) {
        input->buffer = buffer_allocate(input->context, FIRST_WINDOW);
        if (input->buffer)
            input->next = input->end = input->buffer->data;
        return input->buffer != nullptr;
    }
    size_t kept = input_available(input), size = input->buffer->size;
    if (kept > size / 16 && input->end < input->buffer->data + size)
        return true;
    memmove(input->buffer->data, input->next, kept);
    bool grows = kept > size / 2 || (size < USUAL_WINDOW && input->received >= (int64_t)size);
    bool succeeded = !grows || buffer_resize(input->context, &input->buffer, 2 * size);
    input->next = input->buffer->data;
    input->end = input->next + kept;
    return succeeded;
}

bool input_more(Input *input)
{
    if (!input->pull || input->context->failed || !make_room(input))
        return false;
    size_t used = (size_t)(input->end - input->buffer->data);
    size_t count = pull(input, input->buffer->data + used, input->buffer->size - used);
    input->end += count;
    return count > 0;
}

bool input_need_all(Input *input)
{
    input_need(input, SIZE_MAX);
    return !input->context->failed;
}

bool input_skip(Input *input, int64_t size)
{
    while (size > (int64_t)input_available(input)) {
        size -= (int64_t)input_available(input);
        input->next = input->end;
        if (!input_more(input))
            return false;
    }
    input->next += size;
    return true;
}

static size_t smaller(size_t one, size_t other)
{
    return one < other ? one : other;
}

/* Fills a buffer of its own. Large reads go straight there, past the window. */
static Buffer *copy_out(Input *input, size_t most)
{
    if (most <= USUAL_WINDOW / 4)
        input_need(input, most);
    size_t filled = smaller(input_available(input), most);
    Buffer *buffer =
        buffer_allocate(input->context, input->pull ? smaller(most, filled + FIRST_CLAIM) : filled);
    if (!buffer)
        return nullptr;
    memcpy(buffer->data, input->next, filled);
    input->next += filled;
    while (filled < most && input->pull) {
        if (filled == buffer->size &&
            !buffer_resize(input->context, &buffer, smaller(most, filled + filled / 2)))
            break;
        filled += pull(input, buffer->data + filled, buffer->size - filled);
    }
    if (!input->context->failed &&
        (filled == buffer->size || buffer_resize(input->context, &buffer, filled)))
        return buffer;
    buffer_release(buffer);
    return nullptr;
}

Tensor *input_take(Input *input, Dtype dtype, int64_t most, bool to_modify, int64_t *taken)
{
    int size = dtype_size(dtype);
    Buffer *whole = input->buffer;
    bool shares =
        whole && !whole->writable && !to_modify && (input->next - whole->data) % size == 0;
    Buffer *buffer = shares ? buffer_retain(whole) : copy_out(input, (size_t)most);
    if (!buffer)
        return nullptr;
    *taken = (int64_t)(shares ? smaller(input_available(input), (size_t)most) : buffer->size);
    Tensor *tensor = tensor_wrap(input->context, buffer, dtype, 1, &(int64_t){*taken / size});
    if (tensor && shares) {
        tensor->offset = (input->next - whole->data) / size;
        input->next += *taken;
    }
    buffer_release(buffer);
    return tensor;
}

bool input_fail(const Input *input, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return context_fail(input->context, "%s: %s", input->name, message);
}

bool input_fail_at(const Input *input, int64_t line, int64_t column, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return context_fail(input->context, "%s:%lld:%lld: %s", input->name, (long long)line,
                        (long long)column, message);
}

Excerpt excerpt(const char *begin, const char *end)
{
    Excerpt result = {};
    size_t length = smaller((size_t)(end - begin), sizeof result.text - sizeof "...");
    while (length && begin + length < end && (begin[length] & 0xc0) == 0x80)
        length--; /* not in the middle of a character */
    for (size_t index = 0; index < length; index++)
        result.text[index] =
            (unsigned char)begin[index] < ' ' || begin[index] == 0x7f ? '?' : begin[index];
    if (begin + length < end)
        memcpy(result.text + length, "...", 3);
    return result;
}
