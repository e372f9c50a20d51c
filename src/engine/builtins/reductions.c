#include "engine/builtins/families.h"

const Builtin reduction_builtins[] = {{0}};
