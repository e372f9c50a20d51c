/* SigMF recordings: samples in NAME.sigmf-data, described by NAME.sigmf-meta. */
#include <string.h>

#include "engine/io/json_library.h"
#include "engine/io/samples.h"

static const char *const part_codes[DTYPE_COUNT] = {
    [DTYPE_UINT8] = "u8",   [DTYPE_INT8] = "i8",   [DTYPE_UINT16] = "u16",  [DTYPE_INT16] = "i16",
    [DTYPE_UINT32] = "u32", [DTYPE_INT32] = "i32", [DTYPE_FLOAT32] = "f32", [DTYPE_FLOAT64] = "f64",
};

typedef struct Recording {
    SampleType type;
    json_int_t channels, leading_bytes, trailing_bytes;
} Recording;

/* Such as cf32_le or ru8. */
static bool parse_datatype(const char *text, SampleType *type)
{
    for (Dtype part = 0; part < DTYPE_COUNT && (*text == 'r' || *text == 'c'); part++) {
        const char *code = part_codes[part];
        if (!code || strncmp(text + 1, code, strlen(code)) != 0)
            continue;
        const char *order = text + 1 + strlen(code);
        *type = (SampleType){part, *text == 'c', strcmp(order, "_be") == 0};
        return type->big_endian || strcmp(order, "_le") == 0 || (!*order && dtype_size(part) == 1);
    }
    return false;
}

static bool read_captures(Input *header, json_t *captures, Recording *recording)
{
    for (size_t index = 0; index < jansson.json_array_size(captures); index++) {
        json_int_t bytes = 0, start = 0;
        json_error_t error;
        if (jansson.json_unpack_ex(jansson.json_array_get(captures, index), &error, 0, "{s?I s?I}",
                                   "core:header_bytes", &bytes, "core:sample_start", &start) != 0)
            return input_fail(header, "capture %zu: %s", index, error.text);
        if (bytes && (index || start))
            return input_fail(header,
                              "captures with headers between their samples are not supported");
        recording->leading_bytes += bytes;
    }
    return true;
}

static bool describe(Source *source, json_t *root, Recording *recording)
{
    Input *header = &source->header;
    const char *datatype, *dataset = nullptr;
    json_t *captures = nullptr;
    json_error_t error;
    *recording = (Recording){.channels = 1};
    if (jansson.json_unpack_ex(
            root, &error, 0, "{s:{s:s s?I s?I s?s} s?o}", "global", "core:datatype", &datatype,
            "core:num_channels", &recording->channels, "core:trailing_bytes",
            &recording->trailing_bytes, "core:dataset", &dataset, "captures", &captures) != 0)
        return input_fail(header, "not SigMF: %s", error.text);
    if (!parse_datatype(datatype, &recording->type))
        return input_fail(header, "unknown core:datatype '%s'",
                          excerpt(datatype, datatype + strlen(datatype)).text);
    if (dataset && strchr(dataset, '/'))
        return input_fail(header, "core:dataset must name a file in the same folder");
    if (!read_captures(header, captures, recording))
        return false;
    if (recording->channels < 1 || recording->channels > INT32_MAX ||
        recording->leading_bytes < 0 || recording->trailing_bytes < 0)
        return input_fail(header, "a number of channels or bytes is out of range");
    return source_open_data(source, dataset);
}

static Node *read_file(Source *source)
{
    Input *header = &source->header, *input = &source->input;
    json_t *root = input_need_all(header) ? jansson_read(header, input_available(header)) : nullptr;
    if (!root)
        return node_poison;
    Recording recording;
    bool described = describe(source, root, &recording);
    jansson.json_delete(root);
    if (!described || !input_need_all(input))
        return node_poison;
    if (!input_skip(input, recording.leading_bytes) ||
        (int64_t)input_available(input) < recording.trailing_bytes) {
        input_fail(input, "it is shorter than its header and trailer");
        return node_poison;
    }
    input->end -= recording.trailing_bytes;
    return samples_read(source, recording.type, recording.channels, INT64_MAX);
}

static bool write_file(Sink *sink, Node *tensor)
{
    if (tensor->rank > 2 || (tensor->rank == 2 && tensor->shape[1] == 0))
        return context_fail(sink->graph->context,
                            "SigMF holds (frames,) or (frames, channels), not the shape %s",
                            SHAPE_TEXT(tensor));
    Dtype part = dtype_to_real(tensor->dtype);
    if (!part_codes[part])
        part = dtype_is_inexact(part) ? DTYPE_FLOAT32 : DTYPE_FLOAT64;
    SampleType type = {part, node_is_complex(tensor)};
    return output_print(&sink->header,
                        "{\n"
                        "    \"global\": {\n"
                        "        \"core:datatype\": \"%c%s%s\",\n"
                        "        \"core:num_channels\": %lld,\n"
                        "        \"core:version\": \"1.0.0\"\n"
                        "    },\n"
                        "    \"captures\": [{\"core:sample_start\": 0}],\n"
                        "    \"annotations\": []\n"
                        "}\n",
                        type.is_complex ? 'c' : 'r', part_codes[part],
                        dtype_size(part) > 1 ? "_le" : "",
                        tensor->rank == 2 ? (long long)tensor->shape[1] : 1) &&
           samples_write(sink, type, tensor);
}

const Format sigmf_format = {"sigmf", ".sigmf-data", ".sigmf-meta", .read = read_file,
                             .write = write_file};
