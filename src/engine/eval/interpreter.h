/* The state of a running program, and what the machine's loop hands to others: everything but the
 * short cuts for bare numbers. Those others find context->place set, and fail the context. */
#pragma once

#include <stdatomic.h>

#include "engine/eval/code.h"

enum { MAX_CALLS = 1000 };

/* A call that an error passed through on its way out, `repeats` times in a row. */
typedef struct TrailEntry {
    Place place;
    const char *name;
    int repeats;
} TrailEntry;

enum { TRAIL_LENGTH = 10 };

struct Engine {
    Context context;
    Graph graph;
    const Family *families, *front_families;
    bool (*show)(void *state, Value value, bool is_last);
    void *state;
    int precision;
    bool forbids_files, recovers;

    SourceTexts sources;
    SymbolTable symbols;
    Arena arena; /* for what lasts as long as the engine */
    Global **globals;
    size_t global_count, global_capacity;
    Global *answers[2]; /* ans and _ */
    struct BoundRow *rows;
    const struct Import *import; /* the innermost that is running */

    int call_depth;
    bool exited;
    int exit_status;
    TrailEntry trail[TRAIL_LENGTH]; /* innermost first; the last is always the outermost */
    int trail_length, trail_omitted;

    /* Of the outermost loop, for a front end that watches from another thread. */
    bool is_in_loop;
    _Atomic int64_t rounds_done, rounds_in_all;

    Tuple **suspects; /* see closure.c */
    size_t suspect_count, suspect_capacity, suspect_limit;
};

struct Function {
    Object object;
    uint8_t mark;       /* as Tuple.mark */
    const Code *code;   /* or else */
    const Builtin *row; /* of a value_closure() */
    Tuple *outer;       /* the locals of the function that made it, if any did */
    Tuple *values;      /* its defaults, if it has any, or what a value_closure() captured */
};

typedef struct Function Function;

enum { NEARBY_VALUES = 16 };

/* One call of a function, or one run of a script. */
typedef struct Frame {
    Engine *engine;
    const Code *code;
    uintptr_t areas[AREA_MASK]; /* what a Slot is added to */
    Value *locals;
    Tuple *shared; /* holds the locals, if the code shares them */
    Tuple *outer;
    const Object *mark;  /* of the temporaries */
    const Loop *watched; /* the outermost loop of all, if it is in this frame */
    bool is_lazy;        /* some variable was assigned a tensor that is still to compute */
    Value *storage;      /* for the locals, unless they are shared, and then the registers */
    Value nearby[NEARBY_VALUES]; /* the storage, if it is enough */
} Frame;

static inline Value *slot_value(const Frame *frame, Slot slot)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (Value *)(frame->areas[slot & AREA_MASK] + slot);
}

/* Stands among a function's defaults for a parameter that has none. */
static inline Value value_required(void)
{
    return (Value){.kind = VALUE_BUILTIN, .builtin = nullptr};
}

static inline bool engine_allows_files(Engine *engine)
{
    return !engine->forbids_files || context_fail(&engine->context, "files are turned off");
}

/* machine.c */

bool script_run(Engine *engine, const Script *script);

/* The local `slot` of the function `levels` out. */
static inline Value *frame_local(const Frame *frame, int levels, Slot slot)
{
    if (levels == 0)
        return slot_value(frame, slot);
    Tuple *locals = frame->outer;
    while (--levels)
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only nested code has levels
        locals = locals->items[0].tuple;
    return &locals->items[slot / sizeof(Value)];
}

/* names.c */

Global *global_of(Engine *engine, Symbol *name); /* Null on failure */
Global *global_named(Engine *engine, const char *name);

/* The built-in, dtype or constant of that name; VALUE_ABSENT if there is none. */
const Value *global_predefined(Engine *engine, Global *global);

const Family *family_at(const Engine *engine, int index);
const Builtin *builtin_named(const Engine *engine, const char *name);
const char *reserved_word(int index);

/* Null for a local with no name. */
const Symbol *variable_name(const Frame *frame, Slot slot);

/* What a variable that is not bound means. Failing that, an error at `at`, and None. */
const Value *unbound_value(Frame *frame, const Command *command, Slot slot, uint32_t at);

/* Says that there is no such variable or function, and what may have been meant. */
[[gnu::cold]] void fail_unknown_name(const Frame *frame, const char *name, bool is_called);

/* Keeps the best correction of `typed` among the words that it is shown. */
typedef struct Suggestion {
    const char *typed, *best;
    size_t best_length;
    int best_distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *word, size_t length);

/* "; did you mean 'sqrt'?", or nothing. Lives to the end of the expression. */
typedef struct SuggestionText {
    char text[96];
} SuggestionText;

SuggestionText suggestion_text(const Suggestion *suggestion);

/* variables.c */

/* Boxes the element in a register or a variable, where it stays. */
const Value *slot_box(Frame *frame, Slot slot);
void variable_box(Graph *graph, Value *variable, const Symbol *name); /* which may be null */

void variable_store(Frame *frame, const Command *command, const Value *source);
void variable_store_part(Frame *frame, const Command *command);
void variables_compute(Frame *frame, const Value *values, int count);

/* Computes what a loop has assigned: all of it, or what the next round may read. */
void variables_compute_loop(Frame *frame, const Loop *loop, bool all);

/* Computes a value that is leaving its function, and has been retained, if that may reveal an
 * error: the chain of calls is still there to report. */
void value_check(Frame *frame, const Value *value);
void value_discard(Frame *frame, const Value *value);

/* Hands the value to the front end, and makes it `ans`. */
void value_show(Frame *frame, const Value *source, bool is_last);

/* closure.c */

Value function_new(Frame *frame, const Code *code, const Value *defaults);

/* The locals that a frame shares with its closures; null on failure. */
Tuple *shared_locals_new(Context *context, const Code *code, Tuple *outer);
void shared_locals_close(Engine *engine, const Code *code, Tuple *locals);
void cycles_collect(Engine *engine);
void cycles_break_all(Engine *engine);

/* report.c */

[[gnu::cold]] void trail_add(Engine *engine, Place place, const char *name);
void report_write(Engine *engine, FILE *output, bool colour);
