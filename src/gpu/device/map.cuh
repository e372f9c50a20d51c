/* The kernel of a fused program that has no reduction. Its text defines Body. */

KERNEL run_program(const Arguments __grid_constant__ arguments)
{
    const Geometry &geometry = arguments.geometry;
    int64_t index = (int64_t)blockIdx.x * (BLOCK * GROUPS) + threadIdx.x;
    if (index >= geometry.kept)
        return;
    Body body;
    body.prepare(arguments);
    run_packs(arguments, body, Cursor{}, arguments.axes, geometry.kept_rank, index, BLOCK,
              geometry.kept, [](const Body::Packs &, int) {});
}
