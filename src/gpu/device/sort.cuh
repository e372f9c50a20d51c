/* Stable sorts of rows, and binary search. The text that includes this defines Element.
 *
 * Short rows pass through a bitonic network in shared memory. Long ones are sorted a digit at a
 * time, from the least: each tile counts its digits, the counts are scanned, and each tile then
 * orders its entries among themselves and sends them out in runs. */

typedef Unsigned<sizeof(Element)>::Type Key;

constexpr Key TOP_BIT = (Key)1 << (8 * sizeof(Key) - 1), LAST_KEY = ~(Key)0;
constexpr bool IS_FLOATING = Element(0.5) != 0;
constexpr Key INTEGER_SIGN = Element(-1) < Element(1) ? TOP_BIT : 0;

/* Orders as the element does, with every nan last. */
__forceinline__ Key key_of(Element element, bool zeros_are_equal)
{
    Key bits;
    memcpy(&bits, &element, sizeof bits);
    if (!IS_FLOATING)
        return bits ^ INTEGER_SIGN;
    if (zeros_are_equal && element == 0)
        return TOP_BIT;
    return element != element ? LAST_KEY : bits & TOP_BIT ? ~bits : bits | TOP_BIT;
}

__forceinline__ Element element_of(Key key)
{
    Key bits = !IS_FLOATING ? key ^ INTEGER_SIGN : key & TOP_BIT ? key ^ TOP_BIT : ~key;
    Element element;
    memcpy(&element, &bits, sizeof element);
    return element;
}

__forceinline__ Key key_at(const SortArguments &arguments, int64_t at)
{
    if (!arguments.elements)
        return ((const Key *)arguments.from.keys)[at];
    Element element = ((const Element *)arguments.elements)[at];
    return key_of(element, arguments.to.indices) ^ (Key)arguments.flip;
}

/* Each row has a power of two of places. Those past its end take the last key, and stay last. */
KERNEL sort_short_rows(const SortArguments __grid_constant__ arguments)
{
    __shared__ Key keys[SHORT_ROW];
    __shared__ uint16_t indices[SHORT_ROW];
    int room = 1 << arguments.shift;
    auto for_each_place = [&](auto action) {
        for (int at = threadIdx.x; at < SHORT_ROW; at += BLOCK) {
            int64_t row = ((int64_t)blockIdx.x * SHORT_ROW + at) >> arguments.shift;
            int index = at & (room - 1);
            bool exists = row < arguments.rows && index < arguments.length;
            action(at, exists, row * arguments.length + index);
        }
    };
    for_each_place([&](int at, bool exists, int64_t place) {
        keys[at] = exists ? key_at(arguments, place) : LAST_KEY;
        indices[at] = at & (room - 1);
    });
    for (int size = 2; size <= room; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
            __syncthreads();
#pragma unroll
            for (int turn = 0; turn < SHORT_ROW / 2 / BLOCK; turn++) {
                int pair = turn * BLOCK + threadIdx.x, low = 2 * pair - (pair & (gap - 1));
                int high = gap == size / 2 ? low ^ (size - 1) : low + gap;
                Key left = keys[low], right = keys[high];
                uint16_t first = indices[low], second = indices[high];
                if (right < left || (right == left && second < first)) {
                    keys[low] = right, keys[high] = left;
                    indices[low] = second, indices[high] = first;
                }
            }
        }
    __syncthreads();
    for_each_place([&](int at, bool exists, int64_t place) {
        if (exists)
            ((Key *)arguments.to.keys)[place] = keys[at];
        if (exists && arguments.to.indices)
            arguments.to.indices[place] = indices[at];
    });
}

/* A block's stretch of a long row. Each warp has SORT_RUN neighbouring groups of entries. */
struct Tile {
    int64_t row, first; /* where the row begins in all, and the tile in the row */
    int count;
    Key keys[SORT_RUN];

    static __forceinline__ int place(int j)
    {
        return (threadIdx.x / WARP * SORT_RUN + j) * WARP + threadIdx.x % WARP;
    }

    __forceinline__ explicit Tile(const SortArguments &arguments)
    {
        row = blockIdx.x / arguments.tiles * arguments.length;
        first = (int64_t)(blockIdx.x % arguments.tiles) * SORT_TILE;
        count = (int)smaller(SORT_TILE, arguments.length - first);
#pragma unroll
        for (int j = 0; j < SORT_RUN; j++)
            keys[j] = place(j) < count ? key_at(arguments, row + first + place(j)) : LAST_KEY;
    }
};

/* There are as many digits as threads in a block, and each thread keeps the books of one. */
__forceinline__ uint32_t digit_of(const SortArguments &arguments, Key key)
{
    return (uint32_t)(key >> arguments.shift) % BLOCK;
}

