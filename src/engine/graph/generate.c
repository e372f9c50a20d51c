#include "engine/graph/generate.h"

#include <math.h>

#include "engine/graph/graph.h"

Node *node_range(Graph *graph, Device device, int64_t count)
{
    Dims shape = dims_of(1, &count);
    return node_positions(graph, device, &shape);
}

/* Each half is measured from its own end, so that the points are as symmetric as the ends. */
static Node *real_linspace(Graph *graph, Device device, double start, double end, int64_t count)
{
    if (count < 2) {
        Dims shape = dims_of(1, &count);
        return node_full(graph, number_float(start), DTYPE_FLOAT64, device, &shape);
    }
    double last = (double)(count - 1);
    double step = isinf(end - start) ? end / last - start / last : (end - start) / last;
    Node *index = node_cast(graph, node_range(graph, device, count), DTYPE_FLOAT64);
    Node *is_early = node_less(graph, index, node_integer(graph, count / 2));
    Node *origin = node_where(graph, is_early, node_full_like(graph, index, number_float(start)),
                              node_float(graph, end));
    Node *steps =
        node_where(graph, is_early, index, node_sub(graph, index, node_float(graph, last)));
    if (isfinite(step))
        return node_add(graph, origin, node_scale(graph, steps, step));

    /* Whatever lies between the ends is as infinite as they are together. */
    return node_where(graph, node_is_zero(graph, steps), origin, node_float(graph, start + end));
}

Node *node_linspace(Graph *graph, Device device, Number start, Number end, int64_t count)
{
    Node *real = real_linspace(graph, device, number_real(start), number_real(end), count);
    if (start.category != CATEGORY_COMPLEX && end.category != CATEGORY_COMPLEX)
        return real;
    return node_complex(graph, real,
                        real_linspace(graph, device, number_imag(start), number_imag(end), count));
}

Node *node_eye(Graph *graph, Dtype dtype, Device device, int64_t rows, int64_t columns)
{
    Node *row = node_unsqueeze(graph, node_range(graph, device, rows), 1);
    return node_cast(graph, node_equal(graph, row, node_range(graph, device, columns)), dtype);
}
