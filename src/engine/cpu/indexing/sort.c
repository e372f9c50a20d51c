/* Sorting and searching rows. Many rows are shared among the threads; a few long ones are each
 * sorted by all of them. */
#include "engine/cpu/indexing/sort.h"

#include <string.h>

#include "engine/core/resources.h"
#include "engine/cpu/indexing/indexing.h"

enum { MOST_STRETCHES = 256, LONG_ROW = 1 << 15, SHORT_ROW = 64, ROWS_IN_GROUP = 128 };

typedef struct SortJob {
    const KeyKernels *kernels, *slot_kernels;
    Keying keying;
    const Tensor *source, *target;
    const SortOptions *options;
    int64_t length, wanted; /* of a row of the source, and of the target */
    char *scratch;          /* a row for each thread, if only a part is wanted */
    int threads;            /* for each row */
} SortJob;

/* Elements that are being put in order: a row, or a run of its slots whose leading bits agreed. */
typedef struct Work {
    const SortJob *job;
    Members members;
    void *target;
    int64_t count, begin, end; /* the stretch that is wanted */
    int threads;
    Packing packing;
} Work;

static const KeyKernels *kernels_for(Dtype dtype)
{
    return dtype_size(dtype) == 4 ? ISA_SELECT(keys_32) : ISA_SELECT(keys_64);
}

static Keying keying_for(Dtype dtype, bool descending, bool merges_zeros)
{
    int64_t flip = (dtype == DTYPE_UINT64 ? INT64_MIN : 0) ^ (descending ? -1 : 0);
    switch (dtype) {
    case DTYPE_FLOAT32: return (Keying){INT32_MAX, 0x7f800000, flip, merges_zeros};
    case DTYPE_FLOAT64: return (Keying){INT64_MAX, 0x7ff0000000000000, flip, merges_zeros};
    default: return (Keying){.flip = flip};
    }
}

typedef void Pass(Work *work, int64_t begin, int64_t end);

ALWAYS_INLINE void share_pass(Pass *pass, Work *work, int64_t count)
{
    if (work->threads == 1 || count < LONG_ROW) {
        pass(work, 0, count);
        return;
    }
    int64_t share = pieces_of(count, work->threads);
#pragma omp parallel for num_threads(work->threads)
    for (int64_t begin = 0; begin < count; begin += share)
        pass(work, begin, least_of(begin + share, count));
}

static void sort_keys(const Work *work, const KeyKernels *kernels)
{
    if (work->threads == 1) {
        kernels->sort(work->members.slots, work->count, work->begin, work->end, false);
        return;
    }
#pragma omp parallel num_threads(work->threads)
#pragma omp single
    kernels->sort(work->members.slots, work->count, work->begin, work->end, true);
}

static void encode(Work *work, int64_t begin, int64_t end)
{
    work->job->kernels->encode(work->members.keying, work->members.row, work->members.slots, begin,
                               end);
}

static void decode(Work *work, int64_t begin, int64_t end)
{
    const char *keys =
        (char *)work->members.slots + work->begin * dtype_size(work->job->source->dtype);
    work->job->kernels->decode(work->members.keying, keys, work->target, begin, end);
}

static void measure(Work *work, int64_t begin, int64_t end)
{
    Packing found, *packing = &work->packing;
    if (end - begin == work->count) {
        work->job->kernels->measure(&work->members, packing, begin, end);
        return;
    }
    work->job->kernels->measure(&work->members, &found, begin, end);
#pragma omp critical
    {
        packing->least = least_of(packing->least, found.least);
        packing->greatest = greatest_of(packing->greatest, found.greatest);
    }
}

static void pack(Work *work, int64_t begin, int64_t end)
{
    work->job->kernels->pack(&work->members, &work->packing, begin, end);
}

static int bit_length(uint64_t number)
{
    return number ? 64 - __builtin_clzll(number) : 0;
}

/* The first slot from `from` on, up to `end`, that begins a run. */
static int64_t next_run(const Work *work, int64_t from, int64_t end)
{
    const int64_t *slots = work->members.slots;
    while (from < end && (slots[from] ^ slots[from - 1]) >> work->packing.index_bits == 0)
        from++;
    return from;
}

