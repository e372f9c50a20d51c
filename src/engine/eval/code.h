/* Compiled code: commands for a register machine.
 *
 * Walking the syntax tree would be shorter, but would spend C stack on every level of nesting in
 * every call under way, and the limits allow a million such levels. Here only a call does.
 *
 * A command reads constants and variables where they lie. Variables own their values;
 * registers, which hold what an expression has so far, borrow them. That is safe because nothing
 * in an expression can assign to a variable that it reads, and temporaries are dropped only between
 * statements. A value that must outlive a statement is held in a local variable with no name. */
#pragma once

#include "engine/eval/builtin.h"
#include "engine/lang/syntax.h"

typedef struct Script Script;

/* An address, or an offset in one of a frame's two arrays, with an Area in its low bits. */
typedef uintptr_t Slot;

typedef enum Area { AREA_FIXED, AREA_LOCALS, AREA_REGISTERS, AREA_MASK } Area;

typedef enum Opcode {
    /* target = left operation right. These have a short cut for bare numbers. */
    DO_ADD,
    DO_SUBTRACT,
    DO_MULTIPLY,
    DO_DIVIDE,
    DO_FLOOR_DIVIDE,
    DO_REMAINDER,
    DO_POWER,
    DO_AND,
    DO_OR,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,
    DO_EQUAL,
    DO_NOT_EQUAL,
    DO_LESS,
    DO_LESS_EQUAL,
    DO_GREATER,
    DO_GREATER_EQUAL,
    DO_BINARY, /* any other */

    DO_MOVE,      /* target = left */
    DO_OUTER,     /* target = local `left` of the function `count` levels out */
    DO_UNARY,     /* target = operation left */
    DO_PROPERTY,  /* target = left.name */
    DO_INDEX,     /* target = left[path], whose values are from `right` on */
    DO_TUPLE,     /* target = a tuple or list of the `count` registers from target on */
    DO_TENSOR,    /* target = the list in left, as a tensor */
    DO_FORMAT,    /* target = the `count` fields, as one string */
    DO_FUNCTION,  /* target = a closure over `code`, with the defaults in left */
    DO_COLLECTED, /* target = the list that DO_COLLECT has made */
    DO_CALL,      /* target = left(the registers from `right` on) */

    /* These go `count` commands on. */
    DO_JUMP,
    DO_JUMP_IF,
    DO_JUMP_UNLESS,
    DO_JUMP_IF_BOUND,
    DO_LOOP_NEXT,  /* target = the next item of the sequence held in left; jumps past the last */
    DO_LOOP_AGAIN, /* ends a round */

    DO_LOOP_BEGIN, /* holds the sequence `left`, if any, in target, and its place in the next local
                    */
    DO_LOOP_END,
    DO_HOLD,       /* target, a local with no name, = left */
    DO_UNPACK,     /* the `count` locals from target on = the items of left */
    DO_COLLECT,    /* adds left to the list in the local `target`, whose length is in the next */
    DO_COMPUTE,    /* computes the `count` locals from target on */
    DO_STORE,      /* target = left */
    DO_STORE_PART, /* target[path] = left; or operation=, whose opcode is then in `count` */
    DO_KEEP,       /* target, a local with no name, = the variable `left`, to put back on failure */
    DO_COMMIT,     /* lets go of the `count` locals from target on that DO_KEEP has filled */
    DO_DELETE,
    DO_SHOW,
    DO_DISCARD,
    DO_FAIL, /* an assertion, with the message in left */
    DO_IMPORT,
    DO_RETURN,
} Opcode;

enum {
    FLAG_IN_PLACE = 1 << 0, /* of an operator: a tensor on its left keeps its dtype and shape */
    FLAG_AT_ONCE = 1 << 1,  /* of a store: it computes the tensor, if no gradient needs it lazy */
    FLAG_HELD = 1 << 2,     /* `left` is a local with no name, to be let go */
    FLAG_LAST = 1 << 3,     /* of DO_SHOW: the script's last statement */
    FLAG_LIST = 1 << 4,     /* of DO_TUPLE */
};

