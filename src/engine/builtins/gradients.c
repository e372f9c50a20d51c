/* Functions that differentiate functions. Each gives a closure over (f, argnums). */
#include <math.h>

#include "engine/builtins/families.h"
#include "engine/graph/gradient.h"

enum { MOST_TENSORS = 256 };

/* The tensors in a value that may be nested tuples, in order. */
typedef struct Leaves {
    int count;
    Flow at[MOST_TENSORS];
} Leaves;

typedef Node *LeafFunction(const Call *call, Node *leaf, void *state);

/* The same nest of tuples, with each tensor or number replaced. */
static Value map_leaves(const Call *call, Value value, LeafFunction *function, void *state)
{
    if (value.kind == VALUE_NUMBER || value.kind == VALUE_TENSOR ||
        (value.kind == VALUE_TUPLE && value.tuple->is_list))
        return value_of_node(function(call, value_to_node(call->graph, value), state));
    if (value.kind != VALUE_TUPLE)
        return call_fail(call, "gradients need tensors or tuples of them, not %s",
                         value_kind_name(value));
    Value mapped = value_tuple(call->context, NULL, value.tuple->count);
    for (int64_t index = 0; !call->context->failed && index < value.tuple->count; index++)
        mapped.tuple->items[index] =
            value_retain(map_leaves(call, value.tuple->items[index], function, state));
    return mapped;
}

static Node *collect_leaf(const Call *call, Node *leaf, void *state)
{
    Leaves *leaves = state;
    if (leaves->count == MOST_TENSORS)
        return node_fail(call->graph, "a gradient takes at most %d tensors at once", MOST_TENSORS);
    leaf = node_settle(call->graph, leaf);
    leaves->at[leaves->count++] = (Flow){leaf, NULL};
    return leaf;
}

static Node *watch_leaf(const Call *call, Node *leaf, void *state)
{
    return collect_leaf(call, trace_watch(call->graph, leaf), state);
}

/* Hands out the cotangents in the order in which their nodes were collected. */
static Node *next_cotangent(const Call *call, Node *leaf, void *state)
{
    (void)call, (void)leaf;
    const Flow **next = state;
    return (*next)++->cotangent;
}

/* One call of f under a trace. */
typedef struct Recording {
    Value watched; /* the arguments that argnums picks: one, or a tuple of them */
    Value result;
    Leaves inputs, outputs;
} Recording;

/* `argnums` is an integer, a tuple of them, or None for all the arguments. */
static Value watch_arguments(const Call *call, Tuple *arguments, Value argnums, Leaves *inputs)
{
    bool single = argnums.kind == VALUE_NUMBER;
    int64_t count = single                        ? 1
                    : argnums.kind == VALUE_TUPLE ? argnums.tuple->count
                                                  : arguments->count;
    Value watched = value_tuple(call->context, NULL, count);
    for (int64_t index = 0; index < count && !call->context->failed; index++) {
        int64_t number =
            argnums.kind == VALUE_NONE
                ? index
                : (int64_t)(single ? argnums : argnums.tuple->items[index]).number.integer;
        if (number < -arguments->count || number >= arguments->count)
            return call_fail(call, "argnums asks for argument %lld, but there are %lld",
                             (long long)number, (long long)arguments->count);
        Value *argument = &arguments->items[number < 0 ? number + arguments->count : number];
        watched.tuple->items[index] = value_retain(map_leaves(call, *argument, watch_leaf, inputs));
        value_release(*argument);
        *argument = value_retain(watched.tuple->items[index]);
    }
    return single && !call->context->failed ? watched.tuple->items[0] : watched;
}

