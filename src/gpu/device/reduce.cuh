/* The kernel of a fused program that ends in a reduction. Its text defines Body, Reducer, the type
 * Result, and RESULT, the slot that the result goes to.
 *
 * A team shares each pack of results, and several blocks do when results are few. There are no
 * atomics, and the order of the terms follows from the layout alone. */

typedef Pack<Reducer::Total> Totals;

/* Adds the terms `index`, `index + stride`... of the results at `origin`. */
__forceinline__ void add_terms(const Arguments &arguments, Totals &totals, const Cursor &origin,
                               int64_t index, int64_t stride)
{
    const Geometry &geometry = arguments.geometry;
    Body body;
    body.prepare(arguments);
    auto add = [&](const Body::Packs &packs, int count) {
#pragma unroll
        for (int j = 0; j < WIDTH; j++)
            if (j < count)
                totals.at[j] = Reducer::combine(totals.at[j], packs.terms.at[j]);
    };
#pragma unroll 1
    for (; index < geometry.reduced; index += GROUPS * stride)
        run_packs(arguments, body, origin, arguments.axes + geometry.kept_rank,
                  geometry.reduced_rank, index, stride, geometry.reduced, add);
}

__forceinline__ void add_partials(const Geometry &geometry, Totals &totals, int64_t result,
                                  int64_t index, int64_t stride)
{
    const Totals *partials = (const Totals *)geometry.partials + result * geometry.reduced;
#pragma unroll 2
    for (; index < geometry.reduced; index += stride)
#pragma unroll
        for (int j = 0; j < WIDTH; j++)
            totals.at[j] = Reducer::combine(totals.at[j], partials[index].at[j]);
}

/* Leaves the team's totals with its first member. */
__forceinline__ void pool_totals(const Geometry &geometry, Totals &totals)
{
    if (geometry.folds) {
#pragma unroll
        for (int j = 1; j < WIDTH; j++) {
            totals.at[0] = Reducer::combine(totals.at[0], totals.at[j]);
            totals.at[j] = Reducer::identity();
        }
    }
    Team team = geometry.team;
    for (uint32_t bit = team.first; bit < team.first * team.size; bit *= 2)
#pragma unroll
        for (int j = 0; j < WIDTH; j++)
            if (j == 0 || !geometry.folds)
                totals.at[j] = Reducer::combine(totals.at[j], exchange(totals.at[j], bit));
}

KERNEL run_program(const Arguments __grid_constant__ arguments)
{
    const Geometry &geometry = arguments.geometry;
    Team team = geometry.team;
    uint32_t blocks = gridDim.x / geometry.splits, split = blockIdx.x / blocks;
    int64_t result = (int64_t)(blockIdx.x % blocks) * (BLOCK / team.size) + team_number(team);
    int64_t index = split * team.size + team_member(team), stride = geometry.splits * team.size;

    Cursor origin = {};
    origin.advance(arguments.axes, geometry.kept_rank, result);
    Totals totals;
#pragma unroll
    for (int j = 0; j < WIDTH; j++)
        totals.at[j] = Reducer::identity();
    if (result < geometry.kept && geometry.finishing)
        add_partials(geometry, totals, result, index, stride);
    else if (result < geometry.kept)
        add_terms(arguments, totals, origin, index, stride);
    pool_totals(geometry, totals);

    if (result >= geometry.kept || team_member(team) != 0)
        return;
    if (geometry.splits > 1) {
        ((Totals *)geometry.partials)[result * geometry.splits + split] = totals;
        return;
    }
    Pack<Result> results;
#pragma unroll
    for (int j = 0; j < WIDTH; j++)
        results.at[j] = (Result)totals.at[j];
    origin.measure(geometry);
    if (geometry.folds)
        origin.count = 1;
    origin.store(arguments, RESULT, results);
}
