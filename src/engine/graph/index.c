/* Integers and slices make a view. Tensors add offsets to the positions of such a view, which are
 * then read or written. An assignment finds its target by indexing the positions themselves. */
#include "engine/graph/index.h"

#include <inttypes.h>
#include <math.h>

#include "engine/graph/columns.h"
#include "engine/graph/gather.h"
#include "engine/graph/graph.h"
#include "engine/graph/mask.h"

/* A subscript, worked out for one tensor. */
typedef struct Selection {
    Graph *graph;
    const Node *x;
    int dim;   /* of x: the next that an item applies to */
    int spare; /* dimensions that no item names, which an ellipsis stands for */

    int rank;
    ViewAxis axes[MAX_RANK];
    int64_t start[MAX_RANK];

    /* By NumPy's rule, the dimensions of the offsets stand where the first integer or tensor was,
     * unless something else comes between those items: then they stand first. */
    Node *offsets;
    int offsets_axis, runs;
    bool in_run;

    Node *column_choice; /* what the subscript picks along the last dimension, if by a tensor */
} Selection;

static bool is_mask(const Index *item)
{
    return item->kind == INDEX_TENSOR && item->tensor->dtype == DTYPE_BOOL;
}

/* A table of one column is a vector, or under --each a number, which as a whole has the name. */
static bool is_lone_column(const Node *x)
{
    return x->columns && x->columns->count == 1 && x->rank < 2;
}

static bool is_part(const Subscript *subscript)
{
    return subscript->count == 1 &&
           (subscript->items[0].kind == INDEX_REAL || subscript->items[0].kind == INDEX_IMAG);
}

static inline void add_axis(Selection *selection, int64_t size, int64_t step, int dim)
{
    if (rank_fits(selection->graph->context, selection->rank + 1))
        selection->axes[selection->rank++] = (ViewAxis){size, step, dim, NO_DIM};
    selection->in_run = false;
}

static inline void keep_spare_dims(Selection *selection)
{
    for (; selection->spare > 0; selection->spare--, selection->dim++) {
        selection->start[selection->dim] = 0;
        add_axis(selection, selection->x->shape[selection->dim], 1, selection->dim);
    }
    selection->in_run = false;
}

static void join_run(Selection *selection)
{
    if (!selection->in_run)
        selection->offsets_axis = selection->runs++ ? 0 : selection->rank;
    selection->in_run = true;
}

ALWAYS_INLINE void add_integer(Selection *selection, __int128 index)
{
    int64_t size = selection->x->shape[selection->dim];
    if (index < -size || index >= size)
        node_fail_index(selection->graph, index, selection->dim, size);
    selection->start[selection->dim++] = (int64_t)(index < 0 ? index + size : index);
    join_run(selection);
}

static int64_t slice_bound(int64_t bound, int64_t size, bool backwards)
{
    return kept_between(bound < 0 ? bound + size : bound, -backwards, size - backwards);
}

Span slice_span(const Index *slice, int64_t size)
{
    bool backwards = slice->step < 0;
    int64_t start = backwards ? size - 1 : 0, stop = backwards ? -1 : size;
    if (slice->has_start)
        start = slice_bound(slice->start, size, backwards);
    if (slice->has_stop)
        stop = slice_bound(slice->stop, size, backwards);
    bool is_empty = backwards ? start <= stop : start >= stop;
    return (Span){start, stop,
                  is_empty ? 0 : (stop - start + (backwards ? 1 : -1)) / slice->step + 1};
}

static void add_slice(Selection *selection, const Index *slice)
{
    Span span = slice_span(slice, selection->x->shape[selection->dim]);
    selection->start[selection->dim] = span.count ? span.start : 0;
    add_axis(selection, span.count, span.count > 1 ? slice->step : 1, selection->dim++);
}

/* `indices` count through the next `dims` dimensions together. */
static void add_offsets(Selection *selection, Node *indices, int dims)
{
    Graph *graph = selection->graph;
    for (int covered = 0; covered < dims; covered++)
        selection->start[selection->dim++] = 0;
    if (dims == 1 && selection->dim == selection->x->rank && !selection->offsets)
        selection->column_choice = indices;
    join_run(selection);

    Node *offsets = node_offsets(graph, selection->x, selection->dim - 1, indices);
    if (selection->offsets) {
        Dims joint = node_dims(selection->offsets);
        if (!shape_broadcast(&joint, offsets->rank, offsets->shape))
            node_fail(graph, "indices of shapes %s and %s do not broadcast together",
                      SHAPE_TEXT(selection->offsets), SHAPE_TEXT(offsets));
        offsets = node_add(graph, selection->offsets, offsets);
    }
    selection->offsets = offsets;
}

static bool mask_fits(const Node *mask, const Node *x, int dim)
{
    return dim + mask->rank <= x->rank &&
           shape_equal(mask->rank, mask->shape, mask->rank, x->shape + dim);
}

