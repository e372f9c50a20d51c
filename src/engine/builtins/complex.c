#include "engine/builtins/families.h"

const Builtin complex_builtins[] = {{0}};
