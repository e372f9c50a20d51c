/* Bringing a node's elements to the host: all at once, one, or block by block. */
#include "engine/graph/plan/planner.h"

enum { STREAM_BLOCK_BYTES = 4 << 20 };

static bool compute_for_reading(Graph *graph, Node *node)
{
    return node->value ? graph_audit(graph) : graph_compute(graph, &node, 1);
}

const Tensor *graph_read(Graph *graph, Node *node)
{
    node = node_settle(graph, node);
    if (!compute_for_reading(graph, node))
        return nullptr;
    /* The reader gets a tensor of its own, as the planner may swap the node's for an equal one. */
    const Tensor *value = node->value;
    bool readable = tensor_is_on(value, DEVICE_CPU) && tensor_is_contiguous(value);
    return node_of_tensor(graph, readable ? tensor_share(graph->context, value)
                                          : planner_copy(graph, value, DEVICE_CPU))
        ->value;
}

Number graph_read_number(Graph *graph, Node *node)
{
    if (node->kind == NODE_CONSTANT && !graph_failed(graph))
        return node->number;
    if (!compute_for_reading(graph, node))
        return number_integer(0);
    const Tensor *tensor =
        tensor_is_on(node->value, DEVICE_CPU) ? node->value : graph_read(graph, node);
    Number number = tensor ? number_read(tensor->dtype, tensor_data(tensor)) : number_integer(0);
    return graph_audit(graph) ? number : number_integer(0);
}

static bool consume_node(Graph *graph, Node *node, const Object *mark, BlockConsumer *consume,
                         void *state)
{
    node_retain(node);
    temporaries_drop(graph->context, mark);
    const Tensor *block = graph_read(graph, node);
    bool done = block && consume(state, tensor_data(block), block->count);
    node_release(node);
    temporaries_drop(graph->context, mark);
    return done;
}

/* Moves `start` to the next block: `step` along `split`, carrying into the dimensions before it. */
static bool advance(const Node *node, int64_t *start, int split, int64_t step)
{
    for (int dim = split; dim >= 0; dim--) {
        start[dim] += dim == split ? step : 1;
        if (start[dim] < node->shape[dim])
            return true;
        start[dim] = 0;
    }
    return false;
}

bool graph_stream(Graph *graph, Node *node, BlockConsumer *consume, void *state)
{
    if (node->kind == NODE_CONSTANT && node->count == 1) {
        double element[2];
        number_write(node->dtype, element, node->number);
        return !graph_failed(graph) && consume(state, element, 1);
    }
    const Object *mark = temporaries_mark(graph->context);
    int64_t room = STREAM_BLOCK_BYTES / dtype_size(node->dtype);
    if (node->count <= room)
        return node->count ? consume_node(graph, node, mark, consume, state) : !graph_failed(graph);

    /* A block has all of the dimensions after `split`, and as much of that one as fits. */
    int split = node->rank - 1;
    for (; node->shape[split] <= room; split--)
        room /= node->shape[split];
    ViewAxis axes[MAX_RANK];
    int64_t start[MAX_RANK] = {};
    for (int dim = 0; dim < node->rank; dim++)
        axes[dim] = (ViewAxis){dim < split ? 1 : node->shape[dim], 1, dim, NO_DIM};
    do {
        int64_t left = node->shape[split] - start[split];
        axes[split].size = left < room ? left : room;
        Node *block = node_view_early(graph, node, &(View){node->rank, axes, start});
        if (context_interrupted(graph->context) ||
            !consume_node(graph, block, mark, consume, state))
            return false;
    } while (advance(node, start, split, room));
    return true;
}
