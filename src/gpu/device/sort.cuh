/* A stable merge sort of rows, and binary search. The text that includes this defines Element. */

/* Orders as the element does, with the two zeros equal and every nan last. */
template <typename T> __forceinline__ uint64_t key_of(T element)
{
    const uint64_t sign = (uint64_t)1 << 63;
    if constexpr (T(0.5) != 0) {
        uint64_t bits = element == 0 ? 0 : bits_of_f64(element);
        return element != element ? ~(uint64_t)0 : bits & sign ? ~bits : bits | sign;
    } else {
        return T(-1) < T(1) ? (uint64_t)element ^ sign : (uint64_t)element;
    }
}

KERNEL sort_runs(const SortArguments __grid_constant__ arguments)
{
    if (thread_number() >= arguments.count)
        return;
    Division task = divide(thread_number(), arguments.runs);
    int64_t first = task.remainder * SORT_RUN, row = task.quotient * arguments.length;
    const Element *elements = (const Element *)arguments.elements + row;

    /* Places past the row's end take the greatest key, and stability keeps them last. */
    Entry run[SORT_RUN];
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++) {
        bool exists = first + j < arguments.length;
        run[j] = {exists ? key_of(elements[first + j]) ^ arguments.flip : ~(uint64_t)0, first + j};
    }
#pragma unroll
    for (int turn = 0; turn < SORT_RUN; turn++)
#pragma unroll
        for (int j = turn % 2; j + 1 < SORT_RUN; j += 2) {
            Entry left = run[j], right = run[j + 1];
            if (right.key < left.key) {
                run[j] = right;
                run[j + 1] = left;
            }
        }
#pragma unroll
    for (int j = 0; j < SORT_RUN; j++)
        if (first + j < arguments.length)
            arguments.to[row + first + j] = run[j];
}

/* Each thread finds how many of the entries before its own come from the left stretch, by
 * bisection, and merges on from there. */
KERNEL merge_runs(const SortArguments __grid_constant__ arguments)
{
    if (thread_number() >= arguments.count)
        return;
    Division task = divide(thread_number(), arguments.runs);
    int64_t first = task.remainder * SORT_RUN, row = task.quotient * arguments.length;
    int64_t before = first & (2 * arguments.merged - 1), start = first - before;
    int64_t middle = smaller(arguments.merged, arguments.length - start);
    int64_t end = smaller(2 * arguments.merged, arguments.length - start);
    const Entry *from = arguments.from + row + start;

    int64_t left = before - smaller(before, end - middle), most = smaller(before, middle);
    while (left < most) {
        int64_t probe = (left + most) / 2;
        if (from[probe].key <= from[middle + before - 1 - probe].key)
            left = probe + 1;
        else
            most = probe;
    }
    int64_t right = middle + before - left;
    for (int j = 0; j < SORT_RUN && before + j < end; j++) {
        bool from_left = right == end || (left < middle && from[left].key <= from[right].key);
        arguments.to[row + first + j] = from[from_left ? left++ : right++];
    }
}

KERNEL take_stretch(const StretchArguments __grid_constant__ arguments)
{
    int64_t at = thread_number();
    if (at >= arguments.count)
        return;
    Division place = divide(at, arguments.stretch);
    int64_t row = place.quotient * arguments.length;
    int64_t index = arguments.entries[row + arguments.first + place.remainder].index;
    if (arguments.elements)
        ((Element *)arguments.output)[at] = ((const Element *)arguments.elements)[row + index];
    else
        ((int64_t *)arguments.output)[at] = index;
}

KERNEL search(const SearchArguments __grid_constant__ arguments)
{
    int64_t at = thread_number();
    if (at >= arguments.count)
        return;
    int64_t row = divide(at, arguments.values_in_row).quotient * arguments.length;
    uint64_t key = key_of(((const Element *)arguments.values)[at]);
    int64_t least = 0, most = arguments.length;
    while (least < most) {
        int64_t probe = (least + most) / 2;
        uint64_t other = key_of(((const Element *)arguments.sorted)[row + probe]);
        if (other < key || (arguments.right && other == key))
            least = probe + 1;
        else
            most = probe;
    }
    arguments.output[at] = least;
}
