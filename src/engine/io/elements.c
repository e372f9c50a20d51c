#include "engine/io/elements.h"

#include <byteswap.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are written as memory is");

static void swap_bytes(Tensor *tensor)
{
    size_t size = (size_t)dtype_size(dtype_to_real(tensor->dtype));
    size_t count = tensor_bytes(tensor) / size;
    uint16_t *halves = tensor_data(tensor);
    uint32_t *words = tensor_data(tensor);
    uint64_t *longs = tensor_data(tensor);
    for (size_t index = 0; size == 2 && index < count; index++)
        halves[index] = bswap_16(halves[index]);
    for (size_t index = 0; size == 4 && index < count; index++)
        words[index] = bswap_32(words[index]);
    for (size_t index = 0; size == 8 && index < count; index++)
        longs[index] = bswap_64(longs[index]);
}

/* Kernels count on booleans being 0 or 1; a file may say true with any other byte. */
static bool has_odd_booleans(const Tensor *tensor)
{
    const uint8_t *bytes = tensor_data(tensor);
    uint8_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (int64_t index = 0; index < tensor->count; index++)
        bits |= bytes[index];
    return bits > 1;
}

/* Takes over `flat`. */
static Node *arrange(Graph *graph, Tensor *flat, Encoding encoding, const Dims *shape)
{
    if (encoding.big_endian)
        swap_bytes(flat);
    bool is_odd = flat->dtype == DTYPE_BOOL && has_odd_booleans(flat);
    Tensor *tensor = tensor_wrap(graph->context, flat->buffer, is_odd ? DTYPE_UINT8 : flat->dtype,
                                 shape->count, shape->at);
    if (tensor) {
        tensor->offset = flat->offset;
        for (int dim = 0; encoding.column_major && dim < shape->count; dim++)
            tensor->strides[dim] = dim ? tensor->strides[dim - 1] * shape->at[dim - 1] : 1;
    }
    tensor_free(flat);
    Node *node = node_of_tensor(graph, tensor);
    return is_odd ? node_cast(graph, node, DTYPE_BOOL) : node;
}

int64_t elements_size(Dtype dtype, int rank, const int64_t *shape)
{
    int64_t bytes = dtype_size(dtype);
    bool is_empty = false;
    for (int dim = 0; dim < rank; dim++) {
        is_empty |= shape[dim] == 0;
        if (shape[dim] < 0 || ckd_mul(&bytes, bytes, shape[dim] ? shape[dim] : 1))
            return -1;
    }
    return is_empty ? 0 : bytes;
}

static Node *fail_impossible(Input *input, const Dims *shape)
{
    input_fail(input, "no tensor can have the shape %s", shape_text(shape->count, shape->at).text);
    return node_poison;
}

Node *elements_read(Graph *graph, Input *input, Encoding encoding, const Dims *shape)
{
    int64_t needed = elements_size(encoding.dtype, shape->count, shape->at);
    int64_t present = input->size < 0 ? needed : input->size - input_position(input);
    if (needed < 0)
        return fail_impossible(input, shape);
    if (present >= needed) {
        Tensor *flat = input_take(input, encoding.dtype, needed, encoding.big_endian, &present);
        if (flat && present == needed)
            return arrange(graph, flat, encoding, shape);
        tensor_free(flat);
    }
    input_fail(input, "cut short: %s of shape %s takes %lld bytes, and there are %lld",
               dtype_name(encoding.dtype), shape_text(shape->count, shape->at).text,
               (long long)needed, (long long)present);
    return node_poison;
}

Node *elements_read_up_to(Graph *graph, Input *input, Encoding encoding, Dims *shape)
{
    int64_t row_size = elements_size(encoding.dtype, shape->count - 1, shape->at + 1), most, taken;
    if (row_size <= 0)
        return elements_read(graph, input, encoding, shape);
    if (ckd_mul(&most, row_size, shape->at[0]))
        most = INT64_MAX;
    Tensor *flat = input_take(input, encoding.dtype, most, encoding.big_endian, &taken);
    if (flat && taken % row_size == 0) {
        shape->at[0] = taken / row_size;
        return arrange(graph, flat, encoding, shape);
    }
    if (flat)
        input_fail(input, "cut short: it ends after %lld of the %lld bytes of a sample",
                   (long long)(taken % row_size), (long long)row_size);
    tensor_free(flat);
    return node_poison;
}

typedef struct Packer {
    Output *output;
    size_t element_size;
} Packer;

static bool pack(void *state, const void *elements, int64_t count)
{
    Packer *packer = state;
    return output_write(packer->output, elements, (size_t)count * packer->element_size);
}

bool elements_write(Graph *graph, Output *output, Node *tensor)
{
    Packer packer = {output, (size_t)dtype_size(tensor->dtype)};
    return !graph_failed(graph) && graph_stream(graph, tensor, pack, &packer);
}