/* A global variable. Slots point at `value`. */
typedef struct Global {
    Value value;
    Value predefined; /* what the name means while it is not bound */
    bool is_looked_up;
    bool is_read_by_function;
    const Symbol *symbol;
    Value (*provide)(void *state);
    void *state;
} Global;

typedef struct Signature {
    const char *name; /* Null for a comprehension, which the user does not think of as a call */
    int count;
    int positional;     /* how many, from the first, an argument with no name can fill */
    int star, keywords; /* the * and ** parameters, or -1 */
    bool is_builtin;
    const Symbol **names;
} Signature;

/* A variable that a called name may stand for; `levels` out, or in this function. */
typedef struct Candidate {
    int levels;
    Slot slot;
} Candidate;

typedef struct CallSite {
    Global *global; /* Null unless it is called by name; tried after the candidates */
    const Candidate *candidates;
    int candidate_count;
    int positional, keyword_count;
    const Symbol **keywords;
    bool is_method;
    bool is_spread;   /* the first register holds all the arguments with no name, as a tuple */
    bool has_lists;   /* some arguments are lists, not yet tensors */
    bool is_deferred; /* the first argument was compiled as a function */
    bool is_picked;   /* the result is unpacked, or indexed with [0] or [1] */
    bool is_plain;    /* none of those four, and no keywords */
    bool gives_bare;  /* float(x) or int(x) */
    const struct BoundRow *last_row;
} CallSite;

typedef enum Step {
    STEP_VALUE, /* takes one value */
    STEP_SLICE, /* takes three */
    STEP_ELLIPSIS,
    STEP_REAL,
    STEP_IMAG,
    STEP_NEXT, /* the end of one pair of brackets */
} Step;

/* One or more subscripts. Their values are in consecutive registers; but a lone one, as any other
 * operand, is read where it lies. */
typedef struct Path {
    const Symbol *name; /* of the variable that is assigned to */
    uint32_t name_at;
    const struct Loop *loop; /* the outermost around the assignment */
    int count, value_count;  /* of the steps, and of their values */
    uint8_t steps[];
} Path;

/* A piece of an f-string: literal text, or what stands in braces. */
typedef struct Field {
    Slot value, spec; /* the spec is a string or None */
    uint32_t value_at;
    Place place;
} Field;

typedef struct LoopVariable {
    Slot slot;
    const Global *global; /* Null for a local */
    bool is_carried;      /* a round may read what an earlier one assigned */
} LoopVariable;

/* The variables that a loop assigns to. */
typedef struct Loop {
    int count;
    LoopVariable *variables;
} Loop;

typedef struct Command {
    uint8_t opcode, operation, flags;
    int32_t count;
    Slot target, left, right;
    union {
        const Symbol *name;
        const struct Code *code;
        const Path *path;
        const Loop *loop;
        const Field *fields;
        const bool *spreads; /* of DO_TUPLE: which registers had a *; null if none */
        CallSite *site;
    };
    Place place;
    uint32_t left_at, right_at; /* where the operands were written, in case one is not bound */
} Command;

typedef struct Local {
    const Symbol *name; /* or null */
    bool is_captured;
} Local;

/* Local 0 leads to the locals of the enclosing function; the parameters come next. */
enum { FIRST_PARAMETER = 1 };

/* A function, or the top level of a script. */
typedef struct Code {
    Script *script;
    Signature signature;
    const Command *commands;
    const Local *locals;
    int local_count, register_count;
    bool shares_locals; /* it is a function that makes closures, so its locals live in a tuple */
} Code;

struct Script {
    Object object; /* its functions retain it */
    Context *context;
    SourceText *source;
    Arena arena;
    const Code *code;
    Value *constants; /* those that hold an object */
    size_t constant_count, constant_capacity;
};

/* Takes over the source. With `unfinished`, see engine_compile(). */
Script *script_compile(Engine *engine, SourceText *source, bool is_import, bool *unfinished);

/* Compiles and runs a file, named relative to the script that asks for it. */
bool script_import(Engine *engine, const Script *from, const char *name);
