#include "engine/builtins/families.h"

const Builtin linalg_builtins[] = {{0}};
