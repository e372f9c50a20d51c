/* Random tensors. Each element is a function of the seed and of its place in the stream, so they
 * fuse, and are the same on any number of threads and on any device. */
#include <inttypes.h>

#include "engine/builtins/families.h"
#include "engine/graph/sort.h"

static Node *uniform(Graph *graph, Dtype dtype, Device device, const Dims *shape)
{
    if (dtype_is_complex(dtype)) {
        Node *real = uniform(graph, dtype_to_real(dtype), device, shape);
        return node_complex(graph, real, uniform(graph, dtype_to_real(dtype), device, shape));
    }
    Node *wide = node_random(graph, OP_UNIFORM, dtype_widened(dtype), device, shape);
    if (wide->dtype == dtype)
        return wide;
    /* Rounding to the nearest would sometimes give 1. */
    double levels = dtype == DTYPE_FLOAT16 ? 0x1p11 : 0x1p8;
    Node *level = node_unary(graph, OP_FLOOR, node_scale(graph, wide, levels));
    return node_cast(graph, node_scale(graph, level, 1 / levels), dtype);
}

/* The variant is OP_UNIFORM or OP_NORMAL. */
static Value draw(const Call *call, const Dims *shape, Dtype default_dtype, Device default_device)
{
    Graph *graph = call->graph;
    Dtype dtype = argument_dtype(call, 1, default_dtype);
    Device device = argument_device(call, 2, default_device);
    if (!dtype_is_inexact(dtype))
        return call_fail(call, "needs a floating or complex dtype, not %s; randint gives integers",
                         dtype_name(dtype));
    if (call->builtin->variant == OP_UNIFORM)
        return value_of_node(uniform(graph, dtype, device, shape));
    Node *wide = node_random(graph, OP_NORMAL, dtype_widened(dtype), device, shape);
    return value_of_node(node_cast(graph, wide, dtype));
}

static Value draw_sized(const Call *call)
{
    Dims shape = argument_integers(call, 0);
    return draw(call, &shape, call->context->default_dtype, call->context->default_device);
}

static Value draw_like(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Dims shape = node_dims(x);
    return draw(call, &shape, x->dtype, x->device);
}

static Node *with_word(Graph *graph, ScalarOp op, Node *words, uint64_t word)
{
    return node_binary(graph, op, words, node_bare(graph, number_integer(word)));
}

static Node *upper_half(Graph *graph, Node *words)
{
    return with_word(graph, OP_SHIFT_RIGHT, words, 32);
}

/* The upper 64 bits of a 128-bit product, by long multiplication in halves. */
static Node *multiply_high(Graph *graph, Node *words, uint64_t factor)
{
    Node *high = upper_half(graph, words), *low = with_word(graph, OP_AND, words, UINT32_MAX);
    Node *middle = node_add(graph, with_word(graph, OP_MUL, high, factor & UINT32_MAX),
                            upper_half(graph, with_word(graph, OP_MUL, low, factor & UINT32_MAX)));
    if (factor <= UINT32_MAX)
        return upper_half(graph, middle);
    Node *crossed = node_add(graph, with_word(graph, OP_MUL, low, factor >> 32),
                             with_word(graph, OP_AND, middle, UINT32_MAX));
    return node_add(graph, with_word(graph, OP_MUL, high, factor >> 32),
                    node_add(graph, upper_half(graph, middle), upper_half(graph, crossed)));
}

/* A random binary fraction times `range`, rounded down. The fraction has at least 32 bits more than
 * the range, so no value is likelier than another by more than 2^-32. */
static Node *below(Graph *graph, __int128 range, Device device, const Dims *shape)
{
    Node *bits = node_random(graph, OP_RANDOM_BITS, DTYPE_UINT64, device, shape);
    if (range > UINT64_MAX)
        return bits;
    Node *whole = multiply_high(graph, bits, (uint64_t)range);
    if (range <= UINT32_MAX)
        return whole;
    Node *more_bits = node_random(graph, OP_RANDOM_BITS, DTYPE_UINT64, device, shape);
    Node *fraction = with_word(graph, OP_MUL, bits, (uint64_t)range);
    Node *finer = node_add(graph, fraction, multiply_high(graph, more_bits, (uint64_t)range));
    return node_add(graph, whole, node_less(graph, finer, fraction));
}

static bool holds_exactly(Dtype dtype, __int128 integer)
{
    Number number = number_integer(integer), held = number_cast(dtype, number);
    return number_is_exact(held)
               ? held.integer == integer
               : number_fits(DTYPE_INT64, number) && held.real == number_real(number);
}

