#include "engine/graph/matmul.h"

#include <math.h>

#include "engine/graph/einsum.h"
#include "engine/graph/graph.h"

enum {
    LONGEST_CHAIN = 12,
    /* A long sum with few results is cut into pieces, which threads can share and which are added
     * up in 64 bits. */
    DEPTH_PIECE = 4096,
    FEW_RESULTS = 1024,
    /* Promoting a real factor costs more than splitting a complex one from this many rows and
     * columns on. */
    SPLIT_SIDE = 16,
};

static GradientRule matmul_gradient;

static const Primitive matmul = {"matmul", ROUTINE_MATMUL, matmul_gradient, .strided = true};

static int batch_rank(const Node *x)
{
    return x->rank > 2 ? x->rank - 2 : 0;
}

static int64_t rows_of(const Node *left)
{
    return left->rank > 1 ? left->shape[left->rank - 2] : 1;
}

static int64_t depth_of(const Node *left)
{
    return left->shape[left->rank - 1];
}

static int64_t columns_of(const Node *right)
{
    return right->rank > 1 ? right->shape[right->rank - 1] : 1;
}

static bool product_shape(Graph *graph, const Node *left, const Node *right, Dims *shape)
{
    shape->count = 0;
    if (left->rank == 0 || right->rank == 0)
        return context_fail(graph->context,
                            "cannot multiply shapes %s and %s: a matrix product needs vectors or "
                            "matrices, and * scales",
                            SHAPE_TEXT(left), SHAPE_TEXT(right));
    if (depth_of(left) != right->shape[batch_rank(right)])
        return context_fail(graph->context, "cannot multiply shapes %s and %s: %lld != %lld",
                            SHAPE_TEXT(left), SHAPE_TEXT(right), (long long)depth_of(left),
                            (long long)right->shape[batch_rank(right)]);
    for (; shape->count < batch_rank(left); shape->count++)
        shape->at[shape->count] = left->shape[shape->count];
    if (batch_rank(right) && !shape_broadcast(shape, batch_rank(right), right->shape))
        return context_fail(graph->context,
                            "cannot multiply shapes %s and %s: their batches do not broadcast",
                            SHAPE_TEXT(left), SHAPE_TEXT(right));
    if (left->rank > 1)
        shape->at[shape->count++] = rows_of(left);
    if (right->rank > 1)
        shape->at[shape->count++] = columns_of(right);
    return true;
}

static Node *as_left_matrix(Graph *graph, Node *left)
{
    return left->rank == 1 ? node_unsqueeze(graph, left, 0) : left;
}

static Node *as_right_matrix(Graph *graph, Node *right)
{
    return right->rank == 1 ? node_unsqueeze(graph, right, 1) : right;
}

Node *node_as_factor(Graph *graph, Node *x, Dtype dtype)
{
    Dtype own = node_is_complex(x) ? dtype : dtype_to_real(dtype);
    /* Booleans are counted as floats, where a sum of ones never comes back to zero. */
    Dtype wide = dtype == DTYPE_BOOL ? DTYPE_FLOAT32 : dtype_widened(own);
    return node_cast(graph, node_cast(graph, x, own), wide);
}

Node *node_from_factors(Graph *graph, Node *sum, Dtype dtype)
{
    return sum->dtype == dtype ? sum : node_cast(graph, sum, dtype);
}

/* Views keep a pending conjugation outermost, so it is found here. */
static bool take_conjugate(Node **x)
{
    bool is_conjugate = (*x)->kind == NODE_CONJ && !(*x)->value;
    if (is_conjugate)
        *x = (*x)->inputs[0];
    return is_conjugate;
}

static Node *call_routine(Graph *graph, Node *left, Node *right, const Dims *shape)
{
    MatmulOptions options = {take_conjugate(&left), take_conjugate(&right)};
    bool conjugate_result = options.conjugate_right && !node_is_complex(left);
    options.conjugate_right &= !conjugate_result;
    Request request = {.inputs = {left, right},
                       .results = {{dtype_widened(right->dtype), shape->count, shape->at}},
                       .options = &options,
                       .options_size = sizeof options};
    Node *result = node_routine(graph, &matmul, &request);
    return conjugate_result ? node_conj(graph, result) : result;
}

