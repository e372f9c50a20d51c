/* safetensors: eight bytes of length, a JSON header that long, and the tensors' bytes, which must
 * leave no gap and not overlap. */
#include <string.h>

#include "engine/core/memory.h"
#include "engine/io/elements.h"
#include "engine/io/json_library.h"
#include "engine/io/sink.h"
#include "engine/io/source.h"

enum { LENGTH_SIZE = sizeof(uint64_t), LONGEST_HEADER = 100000000 };

static const char metadata_key[] = "__metadata__";

static const char *const type_codes[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "BOOL",   [DTYPE_UINT8] = "U8",      [DTYPE_INT8] = "I8",
    [DTYPE_UINT16] = "U16",  [DTYPE_INT16] = "I16",     [DTYPE_UINT32] = "U32",
    [DTYPE_INT32] = "I32",   [DTYPE_UINT64] = "U64",    [DTYPE_INT64] = "I64",
    [DTYPE_FLOAT16] = "F16", [DTYPE_BFLOAT16] = "BF16", [DTYPE_FLOAT32] = "F32",
    [DTYPE_FLOAT64] = "F64", [DTYPE_COMPLEX64] = "C64",
};

typedef struct Entry {
    json_int_t begin, end;
    const char *code; /* these two belong to the header */
    json_t *shape;
} Entry;

typedef struct Safetensors {
    Archive archive;
    json_t *header;
    int64_t data_start; /* in archive.bytes */
    Entry entries[];
} Safetensors;

static void destroy(Object *object)
{
    jansson.json_delete(((Safetensors *)object)->header);
    archive_destroy(object);
}

static Dtype dtype_of_code(const char *code)
{
    Dtype dtype = 0;
    while (dtype < DTYPE_COUNT && (!type_codes[dtype] || strcmp(type_codes[dtype], code) != 0))
        dtype++;
    return dtype;
}

/* False unless the sizes are ones that take the entry's bytes. */
static bool entry_shape(const Entry *entry, Dtype dtype, Dims *shape)
{
    size_t rank = jansson.json_array_size(entry->shape);
    if (!json_is_array(entry->shape) || rank > MAX_RANK)
        return false;
    shape->count = (int)rank;
    for (size_t dim = 0; dim < rank; dim++) {
        json_t *size = jansson.json_array_get(entry->shape, dim);
        shape->at[dim] = json_is_integer(size) ? jansson.json_integer_value(size) : -1;
    }
    return elements_size(dtype, shape->count, shape->at) == entry->end - entry->begin;
}

static Node *read_member(Graph *graph, Archive *archive, int64_t index)
{
    const Safetensors *file = (Safetensors *)archive;
    const Entry *entry = &file->entries[index];
    Dtype dtype = dtype_of_code(entry->code);
    Dims shape;
    if (dtype == DTYPE_NONE || !entry_shape(entry, dtype, &shape))
        return node_fail(graph, "%s: \"%s\" has the type %s, which has no dtype here",
                         archive->name, archive->keys->at[index],
                         excerpt(entry->code, entry->code + strlen(entry->code)).text);
    Input input = input_of_buffer(graph->context, archive->name, archive->bytes);
    input.next += file->data_start + entry->begin;
    Node *tensor = elements_read(graph, &input, (Encoding){dtype}, &shape);
    input_close(&input);
    return tensor;
}

static int compare_entries(const void *one, const void *other)
{
    const Entry *left = one, *right = other;
    return left->begin != right->begin ? (left->begin > right->begin) - (left->begin < right->begin)
                                       : (left->end > right->end) - (left->end < right->end);
}

static bool check_coverage(Input *input, const Entry *entries, size_t count)
{
    Entry *sorted = memory_allocate(input->context, count, sizeof *sorted);
    if (!sorted)
        return false;
    qsort(memcpy(sorted, entries, count * sizeof *sorted), count, sizeof *sorted, compare_entries);
    json_int_t covered = 0;
    size_t index = 0;
    for (; index < count && sorted[index].begin == covered; index++)
        covered = sorted[index].end;
    free(sorted);
    if (index < count)
        return input_fail(input, "its tensors overlap or leave a gap at byte %lld of the data",
                          covered);
    return (size_t)covered == input_available(input) ||
           input_fail(input, "the header describes %lld bytes of data, and there are %zu", covered,
                      input_available(input));
}

static bool read_entries(Input *input, Safetensors *file)
{
    Names *keys = file->archive.keys;
    for (void *at = jansson.json_object_iter(file->header); at;
         at = jansson.json_object_iter_next(file->header, at)) {
        const char *key = jansson.json_object_iter_key(at);
        Entry *entry = &file->entries[keys->count];
        json_error_t error;
        Dims shape;
        if (strcmp(key, metadata_key) == 0)
            continue;
        if (jansson.json_unpack_ex(jansson.json_object_iter_value(at), &error, 0,
                                   "{s:s s:o s:[II!]}", "dtype", &entry->code, "shape",
                                   &entry->shape, "data_offsets", &entry->begin, &entry->end) != 0)
            return input_fail(input, "the header of \"%s\" is wrong: %s", key, error.text);
        Dtype dtype = dtype_of_code(entry->code);
        if (entry->begin < 0 || entry->end < entry->begin ||
            (dtype != DTYPE_NONE && !entry_shape(entry, dtype, &shape)))
            return input_fail(input, "the shape of \"%s\" does not agree with its offsets", key);
        if (!archive_add_key(input->context, &file->archive, key, strlen(key)))
            return false;
    }
    return check_coverage(input, file->entries, (size_t)keys->count);
}