NEVER_INLINE void add_tensor(Selection *selection, Node *tensor)
{
    Graph *graph = selection->graph;
    const Node *x = selection->x;
    if (tensor->dtype == DTYPE_BOOL) {
        if (!mask_fits(tensor, x, selection->dim))
            node_fail(graph, "a mask of shape %s does not fit shape %s at dim %d",
                      SHAPE_TEXT(tensor), SHAPE_TEXT(x), selection->dim);
        add_offsets(selection, node_mask_positions(graph, tensor), tensor->rank);
    } else if (tensor->rank > 0 || node_is_complex(tensor) || node_is_traced(graph, tensor)) {
        add_offsets(selection, node_checked_indices(graph, tensor, x, selection->dim), 1);
    } else {
        Number index = graph_read_number(graph, tensor);
        if (number_is_exact(index))
            add_integer(selection, index.integer);
        else if (index.real == floor(index.real) && fabs(index.real) < 0x1p63)
            add_integer(selection, (int64_t)index.real);
        else
            node_fail(graph, "an index must be a whole number, not %g", index.real);
    }
}

/* A name means a column, however few items come before it. */
NEVER_INLINE void add_name(Selection *selection, const char *name)
{
    keep_spare_dims(selection);
    if (is_lone_column(selection->x) || !selection->x->columns)
        column_find(selection->graph, selection->x, name);
    else if (selection->dim == selection->x->rank - 1)
        add_integer(selection, column_find(selection->graph, selection->x, name));
    else
        node_fail(selection->graph, "the column name \"%s\" must be the last index", name);
}

ALWAYS_INLINE bool count_spare_dims(Selection *selection, const Subscript *subscript)
{
    int named = 0, ellipses = 0;
    for (const Index *item = subscript->items; item < subscript->items + subscript->count; item++) {
        ellipses += item->kind == INDEX_ELLIPSIS;
        if (item->kind == INDEX_NAME)
            named += selection->x->columns && !is_lone_column(selection->x);
        else if (item->kind != INDEX_ELLIPSIS && item->kind != INDEX_NEW_AXIS)
            named += is_mask(item) ? item->tensor->rank : 1;
    }
    selection->spare = selection->x->rank - named;
    if (ellipses > 1)
        node_fail(selection->graph, "a subscript can have only one ellipsis");
    if (selection->spare < 0)
        node_fail(selection->graph, "too many indices for shape %s: %d", SHAPE_TEXT(selection->x),
                  named);
    return !graph_failed(selection->graph);
}

static bool select_from(Selection *selection, Graph *graph, const Node *x,
                        const Subscript *subscript)
{
    selection->graph = graph;
    selection->x = x;
    selection->dim = selection->rank = selection->runs = 0;
    selection->offsets = selection->column_choice = nullptr;
    selection->in_run = false;
    if (!count_spare_dims(selection, subscript))
        return false;
    for (const Index *item = subscript->items; item < subscript->items + subscript->count; item++) {
        switch (item->kind) {
        case INDEX_INTEGER: add_integer(selection, item->start); break;
        case INDEX_SLICE: add_slice(selection, item); break;
        case INDEX_NEW_AXIS: add_axis(selection, 1, 0, NO_DIM); break;
        case INDEX_ELLIPSIS: keep_spare_dims(selection); break;
        case INDEX_TENSOR: add_tensor(selection, node_settle(graph, item->tensor)); break;
        default: add_name(selection, item->name); break;
        }
        if (graph_failed(graph))
            return false;
    }
    keep_spare_dims(selection);
    return !graph_failed(graph);
}

static View selected_view(const Selection *selection)
{
    return (View){selection->rank, selection->axes, selection->start};
}

static inline Node *selected_positions(const Selection *selection)
{
    Graph *graph = selection->graph;
    Node *offsets = selection->offsets;
    if (offsets && selection->x->rank == 1 && selection->rank == 0)
        return offsets;
    View view = selected_view(selection);
    Node *firsts = node_positions_in_view(graph, selection->x, &view);
    if (!offsets)
        return firsts;
    for (int added = offsets->rank; added > 0; added--)
        firsts = node_unsqueeze(graph, firsts, selection->offsets_axis);
    for (int axis = selection->offsets_axis; axis < selection->rank; axis++)
        offsets = node_unsqueeze(graph, offsets, -1);
    return node_add(graph, firsts, offsets);
}

/* The names of the columns that the result's last dimension runs through, if it does. */
static Names *selected_columns(const Selection *selection)
{
    const Node *x = selection->x;
    if (is_lone_column(x))
        return selection->rank + (selection->offsets ? selection->offsets->rank : 0) == 1
                   ? x->columns
                   : nullptr;
    if (selection->offsets && selection->offsets_axis == selection->rank) {
        Node *choice = selection->column_choice;
        return choice && choice->rank == 1 ? columns_at(selection->graph, x->columns, choice)
                                           : nullptr;
    }
    const ViewAxis *last = selection->rank ? &selection->axes[selection->rank - 1] : nullptr;
    if (!last || last->dim != x->rank - 1)
        return nullptr;
    return columns_sliced(selection->graph, x->columns, selection->start[last->dim], last->size,
                          last->step);
}

