/* Moves the rows that a mask chooses. The text that includes this defines Element.
 *
 * The mask is first packed into words, whose counts of true bits the host then has scanned. */

KERNEL pack_mask(const MaskArguments __grid_constant__ arguments)
{
    int64_t word = thread_number(), count = arguments.length - word * MASK_WORD;
    if (count <= 0)
        return;
    const uint8_t *first = arguments.mask + word * MASK_WORD;
    Run<uint8_t, MASK_WORD> truths = {};
    if (count >= MASK_WORD && (uint64_t)first % 16 == 0) {
        load_wide(truths, first);
    } else {
#pragma unroll
        for (int bit = 0; bit < MASK_WORD; bit++)
            if (bit < count)
                truths.at[bit] = first[bit];
    }
    uint32_t bits = 0;
#pragma unroll
    for (int bit = 0; bit < MASK_WORD; bit++)
        bits |= (uint32_t)(truths.at[bit] != 0) << bit;
    arguments.words[word] = bits;
    arguments.ranks[word] = __popc(bits);
}

/* Where an element stands among the chosen, or -1. */
__forceinline__ int64_t chosen_place(const MaskArguments &arguments, int64_t element)
{
    if (element >= arguments.count)
        return -1;
    Division at = divide(element, arguments.row);
    uint64_t row = at.quotient;
    uint32_t from_here = arguments.words[row / MASK_WORD] >> row % MASK_WORD;
    int64_t rank = arguments.ranks[row / MASK_WORD] - __popc(from_here);
    return from_here & 1 ? rank * arguments.row.value + at.remainder : -1;
}

/* All of a thread's elements are read before any is written, so that the loads overlap. */
template <typename Read, typename Write>
__forceinline__ void move_chosen(const MaskArguments &arguments, Read read, Write write)
{
    int64_t first = (int64_t)blockIdx.x * (BLOCK * MASK_RUN) + threadIdx.x, places[MASK_RUN];
    decltype(read(0, 0)) values[MASK_RUN];
#pragma unroll
    for (int j = 0; j < MASK_RUN; j++)
        places[j] = chosen_place(arguments, first + j * BLOCK);
#pragma unroll
    for (int j = 0; j < MASK_RUN; j++)
        if (places[j] >= 0)
            values[j] = read(first + j * BLOCK, places[j]);
#pragma unroll
    for (int j = 0; j < MASK_RUN; j++)
        if (places[j] >= 0)
            write(first + j * BLOCK, places[j], values[j]);
}

KERNEL select_positions(const MaskArguments __grid_constant__ arguments)
{
    int64_t *chosen = (int64_t *)arguments.chosen;
    move_chosen(
        arguments, [](int64_t at, int64_t) { return at; },
        [=](int64_t, int64_t place, int64_t at) { chosen[place] = at; });
}

KERNEL select_rows(const MaskArguments __grid_constant__ arguments)
{
    Element *all = (Element *)arguments.all, *chosen = (Element *)arguments.chosen;
    move_chosen(
        arguments, [=](int64_t at, int64_t) { return all[at]; },
        [=](int64_t, int64_t place, Element value) { chosen[place] = value; });
}

KERNEL update_rows(const MaskArguments __grid_constant__ arguments)
{
    Element *all = (Element *)arguments.all, *chosen = (Element *)arguments.chosen;
    move_chosen(
        arguments, [=](int64_t, int64_t place) { return chosen[place]; },
        [=](int64_t at, int64_t, Element value) { all[at] = value; });
}
