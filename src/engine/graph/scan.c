#include "engine/graph/scan.h"

#include "engine/graph/arrange.h"
#include "engine/graph/graph.h"
#include "engine/graph/moments.h"

static Node *sum_from_end(Graph *graph, Node *x, int dim)
{
    return node_flip(graph, node_cumsum(graph, node_flip(graph, x, dim_bit(dim)), dim),
                     dim_bit(dim));
}

/* Element i is x[i + distance], or zero past the end. */
static Node *ahead(Graph *graph, Node *x, int dim, int64_t distance)
{
    return node_pad(graph, x, dim, -distance, distance, PAD_CONSTANT);
}

/* Dividing each product by a factor is quickest, but cannot be done once one is zero or out of
 * range. Then the recurrence r[i] = g[i] + x[i + 1] r[i + 1] is solved by doubling its reach, and
 * the gradient is r times the product of the factors before. */
static Node *product_gradient(Graph *graph, Node *x, Node *products, Node *cotangent, int dim)
{
    x = node_conj(graph, x);
    products = node_conj(graph, products);
    if (node_all_normal_now(graph, products))
        return node_div(graph, sum_from_end(graph, node_mul(graph, cotangent, products), dim), x);

    Node *links = ahead(graph, x, dim, 1), *sums = cotangent;
    for (int64_t reach = 1; !graph_failed(graph) && reach < x->shape[dim]; reach *= 2) {
        sums = node_add(graph, sums, node_mul(graph, links, ahead(graph, sums, dim, reach)));
        links = node_mul(graph, links, ahead(graph, links, dim, reach));
    }
    return node_mul(graph, sums,
                    node_pad_with(graph, products, dim, 1, -1, node_integer(graph, 1)));
}

/* Each extreme came from the last element so far that equals it. */
static Node *extreme_gradient(Graph *graph, Node *x, Node *extremes, Node *cotangent, int dim)
{
    Node *is_source =
        node_binary(graph, OP_OR, node_equal(graph, x, extremes), node_is_nan(graph, x));
    Node *marks = node_where(graph, is_source, node_indices(graph, x, dim), node_integer(graph, 0));
    Node *sources = node_scan(graph, SCAN_MAX, marks, dim);
    return node_add_along(graph, node_zeros_like(graph, x), dim, sources, cotangent);
}

static Node *scan_gradient(Graph *graph, const Backward *backward, int input)
{
    const ScanOptions *options = node_options(backward->node);
    Node *x = backward->node->inputs[input], *cotangent = backward->cotangents[0];
    switch (options->scan) {
    case SCAN_SUM: return sum_from_end(graph, cotangent, options->dim);
    case SCAN_PROD: return product_gradient(graph, x, backward->node, cotangent, options->dim);
    default: return extreme_gradient(graph, x, backward->node, cotangent, options->dim);
    }
}

static const Primitive scans[SCAN_COUNT] = {
    [SCAN_SUM] = {"cumsum", ROUTINE_SCAN, scan_gradient, .reuse = REUSE_ALLOWED},
    [SCAN_PROD] = {"cumprod", ROUTINE_SCAN, scan_gradient, .reuse = REUSE_ALLOWED},
    [SCAN_MAX] = {"cummax", ROUTINE_SCAN, scan_gradient, .reuse = REUSE_ALLOWED},
    [SCAN_MIN] = {"cummin", ROUTINE_SCAN, scan_gradient, .reuse = REUSE_ALLOWED},
};

Node *node_scan(Graph *graph, Scan scan, Node *x, int64_t dim)
{
    x = node_settle(graph, x);
    ScanOptions options = {scan, dim_resolve(graph->context, dim, x->rank)};
    bool is_extreme = scan == SCAN_MAX || scan == SCAN_MIN;
    if (is_extreme && node_is_complex(x))
        return node_fail_unordered(graph, x);

    bool is_exact = !dtype_is_inexact(x->dtype);
    Dtype working = is_exact && x->dtype != DTYPE_UINT64 ? DTYPE_INT64 : dtype_widened(x->dtype);
    Node *result = node_cast(graph, x, working);
    if (x->rank > 0 && x->count > 0) {
        Request request = {{result}, {{working, x->rank, x->shape}}, 1, &options, sizeof options};
        result = node_routine(graph, &scans[scan], &request);
    }
    return is_exact && !is_extreme ? result : node_cast(graph, result, x->dtype);
}
