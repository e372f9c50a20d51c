#include "engine/cpu/indexing/scan.h"

#include "engine/core/resources.h"
#include "engine/cpu/indexing/indexing.h"

/* The tensor as batches of `lines` lines, each batch cut into `bands` bands like `first`. */
typedef struct ScanJob {
    ScanKernel *kernel;
    Band first;
    int64_t lines, bands;
    int size;
} ScanJob;

static void scan_band(const void *state, int64_t index, int)
{
    const ScanJob *job = state;
    Band band = job->first;
    int64_t batch = index / job->bands, line = index % job->bands * band.lines;
    int64_t offset = (batch * job->lines * band.length + line * band.spacing) * job->size;
    band.source = (const char *)band.source + offset;
    band.target = (char *)band.target + offset;
    band.lines = (int)least_of(band.lines, job->lines - line);
    job->kernel(&band);
}

/* As many columns as fit the cache, but few enough to give each thread a share. */
static int64_t columns_in_band(int64_t columns, int64_t batches, int threads)
{
    enum { NARROWEST = 64 };
    int64_t bands = pieces_of(columns, MOST_LINES);
    if (batches < threads)
        bands = least_of(pieces_of(bands, threads) * threads, pieces_of(columns, NARROWEST));
    return pieces_of(columns, bands);
}

/* Enough for a call to be worth its cost. */
static int64_t rows_in_band(int64_t length)
{
    return pieces_of(MOST_LINES / FEW_LINES, length) * FEW_LINES;
}

bool cpu_scan(Context *context, const RoutineCall *call)
{
    const ScanOptions *options = call->options;
    const Tensor *result = call->outputs[0];
    int64_t length = result->shape[options->dim], columns = 1;
    for (int dim = options->dim + 1; dim < result->rank; dim++)
        columns *= result->shape[dim];
    int64_t batches = result->count / (length * columns);
    int threads = resources_threads(context, 2 * (double)result->count);

    ScanJob job = {ISA_SELECT(scan_table)->find(result->dtype, options->scan),
                   {tensor_data(call->inputs[0]), tensor_data(result), length, columns, 1},
                   columns,
                   .size = dtype_size(result->dtype)};
    if (columns == 1) { /* the lines are whole rows, all in one batch */
        job.first.spacing = length;
        job.first.lines = (int)least_of(rows_in_band(length), pieces_of(batches, threads));
        job.lines = batches;
        batches = 1;
    } else {
        job.first.lines = (int)columns_in_band(columns, batches, threads);
    }
    job.bands = pieces_of(job.lines, job.first.lines);
    share_pieces(scan_band, &job, batches * job.bands, threads);
    return !context_interrupted(context);
}
