/* Calling: finding the callee, matching arguments to parameters, and entering it. */
#pragma once

#include "engine/eval/interpreter.h"

/* Those with no name, then one for each keyword. */
typedef struct Arguments {
    const Value *at;
    int positional, keyword_count;
    const Symbol *const *keywords;
} Arguments;

/* A built-in's row with its signature read, which happens when it is first called. */
typedef struct BoundRow {
    struct BoundRow *next;
    const Builtin *row;
    Signature signature;
    Tuple *defaults;
} BoundRow;

enum { MAX_ROW_PARAMETERS = 16 };

const BoundRow *row_bind(Engine *engine, const Builtin *row); /* Null on failure */
void rows_free(Engine *engine);

bool signature_init(Context *context, Arena *arena, Signature *signature, const char *name,
                    const Syntax *parameters);

/* Whether the arguments are the parameters, one for one. */
static inline bool signature_is_filled(const Signature *signature, const Arguments *arguments)
{
    return arguments->positional == signature->count && signature->positional == signature->count &&
           !arguments->keyword_count;
}

/* Gives each parameter a value, which it borrows. `defaults` may be null. */
bool signature_bind(Context *context, const Signature *signature, const Tuple *defaults,
                    const Arguments *arguments, Value *parameters);

/* Carries out DO_CALL. */
void call_at_site(Frame *frame, const Command *command);