/* The mask, if the subscript is only that, for the first dimensions. */
static inline Node *sole_mask(const Node *x, const Subscript *subscript)
{
    const Index *items = subscript->items;
    if (subscript->count == 0 || !is_mask(items) || items->tensor->rank == 0 ||
        items->tensor->rank + subscript->count - 1 > x->rank || !mask_fits(items->tensor, x, 0))
        return nullptr;
    for (const Index *item = items + 1; item < items + subscript->count; item++)
        if (item->kind != INDEX_SLICE || item->has_start || item->has_stop || item->step != 1)
            return nullptr;
    return items->tensor;
}

static Node *named(Graph *graph, Node *result, Names *columns)
{
    return columns && result->rank <= 2 ? node_with_columns(graph, result, columns) : result;
}

Node *node_index(Graph *graph, Node *x, const Subscript *subscript)
{
    if (is_part(subscript))
        return subscript->items[0].kind == INDEX_REAL ? node_real(graph, x) : node_imag(graph, x);
    x = node_settle(graph, x);

    Node *mask = sole_mask(x, subscript);
    if (mask && !(x->columns && x->rank == 1))
        return named(graph, node_mask_select(graph, x, mask),
                     mask->rank < x->rank ? x->columns : nullptr);

    Selection selection;
    if (!select_from(&selection, graph, x, subscript))
        return node_poison;
    View view = selected_view(&selection);
    Node *result = selection.offsets ? node_take(graph, x, selected_positions(&selection))
                                     : node_view(graph, x, &view);
    return x->columns ? named(graph, result, selected_columns(&selection)) : result;
}

/* The value in x's dtype, which it may not outrank. */
static Node *assignable(Graph *graph, Node *value, Dtype dtype, Device device)
{
    if (node_category(value) > dtype_category(dtype))
        return node_fail(graph, "cannot assign %s values into a tensor of %s; convert one of them",
                         dtype_name(node_settle(graph, value)->dtype), dtype_name(dtype));
    return value->bare ? node_scalar(graph, value->number, dtype, device)
                       : node_cast(graph, value, dtype);
}

/* Where in x the path leads. Parts are passed over: they commute with every other subscript. */
static Node *locate(Graph *graph, const Node *x, const Subscript *path, int depth)
{
    Node *positions = nullptr;
    for (const Subscript *subscript = path; subscript < path + depth; subscript++) {
        if (is_part(subscript))
            continue;
        if (positions) {
            positions = node_index(graph, positions, subscript);
            continue;
        }
        Selection selection;
        if (!select_from(&selection, graph, x, subscript))
            return node_poison;
        positions = selected_positions(&selection);
        if (x->columns && depth > 1)
            positions = named(graph, positions, selected_columns(&selection));
    }
    return positions ? positions : node_positions_like(graph, x);
}

static bool is_view(const Subscript *subscript)
{
    for (int index = 0; index < subscript->count; index++)
        if (subscript->items[index].kind == INDEX_TENSOR)
            return false;
    return true;
}

static Node *assign(Graph *graph, Node *x, const Subscript *path, int depth, Node *value)
{
    const Index *part = nullptr;
    for (const Subscript *subscript = path; subscript < path + depth; subscript++) {
        if (!is_part(subscript))
            continue;
        if (node_is_complex(x) && !part)
            part = subscript->items;
        else if (subscript->items[0].kind == INDEX_IMAG)
            return node_fail(graph, "cannot assign to the imaginary part of a tensor of %s",
                             dtype_name(dtype_to_real(x->dtype)));
    }
    value = assignable(graph, value, part ? dtype_to_real(x->dtype) : x->dtype, x->device);

    Node *mask = depth == 1 ? sole_mask(x, path) : nullptr;
    if (mask)
        return node_mask_update(graph, x, mask, value);

    Node *positions = locate(graph, x, path, depth);
    if (!node_same_shape(value, positions)) {
        Dims target;
        dims_set(&target, positions->rank, positions->shape);
        value = node_fitted(graph, value, &target);
    }
    if (depth == 1 && !part && is_view(path))
        return node_update(graph, x, positions, value);
    if (part) {
        Node *old = node_take(graph, x, positions);
        value = part->kind == INDEX_REAL ? node_complex(graph, value, node_imag(graph, old))
                                         : node_complex(graph, node_real(graph, old), value);
    }
    return node_put(graph, x, positions, value, false);
}

Node *node_assign(Graph *graph, Node *x, const Subscript *path, int depth, Node *value)
{
    Node *result = assign(graph, node_settle(graph, x), path, depth, value);
    if (!x->columns || (result->kind != NODE_UPDATE && result->kind != NODE_ROUTINE) ||
        result == value || result == x)
        return named(graph, result, x->columns);
    /* Only a last step can work in place, so this new one takes the names itself. */
    result->columns = x->columns;
    object_retain(&x->columns->object);
    return result;
}
