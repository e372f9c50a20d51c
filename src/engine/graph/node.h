/* The op tree. A node's dtype, shape and device are settled when it is built; its elements are
 * computed only when someone asks, so that the planner sees whole expressions.
 *
 * Nodes are immutable values and are born as temporaries (see object.h). A constructor that fails
 * returns the poison node, and given poison returns poison, so a composite needs no checks: at
 * most it returns early, by graph_failed(), before a loop or a subscript that trusts a shape. */
#pragma once

#include "engine/core/backend.h"
#include "engine/core/number.h"
#include "engine/core/object.h"

typedef struct Graph Graph;
typedef struct Node Node;

typedef enum NodeKind {
    NODE_TENSOR,   /* was given its value when it was made */
    NODE_CONSTANT, /* `number` at every place */
    NODE_APPLY,    /* `op` on its inputs, broadcast */
    NODE_CAST,
    NODE_REAL,
    NODE_IMAG,
    NODE_CONJ,
    NODE_COMPLEX,
    NODE_ALIAS,  /* its input as it is: where a trace begins or is cut */
    NODE_TAKE,   /* elements of inputs[0] at the row-major positions inputs[1] */
    NODE_REDUCE, /* `reduction` along `reduced`; the kinds up to here fuse */
    NODE_VIEW,   /* parameters: a View */
    NODE_RESHAPE,
    NODE_CONCAT,   /* along `dim`, which the inputs lack if they are stacked */
    NODE_UPDATE,   /* inputs[0], with inputs[2] written at the evenly spaced positions inputs[1] */
    NODE_TRANSFER, /* to its device */
    NODE_ROUTINE,  /* a call of `primitive`; parameters: its options */
    NODE_OUTPUT,   /* result number `output` of a routine that has several */
} NodeKind;

/* The column names of a table. */
typedef struct Names {
    Object object;
    int64_t count;
    char *at[];
} Names;

struct Node {
    Object object;
    NodeKind kind;
    Dtype dtype;
    Device device;
    int rank;
    int64_t count;
    const int64_t *shape;

    Tensor *value; /* Null until computed; the node then lets go of its inputs, unless traced */
    int input_count;
    Node **inputs;

    bool bare;       /* a bare number: a NODE_CONSTANT that promotes by category alone */
    bool may_fail;   /* computing it can reveal an error in the data, so it should not be put off */
    bool boundary;   /* is stored rather than fused, to keep programs short */
    bool shared;     /* is stored when it is next fused, as more than one kernel wants it */
    bool decodes;    /* cheap work over a mapped file, never stored for a variable's sake */
    uint16_t weight; /* an upper bound on the nodes that would fuse into it */
    uint32_t trace;  /* the outermost trace that it depends on, or 0 */

    Place place;
    const char *name; /* of the variable that holds it, for explain(); must outlive the node */
    const char *rule; /* of a cast: the promotion rule that asked for it */
    Names *columns;   /* retained; null unless it is a table */

    union {
        Number number;
        ScalarOp op;
        int dim;
        int output;
        struct {
            Reduction reduction;
            DimSet reduced;
        };
        struct {
            const struct Primitive *primitive;
            void *parameters;
        };
    };

    /* A ring of the computed nodes that are views of one another. */
    Node *next_view, *previous_view;

    /* Scratch for whichever walk of the graph is under way. */
    uint64_t visit;
    int slot;
    size_t size;
};

extern Node *const node_poison;

static inline Node *node_retain(Node *node)
{
    object_retain(&node->object);
    return node;
}

static inline void node_release(Node *node)
{
    object_release(&node->object);
}

static inline Category node_category(const Node *node)
{
    return dtype_category(node->dtype);
}

static inline bool node_is_complex(const Node *node)
{
    return dtype_is_complex(node->dtype);
}

/* Whether it has no dimensions, and its value is at hand as `number`. */
static inline bool node_is_number(const Node *node)
{
    return node->kind == NODE_CONSTANT && node->rank == 0;
}

static inline Dims node_dims(const Node *node)
{
    return dims_of(node->rank, node->shape);
}

static inline bool node_same_shape(const Node *node, const Node *other)
{
    return shape_equal(node->rank, node->shape, other->rank, other->shape);
}

/* For messages: "(2, 3)". */
#define SHAPE_TEXT(node) (shape_text((node)->rank, (node)->shape).text)

/* Fails the graph's context and returns poison. */
[[gnu::cold]] Node *node_fail(Graph *graph, const char *format, ...) PRINTF_LIKE(2);

/* Takes over `tensor`. Null, from a failed allocation, gives poison. */
Node *node_of_tensor(Graph *graph, Tensor *tensor);

Node *node_bare(Graph *graph, Number number);
Node *node_integer(Graph *graph, int64_t integer); /* bare */
Node *node_float(Graph *graph, double real);       /* bare */

/* A bare number as a zero-dimensional tensor of the dtype that it counts as; any other node as it
 * is. Every constructor that is not elementwise does this to its inputs. */
Node *node_settle(Graph *graph, Node *x);

/* Takes no memory unless it is stored. An integer that the dtype cannot hold is an error. */
Node *node_full(Graph *graph, Number number, Dtype dtype, Device device, const Dims *shape);
Node *node_zeros(Graph *graph, Dtype dtype, Device device, const Dims *shape);
Node *node_scalar(Graph *graph, Number number, Dtype dtype, Device device);
Node *node_constant(Graph *graph, Number number, Dtype dtype, const Node *like);
Node *node_full_like(Graph *graph, const Node *like, Number number);
Node *node_zeros_like(Graph *graph, const Node *like);

/* 0, 1, 2... in row-major order, as int64. Takes no memory, and neither do its views. */
Node *node_positions(Graph *graph, Device device, const Dims *shape);
Node *node_positions_like(Graph *graph, const Node *like);

Node *node_to_device(Graph *graph, Node *x, Device device);

/* The same elements as a table with these column names; null removes them. */
Node *node_with_columns(Graph *graph, Node *x, Names *columns);

/* A temporary whose `at` are null, to be filled with strings from malloc. Null on failure. */
Names *names_new(Context *context, int64_t count);

/* For the constructors in this folder: a node of no particular content, with `parameter_size`
 * bytes at node->parameters. Poison if the graph has failed or the shape is impossible. */
Node *node_new(Graph *graph, NodeKind kind, Dtype dtype, int rank, const int64_t *shape,
               Node *const *inputs, int input_count, size_t parameter_size);

/* The same, more quickly, with the shape of `like` and no parameters. */
Node *node_new_like(Graph *graph, NodeKind kind, Dtype dtype, const Node *like, Node *const *inputs,
                    int input_count);

/* The same, in a third of the time, for a constant with no dimensions whose number is still to set.
 */
Node *node_new_number(Graph *graph, Dtype dtype);
Node *node_new_bare(Graph *graph, Category category);

/* A node like `model`, which is still to compute, but with this shape and these inputs. */
Node *node_copy(Graph *graph, const Node *model, const Dims *shape, Node *const *inputs);

/* Whether it is elementwise work that can still join the kernel of a node that uses it. */
static inline bool node_is_fusable(const Node *node)
{
    return !node->value && node->kind < NODE_REDUCE && !node->boundary;
}

/* Records that the node's value is a window on the memory of `source`. */
void node_join_views(Node *node, Node *source);

/* Swaps the node's value for the same elements in memory of their own. */
void node_replace_value(Node *node, Tensor *value);

/* Gives the node its value and lets go of the inputs that no gradient will need. */
void node_complete(Graph *graph, Node *node, Tensor *value);