/* Calls f; if that succeeds, the caller ends the trace. */
static bool record(const Call *call, Recording *recording, Value f, Value argnums,
                   const Tuple *given, const Tuple *keywords)
{
    Value arguments = value_tuple(call->context, given->items, given->count);
    if (call->context->failed || !trace_begin(call->graph))
        return false;
    recording->inputs.count = recording->outputs.count = 0;
    recording->watched = watch_arguments(call, arguments.tuple, argnums, &recording->inputs);
    if (!call->context->failed) {
        const Value *items = arguments.tuple->items;
        Value result =
            keywords ? call_value_with_keywords(call->engine, f, items, (int)given->count, keywords)
                     : call_value(call->engine, f, items, (int)given->count);
        recording->result = map_leaves(call, result, collect_leaf, &recording->outputs);
    }
    if (call->context->failed)
        trace_end(call->graph);
    return !call->context->failed;
}

static bool record_captured(const Call *call, Recording *recording)
{
    return record(call, recording, call->captured[0], call->captured[1], call->arguments[0].tuple,
                  call->arguments[1].tuple);
}

/* The cotangents of the watched arguments, arranged as those are. */
static Value cotangents_of(const Call *call, const Recording *recording)
{
    const Flow *next = recording->inputs.at;
    return map_leaves(call, recording->watched, next_cotangent, &next);
}

static void pull_back(const Call *call, Recording *recording, const Flow *from, int count)
{
    trace_pull_back(call->graph, from, count, recording->inputs.at, recording->inputs.count);
}

/* Drops the temporaries made since `mark`, but for the result. A backward sweep leaves many, which
 * would otherwise keep every intermediate in memory if it is computed within this statement. */
static Value tidied(const Call *call, const Object *mark, Value result)
{
    value_retain(result);
    temporaries_drop(call->context, mark);
    if (result.kind >= VALUE_TENSOR)
        object_release_later(call->context, result.object);
    return result;
}

enum { GRADIENT_ALONE, WITH_VALUE };

static Value evaluate_gradient(const Call *call)
{
    const Object *mark = temporaries_mark(call->context);
    Recording recording;
    if (!record_captured(call, &recording))
        return value_none();
    Node *loss = recording.result.kind == VALUE_TENSOR ? recording.result.tensor : NULL;
    if (!loss)
        call_fail(call, "the function must give one real number, not a tuple");
    else if (loss->rank || node_is_complex(loss))
        call_fail(call,
                  "the function must give one real number, not %s of shape %s; see vjp and jacrev",
                  dtype_name(loss->dtype), SHAPE_TEXT(loss));
    else
        pull_back(call, &recording,
                  &(Flow){loss, node_full_like(call->graph, loss, number_integer(1))}, 1);
    trace_end(call->graph);
    if (call->context->failed)
        return value_none();
    Value results[] = {cotangents_of(call, &recording), recording.result};
    bool both = call->builtin->variant == WITH_VALUE;
    return tidied(call, mark, both ? value_tuple(call->context, results, 2) : results[0]);
}

/* Pulling back runs f again, since a trace kept open would outlive the statement. The random
 * stream is put back meanwhile, so that f draws the same numbers. */
enum { CAPTURED_F, CAPTURED_PRIMALS, CAPTURED_SEED, CAPTURED_DRAWN, CAPTURED_COUNT };

static void seed_outputs(const Call *call, Leaves *outputs)
{
    Leaves given = {.count = 0};
    map_leaves(call, call->arguments[0], collect_leaf, &given);
    if (given.count != outputs->count)
        call_fail(call, "needs %d cotangents, one for each result, not %d", outputs->count,
                  given.count);
    for (int index = 0; index < given.count && !call->context->failed; index++) {
        const Node *output = outputs->at[index].node;
        Node *cotangent = given.at[index].node;
        if (!node_same_shape(cotangent, output) ||
            node_is_complex(cotangent) > node_is_complex(output))
            call_fail(call, "a result of %s %s cannot have a cotangent of %s %s",
                      dtype_name(output->dtype), SHAPE_TEXT(output), dtype_name(cotangent->dtype),
                      SHAPE_TEXT(cotangent));
        outputs->at[index].cotangent = node_cast(call->graph, cotangent, output->dtype);
    }
}

