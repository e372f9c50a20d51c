/* A built-in function is one row, beside its code. Binding arguments, help, completion, the
 * manual's reference and the test sweeps all read that row. */
#pragma once

#include "engine/eval/value.h"
#include "engine/graph/graph.h"

typedef struct Engine Engine;
typedef struct Builtin Builtin;

typedef struct Call {
    Engine *engine;
    Graph *graph;
    Context *context;
    const Builtin *builtin;
    const Value *arguments; /* one for each parameter, in the signature's order */
    bool is_method;         /* written x.f(...) */
    const Value *captured;  /* of a value_closure() */
} Call;

/* The categories of dtype that a function has a meaning for. */
typedef enum Takes {
    TAKES_BOOLEAN = 1 << CATEGORY_BOOLEAN,
    TAKES_INTEGRAL = 1 << CATEGORY_INTEGRAL,
    TAKES_FLOATING = 1 << CATEGORY_FLOATING,
    TAKES_COMPLEX = 1 << CATEGORY_COMPLEX,
    TAKES_EXACT = TAKES_BOOLEAN | TAKES_INTEGRAL,
    TAKES_INEXACT = TAKES_FLOATING | TAKES_COMPLEX,
    TAKES_REAL = TAKES_EXACT | TAKES_FLOATING,
    TAKES_NUMBERS = TAKES_INTEGRAL | TAKES_INEXACT,
    TAKES_ALL = TAKES_REAL | TAKES_COMPLEX,
} Takes;

struct Builtin {
    /* As in Python: "sum(x, dim=None, keepdim=False, *, dtype=None)". A default is a literal, and
     * is what the function receives. "*sizes" arrives as a tuple, and "**members" as a tuple of
     * (name, value) pairs. */
    const char *signature;

    /* On failure it may return anything. */
    Value (*function)(const Call *call);

    const char *summary; /* one sentence or two */
    const char *example; /* a short program that prints something */

    /* For the sweeps over dtypes, devices, gradients and timings: the function at work on tensors
     * of each category in `takes`, giving one tensor that the inputs determine. It may name x and y
     * (m by n), v and w (length n), a (n by n, well conditioned), h (n by n, Hermitian and
     * positive), k (n indices below n, int64), the sizes m and n, and the dtype t. With `takes` and
     * no probe, the function is called on x, or x and y, as its required parameters ask. */
    Takes takes;
    const char *probe;

    const char *alias; /* a second name */
    int variant;       /* tells apart the rows that share a function */

    /* For rows whose function is call_unary() or call_binary(), and that have no op as variant. */
    Node *(*unary)(Graph *graph, Node *x);
    Node *(*binary)(Graph *graph, Node *left, Node *right);

    /* The op that it amounts to on two bare numbers, or if the second of two is a tensor; such a
     * call needs no binding. 0 if none. */
    ScalarOp on_two_numbers;

    /* PyTorch returns (values, indices) here, and tcalc the values alone. Unpacking the call or
     * indexing it with [0] or [1] is an error that names this other function. */
    const char *indices_from;

    /* PyTorch's names for the items of the tuple that it returns, and then null. */
    const char *fields[4];

    /* The first argument is not evaluated, but arrives as a function of no parameters. */
    bool deferred;
};

/* The length of the name that its signature begins with. */
int row_name_length(const Builtin *row);

/* Rows end with one of zeros. */
typedef struct Family {
    const char *title;
    const Builtin *rows;
} Family;

/* Row functions for elementwise built-ins; they keep bare numbers bare. */
Value call_unary(const Call *call);
Value call_binary(const Call *call);

/* Fails with "NAME: message" and returns None. */
[[gnu::cold]] Value call_fail(const Call *call, const char *format, ...) PRINTF_LIKE(2);

/* Calls a function, a built-in or a dtype. */
Value call_value(Engine *engine, Value callee, const Value *arguments, int count);

/* The same, passing on the (name, value) pairs that a "**" parameter received. */
Value call_value_with_keywords(Engine *engine, Value callee, const Value *arguments, int count,
                               const Tuple *keywords);

/* Reading arguments. A wrong one fails with the names of the function and the parameter, and
 * gives poison, zero or nothing, so a function may read all of them and check once, or not at all.
 * A traced tensor is refused wherever a plain number is read, as its gradient would be lost. */

static inline bool argument_given(const Call *call, int index)
{
    return call->arguments[index].kind > VALUE_NONE;
}

Node *argument_tensor(const Call *call, int index);  /* a bare number is settled */
Node *argument_operand(const Call *call, int index); /* a bare number stays bare */

/* Lists and bare numbers go to `dtype` directly, with no rounding on the way, and an integer that
 * it cannot hold is an error. With DTYPE_NONE it is argument_tensor(). */
Node *argument_tensor_as(const Call *call, int index, Dtype dtype);

/* Several tensors: a tuple, a list, or a "*" parameter (which may hold one tuple or list). The
 * array is a temporary. Bare numbers stay bare. */
typedef struct Nodes {
    int count;
    Node **at;
} Nodes;

Nodes argument_tensors(const Call *call, int index);

/* These take bare numbers and zero-dimensional tensors. A whole float serves as an integer. */
Number argument_number(const Call *call, int index);
double argument_real(const Call *call, int index);
int64_t argument_integer(const Call *call, int index);
bool argument_flag(const Call *call, int index);

/* An integer that was taken out of that argument, which a failure names. */
int64_t argument_item_integer(const Call *call, int index, Value item);

/* One integer, or a tuple or list of them, or a "*" parameter that holds either; None is empty. */
Dims argument_integers(const Call *call, int index);

/* One dim of a tensor of this rank, resolved. */
int argument_dim(const Call *call, int index, int rank);

/* One dim or several, with no repeats. None means all of them. */
DimSet argument_dims(const Call *call, int index, int rank);

const char *argument_string(const Call *call, int index);

static inline const char *argument_string_or_null(const Call *call, int index)
{
    return argument_given(call, index) ? argument_string(call, index) : nullptr;
}

/* Which of `choices`, a list that ends in null, the string is. */
int argument_choice(const Call *call, int index, const char *const *choices);

Dtype argument_dtype(const Call *call, int index, Dtype if_none);

/* Opens the device. */
Device argument_device(const Call *call, int index, Device if_none);
