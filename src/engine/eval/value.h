/* What an expression gives. Values are passed by copy; those that point to an object borrow it,
 * from a variable or from the statement's temporaries (see object.h). */
#pragma once

#include "engine/graph/node.h"

typedef enum ValueKind {
    VALUE_ABSENT,  /* an argument that was left out, or a variable that is not bound */
    VALUE_ELEMENT, /* a tensor with no node yet, which only the machine sees: see elements.h */
    VALUE_NONE,
    VALUE_NUMBER,
    VALUE_DTYPE,
    VALUE_BUILTIN,
    VALUE_RANGE,
    VALUE_TENSOR, /* this and those below hold an object */
    VALUE_STRING,
    VALUE_TUPLE,
    VALUE_RECORD,
    VALUE_FUNCTION,
    VALUE_ZIP, /* sequences walked in step, held in `tuple`: what zip() and enumerate() give */
} ValueKind;

typedef struct Value {
    ValueKind kind;
    Dtype element_dtype; /* of a VALUE_ELEMENT, whose value is `number` */
    union {
        Number number;
        Dtype dtype;
        const struct Builtin *builtin;
        struct {
            int64_t start, stop, step;
        } range;
        Object *object;
        Node *tensor; /* never a bare node */
        struct String *string;
        struct Tuple *tuple;
        struct Record *record;
        struct Function *function;
    };
} Value;

typedef struct String {
    Object object;
    size_t length;
    int64_t characters; /* -1 until they have been counted */
    size_t *starts;     /* of each of them, once text that is not ASCII has been indexed */
    char text[];        /* terminated */
} String;

typedef struct Tuple {
    Object object;
    bool is_list;     /* written [a, b] in a call of a built-in, which decides what it means */
    bool is_shape;    /* prints as (2, 3), where other tuples print their items in turn */
    bool is_computed; /* the interpreter has computed the tensors in it */
    uint8_t mark;     /* scratch for the search for cycles */
    const char *const *fields; /* the items' names, as in svd(a).S; may be null */
    int64_t count;
    Value items[];
} Tuple;

/* Named members: an archive that was loaded, or what finfo() gives. Read as r["key"] or r.key. */
typedef struct Record Record;

struct Record {
    Object object;
    Tuple *keys; /* strings; retained */
    Value (*member)(Graph *graph, Record *record, int64_t index);
};

/* Constructors give VALUE_NONE when they fail. */

static inline Value value_none(void)
{
    return (Value){.kind = VALUE_NONE};
}

static inline Value value_number(Number number)
{
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

static inline Value value_integer(int64_t integer)
{
    return value_number(number_integer(integer));
}

static inline Value value_boolean(bool truth)
{
    return value_number(number_boolean(truth));
}

static inline Value value_dtype(Dtype dtype)
{
    return (Value){.kind = VALUE_DTYPE, .dtype = dtype};
}

/* A bare node becomes a number again. */
static inline Value value_of_node(Node *node)
{
    return node->bare ? value_number(node->number) : (Value){.kind = VALUE_TENSOR, .tensor = node};
}

static inline Value value_retain(Value value)
{
    if (value.kind >= VALUE_TENSOR)
        object_retain(value.object);
    return value;
}

static inline void value_release(Value value)
{
    if (value.kind >= VALUE_TENSOR)
        object_release(value.object);
}

Value value_string(Context *context, const char *text, size_t length);

/* Retains the items. With `items` null they start as None, for the caller to fill with values that
 * it has retained. */
Value value_tuple(Context *context, const Value *items, int64_t count);
Value value_tuple_of_nodes(Context *context, Node *const *nodes, int64_t count);
Value value_tuple_of_strings(Context *context, const char *const *texts, int64_t count);
Value value_shape(Context *context, int rank, const int64_t *sizes);

/* A function made while the program runs, such as grad(f). Calling it calls `row`, which finds the
 * values in Call.captured. As for a user's function, a list among its arguments is a tensor. */
Value value_closure(Context *context, const struct Builtin *row, const Value *captured, int count);

static inline bool value_is_callable(Value value)
{
    return value.kind == VALUE_FUNCTION || value.kind == VALUE_BUILTIN || value.kind == VALUE_DTYPE;
}

/* A number as a bare node, a tensor as it is, and a tuple or list stacked. Otherwise an error. */
Node *value_to_node(Graph *graph, Value value);

/* "a tensor", "a string": for messages. */
const char *value_kind_name(Value value);
