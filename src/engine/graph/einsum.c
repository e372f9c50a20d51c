#include "engine/graph/einsum.h"

#include <math.h>

#include "engine/graph/graph.h"
#include "engine/graph/matmul.h"

enum {
    MOST_SEARCHED = 8, /* terms whose every order is tried; more are paired greedily */
    LONG_RUN = 32,     /* rows or columns that are worth a product of their own */
};

/* Here a DimSet holds labels. */
typedef struct Einsum {
    Graph *graph;
    int64_t sizes[MAX_RANK];
    DimSet wanted;
    int last_label; /* of the result, or NO_DIM */
    Labelled *terms;
    int count;
} Einsum;

static DimSet labels_of(const Labelled *term)
{
    DimSet labels = 0;
    for (int dim = 0; dim < term->node->rank; dim++)
        labels |= dim_bit(term->labels[dim]);
    return labels;
}

static double volume(const Einsum *einsum, DimSet labels)
{
    double product = 1;
    for (; labels; labels &= labels - 1)
        product *= (double)einsum->sizes[__builtin_ctzll(labels)];
    return product;
}

/* Appends those of the term's labels that are among `chosen`, in its own order. */
static void append_labels(Dims *list, const Labelled *term, DimSet chosen)
{
    for (int dim = 0; dim < term->node->rank; dim++)
        if (chosen & dim_bit(term->labels[dim]))
            list->at[list->count++] = term->labels[dim];
}

static Labelled term_with(Node *node, const Dims *labels)
{
    Labelled term = {node};
    for (int dim = 0; dim < labels->count; dim++)
        term.labels[dim] = (uint8_t)labels->at[dim];
    return term;
}

/* A view with a dimension for each of `labels`, of size 1 where the term lacks it. It has no
 * others. */
static Node *arrange(Graph *graph, const Labelled *term, const Dims *labels)
{
    ViewAxis axes[MAX_RANK];
    bool same = labels->count == term->node->rank;
    for (int axis = 0; axis < labels->count; axis++) {
        axes[axis] = (ViewAxis){1, 0, NO_DIM, NO_DIM};
        for (int dim = 0; dim < term->node->rank; dim++)
            if (term->labels[dim] == labels->at[axis])
                axes[axis] = (ViewAxis){term->node->shape[dim], 1, dim, NO_DIM};
        same = same && axes[axis].dim == axis;
    }
    return same ? term->node : node_view(graph, term->node, &(View){labels->count, axes, nullptr});
}

static void take_diagonals(Graph *graph, Labelled *term)
{
    for (int dim = 0; dim < term->node->rank; dim++) {
        for (int twin = dim + 1; twin < term->node->rank; twin++) {
            if (term->labels[twin] != term->labels[dim])
                continue;
            int rank = term->node->rank;
            uint8_t label = term->labels[dim];
            for (int from = 0, to = 0; from < rank; from++)
                if (from != dim && from != twin)
                    term->labels[to++] = term->labels[from];
            term->labels[rank - 2] = label;
            term->node = node_diagonal(graph, term->node, 0, dim, twin);
            twin = dim;
        }
    }
}

/* Sums over the term's labels that are not among `kept`. */
static void keep_labels(Graph *graph, Labelled *term, DimSet kept)
{
    DimSet summed = 0, single = 0;
    int rank = 0;
    for (int dim = 0; dim < term->node->rank; dim++) {
        if (kept & dim_bit(term->labels[dim]))
            term->labels[rank++] = term->labels[dim];
        else
            summed |= dim_bit(dim);
        single |= term->node->shape[dim] == 1 ? dim_bit(dim) : 0;
    }
    if (summed & ~single)
        term->node = node_sum(graph, term->node, summed, false);
    else if (summed)
        term->node = node_squeeze(graph, term->node, summed);
}

/* Of the labels that only this term has, those that become the rows or columns of its matrices. The
 * others join the batch: to merge dimensions that are not neighbours would take a copy. */
static DimSet choose_side(const Einsum *einsum, const Labelled *term, DimSet own)
{
    DimSet run = 0;
    for (int dim = term->node->rank - 1; dim >= 0; dim--) {
        if (own & dim_bit(term->labels[dim]))
            run |= dim_bit(term->labels[dim]);
        else if (run)
            break;
    }
    return volume(einsum, run) >= LONG_RUN ? run : own;
}