static void order_members(Work *work);

/* Leaves bare indices in a stretch of whole runs, each run in the order of its keys' other bits. */
static void settle_runs(const Work *work, int64_t begin, int64_t end)
{
    int64_t *slots = work->members.slots, index_mask = ((int64_t)1 << work->packing.index_bits) - 1;
    while (begin < end) {
        int64_t next = work->packing.shift ? next_run(work, begin + 1, end) : end;
        for (int64_t slot = begin; slot < next; slot++)
            slots[slot] &= index_mask;
        if (next - begin > 1 && work->packing.shift) {
            Work run = {work->job,
                        {work->members.keying, work->members.row, slots + begin, true},
                        .count = next - begin,
                        .begin = work->begin > begin ? work->begin - begin : 0,
                        .end = least_of(work->end, next) - begin,
                        .threads = 1};
            order_members(&run);
        }
        begin = next;
    }
}

static void settle(const Work *work, int64_t begin, int64_t end)
{
    if (work->threads == 1 || end - begin < LONG_ROW) {
        settle_runs(work, begin, end);
        return;
    }
    int64_t cuts[MOST_STRETCHES + 1] = {begin}, size = pieces_of(end - begin, MOST_STRETCHES);
    for (int index = 1; index <= MOST_STRETCHES; index++) {
        int64_t cut = least_of(cuts[index - 1] + size, end);
        cuts[index] = work->packing.shift ? next_run(work, cut, end) : cut;
    }
#pragma omp parallel for num_threads(work->threads) schedule(dynamic)
    for (int index = 0; index < MOST_STRETCHES; index++)
        settle_runs(work, cuts[index], cuts[index + 1]);
}

/* Fills the wanted slots with the indices of the members that belong there. */
static void order_members(Work *work)
{
    const SortJob *job = work->job;
    Packing *packing = &work->packing;
    *packing = (Packing){INT64_MAX, INT64_MIN, 0, bit_length((uint64_t)job->length - 1)};
    share_pass(measure, work, work->count);
    uint64_t range = (uint64_t)packing->greatest - (uint64_t)packing->least;
    if (range == 0 && work->members.listed && job->wanted == job->length)
        return; /* equal, and already in the order of their indices */
    int excess = bit_length(range) + packing->index_bits - 63;
    packing->shift = excess > 0 ? excess : 0;
    share_pass(pack, work, work->count);
    sort_keys(work, job->slot_kernels);
    if (interrupt_requested)
        return;

    /* The runs at the ends of the stretch may have members outside it, which could belong in it. */
    int64_t *slots = work->members.slots, begin = work->begin, end = work->end;
    int64_t index_mask = ((int64_t)1 << packing->index_bits) - 1;
    if (packing->shift && end < work->count)
        end += job->slot_kernels->partition(slots + end, work->count - end,
                                            slots[end - 1] | index_mask);
    if (packing->shift && begin > 0)
        begin = job->slot_kernels->partition(slots, begin, (slots[begin] & ~index_mask) - 1);
    settle(work, begin, end);
}

/* One thread's single pass beats the several of a partial sort, unless many threads share those. */
static bool wants_leaders(const SortJob *job)
{
    return job->options->indices && job->options->first == 0 && job->wanted <= MOST_LEADERS &&
           job->length >= 16 * job->wanted * job->wanted && job->threads <= 4;
}

static void sort_row(const void *state, int64_t row, int thread)
{
    const SortJob *job = state;
    int64_t size = dtype_size(job->target->dtype), first = job->options->first;
    char *target = (char *)tensor_data(job->target) + row * job->wanted * size;
    const char *source =
        (char *)tensor_data(job->source) + row * job->length * dtype_size(job->source->dtype);
    void *slots = job->scratch ? job->scratch + thread * job->length * size : target;
    Work work = {job,         {&job->keying, source, slots, false},
                 target,      job->length,
                 first,       first + job->wanted,
                 job->threads};
    if (wants_leaders(job) && job->kernels->pick_leaders(&job->keying, source, job->length,
                                                         (int64_t *)target, (int)job->wanted))
        return;
    if (job->options->indices) {
        order_members(&work);
        if (job->scratch)
            memcpy(target, work.members.slots + first, (size_t)(job->wanted * size));
        return;
    }
    share_pass(encode, &work, job->length);
    sort_keys(&work, job->kernels);
    share_pass(decode, &work, job->wanted);
}

