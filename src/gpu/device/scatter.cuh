/* Writes or adds values at positions that may repeat, with a result that does not depend on which
 * thread comes first. The text that includes this defines Element and Reducer, a sum. */

typedef Reducer::Total Total;

__forceinline__ Element value_at(const ScatterArguments &arguments, int64_t index)
{
    return ((const Element *)arguments.values)[index * arguments.value_step];
}

KERNEL claim_positions(const ScatterArguments __grid_constant__ arguments)
{
    int64_t at = thread_number();
    if (at < arguments.count)
        atomicMax(&arguments.owners[arguments.positions[at]], (uint64_t)at);
}

/* Without owners, the values at one position are all the same. */
KERNEL write_owned(const ScatterArguments __grid_constant__ arguments)
{
    int64_t at = thread_number();
    if (at >= arguments.count)
        return;
    int64_t position = arguments.positions[at];
    if (!arguments.owners || arguments.owners[position] == (uint64_t)at)
        ((Element *)arguments.base)[position] = value_at(arguments, at);
}

KERNEL write_sorted(const ScatterArguments __grid_constant__ arguments)
{
    int64_t at = thread_number();
    if (at >= arguments.count)
        return;
    int64_t position = arguments.sorted[at];
    if (at + 1 == arguments.count || arguments.sorted[at + 1] != position)
        ((Element *)arguments.base)[position] = value_at(arguments, arguments.indices[at]);
}

/* For 64-bit integers, whose sums are exact in any order. */
KERNEL add_atomically(const ScatterArguments __grid_constant__ arguments)
{
    int64_t at = thread_number();
    if (at < arguments.count)
        atomicAdd((uint64_t *)arguments.base + arguments.positions[at],
                  ((const uint64_t *)arguments.values)[at * arguments.value_step]);
}

/* Whether a whole chunk begins at `at`, with one position throughout. */
__forceinline__ bool begins_chunk(const ScatterArguments &arguments, int64_t at)
{
    return at % SCATTER_CHUNK == 0 && at + SCATTER_CHUNK <= arguments.count &&
           arguments.sorted[at] == arguments.sorted[at + SCATTER_CHUNK - 1];
}

KERNEL total_chunks(const ScatterArguments __grid_constant__ arguments)
{
    int64_t first = thread_number() * SCATTER_CHUNK;
    if (!begins_chunk(arguments, first))
        return;
    Total total = Reducer::identity();
    for (int64_t at = first; at < first + SCATTER_CHUNK; at++)
        total = Reducer::combine(total, (Total)value_at(arguments, arguments.indices[at]));
    ((Total *)arguments.totals)[thread_number()] = total;
}

/* The first entry for a position adds them all, taking a long stretch by its chunks' totals. */
KERNEL add_sorted(const ScatterArguments __grid_constant__ arguments)
{
    const int64_t *sorted = arguments.sorted;
    int64_t at = thread_number();
    if (at >= arguments.count || (at > 0 && sorted[at - 1] == sorted[at]))
        return;
    Element *target = (Element *)arguments.base + sorted[at];
    Total total = (Total)*target;
    for (int64_t position = sorted[at]; at < arguments.count && sorted[at] == position;) {
        bool whole = begins_chunk(arguments, at);
        total =
            Reducer::combine(total, whole ? ((const Total *)arguments.totals)[at / SCATTER_CHUNK]
                                          : (Total)value_at(arguments, arguments.indices[at]));
        at += whole ? SCATTER_CHUNK : 1;
    }
    *target = (Element)total;
}