KERNEL count_digits(const SortArguments __grid_constant__ arguments)
{
    __shared__ uint32_t counts[BLOCK];
    Tile tile(arguments);
    counts[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++)
        if (Tile::place(j) < tile.count)
            atomicAdd(&counts[digit_of(arguments, tile.keys[j])], 1u);
    __syncthreads();
    arguments.counts[thread_number()] = counts[threadIdx.x];
}

/* Counts the warp's digits, and gives how many like this thread's were counted before it. */
__forceinline__ uint32_t rank_in_warp(uint32_t *counts, uint32_t digit)
{
    uint32_t alike = ALL_LANES;
#pragma unroll
    for (uint32_t bit = 1; bit < BLOCK; bit *= 2) {
        uint32_t set = __ballot_sync(ALL_LANES, digit & bit);
        alike &= digit & bit ? set : ~set;
    }
    uint32_t before = counts[digit], earlier = __popc(alike & ((1u << threadIdx.x % WARP) - 1));
    __syncwarp();
    if (earlier == 0)
        counts[digit] = before + __popc(alike);
    __syncwarp();
    return before + earlier;
}

/* Finds each entry's place in the ordered tile, and for each digit how far that is from its place
 * in the row. */
__forceinline__ void rank_tile(const SortArguments &arguments, const Tile &tile, uint32_t *places,
                               uint32_t *distances)
{
    __shared__ uint32_t counts[BLOCK / WARP][BLOCK];
    uint32_t digit = threadIdx.x, *own_counts = counts[threadIdx.x / WARP];
    const uint32_t *running = arguments.counts + thread_number();
    uint64_t in_row = running[(int64_t)(arguments.tiles - 1 - blockIdx.x % arguments.tiles) * BLOCK];
    uint32_t in_earlier_tiles = tile.first ? running[-BLOCK] : 0, in_tile = 0;

    for (int warp = 0; warp < BLOCK / WARP; warp++)
        counts[warp][digit] = 0;
    __syncthreads();
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++)
        places[j] = rank_in_warp(own_counts, digit_of(arguments, tile.keys[j]));
    __syncthreads();

    for (int warp = 0; warp < BLOCK / WARP; warp++)
        in_tile += counts[warp][digit];
    uint64_t both = in_row << 32 | in_tile;
    uint64_t starts = scan_team<Sum<uint64_t>>({1, BLOCK}, both);
    uint32_t start = (uint32_t)starts;
    distances[digit] = (uint32_t)(starts >> 32) + in_earlier_tiles - start;
    for (int warp = 0; warp < BLOCK / WARP; warp++) {
        uint32_t count = counts[warp][digit];
        counts[warp][digit] = start;
        start += count;
    }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++)
        places[j] += own_counts[digit_of(arguments, tile.keys[j])];
}

KERNEL move_by_digit(const SortArguments __grid_constant__ arguments)
{
    __shared__ Key board[SORT_TILE];
    __shared__ uint32_t distances[BLOCK];
    Tile tile(arguments);
    uint32_t places[SORT_RUN], targets[SORT_RUN];
    rank_tile(arguments, tile, places, distances);
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++)
        board[places[j]] = tile.keys[j];
    __syncthreads();
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++) {
        int at = Tile::place(j);
        targets[j] = at + distances[digit_of(arguments, board[at])];
        if (at < tile.count)
            ((Key *)arguments.to.keys)[tile.row + targets[j]] = board[at];
    }
    if (!arguments.to.indices)
        return;
    __syncthreads();
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++) {
        int64_t index = tile.first + Tile::place(j);
        if (Tile::place(j) < tile.count)
            board[places[j]] = arguments.elements ? index : arguments.from.indices[tile.row + index];
    }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++)
        if (Tile::place(j) < tile.count)
            arguments.to.indices[tile.row + targets[j]] = (uint32_t)board[Tile::place(j)];
}

KERNEL take_stretch(const StretchArguments __grid_constant__ arguments)
{
    int64_t at = thread_number();
    if (at >= arguments.count)
        return;
    Division place = divide(at, arguments.stretch);
    int64_t entry = place.quotient * arguments.length + arguments.first + place.remainder;
    if (arguments.entries.indices)
        ((int64_t *)arguments.output)[at] = arguments.entries.indices[entry];
    else
        ((Element *)arguments.output)[at] =
            element_of(((const Key *)arguments.entries.keys)[entry] ^ (Key)arguments.flip);
}

KERNEL search(const SearchArguments __grid_constant__ arguments)
{
    int64_t at = thread_number();
    if (at >= arguments.count)
        return;
    int64_t row = divide(at, arguments.values_in_row).quotient * arguments.length;
    Key key = key_of(((const Element *)arguments.values)[at], true);
    int64_t least = 0, most = arguments.length;
    while (least < most) {
        int64_t probe = (least + most) / 2;
        Key other = key_of(((const Element *)arguments.sorted)[row + probe], true);
        if (other < key || (arguments.right && other == key))
            least = probe + 1;
        else
            most = probe;
    }
    arguments.output[at] = least;
}
