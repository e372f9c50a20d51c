/* Lays a launch out for device/walk.cuh: cuts the innermost axis into packs, orders the axes so
 * that a warp's accesses fall together, and shares a reduction among threads and blocks. */
#include "gpu/launch.h"

#include <assert.h>

#include "engine/core/memory.h"
#include "gpu/kernel.h"
#include "gpu/kernel_text.h"

enum {
    AXES_GRAIN = 8,         /* a kernel has room for a multiple of this many axes */
    MOST_ARGUMENTS = 32764, /* bytes that a kernel can be passed */
    TILE_PACKS = 8,         /* the width of a block's tile, where an operand is transposed */
};

typedef struct CompiledProgram {
    Compiled compiled;
    Packing packing;
    Device device; /* these two are what the kernel was last found for */
    int axes;
    CUfunction kernel;
} CompiledProgram;

/* `size` steps, each of `step` elements along an axis of the layout. */
typedef struct Axis {
    int source;
    int64_t size, step;
} Axis;

typedef struct Walk {
    Geometry geometry;
    int rank;
    Axis axes[MAX_RANK + 3];
} Walk;

static int64_t inner_stride(const Layout *layout, int slot)
{
    return layout->operands[slot].strides[layout->rank - 1];
}

static bool is_wide(const Layout *layout, const Packing *packing, int slot)
{
    const Operand *operand = &layout->operands[slot];
    int size = at_least_one(packing->sizes[slot]);
    bool wide = inner_stride(layout, slot) == 1 &&
                (uintptr_t)operand->data % (uintptr_t)(size * packing->width) == 0;
    for (int axis = 0; wide && axis < layout->rank - 1; axis++)
        wide = operand->strides[axis] % packing->width == 0;
    return wide;
}

/* An outer axis along which an operand is dense that is not so along the innermost, or -1. */
static int transposed_axis(const Layout *layout, const Packing *packing)
{
    for (int slot = 0; slot < layout->operand_count; slot++)
        for (int axis = 0; packing->sizes[slot] && axis < layout->rank - 1; axis++)
            if (llabs(layout->operands[slot].strides[axis]) == 1 &&
                llabs(inner_stride(layout, slot)) >= TILE_PACKS)
                return axis;
    return -1;
}

static bool are_wide(const Layout *layout, const Packing *packing, DimSet slots)
{
    for (int slot = 0; slot < layout->operand_count; slot++)
        if (slots & dim_bit(slot) && !is_wide(layout, packing, slot))
            return false;
    return true;
}

static void add_axis(Walk *walk, int source, int64_t length, int64_t step)
{
    walk->axes[walk->rank++] = (Axis){source, pieces_of(length, step), step};
}

static void plan_map(Walk *walk, const Layout *layout, const Packing *packing)
{
    int inner = layout->rank - 1, width = packing->width;
    int64_t columns = layout->shape[inner];
    int across = columns > TILE_PACKS * width ? transposed_axis(layout, packing) : -1;
    for (int axis = 0; axis < inner; axis++)
        if (axis != across)
            add_axis(walk, axis, layout->shape[axis], 1);
    if (across >= 0) {
        /* A block then covers a tile, and its warps use up each other's cache lines. */
        add_axis(walk, inner, columns, TILE_PACKS * width);
        add_axis(walk, across, layout->shape[across], 1);
        add_axis(walk, inner, TILE_PACKS * width, width);
    } else if (columns >= 4 * WARP * width && !are_wide(layout, packing, packing->stored)) {
        /* Stores of single elements fill whole sectors only if a warp's packs interleave. */
        add_axis(walk, inner, columns, WARP * width);
        add_axis(walk, inner, WARP, 1);
        walk->geometry.column_step = WARP;
    } else {
        add_axis(walk, inner, columns, width);
    }
    walk->geometry.kept_rank = walk->rank;
}

/* Adds the kept or the reduced axes, of which there is then at least one, and counts them. */
static int add_axes(Walk *walk, const Layout *layout, DimSet axes, int width)
{
    int first = walk->rank;
    for (int axis = 0; axis < layout->rank; axis++)
        if (axes & dim_bit(axis))
            add_axis(walk, axis, layout->shape[axis], axis == layout->rank - 1 ? width : 1);
    if (walk->rank == first)
        walk->axes[walk->rank++] = (Axis){0, 1, 0};
    return walk->rank - first;
}

static void plan(Walk *walk, const Layout *layout, const Packing *packing)
{
    assert(layout->rank > 0);
    Geometry *geometry = &walk->geometry;
    *geometry = (Geometry){.kept = 1, .reduced = 1, .column_step = 1, .splits = 1};
    geometry->columns = layout->shape[layout->rank - 1];
    walk->rank = 0;
    if (packing->reduction) {
        geometry->kept_rank = add_axes(walk, layout, ~layout->reduced, packing->width);
        geometry->reduced_rank = add_axes(walk, layout, layout->reduced, packing->width);
        geometry->folds = (layout->reduced & dim_bit(layout->rank - 1)) != 0;
    } else {
        plan_map(walk, layout, packing);
    }
    for (int axis = 0; axis < walk->rank; axis++)
        *(axis < geometry->kept_rank ? &geometry->kept : &geometry->reduced) *=
            walk->axes[axis].size;
    bool along_one_line =
        packing->reduction ? geometry->folds && geometry->reduced_rank == 1 : walk->rank == 1;
    if (along_one_line && are_wide(layout, packing, packing->walked))
        geometry->dense = geometry->columns / packing->width;
}

