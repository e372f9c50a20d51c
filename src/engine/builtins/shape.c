#include "engine/builtins/families.h"

const Builtin shape_builtins[] = {{0}};
