#include "engine/graph/sort.h"

#include "engine/graph/gather.h"
#include "engine/graph/graph.h"

static Node *sort_gradient(Graph *graph, const Backward *backward, int input)
{
    Node *x = backward->node->inputs[input];
    int last = x->rank - 1;
    SortOptions options = *(const SortOptions *)node_options(backward->node);
    options.indices = true;
    Node *indices = node_sort_part(graph, x, last, options, backward->node->shape[last]);
    return node_put(graph, node_zeros_like(graph, x), node_positions_along(graph, x, last, indices),
                    backward->cotangents[0], false);
}

static const Primitive sort = {"sort", ROUTINE_SORT, sort_gradient};
static const Primitive argsort = {"argsort", ROUTINE_SORT};
static const Primitive search = {"search", ROUTINE_SEARCH};

/* x in a dtype that the routines have, which holds each of its values. */
static Node *comparable(Graph *graph, Node *x)
{
    if (node_is_complex(x))
        return node_fail_unordered(graph, x);
    return node_cast(graph, x, x->dtype == DTYPE_BOOL ? DTYPE_INT32 : dtype_widened(x->dtype));
}

Node *node_sort_part(Graph *graph, Node *x, int64_t given_dim, SortOptions options, int64_t count)
{
    x = node_settle(graph, x);
    int dim = dim_resolve(graph->context, given_dim, x->rank), last = x->rank - 1;
    Node *rows = comparable(graph, x);
    if (graph_failed(graph))
        return node_poison;
    if (x->rank == 0)
        return options.indices ? node_cast(graph, node_integer(graph, 0), DTYPE_INT64) : x;

    if (dim != last)
        rows = node_transpose(graph, rows, dim, last);
    Dims shape = node_dims(rows);
    shape.at[last] = count;
    Result result = {options.indices ? DTYPE_INT64 : rows->dtype, shape.count, shape.at};
    Node *sorted = node_routine(graph, options.indices ? &argsort : &sort,
                                &(Request){{rows}, {result}, 1, &options, sizeof options});
    if (!options.indices)
        sorted = node_cast(graph, sorted, x->dtype);
    return dim == last ? sorted : node_transpose(graph, sorted, dim, last);
}

static Node *sort_whole(Graph *graph, Node *x, int64_t dim, SortOptions options)
{
    int64_t count = x->rank ? x->shape[dim_resolve(graph->context, dim, x->rank)] : 1;
    return node_sort_part(graph, x, dim, options, count);
}

Node *node_sort(Graph *graph, Node *x, int64_t dim, bool descending)
{
    return sort_whole(graph, x, dim, (SortOptions){.descending = descending});
}

Node *node_argsort(Graph *graph, Node *x, int64_t dim, bool descending)
{
    return sort_whole(graph, x, dim, (SortOptions){.descending = descending, .indices = true});
}

Node *node_search(Graph *graph, Node *sorted, Node *values, bool right)
{
    if (sorted->rank == 0 || (sorted->rank > 1 && !shape_equal(sorted->rank - 1, sorted->shape,
                                                               values->rank - 1, values->shape)))
        return node_fail(graph,
                         "cannot search shape %s for shape %s: it must be a vector, or "
                         "differ from them in the last dimension only",
                         SHAPE_TEXT(sorted), SHAPE_TEXT(values));
    /* This is a comparison, so an integer need not fit the dtype that is searched. */
    Dtype dtype = node_result_type(graph, (Node *[]){sorted, values}, 2);
    if (values->rank == 0 && dtype_category(dtype) == CATEGORY_INTEGRAL) {
        Number value = graph_read_number(graph, values);
        if (!number_fits(dtype, value)) {
            int64_t place = value.integer < 0 ? 0 : sorted->count;
            return node_scalar(graph, number_integer(place), DTYPE_INT64, sorted->device);
        }
    }
    sorted = comparable(graph, node_cast(graph, sorted, dtype));
    values = comparable(graph, node_cast(graph, values, dtype));
    if (sorted->count == 0) {
        Dims shape = node_dims(values);
        return node_zeros(graph, DTYPE_INT64, sorted->device, &shape);
    }
    SearchOptions options = {right};
    Result result = {DTYPE_INT64, values->rank, values->shape};
    return node_routine(graph, &search,
                        &(Request){{sorted, values}, {result}, 1, &options, sizeof options});
}
