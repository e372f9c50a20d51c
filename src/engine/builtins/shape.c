/* The same elements in another shape or order. These are views wherever strides allow. */
#include <inttypes.h>

#include "engine/builtins/families.h"
#include "engine/graph/arrange.h"

static Value numel(const Call *call)
{
    return value_integer(argument_tensor(call, 0)->count);
}

static Value clone(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Node *copy = x->rank ? node_concat(call->graph, &x, 1, 0) : x;
    return value_of_node(x->columns ? node_with_columns(call->graph, copy, x->columns) : copy);
}

static Value reshape(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Dims shape = argument_integers(call, 1);
    return value_of_node(node_reshape(call->graph, x, &shape));
}

static Value flatten(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int first = argument_dim(call, 1, x->rank), last = argument_dim(call, 2, x->rank);
    if (first > last)
        return call_fail(call, "start_dim %d comes after end_dim %d", first, last);
    if (x->rank == 0)
        return value_of_node(node_flatten(call->graph, x));
    Dims shape = node_dims(x);
    for (int dim = last; dim > first; dim--) {
        shape.at[first] *= shape.at[dim];
        dims_remove(&shape, dim);
    }
    return value_of_node(node_reshape(call->graph, x, &shape));
}

/* The dims in the "*" parameter that follows x; all of them if it is empty or holds None. */
static DimSet listed_dims(const Call *call, const Node *x)
{
    const Tuple *given = call->arguments[1].tuple;
    bool is_all = given->count == 0 || (given->count == 1 && given->items->kind == VALUE_NONE);
    return is_all ? dims_all(x->rank) : argument_dims(call, 1, x->rank);
}

static Value squeeze(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    DimSet asked = listed_dims(call, x), single = 0;
    for (int dim = 0; dim < x->rank; dim++)
        single |= x->shape[dim] == 1 ? dim_bit(dim) : 0;
    return value_of_node(node_squeeze(call->graph, x, asked & single));
}

static Value unsqueeze(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    return value_of_node(node_unsqueeze(call->graph, x, argument_integer(call, 1)));
}

static Value transpose(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 1, x->rank), other = argument_dim(call, 2, x->rank);
    return value_of_node(dim == other ? x : node_transpose(call->graph, x, dim, other));
}

static Value permute(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Dims order = argument_integers(call, 1);
    return value_of_node(node_permute(call->graph, x, &order));
}

/* The dimensions that are not moved fill the other places, in order. */
static Value move_dims(const Call *call, Node *x, const Dims *sources, const Dims *targets)
{
    DimSet moved = 0, placed = 0;
    Dims order = {x->rank};
    for (int index = 0; index < sources->count; index++) {
        int source = dim_resolve(call->context, sources->at[index], x->rank);
        int target = dim_resolve(call->context, targets->at[index], x->rank);
        if (moved & dim_bit(source) || placed & dim_bit(target))
            return call_fail(call, "dimension %d is named twice",
                             moved & dim_bit(source) ? source : target);
        moved |= dim_bit(source);
        placed |= dim_bit(target);
        order.at[target] = source;
    }
    for (int target = 0; target < x->rank; target++) {
        if (placed & dim_bit(target))
            continue;
        order.at[target] = __builtin_ctzll(~moved);
        moved |= moved + 1;
    }
    return value_of_node(node_permute(call->graph, x, &order));
}

static Value movedim(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Dims sources = argument_integers(call, 1), targets = argument_integers(call, 2);
    if (sources.count != targets.count)
        return call_fail(call, "%d sources do not match %d destinations", sources.count,
                         targets.count);
    return move_dims(call, x, &sources, &targets);
}

static Value adjoint(const Call *call)
{
    return value_of_node(node_adjoint(call->graph, argument_tensor(call, 0)));
}

