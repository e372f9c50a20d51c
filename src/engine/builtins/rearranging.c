/* Joining, repeating, padding and picking: new tensors from the elements of others. */
#include <inttypes.h>

#include "engine/builtins/families.h"
#include "engine/graph/arrange.h"
#include "engine/graph/gather.h"
#include "engine/graph/mask.h"
#include "engine/graph/scan.h"

static Value cat(const Call *call)
{
    Nodes parts = argument_tensors(call, 0);
    int64_t dim = argument_integer(call, 1);
    if (parts.count == 0)
        return call_fail(call, "there is nothing to join");

    /* As in PyTorch, an empty vector joins any shape, so that a loop can start from []. */
    Node *model = parts.at[0];
    for (int index = 1; index < parts.count; index++)
        model = parts.at[index]->rank > model->rank ? parts.at[index] : model;
    Dims nothing = node_dims(model);
    nothing.at[dim_resolve(call->context, dim, model->rank)] = 0;
    for (int index = 0; model->rank > 1 && index < parts.count; index++)
        if (parts.at[index]->rank == 1 && parts.at[index]->count == 0)
            parts.at[index] = node_reshape(call->graph, parts.at[index], &nothing);
    return value_of_node(node_concat(call->graph, parts.at, parts.count, dim));
}

static Value stack(const Call *call)
{
    Nodes parts = argument_tensors(call, 0);
    if (parts.count == 0)
        return call_fail(call, "there is nothing to join");
    return value_of_node(node_stack(call->graph, parts.at, parts.count, argument_integer(call, 1)));
}

static Value roll(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    Dims shifts = argument_integers(call, 1), dims = argument_integers(call, 2);
    if (dims.count == 0 && shifts.count == 1) {
        Dims shape = node_dims(x);
        Node *rolled = node_roll(graph, node_flatten(graph, x), 0, shifts.at[0]);
        return value_of_node(node_reshape(graph, rolled, &shape));
    }
    if (shifts.count != dims.count)
        return call_fail(call, "%d shifts do not match %d dims", shifts.count, dims.count);
    for (int index = 0; index < dims.count; index++)
        x = node_roll(graph, x, dims.at[index], shifts.at[index]);
    return value_of_node(x);
}

enum { TILE, REPEAT };

static Value tile(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Dims times = argument_integers(call, 1);
    if (call->builtin->variant == REPEAT && times.count < x->rank)
        return call_fail(call,
                         "shape %s needs a count for each dimension; repeat_interleave "
                         "repeats each element",
                         SHAPE_TEXT(x));
    while (times.count < x->rank)
        dims_insert(call->context, &times, 0, 1);
    for (int rank = x->rank; rank < times.count; rank++)
        x = node_unsqueeze(call->graph, x, 0);
    return value_of_node(node_tile(call->graph, x, &times));
}

/* Each index of `repeats`, as often as it says: a new one begins where each run ends. */
static Node *repeated_indices(const Call *call, Node *repeats)
{
    Graph *graph = call->graph;
    if (repeats->rank != 1 || (node_category(repeats) != CATEGORY_INTEGRAL && repeats->count > 0)) {
        call_fail(call, "repeats must be a vector of integers, not %s of shape %s",
                  dtype_name(repeats->dtype), SHAPE_TEXT(repeats));
        return node_poison;
    }
    uint64_t greatest = node_greatest_index(graph, repeats);
    if ((unsigned __int128)greatest * (uint64_t)repeats->count >= INT64_MAX)
        call_fail(call, greatest > INT64_MAX ? "repeats cannot be negative"
                                             : "repeats are too many for any memory");
    Node *ends = node_cumsum(graph, node_cast(graph, repeats, DTYPE_INT64), 0);
    int64_t total = ends->count
                        ? (int64_t)graph_read_number(graph, node_select(graph, ends, 0, -1)).integer
                        : 0;
    return node_cumsum(graph, node_slice(graph, node_tally(graph, ends, total + 1), 0, 0, total, 1),
                       0);
}

