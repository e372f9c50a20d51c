/* NumPy's .npz: a zip archive of .npy files, through libzip. */
#include <errno.h>
#include <string.h>
#include <zip.h>

#include "engine/core/library.h"
#include "engine/core/memory.h"
#include "engine/io/npy.h"
#include "engine/io/sink.h"
#include "engine/io/source.h"

/* clang-format off */
#define ZIP_FUNCTIONS(X) \
    X(zip_open_from_source) X(zip_close) X(zip_discard) X(zip_strerror) X(zip_error_init) \
    X(zip_error_fini) X(zip_error_strerror) X(zip_get_num_entries) X(zip_get_name) \
    X(zip_stat_index) X(zip_fopen_index) X(zip_fread) X(zip_fclose) X(zip_file_strerror) \
    X(zip_file_add) X(zip_file_set_dostime) X(zip_set_file_compression) \
    X(zip_source_buffer_create) X(zip_source_buffer_fragment) X(zip_source_function_create) \
    X(zip_source_free)
/* clang-format on */

static struct {
    ZIP_FUNCTIONS(LIBRARY_FIELD)
} zip;

/* Debian kept the library's old number until 1.10. */
#if LIBZIP_VERSION_MAJOR == 1 && LIBZIP_VERSION_MINOR < 10
static Library library = {"libzip.so.4", "libzip4", ZIP_FUNCTIONS(LIBRARY_SYMBOL), &zip, false};
#else
static Library library = {"libzip.so.5", "libzip5", ZIP_FUNCTIONS(LIBRARY_SYMBOL), &zip, false};
#endif

static const char suffix[] = ".npy";

enum { LARGEST_PULL = 16 << 20 };

typedef struct Npz {
    Archive archive;
    zip_t *zip;
} Npz;

static void destroy(Object *object)
{
    zip.zip_discard(((Npz *)object)->zip);
    archive_destroy(object);
}

static ssize_t pull_from_member(Input *input, char *bytes, size_t size)
{
    if (context_interrupted(input->context))
        return -1;
    zip_int64_t count =
        zip.zip_fread(input->state, bytes, size < LARGEST_PULL ? size : LARGEST_PULL);
    if (count < 0)
        input_fail(input, "%s", zip.zip_file_strerror(input->state));
    return count;
}

static Node *read_member(Graph *graph, Archive *archive, int64_t index)
{
    zip_t *file = ((Npz *)archive)->zip;
    char name[MESSAGE_SIZE / 2];
    snprintf(name, sizeof name, "%s[\"%s\"]", archive->name, archive->keys->at[index]);
    zip_stat_t status;
    zip_file_t *member = zip.zip_stat_index(file, (zip_uint64_t)index, 0, &status) == 0
                             ? zip.zip_fopen_index(file, (zip_uint64_t)index, 0)
                             : nullptr;
    if (!member)
        return node_fail(graph, "%s: %s", name, zip.zip_strerror(file));
    Input input = {graph->context,
                   name,
                   "",
                   .size = (int64_t)status.size,
                   .pull = pull_from_member,
                   .descriptor = -1,
                   .state = member};
    input.end = input.next;
    Node *tensor = npy_read(graph, &input); /* to the end, where libzip compares the checksum */
    input_close(&input);
    zip.zip_fclose(member);
    return tensor;
}

/* Takes over `source`, which may be null. */
static zip_t *open_zip(Context *context, const char *name, zip_source_t *source, int flags,
                       zip_error_t *error)
{
    zip_t *file = source ? zip.zip_open_from_source(source, flags, error) : nullptr;
    if (!file) {
        context_fail(context, "%s: %s", name, zip.zip_error_strerror(error));
        zip.zip_source_free(source);
    }
    zip.zip_error_fini(error);
    return file;
}

static Archive *read_archive(Source *source)
{
    Input *input = &source->input;
    if (!input_need_all(input) || !library_open(input->context, &library))
        return nullptr;
    if (!input_available(input)) {
        input_fail(input, "not an npz file");
        return nullptr;
    }
    zip_error_t error;
    zip.zip_error_init(&error);
    zip_t *file =
        open_zip(input->context, input->name,
                 zip.zip_source_buffer_create(input->next, input_available(input), 0, &error),
                 ZIP_RDONLY, &error);
    if (!file)
        return nullptr;
    int64_t count = zip.zip_get_num_entries(file, 0);
    Npz *npz = (Npz *)archive_new(input, sizeof *npz, count);
    if (!npz) {
        zip.zip_discard(file);
        return nullptr;
    }
    npz->archive.object.destroy = destroy;
    npz->archive.member = read_member;
    npz->zip = file;
    for (int64_t index = 0; index < count; index++) {
        const char *name = zip.zip_get_name(file, (zip_uint64_t)index, 0);
        if (!name) {
            input_fail(input, "%s", zip.zip_strerror(file));
            return nullptr;
        }
        const char *extension = strrchr(name, '.');
        size_t length =
            extension && strcmp(extension, suffix) == 0 ? (size_t)(extension - name) : strlen(name);
        if (!archive_add_key(input->context, &npz->archive, name, length))
            return nullptr;
    }
    return &npz->archive;
}

