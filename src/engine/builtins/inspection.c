#include "engine/builtins/families.h"

const Builtin inspection_builtins[] = {{0}};
