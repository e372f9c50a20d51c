/* Runs fused programs on the CPU.
 *
 * The elements are cut into tiles of at most one block. For each tile the program's steps run in
 * turn, each a tight vector loop over planes that stay in L1, so memory is crossed once however
 * long the program is. The cut depends on the shapes and the program alone, never on the number of
 * threads, and so neither do the results. */
#pragma once

#include "engine/core/backend.h"
#include "engine/cpu/executor/movement.h"

bool executor_launch(Context *context, Launch *launch);

/* The rest is shared by the executor's own files. */

typedef struct Step {
    Action action;
    const Instruction *instruction;
    Wiring wiring;
    int slot;
    int bases_slot, offsets_slot; /* of a gather that adds up its own positions; or -1 */

    int element_size; /* in the operand */
    int plane_size;   /* of one element of its planes */
    bool native;      /* the operand's elements are just what a plane holds */
    int may_be_still; /* a bit for each such input: see Wiring */
    bool is_still;    /* a uniform step whose planes need be only one group long */
    bool direct;      /* a store whose plane may be computed straight into the operand */
    Fault fault;
    union {
        Kernel *kernel;
        MoveRun *move_run;
        Gather *gather;
    };
    Move *move;
} Step;

/* What a reduction takes in: perhaps a narrower lane than its own. */
typedef struct Intake {
    Lane lane;
    int16_t planes[2];
    int slot;          /* of the operand, if all that the steps do is to load it as it is; or -1 */
    int position_slot; /* of an argmax */
    Merges merges;
} Intake;

/* A program made ready for this processor. */
typedef struct Schedule {
    Compiled compiled;
    const MoveTable *moves;
    int block;          /* elements to a tile: fewer when there are many planes */
    size_t plane_bytes; /* of all the planes of one thread */
    int *homes;         /* each plane's offset there; planes that are never live together share */
    int uniform_count;  /* the first steps, which run once for a launch */
    int step_count;
    bool is_pure;                        /* it neither stores nor checks anything */
    int first_store;                     /* stores are the last steps */
    uint8_t element_sizes[MAX_OPERANDS]; /* of the operands that are moved for each tile */
    int first_result;                    /* the slot of the first operand that is written */
    const Instruction *reduction;        /* or null; it is not among the steps */
    Intake intake;
    bool is_copy; /* one load, stored as it is */
    Step steps[];
} Schedule;

/* Makes program->for_cpu. Null on failure. */
const Schedule *schedule_program(Context *context, Program *program);

/* Joins and drops steps, and fills in `intake` and `is_copy`. */
void schedule_simplify(Schedule *schedule);

/* An axis of the layout, cut into `count` pieces of `extent` elements. */
typedef struct Cut {
    int axis;
    int extent;
    int64_t count;
} Cut;

/* Tiles are numbered with the reduced axes counting fastest. */
typedef struct Tiling {
    int row_axis, column_axis; /* row_axis is -1 if there is only one axis */
    int rows, width;           /* of a whole tile */
    int rank;
    Cut cuts[MAX_RANK];
    int64_t count;
    int64_t per_result; /* consecutive tiles that are reduced together */
} Tiling;

/* A tile has at most `block` elements, and `widest` in a row. */
void tiling_choose(Tiling *tiling, const Layout *layout, int block, int widest);

/* One tile, and where it lies in each operand. */
typedef struct Cursor {
    int rows, width;
    int64_t index[MAX_RANK];       /* for each cut */
    int64_t offsets[MAX_OPERANDS]; /* in elements */
} Cursor;

void cursor_seek(Cursor *cursor, const Tiling *tiling, const Layout *layout, int64_t tile);
void cursor_advance(Cursor *cursor, const Tiling *tiling, const Layout *layout);

/* A cache line to fetch early, in bytes from the current tile of an operand. */
typedef struct Line {
    int64_t offset;
    int slot;
} Line;

enum { MOST_LINES = 384 };

/* What the threads of one launch share. */
typedef struct Job {
    Launch *launch;
    const Schedule *schedule;
    Tiling tiling;
    double work;    /* in the units of resources_threads() */
    bool streaming; /* results are written past the caches */
    char *scratch;  /* of each thread in turn */
    size_t scratch_size;

    /* Kernels work on whole groups, so they run over the end of a tile. A tensor can be read so up
     * to its `end`, and written so if it is `flat`: each tile begins where the last one ended. */
    int64_t ends[MAX_OPERANDS];
    bool flat[MAX_OPERANDS];

    int line_count, lines_per_step;
    Line lines[MOST_LINES];
} Job;

typedef struct Worker {
    const Job *job;
    Cursor cursor;
    void **planes;
    char *homes;
    bool has_slack; /* it will itself do the next GROUP_SIZE elements after this tile */
} Worker;

/* Pairs of planes that each worker has besides the program's. */
typedef enum Spare { SPARE_STAGING, SPARE_TOTALS, SPARE_RECENT, SPARE_COUNT } Spare;

enum { PLANE_BYTES = BLOCK_SIZE * 8 + 64, SPARE_BYTES = SPARE_COUNT * 2 * PLANE_BYTES };

static inline Pair worker_spare(const Worker *worker, Spare spare)
{
    char *first = worker->homes - SPARE_BYTES + spare * 2 * PLANE_BYTES;
    return (Pair){first, first + PLANE_BYTES};
}

/* Takes the scratch space of the calling thread and runs the uniform steps. */
void worker_begin(Worker *worker, const Job *job, int thread);

/* Runs the steps on the cursor's tile. */
void worker_run_tile(Worker *worker);

/* Whether the job is a copy whose tiles need not pass through planes. */
bool copy_suits(const Job *job);
void copy_tile(Worker *worker);

/* The cursor's tile of an operand whose elements take `size` bytes. */
Tile worker_tile(const Worker *worker, int slot, int size);

typedef struct Prefetcher {
    const char *corners[MAX_OPERANDS]; /* of the current tile */
    int next;
} Prefetcher;

/* Fills in the job's lines; then, for each tile, begin once and take a share before each step. */
void prefetch_plan(Job *job);
void prefetch_begin(Prefetcher *prefetcher, const Worker *worker);
void prefetch_share(Prefetcher *prefetcher, const Job *job);

bool job_should_stop(const Job *job);

/* Shares the numbers below `count` among as many threads as the job deserves, a stretch each. */
typedef void Task(Worker *worker, int64_t begin, int64_t end, void *state);
bool job_run(Context *context, Job *job, int64_t count, Task *task, void *state);

bool reduction_run(Context *context, Job *job);