static bool recognize(const char *bytes, size_t size)
{
    return size >= 4 && (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "PK\5\6", 4) == 0);
}

/* Where libzip writes: it would otherwise make a named temporary file of its own. */
typedef struct Target {
    Output *output;
    off_t start;
} Target;

static zip_int64_t serve_target(void *state, void *data, zip_uint64_t size,
                                zip_source_cmd_t command)
{
    const Target *target = state;
    Output *output = target->output;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_WRITE:
        return !context_interrupted(output->context) && output_write(output, data, size)
                   ? (zip_int64_t)size
                   : -1;
    case ZIP_SOURCE_TELL_WRITE: return ftello(output->file) - target->start;
    case ZIP_SOURCE_SEEK_WRITE: {
        const zip_source_args_seek_t *seek = data;
        off_t offset = seek->offset + (seek->whence == SEEK_SET ? target->start : 0);
        return fseeko(output->file, offset, seek->whence) == 0 || output_fail(output) ? 0 : -1;
    }
    case ZIP_SOURCE_STAT:
        ((zip_stat_t *)data)->size = 0;
        ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        memcpy(data, (int[]){ZIP_ER_WRITE, errno}, 2 * sizeof(int));
        return 2 * sizeof(int);
    default: return 0;
    }
}

/* Stored and not compressed, as by np.savez(), and with a fixed date, so that equal data gives
 * equal files. `header` and the tensor's memory must last until the archive is closed. */
static bool add_member(Graph *graph, zip_t *file, const Member *member, NpyHeader *header)
{
    enum { EARLY_1980 = 1 << 5 | 2 }; /* in DOS form, which no time zone shifts */
    const Tensor *tensor = graph_read(graph, npy_widen(graph, member->tensor));
    char *name =
        tensor ? memory_allocate(graph->context, strlen(member->key) + sizeof suffix, 1) : nullptr;
    if (!name)
        return false;
    stpcpy(stpcpy(name, member->key), suffix);
    *header = npy_header(tensor->dtype, tensor->rank, tensor->shape);
    zip_buffer_fragment_t parts[] = {{(zip_uint8_t *)header->bytes, header->length},
                                     {tensor_data(tensor), tensor_bytes(tensor)}};
    zip_source_t *source = zip.zip_source_buffer_fragment(file, parts, COUNT_OF(parts), 0);
    zip_int64_t index = source ? zip.zip_file_add(file, name, source, ZIP_FL_ENC_UTF_8) : -1;
    free(name);
    if (index < 0)
        zip.zip_source_free(source);
    return index >= 0 &&
           zip.zip_set_file_compression(file, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0 &&
           zip.zip_file_set_dostime(file, (zip_uint64_t)index, 0, EARLY_1980, 0) == 0;
}

static bool write_zip(Graph *graph, Output *output, const Member *members, int64_t count)
{
    /* libzip writes nothing for an archive of nothing. */
    static const char empty_archive[22] = "PK\5\6";
    if (count == 0)
        return output_write(output, empty_archive, sizeof empty_archive);
    Context *context = graph->context;
    Target target = {output, ftello(output->file)};
    zip_error_t error;
    zip.zip_error_init(&error);
    zip_t *file = open_zip(context, output->name,
                           zip.zip_source_function_create(serve_target, &target, &error),
                           ZIP_CREATE | ZIP_TRUNCATE, &error);
    if (!file)
        return false;
    NpyHeader *headers = memory_allocate(context, (size_t)count, sizeof *headers);
    bool whole = headers;
    for (int64_t index = 0; whole && index < count; index++)
        whole = add_member(graph, file, &members[index], &headers[index]);
    if (!whole || zip.zip_close(file) != 0) {
        context_fail(context, "cannot write %s: %s", output->name, zip.zip_strerror(file));
        zip.zip_discard(file);
    }
    free(headers);
    return !context->failed;
}

static void copy_back(const Output *scratch, Output *output)
{
    char bytes[1 << 16];
    if (fseeko(scratch->file, 0, SEEK_SET) != 0)
        output_fail(scratch);
    for (size_t size = sizeof bytes; size == sizeof bytes && !output->context->failed;) {
        size = fread(bytes, 1, sizeof bytes, scratch->file);
        if (ferror(scratch->file))
            output_fail(scratch);
        output_write(output, bytes, size);
    }
}

/* libzip goes back to fill in checksums, so the way to a pipe is through a file. */
static bool write_archive(Sink *sink, const Member *members, int64_t count)
{
    if (!library_open(sink->graph->context, &library))
        return false;
    if (output_is_seekable(&sink->output))
        return write_zip(sink->graph, &sink->output, members, count);
    Output scratch;
    if (output_open_scratch(&scratch, sink->graph->context) &&
        write_zip(sink->graph, &scratch, members, count) && output_flush(&scratch))
        copy_back(&scratch, &sink->output);
    return output_close(&scratch);
}

const Format npz_format = {
    "npz",
    ".npz",
    .recognize = recognize,
    .read_archive = read_archive,
    .write_archive = write_archive,
};