static Value evaluate_pullback(const Call *call)
{
    Context *context = call->context;
    const Object *mark = temporaries_mark(context);
    const Value *captured = call->captured;
    uint64_t seed = context->seed, drawn = context->drawn;
    context->seed = (uint64_t)captured[CAPTURED_SEED].number.integer;
    context->drawn = (uint64_t)captured[CAPTURED_DRAWN].number.integer;
    Recording recording;
    bool recorded = record(call, &recording, captured[CAPTURED_F], value_none(),
                           captured[CAPTURED_PRIMALS].tuple, NULL);
    context->seed = seed;
    context->drawn = drawn;
    if (!recorded)
        return value_none();
    seed_outputs(call, &recording.outputs);
    if (!context->failed)
        pull_back(call, &recording, recording.outputs.at, recording.outputs.count);
    trace_end(call->graph);
    return context->failed ? value_none() : tidied(call, mark, cotangents_of(call, &recording));
}

static Value callable_argument(const Call *call)
{
    if (!value_is_callable(call->arguments[0]))
        return call_fail(call, "func must be a function, not %s",
                         value_kind_name(call->arguments[0]));
    return call->arguments[0];
}

static Node *as_variable(const Call *call, Node *leaf, void *state)
{
    (void)state;
    return node_inexact(call->graph, node_settle(call->graph, leaf));
}

static Value vector_jacobian_product(const Call *call)
{
    static const Builtin pullback = {"pullback(cotangents)", evaluate_pullback};
    Value f = callable_argument(call),
          primals = map_leaves(call, call->arguments[1], as_variable, NULL);
    uint64_t drawn = call->context->drawn;
    if (call->context->failed)
        return value_none();
    Value result = call_value(call->engine, f, primals.tuple->items, (int)primals.tuple->count);
    Value captured[CAPTURED_COUNT] = {f, primals, value_number(number_integer(call->context->seed)),
                                      value_number(number_integer(drawn))};
    Value pair[] = {result, value_closure(call->context, &pullback, captured, CAPTURED_COUNT)};
    return value_tuple(call->context, pair, 2);
}

/* One pull back for each element of `output`; leaves its Jacobians as the inputs' cotangents. */
static void pull_back_rows(const Call *call, Recording *recording, Node *output)
{
    Graph *graph = call->graph;
    Flow *inputs = recording->inputs.at;
    int count = recording->inputs.count;
    Node *positions = node_positions_like(graph, output);
    Node *jacobians[MOST_TENSORS];
    for (int index = 0; index < count; index++) {
        const Node *input = inputs[index].node;
        Dims shape = node_dims(output);
        for (int dim = 0; dim < input->rank; dim++)
            dims_append(call->context, &shape, input->shape[dim]);
        jacobians[index] = node_zeros(graph, input->dtype, input->device, &shape);
    }
    for (int64_t row = 0; row < output->count && !graph_failed(graph); row++) {
        Node *unit = node_equal(graph, positions, node_integer(graph, row));
        pull_back(call, recording, &(Flow){output, node_cast(graph, unit, output->dtype)}, 1);
        for (int index = 0; index < count; index++) {
            Node *cotangent = inputs[index].cotangent;
            Dims rows = dims_of(2, (int64_t[]){output->count, cotangent->count});
            Node *place =
                node_select(graph, node_positions(graph, cotangent->device, &rows), 0, row);
            jacobians[index] =
                node_put(graph, jacobians[index], place, node_flatten(graph, cotangent), false);
        }
    }
    for (int index = 0; index < count; index++)
        inputs[index].cotangent = jacobians[index];
}