/* The term as a batch of matrices, whose rows and columns each merge a list of labels. */
static Node *as_matrices(const Einsum *einsum, const Labelled *term, const Dims *batch,
                         const Dims *rows, const Dims *columns)
{
    Dims order = *batch;
    int64_t merged[] = {1, 1};
    for (int side = 0; side < 2; side++) {
        const Dims *labels = side ? columns : rows;
        for (int index = 0; index < labels->count; index++) {
            order.at[order.count++] = labels->at[index];
            merged[side] *= einsum->sizes[labels->at[index]];
        }
    }
    Node *arranged = arrange(einsum->graph, term, &order);
    if (graph_failed(einsum->graph))
        return node_poison;
    Dims shape = dims_of(batch->count, arranged->shape);
    dims_append(einsum->graph->context, &shape, merged[0]);
    dims_append(einsum->graph->context, &shape, merged[1]);
    return node_reshape(einsum->graph, arranged, &shape);
}

static Labelled multiply_matrices(const Einsum *einsum, const Labelled *left, const Labelled *right,
                                  DimSet summed)
{
    DimSet in_left = labels_of(left), in_right = labels_of(right);
    DimSet row_labels = choose_side(einsum, left, in_left & ~in_right);
    DimSet column_labels = choose_side(einsum, right, in_right & ~in_left);
    Dims batch = {}, rows = {}, depth = {}, columns = {};
    append_labels(&batch, left, in_left & ~row_labels & ~summed);
    append_labels(&batch, right, in_right & ~column_labels & ~in_left);
    append_labels(&rows, left, row_labels);
    append_labels(&depth, left->node->count >= right->node->count ? left : right, summed);
    append_labels(&columns, right, column_labels);

    Node *left_matrices = as_matrices(einsum, left, &batch, &rows, &depth);
    Node *right_matrices = as_matrices(einsum, right, &batch, &depth, &columns);
    Node *product = node_matmul(einsum->graph, left_matrices, right_matrices);

    Dims labels = batch, shape = {};
    append_labels(&labels, left, row_labels);
    append_labels(&labels, right, column_labels);
    for (; shape.count < labels.count; shape.count++)
        shape.at[shape.count] = einsum->sizes[labels.at[shape.count]];
    return term_with(node_reshape(einsum->graph, product, &shape), &labels);
}

/* Multiplies two terms and sums over what they share, except for the labels in `kept`. */
static Labelled multiply_pair(const Einsum *einsum, Labelled left, Labelled right, DimSet kept)
{
    Graph *graph = einsum->graph;
    keep_labels(graph, &left, kept | labels_of(&right));
    keep_labels(graph, &right, kept | labels_of(&left));
    DimSet in_left = labels_of(&left), in_right = labels_of(&right);
    DimSet summed = in_left & in_right & ~kept;
    if (summed && in_left != in_right) {
        /* The result's last label is best among the columns, where it is contiguous. */
        bool swap =
            einsum->last_label != NO_DIM && in_left & ~in_right & dim_bit(einsum->last_label);
        return multiply_matrices(einsum, swap ? &right : &left, swap ? &left : &right, summed);
    }
    /* Without rows and columns it is elementwise work, which fuses. */
    Dims labels = {};
    append_labels(&labels, &left, in_right & ~in_left ? in_left & ~in_right : in_left);
    append_labels(&labels, &right, in_right & ~in_left ? in_right : 0);
    Node *factor = arrange(graph, &left, &labels);
    Labelled product = term_with(node_mul(graph, factor, arrange(graph, &right, &labels)), &labels);
    keep_labels(graph, &product, kept);
    return product;
}

/* Sets of terms are bit masks too. */
typedef struct Search {
    DimSet labels[1 << MOST_SEARCHED]; /* that the product of the set has */
    int splits[1 << MOST_SEARCHED];    /* the subset that is its left factor */
} Search;

static void search_orders(const Einsum *einsum, Search *search)
{
    int all = (1 << einsum->count) - 1;
    DimSet present[1 << MOST_SEARCHED];
    double costs[1 << MOST_SEARCHED];
    present[0] = 0;
    for (int set = 1; set <= all; set++)
        present[set] = present[set & (set - 1)] | labels_of(&einsum->terms[__builtin_ctz(set)]);
    for (int set = 1; set <= all; set++) {
        search->labels[set] = present[set] & (einsum->wanted | present[all & ~set]);
        int first = set & -set;
        costs[set] = set == first ? 0 : INFINITY;
        search->splits[set] = first;
        for (int left = (set - 1) & set; left; left = (left - 1) & set) {
            if (!(left & first))
                continue;
            double cost = costs[left] + costs[set & ~left] +
                          volume(einsum, search->labels[left] | search->labels[set & ~left]);
            if (cost < costs[set]) {
                costs[set] = cost;
                search->splits[set] = left;
            }
        }
    }
}

