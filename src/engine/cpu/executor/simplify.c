/* Every step is a pass over a block, so neighbours that one loop can do are joined. Each operation
 * still rounds as it would alone. */
#include "engine/cpu/executor/executor.h"

static const Step *maker_of(const Schedule *schedule, int plane)
{
    const Step *maker = schedule->steps;
    while (maker->wiring.out[0] != plane && maker->wiring.out[1] != plane)
        maker++;
    return maker;
}

static int count_readers(const Schedule *schedule, int plane)
{
    const int16_t *taken = schedule->intake.planes;
    int count = schedule->reduction ? (taken[0] == plane) + (taken[1] == plane) : 0;
    for (int index = 0; index < schedule->step_count; index++)
        for (int input = 0; input < COUNT_OF(schedule->steps->wiring.in); input++)
            count += schedule->steps[index].wiring.in[input] == plane;
    return count;
}

/* Whether the step does this op, and does it for each tile. */
static bool applies(const Step *step, ScalarOp op, Lane lane)
{
    const Instruction *instruction = step->instruction;
    return instruction->action == ACTION_APPLY && instruction->op == op &&
           instruction->lane == lane && !instruction->uniform;
}

static bool widens(const Step *step)
{
    return applies(step, OP_TO_I64, LANE_BOOL) || applies(step, OP_TO_I64, LANE_I32) ||
           applies(step, OP_TO_F64, LANE_F32);
}

static bool squares(const Step *step)
{
    return (applies(step, OP_MUL, LANE_F32) || applies(step, OP_MUL, LANE_F64)) &&
           step->wiring.in[0] == step->wiring.in[1];
}

/* A real sum can widen or square its terms by itself, and an argmax works out its own positions. */
static void plan_intake(Schedule *schedule)
{
    const Instruction *reduction = schedule->reduction;
    const Step *maker = maker_of(schedule, reduction->in[0]);
    bool is_real_sum = reduction->reduction == REDUCE_SUM && reduction->in[1] == NO_PLANE;
    Intake *intake = &schedule->intake;
    *intake = (Intake){reduction->lane, {reduction->in[0], reduction->in[1]}, .slot = -1};
    if (reduction->reduction >= REDUCE_ARGMAX) {
        intake->position_slot = maker_of(schedule, reduction->in[1])->slot;
        intake->planes[1] = NO_PLANE;
    } else if (is_real_sum && (widens(maker) || squares(maker))) {
        intake->lane = maker->instruction->lane;
        intake->planes[0] = maker->wiring.in[0];
    }
    if (reduction->reduction <= REDUCE_MIN && applies(maker, OP_TO_U64, LANE_I64))
        intake->planes[0] = maker->wiring.in[0]; /* the same bits, as when indices are checked */
    const MergeTable *table = ISA_SELECT(merge_table);
    intake->merges = is_real_sum && squares(maker)
                         ? table->find_squares(intake->lane)
                         : table->find(reduction->reduction, intake->lane);
}

static void rewire(Step *step, Chain chain, const Step *maker, int third, int fourth)
{
    step->kernel = ISA_SELECT(kernel_table)->find_chain(chain, step->instruction->lane);
    step->may_be_still = ~0;
    step->wiring = (Wiring){{maker->wiring.in[0], maker->wiring.in[1], third, fourth},
                            {step->wiring.out[0], NO_PLANE}};
}

static void join_product(const Schedule *schedule, Step *step)
{
    const int16_t *in = step->wiring.in;
    for (int side = 0; side < 2; side++) {
        const Step *maker = maker_of(schedule, in[side]);
        if (applies(maker, OP_MUL, step->instruction->lane) &&
            count_readers(schedule, in[side]) == 1) {
            Chain chain = step->instruction->op == OP_ADD ? CHAIN_PRODUCT_PLUS
                          : side == 0                     ? CHAIN_PRODUCT_MINUS
                                                          : CHAIN_MINUS_PRODUCT;
            rewire(step, chain, maker, in[!side], NO_PLANE);
            return;
        }
    }
}

/* Comparing again costs less than widening a plane of booleans. */
static void join_comparison(const Schedule *schedule, Step *step)
{
    const int16_t *in = step->wiring.in;
    const Step *maker = maker_of(schedule, in[0]);
    for (ScalarOp op = OP_EQ; op <= OP_LE; op++)
        if (applies(maker, op, step->instruction->lane))
            rewire(step, CHAIN_WHERE_EQ + (op - OP_EQ), maker, in[1], in[2]);
}

