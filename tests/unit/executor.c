/* Fused programs over random shapes and strides, against plain loops over the same elements. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "engine/cpu/cpu.h"
#include "engine/graph/gather.h"
#include "engine/graph/graph.h"

enum { ROUNDS = 400, MOST_ELEMENTS = 150000 };

static Context context;
static Graph graph;
static uint64_t random_state;

static int64_t draw(int64_t bound)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(random_state >> 33) % bound;
}

static Dims draw_shape(void)
{
    static const int64_t sizes[] = {1, 2, 3, 5, 8, 16, 17, 33, 100, 256, 257, 515, 4099, 70001};
    Dims shape = {.count = (int)draw(5)};
    int64_t count = 1;
    for (int dim = 0; dim < shape.count; dim++) {
        do
            shape.at[dim] = sizes[draw(COUNT_OF(sizes))];
        while (count * shape.at[dim] > MOST_ELEMENTS);
        count *= shape.at[dim];
    }
    return shape;
}

/* Small integers, which every dtype holds and sums exactly, with dims in a random order in memory
 * and some of them stepped, reversed or broadcast. */
static Node *draw_tensor(Dtype dtype, const Dims *shape)
{
    int64_t strides[MAX_RANK] = {}, span = 1, offset = 0;
    int first = shape->count ? (int)draw(shape->count) : 0;
    bool plain = draw(3) == 0;
    for (int turn = shape->count - 1; turn >= 0; turn--) {
        int dim = plain ? turn : (first + turn) % shape->count;
        int64_t step = plain ? 1 : (int64_t[]){1, 1, 1, 1, 2, -1, 0}[draw(7)];
        strides[dim] = span * step;
        offset += step < 0 ? span * (shape->at[dim] - 1) : 0;
        span *= step ? shape->at[dim] * (step == 2 ? 2 : 1) : 1;
    }
    Tensor *memory = tensor_new(&context, DEVICE_CPU, dtype, 1, &span);
    for (int64_t index = 0; index < span; index++)
        number_write(dtype, memory->buffer->data + index * dtype_size(dtype),
                     number_complex((double)draw(9), (double)draw(9)));
    Tensor *tensor = tensor_wrap(&context, memory->buffer, dtype, shape->count, shape->at);
    tensor->offset = offset;
    for (int dim = 0; dim < shape->count; dim++)
        tensor->strides[dim] = strides[dim];
    tensor_free(memory);
    return node_of_tensor(&graph, tensor);
}

static Number element(const Node *node, int64_t index)
{
    const Tensor *tensor = node->value;
    int64_t offset = tensor_batch_offset(tensor, tensor->rank, index);
    return number_read(tensor->dtype,
                       (char *)tensor_data(tensor) + offset * dtype_size(tensor->dtype));
}

static void assert_element(const Node *node, int64_t index, double real, double imag)
{
    Number got = element(node, index);
    if (number_real(got) != real || number_imag(got) != imag)
        fail_msg("%s %s: element %lld is %g%+gj, not %g%+gj", dtype_name(node->dtype),
                 SHAPE_TEXT(node), (long long)index, number_real(got), number_imag(got), real,
                 imag);
}

static Node *computed(Node *node)
{
    if (!graph_compute(&graph, &node, 1))
        fail_msg("%s", context.message);
    return node;
}

static void maps_any_layout(void **)
{
    for (int round = 0; round < ROUNDS; round++) {
        Dims shape = draw_shape();
        Dtype dtype = (Dtype)(1 + draw(DTYPE_COUNT - 1));
        Node *x = draw_tensor(dtype, &shape), *y = draw_tensor(dtype, &shape);
        Node *result = computed(node_add(&graph, node_mul(&graph, x, node_integer(&graph, 3)), y));
        for (int64_t index = 0; index < result->count; index++) {
            Number a = element(x, index), b = element(y, index);
            assert_element(result, index, 3 * number_real(a) + number_real(b),
                           3 * number_imag(a) + number_imag(b));
        }
        temporaries_drop(&context, nullptr);
    }
}

/* Neighbouring steps are joined, and constants take only a part of a plane. */
static void chains_steps_of_any_layout(void **)
{
    for (int round = 0; round < ROUNDS / 4; round++) {
        Dims shape = draw_shape();
        Dtype dtype = draw(2) ? DTYPE_FLOAT32 : DTYPE_FLOAT64;
        Node *x = draw_tensor(dtype, &shape), *y = draw_tensor(dtype, &shape);
        Node *four = node_integer(&graph, 4);
        ScalarOp test = (ScalarOp)(OP_EQ + round % 4);
        Node *one = node_sub(&graph, node_mul(&graph, x, y), four);
        Node *other = node_sub(&graph, y, node_mul(&graph, four, x));
        Node *result = computed(node_where(&graph, node_binary(&graph, test, x, four), one, other));
        for (int64_t index = 0; index < result->count; index++) {
            double a = element(x, index).real, b = element(y, index).real;
            bool holds[] = {a == 4, a != 4, a < 4, a <= 4};
            assert_element(result, index, holds[test - OP_EQ] ? a * b - 4 : b - 4 * a, 0);
        }
        temporaries_drop(&context, nullptr);
    }
}

