#include "engine/eval/call.h"

#include <math.h>

#include "engine/core/memory.h"
#include "engine/core/number_text.h"
#include "engine/eval/frame.h"
#include "engine/eval/operators.h"
#include "engine/graph/bare.h"

static inline bool enter(Engine *engine)
{
    if (engine->call_depth == MAX_CALLS)
        return context_fail(&engine->context, "recursion too deep: the limit is %d nested calls",
                            MAX_CALLS);
    return !context_interrupted(&engine->context) && ++engine->call_depth;
}

NEVER_INLINE bool bind_by_signature(Frame *frame, const Function *function,
                                    const Arguments *arguments)
{
    const Signature *signature = &function->code->signature;
    Value *parameters = frame->locals + FIRST_PARAMETER;
    bool bound =
        signature_bind(&frame->engine->context, signature, function->values, arguments, parameters);
    for (int index = 0; index < signature->count; index++)
        if (bound)
            retain_at(&parameters[index]);
        else
            parameters[index].kind = VALUE_ABSENT;
    return bound;
}

ALWAYS_INLINE bool bind_parameters(Frame *frame, const Function *function,
                                   const Arguments *arguments, bool is_filled)
{
    if (!is_filled)
        return bind_by_signature(frame, function, arguments);
    for (int index = 0; index < arguments->positional; index++) {
        retain_at(&arguments->at[index]);
        copy_value(&frame->locals[FIRST_PARAMETER + index], &arguments->at[index]);
    }
    return true;
}

/* `result` may be where the arguments are. */
ALWAYS_INLINE void call_function(Engine *engine, const Function *function,
                                 const Arguments *arguments, bool is_filled, Value *result)
{
    Context *context = &engine->context;
    Place place = context->place;
    Frame frame;
    if (!frame_open(&frame, engine, function->code, function->outer))
        return;
    if (bind_parameters(&frame, function, arguments, is_filled) && enter(engine)) {
        if (!frame_run(&frame, result) && function->code->signature.name)
            trail_add(engine, place, function->code->signature.name);
        engine->call_depth--;
    }
    bool returned = !context->failed;
    frame_close(&frame);
    if (returned && result->kind >= VALUE_TENSOR)
        object_release_later(context, result->object);
    context->place = place;
}

NEVER_INLINE void call_row(Engine *engine, const BoundRow *bound, const Arguments *arguments,
                           const Value *captured, bool is_method, Value *result)
{
    Value parameters[MAX_ROW_PARAMETERS];
    if (!bound)
        return;
    bool is_filled = signature_is_filled(&bound->signature, arguments);
    if (!is_filled && !signature_bind(&engine->context, &bound->signature, bound->defaults,
                                      arguments, parameters))
        return;
    Call call = {engine,
                 &engine->graph,
                 &engine->context,
                 bound->row,
                 is_filled ? arguments->at : parameters,
                 is_method,
                 captured};
    Value value = bound->row->function(&call);
    if (engine->context.failed)
        return;
    if (value.kind == VALUE_TUPLE && *bound->row->fields)
        value.tuple->fields = bound->row->fields;
    if (value.kind == VALUE_TUPLE)
        value = value_unlisted(&engine->graph, value);
    copy_value(result, &value);
}

/* sin(x) and max(a, b) of bare numbers have nothing to bind and build no node. */
static inline bool try_bare(Context *context, const Builtin *row, const Arguments *arguments,
                            Value *result)
{
    const Value *at = arguments->at;
    bool is_unary = arguments->positional == 1 && row->function == call_unary && !row->unary;
    bool is_binary =
        arguments->positional == 2 && row->on_two_numbers && at[1].kind == VALUE_NUMBER;
    if (!(is_unary || is_binary) || at[0].kind != VALUE_NUMBER)
        return false;
    Number x, y;
    copy_number_whole(&x, &at[0].number);
    if (is_binary)
        copy_number_whole(&y, &at[1].number);
    Number number = is_binary ? bare_binary(context, row->on_two_numbers, x, y)
                              : bare_unary(context, row->variant, x);
    set_number(result, &number);
    return true;
}

/* Nor has max(s, x) anything to bind, as a tensor in second place cannot be a dim. */
static inline bool try_pair(Graph *graph, const Builtin *row, const Arguments *arguments,
                            Value *result)
{
    const Value *at = arguments->at;
    if (!row->on_two_numbers || arguments->positional != 2 || at[1].kind != VALUE_TENSOR ||
        (at[0].kind != VALUE_TENSOR && at[0].kind != VALUE_NUMBER))
        return false;
    Node *left = at[0].kind == VALUE_TENSOR ? at[0].tensor : node_bare(graph, at[0].number);
    result->tensor = node_binary(graph, row->on_two_numbers, left, at[1].tensor);
    result->kind = VALUE_TENSOR;
    return true;
}

