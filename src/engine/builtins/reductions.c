/* Sums, means and extremes along dimensions. */
#include "engine/builtins/families.h"
#include "engine/graph/gather.h"
#include "engine/graph/gradient.h"

/* Most rows begin (x, dim, keepdim). */
typedef struct Along {
    Node *x;
    DimSet dims;
    bool keep;
} Along;

static Along read_along(const Call *call, int keep_index)
{
    Node *x = argument_tensor(call, 0);
    DimSet dims = argument_dims(call, 1, x->rank) & dims_all(x->rank);
    return (Along){x, dims, keep_index && argument_flag(call, keep_index)};
}

/* PyTorch takes dim=() for all of them, except in any and all. */
static Along read_along_some(const Call *call, int keep_index)
{
    Along along = read_along(call, keep_index);
    along.dims = along.dims ? along.dims : dims_all(along.x->rank);
    return along;
}

static Node *without_nan(Graph *graph, Node *x)
{
    return dtype_is_inexact(x->dtype)
               ? node_where(graph, node_is_nan(graph, x), node_zeros_like(graph, x), x)
               : x;
}

enum { SKIPS_NAN = REDUCTION_COUNT };

/* The variant is REDUCE_SUM, REDUCE_PROD or, for a sum, SKIPS_NAN. */
static Value accumulate(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along_some(call, 2);
    int variant = call->builtin->variant;
    Dtype dtype = argument_dtype(call, 3, DTYPE_NONE);
    Node *x = variant == SKIPS_NAN ? without_nan(graph, along.x) : along.x;
    if (dtype != DTYPE_NONE)
        x = node_cast(graph, x, dtype);
    Node *total =
        node_reduce(graph, variant == SKIPS_NAN ? REDUCE_SUM : variant, x, along.dims, along.keep);
    return value_of_node(dtype == DTYPE_NONE ? total : node_cast(graph, total, dtype));
}

static Value mean(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along_some(call, 2);
    Dtype dtype = argument_dtype(call, 3, context_inexact(call->context, along.x->dtype));
    if (!dtype_is_inexact(dtype))
        return call_fail(call, "needs a floating or complex dtype, not %s", dtype_name(dtype));
    Node *x = node_cast(graph, along.x, dtype);
    if (call->builtin->variant != SKIPS_NAN)
        return value_of_node(node_mean(graph, x, along.dims, along.keep));
    Node *total =
        node_sum(graph, node_double(graph, without_nan(graph, x)), along.dims, along.keep);
    Node *count =
        node_sum(graph, node_unary(graph, OP_NOT, node_is_nan(graph, x)), along.dims, along.keep);
    return value_of_node(node_cast(graph, node_div(graph, total, count), dtype));
}

/* The variant is the reduction. */
static Value extreme(const Call *call)
{
    Along along = read_along_some(call, 2);
    return value_of_node(
        node_reduce(call->graph, call->builtin->variant, along.x, along.dims, along.keep));
}

/* Along one given dim, the whole gradient goes to the first extreme; otherwise ties share it. */
static Value extreme_of_one(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along_some(call, 2);
    if (!node_is_traced(graph, along.x) || !argument_given(call, 1) ||
        __builtin_popcountll(along.dims) != 1)
        return extreme(call);
    Reduction finding = call->builtin->variant == REDUCE_MAX ? REDUCE_ARGMAX : REDUCE_ARGMIN;
    Node *where = node_reduce(graph, finding, along.x, along.dims, true);
    Node *values = node_gather(graph, along.x, __builtin_ctzll(along.dims), where);
    return value_of_node(along.keep ? values : node_squeeze(graph, values, along.dims));
}

static bool is_bare_integer(Value value)
{
    return value.kind == VALUE_NUMBER && value.number.category == CATEGORY_INTEGRAL;
}

/* max and min: a reduction of one tensor, or the elementwise extreme of several. */
static Value extreme_of_several(const Call *call)
{
    const Value *given = call->arguments;
    const Tuple *others = given[1].tuple;
    bool is_max = call->builtin->variant == REDUCE_MAX;
    Value reducing[] = {given[0], given[2], given[3]};
    Call reduction = *call;
    reduction.arguments = reducing;
    if (others->count == 0)
        return extreme_of_one(&reduction);

    Value second = others->items[0];
    bool may_be_dim =
        is_bare_integer(second) || (second.kind == VALUE_TUPLE && !second.tuple->is_list);
    if (given[0].kind != VALUE_NUMBER && may_be_dim) {
        if (!call->is_method)
            return call_fail(call,
                             "a number after a tensor could mean two things: write %s(x, dim=...) "
                             "to reduce along a dimension, or %s(x, ...) to compare each element",
                             is_max ? "max" : "min", is_max ? "maximum" : "minimum");
        if (others->count > 2 || argument_given(call, 2))
            return call_fail(call, "takes one dim and one keepdim");
        reducing[1] = second;
        reducing[2] = others->count == 2 ? others->items[1] : given[3];
        return extreme_of_one(&reduction);
    }
    if (argument_given(call, 2) || argument_flag(call, 3))
        return call_fail(call, "dim and keepdim go with one tensor, not several");
    Node *result = argument_operand(call, 0);
    for (int64_t index = 0; index < others->count; index++)
        result = node_binary(call->graph, is_max ? OP_MAXIMUM : OP_MINIMUM, result,
                             value_to_node(call->graph, others->items[index]));
    return value_of_node(result);
}

