/* Complex work that never mixes the two parts (sums, copies, real multiples) is the same real work
 * on twice as many elements, and so needs no splitting into planes and no joining. */
#include "engine/graph/plan/term.h"

static bool treats_parts_alike(const Term *terms, const Term *term)
{
    if (!dtype_is_complex(term->dtype)) /* a real factor, the same for every element */
        return term->kind == NODE_CONSTANT || (term->kind == NODE_TENSOR && term->uniform);
    if (term->kind == NODE_TENSOR)
        return !term->uniform;
    if (term->kind == NODE_REDUCE)
        return term->op == REDUCE_SUM;
    if (term->kind != NODE_APPLY)
        return false;
    bool scales =
        !dtype_is_complex(terms[term->in[0]].dtype) || !dtype_is_complex(terms[term->in[1]].dtype);
    return term->op == OP_ADD || term->op == OP_SUB || term->op == OP_NEG ||
           ((term->op == OP_MUL || term->op == OP_DIV) && scales);
}

bool terms_as_interleaved(const Term *terms, int count, Term *real)
{
    for (int index = count - 1; index >= 0; index--) {
        if (!treats_parts_alike(terms, &terms[index]))
            return false;
        real[index] = terms[index];
        real[index].dtype = dtype_to_real(terms[index].dtype);
    }
    return true;
}
