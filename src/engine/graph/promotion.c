#include "engine/graph/promotion.h"

#include "engine/graph/graph.h"

/* An operand of a lower standing matters only when its category is higher. */
typedef enum Standing { STANDING_BARE, STANDING_SCALAR, STANDING_TENSOR, STANDING_COUNT } Standing;

static Standing standing_of(const Node *x)
{
    return x->bare ? STANDING_BARE : x->rank ? STANDING_TENSOR : STANDING_SCALAR;
}

static Dtype counts_as(const Graph *graph, const Node *x)
{
    Dtype floating = graph->context->default_dtype;
    if (!x->bare || !dtype_is_inexact(x->dtype))
        return x->dtype;
    return node_is_complex(x) ? dtype_to_complex(floating) : floating;
}

static Dtype combine_standings(Dtype higher, Dtype lower)
{
    if (higher == DTYPE_NONE || lower == DTYPE_NONE)
        return higher == DTYPE_NONE ? lower : higher;
    if (dtype_category(lower) <= dtype_category(higher))
        return higher;
    return dtype_is_inexact(higher) ? dtype_to_complex(higher) : lower;
}

/* The common case, with nothing to weigh: the dtype of all the tensors, if no bare number is of a
 * higher category. Otherwise DTYPE_NONE. */
static Dtype uncontested(Node *const *operands, int count)
{
    Dtype dtype = DTYPE_NONE;
    Category bare = CATEGORY_BOOLEAN;
    for (int index = 0; index < count; index++) {
        const Node *x = operands[index];
        if (x->bare)
            bare = node_category(x) > bare ? node_category(x) : bare;
        else if (dtype == DTYPE_NONE)
            dtype = x->dtype;
        else if (x->dtype != dtype)
            return DTYPE_NONE;
    }
    return dtype != DTYPE_NONE && bare <= dtype_category(dtype) ? dtype : DTYPE_NONE;
}

NEVER_INLINE Dtype weigh_standings(Graph *graph, Node *const *operands, int count)
{
    Dtype met[STANDING_COUNT] = {DTYPE_NONE, DTYPE_NONE, DTYPE_NONE};
    Category highest = CATEGORY_BOOLEAN;
    for (int index = 0; index < count; index++)
        if (node_category(operands[index]) > highest)
            highest = node_category(operands[index]);
    for (int index = 0; index < count; index++) {
        Dtype dtype = counts_as(graph, operands[index]),
              *so_far = &met[standing_of(operands[index])];
        /* Exact operands cannot clash once a floating one is present. */
        if (highest >= CATEGORY_FLOATING && !dtype_is_inexact(dtype))
            continue;
        Dtype promoted = *so_far == DTYPE_NONE ? dtype : dtype_promote(*so_far, dtype);
        if (promoted == DTYPE_NONE) {
            node_fail(graph, "no integer dtype holds both %s and %s; convert one of them",
                      dtype_name(*so_far), dtype_name(dtype));
            return DTYPE_FLOAT64;
        }
        *so_far = promoted;
    }
    Dtype result = combine_standings(met[STANDING_TENSOR],
                                     combine_standings(met[STANDING_SCALAR], met[STANDING_BARE]));
    return result == DTYPE_NONE ? graph->context->default_dtype : result;
}

Dtype node_result_type(Graph *graph, Node *const *operands, int count)
{
    Dtype dtype = uncontested(operands, count);
    return dtype == DTYPE_NONE ? weigh_standings(graph, operands, count) : dtype;
}

static const char *rule_for(const Node *x, Dtype dtype, const Node *other)
{
    if (dtype_category(dtype) > node_category(x) &&
        (!other || dtype_category(dtype) > node_category(other)))
        return "the operation needs a higher category: the default dtype";
    if (!other)
        return "computed in 32 bits";
    if (node_category(other) > node_category(x))
        return "complex > floating > integral > boolean";
    if (standing_of(x) < standing_of(other))
        return x->bare ? "a bare number yields to a tensor"
                       : "a zero-dimensional tensor yields to one with dimensions";
    return "the smallest dtype that holds both operands";
}

Node *promotion_cast(Graph *graph, Node *x, Dtype dtype, const Node *other)
{
    if (x->dtype == dtype && (!x->bare || dtype != DTYPE_INT64))
        return x;
    Node *cast = node_cast(graph, x, dtype);
    if (cast != node_poison)
        cast->rule = rule_for(x, dtype, other);
    return cast;
}
