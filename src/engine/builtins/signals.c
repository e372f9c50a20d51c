#include "engine/builtins/families.h"

const Builtin signal_builtins[] = {{0}};