/* Short rows are keyed many at a time, and then sorted out of turn: a register loaded next to one
 * that was just stored would have to wait for it. */
static void sort_short_rows(const void *state, int64_t group, int)
{
    enum { APART = 8 };
    const SortJob *job = state;
    int64_t length = job->length, begin = group * ROWS_IN_GROUP * length;
    int64_t end = least_of(begin + ROWS_IN_GROUP * length, job->source->count);
    int64_t size = dtype_size(job->source->dtype);
    char *keys = tensor_data(job->target);
    job->kernels->encode(&job->keying, tensor_data(job->source), keys, begin, end);
    for (int turn = 0; turn < APART; turn++)
        for (int64_t first = begin + turn * length; first < end; first += APART * length)
            job->kernels->sort(keys + first * size, length, 0, length, false);
    job->kernels->decode(&job->keying, keys, keys, begin, end);
}

bool cpu_sort(Context *context, const RoutineCall *call)
{
    const SortOptions *options = call->options;
    const Tensor *source = call->inputs[0], *target = call->outputs[0];
    SortJob job = {kernels_for(source->dtype),
                   kernels_for(DTYPE_INT64),
                   keying_for(source->dtype, options->descending, options->indices),
                   source,
                   target,
                   options,
                   source->shape[source->rank - 1],
                   target->shape[target->rank - 1],
                   nullptr,
                   1};
    int64_t rows = source->count / job.length;
    int threads = resources_threads(context, 8 * (double)source->count);
    if (job.length >= LONG_ROW && rows < 4 * threads && rows % threads) {
        job.threads = threads;
        threads = 1;
    }
    threads = (int)least_of(threads, rows);

    Buffer *scratch = nullptr;
    if (job.wanted < job.length) {
        scratch =
            buffer_allocate(context, (size_t)(threads * job.length * dtype_size(target->dtype)));
        if (!scratch)
            return false;
        job.scratch = scratch->data;
    }
    if (job.length <= SHORT_ROW && !scratch && !options->indices)
        share_pieces(sort_short_rows, &job, pieces_of(rows, ROWS_IN_GROUP), threads);
    else
        share_pieces(sort_row, &job, rows, threads);
    buffer_release(scratch);
    return !context_interrupted(context);
}

enum { SEARCH_PIECE = 1024 };

/* Each row of `sorted` is searched for `sought` values, in `pieces` pieces. */
typedef struct SearchJob {
    const RoutineCall *call;
    const KeyKernels *kernels;
    Keying keying;
    int64_t length, sought, pieces;
} SearchJob;

static void search_piece(const void *state, int64_t index, int)
{
    const SearchJob *job = state;
    const Tensor *sorted = job->call->inputs[0], *values = job->call->inputs[1];
    const SearchOptions *options = job->call->options;
    int64_t row = index / job->pieces, done = index % job->pieces * SEARCH_PIECE;
    int64_t first = row * job->sought + done, size = dtype_size(sorted->dtype);
    job->kernels->search(&job->keying, (char *)tensor_data(sorted) + row * job->length * size,
                         job->length, (char *)tensor_data(values) + first * size,
                         (int64_t *)tensor_data(job->call->outputs[0]) + first,
                         least_of(SEARCH_PIECE, job->sought - done), options->right);
}

bool cpu_search(Context *context, const RoutineCall *call)
{
    const Tensor *sorted = call->inputs[0], *values = call->inputs[1];
    int64_t length = sorted->shape[sorted->rank - 1], rows = sorted->count / length;
    int64_t sought = values->count / rows;
    SearchJob job = {
        call,   kernels_for(sorted->dtype),     keying_for(sorted->dtype, false, true), length,
        sought, pieces_of(sought, SEARCH_PIECE)};
    int threads =
        resources_threads(context, 2.0 * (double)values->count * bit_length((uint64_t)length));
    share_pieces(search_piece, &job, rows * job.pieces, threads);
    return !context_interrupted(context);
}
