/* explain(): the op tree, then the plan. The plan is the real planner's, run on a copy of the tree
 * against a backend that has no memory and describes each call instead of making it. */
#include "engine/core/memory.h"
#include "engine/core/number_text.h"
#include "engine/graph/plan/planner.h"

/* Deeper work is shown as one line, and counts as done before the plan begins. */
enum { DEEPEST_SHOWN = 200 };

static const char *label_of(const Node *node)
{
    static const char *const kinds[] = {
        [NODE_CAST] = "cast",        [NODE_REAL] = "real",       [NODE_IMAG] = "imag",
        [NODE_CONJ] = "conj",        [NODE_COMPLEX] = "complex", [NODE_ALIAS] = "alias",
        [NODE_TAKE] = "take",        [NODE_VIEW] = "view",       [NODE_RESHAPE] = "reshape",
        [NODE_CONCAT] = "join",      [NODE_UPDATE] = "update",   [NODE_TRANSFER] = "transfer",
        [NODE_OUTPUT] = "result of",
    };
    if (node->name && (node->value || node->kind == NODE_CONSTANT))
        return node->name;
    if (node->value)
        return !node->value->buffer ? "positions" : node->next_view != node ? "view" : "tensor";
    switch (node->kind) {
    case NODE_APPLY: return scalar_ops[node->op].name;
    case NODE_REDUCE: return reduction_name(node->reduction);
    case NODE_ROUTINE: return node->primitive->name;
    default: return kinds[node->kind];
    }
}

static void print_tree(Graph *graph, Node *node, int depth, FILE *output)
{
    bool literal = node->kind == NODE_CONSTANT && !node->name;
    fprintf(output, "%*s%s  %s %s", 2 * depth, "",
            literal ? number_text(node->number).text : label_of(node), dtype_name(node->dtype),
            SHAPE_TEXT(node));
    if (node->device != DEVICE_CPU)
        fprintf(output, " on %s", device_text(node->device).text);
    if (node->rule)
        fprintf(output, "  [%s]", node->rule);
    bool has_inputs = !node->value && node->input_count, seen = node->visit == graph->visit;
    fputs(has_inputs && seen                     ? "  (as above)\n"
          : has_inputs && depth == DEEPEST_SHOWN ? "  (and more)\n"
                                                 : "\n",
          output);
    node->visit = graph->visit;
    for (int index = 0; has_inputs && !seen && depth < DEEPEST_SHOWN && index < node->input_count;
         index++)
        print_tree(graph, node->inputs[index], depth + 1, output);
}

/* The backend that describes. Backends take no state, so while it runs this is its own. */
static struct Rehearsal {
    FILE *output;
    const Graph *graph;
    const Backend *cpu, *gpu;
    int steps;
} rehearsal;

static void destroy_pretence(Buffer *buffer)
{
    free(buffer);
}

static Buffer *pretend_to_allocate(Context *context, Device device, size_t size)
{
    Buffer *buffer = memory_allocate(context, 1, sizeof *buffer);
    if (buffer)
        *buffer = (Buffer){1, device, true, size, (char *)buffer, destroy_pretence};
    return buffer;
}

static bool describe_launch(Context *, Launch *launch)
{
    fprintf(rehearsal.output, "  %d. fused kernel on %s, over %s%s\n", ++rehearsal.steps,
            device_text(launch->device).text,
            shape_text(launch->layout.rank, launch->layout.shape).text,
            launch->in_place ? ", in place" : "");
    program_print(launch->program, launch->constants, rehearsal.output);
    return true;
}