/* An operand of a call, with the conjugation that the call applies. */
static Node *factor_of(Graph *graph, const Node *call, int side)
{
    const MatmulOptions *options = node_options(call);
    bool conjugate = side == 0 ? options->conjugate_left : options->conjugate_right;
    return conjugate ? node_conj(graph, call->inputs[side]) : call->inputs[side];
}

static Node *sum_along(Graph *graph, Node *x, int dim)
{
    return node_sum(graph, x, dim_bit(dim_resolve(graph->context, dim, x->rank)), false);
}

static Node *multiply(Graph *graph, Node *left, Node *right);

/* The real and imaginary parts of each row become two real rows. */
static Node *complex_by_real(Graph *graph, Node *left, Node *right)
{
    left = as_left_matrix(graph, left);
    Node *parts[] = {node_real(graph, left), node_imag(graph, left)};
    Node *both = multiply(graph, node_concat(graph, parts, 2, -2), as_right_matrix(graph, right));
    int64_t rows = rows_of(left);
    return node_complex(graph, node_slice(graph, both, -2, 0, rows, 1),
                        node_slice(graph, both, -2, rows, rows, 1));
}

/* The whole pieces of dimension `dim` of a matrix, as a last dimension of its batch. */
static Node *in_pieces(Graph *graph, Node *x, int dim)
{
    ViewAxis axes[MAX_RANK];
    for (int own = 0; own < x->rank; own++)
        axes[own + (own >= batch_rank(x))] =
            (ViewAxis){own == dim ? DEPTH_PIECE : x->shape[own], 1, own, NO_DIM};
    axes[batch_rank(x)] = (ViewAxis){x->shape[dim] / DEPTH_PIECE, DEPTH_PIECE, dim, NO_DIM};
    return node_view(graph, x, &(View){x->rank + 1, axes, nullptr});
}

static Node *multiply_in_pieces(Graph *graph, Node *left, Node *right)
{
    left = as_left_matrix(graph, left);
    right = as_right_matrix(graph, right);
    if (graph_failed(graph))
        return node_poison;
    Node *pieces = multiply(graph, in_pieces(graph, left, left->rank - 1),
                            in_pieces(graph, right, right->rank - 2));
    int64_t rest = depth_of(left) % DEPTH_PIECE, start = depth_of(left) - rest;
    Node *last = multiply(graph, node_slice(graph, left, -1, start, rest, 1),
                          node_slice(graph, right, -2, start, rest, 1));
    Node *sum = sum_along(graph, pieces, -3);
    return node_cast(graph, node_add(graph, sum, last), pieces->dtype);
}

static bool wants_pieces(const Node *left, const Node *right, const Dims *shape)
{
    if (depth_of(left) < 4 * DEPTH_PIECE || left->rank == MAX_RANK || right->rank == MAX_RANK)
        return false;
    double results = 1;
    for (int dim = 0; dim < shape->count; dim++)
        results *= (double)shape->at[dim];
    return results <= FEW_RESULTS;
}

/* Such a product is better a fused sum: joining the gradients of pieces takes several passes. */
static bool is_traced_dot(const Graph *graph, const Node *left, const Node *right)
{
    return left->rank == 1 && right->rank == 1 &&
           (node_is_traced(graph, left) || node_is_traced(graph, right));
}