static Value repeat_interleave(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    if (!argument_given(call, 1))
        return value_of_node(repeated_indices(call, x));
    if (!argument_given(call, 2) || x->rank == 0)
        x = node_flatten(graph, x);
    int dim = argument_given(call, 2) ? argument_dim(call, 2, x->rank) : 0;
    Node *repeats = argument_operand(call, 1);
    if (call->context->failed)
        return value_none();

    if (repeats->count != 1 || repeats->rank > 1) {
        if (repeats->count != x->shape[dim])
            return call_fail(call, "repeats of shape %s do not match dim %d of size %" PRId64,
                             SHAPE_TEXT(repeats), dim, x->shape[dim]);
        return value_of_node(node_index_select(graph, x, dim, repeated_indices(call, repeats)));
    }
    Node *column = node_unsqueeze(graph, x, dim + 1);
    Dims times = node_dims(column), shape = node_dims(x);
    for (int axis = 0; axis < times.count; axis++)
        times.at[axis] = 1;
    Value count = value_number(graph_read_number(graph, repeats));
    times.at[(dim + 1) % MAX_RANK] = argument_item_integer(call, 1, count);
    Node *rows = node_tile(graph, column, &times);
    if (call->context->failed)
        return value_none();
    shape.at[dim] *= rows->shape[dim + 1];
    return value_of_node(node_reshape(graph, rows, &shape));
}

static Value pad(const Call *call)
{
    static const char *const modes[] = {[PAD_CONSTANT] = "constant",
                                        [PAD_REFLECT] = "reflect",
                                        [PAD_REPLICATE] = "replicate",
                                        [PAD_CIRCULAR] = "circular",
                                        nullptr};
    Node *x = argument_tensor(call, 0);
    Dims amounts = argument_integers(call, 1);
    PadMode mode = argument_choice(call, 2, modes);
    if (amounts.count % 2 || amounts.count > 2 * x->rank)
        return call_fail(call,
                         "shape %s takes up to %d amounts, in pairs (before, after) from the "
                         "last dimension back, not %d",
                         SHAPE_TEXT(x), 2 * x->rank, amounts.count);

    Node *fill = nullptr;
    if (argument_given(call, 3)) {
        Node *given = argument_operand(call, 3);
        if (given->rank > 0 || (node_is_complex(given) && !node_is_complex(x)))
            return call_fail(call, "value must be one number that %s can hold",
                             dtype_name(x->dtype));
        if (mode != PAD_CONSTANT && !(given->bare && !number_truth(given->number)))
            return call_fail(call, "mode \"%s\" takes no value", modes[mode]);
        fill = mode == PAD_CONSTANT ? argument_tensor_as(call, 3, x->dtype) : nullptr;
    }
    for (int pair = 0; pair < amounts.count / 2; pair++) {
        int64_t before = amounts.at[2 * pair], after = amounts.at[2 * pair + 1];
        x = fill ? node_pad_with(call->graph, x, -1 - pair, before, after, fill)
                 : node_pad(call->graph, x, -1 - pair, before, after, mode);
    }
    return value_of_node(x);
}

static Value tril(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    return value_of_node(node_tril(call->graph, x, argument_integer(call, 1)));
}

static Value triu(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    return value_of_node(node_triu(call->graph, x, argument_integer(call, 1)));
}

/* Whether `index` has x's rank and is no longer than x, except along `dim`. */
static bool index_fits(const Call *call, const Node *index, const Node *x, int dim)
{
    bool fits = index->rank == x->rank || (index->rank <= 1 && x->rank <= 1);
    for (int axis = 0; fits && axis < x->rank && axis < index->rank; axis++)
        fits = axis == dim || index->shape[axis] <= x->shape[axis];
    if (!fits)
        call_fail(call, "an index of shape %s does not fit within shape %s", SHAPE_TEXT(index),
                  SHAPE_TEXT(x));
    return !call->context->failed;
}

static Value gather(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 1, x->rank);
    Node *index = argument_tensor(call, 2);
    if (!index_fits(call, index, x, dim))
        return value_none();
    index = node_checked_indices(call->graph, index, x, dim);
    return value_of_node(node_gather(call->graph, x, dim, index));
}

static Value scatter_add(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 1, x->rank);
    Node *index = argument_tensor(call, 2), *source = argument_operand(call, 3);
    if (!index_fits(call, index, x, dim) ||
        (source->rank && !index_fits(call, index, source, NO_DIM)))
        return value_none();
    for (int axis = 0; axis < source->rank; axis++)
        source = index->rank ? node_slice(graph, source, axis, 0, index->shape[axis], 1)
                             : node_select(graph, source, 0, 0);

    Dtype dtype = node_result_type(graph, (Node *[]){x, source}, 2);
    index = node_checked_indices(graph, index, x, dim);
    Node *base = node_widen(graph, node_cast(graph, x, dtype));
    return value_of_node(node_cast(graph, node_add_along(graph, base, dim, index, source), dtype));
}

