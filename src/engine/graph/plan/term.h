/* A fused region with its sizes, strides and numbers left out: a list of terms, inputs first.
 *
 * A program is made from the terms alone and is looked up by them, so the second turn of a loop
 * finds the first one's program, and the cache cannot confuse two regions. */
#pragma once

#include "engine/graph/node.h"

/* Even a tree of three-way selections of this size has fewer leaves than MAX_OPERANDS. */
enum { MAX_TERMS = 80 };

/* A term's kind is its node's, with NODE_TENSOR for whatever is computed already, or one of
 * these. A paired term is an op or a conjugate on interleaved parts. */
enum { TERM_POSITION = NODE_OUTPUT + 1, TERM_PAIRED, TERM_PAIRED_CONJ };

typedef struct Term {
    uint8_t kind;
    uint8_t op; /* a ScalarOp or a Reduction */
    uint8_t dtype;
    bool uniform; /* a leaf with one element */
    bool stored;
    uint8_t in[3]; /* earlier terms */
} Term;

/* Operands are numbered in the order of the terms: first tensors, positions and the sources of
 * takes, then the stored terms. Constants are numbered likewise, a complex one twice. */
Program *program_lower(Context *context, const Term *terms, int count);

/* If the terms can work on the interleaved parts of their complex tensors, gives those that do. */
bool terms_as_interleaved(const Term *terms, int count, Term *real);

void program_free(Program *program);
void program_print(const Program *program, const Constant *constants, FILE *output);
const char *reduction_name(Reduction reduction);

enum { CACHE_SETS = 256, CACHE_WAYS = 4 };

typedef struct ProgramCache {
    struct CachedProgram *sets[CACHE_SETS][CACHE_WAYS]; /* most recently added first */
} ProgramCache;

/* The program stays valid until the next lookup. Null on failure. */
Program *program_cache_find(Context *context, ProgramCache *cache, const Term *terms, int count);
void program_cache_clear(ProgramCache *cache);
