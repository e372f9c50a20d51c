#include "engine/graph/moments.h"

#include <float.h>
#include <math.h>

#include "engine/graph/gradient.h"
#include "engine/graph/graph.h"

/* Fewer elements stay in the cache for a second pass; fewer for each result repay no guess. */
enum { WORTH_ONE_PASS = 1 << 19, WORTH_GUESSING = 512, SAMPLES = 32 };

/* The mean of a few elements, spread along the longest of the dims. */
static Node *guess_mean(Graph *graph, Node *x, DimSet dims)
{
    int longest = __builtin_ctzll(dims);
    for (int dim = longest; dim < x->rank; dim++)
        longest = dims & dim_bit(dim) && x->shape[dim] > x->shape[longest] ? dim : longest;
    int64_t count = least_of(SAMPLES, x->shape[longest]), step = x->shape[longest] / count;
    Node *sample = node_slice(graph, x, longest, step / 2, count, step);
    return node_mean(graph, node_double(graph, sample), dims, true);
}

/* Deviations from a guess at the mean and their squares are summed side by side, as the parts of
 * complex numbers. Gives null if correcting for the guess would cancel more than one bit. */
static Node *in_one_pass(Graph *graph, Node *x, DimSet dims, bool keep_dims)
{
    Node *gaps = node_sub(graph, node_double(graph, x), guess_mean(graph, x, dims));
    Node *sums =
        node_sum(graph, node_complex(graph, gaps, node_abs2(graph, gaps)), dims, keep_dims);
    if (!graph_compute(graph, &sums, 1))
        return node_poison;
    Node *first = node_real(graph, sums), *second = node_imag(graph, sums);
    Node *count = node_integer(graph, node_count_along(x, dims));
    Node *excess = node_mul(graph, first, node_div(graph, first, count));
    Node *result = node_sub(graph, second, excess);
    Node *is_doubtful = node_binary(graph, OP_OR, node_less(graph, result, excess),
                                    node_equal(graph, second, node_float(graph, INFINITY)));
    return node_any_now(graph, is_doubtful) ? nullptr : result;
}

Node *node_squared_deviations(Graph *graph, Node *x, DimSet dims, bool keep_dims)
{
    bool may_guess = x->count >= WORTH_ONE_PASS && node_count_along(x, dims) >= WORTH_GUESSING &&
                     !node_is_complex(x) && !node_is_traced(graph, x) && !graph->explaining;
    Node *result = may_guess ? in_one_pass(graph, x, dims, keep_dims) : nullptr;
    if (result)
        return result;
    /* The casts to 64 bits fuse, and so cost no memory. */
    Node *mean = node_mean(graph, node_double(graph, x), dims, true);
    Node *squares = node_abs2(graph, node_sub(graph, node_double(graph, x), mean));
    return node_sum(graph, squares, dims, keep_dims);
}

bool node_all_normal_now(Graph *graph, Node *x)
{
    double least = dtype_to_real(x->dtype) == DTYPE_FLOAT32 ? FLT_MIN : DBL_MIN;
    Node *is_small = node_less(graph, node_abs(graph, x), node_float(graph, least));
    return graph_compute(graph, &x, 1) &&
           !node_any_now(graph, node_binary(graph, OP_OR, is_small, node_is_infinite(graph, x)));
}

bool node_sums_are_in_range(Graph *graph, Node *sum, int64_t terms)
{
    bool single = sum->dtype == DTYPE_FLOAT32;
    double least = (double)terms * (single ? FLT_MIN : DBL_MIN), most = single ? FLT_MAX : DBL_MAX;
    if (sum->count == 1) {
        double value = graph_read_number(graph, sum).real;
        return value >= least && value <= most;
    }
    Node *small = node_less(graph, sum, node_float(graph, least));
    Node *beyond = node_unary(graph, OP_NOT, node_is_finite(graph, sum));
    return graph_compute(graph, &sum, 1) &&
           !node_any_now(graph, node_binary(graph, OP_OR, small, beyond));
}

/* Between 2^-400 and 2^400 the square of one rounding error is normal, and any sum of squares is
 * finite. A factor of 2^600 does as much for every other double, and rounds nothing. */
Node *node_unit_for_squares(Graph *graph, Node *x, DimSet dims, Node *squares)
{
    if (dtype_to_real(x->dtype) != DTYPE_FLOAT64 || x->count == 0 || graph->explaining ||
        node_sums_are_in_range(graph, squares, node_count_along(x, dims)))
        return nullptr;
    Node *peak = node_reduce(graph, REDUCE_MAX, node_abs(graph, node_detach(graph, x)), dims, true);
    Node *is_huge = node_less(graph, node_float(graph, 0x1p400), peak);
    Node *is_tiny = node_less(graph, node_replace(graph, peak, 0, 1), node_float(graph, 0x1p-400));
    Node *one = node_full_like(graph, peak, number_integer(1));
    Node *unit = node_where(graph, is_huge, node_float(graph, 0x1p600),
                            node_where(graph, is_tiny, node_float(graph, 0x1p-600), one));
    bool moves = graph_compute(graph, &unit, 1) &&
                 node_any_now(graph, node_binary(graph, OP_NE, unit, node_float(graph, 1)));
    return moves ? unit : nullptr;
}
