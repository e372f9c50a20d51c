#include "engine/cpu/scan.h"

#include "engine/core/resources.h"
#include "engine/cpu/indexing.h"

/* The tensor as (batches, length, width), cut into bands of columns. */
typedef struct ScanJob {
    ScanKernel *kernel;
    const char *source;
    char *target;
    int64_t length, width, band, bands;
    int size;
} ScanJob;

static void scan_band(const void *state, int64_t index, int thread)
{
    (void)thread;
    const ScanJob *job = state;
    int64_t batch = job->bands == 1 ? index : index / job->bands;
    int64_t column = (index - batch * job->bands) * job->band;
    int64_t offset = (batch * job->length * job->width + column) * job->size;
    job->kernel(job->source + offset, job->target + offset, job->length, job->width,
                (int)least_of(job->band, job->width - column));
}

bool cpu_scan(Context *context, const RoutineCall *call)
{
    enum { NARROWEST_BAND = 64 };
    const ScanOptions *options = call->options;
    const Tensor *result = call->outputs[0];
    ScanJob job = {ISA_SELECT(scan_table)->find(result->dtype, options->scan),
                   tensor_data(call->inputs[0]),
                   tensor_data(result),
                   result->shape[options->dim],
                   .width = 1,
                   .size = dtype_size(result->dtype)};
    for (int dim = options->dim + 1; dim < result->rank; dim++)
        job.width *= result->shape[dim];
    int64_t batches = result->count / (job.length * job.width);
    int threads = resources_threads(context, 2 * (double)result->count);

    job.bands = pieces_of(job.width, SCAN_COLUMNS);
    if (batches < threads)
        job.bands =
            least_of(pieces_of(job.bands, threads) * threads, pieces_of(job.width, NARROWEST_BAND));
    job.band = pieces_of(job.width, job.bands);
    job.bands = pieces_of(job.width, job.band);
    share_pieces(scan_band, &job, batches * job.bands, threads);
    return !context_interrupted(context);
}
