#include "engine/io/samples.h"

#include <math.h>

#include "engine/io/elements.h"

/* An integer sample stands for (sample - zero) / full. */
typedef struct Scale {
    double zero, full;
} Scale;

static Scale scale_of(Dtype part)
{
    double middle = (double)dtype_maximum(part) / 2;
    return dtype_table[part].is_signed ? (Scale){0, -(double)dtype_minimum(part)}
                                       : (Scale){middle, middle};
}

static Node *scaled(Graph *graph, Node *integers, Dtype dtype)
{
    Scale scale = scale_of(integers->dtype);
    Node *values = node_cast(graph, integers, dtype);
    if (scale.zero == 0)
        return node_scale(graph, values, 1 / scale.full);
    return node_div(graph, node_sub(graph, values, node_float(graph, scale.zero)),
                    node_float(graph, scale.full));
}

Node *samples_read(Source *source, SampleType type, int64_t channels, int64_t frames)
{
    Graph *graph = source->graph;
    bool is_integral = !dtype_is_inexact(type.part), is_pair = type.is_complex && is_integral;
    Dims shape = dims_of(channels > 1 ? 2 : 1, (int64_t[]){frames, channels});
    if (is_pair)
        dims_append(graph->context, &shape, 2);
    Encoding encoding = {type.is_complex && !is_integral ? dtype_to_complex(type.part) : type.part,
                         type.big_endian};
    Node *stored = elements_read_up_to(graph, &source->input, encoding, &shape);
    Dtype wanted = source->options.dtype;
    if (!is_integral || wanted == type.part || graph_failed(graph))
        return stored;
    if (wanted != DTYPE_NONE && !dtype_is_inexact(wanted))
        return node_fail(graph,
                         "these samples read as floats from -1 to 1, or as they are with dtype=%s",
                         dtype_name(type.part));
    Dtype real = wanted != DTYPE_NONE && dtype_to_real(wanted) == DTYPE_FLOAT64 ? DTYPE_FLOAT64
                                                                                : DTYPE_FLOAT32;
    if (!is_pair)
        return scaled(graph, stored, real);
    return node_complex(graph, scaled(graph, node_select(graph, stored, -1, 0), real),
                        scaled(graph, node_select(graph, stored, -1, 1), real));
}

typedef struct Quantizer {
    Output *output;
    Dtype part;
    int parts; /* doubles in an element */
} Quantizer;

/* To the nearest integer of 8 or 16 bits; nan is silence. */
static bool quantize(void *state, const void *elements, int64_t count)
{
    enum { RUN = 16384 };
    static const double rounder = 0x1.8p52; /* adding it leaves no room for a fraction */
    const Quantizer *quantizer = state;
    Scale scale = scale_of(quantizer->part);
    double least = (double)dtype_minimum(quantizer->part);
    double most = (double)dtype_maximum(quantizer->part);
    int size = dtype_size(quantizer->part);
    const double *values = elements;
    for (int64_t left = count * quantizer->parts; left > 0; left -= RUN, values += RUN) {
        int length = left < RUN ? (int)left : RUN;
        int16_t wide[RUN];
        uint8_t narrow[RUN];
#pragma omp simd
        for (int index = 0; index < length; index++) {
            double sample = (isnan(values[index]) ? 0 : values[index]) * scale.full + scale.zero;
            sample = sample < least ? least : sample > most ? most : sample;
            wide[index] = (int16_t)(int32_t)(sample + rounder - rounder);
            narrow[index] = (uint8_t)wide[index];
        }
        if (!output_write(quantizer->output, size == 1 ? (void *)narrow : wide,
                          (size_t)length * (size_t)size))
            return false;
    }
    return true;
}

bool samples_write(Sink *sink, SampleType type, Node *tensor)
{
    Graph *graph = sink->graph;
    if (node_is_complex(tensor) && !type.is_complex)
        return context_fail(
            graph->context,
            "%s holds real samples; use real() or abs(), or a complex format such as cf32",
            sink->format->name);
    bool is_integral = !dtype_is_inexact(type.part);
    if (is_integral && tensor->dtype == type.part &&
        (!type.is_complex || (tensor->rank > 1 && tensor->shape[tensor->rank - 1] == 2)))
        return elements_write(graph, &sink->output, tensor);
    if (is_integral && tensor->dtype == type.part)
        return context_fail(graph->context,
                            "%s takes %s as pairs, with a last dimension of 2, not the shape %s",
                            sink->format->name, dtype_name(type.part), SHAPE_TEXT(tensor));
    Dtype real = is_integral ? DTYPE_FLOAT64 : type.part;
    tensor = node_cast(graph, tensor, type.is_complex ? dtype_to_complex(real) : real);
    if (!is_integral)
        return elements_write(graph, &sink->output, tensor);
    Quantizer quantizer = {&sink->output, type.part, type.is_complex ? 2 : 1};
    return !graph_failed(graph) && graph_stream(graph, tensor, quantize, &quantizer);
}

static SampleType type_of(const Format *format)
{
    return *(const SampleType *)format->own;
}

static Node *read_file(Source *source)
{
    const ReadOptions *options = &source->options;
    if (!input_skip(&source->input, options->offset))
        input_fail(&source->input, "it ends before the offset of %lld bytes",
                   (long long)options->offset);
    if (graph_failed(source->graph))
        return node_poison;
    return samples_read(source, type_of(source->format), 1,
                        options->count < 0 ? INT64_MAX : options->count);
}

static Node *read_rows(Source *source, int64_t rows)
{
    Node *block = samples_read(source, type_of(source->format), 1, rows == SINGLE_ROW ? 1 : rows);
    if (graph_failed(source->graph) || !block->count)
        return nullptr;
    return rows == SINGLE_ROW ? node_select(source->graph, block, 0, 0) : block;
}

static bool write_file(Sink *sink, Node *tensor)
{
    return samples_write(sink, type_of(sink->format), tensor);
}

#define RAW                                                                     \
    .is_raw = true, .selects = true, .read = read_file, .read_rows = read_rows, \
    .write = write_file, .append = write_file

const Format raw_formats[RAW_FORMAT_COUNT] = {
    {"cu8", ".cu8", RAW, .own = &(const SampleType){DTYPE_UINT8, true}},
    {"cs8", ".cs8", RAW, .own = &(const SampleType){DTYPE_INT8, true}},
    {"cs16", ".cs16", RAW, .own = &(const SampleType){DTYPE_INT16, true}},
    {"cf32", ".cf32.cfile", RAW, .own = &(const SampleType){DTYPE_FLOAT32, true}},
    {"cf64", ".cf64", RAW, .own = &(const SampleType){DTYPE_FLOAT64, true}},
    {"f32", ".f32", RAW, .own = &(const SampleType){DTYPE_FLOAT32, false}},
    {"f64", ".f64", RAW, .own = &(const SampleType){DTYPE_FLOAT64, false}},
    {"s16", ".s16", RAW, .own = &(const SampleType){DTYPE_INT16, false}},
};