/* The factors are in dtypes that the routine takes, but either may be the real one. */
static Node *multiply(Graph *graph, Node *left, Node *right)
{
    Dims shape;
    if (graph_failed(graph) || !product_shape(graph, left, right, &shape))
        return node_poison;
    bool left_is_wider = node_is_complex(left) && !node_is_complex(right);
    if (left->count == 0 || right->count == 0) {
        /* Sums over nothing keep the zeros attached to whatever gradient is being taken. */
        Node *terms = node_mul(graph, node_unsqueeze(graph, as_left_matrix(graph, left), -1),
                               node_unsqueeze(graph, as_right_matrix(graph, right), -3));
        Node *zeros = sum_along(graph, terms, -2);
        return node_cast(graph, node_reshape(graph, zeros, &shape), dtype_widened(terms->dtype));
    }
    if (wants_pieces(left, right, &shape) && is_traced_dot(graph, left, right))
        return sum_along(graph, node_mul(graph, node_widen(graph, left), node_widen(graph, right)),
                         0);
    if (wants_pieces(left, right, &shape))
        return node_reshape(graph, multiply_in_pieces(graph, left, right), &shape);
    if (!left_is_wider)
        return call_routine(graph, left, right, &shape);
    if (left->rank == 1)
        return multiply(graph, right->rank > 1 ? node_matrix_transpose(graph, right) : right, left);
    if (depth_of(left) < SPLIT_SIDE || columns_of(right) < SPLIT_SIDE ||
        left->count + right->count < 4 * SPLIT_SIDE * SPLIT_SIDE)
        return call_routine(graph, left, node_cast(graph, right, left->dtype), &shape);
    return node_reshape(graph, complex_by_real(graph, left, right), &shape);
}

typedef struct Chain {
    int count;
    Node *factors[LONGEST_CHAIN];
    double cost; /* as it was written */
    int splits[LONGEST_CHAIN][LONGEST_CHAIN];
} Chain;

static double count_matrices(const Node *x)
{
    return (double)x->count / (double)(rows_of(x) * depth_of(x));
}

/* Whether x is a product of matrices that only `users` other nodes wait for. */
static bool is_link(const Node *x, Dtype dtype, int users)
{
    return node_is_pending_call(x, &matmul) && x->inputs[0]->rank > 1 && x->inputs[1]->rank > 1 &&
           x->object.references == x->object.temporary + users &&
           dtype_to_real(x->inputs[0]->dtype) == dtype_to_real(dtype);
}

/* Appends the factors of x, and leaves `reserved` places for those that follow. */
static void add_factors(Graph *graph, Chain *chain, Node *x, Dtype dtype, int users, int reserved)
{
    if (!is_link(x, dtype, users) || chain->count + reserved + 2 > LONGEST_CHAIN) {
        chain->factors[chain->count++] = x;
        return;
    }
    chain->cost += (double)x->count * (double)depth_of(x->inputs[0]);
    add_factors(graph, chain, factor_of(graph, x, 0), dtype, 1, reserved + 1);
    add_factors(graph, chain, factor_of(graph, x, 1), dtype, 1, reserved);
}

/* Fills in where each run of factors is best split, and gives the multiplications for them all. */
static double order_chain(Chain *chain)
{
    double costs[LONGEST_CHAIN][LONGEST_CHAIN] = {};
    Node **factors = chain->factors;
    for (int last = 1; last < chain->count; last++) {
        Dims batch = dims_of(batch_rank(factors[last]), factors[last]->shape);
        for (int first = last - 1; first >= 0; first--) {
            shape_broadcast(&batch, batch_rank(factors[first]), factors[first]->shape);
            double results = (double)rows_of(factors[first]) * (double)columns_of(factors[last]);
            for (int dim = 0; dim < batch.count; dim++)
                results *= (double)batch.at[dim];
            costs[first][last] = INFINITY;
            for (int split = first; split < last; split++) {
                double cost = costs[first][split] + costs[split + 1][last] +
                              results * (double)depth_of(factors[split]);
                if (cost <= costs[first][last]) {
                    costs[first][last] = cost;
                    chain->splits[first][last] = split;
                }
            }
        }
    }
    return costs[0][chain->count - 1];
}

static Node *multiply_run(Graph *graph, const Chain *chain, int first, int last)
{
    if (first == last)
        return chain->factors[first];
    int split = chain->splits[first][last];
    Node *left = multiply_run(graph, chain, first, split);
    return multiply(graph, left, multiply_run(graph, chain, split + 1, last));
}

