/* Cheap complex work (sums, products, conjugates) takes less time than splitting its operands into
 * planes and joining its result. So on the CPU it is done on the parts as they lie, as real work on
 * twice as many elements. What is the same for every element is still computed as it was. */
#include "engine/graph/plan/term.h"

static int input_count(const Term *term)
{
    if (term->kind == NODE_TENSOR || term->kind == NODE_CONSTANT || term->kind == TERM_POSITION)
        return 0;
    if (term->kind != NODE_APPLY)
        return term->kind == NODE_COMPLEX ? 2 : 1;
    return scalar_op_arity(term->op);
}

/* For a complex term that varies from element to element. */
static bool can_interleave(const Term *terms, const Term *term)
{
    if (term->kind != NODE_APPLY)
        return term->kind == NODE_TENSOR || term->kind == NODE_CONJ ||
               (term->kind == NODE_REDUCE && term->op == REDUCE_SUM);
    return term->op == OP_ADD || term->op == OP_SUB || term->op == OP_NEG || term->op == OP_MUL ||
           (term->op == OP_DIV && !dtype_is_complex(terms[term->in[1]].dtype));
}

bool terms_as_interleaved(const Term *terms, int count, Term *real)
{
    bool varies[MAX_TERMS];
    for (int index = 0; index < count; index++) {
        const Term *term = &terms[index];
        bool is_leaf = term->kind == NODE_TENSOR || term->kind == TERM_POSITION;
        varies[index] = term->kind == NODE_TAKE || (is_leaf && !term->uniform);
        for (int input = 0; !varies[index] && input < input_count(term); input++)
            varies[index] = varies[term->in[input]];
        real[index] = *term;
        if (!varies[index] && !term->stored)
            continue;
        if (!varies[index] || !dtype_is_complex(term->dtype) || !can_interleave(terms, term))
            return false;
        real[index].dtype = dtype_to_real(term->dtype);
        if (term->kind == NODE_APPLY || term->kind == NODE_CONJ)
            real[index].kind = term->kind == NODE_CONJ ? TERM_PAIRED_CONJ : TERM_PAIRED;
    }
    return true;
}
