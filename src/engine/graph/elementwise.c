/* The type and shape rules of the scalar ops. */
#include <math.h>
#include <sys/random.h>

#include "engine/graph/bare.h"
#include "engine/graph/element.h"
#include "engine/graph/graph.h"
#include "engine/graph/promotion.h"

NEVER_INLINE Node *broadcast_widely(Graph *graph, NodeKind kind, Dtype dtype, Node *const *inputs,
                                    int count)
{
    Dims shape;
    dims_set(&shape, inputs[0]->rank, inputs[0]->shape);
    for (int index = 1; index < count; index++) {
        if (shape_broadcast(&shape, inputs[index]->rank, inputs[index]->shape))
            continue;
        Dims before = node_dims(inputs[0]);
        if (index == 2)
            shape_broadcast(&before, inputs[1]->rank, inputs[1]->shape);
        return node_fail(graph, "cannot broadcast shapes %s and %s",
                         shape_text(before.count, before.at).text, SHAPE_TEXT(inputs[index]));
    }
    return node_new(graph, kind, dtype, shape.count, shape.at, inputs, count, 0);
}

/* Of up to three inputs. */
static inline Node *broadcast_node(Graph *graph, NodeKind kind, Dtype dtype, Node *const *inputs,
                                   int count)
{
    const Node *largest = inputs[0];
    for (int index = 1; index < count; index++) {
        const Node *input = inputs[index];
        if (!largest->rank)
            largest = input;
        else if (input->rank && !node_same_shape(input, largest))
            return broadcast_widely(graph, kind, dtype, inputs, count);
    }
    return node_new_like(graph, kind, dtype, largest, inputs, count);
}

static Node *apply(Graph *graph, ScalarOp op, Dtype dtype, Node *const *inputs, int count)
{
    Node *node = inputs[0]->rank || inputs[count - 1]->rank
                     ? nullptr
                     : node_fold(graph, op, dtype, inputs, count);
    if (node)
        return node;
    node = broadcast_node(graph, NODE_APPLY, dtype, inputs, count);
    if (node != node_poison) {
        node->op = op;
        node->may_fail |= op_can_fault(op, dtype) && node_can_fault(node);
    }
    return node;
}

static Node *refuse(Graph *graph, ScalarOp op, Dtype dtype)
{
    const char *name = scalar_ops[op].name;
    if (op == OP_LT || op == OP_LE || op == OP_MAXIMUM || op == OP_MINIMUM)
        return node_fail(graph, "%s values have no order; compare abs() or real() of them",
                         dtype_name(dtype));
    if (op >= OP_AND && op <= OP_SHIFT_RIGHT)
        return node_fail(graph, "bitwise operations are not defined for %s", dtype_name(dtype));
    if (dtype == DTYPE_BOOL && (op == OP_SUB || op == OP_NEG))
        return node_fail(graph, "- is not defined for bool; use %s",
                         op == OP_SUB ? "logical_xor" : "~");
    return node_fail(graph, "%s is not defined for %s", name, dtype_name(dtype));
}

static bool only_inexact(ScalarOp op)
{
    return !(scalar_ops[op].lanes & LANES_BI);
}

static bool is_defined(ScalarOp op, Dtype dtype)
{
    bool splits_into_parts =
        op == OP_ADD || op == OP_SUB || op == OP_NEG || op == OP_ABS || op == OP_EQ || op == OP_NE;
    return (dtype_is_complex(dtype) && splits_into_parts) || scalar_op_has_lane(op, lane_of(dtype));
}

/* complex() and polar() do not guess at a width: see the manual. DTYPE_NONE after an error. */
static Dtype dtype_of_parts(Graph *graph, const char *name, Node *first, Node *second)
{
    bool first_counts = !first->bare && dtype_is_inexact(first->dtype);
    bool second_counts = !second->bare && dtype_is_inexact(second->dtype);
    Dtype dtype = first_counts    ? first->dtype
                  : second_counts ? second->dtype
                                  : graph->context->default_dtype;
    if (!node_is_complex(first) && !node_is_complex(second) && dtype != DTYPE_BFLOAT16 &&
        (!second_counts || second->dtype == dtype))
        return dtype;
    node_fail(graph, "%s needs float16, float32 or float64 operands of one dtype, not %s and %s",
              name, dtype_name(first->dtype), dtype_name(second->dtype));
    return DTYPE_NONE;
}