static Value jacobians_of(const Call *call, Recording *recording, Value result)
{
    if (result.kind == VALUE_TENSOR) {
        if (node_is_complex(result.tensor))
            return call_fail(
                call, "the function must give real values; return view_as_real() of its result");
        pull_back_rows(call, recording, result.tensor);
        return call->context->failed ? value_none() : cotangents_of(call, recording);
    }
    Value nest = value_tuple(call->context, NULL, result.tuple->count);
    for (int64_t index = 0; !call->context->failed && index < result.tuple->count; index++)
        nest.tuple->items[index] =
            value_retain(jacobians_of(call, recording, result.tuple->items[index]));
    return nest;
}

static Value evaluate_jacobian(const Call *call)
{
    const Object *mark = temporaries_mark(call->context);
    Recording recording;
    if (!record_captured(call, &recording))
        return value_none();
    Value jacobians = jacobians_of(call, &recording, recording.result);
    trace_end(call->graph);
    return tidied(call, mark, jacobians);
}

enum { GRAD, GRAD_AND_VALUE, JACOBIAN, HESSIAN };

static Value argnums_argument(const Call *call)
{
    Dims numbers = argument_integers(call, 1);
    if (call->arguments[1].kind != VALUE_TUPLE)
        return value_integer(numbers.count ? numbers.at[0] : 0);
    return value_shape(call->context, numbers.count, numbers.at);
}

static Value transform(const Call *call)
{
    static const Builtin rows[] = {
        [GRAD] = {"grad(*args, **keywords)", evaluate_gradient, .variant = GRADIENT_ALONE},
        [GRAD_AND_VALUE] = {"grad_and_value(*args, **keywords)", evaluate_gradient,
                            .variant = WITH_VALUE},
        [JACOBIAN] = {"jacrev(*args, **keywords)", evaluate_jacobian},
    };
    Value captured[] = {callable_argument(call), argnums_argument(call)};
    int variant = call->builtin->variant;
    if (variant == HESSIAN)
        captured[0] = value_closure(call->context, &rows[variant = JACOBIAN], captured, 2);
    return value_closure(call->context, &rows[variant], captured, 2);
}

static Node *detach_leaf(const Call *call, Node *leaf, void *state)
{
    (void)state;
    return node_detach(call->graph, leaf);
}

static Value detach(const Call *call)
{
    return map_leaves(call, call->arguments[0], detach_leaf, NULL);
}

/* gradcheck() compares the two sides of <u, J v> for fixed, irregular u and v: by a pull back, and
 * by a central difference along v. */
static Node *irregular_like(Graph *graph, const Node *like, double pace)
{
    Node *index = node_add(graph, node_positions_like(graph, like), node_integer(graph, 1));
    Node *phase =
        node_scale(graph, node_cast(graph, node_mul(graph, index, index), DTYPE_FLOAT64), pace);
    return node_cast(graph, node_unary(graph, node_is_complex(like) ? OP_CIS : OP_COS, phase),
                     like->dtype);
}

static double real_inner_product(Graph *graph, Node *left, Node *right)
{
    Node *products = node_real(graph, node_mul(graph, node_conj(graph, left), right));
    return number_real(node_reduce_now(graph, REDUCE_SUM, products));
}

typedef struct Nudge {
    int which, seen;
    double step, pace;
} Nudge;

static Node *nudge_leaf(const Call *call, Node *leaf, void *state)
{
    Nudge *nudge = state;
    if (nudge->seen++ != nudge->which)
        return leaf;
    Node *direction = irregular_like(call->graph, leaf, nudge->pace);
    return node_add(call->graph, leaf, node_scale(call->graph, direction, nudge->step));
}

static double nudged_projection(const Call *call, const Recording *recording, Nudge nudge)
{
    Value moved = map_leaves(call, recording->watched, nudge_leaf, &nudge);
    Leaves outputs = {.count = 0};
    if (!call->context->failed)
        map_leaves(call,
                   call_value(call->engine, call->arguments[0], moved.tuple->items,
                              (int)moved.tuple->count),
                   collect_leaf, &outputs);
    double total = 0;
    for (int index = 0; index < outputs.count && index < recording->outputs.count; index++)
        total += real_inner_product(call->graph, recording->outputs.at[index].cotangent,
                                    outputs.at[index].node);
    return total;
}

