/* Functions as values, and the one way in which reference counts can form a cycle.
 *
 * Tuples and functions never change once made, except the tuple in which a running function keeps
 * the locals that its closures see. A closure stored there, as an inner function that calls itself
 * is, points back at it. Such a tuple becomes a suspect when its function returns, and suspects are
 * examined by trial deletion: what only they refer to, directly or not, is garbage. */
#include "engine/core/memory.h"
#include "engine/eval/interpreter.h"

enum { MARK_NONE, MARK_SEEN, MARK_LIVE };

static void destroy_function(Object *object)
{
    Function *function = (Function *)object;
    if (function->outer)
        object_release(&function->outer->object);
    if (function->values)
        object_release(&function->values->object);
    if (function->code)
        object_release(&function->code->script->object);
    pool_give(function, sizeof *function);
}

static Value make_function(Context *context, const Code *code, const Builtin *row, Tuple *outer,
                           Tuple *values)
{
    Function *function = context->failed ? nullptr : pool_take(context, sizeof *function);
    if (!function)
        return value_none();
    *function = (Function){.code = code, .row = row, .outer = outer, .values = values};
    object_init(context, &function->object, destroy_function);
    if (function->outer)
        object_retain(&function->outer->object);
    if (function->values)
        object_retain(&function->values->object);
    if (function->code)
        object_retain(&function->code->script->object);
    return (Value){VALUE_FUNCTION, .function = function};
}

Value function_new(Frame *frame, const Code *code, const Value *defaults)
{
    return make_function(&frame->engine->context, code, nullptr, frame->shared,
                         defaults->kind == VALUE_TUPLE ? defaults->tuple : nullptr);
}

Value value_closure(Context *context, const Builtin *row, const Value *captured, int count)
{
    Value values = value_tuple(context, captured, count);
    return make_function(context, nullptr, row, nullptr, values.tuple);
}

static bool is_container(const Value *value)
{
    return value->kind == VALUE_TUPLE || value->kind == VALUE_ZIP || value->kind == VALUE_FUNCTION;
}

static void clear_locals(Tuple *locals)
{
    for (int64_t index = 0; index < locals->count; index++) {
        Value value = locals->items[index];
        locals->items[index].kind = VALUE_ABSENT;
        value_release(value);
    }
}

Tuple *shared_locals_new(Context *context, const Code *code, Tuple *outer)
{
    Value locals = value_tuple(context, nullptr, code->local_count);
    if (context->failed)
        return nullptr;
    if (outer) {
        locals.tuple->items[0].kind = VALUE_TUPLE;
        locals.tuple->items[0].tuple = outer;
        object_retain(&outer->object);
    }
    object_retain(locals.object);
    return locals.tuple;
}

void shared_locals_close(Engine *engine, const Code *code, Tuple *locals)
{
    bool may_loop = false;
    for (int index = FIRST_PARAMETER; index < code->local_count; index++) {
        Value *local = &locals->items[index];
        if (!code->locals[index].is_captured) {
            value_release(*local);
            local->kind = VALUE_ABSENT;
        }
        may_loop |= is_container(local);
    }
    if (may_loop && locals->object.references > 1) {
        if (memory_reserve(&engine->context, &engine->suspects, &engine->suspect_capacity,
                           engine->suspect_count + 1, sizeof(Tuple *))) {
            engine->suspects[engine->suspect_count++] = locals;
            if (engine->suspect_count > engine->suspect_limit)
                cycles_collect(engine);
            return;
        }
        clear_locals(locals); /* the call has failed, so none of its closures gets out */
    }
    object_release(&locals->object);
}

/* Tuples and functions, as one kind of thing. */
typedef struct Container {
    Object *object;
    bool is_function;
} Container;

static uint8_t *mark_of(Container container)
{
    return container.is_function ? &((Function *)container.object)->mark
                                 : &((Tuple *)container.object)->mark;
}

static int64_t child_count(Container container)
{
    return container.is_function ? 2 : ((Tuple *)container.object)->count;
}