static void call_closure(Engine *engine, const Function *function, const Arguments *arguments,
                         Value *result)
{
    if (!enter(engine))
        return;
    call_row(engine, row_bind(engine, function->row), arguments, function->values->items, false,
             result);
    engine->call_depth--;
}

/* float(x) and int(x) of one number, at full width. */
static Value convert_bare(Graph *graph, Dtype dtype, Number number)
{
    if (number.category == CATEGORY_COMPLEX)
        number =
            graph_read_number(graph, value_to_tensor(graph, value_number(number), DTYPE_FLOAT64));
    if (dtype_is_inexact(dtype))
        return value_number(number_float(number_real(number)));
    if (number_is_exact(number))
        return value_number(number_integer(number.integer));
    return isnan(number.real) ? value_integer(0)
                              : value_number(bare_unary(graph->context, OP_TRUNC, number));
}

NEVER_INLINE Value convert(Engine *engine, Dtype dtype, const Arguments *arguments, bool gives_bare)
{
    Graph *graph = &engine->graph;
    const Value *x = arguments->at;
    Number number;
    if (arguments->positional != 1 || arguments->keyword_count)
        context_fail(graph->context, "%s: takes one argument, the value to convert",
                     dtype_name(dtype));
    else if (!gives_bare || (x->kind != VALUE_STRING && !value_read_number(graph, x, &number)))
        return value_of_node(value_to_tensor(graph, *x, dtype));
    else if (x->kind != VALUE_STRING ||
             number_parse(x->string->text, x->string->text + x->string->length, &number))
        return convert_bare(graph, dtype, number);
    else
        context_fail(graph->context, "\"%.100s\" is not a number", x->string->text);
    return value_none();
}

NEVER_INLINE Value call_any(Engine *engine, const Value *callee, const Arguments *arguments)
{
    Value result = value_none();
    if (engine->context.failed)
        return result;
    if (callee->kind == VALUE_BUILTIN)
        call_row(engine, row_bind(engine, callee->builtin), arguments, nullptr, false, &result);
    else if (callee->kind == VALUE_DTYPE)
        result = convert(engine, callee->dtype, arguments, false);
    else if (callee->kind != VALUE_FUNCTION)
        context_fail(&engine->context, "cannot call %s", value_kind_name(*callee));
    else if (callee->function->code)
        call_function(engine, callee->function, arguments,
                      signature_is_filled(&callee->function->code->signature, arguments), &result);
    else
        call_closure(engine, callee->function, arguments, &result);
    return engine->context.failed ? value_none() : result;
}

Value call_value(Engine *engine, Value callee, const Value *arguments, int count)
{
    return call_any(engine, &callee, &(Arguments){arguments, count});
}

/* The values, with room for more. Null on failure. */
static Tuple *concatenate(Context *context, const Value *values, int64_t count, int64_t more)
{
    if (count + more > INT32_MAX)
        context_fail(context, "too many arguments");
    Value all = value_tuple(context, nullptr, count + more);
    if (context->failed)
        return nullptr;
    for (int64_t index = 0; index < count; index++)
        all.tuple->items[index] = value_retain(values[index]);
    return all.tuple;
}

Value call_value_with_keywords(Engine *engine, Value callee, const Value *arguments, int count,
                               const Tuple *keywords)
{
    Context *context = &engine->context;
    if (!keywords || !keywords->count)
        return call_value(engine, callee, arguments, count);
    Tuple *all = concatenate(context, arguments, count, keywords->count);
    Value *values = all ? all->items : nullptr;
    const Symbol **names = memory_allocate(context, keywords->count, sizeof *names);
    for (int index = 0; values && names && index < keywords->count; index++) {
        const Value *pair = keywords->items[index].tuple->items;
        names[index] =
            symbol_intern(context, &engine->symbols, pair[0].string->text, pair[0].string->length);
        values[count + index] = value_retain(pair[1]);
    }
    Value result = call_any(engine, &callee, &(Arguments){values, count, keywords->count, names});
    free(names);
    return result;
}

/* A call skips the variables that are not callable. */
NEVER_INLINE const Value *search_for_callee(Frame *frame, const CallSite *site)
{
    const Value *skipped = nullptr;
    for (int index = 0; index <= site->candidate_count; index++) {
        const Candidate *candidate = &site->candidates[index];
        const Value *value = index == site->candidate_count
                                 ? &site->global->value
                                 : frame_local(frame, candidate->levels, candidate->slot);
        if (value_is_callable(*value))
            return value;
        if (!skipped && value->kind != VALUE_ABSENT)
            skipped = value;
    }
    const Value *predefined = global_predefined(frame->engine, site->global);
    if (value_is_callable(*predefined))
        return predefined;
    if (skipped || predefined->kind != VALUE_ABSENT)
        context_fail(&frame->engine->context, "cannot call '%s': it is %s",
                     site->global->symbol->name, value_kind_name(skipped ? *skipped : *predefined));
    else
        fail_unknown_name(frame, site->global->symbol->name, true);
    return nullptr;
}

