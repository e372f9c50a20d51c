/* Scans. A few long lines are cut into chunks: one pass totals each chunk, the totals are scanned
 * in their turn, and a second pass starts each chunk from the total of those before it. */
#include "gpu/kernel.h"
#include "gpu/kernel_text.h"
#include "gpu/routines.h"

static bool runs_are_aligned(const void *data, Dtype dtype)
{
    return (uintptr_t)data % (uintptr_t)(SCAN_RUN * dtype_size(dtype)) == 0;
}

/* Takes the data and the sizes from `arguments`. */
static void scan(Job *job, ScanArguments arguments, Reduction reduction, Dtype input, Dtype output)
{
    enum { LEAST_TURNS = 4 }; /* of a team's loop, to repay two more launches */
    int64_t lines = arguments.outer * arguments.inner, length = arguments.length;
    Team team = team_for(lines, length, SCAN_RUN, arguments.inner == 1);
    int64_t turn = (int64_t)team.size * SCAN_RUN;
    int64_t most_chunks = pieces_of(ENOUGH_BLOCKS / 2, team_blocks(team, lines));
    int64_t turns = pieces_of(length, turn), turns_in_chunk = pieces_of(turns, most_chunks);
    if (turns_in_chunk < LEAST_TURNS)
        turns_in_chunk = least_of(turns, LEAST_TURNS);
    arguments.team = team;
    arguments.chunk_length = turns_in_chunk * turn;
    arguments.chunks = pieces_of(turns, turns_in_chunk);
    arguments.wide = arguments.inner == 1 && (lines == 1 || length % SCAN_RUN == 0) &&
                     runs_are_aligned(arguments.input, input) &&
                     runs_are_aligned(arguments.output, output);

    CUfunction kernel =
        kernel_find(job, kernel_text_for_scan(reduction, input, output).text, "scan");
    int64_t blocks = team_blocks(team, lines * arguments.chunks);
    if (arguments.chunks > 1) {
        Dtype total = total_dtype(reduction, lane_of(output));
        arguments.totals = job_scratch(job, (size_t)(lines * arguments.chunks * dtype_size(total)));
        ScanArguments totalling = arguments;
        totalling.output = nullptr;
        kernel_launch(job, kernel, blocks, &totalling);
        ScanArguments of_totals = {arguments.totals, arguments.totals, nullptr,
                                   arguments.outer,  arguments.chunks, arguments.inner};
        scan(job, of_totals, reduction, total, total);
    }
    kernel_launch(job, kernel, blocks, &arguments);
}

void gpu_scan(Job *job, const RoutineCall *call)
{
    static const Reduction reductions[SCAN_COUNT] = {[SCAN_SUM] = REDUCE_SUM,
                                                     [SCAN_PROD] = REDUCE_PROD,
                                                     [SCAN_MAX] = REDUCE_MAX,
                                                     [SCAN_MIN] = REDUCE_MIN};
    const ScanOptions *options = call->options;
    const Tensor *x = call->inputs[0];
    ScanArguments arguments = {tensor_data(x), tensor_data(call->outputs[0]), .outer = 1,
                               .length = x->shape[options->dim]};
    for (int dim = 0; dim < options->dim; dim++)
        arguments.outer *= x->shape[dim];
    arguments.inner = x->count / arguments.outer / arguments.length;
    scan(job, arguments, reductions[options->scan], x->dtype, x->dtype);
}

void sum_running(Job *job, void *data, Dtype dtype, int64_t outer, int64_t length, int64_t inner)
{
    /* A job of its own frees the scratch space, as a sort asks for many of these. */
    Job part = job_begin(job->context, job->device);
    scan(&part, (ScanArguments){data, data, nullptr, outer, length, inner}, REDUCE_SUM, dtype,
         dtype);
    job_end(&part);
}