static Labelled multiply_set(const Einsum *einsum, const Search *search, int set)
{
    if (!(set & (set - 1)))
        return einsum->terms[__builtin_ctz(set)];
    Labelled left = multiply_set(einsum, search, search->splits[set]);
    Labelled right = multiply_set(einsum, search, set & ~search->splits[set]);
    return multiply_pair(einsum, left, right, search->labels[set]);
}

/* Multiplies the two terms whose product most shrinks what is held, those that share a label before
 * any that do not. */
static void multiply_best_pair(Einsum *einsum)
{
    DimSet once = 0, twice = 0, thrice = 0;
    for (int index = 0; index < einsum->count; index++) {
        DimSet labels = labels_of(&einsum->terms[index]);
        thrice |= twice & labels;
        twice |= once & labels;
        once |= labels;
    }
    int best[] = {0, 1};
    double least_growth = INFINITY;
    DimSet best_kept = twice | einsum->wanted;
    for (int first = 0; first < einsum->count; first++) {
        DimSet left = labels_of(&einsum->terms[first]);
        for (int second = first + 1; second < einsum->count; second++) {
            DimSet right = labels_of(&einsum->terms[second]);
            DimSet kept = (left | right) & (einsum->wanted | thrice | (twice & ~(left & right)));
            double growth = volume(einsum, kept) - volume(einsum, left) - volume(einsum, right);
            if (left & right && growth < least_growth) {
                least_growth = growth;
                best_kept = kept;
                best[0] = first;
                best[1] = second;
            }
        }
    }
    Labelled *terms = einsum->terms;
    terms[best[0]] = multiply_pair(einsum, terms[best[0]], terms[best[1]], best_kept);
    terms[best[1]] = terms[--einsum->count];
}

/* Leaves each label on one dimension of a term, and drops dimensions of size 1. */
static void prepare_terms(Einsum *einsum)
{
    for (int label = 0; label < MAX_RANK; label++)
        einsum->sizes[label] = 1;
    for (Labelled *term = einsum->terms; term < einsum->terms + einsum->count; term++) {
        take_diagonals(einsum->graph, term);
        for (int dim = 0; dim < term->node->rank; dim++)
            if (term->node->shape[dim] != 1)
                einsum->sizes[term->labels[dim]] = term->node->shape[dim];
    }
    for (Labelled *term = einsum->terms; term < einsum->terms + einsum->count; term++) {
        DimSet kept = 0;
        for (int dim = 0; dim < term->node->rank; dim++)
            kept |= term->node->shape[dim] != 1 ? dim_bit(term->labels[dim]) : 0;
        keep_labels(einsum->graph, term, kept);
    }
}

static Labelled multiply_terms(Einsum *einsum)
{
    Graph *graph = einsum->graph;
    Dtype dtype = einsum->terms[0].node->dtype;
    for (int index = 1; index < einsum->count; index++) {
        Dtype own = einsum->terms[index].node->dtype, both = dtype_promote(dtype, own);
        if (both == DTYPE_NONE)
            return (Labelled){node_fail(graph, "no integer dtype holds both %s and %s",
                                        dtype_name(dtype), dtype_name(own))};
        dtype = both;
    }
    for (Labelled *term = einsum->terms; term < einsum->terms + einsum->count; term++)
        term->node = node_as_factor(graph, term->node, dtype);
    while (einsum->count > MOST_SEARCHED && !context_interrupted(graph->context))
        multiply_best_pair(einsum);
    if (graph_failed(graph))
        return (Labelled){node_poison};

    Search search;
    search_orders(einsum, &search);
    Labelled product = multiply_set(einsum, &search, (1 << einsum->count) - 1);
    product.node = node_from_factors(graph, product.node, dtype);
    return product;
}

Node *node_einsum(Graph *graph, Labelled *terms, int count, const uint8_t *labels, int rank)
{
    Einsum einsum = {graph, .last_label = rank ? labels[rank - 1] : NO_DIM, terms, count};
    Dims order = {rank};
    for (int dim = 0; dim < rank; dim++) {
        order.at[dim] = labels[dim];
        einsum.wanted |= dim_bit(labels[dim]);
    }
    /* A lone operand adds up as in sum(), in 64 bits if it is integral, even over sizes of 1. */
    if (count == 1 && labels_of(terms) & ~einsum.wanted)
        terms->node =
            node_cast(graph, terms->node, reduction_dtype(REDUCE_SUM, terms->node->dtype));
    prepare_terms(&einsum);
    Labelled result = count > 1 ? multiply_terms(&einsum) : terms[0];
    keep_labels(graph, &result, einsum.wanted);
    return graph_failed(graph) ? node_poison : arrange(graph, &result, &order);
}
