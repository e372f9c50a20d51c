/* Calling a user's function under a trace, for the built-ins that differentiate it. Its arguments
 * and its result may be nests of tuples, whose tensors and numbers are their leaves. */
#pragma once

#include "engine/eval/builtin.h"
#include "engine/graph/gradient.h"

enum { MOST_TENSORS = 256 };

typedef struct Leaves {
    int count;
    Flow at[MOST_TENSORS];
} Leaves;

typedef Node *LeafFunction(const Call *call, Node *leaf, void *state);

/* The same nest, with each leaf replaced. */
Value leaves_map(const Call *call, Value value, LeafFunction *function, void *state);

/* The same nest with its leaves as tensors, which are also added to `leaves`, in order. */
Value leaves_collect(const Call *call, Value value, Leaves *leaves);

typedef struct Recording {
    Value watched; /* the arguments that argnums picks: one, or a tuple of them */
    Value result;
    Leaves inputs, outputs;
} Recording;

/* Calls f; if that succeeds, the caller ends the trace. `argnums` is an integer, a tuple of them,
 * or None for all the arguments. `keywords` may be null. */
bool recording_make(const Call *call, Recording *recording, Value f, Value argnums,
                    const Tuple *given, const Tuple *keywords);

/* Given the cotangents of some of its outputs, fills in those of its inputs. */
void recording_pull_back(const Call *call, Recording *recording, const Flow *from, int count);

/* Those cotangents, nested as the watched arguments are. */
Value recording_cotangents(const Call *call, const Recording *recording);

/* The call's first argument, which must be callable. */
Value argument_function(const Call *call);