/* A subscript along one dim reads at positions plus offsets, and both can stay where they are. */
static void join_positions(const Schedule *schedule, Step *gather)
{
    const Step *sum = maker_of(schedule, gather->wiring.in[0]);
    if (!applies(sum, OP_ADD, LANE_I64))
        return;
    const Step *bases = maker_of(schedule, sum->wiring.in[0]);
    const Step *offsets = maker_of(schedule, sum->wiring.in[1]);
    if (bases->action != ACTION_POSITION)
        return;
    gather->bases_slot = bases->slot;
    gather->wiring.in[0] = sum->wiring.in[1];
    if (offsets->action == ACTION_LOAD && offsets->native) {
        gather->offsets_slot = offsets->slot;
        gather->wiring.in[0] = NO_PLANE;
    }
}

static void drop_unread(Schedule *schedule)
{
    for (int index = schedule->step_count - 1; index >= 0; index--) {
        const int16_t *out = schedule->steps[index].wiring.out;
        if (out[0] == NO_PLANE || out[1] != NO_PLANE || count_readers(schedule, out[0]))
            continue;
        schedule->uniform_count -= index < schedule->uniform_count;
        schedule->step_count--;
        for (int later = index; later < schedule->step_count; later++)
            schedule->steps[later] = schedule->steps[later + 1];
    }
}

static bool is_made_by(const Step *step, int plane)
{
    return plane != NO_PLANE && (plane == step->wiring.out[0] || plane == step->wiring.out[1]);
}

static bool can_be_still(const Schedule *schedule, const Step *uniform)
{
    const int16_t *taken = schedule->intake.planes;
    if (schedule->reduction && (is_made_by(uniform, taken[0]) || is_made_by(uniform, taken[1])))
        return false;
    for (int index = schedule->uniform_count; index < schedule->step_count; index++) {
        const Step *step = &schedule->steps[index];
        for (int input = 0; input < COUNT_OF(step->wiring.in); input++)
            if (is_made_by(uniform, step->wiring.in[input]) && !(step->may_be_still >> input & 1))
                return false;
    }
    return true;
}

/* A whole plane for each constant would crowd the others out of L1. */
static void find_still_planes(Schedule *schedule)
{
    for (int index = 0; index < schedule->uniform_count; index++)
        schedule->steps[index].is_still = can_be_still(schedule, &schedule->steps[index]);
    for (int index = schedule->uniform_count; index < schedule->step_count; index++) {
        Wiring *wiring = &schedule->steps[index].wiring;
        for (int input = 0; input < COUNT_OF(wiring->in) && wiring->in[input] != NO_PLANE; input++)
            wiring->still |= maker_of(schedule, wiring->in[input])->is_still << input;
    }
}

/* Programs that do no arithmetic need no planes. */
static void find_bare_load(Schedule *schedule)
{
    const Step *load = schedule->steps, *store = load + 1;
    if (schedule->uniform_count || load->action != ACTION_LOAD)
        return;
    if (schedule->reduction && schedule->step_count == 1 && load->native &&
        !lane_is_complex(schedule->intake.lane))
        schedule->intake.slot = load->slot;
    schedule->is_copy =
        schedule->step_count == 2 && store->action == ACTION_STORE && !schedule->reduction &&
        load->instruction->dtype == store->instruction->dtype &&
        load->wiring.out[0] == store->wiring.in[0] && load->wiring.out[1] == store->wiring.in[1];
}

void schedule_simplify(Schedule *schedule)
{
    if (schedule->reduction)
        plan_intake(schedule);
    for (int index = schedule->uniform_count; index < schedule->step_count; index++) {
        Step *step = &schedule->steps[index];
        Lane lane = step->instruction->lane;
        bool is_real = LANES_F >> lane & 1;
        if (step->action == ACTION_GATHER)
            join_positions(schedule, step);
        else if (is_real && (applies(step, OP_ADD, lane) || applies(step, OP_SUB, lane)))
            join_product(schedule, step);
        else if (is_real && applies(step, OP_WHERE, lane))
            join_comparison(schedule, step);
    }
    drop_unread(schedule);
    find_still_planes(schedule);
    find_bare_load(schedule);
}
