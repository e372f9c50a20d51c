#include "engine/cpu/cpu.h"

const RoutineRow cpu_indexing_routines[] = {{0}};