static bool describe_routine(Context *, const RoutineCall *call)
{
    const Planner *planner = rehearsal.graph->planner;
    const Node *node = planner->agenda[planner->agenda_length - 1];
    fprintf(rehearsal.output, "  %d. %s on %s%s:", ++rehearsal.steps, node->primitive->name,
            device_text(call->device).text,
            call->device == node->device ? "" : " (it has no GPU form)");
    for (int index = 0; index < MAX_ROUTINE_INPUTS && call->inputs[index]; index++) {
        const Tensor *input = call->inputs[index];
        fprintf(rehearsal.output, "%s %s %s", index ? "," : "", dtype_name(input->dtype),
                shape_text(input->rank, input->shape).text);
    }
    fprintf(rehearsal.output, " -> %s %s\n", dtype_name(node->dtype), SHAPE_TEXT(node));
    return true;
}

static RoutineFunction *find_description(const RoutineCall *call)
{
    bool offered = call->device == DEVICE_CPU || rehearsal.gpu->find_routine(call);
    return offered ? describe_routine : nullptr;
}

static bool describe_transfer(Context *, Tensor *target, const Tensor *source)
{
    fprintf(rehearsal.output, "  %d. copy %s from %s to %s\n", ++rehearsal.steps,
            size_text((double)tensor_bytes(source)).text, device_text(source->buffer->device).text,
            device_text(target->buffer->device).text);
    return true;
}

static const Backend describing_backend = {pretend_to_allocate, describe_launch, find_description,
                                           .transfer = describe_transfer};

typedef struct Copies {
    Node **at;
    size_t count, capacity;
} Copies;

static Node *copy_leaf(Graph *graph, const Node *node)
{
    Context *context = graph->context;
    if (node->kind == NODE_CONSTANT)
        return node_full_like(graph, node, node->number);
    Node *copy = node_of_tensor(graph, node->value ? tensor_share(context, node->value)
                                                   : tensor_new(context, node->device, node->dtype,
                                                                node->rank, node->shape));
    if (copy != node_poison)
        copy->device = node->device;
    return copy;
}

static Node *copy_tree(Graph *graph, Copies *copies, Node *node, int depth)
{
    if (copies->at && node->visit == graph->visit)
        return copies->at[node->slot];
    bool ends =
        node->value || node->input_count == 0 || depth >= DEEPEST_SHOWN ||
        (node->kind == NODE_OUTPUT && (node->inputs[0]->value || depth + 1 == DEEPEST_SHOWN));
    Node *copy = ends ? copy_leaf(graph, node) : node_poison;
    Node **inputs =
        ends ? nullptr : memory_allocate(graph->context, (size_t)node->input_count, sizeof *inputs);
    if (inputs) {
        for (int index = 0; index < node->input_count; index++)
            inputs[index] = copy_tree(graph, copies, node->inputs[index], depth + 1);
        Dims shape = node_dims(node);
        copy = node_copy(graph, node, &shape, inputs);
        free(inputs);
    }
    if (!memory_reserve(graph->context, &copies->at, &copies->capacity, copies->count + 1,
                        sizeof copy))
        return node_poison;
    node->visit = graph->visit;
    node->slot = (int)copies->count;
    return copies->at[copies->count++] = copy;
}

static void print_plan(Graph *graph, Node *node, FILE *output)
{
    Context *context = graph->context;
    rehearsal = (struct Rehearsal){output, graph, context->cpu, context->gpu, 0};
    context->cpu = context->gpu = &describing_backend;

    const Object *mark = temporaries_mark(context);
    Copies copies = {nullptr, 0, 0};
    graph->visit++;
    Node *copy = node_retain(copy_tree(graph, &copies, node, 0));
    free(copies.at);
    temporaries_drop(context, mark);
    if (graph_compute(graph, &copy, 1) && rehearsal.steps == 0)
        fputs("  nothing to compute\n", output);
    node_release(copy);

    context->cpu = rehearsal.cpu;
    context->gpu = rehearsal.gpu;
}

bool graph_explain(Graph *graph, Node *node, FILE *output)
{
    if (graph_failed(graph))
        return false;
    fputs("op tree:\n", output);
    graph->visit++;
    print_tree(graph, node, 1, output);
    fputs("plan:\n", output);
    print_plan(graph, node, output);
    return !graph_failed(graph);
}