/* Where the operands are packed, their parts are never split into planes. */
static void multiplies_complex_numbers_of_any_layout(void **)
{
    for (int round = 0; round < ROUNDS / 2; round++) {
        Dims shape = draw_shape();
        Dtype dtype = (Dtype)(DTYPE_COMPLEX32 + draw(3));
        Node *z = draw_tensor(dtype, &shape), *w = draw_tensor(dtype, &shape);
        Node *turn = node_bare(&graph, number_complex(2, -1));
        Node *product = node_mul(&graph, turn, node_mul(&graph, z, node_conj(&graph, w)));
        Node *result = computed(node_sub(&graph, turn, product));
        for (int64_t index = 0; index < result->count; index++) {
            Number a = element(z, index), b = element(w, index);
            double real = a.real * b.real + a.imag * b.imag,
                   imag = a.imag * b.real - a.real * b.imag;
            assert_element(result, index, 2 - (2 * real + imag), -1 - (2 * imag - real));
        }
        temporaries_drop(&context, nullptr);
    }
}

/* A join copies its parts, and a subscript gathers. Both work along one dim of the whole. */
static void joins_and_selects_any_layout(void **)
{
    for (int round = 0; round < ROUNDS / 2; round++) {
        Dims shape = draw_shape();
        if (shape.count == 0)
            continue;
        Dtype dtype = (Dtype)draw(DTYPE_COUNT);
        int dim = (int)draw(shape.count);
        Node *parts[] = {draw_tensor(dtype, &shape), draw_tensor(dtype, &shape)};
        int64_t length = shape.at[dim], inner = node_count_along(parts[0], ~dims_all(dim + 1));
        Node *picks = node_binary(&graph, OP_REMAINDER, draw_tensor(DTYPE_INT64, &(Dims){1, {5}}),
                                  node_integer(&graph, 2 * length));
        Node *whole = computed(node_concat(&graph, parts, 2, dim));
        Node *chosen = computed(node_index_select(&graph, whole, dim, computed(picks)));
        for (int64_t index = 0; index < whole->count; index++) {
            int64_t line = index / inner, own = line / (2 * length) * length + line % length;
            Number wanted = element(parts[line / length % 2], own * inner + index % inner);
            assert_element(whole, index, number_real(wanted), number_imag(wanted));
        }
        for (int64_t index = 0; index < chosen->count; index++) {
            int64_t line = index / inner, pick = (int64_t)element(picks, line % 5).integer;
            Number wanted = element(whole, (line / 5 * 2 * length + pick) * inner + index % inner);
            assert_element(chosen, index, number_real(wanted), number_imag(wanted));
        }
        temporaries_drop(&context, nullptr);
    }
}

typedef struct Expected {
    double real, imag, greatest;
    int64_t seen, position;
} Expected;

static Expected *reduce_plainly(const Node *x, DimSet dims, int64_t results)
{
    Expected *expected = test_calloc((size_t)results, sizeof *expected);
    for (int64_t index = 0; index < x->count; index++) {
        int64_t rest = index, result = 0, stride = 1;
        for (int dim = x->rank - 1; dim >= 0; rest /= x->shape[dim--]) {
            if (!(dims & dim_bit(dim))) {
                result += rest % x->shape[dim] * stride;
                stride *= x->shape[dim];
            }
        }
        Expected *own = &expected[result];
        double real = number_real(element(x, index));
        own->real += real;
        own->imag += number_imag(element(x, index));
        if (real > own->greatest) {
            own->greatest = real;
            own->position = own->seen;
        }
        own->seen++;
    }
    return expected;
}

