/* What the parts of the compiler share. It makes one pass over the syntax tree, and settles once
 * what each name refers to. After an error it runs on, emitting nothing. */
#pragma once

#include "engine/eval/code.h"

/* A variable, while the code that can see it is compiled. */
typedef struct Binding {
    struct Binding *shadowed, *previous; /* of the same name; of the same function */
    struct Compiler *owner;              /* Null for a global */
    Symbol *symbol;
    int index; /* among the locals */

    int written_depth, written_block; /* the block that last assigned to it */
    size_t last_read;                 /* as a count of the uses before it */
    const Loop *listed_in;
    int listed_at;
} Binding;

/* One read or assignment inside a loop. */
typedef struct Use {
    Binding *binding;
    bool is_write;
    int depth; /* of a read: that of the open block that has surely assigned to it, or 0 */
} Use;

typedef struct OpenLoop {
    struct OpenLoop *outer;
    Loop *loop;
    size_t first_use;
    int depth;             /* of its body */
    int breaks, continues; /* lists of jumps */
} OpenLoop;

/* Compiles one function, or the top level. */
typedef struct Compiler {
    Engine *engine;
    Context *context;
    Script *script;
    Arena *scratch;
    struct Compiler *outer;
    int level; /* of functions around it */
    Code *code;
    Binding *bindings;

    Command *commands;
    size_t count, capacity;
    Command spare; /* handed out after an error */
    Local *locals;
    size_t local_capacity;

    Slot collected; /* in a comprehension */
    OpenLoop *loop;
    const Loop *outermost_loop;
    Use *uses;
    size_t use_count, use_capacity;
    int *blocks; /* the numbers of the open blocks */
    size_t block_capacity;
    int depth, last_block;
} Compiler;

/* Where a value is, and where in the source it was named. */
typedef struct Input {
    Slot slot;
    uint32_t at;
} Input;

enum { NO_JUMPS = -1 };

/* compiler.c */

void *compiler_take(Compiler *compiler, size_t count,
                    size_t size); /* lasts as long as the script */
[[gnu::cold]] void compiler_fail(Compiler *compiler, const Syntax *syntax, const char *format,
                                 const Symbol *name);

Slot register_at(Compiler *compiler, int number);
Input constant_of(Compiler *compiler, Value value);

/* The command may be completed until the next is emitted. */
Command *emit(Compiler *compiler, Opcode opcode, Place place, Slot target, Input left);

/* Adds a jump to a list of those that go to one place, which land_jumps() makes this one. */
int emit_jump(Compiler *compiler, Opcode opcode, Place place, Input condition, int jumps);
void land_jumps(Compiler *compiler, int jumps);

/* `body` is a block, an expression, or the SYNTAX_FOR of a comprehension. Null on failure. */
const Code *compile_function(Compiler *outer, const Syntax *parameters, const Symbol *name,
                             Syntax *body);

/* scope.c */

/* Consecutive locals with no name. */
Slot scope_hold(Compiler *compiler, int count);

/* False if the function has a local of that name already. */
bool scope_declare(Compiler *compiler, Symbol *name);
void scope_declare_assigned(Compiler *compiler, const Syntax *statement);
void scope_close(Compiler *compiler);

/* A variable of an enclosing function is first brought into the register. */
Input scope_read(Compiler *compiler, const Syntax *name, int into);
Slot scope_write(Compiler *compiler, const Syntax *name);
void scope_find_callee(Compiler *compiler, Symbol *name, CallSite *site);

/* Whether the variable has been read since there were this many uses. Only true inside a loop. */
bool scope_was_read(const Syntax *name, size_t since);

void scope_enter_block(Compiler *compiler);
void scope_leave_block(Compiler *compiler);

/* Around a loop's condition and body; the second lists the variables that it assigns to. */
void scope_enter_loop(Compiler *compiler, OpenLoop *loop);
void scope_leave_loop(Compiler *compiler);

/* compile_expression.c. An expression may use the registers from `into` up. */

/* The value is in register `into`, unless it is a constant or a variable. */
Input compile_expression(Compiler *compiler, Syntax *syntax, int into);
void compile_into(Compiler *compiler, Syntax *syntax, int into);
Input compile_element(Compiler *compiler, Syntax *syntax, int into); /* a list stays one */
Input compile_unpacked(Compiler *compiler, Syntax *syntax, int into);

Opcode opcode_of(TokenKind operation);
Command *emit_operator(Compiler *compiler, const Syntax *syntax, int into, Input left, Input right);

/* The subscripts from `first` to `last`, which are linked by `next`, and where their values are.
 * Null on failure. */
Path *compile_path(Compiler *compiler, const Syntax *first, const Syntax *last, int into,
                   Input *values);

/* compile_statement.c */

void compile_statement(Compiler *compiler, Syntax *statement);