static Node *as_double(const Call *call, Node *leaf, void *state)
{
    (void)state;
    return node_double(call->graph, leaf);
}

static void check_along(const Call *call, Value arguments, double pace)
{
    double step = argument_real(call, 2), atol = argument_real(call, 3),
           rtol = argument_real(call, 4);
    Recording recording;
    if (!record(call, &recording, callable_argument(call), value_none(), arguments.tuple, NULL))
        return;
    for (int index = 0; index < recording.outputs.count; index++) {
        Node *output = node_inexact(call->graph, recording.outputs.at[index].node);
        recording.outputs.at[index] =
            (Flow){output, irregular_like(call->graph, output, pace + 1 + index)};
    }
    pull_back(call, &recording, recording.outputs.at, recording.outputs.count);
    trace_end(call->graph);
    for (int index = 0; index < recording.inputs.count && !call->context->failed; index++) {
        const Flow *input = &recording.inputs.at[index];
        double analytic = real_inner_product(call->graph, input->cotangent,
                                             irregular_like(call->graph, input->node, pace));
        double numeric = (nudged_projection(call, &recording, (Nudge){index, 0, step, pace}) -
                          nudged_projection(call, &recording, (Nudge){index, 0, -step, pace})) /
                         (2 * step);
        if (!(fabs(analytic - numeric) <= atol + rtol * fabs(numeric)))
            call_fail(call,
                      "along a direction of tensor %d the gradient gives %.8g, but finite "
                      "differences give %.8g",
                      index, analytic, numeric);
    }
}

static Value check_gradient(const Call *call)
{
    Value given = call->arguments[1];
    if (given.kind != VALUE_TUPLE || given.tuple->is_list)
        given = value_tuple(call->context, &given, 1);
    Value arguments = map_leaves(call, given, as_double, NULL);
    for (int round = 0; round < 3 && !call->context->failed; round++)
        check_along(call, arguments, 0.7 + 0.37 * round);
    return value_boolean(true);
}

const Builtin gradient_builtins[] = {
    {"grad(func, argnums=0)", transform,
     "The function that gives the gradient of func, which must return one real number. For a "
     "complex "
     "argument that is dL/d(re) + 1j * dL/d(im), the direction of steepest ascent.",
     "grad(lambda z: abs(z)**2)(3+4j)", .variant = GRAD},
    {"grad_and_value(func, argnums=0)", transform,
     "Like grad, but the function gives (gradients, value).",
     "grad_and_value(lambda x: sum(x^2))([1.0, 2.0])", .variant = GRAD_AND_VALUE},
    {"vjp(func, *primals)", vector_jacobian_product,
     "Gives func's result, and a function that takes a cotangent of it to those of the arguments.",
     "y, back = vjp(exp, [0.0, 1.0]); back([1.0, 1.0])[0]"},
    {"jacrev(func, argnums=0)", transform,
     "The function that gives the Jacobian of a real func: the result's dims, then the argument's.",
     "jacrev(lambda x: x * sum(x))([1.0, 2.0])", .variant = JACOBIAN},
    {"hessian(func, argnums=0)", transform,
     "The function that gives the second derivatives of func.", "hessian(prod)([2.0, 3.0, 5.0])",
     .variant = HESSIAN},
    {"gradcheck(func, inputs, eps=1e-06, atol=1e-05, rtol=0.001)", check_gradient,
     "Checks func's gradients against finite differences, in 64 bits and along three directions. "
     "Gives True, or fails with the two slopes.",
     "gradcheck(lambda a, b: sin(a) * b, ([1.0, 2.0], 3j))"},
    {"detach(x)", detach, "The same value, which gradients treat as a constant.",
     "grad(lambda x: x * detach(x))(3.0)"},
    {0},
};
