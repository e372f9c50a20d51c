#include "engine/cpu/cpu.h"

const RoutineRow cpu_signal_routines[] = {{0}};