static Node *join_parts(Graph *graph, NodeKind kind, const char *name, Node *first, Node *second)
{
    Dtype dtype = dtype_of_parts(graph, name, first, second);
    if (dtype == DTYPE_NONE)
        return node_poison;
    Node *inputs[] = {promotion_cast(graph, first, dtype, second),
                      promotion_cast(graph, second, dtype, first)};
    if (kind == NODE_APPLY)
        return apply(graph, OP_POLAR, dtype_to_complex(dtype), inputs, 2);
    return broadcast_node(graph, kind, dtype_to_complex(dtype), inputs, 2);
}

Node *node_complex(Graph *graph, Node *real, Node *imag)
{
    if (real->bare && imag->bare && !node_is_complex(real) && !node_is_complex(imag))
        return node_bare(graph,
                         number_complex(number_real(real->number), number_real(imag->number)));
    return join_parts(graph, NODE_COMPLEX, "complex", real, imag);
}

static bool leaves_unchanged(ScalarOp op, Dtype dtype)
{
    if (op >= OP_FLOOR && op <= OP_TRUNC)
        return !dtype_is_inexact(dtype);
    return (op == OP_ABS && !dtype_table[dtype].is_signed) ||
           (op == OP_SIGN && dtype == DTYPE_BOOL);
}

Node *node_unary(Graph *graph, ScalarOp op, Node *x)
{
    if (op == OP_CIS && node_is_complex(x)) {
        Node *turned =
            node_complex(graph, node_neg(graph, node_imag(graph, x)), node_real(graph, x));
        return node_unary(graph, OP_EXP, turned);
    }
    if (x->bare)
        return node_bare(graph, bare_unary(graph->context, op, x->number));
    if (leaves_unchanged(op, x->dtype))
        return x;
    if (only_inexact(op))
        x = node_inexact(graph, x);
    if (!is_defined(op, x->dtype))
        return refuse(graph, op, x->dtype);
    Dtype dtype = op == OP_CIS   ? dtype_to_complex(x->dtype)
                  : op == OP_ABS ? dtype_to_real(x->dtype)
                                 : x->dtype;
    return apply(graph, op, dtype, &x, 1);
}

static Node *small_power(Graph *graph, Node *x, int exponent)
{
    if (exponent == 1)
        return x;
    Node *square = node_mul(graph, x, x);
    return exponent == 2 ? square : node_mul(graph, square, exponent == 3 ? x : square);
}

/* The common powers by the few operations that are as accurate as pow; null for the others. */
static Node *simple_power(Graph *graph, Node *base, double exponent, Dtype dtype)
{
    bool whole = exponent == trunc(exponent) && exponent >= -2 && exponent <= 4 && exponent != 0;
    if (!whole && fabs(exponent) != 0.5)
        return nullptr;
    Node *x = node_widen(graph, promotion_cast(graph, base, dtype, nullptr));
    if (!whole)
        return node_narrow(graph, node_unary(graph, exponent > 0 ? OP_SQRT : OP_RSQRT, x), dtype);
    if (exponent < 0)
        x = node_reciprocal(graph, x);
    return node_narrow(graph, small_power(graph, x, (int)fabs(exponent)), dtype);
}

/* An integer beyond a dtype's range lies on one side of all of its values. */
static Node *compare_beyond_range(Graph *graph, ScalarOp op, Node *left, Node *right)
{
    Number inside = number_integer(0);
    Number outcome = bare_binary(graph->context, op, left->bare ? left->number : inside,
                                 right->bare ? right->number : inside);
    return node_constant(graph, outcome, DTYPE_BOOL, left->bare ? right : left);
}

