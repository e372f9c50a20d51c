#include "engine/builtins/families.h"

const Builtin dtype_builtins[] = {{0}};
