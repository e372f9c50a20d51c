#include "engine/graph/element.h"

/* Any other dtype takes a program of several instructions: to round it, or for its two parts. */
static bool is_one_plane(Dtype dtype)
{
    return dtype == dtype_widened(dtype) && !dtype_is_complex(dtype);
}

Node *node_fold(Graph *graph, ScalarOp op, Dtype dtype, Node *const *inputs, int count)
{
    Dtype given = inputs[0]->dtype;
    if (scalar_ops[op].form > FORM_COMPARE || !is_one_plane(given) || !is_one_plane(dtype) ||
        !graph_allows_short_cuts(graph))
        return nullptr;
    Constant operands[2] = {{.u64 = 0}, {.u64 = 0}};
    for (int index = 0; index < count; index++) {
        Number spare;
        const Number *number = node_known_number(inputs[index], &spare);
        if (!number || inputs[index]->dtype != given ||
            (index == 1 && op_can_fault(op, dtype) && number_real(*number) <= 0))
            return nullptr;
        element_store(number, given, &operands[index]);
    }
    Constant result = graph->context->cpu->apply(op, lane_of(given), operands);
    Node *node = node_new_number(graph, dtype);
    if (node != node_poison)
        element_load(&node->number, dtype, &result);
    return node;
}