/* Its object is null if that child is no container. */
static Container child_of(Container container, int64_t index)
{
    if (container.is_function) {
        const Function *function = (Function *)container.object;
        return (Container){(Object *)(index ? function->values : function->outer)};
    }
    const Value *item = &((Tuple *)container.object)->items[index];
    return (Container){is_container(item) ? item->object : nullptr, item->kind == VALUE_FUNCTION};
}

typedef struct Search {
    Context *context;
    Container *found;
    size_t count, capacity;
    size_t live_work; /* the children of those that stay */
} Search;

static void discover(Search *search, Container container)
{
    if (container.object && *mark_of(container) == MARK_NONE &&
        memory_reserve(search->context, &search->found, &search->capacity, search->count + 1,
                       sizeof container)) {
        *mark_of(container) = MARK_SEEN;
        search->found[search->count++] = container;
    }
}

/* Takes away, or gives back, the references from the suspects' list and from what was found. */
static void count_inner_references(const Engine *engine, const Search *search, int change)
{
    for (size_t index = 0; index < engine->suspect_count; index++)
        engine->suspects[index]->object.references += change;
    for (size_t index = 0; index < search->count; index++)
        for (int64_t child = 0; child < child_count(search->found[index]); child++) {
            Object *object = child_of(search->found[index], child).object;
            if (object)
                object->references += change;
        }
}

/* `stack` has room for all that were found. */
static void mark_live(Search *search, Container *stack)
{
    size_t height = 0;
    for (size_t index = 0; index < search->count; index++)
        if (search->found[index].object->references > 0)
            *mark_of(stack[height++] = search->found[index]) = MARK_LIVE;
    while (height) {
        Container live = stack[--height];
        search->live_work += child_count(live);
        for (int64_t index = 0; index < child_count(live); index++) {
            Container child = child_of(live, index);
            if (child.object && *mark_of(child) != MARK_LIVE)
                *mark_of(stack[height++] = child) = MARK_LIVE;
        }
    }
}

/* Moves the live suspects to the front, and says how many they are. */
static size_t sort_suspects(Engine *engine, Search *search)
{
    Container *stack = memory_allocate(search->context, search->count, sizeof *stack);
    if (search->context->failed) {
        free(stack);
        return engine->suspect_count;
    }
    count_inner_references(engine, search, -1);
    mark_live(search, stack);
    count_inner_references(engine, search, +1);
    free(stack);
    size_t live = 0;
    for (size_t index = 0; index < engine->suspect_count; index++) {
        Tuple *suspect = engine->suspects[index];
        if (suspect->mark == MARK_LIVE) {
            engine->suspects[index] = engine->suspects[live];
            engine->suspects[live++] = suspect;
        }
    }
    return live;
}

static void release_suspects(Engine *engine, size_t kept)
{
    while (engine->suspect_count > kept) {
        Tuple *suspect = engine->suspects[--engine->suspect_count];
        clear_locals(suspect);
        object_release(&suspect->object);
    }
}

void cycles_collect(Engine *engine)
{
    /* A search that runs out of memory is only put off, so it fails a context of its own. */
    Context own = {};
    Search search = {&own};
    for (size_t index = 0; index < engine->suspect_count; index++)
        discover(&search, (Container){&engine->suspects[index]->object});
    for (size_t index = 0; index < search.count; index++)
        for (int64_t child = 0; child < child_count(search.found[index]); child++)
            discover(&search, child_of(search.found[index], child));
    size_t live = sort_suspects(engine, &search);
    for (size_t index = 0; index < search.count; index++)
        *mark_of(search.found[index]) = MARK_NONE;
    free(search.found);
    release_suspects(engine, live);

    /* Waiting in proportion to the work that found nothing keeps the total linear. */
    engine->suspect_limit = live + search.live_work / 16;
}

void cycles_break_all(Engine *engine)
{
    release_suspects(engine, 0);
    free(engine->suspects);
}
