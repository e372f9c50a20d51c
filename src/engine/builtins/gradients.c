#include "engine/builtins/families.h"

const Builtin gradient_builtins[] = {{0}};
