/* Functions that differentiate functions. Each gives a closure over (f, argnums). */
#include "engine/builtins/families.h"
#include "engine/builtins/gradcheck.h"
#include "engine/builtins/recording.h"

static bool record_captured(const Call *call, Recording *recording)
{
    return recording_make(call, recording, call->captured[0], call->captured[1],
                          call->arguments[0].tuple, call->arguments[1].tuple);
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

enum { GRAD, GRAD_AND_VALUE, JACOBIAN, HESSIAN };

static Value evaluate_gradient(const Call *call)
{
    const Object *mark = temporaries_mark(call->context);
    Recording recording;
    if (!record_captured(call, &recording))
        return value_none();
    Node *loss = recording.result.kind == VALUE_TENSOR ? recording.result.tensor : nullptr;
    if (!loss)
        call_fail(call, "the function must give one real number, not a tuple");
    else if (loss->rank || node_is_complex(loss))
        call_fail(call,
                  "the function must give one real number, not %s of shape %s; see vjp and jacrev",
                  dtype_name(loss->dtype), SHAPE_TEXT(loss));
    else
        recording_pull_back(call, &recording,
                            &(Flow){loss, node_full_like(call->graph, loss, number_integer(1))}, 1);
    trace_end(call->graph);
    if (call->context->failed)
        return value_none();
    Value results[] = {recording_cotangents(call, &recording), recording.result};
    bool both = call->builtin->variant == GRAD_AND_VALUE;
    return tidied(call, mark, both ? value_tuple(call->context, results, 2) : results[0]);
}

/* Pulling back runs f again, since a trace kept open would outlive the statement. The random
 * stream is put back meanwhile, so that f draws the same numbers. */
enum { CAPTURED_F, CAPTURED_PRIMALS, CAPTURED_SEED, CAPTURED_DRAWN, CAPTURED_COUNT };

static void seed_outputs(const Call *call, Leaves *outputs)
{
    Leaves given = {.count = 0};
    leaves_collect(call, call->arguments[0], &given);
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
    bool recorded = recording_make(call, &recording, captured[CAPTURED_F], value_none(),
                                   captured[CAPTURED_PRIMALS].tuple, nullptr);
    context->seed = seed;
    context->drawn = drawn;
    if (!recorded)
        return value_none();
    seed_outputs(call, &recording.outputs);
    if (!context->failed)
        recording_pull_back(call, &recording, recording.outputs.at, recording.outputs.count);
    trace_end(call->graph);
    return context->failed ? value_none()
                           : tidied(call, mark, recording_cotangents(call, &recording));
}

static Node *as_variable(const Call *call, Node *leaf, void *)
{
    return node_inexact(call->graph, node_settle(call->graph, leaf));
}

static Value vector_jacobian_product(const Call *call)
{
    static const Builtin pullback = {"pullback(cotangents)", evaluate_pullback};
    Value f = argument_function(call);
    Value primals = leaves_map(call, call->arguments[1], as_variable, nullptr);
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
        recording_pull_back(call, recording, &(Flow){output, node_cast(graph, unit, output->dtype)},
                            1);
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
        return call->context->failed ? value_none() : recording_cotangents(call, recording);
    }
    Value nest = value_tuple(call->context, nullptr, result.tuple->count);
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
        [GRAD] = {"grad(*args, **keywords)", evaluate_gradient, .variant = GRAD},
        [GRAD_AND_VALUE] = {"grad_and_value(*args, **keywords)", evaluate_gradient,
                            .variant = GRAD_AND_VALUE},
        [JACOBIAN] = {"jacrev(*args, **keywords)", evaluate_jacobian},
    };
    Value captured[] = {argument_function(call), argnums_argument(call)};
    int variant = call->builtin->variant;
    if (variant == HESSIAN) { /* the Jacobian of the Jacobian */
        variant = JACOBIAN;
        captured[0] = value_closure(call->context, &rows[JACOBIAN], captured, 2);
    }
    return value_closure(call->context, &rows[variant], captured, 2);
}

static Node *detach_leaf(const Call *call, Node *leaf, void *)
{
    return node_detach(call->graph, leaf);
}

static Value detach(const Call *call)
{
    return leaves_map(call, call->arguments[0], detach_leaf, nullptr);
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
    {"gradcheck(func, inputs, eps=1e-06, atol=1e-05, rtol=0.001)", gradcheck,
     "Checks func's gradients against finite differences, in 64 bits and along three directions. "
     "Gives True, or fails with the two slopes.",
     "gradcheck(lambda a, b: sin(a) * b, ([1.0, 2.0], 3j))"},
    {"detach(x)", detach, "The same value, which gradients treat as a constant.",
     "grad(lambda x: x * detach(x))(3.0)"},
    {},
};
