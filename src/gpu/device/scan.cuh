/* Running totals. The text that includes this defines Input, Output and Reducer.
 *
 * A team walks one chunk of one line, and neighbouring teams take neighbouring lines. */

typedef Reducer::Total Total;

/* Reads `count` elements and keeps their running totals. */
__forceinline__ void scan_run(const ScanArguments &arguments, Run<Total, SCAN_RUN> &totals,
                              int64_t offset, int64_t count)
{
    const Input *input = (const Input *)arguments.input + offset;
    Run<Input, SCAN_RUN> run;
    if (arguments.wide && count >= SCAN_RUN) {
        load_wide(run, input);
    } else {
#pragma unroll
        for (int j = 0; j < SCAN_RUN; j++)
            if (j < count)
                run.at[j] = input[j * arguments.inner];
    }
    Total total = Reducer::identity();
#pragma unroll
    for (int j = 0; j < SCAN_RUN; j++) {
        if (j < count)
            total = Reducer::combine(total, (Total)run.at[j]);
        totals.at[j] = total;
    }
}

__forceinline__ void write_run(const ScanArguments &arguments, const Run<Total, SCAN_RUN> &totals,
                               Total before, int64_t offset, int64_t count)
{
    Output *output = (Output *)arguments.output + offset;
    Run<Output, SCAN_RUN> run;
#pragma unroll
    for (int j = 0; j < SCAN_RUN; j++)
        run.at[j] = (Output)Reducer::combine(before, totals.at[j]);
    if (arguments.wide && count >= SCAN_RUN) {
        store_wide(run, output);
        return;
    }
#pragma unroll
    for (int j = 0; j < SCAN_RUN; j++)
        if (j < count)
            output[j * arguments.inner] = run.at[j];
}

KERNEL scan(const ScanArguments __grid_constant__ arguments)
{
    Team team = arguments.team;
    int64_t inner = arguments.inner, length = arguments.length;
    int64_t task = (int64_t)blockIdx.x * (BLOCK / team.size) + team_number(team);
    int64_t chunk = task / inner % arguments.chunks, outer = task / inner / arguments.chunks;
    int64_t line = outer * length * inner + task % inner;
    bool exists = outer < arguments.outer;

    Total *chunk_totals = (Total *)arguments.totals;
    Total carry = Reducer::identity();
    if (exists && arguments.output && chunk > 0)
        carry = chunk_totals[task - inner];
    for (int64_t done = 0; done < arguments.chunk_length; done += team.size * SCAN_RUN) {
        int64_t at = chunk * arguments.chunk_length + done + team_member(team) * SCAN_RUN;
        int64_t count = exists ? length - at : 0;
        Run<Total, SCAN_RUN> totals;
        scan_run(arguments, totals, line + at * inner, count);
        Total total = totals.at[SCAN_RUN - 1];
        Total before = Reducer::combine(carry, scan_team<Reducer>(team, total));
        if (arguments.output)
            write_run(arguments, totals, before, line + at * inner, count);
        carry = Reducer::combine(carry, total);
    }
    if (exists && !arguments.output && team_member(team) == 0)
        chunk_totals[task] = carry;
}