static inline const Value *find_callee(Frame *frame, const Command *command)
{
    const Global *global = command->site->global;
    if (!global) {
        const Value *callee = left_of(frame, command);
        return frame->engine->context.failed ? nullptr : callee;
    }
    if (!command->site->candidate_count && global->value.kind == VALUE_FUNCTION)
        return &global->value;
    if (!command->site->candidate_count && global->value.kind == VALUE_ABSENT &&
        value_is_callable(global->predefined))
        return &global->predefined;
    return search_for_callee(frame, command->site);
}

/* The first value holds all the arguments that have no name. */
static bool spread(Graph *graph, const Value *values, bool unlists, Arguments *arguments)
{
    const Tuple *positional = values[0].tuple;
    Tuple *all =
        concatenate(graph->context, positional->items, positional->count, arguments->keyword_count);
    if (!all)
        return false;
    for (int index = 0; index < arguments->keyword_count; index++)
        all->items[positional->count + index] = value_retain(values[1 + index]);
    if (unlists)
        tuple_unlist(graph, all);
    arguments->at = all->items;
    arguments->positional = (int)positional->count;
    return !graph_failed(graph);
}

/* Makes the arguments what this callee expects, which the compiler could not know. */
NEVER_INLINE bool adapt(Engine *engine, const CallSite *site, const Value *callee,
                        Arguments *arguments, Value *values)
{
    Context *context = &engine->context;
    const Builtin *row = callee->kind == VALUE_BUILTIN ? callee->builtin : nullptr;
    if (site->is_picked && row && row->indices_from)
        return context_fail(context,
                            "%.*s gives the values alone, where PyTorch gives (values, indices): "
                            "for the indices use %s, and to take one element, assign the result "
                            "to a variable first",
                            row_name_length(row), row->signature, row->indices_from);
    if (site->is_deferred && !(row && row->deferred))
        values[0] = call_value(engine, values[0], nullptr, 0);
    if (site->is_spread)
        return spread(&engine->graph, values, callee->kind == VALUE_FUNCTION, arguments);
    int count = arguments->positional + arguments->keyword_count;
    for (int index = 0; callee->kind == VALUE_FUNCTION && index < count; index++)
        values[index] = value_unlisted(&engine->graph, values[index]);
    return !context->failed;
}

NEVER_INLINE void call_fully(Frame *frame, const Command *command, const Value *callee)
{
    Engine *engine = frame->engine;
    CallSite *site = command->site;
    Value *values = slot_value(frame, command->right);
    Value *result = slot_value(frame, command->target);
    Arguments arguments = {values, site->positional, site->keyword_count, site->keywords};
    elements_box(&engine->graph, values, site->positional + site->keyword_count);
    if (callee->kind == VALUE_BUILTIN && site->is_plain &&
        (try_bare(&engine->context, callee->builtin, &arguments, result) ||
         try_pair(&engine->graph, callee->builtin, &arguments, result)))
        return;
    if ((site->is_spread || site->is_picked || site->is_deferred ||
         (site->has_lists && callee->kind == VALUE_FUNCTION)) &&
        !adapt(engine, site, callee, &arguments, values))
        return;

    if (callee->kind == VALUE_BUILTIN) {
        if (!site->last_row || site->last_row->row != callee->builtin)
            site->last_row = row_bind(engine, callee->builtin);
        call_row(engine, site->last_row, &arguments, nullptr, site->is_method, result);
    } else if (callee->kind == VALUE_DTYPE) {
        bool is_shadowed = site->gives_bare && callee != &site->global->predefined;
        *result = convert(engine, callee->dtype, &arguments, site->gives_bare && !is_shadowed);
    } else {
        *result = call_any(engine, callee, &arguments);
    }
}

/* Parameters are variables, and so take elements as they are. */
NEVER_INLINE void call_plainly(Frame *frame, const Command *command, const Function *function)
{
    Arguments arguments = {slot_value(frame, command->right), command->site->positional};
    call_function(frame->engine, function, &arguments, true, slot_value(frame, command->target));
}

void call_at_site(Frame *frame, const Command *command)
{
    const CallSite *site = command->site;
    frame->engine->context.place = command->place;
    const Value *callee = find_callee(frame, command);
    if (!callee)
        return;
    if (callee->kind == VALUE_FUNCTION && site->is_plain && callee->function->code &&
        signature_is_filled(&callee->function->code->signature,
                            &(Arguments){.positional = site->positional}))
        call_plainly(frame, command, callee->function);
    else
        call_fully(frame, command, callee);
}