static size_t arguments_size(const Program *program, int axes)
{
    size_t operands = (size_t)at_least_one(program->operand_count);
    return sizeof(Geometry) + operands * sizeof(Slot) +
           (size_t)at_least_one(program->constant_count) * sizeof(Constant) +
           (size_t)axes * (sizeof(Divisor) + (1 + operands) * sizeof(int64_t));
}

/* Writes what follows the geometry in the kernel's Arguments, over zeros. */
static void write_arguments(char *at, const Launch *launch, const Packing *packing,
                            const Walk *walk)
{
    const Layout *layout = &launch->layout;
    int operands = launch->program->operand_count, constants = launch->program->constant_count;
    int64_t column_step = walk->geometry.column_step;
    for (int slot = 0; slot < operands; slot++) {
        const Operand *operand = &layout->operands[slot];
        ((Slot *)at)[slot] =
            (Slot){operand->data, operand->origin, inner_stride(layout, slot) * column_step,
                   column_step == 1 && is_wide(layout, packing, slot)};
    }
    at += (size_t)at_least_one(operands) * sizeof(Slot);
    if (constants)
        memcpy(at, launch->constants, (size_t)constants * sizeof(Constant));
    at += (size_t)at_least_one(constants) * sizeof(Constant);

    for (const Axis *axis = walk->axes; axis < walk->axes + walk->rank; axis++) {
        *(Divisor *)at = divisor_of(axis->size);
        int64_t *steps = (int64_t *)(at + sizeof(Divisor));
        *steps++ = axis->source == layout->rank - 1 ? axis->step : 0;
        for (int slot = 0; slot < operands; slot++)
            steps[slot] = layout->operands[slot].strides[axis->source] * axis->step;
        at = (char *)(steps + at_least_one(operands));
    }
}

static void run_reduction(Job *job, const CompiledProgram *compiled, Geometry *geometry)
{
    enum { LEAST_TURNS = 4 }; /* of a thread's loop, to repay a second launch */
    int groups = compiled->packing.groups;
    geometry->team = team_for(geometry->kept, geometry->reduced, groups, geometry->folds);
    int64_t blocks = team_blocks(geometry->team, geometry->kept);
    int64_t splits = geometry->reduced / ((int64_t)geometry->team.size * groups * LEAST_TURNS);
    if (splits > ENOUGH_BLOCKS / blocks)
        splits = ENOUGH_BLOCKS / blocks;
    if (splits > 1) {
        geometry->splits = (uint32_t)splits;
        geometry->partials = job_scratch(
            job, (size_t)(geometry->kept * splits * compiled->packing.width * TOTAL_SIZE));
        kernel_launch(job, compiled->kernel, blocks * splits, geometry);
        geometry->finishing = true;
        geometry->reduced = splits;
        geometry->splits = 1;
        geometry->team = team_for(geometry->kept, splits, 1, true);
    }
    kernel_launch(job, compiled->kernel, team_blocks(geometry->team, geometry->kept), geometry);
}

static void destroy_compiled(Compiled *compiled)
{
    free(compiled);
}

static CompiledProgram *compiled_of(Job *job, Program *program)
{
    if (!program->for_gpu) {
        CompiledProgram *compiled = memory_allocate(job->context, 1, sizeof *compiled);
        if (compiled)
            *compiled = (CompiledProgram){{destroy_compiled}, packing_of(program)};
        program->for_gpu = (Compiled *)compiled;
    }
    return (CompiledProgram *)program->for_gpu;
}

static void find_kernel(Job *job, CompiledProgram *compiled, const Program *program, int axes)
{
    if (compiled->kernel && compiled->device == job->device && compiled->axes == axes)
        return;
    char *text = kernel_text_of_program(job->context, program, &compiled->packing, axes);
    compiled->kernel = kernel_find(job, text, "run_program");
    compiled->device = job->device;
    compiled->axes = axes;
    free(text);
}

static void run_program(Job *job, Launch *launch)
{
    CompiledProgram *compiled = job_failed(job) ? nullptr : compiled_of(job, launch->program);
    if (!compiled)
        return;
    const Packing *packing = &compiled->packing;
    Walk walk;
    plan(&walk, &launch->layout, packing);
    int axes = (int)pieces_of(walk.rank, AXES_GRAIN) * AXES_GRAIN;
    size_t size = arguments_size(launch->program, axes);
    if (size > MOST_ARGUMENTS) {
        job_fail(job, "launch a kernel", "there are too many dimensions");
        return;
    }
    find_kernel(job, compiled, launch->program, axes);

    union {
        Geometry geometry;
        char bytes[MOST_ARGUMENTS];
    } arguments;
    memset(&arguments, 0, size);
    arguments.geometry = walk.geometry;
    arguments.geometry.fault = job->gpu->flag;
    write_arguments(arguments.bytes + sizeof(Geometry), launch, packing, &walk);
    if (packing->reduction)
        run_reduction(job, compiled, &arguments.geometry);
    else
        kernel_launch(job, compiled->kernel, pieces_of(walk.geometry.kept, BLOCK * packing->groups),
                      &arguments);
    launch->fault = packing->checks ? (Fault)job_take_flag(job) : FAULT_NONE;
}

bool gpu_launch(Context *context, Launch *launch)
{
    Job job = job_begin(context, launch->device);
    run_program(&job, launch);
    return job_end(&job);
}
