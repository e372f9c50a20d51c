#include "engine/builtins/families.h"

const Builtin fourier_builtins[] = {{0}};