static Value index_select(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 1, x->rank);
    Node *index = argument_tensor(call, 2);
    if (index->rank > 1)
        return call_fail(call, "index must be a vector, not shape %s", SHAPE_TEXT(index));
    index = node_checked_indices(graph, node_flatten(graph, index), x, dim);
    Node *chosen = node_index_select(graph, x, dim, index);
    return value_of_node(x->rank == 0 && index->count == 1 ? x : chosen);
}

static Value nonzero(const Call *call)
{
    Graph *graph = call->graph;
    Node *x = argument_tensor(call, 0);
    bool as_tuple = argument_flag(call, 1);
    Node *indices[MAX_RANK];
    int count = node_mask_indices(graph, node_truth(graph, x), indices);
    if (as_tuple)
        return value_tuple_of_nodes(call->context, indices, count);
    Node *rows =
        count == 1 ? node_unsqueeze(graph, indices[0], 1) : node_stack(graph, indices, count, 1);
    return value_of_node(x->rank ? rows : node_slice(graph, rows, 1, 0, 0, 1));
}

const Builtin rearranging_builtins[] = {
    {"cat(tensors, dim=0)", cat, "Joins tensors along a dimension that they have.",
     "cat([[1, 2], [3.5]])", TAKES_ALL, "cat([x, y], 1)", .alias = "concatenate"},
    {"stack(tensors, dim=0)", stack, "Joins tensors of one shape along a new dimension.",
     "stack([[1, 2], [3, 4]], dim=1)", TAKES_ALL, "stack([x, y], 1)"},
    {"roll(x, shifts, dims=None)", roll,
     "Shifts the elements along dims, or in row-major order, around the end.",
     "roll([1, 2, 3, 4], 1)", TAKES_ALL, "roll(x, (1, -2), (0, 1))"},
    {"tile(x, *dims)", tile, "Copies of x side by side, so many along each of the last dimensions.",
     "tile([1, 2], (2, 2))", TAKES_ALL, "tile(x, (2, 2))", .variant = TILE},
    {"repeat(x, *repeats)", tile,
     "As tile, with a count for every dimension. NumPy's repeat is repeat_interleave.",
     "[1, 2].repeat(2)", TAKES_ALL, "v.repeat(m, 2)", .variant = REPEAT},
    {"repeat_interleave(x, repeats=None, dim=None)", repeat_interleave,
     "Repeats each element, or each slice along dim, so many times or as often as a vector says. "
     "Given only such a vector, repeats its indices.",
     "repeat_interleave([7, 8, 9], [2, 0, 1])", TAKES_ALL, "repeat_interleave(x, k % 3, 1)"},
    {"pad(x, pad, mode=\"constant\", value=None)", pad,
     "Adds elements, by pairs (before, after) from the last dimension back; negative amounts "
     "remove some. The modes are \"constant\", \"reflect\", \"replicate\" and \"circular\".",
     "pad([1, 2, 3], (2, 1), mode=\"reflect\")", TAKES_ALL,
     "pad(pad(x, (1, 2)), (2, 1, 1, 0), mode=\"reflect\")"},
    {"tril(x, diagonal=0)", tril, "The lower triangle of each matrix, with zeros above.",
     "tril(ones(3, 3))", TAKES_ALL},
    {"triu(x, diagonal=0)", triu, "The upper triangle of each matrix, with zeros below.",
     "triu(ones(3, 3), 1)", TAKES_ALL},
    {"gather(x, dim, index)", gather,
     "For each element of index, the element of x at the same place but for that index along dim.",
     "gather([[1, 2], [3, 4]], 1, [[1], [0]])", TAKES_ALL, "gather(x, 1, k.expand(m, n))"},
    {"scatter_add(x, dim, index, src)", scatter_add,
     "x with each element of src added where gather would read it. Repeated indices all count.",
     "scatter_add(zeros(3), 0, [0, 2, 0], [1, 2, 4])", TAKES_ALL,
     "scatter_add(x, 1, k.expand(m, n), y)"},
    {"index_select(x, dim, index)", index_select,
     "The slices along dim that a vector of indices names.",
     "index_select([[1, 2], [3, 4]], 1, [1, 1, 0])", TAKES_ALL, "index_select(x, 1, k)"},
    {"nonzero(x, *, as_tuple=False)", nonzero,
     "The indices of the elements that are not zero: a row for each, or a tuple with a vector for "
     "each dimension.",
     "nonzero([[0, 5], [7, 0]])", TAKES_ALL},
    {},
};
