#include "engine/cpu/cpu.h"

const RoutineRow cpu_linalg_routines[] = {{0}};