static uint64_t header_length(const char *bytes)
{
    uint64_t length;
    memcpy(&length, bytes, sizeof length);
    return length;
}

static bool recognize(const char *bytes, size_t size)
{
    return size > LENGTH_SIZE && header_length(bytes) <= LONGEST_HEADER &&
           bytes[LENGTH_SIZE] == '{';
}

static Archive *read_archive(Source *source)
{
    Input *input = &source->input;
    if (!input_need(input, LENGTH_SIZE + 1) || !recognize(input->next, input_available(input))) {
        input_fail(input, "not a safetensors file");
        return nullptr;
    }
    size_t length = header_length(input->next);
    input->next += LENGTH_SIZE;
    if (!input_need_all(input) || length > input_available(input)) {
        input_fail(input, "the header is cut short");
        return nullptr;
    }
    json_t *header = jansson_read(input, length);
    if (!header)
        return nullptr;
    size_t count = jansson.json_object_size(header);
    Safetensors *file =
        (Safetensors *)archive_new(input, sizeof *file + count * sizeof(Entry), (int64_t)count);
    if (!file) {
        jansson.json_delete(header);
        return nullptr;
    }
    file->archive.object.destroy = destroy;
    file->archive.member = read_member;
    file->header = header;
    file->data_start = input->next - input->buffer->data;
    return read_entries(input, file) ? &file->archive : nullptr;
}

/* Wider elements go first, which keeps every tensor aligned. */
static void member_offsets(const Member *members, int64_t count, json_int_t *offsets)
{
    json_int_t offset = 0;
    for (int size = 8; size > 0; size /= 2) {
        for (int64_t index = 0; index < count; index++) {
            if (dtype_size(members[index].tensor->dtype) == size) {
                offsets[index] = offset;
                offset += members[index].tensor->count * size;
            }
        }
    }
}

static json_t *describe(const Node *tensor, json_int_t offset)
{
    json_t *shape = jansson.json_array();
    bool whole = true;
    for (int dim = 0; dim < tensor->rank; dim++)
        whole &=
            jansson.json_array_append_new(shape, jansson.json_integer(tensor->shape[dim])) == 0;
    if (whole)
        return jansson.json_pack("{s:s s:o s:[II]}", "dtype", type_codes[tensor->dtype], "shape",
                                 shape, "data_offsets", offset,
                                 offset + (json_int_t)tensor->count * dtype_size(tensor->dtype));
    jansson.json_delete(shape);
    return nullptr;
}

/* From malloc; null on failure. */
static char *header_text(Context *context, const Member *members, int64_t count)
{
    json_int_t *offsets = memory_allocate(context, (size_t)count, sizeof *offsets);
    json_t *header = offsets ? jansson.json_object() : nullptr;
    bool whole = header;
    if (whole)
        member_offsets(members, count, offsets);
    for (int64_t index = 0; whole && index < count; index++)
        whole = jansson.json_object_set_new(header, members[index].key,
                                            describe(members[index].tensor, offsets[index])) == 0;
    char *text = whole ? jansson.json_dumps(header, JSON_COMPACT) : nullptr;
    jansson.json_delete(header);
    free(offsets);
    if (!text)
        context_fail(context, "out of memory, or a name is not UTF-8");
    return text;
}

static bool write_archive(Sink *sink, const Member *members, int64_t count)
{
    Context *context = sink->graph->context;
    for (const Member *member = members; member < members + count; member++) {
        Dtype dtype = member->tensor->dtype;
        if (!type_codes[dtype])
            return context_fail(context, "safetensors has no %s; npy and npz can hold it",
                                dtype_name(dtype));
        if (strcmp(member->key, metadata_key) == 0)
            return context_fail(context, "safetensors keeps the name %s for itself", metadata_key);
    }
    char *text = jansson_open(context) ? header_text(context, members, count) : nullptr;
    if (!text)
        return false;
    uint64_t length = (strlen(text) + LENGTH_SIZE - 1) / LENGTH_SIZE * LENGTH_SIZE;
    output_write(&sink->output, &length, sizeof length);
    output_print(&sink->output, "%-*s", (int)length, text);
    free(text);
    for (int size = 8; size > 0; size /= 2)
        for (const Member *member = members; member < members + count; member++)
            if (dtype_size(member->tensor->dtype) == size)
                elements_write(sink->graph, &sink->output, member->tensor);
    return !context->failed;
}

const Format safetensors_format = {
    "safetensors",
    ".safetensors",
    .recognize = recognize,
    .read_archive = read_archive,
    .write_archive = write_archive,
};
