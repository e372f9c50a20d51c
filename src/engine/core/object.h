/* Reference counts for nodes, tuples, strings and closures, without the bookkeeping.
 *
 * A new object is a temporary: the context holds its one reference until the interpreter, at the
 * end of a statement, drops all temporaries made since a mark. Code that only builds and returns
 * objects therefore never retains or releases. Only what stores an object (a variable, a tuple, a
 * node's inputs) does. */
#pragma once

#include "engine/core/context.h"

typedef struct Object Object;

struct Object {
    int references;
    bool temporary;
    Object *next;                  /* in the temporaries, or among the dying */
    void (*destroy)(Object *self); /* releases what it holds and frees it */
};

static inline void object_init(Context *context, Object *object, void (*destroy)(Object *))
{
    *object = (Object){1, true, context->temporaries, destroy};
    context->temporaries = object;
}

static inline void object_retain(Object *object)
{
    object->references++;
}

/* Destroys without recursion, however long the chain that hangs on the object. */
void object_destroy(Object *object);

static inline void object_release(Object *object)
{
    if (--object->references == 0)
        object_destroy(object);
}

/* Hands one of the caller's references to the temporaries: how a value outlives its frame. */
static inline void object_release_later(Context *context, Object *object)
{
    if (object->temporary) {
        object->references--;
        return;
    }
    object->temporary = true;
    object->next = context->temporaries;
    context->temporaries = object;
}

static inline Object *temporaries_mark(const Context *context)
{
    return context->temporaries;
}

static inline void temporaries_drop(Context *context, const Object *mark)
{
    while (context->temporaries != mark) {
        Object *object = context->temporaries;
        context->temporaries = object->next;
        object->temporary = false;
        object_release(object);
    }
}