static Value expand(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Dims shape = argument_integers(call, 1);
    int added = shape.count - x->rank;
    for (int dim = 0; added >= 0 && dim < x->rank; dim++)
        if (shape.at[added + dim] == -1)
            shape.at[added + dim] = x->shape[dim];
    return value_of_node(node_broadcast(call->graph, x, &shape));
}

/* Pieces along `dim`: of `size` each but the last, or of the sizes in `sizes`, a tuple. */
static Value pieces(const Call *call, Node *x, int dim, int64_t count, int64_t size,
                    const Tuple *sizes)
{
    Value result = value_tuple(call->context, nullptr, count);
    int64_t start = 0, length = x->shape[dim];
    for (int64_t index = 0; index < count && !call->context->failed; index++) {
        if (sizes) {
            size = argument_item_integer(call, 1, sizes->items[index]);
            if (size < 0 || size > length - start)
                return call_fail(call, "the sizes do not add up to %" PRId64, length);
        }
        int64_t taken = size < length - start ? size : length - start;
        Node *piece = node_slice(call->graph, x, dim, taken ? start : 0, taken, 1);
        result.tuple->items[index] = value_retain(value_of_node(piece));
        start += taken;
        context_interrupted(call->context);
    }
    if (start != length)
        return call_fail(call, "the sizes add up to %" PRId64 ", not %" PRId64, start, length);
    return result;
}

enum { BY_SIZE, BY_COUNT };

static Value split(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int dim = argument_dim(call, 2, x->rank);
    if (x->rank == 0)
        return call_fail(call, "a tensor with no dimensions cannot be split");
    bool by_count = call->builtin->variant == BY_COUNT;
    Value given = call->arguments[1];
    if (!by_count && given.kind == VALUE_TUPLE)
        return pieces(call, x, dim, given.tuple->count, 0, given.tuple);

    int64_t length = x->shape[dim], number = argument_integer(call, 1);
    if (length == 0 && number >= by_count)
        return pieces(call, x, dim, by_count ? number : 1, 0, nullptr);
    if (number < 1)
        return call_fail(call, "the %s must be positive, not %" PRId64,
                         by_count ? "number of chunks" : "size", number);
    int64_t size = by_count ? (length - 1) / number + 1 : number;
    return pieces(call, x, dim, (length - 1) / size + 1, size, nullptr);
}

static Value flip(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    DimSet dims = listed_dims(call, x);
    return value_of_node(node_flip(call->graph, x, dims));
}

static Value unfold(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int64_t dim = argument_integer(call, 1), size = argument_integer(call, 2);
    return value_of_node(node_unfold(call->graph, x, dim, size, argument_integer(call, 3)));
}

static Value diagonal(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int64_t offset = argument_integer(call, 1), dim = argument_integer(call, 2);
    return value_of_node(node_diagonal(call->graph, x, offset, dim, argument_integer(call, 3)));
}

static Value diag_embed(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    Node *matrices = node_diag_embed(call->graph, x, argument_integer(call, 1));
    Dims sources = {2, {-2, -1}};
    Dims targets = {2, {argument_integer(call, 2), argument_integer(call, 3)}};
    return move_dims(call, matrices, &sources, &targets);
}

static Value diag(const Call *call)
{
    Node *x = argument_tensor(call, 0);
    int64_t offset = argument_integer(call, 1);
    if (x->rank != 1 && x->rank != 2)
        return call_fail(call, "takes a vector or a matrix, not shape %s", SHAPE_TEXT(x));
    return value_of_node(x->rank == 1 ? node_diag_embed(call->graph, x, offset)
                                      : node_diagonal(call->graph, x, offset, 0, 1));
}