static Node *multiply_chain(Graph *graph, Node *left, Node *right, Dtype dtype)
{
    Dims shape;
    if (!product_shape(graph, left, right, &shape))
        return node_poison;
    Chain chain = {.cost = (double)depth_of(left)};
    for (int dim = 0; dim < shape.count; dim++)
        chain.cost *= (double)shape.at[dim];
    add_factors(graph, &chain, as_left_matrix(graph, left), dtype, 0, 1);
    add_factors(graph, &chain, as_right_matrix(graph, right), dtype, 0, 0);
    if (graph_failed(graph) || order_chain(&chain) >= 0.9 * chain.cost)
        return multiply(graph, left, right);
    return node_reshape(graph, multiply_run(graph, &chain, 0, chain.count - 1), &shape);
}

/* A link that is cheap to compute is not worth a search. */
static bool is_costly_link(const Node *x, Dtype dtype)
{
    return is_link(x, dtype, 0) && (double)x->count * (double)depth_of(x->inputs[0]) > 1 << 14;
}

static bool routine_takes(Dtype dtype)
{
    return dtype != DTYPE_BOOL && dtype != DTYPE_UINT32 && dtype != DTYPE_COMPLEX32;
}

Node *node_matmul(Graph *graph, Node *left, Node *right)
{
    left = node_settle(graph, left);
    right = node_settle(graph, right);
    Dtype dtype = left->dtype;
    if (right->dtype != dtype || !routine_takes(dtype)) {
        dtype = node_result_type(graph, (Node *[]){left, right}, 2);
        left = node_as_factor(graph, left, dtype);
        right = node_as_factor(graph, right, dtype);
    }
    bool is_chain = (is_costly_link(left, dtype) || is_costly_link(right, dtype)) && left != right;
    Node *product = is_chain && graph->context->fuse ? multiply_chain(graph, left, right, dtype)
                                                     : multiply(graph, left, right);
    return node_from_factors(graph, product, dtype);
}

/* The dimensions of an operand or the result, as the last `rank` of the batch and then two more. */
static Labelled term_of(Node *x, int rank, int row_label, int column_label)
{
    Labelled term = {x};
    for (int dim = 0; dim < batch_rank(x); dim++)
        term.labels[dim] = (uint8_t)(3 + rank - batch_rank(x) + dim);
    term.labels[batch_rank(x)] = (uint8_t)row_label;
    term.labels[batch_rank(x) + 1] = (uint8_t)column_label;
    return term;
}

static Node *matmul_gradient(Graph *graph, const Backward *backward, int input)
{
    Node *call = backward->node, *cotangent = backward->cotangents[0];
    if (call->inputs[1]->rank == 1)
        cotangent = node_unsqueeze(graph, cotangent, -1);
    if (call->inputs[0]->rank == 1)
        cotangent = node_unsqueeze(graph, cotangent, -2);
    Node *matrices[] = {as_left_matrix(graph, call->inputs[0]),
                        as_right_matrix(graph, call->inputs[1])};
    const MatmulOptions *options = node_options(call);
    bool conjugated[] = {options->conjugate_left, options->conjugate_right};
    Node *own = matrices[input], *other = matrices[1 - input];
    if (!conjugated[1 - input])
        other = node_conj(graph, other);
    if (graph_failed(graph))
        return node_poison;

    Node *gradient;
    if (count_matrices(own) == count_matrices(cotangent) || cotangent->rank > MAX_RANK - 1) {
        other = node_matrix_transpose(graph, other);
        gradient = input == 0 ? node_matmul(graph, cotangent, other)
                              : node_matmul(graph, other, cotangent);
        gradient = node_sum_to(graph, gradient, own);
    } else {
        /* The batch that the operand was broadcast over joins the sum inside the product. */
        int rank = batch_rank(cotangent);
        Labelled terms[] = {term_of(cotangent, rank, 0, 2),
                            term_of(other, rank, 1 - input, 2 - input)};
        Labelled result = term_of(own, rank, input, input + 1);
        int kept = 0;
        for (int dim = 0; dim < own->rank; dim++)
            if (own->shape[dim] != 1)
                result.labels[kept++] = result.labels[dim];
        gradient = node_einsum(graph, terms, 2, result.labels, kept);
    }
    Dims shape = node_dims(call->inputs[input]);
    gradient = node_reshape(graph, gradient, &shape);
    return conjugated[input] ? node_conj(graph, gradient) : gradient;
}
