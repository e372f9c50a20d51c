/* Constant tensors, ranges and grids. None takes memory until it is stored. */
#include <inttypes.h>
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/generate.h"

static Dtype default_dtype_of(const Call *call, Category category)
{
    switch (category) {
    case CATEGORY_BOOLEAN: return DTYPE_BOOL;
    case CATEGORY_INTEGRAL: return DTYPE_INT64;
    case CATEGORY_FLOATING: return call->context->default_dtype;
    default: return dtype_to_complex(call->context->default_dtype);
    }
}

static Device device_at(const Call *call, int index)
{
    return argument_device(call, index, call->context->default_device);
}

/* The variant is the value. */
static Value constant(const Call *call)
{
    Dims shape = argument_integers(call, 0);
    Dtype dtype = argument_dtype(call, 1, call->context->default_dtype);
    Number number = number_integer(call->builtin->variant);
    return value_of_node(node_full(call->graph, number, dtype, device_at(call, 2), &shape));
}

static Value constant_like(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Dims shape = node_dims(x);
    Dtype dtype = argument_dtype(call, 1, x->dtype);
    Device device = argument_device(call, 2, x->device);
    Number number = number_integer(call->builtin->variant);
    return value_of_node(node_full(call->graph, number, dtype, device, &shape));
}

/* A tensor as the value keeps its gradient. */
static Value filled(const Call *call, Node *fill, Dtype dtype, Device device, const Dims *shape)
{
    Graph *graph = call->graph;
    if (fill->rank > 0)
        return call_fail(call, "fill_value must be one number, not shape %s", SHAPE_TEXT(fill));
    if (node_is_complex(fill) && !dtype_is_complex(dtype))
        return call_fail(call, "%s cannot hold a complex fill_value", dtype_name(dtype));
    if (fill->bare)
        return value_of_node(node_full(graph, fill->number, dtype, device, shape));
    fill = node_to_device(graph, node_cast(graph, fill, dtype), device);
    return value_of_node(node_broadcast(graph, fill, shape));
}

static Value full(const Call *call)
{
    Dims shape = argument_integers(call, 0);
    Node *fill = argument_operand(call, 1);
    Dtype dtype = argument_dtype(call, 2, default_dtype_of(call, node_category(fill)));
    return filled(call, fill, dtype, device_at(call, 3), &shape);
}

static Value full_like(const Call *call)
{
    Node *x = argument_tensor(call, 0), *fill = argument_operand(call, 1);
    Dims shape = node_dims(x);
    Dtype dtype = argument_dtype(call, 2, x->dtype);
    return filled(call, fill, dtype, argument_device(call, 3, x->device), &shape);
}

static int64_t argument_size(const Call *call, int index, const char *name)
{
    int64_t size = argument_integer(call, index);
    if (size < 0)
        call_fail(call, "%s cannot be negative, as %" PRId64 " is", name, size);
    return size;
}

static Value eye(const Call *call)
{
    int64_t rows = argument_size(call, 0, "n");
    int64_t columns = argument_given(call, 1) ? argument_size(call, 1, "m") : rows;
    Dtype dtype = argument_dtype(call, 2, call->context->default_dtype);
    return value_of_node(node_eye(call->graph, dtype, device_at(call, 3), rows, columns));
}

/* start + step * index, leaving out what would do nothing, so that arange(n) is bare positions. */
static Node *progression(Graph *graph, Node *index, Number start, Number step)
{
    if (number_real(step) != 1)
        index = node_mul(graph, index, node_bare(graph, step));
    return number_truth(start) || number_real(step) < 0
               ? node_add(graph, index, node_bare(graph, start))
               : index;
}

/* Works modulo 2^64, which is right for every value that the dtype holds. */
static Value integer_range(const Call *call, __int128 start, __int128 end, __int128 step,
                           Dtype dtype)
{
    if (!number_fits(dtype, number_integer(start)) && start != end)
        return call_fail(call, "start is out of range for %s", dtype_name(dtype));
    __int128 count = start == end ? 0 : (end - start + (step < 0 ? 1 : -1)) / step + 1;
    if (count && !number_fits(dtype, number_integer(start + (count - 1) * step)))
        return call_fail(call, "end is out of range for %s", dtype_name(dtype));
    Node *index = node_range(call->graph, device_at(call, 4), (int64_t)count);
    Node *values = progression(call->graph, index, number_integer((int64_t)start),
                               number_integer((int64_t)step));
    return value_of_node(node_cast(call->graph, values, dtype));
}

static Value arange(const Call *call)
{
    if (!argument_given(call, 0) && !argument_given(call, 1))
        return call_fail(call, "the end of the range is missing");
    bool has_both = argument_given(call, 0) && argument_given(call, 1);
    Number start = has_both ? argument_number(call, 0) : number_integer(0);
    Number end = argument_number(call, argument_given(call, 1)), step = argument_number(call, 2);
    bool is_exact = number_is_exact(start) && number_is_exact(end) && number_is_exact(step);
    Dtype dtype = argument_dtype(call, 3, is_exact ? DTYPE_INT64 : call->context->default_dtype);
    if (call->context->failed)
        return value_none();
    if (start.category == CATEGORY_COMPLEX || end.category == CATEGORY_COMPLEX ||
        step.category == CATEGORY_COMPLEX)
        return call_fail(call, "complex numbers have no order; linspace takes them");
    if (!number_truth(step))
        return call_fail(call, "step cannot be zero");

    __int128 exact_span;
    is_exact = is_exact && !ckd_sub(&exact_span, end.integer, start.integer);
    double span = is_exact ? (double)exact_span : number_real(end) - number_real(start);
    double steps = span / number_real(step);
    if (steps < 0)
        return call_fail(call, "steps of %g never lead from %g to %g", number_real(step),
                         number_real(start), number_real(end));
    if (!(steps < 0x1p62))
        return call_fail(call, "there are too many steps of %g from %g to %g", number_real(step),
                         number_real(start), number_real(end));
    if (is_exact && dtype_category(dtype) == CATEGORY_INTEGRAL)
        return integer_range(call, start.integer, end.integer, step.integer, dtype);

    Graph *graph = call->graph;
    Node *index = node_range(graph, device_at(call, 4), (int64_t)ceil(steps));
    Node *values = progression(graph, node_cast(graph, index, DTYPE_FLOAT64),
                               number_float(number_real(start)), number_float(number_real(step)));
    return value_of_node(node_cast(graph, values, dtype));
}