static void reduces_any_dims(void **)
{
    static const Dtype dtypes[] = {DTYPE_BOOL,    DTYPE_INT8,    DTYPE_INT64,     DTYPE_UINT64,
                                   DTYPE_FLOAT32, DTYPE_FLOAT64, DTYPE_COMPLEX64, DTYPE_COMPLEX128};
    for (int round = 0; round < ROUNDS; round++) {
        Dims shape = draw_shape();
        Node *x = draw_tensor(dtypes[draw(COUNT_OF(dtypes))], &shape), *real = node_real(&graph, x);
        DimSet dims = (DimSet)draw(1 << shape.count);
        Node *sum = computed(node_sum(&graph, x, dims, draw(2)));
        Node *greatest = computed(node_reduce(&graph, REDUCE_MAX, real, dims, false));
        Node *position = computed(node_reduce(&graph, REDUCE_ARGMAX, real, dims, false));
        Expected *expected = reduce_plainly(x, dims, sum->count);
        for (int64_t index = 0; index < sum->count; index++) {
            assert_element(sum, index, expected[index].real, expected[index].imag);
            assert_element(greatest, index, expected[index].greatest, 0);
            assert_element(position, index, (double)expected[index].position, 0);
        }
        test_free(expected);
        temporaries_drop(&context, nullptr);
    }
}

/* One element of each row differs from the rest, at a place that moves along with the row. */
static void finds_a_lone_element_anywhere(void **)
{
    static const int64_t widths[] = {2, 3, 7, 16, 31, 32, 33, 70, 1100};
    for (int round = 0; round < 4 * COUNT_OF(widths); round++) {
        int64_t width = widths[round / 4], rows = 300;
        Dtype dtype = round % 2 ? DTYPE_FLOAT32 : DTYPE_FLOAT64;
        int dim = round / 2 % 2;
        Tensor *tensor = tensor_new(&context, DEVICE_CPU, dtype, 2, (int64_t[]){rows, width});
        int64_t length = tensor->shape[dim];
        for (int64_t index = 0; index < tensor->count; index++) {
            int64_t place[] = {index / width, index % width};
            bool is_lone = place[dim] == (place[!dim] * 37 + 290) % length;
            double lone = place[!dim] % 2 ? NAN : -3;
            number_write(dtype, tensor->buffer->data + index * dtype_size(dtype),
                         number_float(is_lone ? lone : 1));
        }
        Node *x = node_of_tensor(&graph, tensor);
        Node *position = computed(node_reduce(&graph, REDUCE_ARGMIN, x, dim_bit(dim), false));
        Node *least = computed(node_reduce(&graph, REDUCE_MIN, x, dim_bit(dim), false));
        Node *product = computed(node_reduce(&graph, REDUCE_PROD, x, dim_bit(dim), false));
        for (int64_t line = 0; line < position->count; line++) {
            assert_element(position, line, (double)((line * 37 + 290) % length), 0);
            double extreme = element(least, line).real, total = element(product, line).real;
            assert_true(line % 2 ? isnan(extreme) && isnan(total) : extreme == -3 && total == -3);
        }
        temporaries_drop(&context, nullptr);
    }
}

/* Leaves the caller's reference as the only one. */
static Node *held(Node *node)
{
    node_retain(node);
    temporaries_drop(&context, nullptr);
    return node;
}

static Node *write_one(Node *x, int64_t index, int64_t value)
{
    Dims shape = node_dims(x);
    Node *place = node_select(&graph, node_positions(&graph, DEVICE_CPU, &shape), 0, index);
    Node *updated = held(node_put(&graph, x, place, node_integer(&graph, value), false));
    assert_true(graph_compute_replacing(&graph, updated, x));
    node_release(x);
    return updated;
}

static void updates_in_place_and_spares_views(void **)
{
    Node *x = computed(held(node_positions(&graph, DEVICE_CPU, &(Dims){1, {5000}})));
    const Buffer *memory = x->value->buffer;
    Node *view = held(node_slice(&graph, x, 0, 5, 10, 1));
    x = write_one(x, 7, -1);
    assert_ptr_equal(x->value->buffer, memory);
    assert_element(x, 7, -1, 0);
    assert_element(view, 2, 7, 0);

    Node *twin = node_retain(x);
    x = write_one(x, 8, -2);
    assert_element(x, 8, -2, 0);
    assert_element(twin, 8, 8, 0);
    node_release(twin);
    node_release(view);
    node_release(x);
}

static int set_up(void **)
{
    context = context_new(&cpu_backend, nullptr);
    context.threads = 3;
    random_state = 1;
    return !graph_init(&graph, &context);
}

static int tear_down(void **)
{
    graph_destroy(&graph);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_any_layout),
        cmocka_unit_test(chains_steps_of_any_layout),
        cmocka_unit_test(multiplies_complex_numbers_of_any_layout),
        cmocka_unit_test(joins_and_selects_any_layout),
        cmocka_unit_test(reduces_any_dims),
        cmocka_unit_test(finds_a_lone_element_anywhere),
        cmocka_unit_test(updates_in_place_and_spares_views),
    };
    return cmocka_run_group_tests_name("executor", tests, set_up, tear_down);
}