/* No dtype holds both uint64 and a signed integer, but a negative one is less than any uint64. */
static Node *compare_mixed_signs(Graph *graph, ScalarOp op, Node *left, Node *right)
{
    bool left_is_signed = right->dtype == DTYPE_UINT64;
    Node *inputs[] = {node_cast(graph, left, DTYPE_UINT64), node_cast(graph, right, DTYPE_UINT64)};
    Node *as_unsigned = apply(graph, op, DTYPE_BOOL, inputs, 2);
    Node *is_negative =
        node_binary(graph, OP_LT, left_is_signed ? left : right, node_integer(graph, 0));
    if (op == OP_NE || (op != OP_EQ && left_is_signed))
        return node_binary(graph, OP_OR, as_unsigned, is_negative);
    return node_binary(graph, OP_AND, as_unsigned, node_unary(graph, OP_NOT, is_negative));
}

static Node *compare(Graph *graph, ScalarOp op, Node *left, Node *right, Dtype dtype)
{
    if ((left->bare && !number_fits(dtype, left->number)) ||
        (right->bare && !number_fits(dtype, right->number)))
        return compare_beyond_range(graph, op, left, right);
    /* Nor may a zero-dimensional integer wrap into the narrower dtype of the other side. */
    if (!dtype_is_inexact(dtype) && !left->bare && !right->bare)
        dtype = dtype_promote(left->dtype, right->dtype);
    if (dtype == DTYPE_NONE)
        return compare_mixed_signs(graph, op, left, right);
    if (!is_defined(op, dtype))
        return refuse(graph, op, dtype);
    Node *inputs[] = {promotion_cast(graph, left, dtype, right),
                      promotion_cast(graph, right, dtype, left)};
    return apply(graph, op, DTYPE_BOOL, inputs, 2);
}

static Node *on_booleans(Graph *graph, ScalarOp op, Node *left, Node *right)
{
    switch (op) {
    case OP_ADD:
    case OP_MAXIMUM: return node_binary(graph, OP_OR, left, right);
    case OP_MUL:
    case OP_MINIMUM: return node_binary(graph, OP_AND, left, right);
    case OP_POW: return node_binary(graph, OP_LE, right, left);
    default: return refuse(graph, op, DTYPE_BOOL);
    }
}

static Node *arithmetic_operand(Graph *graph, ScalarOp op, Node *x, Dtype dtype, bool scales,
                                const Node *other)
{
    /* A real factor stays real, so that it scales each part and never meets 0 * inf. */
    if (scales && !node_is_complex(x))
        dtype = dtype_to_real(dtype);
    /* A scalar is not rounded to 16 bits first: 1e-8 or 1e5 may well scale a half into range. */
    if (op <= OP_POW && dtype_is_inexact(dtype) && x->rank == 0 && x->dtype != dtype)
        dtype = dtype_widened(dtype);
    return dtype == x->dtype && !x->bare ? x : promotion_cast(graph, x, dtype, other);
}

bool node_can_fault(const Node *node)
{
    if (!op_can_fault(node->op, node->dtype))
        return false;
    const Node *right = node->inputs[1];
    return right->kind != NODE_CONSTANT || number_real(right->number) <= 0;
}

static bool is_magnitude(const Node *x)
{
    return x->kind == NODE_APPLY && !x->value && x->op == OP_ABS && node_is_complex(x->inputs[0]);
}

/* The operand of + - * or / on an inexact `dtype`, if that needs no promotion; otherwise null. */
static inline Node *ready_operand(Graph *graph, Node *x, Dtype dtype, bool scales)
{
    Dtype wanted =
        scales && dtype == DTYPE_COMPLEX128 && !node_is_complex(x) ? DTYPE_FLOAT64 : dtype;
    if (x->dtype == wanted)
        return x;
    bool is_whole = x->bare && x->dtype == DTYPE_INT64 && wanted == DTYPE_FLOAT64;
    return is_whole && !graph->explaining ? node_float(graph, number_real(x->number)) : nullptr;
}