/* any is the maximum of truth values, and all their minimum. */
static Value quantifier(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along(call, 2);
    Node *truth = node_truth(graph, along.x);
    Node *result = node_reduce(graph, call->builtin->variant, truth, along.dims, along.keep);
    return value_of_node(
        node_cast(graph, result, along.x->dtype == DTYPE_UINT8 ? DTYPE_UINT8 : DTYPE_BOOL));
}

static Value count_nonzero(const Call *call)
{
    Along along = read_along_some(call, 0);
    return value_of_node(
        node_sum(call->graph, node_truth(call->graph, along.x), along.dims, false));
}

static Value logsumexp(const Call *call)
{
    Graph *graph = call->graph;
    Along along = read_along_some(call, 2);
    Dtype dtype = context_inexact(call->context, along.x->dtype);
    Node *x = node_cast(graph, along.x, dtype_widened(dtype)), *shift = node_integer(graph, 0);
    if (x->count > 0) {
        Node *peak = node_reduce(graph, REDUCE_MAX, node_real(graph, node_detach(graph, x)),
                                 along.dims, true);
        shift = node_where(graph, node_is_finite(graph, peak), peak, shift);
    }
    Node *terms = node_unary(graph, OP_EXP, node_sub(graph, x, shift));
    Node *logarithm = node_unary(graph, OP_LOG, node_sum(graph, terms, along.dims, true));
    Node *result = node_cast(graph, node_add(graph, logarithm, shift), dtype);
    return value_of_node(along.keep ? result : node_squeeze(graph, result, along.dims));
}

const Builtin reduction_builtins[] = {
    {"sum(x, dim=None, keepdim=False, *, dtype=None)", accumulate,
     "The sum along one dimension, several or all. Booleans and integers add up in 64 bits.",
     "sum([[1, 2], [3, 4]], dim=0)", TAKES_ALL, .variant = REDUCE_SUM},
    {"prod(x, dim=None, keepdim=False, *, dtype=None)", accumulate, "The product.",
     "prod([1, 2, 3j])", TAKES_ALL, "prod(x[:, :3], 1)", .variant = REDUCE_PROD},
    {"mean(x, dim=None, keepdim=False, *, dtype=None)", mean, "The average.", "mean([1, 2])",
     TAKES_ALL},
    {"max(x, *others, dim=None, keepdim=False)", extreme_of_several,
     "The greatest element, of all or along dim; or the greatest of several arguments. Gives the "
     "values alone, and nan if there is one.",
     "max([[1, 5], [3, 2]], dim=1); max(3, 5, 4)", TAKES_REAL, "max(x, dim=1)",
     .variant = REDUCE_MAX, .on_two_numbers = OP_MAXIMUM, .indices_from = "argmax"},
    {"min(x, *others, dim=None, keepdim=False)", extreme_of_several,
     "The least element, of all or along dim; or the least of several arguments. Gives the values "
     "alone, and nan if there is one.",
     "min([[1, 5], [3, 2]], dim=1); min(3, 5, 4)", TAKES_REAL, "min(x, dim=0)",
     .variant = REDUCE_MIN, .on_two_numbers = OP_MINIMUM, .indices_from = "argmin"},
    {"amax(x, dim=None, keepdim=False)", extreme, "The greatest element along dimensions.",
     "amax([[1, 5], [3, 2]], 0)", TAKES_REAL, .variant = REDUCE_MAX},
    {"amin(x, dim=None, keepdim=False)", extreme, "The least element along dimensions.",
     "amin([[1, 5], [3, 2]], 0)", TAKES_REAL, .variant = REDUCE_MIN},
    {"argmax(x, dim=None, keepdim=False)", extreme,
     "The index of the first greatest element along dim, or in row-major order.",
     "argmax([1, 5, 5])", TAKES_REAL, .variant = REDUCE_ARGMAX},
    {"argmin(x, dim=None, keepdim=False)", extreme,
     "The index of the first least element along dim, or in row-major order.",
     "argmin([[4, 2], [1, 3]], dim=1)", TAKES_REAL, .variant = REDUCE_ARGMIN},
    {"any(x, dim=None, keepdim=False)", quantifier, "Whether some element is not zero.",
     "any([1, 2] > 1)", TAKES_ALL, .variant = REDUCE_MAX},
    {"all(x, dim=None, keepdim=False)", quantifier, "Whether no element is zero.",
     "all([1, 2] > 1)", TAKES_ALL, .variant = REDUCE_MIN},
    {"count_nonzero(x, dim=None)", count_nonzero, "How many elements are not zero.",
     "count_nonzero([0, 2, 1j])", TAKES_ALL},
    {"nansum(x, dim=None, keepdim=False, *, dtype=None)", accumulate,
     "The sum of the elements that are not nan.", "nansum([1, nan, 2])", TAKES_ALL,
     .variant = SKIPS_NAN},
    {"nanmean(x, dim=None, keepdim=False, *, dtype=None)", mean,
     "The average of the elements that are not nan.", "nanmean([1, nan, 2])", TAKES_ALL,
     .variant = SKIPS_NAN},
    {"logsumexp(x, dim=None, keepdim=False)", logsumexp, "log(sum(exp(x))), without overflow.",
     "logsumexp([1000, 1000])", TAKES_ALL, "logsumexp(x, 1)"},
    {},
};
