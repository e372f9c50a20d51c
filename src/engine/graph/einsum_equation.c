#include <string.h>

#include "engine/core/memory.h"
#include "engine/graph/einsum.h"
#include "engine/graph/graph.h"

/* A symbol is a letter's place here, or LETTERS + d for the d'th dimension from the end of those
 * that "..." stands for. Symbols get labels as they appear. */
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
enum { LETTERS = sizeof letters - 1, SYMBOLS = LETTERS + MAX_RANK };

typedef struct Equation {
    Context *context;
    const char *next;
    int label_count, ellipsis_rank;
    int uses[SYMBOLS];
    uint8_t labels[SYMBOLS];
    int64_t sizes[SYMBOLS];
} Equation;

/* The symbols of one operand or of the result. */
typedef struct Subscripts {
    Dims symbols;
    int ellipsis; /* where it stands among them, or NO_DIM */
} Subscripts;

static bool take(Equation *equation, const char *text)
{
    equation->next += strspn(equation->next, " ");
    bool found = strncmp(equation->next, text, strlen(text)) == 0;
    equation->next += found ? strlen(text) : 0;
    return found;
}

static bool read_subscripts(Equation *equation, Subscripts *subscripts)
{
    *subscripts = (Subscripts){.ellipsis = NO_DIM};
    for (;;) {
        if (take(equation, "...")) {
            if (subscripts->ellipsis != NO_DIM)
                return context_fail(equation->context, "einsum: a term may have only one '...'");
            subscripts->ellipsis = subscripts->symbols.count;
            continue;
        }
        const char *letter = *equation->next ? strchr(letters, *equation->next) : nullptr;
        if (!letter)
            break;
        equation->next++;
        if (!dims_append(equation->context, &subscripts->symbols, letter - letters))
            return false;
    }
    const char *next = equation->next;
    return !*next || *next == ',' || strncmp(next, "->", 2) == 0 ||
           context_fail(equation->context, "einsum: subscripts must be letters, at \"%.20s\"",
                        next);
}

static void expand_ellipsis(Equation *equation, Subscripts *subscripts, int rank)
{
    for (int dim = 0; dim < rank && subscripts->ellipsis != NO_DIM; dim++)
        dims_insert(equation->context, &subscripts->symbols, subscripts->ellipsis, LETTERS + dim);
}

static bool fail_on_sizes(Equation *equation, int64_t symbol, int64_t size, int64_t other)
{
    return context_fail(equation->context, "einsum: '%.*s' has sizes %lld and %lld",
                        symbol < LETTERS ? 1 : 3, symbol < LETTERS ? &letters[symbol] : "...",
                        (long long)size, (long long)other);
}

static bool label_dim(Equation *equation, Labelled *term, int dim, int64_t symbol)
{
    int64_t size = term->node->shape[dim], *known = &equation->sizes[symbol];
    if (!equation->uses[symbol]++) {
        if (equation->label_count == MAX_RANK)
            return context_fail(equation->context, "einsum: more than %d subscripts", MAX_RANK);
        equation->labels[symbol] = (uint8_t)equation->label_count++;
        *known = size;
    }
    term->labels[dim] = equation->labels[symbol];
    for (int twin = 0; twin < dim; twin++)
        if (term->labels[twin] == term->labels[dim] && term->node->shape[twin] != size)
            return fail_on_sizes(equation, symbol, term->node->shape[twin], size);
    if (*known == 1)
        *known = size;
    return size == 1 || size == *known || fail_on_sizes(equation, symbol, *known, size);
}

static bool read_operand(Equation *equation, Labelled *term, int number)
{
    Subscripts subscripts;
    if (!read_subscripts(equation, &subscripts))
        return false;
    int unnamed = term->node->rank - subscripts.symbols.count;
    if (unnamed < 0 || (unnamed > 0 && subscripts.ellipsis == NO_DIM))
        return context_fail(equation->context, "einsum: operand %d has shape %s but %d subscript%s",
                            number + 1, SHAPE_TEXT(term->node), subscripts.symbols.count,
                            subscripts.symbols.count == 1 ? "" : "s");
    expand_ellipsis(equation, &subscripts, unnamed);
    if (unnamed > equation->ellipsis_rank)
        equation->ellipsis_rank = unnamed;
    for (int dim = 0; dim < term->node->rank; dim++)
        if (!label_dim(equation, term, dim, subscripts.symbols.at[dim]))
            return false;
    return true;
}

/* Without an arrow, the result has "..." and then the letters that occur once, in order. */
static bool read_result(Equation *equation, Subscripts *result)
{
    *result = (Subscripts){.ellipsis = 0};
    if (!take(equation, "->")) {
        for (int symbol = 0; symbol < LETTERS; symbol++)
            if (equation->uses[symbol] == 1)
                dims_append(equation->context, &result->symbols, symbol);
    } else if (read_subscripts(equation, result) && *equation->next) {
        return context_fail(equation->context, "einsum: only one term may follow the arrow");
    }
    DimSet seen = 0;
    for (int dim = 0; dim < result->symbols.count; dim++) {
        int symbol = (int)result->symbols.at[dim];
        if (!equation->uses[symbol] || seen & dim_bit(symbol))
            return context_fail(equation->context, "einsum: '%c' %s", letters[symbol],
                                equation->uses[symbol] ? "occurs twice in the result"
                                                       : "is in the result but in no operand");
        seen |= dim_bit(symbol);
    }
    expand_ellipsis(equation, result, equation->ellipsis_rank);
    return !equation->context->failed;
}

static Node *evaluate(Graph *graph, Equation *equation, Labelled *terms, int count)
{
    for (int index = 0; index < count; index++) {
        if (!read_operand(equation, &terms[index], index))
            return node_poison;
        take(equation, ",");
    }
    Subscripts result;
    if (!read_result(equation, &result))
        return node_poison;
    uint8_t labels[MAX_RANK];
    for (int dim = 0; dim < result.symbols.count; dim++)
        labels[dim] = equation->labels[result.symbols.at[dim]];
    return node_einsum(graph, terms, count, labels, result.symbols.count);
}

Node *node_einsum_equation(Graph *graph, const char *equation, Node *const *operands, int count)
{
    size_t written = 1;
    for (const char *next = equation; *next && *next != '>'; next++)
        written += *next == ',';
    if (written != (size_t)count)
        return node_fail(graph, "einsum: the equation has %zu term%s but there %s %d operand%s",
                         written, written == 1 ? "" : "s", count == 1 ? "is" : "are", count,
                         count == 1 ? "" : "s");
    Labelled *terms = memory_allocate(graph->context, (size_t)count, sizeof *terms);
    if (!terms)
        return node_poison;
    for (int index = 0; index < count; index++)
        terms[index].node = node_settle(graph, operands[index]);
    Node *result = evaluate(graph, &(Equation){graph->context, equation}, terms, count);
    free(terms);
    return result;
}
