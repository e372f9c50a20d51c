#include "engine/cpu/cpu.h"

const RoutineRow cpu_product_routines[] = {{0}};