const Builtin shape_builtins[] = {
    {"numel(x)", numel, "The number of elements.", "numel(zeros(2, 3))"},
    {"clone(x)", clone,
     "A row-major copy in memory of its own. Tensors are values, so this is never needed to keep "
     "one safe from change.",
     "clone([[1, 2], [3, 4]].T)", TAKES_ALL, "clone(x.T)", .alias = "contiguous"},
    {"reshape(x, *shape)", reshape,
     "The same elements, in row-major order, in another shape. One size may be -1.",
     "reshape(arange(6), (2, -1))", TAKES_ALL, "reshape(x.T, (m, n))", .alias = "view"},
    {"flatten(x, start_dim=0, end_dim=-1)", flatten, "Merges a run of dimensions into one.",
     "flatten(zeros(2, 3, 4), 1).shape", TAKES_ALL},
    {"squeeze(x, *dim)", squeeze, "Drops the dimensions of size 1: all, or those among dim.",
     "squeeze(zeros(1, 3, 1)).shape", TAKES_ALL, "squeeze(x[:1])"},
    {"unsqueeze(x, dim)", unsqueeze, "Adds a dimension of size 1.", "unsqueeze([1, 2], 0)",
     TAKES_ALL, "unsqueeze(x, 1)"},
    {"transpose(x, dim0, dim1)", transpose, "Swaps two dimensions.",
     "transpose([[1, 2], [3, 4]], 0, 1)", TAKES_ALL, "transpose(x, 0, 1)"},
    {"permute(x, *dims)", permute, "Puts the dimensions in the given order.",
     "permute(zeros(2, 3, 4), (2, 0, 1)).shape", TAKES_ALL, "permute([x, y], (2, 0, 1))"},
    {"movedim(x, source, destination)", movedim,
     "Moves one dimension, or several, and leaves the others in order.",
     "movedim(zeros(2, 3, 4), 0, -1).shape", TAKES_ALL, "movedim([x, y], 0, -1)"},
    {"adjoint(x)", adjoint, "The conjugate transpose of the last two dimensions, as x.mH is.",
     "adjoint([[1, 2j]])", TAKES_ALL},
    {"expand(x, *size)", expand, "Broadcasts to a larger shape, in which -1 keeps a size.",
     "[1, 2].expand(2, -1)", TAKES_ALL, "v.expand(m, -1)"},
    {"broadcast_to(x, size)", expand, "Broadcasts to a larger shape.",
     "broadcast_to([1, 2], (2, 2))", TAKES_ALL, "broadcast_to(v, (m, n))"},
    {"split(tensor, split_size_or_sections, dim=0)", split,
     "A tuple of pieces: of one size, but for a shorter last one, or of each size in a list.",
     "split(arange(5), [2, 3])[1]", TAKES_ALL, "split(x, 2, 1)[0]", .variant = BY_SIZE},
    {"chunk(x, chunks, dim=0)", split,
     "A tuple of at most that many pieces, of one size but for a shorter last one.",
     "chunk(arange(5), 2)[0]", TAKES_ALL, "chunk(x, 2, 1)[1]", .variant = BY_COUNT},
    {"flip(x, *dims)", flip, "Reverses the order along some dimensions, or all.",
     "flip([[1, 2], [3, 4]], 1)", TAKES_ALL},
    {"unfold(x, dimension, size, step)", unfold,
     "Sliding windows along a dimension, each laid along a new last one.",
     "arange(5).unfold(0, 3, 1)", TAKES_ALL, "x.unfold(1, 2, 1)"},
    {"diag(x, diagonal=0)", diag,
     "The matrix with a vector on its diagonal, or the diagonal of a matrix. A positive diagonal "
     "lies above the main one.",
     "diag([1, 2], 1)", TAKES_ALL, "diag(v, 1)"},
    {"diagonal(x, offset=0, dim1=0, dim2=1)", diagonal,
     "The diagonals across two dimensions, as a last dimension in their place.",
     "diagonal([[1, 2], [3, 4]])", TAKES_ALL},
    {"diag_embed(x, offset=0, dim1=-2, dim2=-1)", diag_embed,
     "A batch of matrices with the last dimension of x on their diagonals.",
     "diag_embed([[1, 2], [3, 4]])", TAKES_ALL, "diag_embed(x[:2], -1)"},
    {},
};
