/* Moves the rows that a mask chooses. The text that includes this defines Element. */

/* Where this thread's element stands among the chosen, or -1. */
__forceinline__ int64_t chosen_place(const MaskArguments &arguments)
{
    Division at = divide(thread_number(), arguments.row);
    if (thread_number() >= arguments.count || !arguments.mask[at.quotient])
        return -1;
    return (arguments.ranks[at.quotient] - 1) * arguments.row.value + at.remainder;
}

KERNEL select_positions(const MaskArguments __grid_constant__ arguments)
{
    int64_t place = chosen_place(arguments);
    if (place >= 0)
        ((int64_t *)arguments.chosen)[place] = thread_number();
}

KERNEL select_rows(const MaskArguments __grid_constant__ arguments)
{
    int64_t place = chosen_place(arguments);
    if (place >= 0)
        ((Element *)arguments.chosen)[place] = ((const Element *)arguments.all)[thread_number()];
}

KERNEL update_rows(const MaskArguments __grid_constant__ arguments)
{
    int64_t place = chosen_place(arguments);
    if (place >= 0)
        ((Element *)arguments.all)[thread_number()] = ((const Element *)arguments.chosen)[place];
}