/* Unlike argument_integer(), reaches past int64, for uint64 and for an end of 2^63. */
static __int128 argument_bound(const Call *call, int index)
{
    Number bound = argument_number(call, index);
    return number_is_exact(bound) ? bound.integer : argument_integer(call, index);
}

static Value randint(const Call *call)
{
    Graph *graph = call->graph;
    int given[3], count = 0;
    for (int index = 0; index < 3; index++)
        if (argument_given(call, index))
            given[count++] = index;
    if (count < 2)
        return call_fail(call, "takes (high, size) or (low, high, size)");
    if (count == 2 && given[1] == 1 && call->arguments[1].kind != VALUE_TUPLE)
        return call_fail(call, "the size is missing: write (3,) for three numbers, () for one");

    __int128 low = count == 3 ? argument_bound(call, 0) : 0;
    __int128 high = argument_bound(call, given[count - 2]);
    Dims shape = argument_integers(call, given[count - 1]);
    Dtype dtype = argument_dtype(call, 3, DTYPE_INT64);
    Device device = argument_device(call, 4, call->context->default_device);
    if (low >= high)
        return call_fail(call, "low must be less than high");
    if (!holds_exactly(dtype, low) || !holds_exactly(dtype, high - 1))
        return call_fail(call, "%s cannot hold every integer from low to high", dtype_name(dtype));

    Node *values = below(graph, high - low, device, &shape);
    if (low != 0)
        values = with_word(graph, OP_ADD, values, (uint64_t)low);
    if (dtype != DTYPE_UINT64)
        values = node_cast(graph, values, DTYPE_INT64);
    return value_of_node(node_cast(graph, values, dtype));
}

static Value randperm(const Call *call)
{
    Graph *graph = call->graph;
    int64_t count = argument_integer(call, 0);
    Dtype dtype = argument_dtype(call, 1, DTYPE_INT64);
    Device device = argument_device(call, 2, call->context->default_device);
    if (count > 0 && !holds_exactly(dtype, count - 1))
        return call_fail(call, "%s cannot hold every integer below %" PRId64, dtype_name(dtype),
                         count);
    Dims shape = dims_of(1, &count);
    Node *keys = node_random(graph, OP_RANDOM_BITS, DTYPE_UINT64, device, &shape);
    return value_of_node(node_cast(graph, node_argsort(graph, keys, 0, false), dtype));
}

static Value manual_seed(const Call *call)
{
    Context *context = call->context;
    __int128 seed = argument_bound(call, 0);
    if (seed < INT64_MIN || seed > UINT64_MAX)
        return call_fail(call, "the seed must fit in 64 bits");
    if (!context->failed) {
        context->seed = (uint64_t)seed;
        context->seeded = true;
        context->drawn = 0;
    }
    return value_none();
}

const Builtin random_builtins[] = {
    {"rand(*size, dtype=None, device=None)", draw_sized,
     "Random numbers, uniform from 0 up to but not including 1; for complex ones, in each part.",
     "rand(2, 3).shape", TAKES_INEXACT, "(manual_seed(1), rand(m, n, dtype=t))[1]",
     .variant = OP_UNIFORM},
    {"randn(*size, dtype=None, device=None)", draw_sized,
     "Normal random numbers of mean 0 and variance 1, which complex ones share between their "
     "parts.",
     "round(std(randn(10000)))", TAKES_INEXACT, "(manual_seed(1), randn(m, n, dtype=t))[1]",
     .variant = OP_NORMAL},
    {"randint(low=None, high=None, size=None, *, dtype=None, device=None)", randint,
     "Random integers from low up to but not including high. randint(high, size) starts from 0.",
     "unique(randint(1, 7, (1000,)))", TAKES_REAL,
     "(manual_seed(1), randint(2, (m, n), dtype=t))[1]"},
    {"randperm(n, *, dtype=None, device=None)", randperm, "The integers below n in a random order.",
     "sort(randperm(4))", TAKES_INTEGRAL, "(manual_seed(1), randperm(n))[1]"},
    {"rand_like(x, *, dtype=None, device=None)", draw_like,
     "rand with the shape, dtype and device of x.", "rand_like([1.5, 2]) < 1", TAKES_INEXACT,
     "(manual_seed(1), rand_like(x))[1]", .variant = OP_UNIFORM},
    {"randn_like(x, *, dtype=None, device=None)", draw_like,
     "randn with the shape, dtype and device of x.", "randn_like([1j, 2]).dtype", TAKES_INEXACT,
     "(manual_seed(1), randn_like(x))[1]", .variant = OP_NORMAL},
    {"manual_seed(seed)", manual_seed,
     "Starts the random numbers again from a seed, which alone decides them.",
     "manual_seed(7); a = rand(3); manual_seed(7); equal(a, rand(3))"},
    {},
};