enum { LINSPACE, LOGSPACE };

/* The base of logspace moves its later parameters along. */
static Value spaced(const Call *call)
{
    Graph *graph = call->graph;
    bool has_base = call->builtin->variant == LOGSPACE;
    Number start = argument_number(call, 0), end = argument_number(call, 1);
    int64_t steps = argument_size(call, 2, "steps");
    Node *points = node_linspace(graph, device_at(call, 4 + has_base), start, end, steps);
    Dtype dtype = argument_dtype(call, 3 + has_base, default_dtype_of(call, node_category(points)));
    if (node_is_complex(points) && !dtype_is_complex(dtype))
        return call_fail(call, "%s cannot hold complex ends", dtype_name(dtype));
    if (has_base)
        points = node_binary(graph, OP_POW, node_float(graph, argument_real(call, 3)), points);
    return value_of_node(node_cast(graph, points, dtype));
}

static Value meshgrid(const Call *call)
{
    Graph *graph = call->graph;
    Nodes vectors = argument_tensors(call, 0);
    bool swaps =
        argument_choice(call, 1, (const char *const[]){"ij", "xy", nullptr}) && vectors.count > 1;
    if (vectors.count == 0 || vectors.count > MAX_RANK)
        return call_fail(call, "takes from 1 to %d vectors, not %d", MAX_RANK, vectors.count);

    ViewAxis axes[MAX_RANK];
    for (int index = 0; index < vectors.count; index++) {
        Node *vector = vectors.at[index];
        if (vector->rank > 1)
            return call_fail(call, "takes vectors, not shape %s", SHAPE_TEXT(vector));
        axes[index ^ (swaps && index < 2)] = (ViewAxis){vector->count, 1, NO_DIM, NO_DIM};
    }
    Node *grids[MAX_RANK];
    for (int index = 0; index < vectors.count; index++) {
        ViewAxis *own = &axes[index ^ (swaps && index < 2)];
        own->dim = 0;
        grids[index] = node_view(graph, node_flatten(graph, vectors.at[index]),
                                 &(View){vectors.count, axes, nullptr});
        own->dim = NO_DIM;
    }
    return value_tuple_of_nodes(call->context, grids, vectors.count);
}

const Builtin creation_builtins[] = {
    {"zeros(*size, dtype=None, device=None)", constant, "A tensor of zeros.", "zeros(2, 3)",
     TAKES_ALL, "zeros(m, n, dtype=t)"},
    {"ones(*size, dtype=None, device=None)", constant, "A tensor of ones.", "ones(2, dtype=cfloat)",
     TAKES_ALL, "ones(m, n, dtype=t)", .variant = 1},
    {"full(size, fill_value, *, dtype=None, device=None)", full,
     "A tensor with one value everywhere, which also decides the dtype unless that is given.",
     "full((2, 2), 1j)", TAKES_ALL, "full((m, n), v[0], dtype=t)"},
    {"eye(n, m=None, *, dtype=None, device=None)", eye,
     "The identity matrix, or n by m with ones on the diagonal.", "eye(2, 3)", TAKES_ALL,
     "eye(m, n, dtype=t)"},
    {"arange(start=None, end=None, step=1, *, dtype=None, device=None)", arange,
     "The numbers from start, or 0, up to but not including end, in steps.", "arange(1, 2, 0.25)",
     TAKES_NUMBERS, "arange(n, dtype=t)"},
    {"linspace(start, end, steps, *, dtype=None, device=None)", spaced,
     "Evenly spaced numbers, both ends included.", "linspace(0, 1, 5)", TAKES_NUMBERS,
     "linspace(0, 100, n, dtype=t)", .variant = LINSPACE},
    {"logspace(start, end, steps, base=10, *, dtype=None, device=None)", spaced,
     "Powers of the base, for evenly spaced exponents from start to end.", "logspace(0, 3, 4)",
     TAKES_INEXACT, "logspace(0, 2, n, dtype=t)", .variant = LOGSPACE},
    {"zeros_like(x, *, dtype=None, device=None)", constant_like,
     "Zeros with the shape, dtype and device of x.", "zeros_like([1, 2])", TAKES_ALL},
    {"ones_like(x, *, dtype=None, device=None)", constant_like,
     "Ones with the shape, dtype and device of x.", "ones_like([1j, 2])", TAKES_ALL, .variant = 1},
    {"full_like(x, fill_value, *, dtype=None, device=None)", full_like,
     "One value everywhere, with the shape, dtype and device of x.", "full_like([1.5, 2], 7)",
     TAKES_ALL, "full_like(x, v[0])"},
    {"meshgrid(*tensors, indexing=\"ij\")", meshgrid,
     "One grid for each vector, which varies along its own dimension. \"xy\" swaps the first two "
     "dimensions, as plots have them.",
     "x, y = meshgrid([1, 2], [10, 20, 30]); x + y", TAKES_ALL, "meshgrid(v, w)[1]"},
    {},
};