Node *node_binary(Graph *graph, ScalarOp op, Node *left, Node *right)
{
    /* Most of a loop over small tensors is this, and has nothing to promote. */
    Dtype plain = left->bare ? right->dtype : left->dtype;
    if (op <= OP_DIV && dtype_is_inexact(plain) && left != right && !(left->bare && right->bare)) {
        Node *ready[] = {ready_operand(graph, left, plain, op == OP_MUL),
                         ready_operand(graph, right, plain, op >= OP_MUL)};
        if (ready[0] && ready[1])
            return apply(graph, op, plain, ready, 2);
    }

    if (op == OP_POLAR &&
        (node_is_complex(left) || node_is_complex(right) || !left->bare || !right->bare))
        return join_parts(graph, NODE_APPLY, "polar", left, right);
    if (left->bare && right->bare)
        return node_bare(graph, bare_binary(graph->context, op, left->number, right->number));

    Node *inputs[] = {left, right};
    Dtype dtype = node_result_type(graph, inputs, 2);
    if (scalar_ops[op].form == FORM_COMPARE)
        return compare(graph, op, left, right, dtype);
    if (only_inexact(op))
        dtype = context_inexact(graph->context, dtype);
    if (!is_defined(op, dtype))
        return dtype == DTYPE_BOOL ? on_booleans(graph, op, left, right) : refuse(graph, op, dtype);

    if (op == OP_MUL && left == right && is_magnitude(left))
        return node_abs2(graph, left->inputs[0]);
    if (op == OP_POW && right->bare && !node_is_complex(right)) {
        double exponent = number_real(right->number);
        if (exponent < 0 && !dtype_is_inexact(dtype))
            return node_fail(graph, "%s", fault_message(FAULT_NEGATIVE_POWER));
        Node *power = simple_power(graph, left, exponent, dtype);
        if (power)
            return power;
    }

    inputs[0] = arithmetic_operand(graph, op, left, dtype, op == OP_MUL, right);
    inputs[1] = arithmetic_operand(graph, op, right, dtype, op == OP_MUL || op == OP_DIV, left);
    return apply(graph, op, dtype, inputs, 2);
}

Node *node_where(Graph *graph, Node *condition, Node *if_true, Node *if_false)
{
    if (condition->dtype != DTYPE_BOOL)
        return node_fail(graph, "the condition of where must be bool, not %s",
                         dtype_name(condition->dtype));
    if (condition->bare && if_true->bare && if_false->bare) {
        Node *chosen = number_truth(condition->number) ? if_true : if_false;
        Dtype both = dtype_promote(if_true->dtype, if_false->dtype);
        return both == chosen->dtype ? chosen : node_bare(graph, number_cast(both, chosen->number));
    }
    Dtype dtype = node_result_type(graph, (Node *[]){if_true, if_false}, 2);
    Node *inputs[] = {condition, promotion_cast(graph, if_true, dtype, if_false),
                      promotion_cast(graph, if_false, dtype, if_true)};
    return apply(graph, OP_WHERE, dtype, inputs, 3);
}

Node *node_random(Graph *graph, ScalarOp op, Dtype dtype, Device device, const Dims *shape)
{
    Context *context = graph->context;
    if (!context->seeded && getrandom(&context->seed, sizeof context->seed, 0) < 0)
        return node_fail(graph, "the system gave no random seed; call manual_seed()");
    context->seeded = true;

    Node *indices = node_positions(graph, device, shape);
    if (indices == node_poison)
        return indices;
    indices->value->offset = (int64_t)context->drawn;
    /* Kernels are quickest on runs of indices that begin at a round number. */
    context->drawn += ((uint64_t)indices->count + 15) / 16 * 16;
    Node *key = node_integer(graph, (int64_t)context->seed);
    return apply(graph, op, dtype, (Node *[]){indices, key}, 2);
}
