#include "engine/builtins/families.h"

const Builtin arithmetic_builtins[] = {{0}};
